// Package vet finds code that would make a simulation step give different
// results on two machines, or on two runs.
//
// A package is read in three passes. An index records what each function and
// variable stands for (index.go). A walk starts at the steps and hooks and
// follows calls and function values (reach.go). Each piece of code that it
// reaches is searched for hazards (hazard.go, fuse.go).
//
// Calls through an interface are not followed, so the sync test of package lab
// remains the last word.
package vet

import (
	"fmt"
	"go/types"
	"path/filepath"
	"reflect"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const (
	rootPath  = "github.com/foretick/foretick"
	dmathPath = rootPath + "/dmath"
)

// NewAnalyzer returns the checker of code that a step can reach.
func NewAnalyzer() *analysis.Analyzer {
	// Only the search runs on dependencies, for its facts.
	search := &analysis.Analyzer{
		Name:       "foreticksearch",
		Doc:        "find what each function does that a simulation step must not",
		FactTypes:  []analysis.Fact{new(hazardFact)},
		ResultType: reflect.TypeFor[[]analysis.Diagnostic](),
		Run:        func(pass *analysis.Pass) (any, error) { return searchPackage(pass), nil },
	}
	return &analysis.Analyzer{
		Name:     "foretick",
		Doc:      "report code that makes a simulation step differ between machines or runs",
		Requires: []*analysis.Analyzer{search},
		Run: func(pass *analysis.Pass) (any, error) {
			for _, d := range pass.ResultOf[search].([]analysis.Diagnostic) {
				pass.Report(d)
			}
			return nil, nil
		},
	}
}

// hazardFact marks a function that a step must not call. It holds the first
// hazard that the function reaches, with its place.
type hazardFact struct{ Cause string }

func (*hazardFact) AFact() {}

func (f *hazardFact) String() string { return f.Cause }

// role is how a package is treated.
type role int

const (
	game       role = iota // checked from its steps, and its callers are told of hazards
	foundation             // every function is checked, and its callers trust it
	trusted                // not read at all
)

// roleOf takes the path of a package and of its module, which the standard
// library lacks.
func roleOf(path, module string) role {
	within := func(dirs ...string) bool {
		for _, dir := range dirs {
			if strings.HasPrefix(path+"/", rootPath+"/"+dir+"/") {
				return true
			}
		}
		return false
	}
	switch {
	case module == "", module == "std":
		return trusted
	case module != rootPath, within("examples"):
		return game
	case within("collide/level/levelfile", "collide/level/internal", "kit/content/contentfile"):
		return trusted // they read files, on the server alone, before any step
	case within("dmath", "collide", "keyed", "kit", "physics"):
		return foundation
	}
	return trusted
}

func searchPackage(pass *analysis.Pass) []analysis.Diagnostic {
	if pass.Module == nil {
		return nil
	}
	role := roleOf(pass.Pkg.Path(), pass.Module.Path)
	if role == trusted {
		return nil
	}
	x := newIndex(pass)
	if role == game {
		x.exportFacts()
	}
	w := x.newWalk()
	w.startAtRoots(role == foundation)
	diagnostics := x.silenced.faults
	for _, h := range w.hazards {
		diagnostics = append(diagnostics, h.diagnostic())
	}
	return diagnostics
}

// exportFacts marks the functions, and the variables that hold functions, that
// another package can name and that reach a hazard.
func (x *index) exportFacts() {
	for _, object := range x.pass.TypesInfo.Defs {
		if object == nil || !object.Exported() {
			continue
		}
		if v, ok := object.(*types.Var); ok && v.Kind() != types.PackageVar {
			continue
		}
		w := x.newWalk()
		w.use(object)
		if len(w.hazards) > 0 {
			x.pass.ExportObjectFact(object, &hazardFact{x.rootCause(w.hazards[0])})
		}
	}
}

func (x *index) rootCause(h hazard) string {
	if h.inherited != "" {
		return h.inherited
	}
	at := x.pass.Fset.Position(h.pos)
	return fmt.Sprintf("%s/%s:%d, where %s: %s", x.pass.Pkg.Path(), filepath.Base(at.Filename), at.Line, h.cause, h.remedy)
}
