package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/foretick/foretick/internal/tool/command"
	"github.com/foretick/foretick/internal/tool/shrink"
)

const (
	modulePath = "github.com/foretick/foretick"
	webPackage = modulePath + "/web"
)

// buildFlags returns the flags that keep the WebAssembly small. Inlining is off
// only where it adds much code and little speed: with it off in all of Foretick,
// a tick takes over twice as long and allocates far more.
func buildFlags() []string {
	flags := []string{"-trimpath", "-buildvcs=false", "-ldflags=-s -w"}
	for _, pkg := range []string{"kit", "kit/content", "internal/format/stored", "collide/level", "web", "wire/field"} {
		flags = append(flags, "-gcflags="+modulePath+"/"+pkg+"=-l")
	}
	for _, pkg := range []string{"fmt", "internal/fmtsort", "os", "reflect", "strconv", "syscall", "time"} {
		flags = append(flags, "-gcflags="+pkg+"=-l")
	}
	return flags
}

// program is a game's main package as the go command sees it for js/wasm.
type program struct {
	dir, pattern string
	// sources maps a name to the path of each file outside the standard library.
	sources map[string]string
	// webDir holds package web, and with it the TypeScript that matches it.
	webDir                     string
	goRoot, goVersion, goFlags string
}

func findProgram(ctx context.Context, s Source) (*program, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, errors.New("building the page needs Go, and go is not on the PATH: install it from https://go.dev/dl")
	}
	p := &program{dir: s.Dir, pattern: ".", sources: map[string]string{}}
	if info, err := os.Stat(s.Dir); err != nil || !info.IsDir() {
		p.dir, p.pattern = installedModule(ctx), s.Package
	}
	env, err := p.goCommand(ctx, "env", "GOROOT", "GOVERSION", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.ReplaceAll(string(env), "\r", "")+"\n\n", "\n")
	p.goRoot, p.goVersion, p.goFlags = lines[0], lines[1], lines[2]
	if err := p.listSources(ctx); err != nil {
		return nil, fmt.Errorf("reading the source of %s, to build its page: %w", cmp.Or(s.Package, s.Dir), err)
	}
	if p.webDir == "" {
		return nil, errors.New("the game has a page but no browser client: add a main_js.go whose main calls web.Run")
	}
	return p, nil
}

// installedModule returns the folder of the running program's module if it was
// installed at a version. Otherwise the working folder is the best guess.
func installedModule(ctx context.Context) string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Sum == "" {
		return ""
	}
	out, err := command.Output(ctx, os.TempDir(), nil, "go", "mod", "download", "-json", info.Main.Path+"@"+info.Main.Version)
	var module struct{ Dir string }
	if err != nil || json.Unmarshal(out, &module) != nil {
		return ""
	}
	return module.Dir
}

func (p *program) listSources(ctx context.Context) error {
	out, err := p.goCommand(ctx, "list", "-deps", "-buildvcs=false", "-json=ImportPath,Dir,Standard,GoFiles,EmbedFiles", p.pattern)
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg struct {
			ImportPath, Dir     string
			Standard            bool
			GoFiles, EmbedFiles []string
		}
		if err := decoder.Decode(&pkg); err != nil {
			return err
		}
		if pkg.Standard {
			continue
		}
		if pkg.ImportPath == webPackage {
			p.webDir = pkg.Dir
		}
		for _, name := range slices.Concat(pkg.GoFiles, pkg.EmbedFiles) {
			p.sources[pkg.ImportPath+"/"+name] = filepath.Join(pkg.Dir, name)
		}
	}
	return nil
}

// compile returns the stripped WebAssembly and the script that runs it.
func (p *program) compile(ctx context.Context, work string) (folder, error) {
	path := filepath.Join(work, "game.wasm")
	args := slices.Concat([]string{"build", "-o", path}, buildFlags(), []string{p.pattern})
	if _, err := p.goCommand(ctx, args...); err != nil {
		return nil, fmt.Errorf("compiling the game for the browser: %w", err)
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// A module with a kind of segment that Go does not write today is served as it is.
	if small, err := shrink.Module(wasm); err == nil {
		wasm = small
	}
	loader, err := os.ReadFile(filepath.Join(p.goRoot, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, fmt.Errorf("this installation of Go lacks its WebAssembly loader: %w", err)
	}
	return folder{"game.wasm": wasm, "wasm_exec.js": loader}, nil
}

func (p *program) goCommand(ctx context.Context, args ...string) ([]byte, error) {
	return command.Output(ctx, p.dir, []string{"GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"}, "go", args...)
}
