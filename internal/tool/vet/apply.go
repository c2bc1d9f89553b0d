package vet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/imports"
)

// edit replaces the bytes of a file between two offsets.
type edit struct {
	from, to int
	text     string
}

// Fix rewrites the files of the findings that are fixable.
func Fix(findings []Finding) error {
	edits := map[string][]edit{}
	for _, f := range findings {
		for _, e := range f.edits {
			if path := f.Pos.Filename; !slices.Contains(edits[path], e) { // many fixes add the same import
				edits[path] = append(edits[path], e)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(edits)) {
		if err := fixFile(path, edits[path]); err != nil {
			return fmt.Errorf("cannot fix %s: %w", path, err)
		}
	}
	return nil
}

func fixFile(path string, edits []edit) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if source, err = applyEdits(source, edits); err != nil {
		return err
	}
	if source, err = tidyImports(path, source); err != nil {
		return err
	}
	return os.WriteFile(path, source, 0o666)
}

func applyEdits(source []byte, edits []edit) ([]byte, error) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	var fixed []byte
	done := 0
	for _, e := range edits {
		if e.from < done || e.to > len(source) {
			return nil, errors.New("two fixes overlap, or the file has changed: make them by hand")
		}
		fixed = append(append(fixed, source[done:e.from]...), e.text...)
		done = e.to
	}
	return append(fixed, source[done:]...), nil
}

// tidyImports formats a file, merges the imports that fixes added, and drops
// math if they took its last use.
func tidyImports(path string, source []byte) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	for _, spec := range slices.Clone(file.Imports) {
		if spec.Path.Value == `"math"` && !astutil.UsesImport(file, "math") {
			name := ""
			if spec.Name != nil {
				name = spec.Name.Name
			}
			astutil.DeleteNamedImport(fset, file, name, "math")
		}
	}
	var printed bytes.Buffer
	if err := format.Node(&printed, fset, file); err != nil {
		return nil, err
	}
	return imports.Process(path, printed.Bytes(), &imports.Options{Comments: true, TabIndent: true, TabWidth: 8, FormatOnly: true})
}
