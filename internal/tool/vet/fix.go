package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
)

func replace(from, to token.Pos, text string) []analysis.TextEdit {
	return []analysis.TextEdit{{Pos: from, End: to, NewText: []byte(text)}}
}

func insert(at token.Pos, text string) []analysis.TextEdit { return replace(at, at, text) }

// convert wraps an expression in a conversion.
func convert(e ast.Expr, typeName string) []analysis.TextEdit {
	if _, enclosed := e.(*ast.ParenExpr); enclosed {
		return insert(e.Pos(), typeName)
	}
	return append(insert(e.Pos(), typeName+"("), insert(e.End(), ")")...)
}

// useDmath turns the math.F that ends in a name into dmath.F.
func (x *index) useDmath(name *ast.Ident) []analysis.TextEdit {
	enclosing, _ := astutil.PathEnclosingInterval(x.fileAt(name.Pos()), name.Pos(), name.End())
	selector, qualified := enclosing[1].(*ast.SelectorExpr)
	dmath, imports, ok := x.importAt(name.Pos(), dmathPath)
	if !qualified || !ok {
		return nil
	}
	return append(imports, replace(selector.X.Pos(), selector.X.End(), dmath)...)
}

// sortRange turns a loop over a map into one over its sorted keys.
func (x *index) sortRange(loop *ast.RangeStmt, m *types.Map) []analysis.TextEdit {
	basic, isBasic := m.Key().Underlying().(*types.Basic)
	slicesName, slicesImport, ok1 := x.importAt(loop.Pos(), "slices")
	mapsName, mapsImport, ok2 := x.importAt(loop.Pos(), "maps")
	if !isBasic || basic.Info()&types.IsOrdered == 0 || loop.Tok != token.DEFINE || !isRepeatable(loop.X) || !ok1 || !ok2 {
		return nil
	}
	key, source := types.ExprString(loop.Key), types.ExprString(loop.X)
	if _, pointed := loop.X.(*ast.StarExpr); pointed {
		source = "(" + source + ")"
	}
	if key == "_" {
		key = "key"
		if mentions(loop, key) {
			return nil
		}
	}
	header := fmt.Sprintf("_, %s := range %s.Sorted(%s.Keys(%s)) {", key, slicesName, mapsName, source)
	if loop.Value != nil && types.ExprString(loop.Value) != "_" {
		value := types.ExprString(loop.Value)
		// The value becomes a variable of the body, read when its turn comes.
		if mentions(loop.X, key) || mentions(loop.Body, "delete") || x.info.Scopes[loop.Body].Lookup(value) != nil {
			return nil
		}
		header += fmt.Sprintf("\n%s := %s[%s];", value, source, key)
	}
	return slices.Concat(mapsImport, slicesImport, replace(loop.Key.Pos(), loop.Body.Lbrace+1, header))
}

// importAt returns the name of a package at a position, and the edit that
// imports it if the file does not. It fails if the name means something else there.
func (x *index) importAt(pos token.Pos, importPath string) (name string, edits []analysis.TextEdit, ok bool) {
	file := x.fileAt(pos)
	var imported types.Object
	name, end := path.Base(importPath), file.Name.End()
	for _, spec := range file.Imports {
		if object := x.info.PkgNameOf(spec); object != nil && object.Imported().Path() == importPath {
			name, imported = object.Name(), object
		}
	}
	if _, meaning := x.info.Scopes[file].Innermost(pos).LookupParent(name, pos); meaning != imported {
		return name, nil, false
	}
	if imported != nil {
		return name, nil, true
	}
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			end = group.End()
		}
	}
	return name, insert(end, "\nimport "+strconv.Quote(importPath)), true
}

// typeName returns the type of an expression as its file would write it, and
// whether the file can.
func (x *index) typeName(e ast.Expr) (name string, nameable bool) {
	t := x.info.TypeOf(e)
	nameable = true
	name = types.TypeString(t, func(p *types.Package) string {
		if p == x.pass.Pkg {
			return ""
		}
		qualifier, missing, ok := x.importAt(e.Pos(), p.Path())
		declared, _ := t.(interface{ Obj() *types.TypeName })
		nameable = ok && missing == nil && declared != nil && declared.Obj().Exported()
		return qualifier
	})
	return name, nameable
}

func (x *index) fileAt(pos token.Pos) *ast.File {
	i := slices.IndexFunc(x.pass.Files, func(f *ast.File) bool { return f.FileStart <= pos && pos <= f.FileEnd })
	return x.pass.Files[i]
}

// isRepeatable reports whether evaluating an expression twice does no harm.
func isRepeatable(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		switch node.(type) {
		case *ast.CallExpr, *ast.UnaryExpr, *ast.CompositeLit:
			return false
		}
	}
	return true
}

func mentions(code ast.Node, name string) bool {
	for node := range ast.Preorder(code) {
		if ident, ok := node.(*ast.Ident); ok && ident.Name == name {
			return true
		}
	}
	return false
}
