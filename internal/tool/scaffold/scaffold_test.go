package scaffold

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/tool/command"
)

const checkout = "../../.."

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestANewGameResolvesOfflineAndHasItsOwnName(t *testing.T) {
	for _, template := range []Template{Plain, Kit} {
		dir := filepath.Join(t.TempDir(), "deep", "Star Race!")
		check(t, Write(t.Context(), Config{Dir: dir, Template: template, Library: checkout}))

		// Listing fails on a missing requirement, sum or embedded file.
		for _, platform := range [][]string{nil, {"GOOS=js", "GOARCH=wasm"}} {
			env := append([]string{"GOPROXY=off", "GOFLAGS=-mod=readonly -buildvcs=false"}, platform...)
			out, err := command.Output(t.Context(), dir, env, "go", "list", "-deps", "-test", "./...", "tool")
			check(t, err)
			if !bytes.Contains(out, []byte("example.com/star-race/rules\n")) || bytes.Contains(out, []byte("templates")) {
				t.Errorf("the %s game does not use its own rules:\n%s", template, out)
			}
		}
		for _, name := range []string{"README.md", ".gitignore", "main.go", "rules/rules.go", "page/index.html"} {
			data, err := os.ReadFile(filepath.Join(dir, name))
			check(t, err)
			if !bytes.Contains(data, []byte("star-race")) || bytes.Contains(bytes.ToLower(data), []byte("mygame")) {
				t.Errorf("%s of the %s game was not renamed", name, template)
			}
		}
	}
}

func TestTheEditorFollowsAnUpgrade(t *testing.T) {
	dir, next := t.TempDir(), t.TempDir()
	check(t, Write(t.Context(), Config{Dir: dir, Template: Plain, Library: checkout}))
	check(t, os.WriteFile(filepath.Join(next, "go.mod"), []byte("module "+libraryPath+"\n"), 0o666))
	_, err := command.Output(t.Context(), dir, nil, "go", "mod", "edit", "-replace", libraryPath+"="+next)
	check(t, err)

	check(t, Relink(t.Context(), filepath.Join(dir, "rules")))
	path := filepath.Join(dir, linkFile)
	if got, err := os.ReadFile(path); !bytes.Contains(got, []byte(filepath.ToSlash(next)+"/web/src/index.ts")) {
		t.Errorf("the link is %q (%v), want it to lead to %s", got, err, next)
	}

	check(t, os.Remove(path))
	check(t, os.WriteFile(filepath.Join(dir, "tsconfig.json"), []byte("{}"), 0o666))
	check(t, Relink(t.Context(), dir))
	if _, err := os.Stat(path); err == nil {
		t.Error("a game whose tsconfig.json names no link was given one")
	}
}

func TestARefusalChangesNothing(t *testing.T) {
	other := t.TempDir()
	check(t, os.WriteFile(filepath.Join(other, "go.mod"), []byte("module other\n"), 0o666))
	for want, c := range map[string]Config{
		"is not empty (it holds .notes)": {Dir: ".", Library: checkout},
		"cannot be the game's folder":    {Dir: ".notes", Library: checkout},
		"pass --foretick":                {Dir: "new"},
		"is not a copy of Foretick":      {Dir: "new", Library: "missing"},
		"go.mod is not that of":          {Dir: "new", Library: other},
		"malformed import path":          {Dir: "new", Library: checkout, Module: "a b"},
		"own module path":                {Dir: "new", Library: checkout, Module: libraryPath},
	} {
		root := t.TempDir()
		check(t, os.WriteFile(filepath.Join(root, ".notes"), []byte("mine"), 0o666))
		c.Dir, c.Template = filepath.Join(root, c.Dir), Plain
		if err := Write(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		entries, _ := os.ReadDir(root)
		if notes, _ := os.ReadFile(filepath.Join(root, ".notes")); len(entries) != 1 || string(notes) != "mine" {
			t.Errorf("after %q the folder holds %v, and the notes say %q", want, entries, notes)
		}
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	root := t.TempDir()
	clash := files{"a/first": nil, "b": nil, "b/under-a-file": nil}
	if err := clash.write(filepath.Join(root, "deep", "game")); err == nil {
		t.Fatal("a file was written under a file")
	}
	if entries, err := os.ReadDir(root); err != nil || len(entries) > 0 {
		t.Errorf("left %v (%v)", entries, err)
	}
}

func TestAVersionThatCannotBeFetchedSaysWhatToDo(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	t.Setenv("GONOPROXY", "none")
	_, err := fetch(t.Context(), debug.Module{Path: libraryPath, Version: "v0.0.1-absent", Sum: "h1:"})
	for _, want := range []string{"v0.0.1-absent", "GOPROXY=off", "--foretick"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestNames(t *testing.T) {
	for dir, want := range map[string]string{"My_Game 2": "my-game-2", "遊び": "game", "con": "game", "internal": "game", "v2": "game"} {
		if got := nameOf(dir); got != want {
			t.Errorf("nameOf(%q) = %q, want %q", dir, got, want)
		}
	}
}
