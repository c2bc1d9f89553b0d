package vet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/foretick/foretick/internal/tool/gen"
	"github.com/foretick/foretick/internal/tool/vet"
)

func TestAnalyzer(t *testing.T) {
	allowWorkspace(t)
	analysistest.Run(t, analysistest.TestData(), vet.NewAnalyzer(), "game/hazards", "game/reach")
}

func TestCheckFollowsCallsIntoPackagesThatAreNotNamed(t *testing.T) {
	dir := newGame(t)
	write(t, dir, "rules/rules.go", `package rules
import ("game/middle"; "github.com/foretick/foretick")
func step(foretick.Step) { middle.Relay() }`)
	findings := check(t, dir, "./rules")
	if len(findings) != 1 || !strings.Contains(findings[0].Message, "library.go:14, where time.Now") {
		t.Errorf("got %v, want the clock in the library", findings)
	}
	for path, want := range map[string]int{"game/library": 0, "game/middle/...": 0, "game/lib": 1} {
		if findings, err := (vet.Trust{path}).Check(dir, "./rules"); err != nil || len(findings) != want {
			t.Errorf("trusting %s gives %v, %v", path, findings, err)
		}
	}
}

func TestFixLeavesNothingToFind(t *testing.T) {
	dir := newGame(t)
	if err := vet.Fix(check(t, dir, "./fixes")); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(read(t, dir, "fixes/fixes.go.golden"), read(t, dir, "fixes/fixes.go")); diff != "" {
		t.Error(diff)
	}
	if findings := check(t, dir, "./fixes"); len(findings) > 0 {
		t.Errorf("still found %v", findings)
	}
}

func TestStaleCodeIsReportedEvenIfItDoesNotCompile(t *testing.T) {
	const source = "package rules\n\n//go:generate foretick gen --ts types.ts\n\n//foretick:gen\ntype State struct{ %s bool }\n"
	dir := newGame(t)
	write(t, dir, "rules/rules.go", fmt.Sprintf(source, "Old"))
	rules := filepath.Join(dir, "rules")
	if err := gen.Write(gen.Config{Dir: rules, TS: filepath.Join(rules, "types.ts")}); err != nil {
		t.Fatal(err)
	}
	if findings := check(t, dir, "./rules"); len(findings) > 0 {
		t.Errorf("found %v in fresh code", findings)
	}
	write(t, dir, "rules/rules.go", fmt.Sprintf(source, "New"))
	findings, err := vet.Check(dir, "./rules")
	var stale []string
	for _, f := range findings {
		stale = append(stale, filepath.Base(f.Pos.Filename))
	}
	if diff := cmp.Diff([]string{"foretick_gen.go", "types.ts"}, stale); diff != "" || err == nil {
		t.Errorf("error %v, and stale files:\n%s", err, diff)
	}
}

func TestMissingPackageIsAnError(t *testing.T) {
	for _, pattern := range []string{"./nowhere", "game/nowhere/...", "fixes/fixes.go"} {
		if _, err := vet.Check(newGame(t), pattern); err == nil {
			t.Errorf("%s passed", pattern)
		}
	}
}

// allowWorkspace overrides -mod=mod, which a workspace refuses.
func allowWorkspace(t *testing.T) { t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -mod=readonly") }

// newGame copies the test module to where it may be changed.
func newGame(t *testing.T) string {
	t.Helper()
	allowWorkspace(t)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	root, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	write(t, dir, "go.work", fmt.Sprintf("go 1.26.0\nuse .\nuse %q\n", root))
	return dir
}

func check(t *testing.T, dir, pattern string) []vet.Finding {
	t.Helper()
	findings, err := vet.Check(dir, pattern)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
