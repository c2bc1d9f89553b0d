package vet

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// Finding is one thing to put right.
type Finding struct {
	Pos     token.Position
	Message string
	edits   []edit
}

// Fixable reports whether [Fix] can put the finding right.
func (f Finding) Fixable() bool { return len(f.edits) > 0 }

// Check returns the findings in the packages that match the patterns, as the
// go command would read them in dir. Stale generated code often does not
// compile, so there may be findings as well as an error.
func Check(dir string, patterns ...string) ([]Finding, error) { return Trust{}.Check(dir, patterns...) }

// Trust lists the import paths of dependencies that are not read. Each covers the packages
// under it too.
type Trust []string

func (t Trust) covers(p *packages.Package) bool {
	return slices.ContainsFunc(t, func(path string) bool {
		return strings.HasPrefix(p.PkgPath+"/", strings.TrimSuffix(strings.TrimSuffix(path, "..."), "/")+"/")
	})
}

// Check is [Check] with some dependencies trusted.
func (t Trust) Check(dir string, patterns ...string) ([]Finding, error) {
	const outline = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	named, err := packages.Load(&packages.Config{Dir: dir, Mode: outline}, patterns...)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 {
		return nil, fmt.Errorf("no packages match %s: run it inside the game's Go module", strings.Join(patterns, " "))
	}
	if err := loadErrors(named); err != nil {
		return nil, err
	}
	stale, staleErr := staleFiles(named)
	hazards, err := t.analyze(dir, named)
	findings := slices.Concat(stale, hazards)
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Pos.Filename, b.Pos.Filename), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	})
	return findings, cmp.Or(err, staleErr)
}

func (t Trust) analyze(dir string, named []*packages.Package) ([]Finding, error) {
	roots, err := t.loadSource(dir, named)
	if err != nil {
		return nil, err
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{NewAnalyzer()}, roots, nil)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	for _, action := range graph.Roots {
		if action.Err != nil {
			return nil, fmt.Errorf("%s: %w", action.Package.PkgPath, action.Err)
		}
		for _, d := range action.Diagnostics {
			findings = append(findings, newFinding(action.Package.Fset, d))
		}
	}
	return findings, nil
}

// loadSource loads the named packages and the game code that they import.
// Everything else comes from the compiler's cache, which is many times faster.
func (t Trust) loadSource(dir string, named []*packages.Package) (roots []*packages.Package, _ error) {
	paths := map[string]bool{}
	for _, p := range named {
		if roleOfPackage(p) != trusted && !t.covers(p) {
			t.addWithGameImports(paths, p)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	config := &packages.Config{Dir: dir, Mode: packages.LoadSyntax | packages.NeedModule}
	loaded, err := packages.Load(config, slices.Sorted(maps.Keys(paths))...)
	if err != nil {
		return nil, err
	}
	if err := loadErrors(loaded); err != nil {
		return nil, err
	}
	for _, p := range loaded {
		maps.DeleteFunc(p.Imports, func(_ string, imported *packages.Package) bool { return !paths[imported.ID] })
		if slices.ContainsFunc(named, func(n *packages.Package) bool { return n.ID == p.ID }) {
			roots = append(roots, p)
		}
	}
	return roots, nil
}

func (t Trust) addWithGameImports(paths map[string]bool, p *packages.Package) {
	paths[p.ID] = true
	for _, imported := range p.Imports {
		if !paths[imported.ID] && roleOfPackage(imported) == game && !t.covers(imported) {
			t.addWithGameImports(paths, imported)
		}
	}
}

func roleOfPackage(p *packages.Package) role {
	if p.Module == nil {
		return trusted
	}
	return roleOf(p.PkgPath, p.Module.Path)
}

func loadErrors(loaded []*packages.Package) error {
	for _, p := range loaded {
		if p.ID == "command-line-arguments" {
			return errors.New("name packages, such as ./..., and not files")
		}
	}
	for p := range packages.Postorder(loaded) {
		if len(p.Errors) > 0 {
			return fmt.Errorf("cannot check %s: %s", p.ID, strings.TrimPrefix(p.Errors[0].Error(), "-: "))
		}
	}
	return nil
}

func newFinding(fset *token.FileSet, d analysis.Diagnostic) Finding {
	f := Finding{Pos: fset.PositionFor(d.Pos, false), Message: d.Message}
	for _, fix := range d.SuggestedFixes {
		for _, e := range fix.TextEdits {
			file := fset.File(e.Pos)
			f.edits = append(f.edits, edit{file.Offset(e.Pos), file.Offset(e.End), string(e.NewText)})
		}
	}
	return f
}
