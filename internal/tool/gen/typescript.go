package gen

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// tsHelpers holds the declarations that generated TypeScript may need. They are
// separated by blank lines, and each uses only those above it.
//
//go:embed helpers.ts.txt
var tsHelpers string

// tsFile prints the TypeScript form of Codec.Flatten's layout.
type tsFile struct {
	model *model
	out   bytes.Buffer
	taken map[string]bool
	names map[*record]string
	done  map[*record]bool
}

// tsGlobals are the names that the file, or what a bundler adds to it, must not hide.
var tsGlobals = []string{"Array", "BigInt", "Float64Array", "Number", "Object", "RangeError", "TextDecoder", "TextEncoder", "Uint8Array"}

func printTypeScript(src *source) ([]byte, error) {
	f := &tsFile{taken: map[string]bool{}, names: map[*record]string{}, done: map[*record]bool{}}
	for _, name := range tsGlobals {
		f.taken[name] = true
	}
	// Marked structs of tests count only in a package that has no others.
	i := slices.IndexFunc(src.units, func(u *unit) bool { return u.pkg != nil })
	f.model = newModel(src, src.units[max(i, 0)])
	f.model.layoutOnly = true

	roots := f.model.roots()
	for _, object := range src.tsTypes {
		roots = append(roots, f.model.record(object.Type(), site{object.Pos(), object.Name()}))
	}
	if len(f.model.faults) == 0 {
		for _, r := range roots {
			f.name(r) // so that a nested struct never takes the name of a root
		}
		for _, r := range roots {
			f.print(r)
		}
	}
	switch {
	case len(f.model.faults) > 0:
		return nil, f.model.faults.sorted()
	case len(roots) == 0:
		return nil, ErrNoStructs
	}
	return []byte(header + withHelpers(f.out.String())), nil
}

// withHelpers puts before code the helpers that it uses, and no others.
func withHelpers(code string) string {
	helpers := strings.Split(strings.TrimSpace(strings.ReplaceAll(tsHelpers, "\r", "")), "\n\n")
	helperName := regexp.MustCompile(`\$\w+`) // the first such name in a helper is its own
	for _, helper := range slices.Backward(helpers) {
		if strings.Contains(code, helperName.FindString(helper)) {
			code = "\n" + helper + "\n" + code
		}
	}
	return code
}

// name returns a record's name, after its package's if another has it.
func (f *tsFile) name(r *record) string {
	if f.names[r] == "" {
		name := r.name
		if named, ok := types.Unalias(r.typ).(*types.Named); ok && f.taken[name] {
			name = upperFirst(named.Obj().Pkg().Name()) + name
		}
		f.names[r] = claim(f.taken, name)
	}
	return f.names[r]
}

// property is a field of an interface, and the expression that reads and writes it.
type property struct{ name, typ, layout string }

// properties lists a record's fields, with those of embedded structs in their place.
func (f *tsFile) properties(list []property, r *record) []property {
	for _, m := range r.members {
		if m.embedded && m.kind == kindStruct {
			list = f.properties(list, m.record)
			continue
		}
		p := property{name: camelCase(m.name)}
		if slices.ContainsFunc(list, func(q property) bool { return q.name == p.name }) {
			f.model.fault(site{m.pos, r.name + "." + m.name},
				"TypeScript would have two fields named %s: rename one, or give the embedded struct a field name", p.name)
		}
		p.typ, p.layout = f.describe(m.node)
		list = append(list, p)
	}
	return list
}

func (f *tsFile) print(r *record) {
	if f.done[r] {
		return
	}
	f.done[r] = true
	name, properties := f.name(r), f.properties(nil, r) // which prints nested structs first
	each := func(format string) string {
		var lines strings.Builder
		for _, p := range properties {
			fmt.Fprintf(&lines, format+"\n", p.name, p.typ, p.layout)
		}
		return lines.String()
	}
	cursor, target := "c", "out, v"
	if len(properties) == 0 {
		cursor, target = "", ""
	}
	fmt.Fprintf(&f.out, "\nexport interface %s {\n%s}\n", name, each("  %[1]s: %[2]s;"))
	fmt.Fprintf(&f.out, "\nexport const %s: $Layout<%[1]s> = {\n", name)
	fmt.Fprintf(&f.out, "  read: (%s) => ({\n%s  }),\n", cursor, each("    %[1]s: %[3]s.read(c),"))
	fmt.Fprintf(&f.out, "  write(%s) {\n%s  },\n", target, each("    %[3]s.write(out, v.%[1]s);"))
	fmt.Fprintf(&f.out, "  zero: () => ({\n%s  }),\n};\n", each("    %[1]s: %[3]s.zero(),"))
}

// describe returns the TypeScript type of n, and an expression for its $Layout.
func (f *tsFile) describe(n *node) (typ, layout string) {
	switch n.kind {
	case kindBool:
		return "boolean", "$boolean"
	case kindInt:
		if widthOf(n.typ) < 64 {
			return "number", "$number"
		}
		return "bigint", "$bigint"
	case kindVec2:
		return "{ x: number; y: number }", "$vec2"
	case kindVec3:
		return "{ x: number; y: number; z: number }", "$vec3"
	case kindRotation:
		return "{ x: number; y: number; z: number; w: number }", "$quat"
	case kindAim:
		return "{ yaw: number; pitch: number }", "$aim"
	case kindText:
		return "string", "$text"
	case kindBytes, kindCustom:
		return "Uint8Array", "$bytes"
	case kindArray:
		typ, layout = f.describe(n.element)
		return typ + "[]", fmt.Sprintf("$array(%d, %s)", n.length, layout)
	case kindList:
		typ, layout = f.describe(n.element)
		return typ + "[]", fmt.Sprintf("$list(%s)", layout)
	case kindStruct:
		f.print(n.record)
		return f.name(n.record), f.name(n.record)
	default:
		return "number", "$number"
	}
}
