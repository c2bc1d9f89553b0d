package model

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// MaxBytes is the most that the files of one level may hold together.
const MaxBytes = 512 << 20

// Folder reads the files of one level, and keeps their total within MaxBytes.
type Folder struct {
	FS fs.FS

	// Confined says that FS itself stops a symbolic link from leading out of
	// it. Otherwise no link is followed.
	Confined bool

	bytesRead int64
}

// Neighbour returns the contents of a file that a level refers to. It refuses
// any name that leads out of the folder.
func (f *Folder) Neighbour(name string) ([]byte, error) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(name) || strings.Contains(name, ":") {
		return nil, errors.New("a level may only use files inside its own folder")
	}
	for part := name; !f.Confined && part != "."; part = path.Dir(part) {
		if info, err := fs.Lstat(f.FS, part); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return nil, fmt.Errorf("%s is a symbolic link, which could lead out of the level's folder", part)
		}
	}
	return f.Read(f.FS, name)
}

// Read returns the contents of a file that the user named. Its errors leave
// the name to the caller.
func (f *Folder) Read(fsys fs.FS, name string) ([]byte, error) {
	data, err := f.read(fsys, name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs.")) {
		return nil, errors.New("it is a Git LFS pointer; run git lfs pull to get the file")
	}
	return data, err
}

func (f *Folder) read(fsys fs.FS, name string) ([]byte, error) {
	// Opening a named pipe would block, so look first.
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	if info.Size() > MaxBytes-f.bytesRead {
		return nil, fmt.Errorf("its %d bytes take the level's files past the limit of %d MiB", info.Size(), MaxBytes>>20)
	}
	f.bytesRead += info.Size()
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, errors.Join(err, file.Close())
}
