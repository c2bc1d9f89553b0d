package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// source is a module's files, parsed as they are needed.
type source struct {
	root, module string
	fset         *token.FileSet
	packages     map[string][]*file
}

type file struct {
	*ast.File
	path string
	text []byte
}

func open(root string) (*source, error) {
	mod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	return &source{root, modfile.ModulePath(mod), token.NewFileSet(), map[string][]*file{}}, err
}

// public returns the folders whose packages a game can import.
func (s *source) public() (dirs []string, err error) {
	err = fs.WalkDir(os.DirFS(s.root), ".", func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case slices.Contains([]string{"internal", "examples", "node_modules", "testdata", ".git"}, entry.Name()):
			return fs.SkipDir
		}
		dirs = append(dirs, dir)
		return nil
	})
	return dirs, err
}

// files returns a folder's Go files for every platform, without tests and generated code.
func (s *source) files(dir string) ([]*file, error) {
	if files, ok := s.packages[dir]; ok {
		return files, nil
	}
	entries, err := os.ReadDir(filepath.Join(s.root, dir))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "foretick_gen") {
			continue
		}
		f := &file{path: filepath.Join(s.root, dir, name)}
		if f.text, err = os.ReadFile(f.path); err != nil {
			return nil, err
		}
		if f.File, err = parser.ParseFile(s.fset, f.path, f.text, parser.ParseComments|parser.SkipObjectResolution); err != nil {
			return nil, err
		}
		s.packages[dir] = append(s.packages[dir], f)
	}
	return s.packages[dir], nil
}

// declared is a type's declaration.
type declared struct {
	*ast.TypeSpec
	doc  *ast.CommentGroup
	file *file
}

func typesOf(files []*file) (types []declared) {
	for _, f := range files {
		for _, decl := range f.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
				for _, spec := range group.Specs {
					d := declared{spec.(*ast.TypeSpec), group.Doc, f}
					if d.Doc != nil {
						d.doc = d.Doc
					}
					types = append(types, d)
				}
			}
		}
	}
	return types
}

// target names an internal type.
type target struct{ dir, name string }

// resolve returns the internal type that an expression in a file names, if it names one.
func (s *source) resolve(f *file, expr ast.Expr) (target, bool) {
	selector, ok := expr.(*ast.SelectorExpr)
	if !ok {
		return target{}, false
	}
	for _, imported := range f.Imports {
		full, _ := strconv.Unquote(imported.Path.Value) // it has been parsed
		name := path.Base(full)
		if imported.Name != nil {
			name = imported.Name.Name
		}
		dir, inModule := strings.CutPrefix(full, s.module+"/")
		if qualifier, ok := selector.X.(*ast.Ident); ok && qualifier.Name == name && inModule && strings.Contains("/"+dir+"/", "/internal/") {
			return target{dir, selector.Sel.Name}, true
		}
	}
	return target{}, false
}
