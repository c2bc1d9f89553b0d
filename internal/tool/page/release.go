package page

import (
	"encoding/json"
	"path/filepath"
)

// released is the archive that a release build embedded. Only releaseSource sets
// it, before main starts.
var released string

// releaseSource joins a game's main package, which cannot import this one.
const releaseSource = `package main

import (
	_ "embed"
	_ "unsafe"
)

//go:embed foretick_page.zip
var foretickPageArchive string

//go:linkname foretickPageReleased github.com/foretick/foretick/internal/tool/page.released
var foretickPageReleased string

func init() { foretickPageReleased = foretickPageArchive }
`

// Overlay writes into the folder work what `go build -overlay` needs to embed an
// archive in the main package at the absolute path mainDir, and returns the flag's
// value. [Open] in that program needs neither Go nor Node.
func Overlay(archive []byte, mainDir, work string) (string, error) {
	files := folder{"foretick_page.go": []byte(releaseSource), "foretick_page.zip": archive}
	replace := map[string]string{}
	for name := range files {
		replace[filepath.Join(mainDir, name)] = filepath.Join(work, name)
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	files["overlay.json"] = overlay
	return filepath.Join(work, "overlay.json"), files.write(work)
}
