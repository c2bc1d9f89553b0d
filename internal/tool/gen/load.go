package gen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

const (
	rootPath  = "github.com/foretick/foretick"
	wirePath  = rootPath + "/wire"
	fieldPath = rootPath + "/wire/field"
	dmathPath = rootPath + "/dmath"
	simPath   = rootPath + "/internal/engine/sim"

	marker       = "//foretick:gen"
	outputPrefix = "foretick_gen"
)

// source is the package to generate for, type-checked as far as it can be.
type source struct {
	fset    *token.FileSet
	units   []*unit
	imports map[string]*packages.Package
	marked  map[types.Object]bool
	tsTypes []types.Object
}

// unit is a set of files that share one generated file: the package, its
// tests, or its external tests.
type unit struct {
	output string
	suffix string // keeps apart the names that two units add to one package
	own    []*ast.File
	files  []*ast.File // own, and the other files of the same package
	pkg    *types.Package
	errors []types.Error
}

func load(c Config) (*source, error) {
	dir, err := listFiles(c.Dir)
	if err != nil {
		return nil, err
	}
	s := &source{fset: token.NewFileSet(), marked: map[types.Object]bool{}}
	plain, err1 := s.parse(c.Dir, dir.GoFiles)
	tests, err2 := s.parse(c.Dir, dir.TestGoFiles)
	external, err3 := s.parse(c.Dir, dir.XTestGoFiles)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	s.units = []*unit{
		{output: outputPrefix + ".go", own: plain, files: plain},
		{output: outputPrefix + "_test.go", suffix: "ForTest", own: tests, files: slices.Concat(plain, tests)},
		{output: outputPrefix + "_x_test.go", own: external, files: external},
	}
	used := slices.DeleteFunc(slices.Clone(s.units), func(u *unit) bool { return len(markedSpecs(u.own)) == 0 })
	if len(used) == 0 && len(c.TSTypes) == 0 {
		return s, nil
	}
	path, err := s.loadImports(c, used)
	if err != nil {
		return nil, err
	}
	for _, u := range used {
		if u == s.units[2] {
			s.check(u, path+"_test")
		} else {
			s.check(u, path)
		}
	}
	return s, s.findTSTypes(c.TSTypes)
}

// listFiles finds the files that the go command would build, but for generated codecs.
func listFiles(dir string) (*build.Package, error) {
	context := build.Default
	context.ReadDir = func(dir string) ([]fs.FileInfo, error) {
		entries, err := os.ReadDir(dir)
		var infos []fs.FileInfo
		for _, e := range entries {
			if info, err := e.Info(); err == nil && !strings.HasPrefix(e.Name(), outputPrefix) {
				infos = append(infos, info)
			}
		}
		return infos, err
	}
	return context.ImportDir(dir, 0)
}

func (s *source) parse(dir string, names []string) (files []*ast.File, _ error) {
	for _, name := range names {
		f, err := parser.ParseFile(s.fset, filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// loadImports loads what the units import, and returns the package's own path.
func (s *source) loadImports(c Config, units []*unit) (string, error) {
	self, err := packages.Load(&packages.Config{Dir: c.Dir, Mode: packages.NeedName}, ".")
	if err != nil || len(self) != 1 {
		return "", fmt.Errorf("%s is not a package of a module: %w", c.Dir, err)
	}
	paths := map[string]bool{wirePath: true}
	for _, name := range c.TSTypes {
		path, _ := splitTypeName(name)
		paths[path] = path != ""
	}
	for _, u := range units {
		for _, f := range u.files {
			for _, spec := range f.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				paths[path] = true
			}
		}
	}
	maps.DeleteFunc(paths, func(_ string, wanted bool) bool { return !wanted })
	config := &packages.Config{Dir: c.Dir, Fset: s.fset, Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports}
	loaded, err := packages.Load(config, slices.Sorted(maps.Keys(paths))...)
	if err != nil {
		return "", fmt.Errorf("loading imports: %w", err)
	}
	s.imports = map[string]*packages.Package{}
	for _, p := range loaded {
		s.imports[p.PkgPath] = p
	}
	return self[0].PkgPath, nil
}

// Import implements types.Importer.
func (s *source) Import(path string) (*types.Package, error) {
	p := s.imports[path]
	switch {
	case p == nil || p.Types == nil:
		return nil, errors.New("not found")
	case p.Name == "" && len(p.Errors) > 0:
		return nil, errors.New(p.Errors[0].Msg)
	}
	return p.Types, nil
}

// check tolerates type errors, since a package that lacks its codecs has some.
// They are reported only where they leave a field without a type.
func (s *source) check(u *unit, path string) {
	config := types.Config{Importer: s, IgnoreFuncBodies: true, Error: func(err error) {
		if e, ok := errors.AsType[types.Error](err); ok {
			u.errors = append(u.errors, e)
		}
	}}
	u.pkg, _ = config.Check(path, s.fset, u.files, nil)
	for _, spec := range markedSpecs(u.files) {
		s.marked[u.pkg.Scope().Lookup(spec.Name.Name)] = true
	}
}

func (s *source) findTSTypes(names []string) error {
	for _, full := range names {
		path, name := splitTypeName(full)
		pkg, err := s.Import(path)
		if err != nil {
			return fmt.Errorf("--ts-type %s: want import/path.Name: %w", full, err)
		}
		object, _ := pkg.Scope().Lookup(name).(*types.TypeName)
		if object == nil || !isStruct(object.Type()) {
			return fmt.Errorf("--ts-type %s: package %s has no struct type %s", full, path, name)
		}
		s.tsTypes = append(s.tsTypes, object)
	}
	return nil
}

func splitTypeName(full string) (path, name string) {
	dot := strings.LastIndex(full, ".")
	return full[:max(dot, 0)], full[dot+1:]
}

func markedSpecs(files []*ast.File) (specs []*ast.TypeSpec) {
	for _, f := range files {
		for _, d := range f.Decls {
			decl, ok := d.(*ast.GenDecl)
			if !ok || decl.Tok != token.TYPE {
				continue
			}
			for _, s := range decl.Specs {
				if spec := s.(*ast.TypeSpec); hasMarker(decl.Doc) || hasMarker(spec.Doc) {
					specs = append(specs, spec)
				}
			}
		}
	}
	return specs
}

func hasMarker(doc *ast.CommentGroup) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.TrimSpace(c.Text) == marker })
}

// selectedBy returns the names that a method of this unit selects, as in "b.ID".
func (u *unit) selectedBy(method types.Object) (names []string) {
	for _, f := range u.files {
		for _, d := range f.Decls {
			if decl, ok := d.(*ast.FuncDecl); ok && decl.Name.Pos() == method.Pos() {
				for n := range ast.Preorder(decl) {
					if selector, ok := n.(*ast.SelectorExpr); ok {
						names = append(names, selector.Sel.Name)
					}
				}
			}
		}
	}
	return names
}
