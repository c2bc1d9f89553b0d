package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

func checkVacant(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("%s cannot be the game's folder: %w", dir, err)
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty (it holds %s): choose a new or empty folder", dir, entries[0].Name())
	}
	return nil
}

// write puts all the files under dir, or none.
func (f files) write(dir string) error {
	var made journal
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if err := made.file(filepath.Join(dir, filepath.FromSlash(name)), f[name]); err != nil {
			return errors.Join(err, made.undo())
		}
	}
	return nil
}

// journal creates files and folders, replaces none, and lists what it has made.
type journal []string

func (j *journal) file(path string, data []byte) error {
	if err := j.folder(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	*j = append(*j, path)
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func (j *journal) folder(path string) error {
	parent := filepath.Dir(path)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := j.folder(parent); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil {
		return err
	}
	*j = append(*j, path)
	return nil
}

func (j *journal) undo() (err error) {
	for _, path := range slices.Backward(*j) {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
