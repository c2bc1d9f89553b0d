// Package scaffold writes a new game.
//
// Each template is a working game under templates/, which this module compiles and
// tests like any other code. A new game is a copy, with its own name and module,
// taken from the very copy of the library that it will use.
package scaffold

import (
	"context"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/module"

	"github.com/foretick/foretick/internal/tool/command"
)

// Template names a game to start from.
type Template string

// The templates.
const (
	Plain Template = "plain"
	Kit   Template = "kit"
)

// Config describes a new game.
type Config struct {
	// Dir is its folder, which must be missing or empty, and gives it its name.
	Dir      string
	Template Template
	// Module is its module path. The default is example.com/NAME.
	Module string
	// Library is the folder of a local copy of Foretick. Without one, the game
	// requires the version that the running program was installed at.
	Library string
}

// files holds contents by slash-separated name.
type files map[string][]byte

// Write makes the game. After an error nothing has changed.
func Write(ctx context.Context, c Config) error {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return err
	}
	if err := checkVacant(c.Dir); err != nil {
		return err
	}
	name := nameOf(dir)
	if c.Module == "" {
		c.Module = "example.com/" + name
	}
	if err := checkModule(c.Module); err != nil {
		return err
	}
	lib, err := findLibrary(ctx, c.Library)
	if err != nil {
		return err
	}
	links, err := lib.linkFrom(c.Module)
	if err != nil {
		return err
	}
	game, err := c.Template.copy(lib, name, c.Module)
	if err != nil {
		return fmt.Errorf("reading the template in %s: %w", lib.Dir, err)
	}
	maps.Copy(game, links)
	return game.write(dir)
}

// Tidy drops the requirements that a new game does not use. It may need the network.
// After an error the game still builds.
func Tidy(ctx context.Context, dir string) error {
	_, err := command.Output(ctx, dir, nil, "go", "mod", "tidy")
	return err
}

// nameOf makes of a folder's name one that suits a program, a module and a Go string.
func nameOf(dir string) string {
	words := regexp.MustCompile(`[a-z0-9]+`).FindAllString(strings.ToLower(filepath.Base(dir)), -1)
	name := strings.Join(words, "-")
	special := regexp.MustCompile(`^(internal|vendor|v\d+)$`) // to the go command
	if module.CheckPath("example.com/"+name) != nil || special.MatchString(name) {
		return "game"
	}
	return name
}

func checkModule(path string) error {
	if path == libraryPath {
		return errors.New("a game cannot have Foretick's own module path")
	}
	return module.CheckImportPath(path)
}

// copy returns the template's files, for a game with a name and a module path.
func (t Template) copy(lib library, name, modulePath string) (files, error) {
	root, source := "internal/tool/scaffold/templates/"+string(t), os.DirFS(lib.Dir)
	rename := strings.NewReplacer(
		libraryPath+"/"+root, modulePath,
		"mygame", name,
		"Mygame", strings.ToUpper(name[:1])+name[1:],
	)
	game := files{}
	return game, fs.WalkDir(source, root, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(source, file)
		if err != nil {
			return err
		}
		data = []byte(rename.Replace(string(data)))
		if path.Ext(file) == ".go" {
			if data, err = format.Source(data); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
		}
		game[strings.TrimPrefix(file, root+"/")] = data
		return nil
	})
}
