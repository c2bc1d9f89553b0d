package release

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/foretick/foretick/internal/tool/command"
)

const foreignPath = "github.com/foretick/foretick/foreign"

// libraries holds the shared library of each target that has one, and the C compiler for it.
var libraries = map[target]struct{ name, compiler string }{
	{"linux", "amd64"}:   {"libforetick_client.so", "x86_64-linux-gnu-gcc"},
	{"linux", "arm64"}:   {"libforetick_client.so", "aarch64-linux-gnu-gcc"},
	{"windows", "amd64"}: {"foretick_client.dll", "x86_64-w64-mingw32-gcc"},
}

// buildClient makes the archive for engines. It has a folder for each target: the child
// process, and the library too if there is a C compiler for that target.
func (b *builder) buildClient(ctx context.Context, pattern string, targets []target) (file, error) {
	out, err := command.Output(ctx, "", nil, "go", "list", "-tags=foreign", "-deps",
		"-f", fmt.Sprintf("{{if eq .ImportPath %q}}{{.Dir}}{{end}}", foreignPath), "--", pattern)
	sources := strings.TrimSpace(string(out))
	if err != nil {
		return file{}, err
	}
	if sources == "" {
		return file{}, fmt.Errorf("%s does not import %s", pattern, foreignPath)
	}
	files, err := readSources(sources)
	if err != nil {
		return file{}, err
	}
	for _, t := range targets {
		built, err := b.buildClientFor(ctx, pattern, t)
		if err != nil {
			return file{}, fmt.Errorf("%s: %w", t, err)
		}
		files = append(files, built...)
	}
	folder := b.game.name + "_" + b.version + "_client"
	archive, err := packZip(folder, files)
	return file{name: folder + ".zip", data: archive}, err
}

// readSources returns the engine's side, from the copy of Foretick that the game is built with.
func readSources(dir string) (files []file, _ error) {
	for _, folder := range []string{"c", "csharp"} {
		entries, err := os.ReadDir(filepath.Join(dir, folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			data, err := os.ReadFile(filepath.Join(dir, folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: folder + "/" + entry.Name(), data: data})
		}
	}
	return files, nil
}

func (b *builder) buildClientFor(ctx context.Context, pattern string, t target) ([]file, error) {
	fmt.Fprintf(b.progress, "Building the client for %s...\n", t)
	build := func(name, mode string, env ...string) (file, error) {
		path := filepath.Join(b.work, name)
		_, err := command.Output(ctx, "", append(env, "GOOS="+t.os, "GOARCH="+t.arch),
			"go", "build", "-tags=foreign", "-trimpath", "-ldflags=-s -w", "-buildmode="+mode, "-o", path, "--", pattern)
		if err != nil {
			return file{}, err
		}
		data, err := os.ReadFile(path)
		return file{name: t.os + "_" + t.arch + "/" + name, data: data, executable: true}, err
	}
	name := "foretick_client"
	if t.os == "windows" {
		name += ".exe"
	}
	child, err := build(name, "exe", "CGO_ENABLED=0")
	if err != nil {
		return nil, err
	}
	wanted, known := libraries[t]
	if !known {
		return []file{child}, nil
	}
	if _, missing := exec.LookPath(wanted.compiler); missing != nil {
		fmt.Fprintf(b.progress, "%s is not installed, so %s gets the child process and no library.\n", wanted.compiler, t)
		return []file{child}, nil //nolint:nilerr // the child is a whole client
	}
	library, err := build(wanted.name, "c-shared", "CGO_ENABLED=1", "CC="+wanted.compiler)
	return []file{child, library}, err
}
