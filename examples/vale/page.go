//go:build !js

package main

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"testing/fstest"

	arena "github.com/foretick/foretick/examples/arena/page"
)

//go:embed page/*.html page/*.css page/*.ts page/package*.json
var ownPage embed.FS

// page returns the vale's page, with the arena's drawing code in its folder arena/page.
func page() fs.FS {
	files := fstest.MapFS{}
	for folder, source := range map[string]embed.FS{"": ownPage, "arena/page": arena.Shared} {
		// An embedded file system gives no errors.
		_ = fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, _ error) error {
			if data, _ := source.ReadFile(name); !entry.IsDir() {
				files[path.Join(folder, strings.TrimPrefix(name, "page/"))] = &fstest.MapFile{Data: data}
			}
			return nil
		})
	}
	return files
}
