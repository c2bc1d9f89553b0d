package gen

import (
	"bytes"
	"fmt"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// layouts is what the printers of other languages share. Each prints the structs as they
// are flattened by Codec.Flatten.
type layouts struct {
	model    *model
	roots    []*record
	language string
	// spell gives a field's name in the language.
	spell func(string) string

	out   bytes.Buffer
	taken map[string]bool
	names map[*record]string
	done  map[*record]bool
}

// newLayouts takes the names that no type may have.
func newLayouts(src *source, language string, spell func(string) string, reserved []string) *layouts {
	l := &layouts{language: language, spell: spell, taken: map[string]bool{}, names: map[*record]string{}, done: map[*record]bool{}}
	for _, name := range reserved {
		l.taken[name] = true
	}
	// Marked structs of tests count only in a package that has no others.
	i := slices.IndexFunc(src.units, func(u *unit) bool { return u.pkg != nil })
	l.model = newModel(src, src.units[max(i, 0)])
	l.model.layoutOnly = true
	l.roots = l.model.roots()
	for _, object := range src.tsTypes {
		l.roots = append(l.roots, l.model.record(object.Type(), site{object.Pos(), object.Name()}))
	}
	return l
}

// printAll prints each struct once, after those that it holds.
func (l *layouts) printAll(printOne func(*record)) error {
	if len(l.model.faults) == 0 {
		for _, r := range l.roots {
			l.name(r) // so that a nested struct never takes the name of a root
		}
		for _, r := range l.roots {
			l.visit(r, printOne)
		}
	}
	switch {
	case len(l.model.faults) > 0:
		return l.model.faults.sorted()
	case len(l.roots) == 0:
		return ErrNoStructs
	}
	return nil
}

func (l *layouts) visit(r *record, printOne func(*record)) {
	if l.done[r] {
		return
	}
	l.done[r] = true
	l.name(r)
	spelt := map[string]bool{}
	for _, m := range l.fields(r) {
		name := l.spell(m.name)
		if spelt[name] {
			l.model.fault(site{m.pos, m.owner + "." + m.name},
				"%s would have two fields named %s: rename one, or give the embedded struct a field name", l.language, name)
		}
		spelt[name] = true
		n := m.node
		for n.element != nil {
			n = n.element
		}
		if n.kind == kindStruct {
			l.visit(n.record, printOne)
		}
	}
	printOne(r)
}

// name returns a record's name, after its package's if another has it.
func (l *layouts) name(r *record) string {
	if l.names[r] == "" {
		name := r.name
		if named, ok := types.Unalias(r.typ).(*types.Named); ok && l.taken[name] {
			name = upperFirst(named.Obj().Pkg().Name()) + name
		}
		l.names[r] = claim(l.taken, name)
	}
	return l.names[r]
}

// flatField is a member, with the name of the struct that declares it.
type flatField struct {
	member
	owner string
}

// fields lists a record's members, with those of embedded structs in their place.
func (l *layouts) fields(r *record) (list []flatField) {
	for _, m := range r.members {
		if m.embedded && m.kind == kindStruct {
			list = append(list, l.fields(m.record)...)
		} else {
			list = append(list, flatField{m, r.name})
		}
	}
	return list
}

func (l *layouts) printf(format string, args ...any) { fmt.Fprintf(&l.out, format, args...) }

// form names what a node that is no struct, array or list is flattened to.
func form(n *node) string {
	switch n.kind {
	case kindBool, kindVec2, kindVec3, kindAim, kindText, kindBytes:
		return strings.ToLower(string(n.kind))
	case kindCustom:
		return "bytes"
	case kindRotation:
		return "quat"
	case kindInt, kindID:
		if n.kind == kindID || widthOf(n.typ) < 64 {
			return "int"
		}
		if n.typ.Underlying().(*types.Basic).Info()&types.IsUnsigned != 0 {
			return "uint64"
		}
		return "int64"
	}
	return "float"
}

// identifierOf makes a name of a file's: "My Game.gen.h" gives "My_Game".
func identifierOf(path string) string {
	base, _, _ := strings.Cut(filepath.Base(path), ".")
	name := regexp.MustCompile(`\W+`).ReplaceAllString(base, "_")
	if name == "" || name[0] <= '9' {
		return "game" + name
	}
	return name
}
