package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// fusedAt returns the unrounded products that reach a sum at this node. The
// language lets a compiler fuse them across statements, and calls are inlined,
// so only a conversion stops it.
func (x *index) fusedAt(node ast.Node) []hazard {
	terms := x.termsOf(node)
	if terms == nil {
		return nil
	}
	t := tracer{index: x, seen: map[ast.Node]bool{}}
	for _, term := range terms {
		t.trace(term)
	}
	return t.products
}

// termsOf returns what a node adds or subtracts.
func (x *index) termsOf(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if (node.Op == token.ADD || node.Op == token.SUB) && x.isFloat(node) {
			return []ast.Expr{node.X, node.Y}
		}
	case *ast.AssignStmt:
		if (node.Tok == token.ADD_ASSIGN || node.Tok == token.SUB_ASSIGN) && x.isFloat(node.Lhs[0]) {
			return []ast.Expr{node.Lhs[0], node.Rhs[0]}
		}
	case *ast.IncDecStmt:
		if x.isFloat(node.X) {
			return []ast.Expr{node.X}
		}
	}
	return nil
}

// isFloat reports whether an expression is a floating-point number that is
// worked out at run time.
func (x *index) isFloat(e ast.Expr) bool {
	basic, ok := x.info.TypeOf(e).Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0 && x.info.Types[e].Value == nil
}

// tracer follows the terms of one sum back to the products that they may be.
type tracer struct {
	*index
	seen     map[ast.Node]bool
	products []hazard
}

func (t *tracer) trace(e ast.Expr) {
	if t.seen[e] {
		return
	}
	t.seen[e] = true
	switch term := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		if term.Op == token.MUL && t.isFloat(term) {
			t.addProduct(e, term)
		}
	case *ast.UnaryExpr:
		t.trace(term.X)
	case *ast.CallExpr:
		if function := t.functions[t.named(term.Fun)]; function != nil {
			for _, result := range results(function) {
				t.trace(result)
			}
		}
	default:
		t.traceStores(term)
	}
}

// traceStores follows a variable to the last value stored in it above its use.
// A value that arrives round a loop or from one of two branches is not fused,
// but which branches survive is the optimiser's affair, so all count.
func (t *tracer) traceStores(use ast.Expr) {
	at, ok := t.locate(use)
	if !ok || at.variable.Parent() == t.pass.Pkg.Scope() {
		return
	}
	for _, s := range slices.Backward(t.stores[at]) {
		switch {
		case s.value.End() > use.Pos():
			continue
		case s.update == nil:
			t.trace(s.value)
		case s.update.Tok == token.MUL_ASSIGN:
			t.addScaling(s.update)
		}
		if t.scopeAt(s.value.Pos()).Contains(use.Pos()) {
			return // this store always runs, and hides those above it
		}
	}
}

func (t *tracer) scopeAt(pos token.Pos) *types.Scope {
	return t.info.Scopes[t.fileAt(pos)].Innermost(pos)
}

// addProduct takes the product with and without any parentheses around it.
func (t *tracer) addProduct(outer ast.Expr, product *ast.BinaryExpr) {
	text := types.ExprString(product)
	name, nameable := t.typeName(product)
	h := fusedHazard(product.OpPos, text, fmt.Sprintf("%s(%s)", name, text))
	if nameable {
		h.fix = convert(outer, name)
	}
	t.products = append(t.products, h)
}

func (t *tracer) addScaling(statement *ast.AssignStmt) {
	target, factor := statement.Lhs[0], statement.Rhs[0]
	name, nameable := t.typeName(target)
	left, right := types.ExprString(target), types.ExprString(factor)
	opening, closing := fmt.Sprintf("= %s(%s * ", name, left), ")"
	if _, compound := factor.(*ast.BinaryExpr); compound {
		opening, closing = opening+"(", "))"
	}
	h := fusedHazard(statement.TokPos, left+" *= "+right, left+" "+opening+right+closing)
	if nameable && isRepeatable(target) {
		h.fix = append(replace(statement.TokPos, factor.Pos(), opening), insert(factor.End(), closing)...)
	}
	t.products = append(t.products, h)
}

func fusedHazard(pos token.Pos, product, rounded string) hazard {
	return hazard{
		pos:    pos,
		cause:  "some CPUs fuse " + product + " with the sum that it goes into, and round differently",
		remedy: "write " + rounded,
	}
}
