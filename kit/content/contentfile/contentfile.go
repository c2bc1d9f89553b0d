// Package contentfile reads a game's content from a folder of TOML files.
//
// The files may have any names and sit in any subfolders. Each holds any number
// of definitions, which refer to each other by name:
//
//	[[ability]]
//	name = "mend"
//	cast_time = "1.5s"
//	costs = { mana = 30 }
//	on.hit = [{ do = "heal", amount = 25 }]
//
// The keys are the fields of package content in snake case. The page
// docs/content.md lists them all, and [Schema] teaches them to an editor.
//
// Only a server needs this package. Its clients receive the compiled content.
package contentfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/foretick/foretick/kit/content"
)

const (
	// formatVersion is the newest format that this package reads.
	formatVersion = 1
	maxFileBytes  = 16 << 20
)

// Fault is one mistake in a content file.
type Fault struct {
	// File is empty for a definition that was given in Go.
	File string
	// Line counts from 1, and is zero if the fault is in no one line.
	Line int
	// Message names the definition and the key, and suggests a remedy.
	Message string
}

// Error returns the fault as "file:line: message".
func (f Fault) Error() string {
	switch {
	case f.File == "":
		return f.Message
	case f.Line == 0:
		return f.File + ": " + f.Message
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
}

// Faults is the error that lists every mistake, by file and line.
type Faults []Fault

// Error returns one line for each fault.
func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i, fault := range f {
		lines[i] = fault.Error()
	}
	return strings.Join(lines, "\n")
}

// Load is [LoadFS] for a folder on disk, or for a single file.
func Load(name string, inGo ...content.Definitions) (*content.Content, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, fmt.Errorf("reading content: %w", err)
	}
	l := newLoader(inGo)
	if info.IsDir() {
		l.readFolder(os.DirFS(name), name)
	} else {
		l.readFile(os.DirFS(filepath.Dir(name)), filepath.Base(name), name)
	}
	return l.compile()
}

// LoadFS reads every .toml file that is not hidden, and compiles them together
// with any definitions made in Go. If the content has mistakes, the error is a
// [Faults] that lists them all.
func LoadFS(files fs.FS, inGo ...content.Definitions) (*content.Content, error) {
	l := newLoader(inGo)
	l.readFolder(files, ".")
	return l.compile()
}

// readFolder takes the name by which faults call the folder.
func (l *loader) readFolder(files fs.FS, folder string) {
	found := false
	visit := func(name string, entry fs.DirEntry, err error) error {
		shown, lower := filepath.Join(folder, name), strings.ToLower(path.Base(name))
		switch {
		case err != nil:
			l.lose(shown, err)
		case name != "." && strings.HasPrefix(lower, "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case strings.HasSuffix(lower, ".toml"):
			found = true
			l.readFile(files, name, shown)
		case strings.HasSuffix(lower, ".toml.txt"):
			l.lose(shown, errors.New("only .toml files are read: take .txt off the name"))
		case entry.Type() == fs.ModeSymlink && isFolder(files, name):
			l.lose(shown, errors.New("a link to a folder is not followed: move the folder here"))
		}
		return nil
	}
	if err := fs.WalkDir(files, ".", visit); err != nil {
		l.lose(folder, err)
	}
	if !found && len(l.faults) == 0 {
		l.lose(folder, errors.New("the folder holds no .toml files"))
	}
}

func isFolder(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && info.IsDir()
}

func (l *loader) readFile(files fs.FS, name, shown string) {
	data, err := readBounded(files, name)
	if err != nil {
		l.lose(shown, err)
		return
	}
	l.parse(shown, data)
}

func readBounded(files fs.FS, name string) ([]byte, error) {
	switch info, err := fs.Stat(files, name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not an ordinary file")
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("the file is larger than %d MiB: split it", maxFileBytes>>20)
	}
	return fs.ReadFile(files, name)
}

func (f Faults) sorted() Faults {
	slices.SortStableFunc(f, func(a, b Fault) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	return slices.Compact(f)
}
