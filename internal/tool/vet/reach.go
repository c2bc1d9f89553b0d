package vet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// walk gathers the hazards of all the code that its starting points can run.
type walk struct {
	*index
	ran      map[ast.Node]bool
	searched map[ast.Node]bool
	found    map[token.Pos]bool
	hazards  []hazard
}

func (x *index) newWalk() *walk {
	return &walk{index: x, ran: map[ast.Node]bool{}, searched: map[ast.Node]bool{}, found: map[token.Pos]bool{}}
}

// startAtRoots runs the hooks, and the functions that take a step or a world,
// or else all functions.
func (w *walk) startAtRoots(all bool) {
	for _, hook := range w.hooks {
		w.runValues(hook)
	}
	for _, file := range w.pass.Files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Body != nil && (all || w.takesStep(node.Type)) {
					w.run(node.Body)
				}
			case *ast.FuncLit:
				if all || w.takesStep(node.Type) {
					w.run(node.Body)
				}
			}
		}
	}
}

func (w *walk) takesStep(function *ast.FuncType) bool {
	for _, parameter := range function.Params.List {
		t := types.Unalias(w.info.TypeOf(parameter.Type))
		if pointer, ok := t.(*types.Pointer); ok {
			t = types.Unalias(pointer.Elem())
		}
		if named, ok := t.(*types.Named); ok {
			if name := fullName(named.Obj()); name == rootPath+".Step" || name == rootPath+".World" {
				return true
			}
		}
	}
	return false
}

// run takes a function's body to be executed in a step.
func (w *walk) run(body *ast.BlockStmt) {
	if w.ran[body] {
		return
	}
	w.ran[body] = true
	for node := range ast.Preorder(body) {
		w.check(node)
		if name, ok := node.(*ast.Ident); ok && !w.silenced.has(name.Pos()) {
			w.use(w.named(name))
		}
	}
}

// use takes a function to be called, or whatever functions a variable holds.
func (w *walk) use(object types.Object) {
	if function := w.functions[object]; function != nil {
		w.run(function.Body)
	}
	for _, value := range w.held[object] {
		w.runValues(value)
	}
}

// runValues takes the functions that some code yields to be called in a step.
// The code itself only sets up the game, and may do as it likes.
func (w *walk) runValues(code ast.Node) {
	if w.searched[code] {
		return
	}
	w.searched[code] = true
	called := map[*ast.Ident]bool{}
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			w.run(node.Body)
			return false
		case *ast.CallExpr:
			called[nameIn(node.Fun)] = true
			if maker := w.functions[w.named(node.Fun)]; maker != nil {
				for _, result := range results(maker) {
					w.runValues(result)
				}
			}
		case *ast.Ident:
			if object := w.named(node); object != nil && !called[node] && holdsFunctions(object.Type()) {
				w.check(node)
				w.use(object)
			}
		}
		return true
	})
}

// results returns the expressions that a function returns.
func results(function *ast.FuncDecl) []ast.Expr {
	var found []ast.Expr
	ast.Inspect(function.Body, func(node ast.Node) bool {
		if statement, ok := node.(*ast.ReturnStmt); ok {
			found = append(found, statement.Results...)
		}
		_, nested := node.(*ast.FuncLit)
		return !nested
	})
	return found
}

func (w *walk) check(node ast.Node) {
	for _, h := range w.hazardsAt(node) {
		if !w.found[h.pos] && !w.silenced.has(h.pos) && !w.silenced.has(node.Pos()) {
			w.found[h.pos] = true
			w.hazards = append(w.hazards, h)
		}
	}
}
