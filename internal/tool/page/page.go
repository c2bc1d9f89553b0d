// Package page builds a game's page and serves it.
//
// A built page is the game's main package compiled to WebAssembly, Go's loader
// for it, main.ts bundled by esbuild, and the page's other files. It is kept as
// one archive in the user's cache, under a hash of all that went into it.
package page

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// Source says what a page is made of.
type Source struct {
	// Name is the game's, for the cache.
	Name string
	// Files is the page folder, or nil for a game with no page.
	Files fs.FS
	// Package is the import path of the main package.
	Package string
	// Dir is its source folder when the program was built, if known.
	Dir string
	// Brotli adds that coding to gzip. It is too slow for any build but a release.
	Brotli bool
}

// Open returns the page: the one that a release embedded, the one in the user's
// cache, or a new one, whose building it reports to progress.
func Open(ctx context.Context, s Source, progress io.Writer) (http.Handler, error) {
	if released != "" {
		return newSite([]byte(released))
	}
	if s.Files == nil {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "This game has no page.", http.StatusNotFound)
		}), nil
	}
	archive, err := Archive(ctx, s, progress)
	if err != nil {
		return nil, err
	}
	return newSite(archive)
}

// Archive returns the built page as one archive, from the cache if it is there.
func Archive(ctx context.Context, s Source, progress io.Writer) ([]byte, error) {
	if progress == nil {
		progress = io.Discard
	}
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	files, err := readPage(s.Files)
	if err != nil {
		return nil, err
	}
	program, err := findProgram(ctx, s)
	if err != nil {
		return nil, err
	}
	key, err := cacheKey(program, files, s.Brotli)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(cache, "pages", filepath.Base(s.Name)+"-"+key+".zip")
	if archive, err := os.ReadFile(path); err == nil && intact(archive) {
		return archive, nil
	}

	start := time.Now()
	b := builder{cache: cache, program: program, files: files, brotli: s.Brotli, progress: progress}
	archive, err := b.build(ctx)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(progress, "Built the page in %.1f s. It is cached until the game changes.\n", time.Since(start).Seconds())
	if err := store(path, archive); err != nil {
		return nil, fmt.Errorf("caching the page: %w", err)
	}
	return archive, nil
}
