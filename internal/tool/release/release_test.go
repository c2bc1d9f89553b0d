package release

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enterModule makes a module of some files the working folder.
func enterModule(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	files["go.mod"] = "module example.com/duel/v2\n\ngo 1.26\n"
	for name, text := range files {
		_, err := write(".", []file{{name: name, data: []byte(text)}})
		check(t, err)
	}
}

func TestTargets(t *testing.T) {
	all, err := parseTargets(nil)
	if err != nil || len(all) != 6 {
		t.Errorf("the default is %v (%v), want six", all, err)
	}
	some, err := parseTargets([]string{"windows", "linux/arm64", "windows/amd64"})
	if want := []target{{"linux", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"}}; err != nil || !slices.Equal(some, want) {
		t.Errorf("got %v (%v), want %v", some, err, want)
	}
}

func TestThePageIsWhatTheGameEmbeds(t *testing.T) {
	enterModule(t, map[string]string{
		"main.go":          "package main\nimport _ \"example.com/duel/v2/ui\"\nfunc main() {}",
		"ui/ui.go":         "package ui\nimport \"embed\"\n//go:embed site data.txt\nvar Files embed.FS",
		"ui/data.txt":      "for the server",
		"ui/site/.env":     "a secret, which go:embed leaves out",
		"ui/site/art/a.ts": "", "ui/site/index.html": "", "ui/site/main.ts": "",
		"README.md": "read me",
	})
	g, err := findGame(t.Context(), ".")
	check(t, err)
	var names []string
	for _, f := range slices.Concat(g.page, g.papers) {
		names = append(names, f.name)
	}
	if want := []string{"art/a.ts", "index.html", "main.ts", "README.md"}; g.name != "duel" || !slices.Equal(names, want) {
		t.Errorf("%s has %v, want duel with %v", g.name, names, want)
	}
}

func TestARefusalWritesNothing(t *testing.T) {
	enterModule(t, map[string]string{"main.go": "package main\nfunc main() { mistake() }", "lib/lib.go": "package lib"})
	for want, c := range map[string]Config{
		`no target "amiga"`:             {Package: ".", Targets: []string{"amiga"}},
		"cannot be a version":           {Package: ".", Version: "../v 1"},
		"./lib is not one main package": {Package: "./lib"},
		"./... is not one main package": {Package: "./..."},
		"finding the game":              {Package: "./missing"},
		"undefined: mistake":            {Package: ".", Targets: []string{"linux/amd64"}},
	} {
		c.Out, c.Progress = filepath.Join(t.TempDir(), "dist"), io.Discard
		if _, err := Build(t.Context(), c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		if _, err := os.Stat(c.Out); err == nil {
			t.Errorf("%q left a folder", want)
		}
	}
}

func TestArchivesKeepTheProgramExecutable(t *testing.T) {
	files := []file{{name: "duel", data: []byte("code"), executable: true}}

	packed, err := packTar("top", files)
	check(t, err)
	plain, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	entries := tar.NewReader(plain)
	header, err := entries.Next()
	check(t, err)
	if data, _ := io.ReadAll(entries); header.Name != "top/duel" || header.Mode != 0o755 || string(data) != "code" {
		t.Errorf("the tar file has %s, mode %o, with %q", header.Name, header.Mode, data)
	}

	packed, err = packZip("top", files)
	check(t, err)
	zipped, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	check(t, err)
	if data, err := fs.ReadFile(zipped, "top/duel"); string(data) != "code" || zipped.File[0].Mode() != 0o755 {
		t.Errorf("the zip file has mode %v, with %q (%v)", zipped.File[0].Mode(), data, err)
	}
}
