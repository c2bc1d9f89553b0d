package vet

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
)

// index is what one package declares and assigns.
type index struct {
	pass      *analysis.Pass
	info      *types.Info
	functions map[types.Object]*ast.FuncDecl
	// held lists the expressions stored in each variable or field that holds functions.
	held map[types.Object][]ast.Expr
	// stores lists the assignments to each variable or part of one, in source order.
	stores map[location][]store
	// hooks are the expressions given to the fields of a Kind, Controller, Event or Game.
	hooks    []ast.Expr
	sorted   map[*ast.Ident]bool // functions whose result goes straight into a sort
	silenced silenced
}

// location is a variable, or the part of one that a path such as "r.Position.X" names.
type location struct {
	variable types.Object
	path     string
}

// store is an assignment of a value.
type store struct {
	value ast.Expr
	// update is the statement, if it has an operator as in x *= y.
	update *ast.AssignStmt
}

func newIndex(pass *analysis.Pass) *index {
	x := &index{
		pass:      pass,
		info:      pass.TypesInfo,
		functions: map[types.Object]*ast.FuncDecl{},
		held:      map[types.Object][]ast.Expr{},
		stores:    map[location][]store{},
		sorted:    map[*ast.Ident]bool{},
		silenced:  findSilenced(pass),
	}
	for _, file := range pass.Files {
		for node := range ast.Preorder(file) {
			x.add(node)
		}
	}
	return x
}

func (x *index) add(node ast.Node) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Body != nil {
			x.functions[x.info.Defs[node.Name]] = node
		}
	case *ast.ValueSpec:
		if len(node.Names) == len(node.Values) {
			for i, name := range node.Names {
				x.assign(name, store{value: node.Values[i]})
			}
		}
	case *ast.AssignStmt:
		x.addAssignment(node)
	case *ast.RangeStmt:
		if node.Value != nil {
			x.hold(x.named(node.Value), node.X)
		}
	case *ast.KeyValueExpr:
		if field, ok := x.named(node.Key).(*types.Var); ok && field.IsField() {
			x.hold(field, node.Value)
		}
	case *ast.CallExpr:
		x.addCall(node)
	}
}

func (x *index) addAssignment(statement *ast.AssignStmt) {
	if len(statement.Lhs) != len(statement.Rhs) {
		for _, target := range statement.Lhs {
			x.hold(x.named(target), statement.Rhs[0])
		}
		return
	}
	for i, target := range statement.Lhs {
		s := store{value: statement.Rhs[i]}
		if statement.Tok != token.ASSIGN && statement.Tok != token.DEFINE {
			s.update = statement
		}
		x.assign(target, s)
	}
}

func (x *index) addCall(call *ast.CallExpr) {
	switch fullName(x.named(call.Fun)) {
	case "slices.Sorted", "slices.SortedFunc", "slices.SortedStableFunc":
		if inner, ok := ast.Unparen(call.Args[0]).(*ast.CallExpr); ok {
			x.sorted[nameIn(inner.Fun)] = true
		}
	}
}

func (x *index) assign(target ast.Expr, s store) {
	x.hold(x.named(target), s.value)
	if at, ok := x.locate(target); ok {
		x.stores[at] = append(x.stores[at], s)
	}
}

func (x *index) hold(variable types.Object, value ast.Expr) {
	if variable == nil || !holdsFunctions(variable.Type()) {
		return
	}
	x.held[variable] = append(x.held[variable], value)
	if x.isHook(variable) {
		x.hooks = append(x.hooks, value)
	}
}

// isHook reports whether a field is one through which the simulation calls a game.
func (x *index) isHook(field types.Object) bool {
	if field.Pkg() == nil || field.Pkg().Path() != rootPath {
		return false
	}
	for _, name := range []string{"Kind", "Controller", "Event", "Game"} {
		if owner := field.Pkg().Scope().Lookup(name); owner != nil {
			if found, _, _ := types.LookupFieldOrMethod(owner.Type(), false, nil, field.Name()); found == field {
				return true
			}
		}
	}
	return false
}

// locate returns the location that an expression such as v, v.X or v[0] stands for.
func (x *index) locate(e ast.Expr) (location, bool) {
	path := types.ExprString(ast.Unparen(e))
	for {
		switch part := ast.Unparen(e).(type) {
		case *ast.SelectorExpr:
			e = part.X
		case *ast.IndexExpr:
			e = part.X
		case *ast.StarExpr:
			e = part.X
		case *ast.Ident:
			variable, ok := x.info.ObjectOf(part).(*types.Var)
			return location{variable, path}, ok
		default:
			return location{}, false
		}
	}
}

// named returns the object that an expression names, as it was declared and
// not as it was instantiated, or nil.
func (x *index) named(e ast.Expr) types.Object {
	name := nameIn(e)
	if name == nil {
		return nil
	}
	switch object := x.info.ObjectOf(name).(type) {
	case *types.Func:
		return object.Origin()
	case *types.Var:
		return object.Origin()
	}
	return nil
}

// nameIn returns the f of f, p.f, f[i] or f[T, U], or nil.
func nameIn(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return nameIn(e.X)
	case *ast.IndexListExpr:
		return nameIn(e.X)
	}
	return nil
}

// fullName returns a name such as "math/rand.Int" or "(*sync.Map).Range", or
// nothing for an object that is local or a field.
func fullName(object types.Object) string {
	if function, ok := object.(*types.Func); ok {
		return function.FullName()
	}
	if object == nil || object.Pkg() == nil || object.Parent() != object.Pkg().Scope() {
		return ""
	}
	return object.Pkg().Path() + "." + object.Name()
}

// holdsFunctions reports whether t is a function, or a table of them.
func holdsFunctions(t types.Type) bool {
	const deepest = 4 // a type can be its own element
	for range deepest {
		switch u := t.Underlying().(type) {
		case *types.Signature:
			return true
		case interface{ Elem() types.Type }:
			t = u.Elem()
		}
	}
	return false
}
