package scaffold

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"golang.org/x/mod/modfile"

	"github.com/foretick/foretick/internal/tool/command"
)

const libraryPath = "github.com/foretick/foretick"

// library is the copy of Foretick that a game will use. Its fields are those of
// `go mod download -json`, and a local copy has only Dir.
type library struct {
	Dir, Version, Sum, GoModSum string
}

func findLibrary(ctx context.Context, local string) (library, error) {
	if local != "" {
		dir, err := filepath.Abs(local)
		return library{Dir: dir}, err
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path != libraryPath || info.Main.Sum == "" {
		return library{}, errors.New("this foretick was built from a local copy, so it has no version that a game could require: " +
			"pass --foretick with the folder of that copy")
	}
	return fetch(ctx, info.Main)
}

func fetch(ctx context.Context, m debug.Module) (library, error) {
	lib, err := download(ctx, m)
	if err != nil {
		return library{}, fmt.Errorf("cannot fetch Foretick %s: %w\n\nThe module is not published. Pass --foretick with the folder of a clone, "+
			"or set GOPRIVATE and git's insteadOf as when you installed this tool (see docs/shipping.md)", m.Version, err)
	}
	return lib, nil
}

// download finds a module in Go's cache, where installing left it, or fetches it.
func download(ctx context.Context, m debug.Module) (library, error) {
	// No checksum database knows the module. The sum in this program stands in for one.
	env := []string{"GONOSUMDB=" + m.Path, "GOWORK=off"}
	out, err := command.Output(ctx, os.TempDir(), env, "go", "mod", "download", "-json", m.Path+"@"+m.Version)
	var result struct {
		library
		Error string
	}
	if err := cmp.Or(err, json.Unmarshal(out, &result)); err != nil {
		return library{}, errors.New(cmp.Or(result.Error, err.Error()))
	}
	if result.Sum != m.Sum {
		return library{}, errors.New("what was fetched is not the code that this tool was built from")
	}
	return result.library, nil
}

// linkFrom returns the files that tie a game's module to the library. They take
// over the library's own requirements and sums, so they are complete with no network.
func (lib library) linkFrom(modulePath string) (files, error) {
	own, err := lib.readGoMod()
	if err != nil {
		return nil, fmt.Errorf("%s is not a copy of Foretick: %w", lib.Dir, err)
	}
	sums, err := os.ReadFile(filepath.Join(lib.Dir, "go.sum"))
	if err != nil {
		return nil, err
	}
	if lib.Version != "" {
		sums = fmt.Appendf(sums, "%s %s %s\n%[1]s %[2]s/go.mod %[4]s\n", libraryPath, lib.Version, lib.Sum, lib.GoModSum)
	}
	return files{"go.mod": lib.goMod(modulePath, own), "go.sum": sums, "tsconfig.json": []byte(tsconfig), linkFile: link(lib.Dir)}, nil
}

func (lib library) readGoMod() (*modfile.File, error) {
	data, err := os.ReadFile(filepath.Join(lib.Dir, "go.mod"))
	if err != nil {
		return nil, err
	}
	own, err := modfile.ParseLax("go.mod", data, nil)
	if err == nil && (own.Module == nil || own.Module.Mod.Path != libraryPath || own.Go == nil) {
		err = errors.New("its go.mod is not that of " + libraryPath)
	}
	return own, err
}

// goMod names the tool, so that tidying keeps what the generator needs.
func (lib library) goMod(modulePath string, own *modfile.File) []byte {
	text := fmt.Appendf(nil, "module %s\n\ngo %s\n\n", modfile.AutoQuote(modulePath), own.Go.Version)
	text = fmt.Appendf(text, "tool %s/cmd/foretick\n\nrequire %[1]s %s\n\n", libraryPath, cmp.Or(lib.Version, "v0.0.0"))
	if lib.Version == "" {
		text = fmt.Appendf(text, "replace %s => %s\n\n", libraryPath, modfile.AutoQuote(filepath.ToSlash(lib.Dir)))
	}
	text = append(text, "require (\n"...)
	for _, r := range own.Require {
		text = fmt.Appendf(text, "\t%s %s // indirect\n", r.Mod.Path, r.Mod.Version)
	}
	return append(text, ")\n"...)
}
