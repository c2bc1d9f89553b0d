package main

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestGoDocShowsTheFieldsOfEveryExportedType(t *testing.T) {
	stale, err := outdated("../../..")
	if err != nil {
		t.Fatal(err)
	}
	for path := range stale {
		t.Errorf("%s is out of date: in the module's root, run go run ./internal/tool/aliasdoc", path)
	}
}

func TestListing(t *testing.T) {
	const head = "package lib\n\nimport \"example.com/lib/internal/core\"\n\n"
	const old = head + `// Spot is a place.
//
//	type Spot struct{ Gone int }
type Spot = core.Place

// Step is a count.
type Step = core.Count

// World hides nothing.
type World core.World
`
	const want = head + `// Spot is a place.
//
//	type Spot struct {
//		// X is east.
//		X, Y  float64
//		Steps []Step // so far
//	}
//
//	// Next moves on.
//	func (*Spot) Next(by Step) Spot
type Spot = core.Place

// Step is a count.
//
//	type Step uint8
type Step = core.Count

// World hides nothing.
type World core.World
`
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod": {Data: []byte("module example.com/lib")},
		"lib.go": {Data: []byte(old)},
		"internal/core/core.go": {Data: []byte(`package core
			type Count uint8
			type World struct{ hidden int }
			type Place struct {
				// X is east.
				X, Y, z float64
				cache int
				Steps []Count // so far
			}
			// Next moves on.
			func (p *Place) Next(by Count) Place { return *p }
			func (p Place) private() {}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	stale, err := outdated(dir)
	if diff := cmp.Diff(want, string(stale[filepath.Join(dir, "lib.go")])); diff != "" || err != nil {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}
