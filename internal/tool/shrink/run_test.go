//go:build e2e

package shrink_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/tool/command"
	"github.com/foretick/foretick/internal/tool/shrink"
)

func TestAJoinedProgramDoesTheSameInNode(t *testing.T) {
	run := func(name string, args ...string) string {
		t.Helper()
		out, err := command.Output(t.Context(), "", []string{"GOOS=js", "GOARCH=wasm"}, name, args...)
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	path := filepath.Join(t.TempDir(), "busy.wasm")
	node := filepath.Join(run("go", "env", "GOROOT"), "lib", "wasm", "go_js_wasm_exec")
	run("go", "build", "-o", path, "./testdata/busy")
	want, _, _ := strings.Cut(run(node, path), "stack:")

	module, err := os.ReadFile(path)
	if err == nil {
		module, err = shrink.Module(module)
	}
	if err == nil {
		err = os.WriteFile(path, module, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	got, stack, _ := strings.Cut(run(node, path), "stack:")
	if got != want || !strings.Contains(got, "4501500\nruntime error: index out of range") {
		t.Errorf("it printed\n%s\nwant\n%s", got, want)
	}
	for _, frame := range []string{`slices\.\w+.*\n\t.*slices/\w+\.go:[1-9]`, `main\.main\.func2.*\n\t.*busy/main\.go:43`} {
		if !regexp.MustCompile(frame).MatchString(stack) {
			t.Errorf("no frame matches %s in%s", frame, stack)
		}
	}
}
