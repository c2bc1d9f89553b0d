package page

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// keepPages is how long a built page stays in the cache. Each edit leaves one.
const keepPages = 7 * 24 * time.Hour

// cacheDir returns the folder for built pages and npm packages. Processes share
// it without locks: each builds in a folder of its own and renames the result.
func cacheDir() (string, error) {
	if dir := os.Getenv("FORETICK_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder to build the page in: set FORETICK_CACHE (%w)", err)
	}
	return filepath.Join(dir, "foretick"), nil
}

// cacheKey covers all that decides what a build produces.
func cacheKey(p *program, page folder, brotli bool) (string, error) {
	inputs := folder{"tools": fmt.Append(nil, archiveVersion, brotli, esbuild, p.goVersion, p.goFlags, buildFlags()), "bundler": bundleScript}
	for name, data := range page {
		inputs["page:"+name] = data
	}
	for name, path := range p.sources {
		data, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		inputs["go:"+name] = data
	}
	return inputs.hash(), nil
}

// folder holds files by their slash-separated names.
type folder map[string][]byte

func (f folder) names() []string { return slices.Sorted(maps.Keys(f)) }

func (f folder) hash() string {
	h := sha256.New()
	for _, name := range f.names() {
		fmt.Fprintf(h, "%q %d\n", name, len(f[name]))
		h.Write(f[name])
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}

func (f folder) write(dir string) error {
	for name, data := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// store puts an archive in the cache whole or not at all, and drops old ones.
func store(path string, archive []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	prune(dir)
	file, err := os.CreateTemp(dir, "partial-")
	if err != nil {
		return err
	}
	defer discard(file.Name())
	_, err = file.Write(archive)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func prune(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepPages {
			discard(filepath.Join(dir, entry.Name()))
		}
	}
}

// scratch makes a folder on the cache's file system, so that it can be renamed.
func scratch(cache string) (string, error) {
	dir := filepath.Join(cache, "scratch")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", fmt.Errorf("cannot build the page: set FORETICK_CACHE to a folder that can be written (%w)", err)
	}
	prune(dir)
	return os.MkdirTemp(dir, "")
}

// discard ignores failure, since prune gets whatever is left behind.
func discard(path string) { _ = os.RemoveAll(path) }
