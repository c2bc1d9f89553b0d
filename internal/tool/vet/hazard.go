package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const (
	goroutineRemedy = "do the work in the step itself, in a fixed order"
	mapOrderRemedy  = "range over slices.Sorted(maps.Keys(m)), or keep a sorted list (package keyed)"
)

// hazard is something that a step must not do.
type hazard struct {
	pos           token.Pos
	cause, remedy string
	// inherited is the hazard in another package that a call here reaches.
	inherited string
	fix       []analysis.TextEdit
}

func (h hazard) diagnostic() analysis.Diagnostic {
	if h.inherited != "" {
		return analysis.Diagnostic{Pos: h.pos, Message: h.cause + " reaches " + h.inherited}
	}
	d := analysis.Diagnostic{Pos: h.pos, Message: h.cause + ": " + h.remedy}
	if h.fix != nil {
		d.SuggestedFixes = []analysis.SuggestedFix{{Message: h.remedy, TextEdits: h.fix}}
	}
	return d
}

// hazardsAt returns the hazards of one node, without those of its children.
func (x *index) hazardsAt(node ast.Node) []hazard {
	switch node := node.(type) {
	case *ast.Ident:
		if h := x.hazardOfName(node); h.cause != "" {
			h.pos = node.Pos()
			return []hazard{h}
		}
	case *ast.GoStmt:
		return []hazard{{pos: node.Pos(), cause: "a goroutine runs in no fixed order", remedy: goroutineRemedy}}
	case *ast.RangeStmt:
		if m, ok := x.info.TypeOf(node.X).Underlying().(*types.Map); ok && node.Key != nil {
			cause := "ranging over the map " + types.ExprString(node.X) + " visits it in a random order"
			return []hazard{{pos: node.Pos(), cause: cause, remedy: mapOrderRemedy, fix: x.sortRange(node, m)}}
		}
	}
	return x.fusedAt(node)
}

// hazardOfName returns the hazard of using a function or variable, if it has one.
func (x *index) hazardOfName(ident *ast.Ident) hazard {
	object := x.named(ident)
	if object == nil || object.Pkg() == nil || object.Pkg() == x.pass.Pkg {
		return hazard{}
	}
	name := fullName(object)
	if fact := new(hazardFact); x.pass.ImportObjectFact(object, fact) {
		return hazard{cause: strings.Replace(name, object.Pkg().Path(), object.Pkg().Name(), 1), inherited: fact.Cause}
	}
	if isGlobalRandomness(name) {
		return hazard{cause: name + " gives other numbers on each machine and in each replay", remedy: "draw from Step.Rand"}
	}
	switch name {
	case "time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.AfterFunc",
		"time.Tick", "time.NewTimer", "time.NewTicker":
		return hazard{cause: name + " uses the wall clock", remedy: "count ticks with World.Tick, or use World.Elapsed"}
	case "maps.Keys", "maps.Values", "maps.All", "(*sync.Map).Range", "(reflect.Value).MapKeys", "(reflect.Value).MapRange":
		if !x.sorted[ident] {
			return hazard{cause: name + " visits a map in a random order", remedy: mapOrderRemedy}
		}
	case "(*sync.WaitGroup).Go":
		return hazard{cause: name + " starts a goroutine, which runs in no fixed order", remedy: goroutineRemedy}
	}
	if function, ok := strings.CutPrefix(name, "math."); ok {
		return x.hazardOfMath(function, ident)
	}
	return hazard{}
}

func isGlobalRandomness(name string) bool {
	for _, prefix := range []string{"math/rand.", "math/rand/v2."} {
		if function, ok := strings.CutPrefix(name, prefix); ok {
			return !strings.HasPrefix(function, "New") // a seeded generator repeats itself
		}
	}
	return strings.HasPrefix(name, "crypto/rand.") || name == "hash/maphash.MakeSeed"
}

func (x *index) hazardOfMath(function string, ident *ast.Ident) hazard {
	h := hazard{cause: "math." + function + " gives different bits on different CPUs"}
	switch function {
	case "Sin", "Cos", "Asin", "Acos", "Atan2":
		h.remedy, h.fix = "use dmath."+function, x.useDmath(ident)
	case "Sincos":
		h.remedy = "use dmath.Sin and dmath.Cos"
	case "Tan":
		h.remedy = "use dmath.Sin(x) / dmath.Cos(x)"
	case "Atan":
		h.remedy = "use dmath.Atan2(x, 1)"
	case "Hypot":
		h.remedy = "use math.Sqrt(float64(x*x) + float64(y*y))"
	case "Pow":
		h.remedy = "multiply for a whole power, use math.Sqrt for a half, or look the value up in a table of constants"
	case "Exp", "Exp2", "Expm1", "Log", "Log2", "Log10", "Log1p", "Cbrt", "Sinh", "Cosh", "Tanh", "Asinh", "Acosh", "Atanh",
		"Erf", "Erfc", "Erfinv", "Erfcinv", "Gamma", "Lgamma", "J0", "J1", "Jn", "Y0", "Y1", "Yn":
		h.remedy = "use a constant, a table of constants, or a formula of +, -, *, / and math.Sqrt"
	default:
		return hazard{}
	}
	return h
}
