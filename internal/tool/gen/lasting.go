package gen

import (
	"fmt"
	"go/token"
	"go/types"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

const lastingPath = rootPath + "/lasting"

// lastingFile prints the Lasting methods of one unit, which call package lasting.
//
// Of a marked struct only the tagged fields last. Inside one of those every field
// does, unless it is tagged "-".
type lastingFile struct {
	*goFile
	*model
	lasting   string       // the name of that package here
	functions typeutil.Map // the name of the function that codes each expanded struct
	open      []types.Type // the structs being expanded, outermost first
}

// printLasting returns the file, or nil if nothing lasts. Faults are left in m.
func printLasting(m *model) ([]byte, error) {
	g := &goFile{unit: m.unit, taken: map[string]bool{"c": true, "e": true, "v": true}, imports: map[string]string{}}
	for _, name := range m.unit.pkg.Scope().Names() {
		g.taken[name] = true
	}
	l := &lastingFile{goFile: g, model: m, lasting: g.use(lastingPath, "lasting")}
	for _, spec := range markedSpecs(m.unit.own) {
		if t := m.unit.pkg.Scope().Lookup(spec.Name.Name).Type(); l.hasTags(t) {
			l.printMethods(t, site{spec.Pos(), spec.Name.Name})
		}
	}
	if g.out.Len() == 0 || len(m.faults) > 0 {
		return nil, nil
	}
	return g.finish("//go:build !js\n\n")
}

// hasTags reports whether a struct has lasting tags of its own or embeds one that has.
func (l *lastingFile) hasTags(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < s.NumFields(); i++ {
		if strings.Contains(s.Tag(i), "lasting:") || s.Field(i).Embedded() && l.hasTags(s.Field(i).Type()) {
			return true
		}
	}
	return false
}

// isValue reports whether a type has a Lasting method, or is about to.
func (l *lastingFile) isValue(t types.Type) bool {
	if named, ok := types.Unalias(t).(*types.Named); ok && l.src.marked[named.Obj()] && l.hasTags(t) {
		return true
	}
	object, path, _ := types.LookupFieldOrMethod(t, true, nil, "Lasting")
	_, isMethod := object.(*types.Func)
	return isMethod && len(path) == 1
}

// embedsValue reports whether an embedded struct brings lasting fields with it.
func (l *lastingFile) embedsValue(t types.Type) bool {
	object, _, _ := types.LookupFieldOrMethod(t, true, nil, "Lasting")
	_, isMethod := object.(*types.Func)
	return isStruct(t) && (isMethod || l.hasTags(t))
}

func (l *lastingFile) printMethods(t types.Type, at site) {
	for _, name := range []string{"Lasting", "LastingTags"} {
		if own, path, _ := types.LookupFieldOrMethod(t, true, nil, name); own != nil && len(path) == 1 {
			l.fault(site{own.Pos(), at.name}, "the name %s is needed for a generated method: rename this, or remove the lasting tags", name)
		}
	}
	body := l.fields(t, "v", at, true, map[string]bool{})
	l.line("\n// Lasting codes the lasting fields of %s.", at.name)
	l.line("func (v *%s) Lasting(c *%s.Coder) {\n%s", at.name, l.lasting, body)
	l.line("if c.Reading() {\nc.Finish(v.Codec().Quantize(v, nil))\n}\n}")
	l.line("\n// LastingTags returns the tags from which Lasting was generated.")
	l.line("func (*%s) LastingTags() string {\nreturn %q\n}", at.name, strings.Join(l.appendTags(nil, t, nil), " "))
}

// appendTags lists the tags in a type as lasting.Check does by reflection.
func (l *lastingFile) appendTags(tags []string, t types.Type, within []types.Type) []string {
	named, isNamed := types.Unalias(t).(*types.Named)
	if isNamed && named.Obj().Pkg() != l.model.unit.pkg || contains(within, t) {
		return tags
	}
	within = append(within, t)
	switch u := t.Underlying().(type) {
	case *types.Array:
		return l.appendTags(tags, u.Elem(), within)
	case *types.Slice:
		return l.appendTags(tags, u.Elem(), within)
	case *types.Struct:
		for i := range u.NumFields() {
			if tag, ok := reflect.StructTag(u.Tag(i)).Lookup("lasting"); ok {
				tags = append(tags, u.Field(i).Name()+":"+tag)
			}
			tags = l.appendTags(tags, u.Field(i).Type(), within)
		}
	}
	return tags
}

func contains(list []types.Type, t types.Type) bool {
	return slices.ContainsFunc(list, func(u types.Type) bool { return types.Identical(t, u) })
}

// fields returns the statements that code the fields of the struct called self. Those of
// an embedded struct join them, so names holds the stored names so far.
func (l *lastingFile) fields(t types.Type, self string, outer site, taggedOnly bool, names map[string]bool) string {
	var statements []string
	s := t.Underlying().(*types.Struct)
	for i := range s.NumFields() {
		f := s.Field(i)
		at, place := site{f.Pos(), outer.name + "." + f.Name()}, self+"."+f.Name()
		if f.Pkg() != l.model.unit.pkg {
			at.pos = outer.pos
		}
		text, tagged := reflect.StructTag(s.Tag(i)).Lookup("lasting")
		joins := f.Embedded() && !tagged && l.embedsValue(f.Type())
		switch {
		case !tagged && strings.Contains(s.Tag(i), "lasting:"):
			l.fault(at, "the tag is malformed: write it as `lasting:\"\"` or `lasting:\"default=1\"`")
		case f.Name() == "_" || text == "-" || taggedOnly && !tagged && !joins:
		case !f.Exported() && f.Pkg() != l.model.unit.pkg:
			l.fault(at, "the field is unexported in package %s: give the struct lasting tags there, and generate that package first", f.Pkg().Name())
		case joins && l.isValue(f.Type()):
			statements = append(statements, place+".Lasting(c)")
		case joins:
			statements = append(statements, l.fields(f.Type(), place, at, taggedOnly, names))
		default:
			statements = append(statements, l.field(f, place, l.parseLasting(text, f.Name(), at), names))
		}
	}
	return strings.Join(statements, "\n")
}

// lastingTag is what a field's lasting tag says.
type lastingTag struct {
	at       site
	name     string // under which it is stored
	fallback *string
	wall     bool
}

func (l *lastingFile) parseLasting(text, field string, at site) *lastingTag {
	t := &lastingTag{at: at, name: field}
	for option := range strings.SplitSeq(text, ",") {
		switch name, value, hasValue := strings.Cut(strings.TrimSpace(option), "="); {
		case name == "" && !hasValue:
		case name == "was" && token.IsIdentifier(value) && t.name == field:
			t.name = value
		case name == "default" && hasValue && t.fallback == nil:
			t.fallback = &value
		case name == "wall" && !hasValue:
			t.wall = true
		default:
			l.fault(at, "the lasting option %q is unknown, malformed or repeated: use was=FirstName, default=VALUE or wall", option)
		}
	}
	return t
}

func (l *lastingFile) field(f *types.Var, place string, t *lastingTag, names map[string]bool) string {
	if names[t.name] {
		l.fault(t.at, "another field is stored as %s: rename one, or change its was=", t.name)
	}
	names[t.name] = true
	statement := fmt.Sprintf("if c.Field(%q) {\n%s\n}", t.name, l.code(f.Type(), "&"+place, t))
	if t.wall {
		l.fault(t.at, "wall applies only to a foretick.Tick: remove it")
	}
	if t.fallback != nil {
		statement += fmt.Sprintf(" else if c.Reading() {\n%s = %s\n}", place, l.literal(f.Type(), *t.fallback, t.at))
	}
	return statement
}

// literal returns the constant that a default stands for.
func (l *lastingFile) literal(t types.Type, text string, at site) string {
	b, _ := t.Underlying().(*types.Basic)
	if b == nil || specialCoder(t) != "" {
		l.fault(at, "only a number, a bool or a string takes a default: set this field where the entity is spawned")
		return ""
	}
	var value any
	var err error
	switch k, _ := basicKind(b); {
	case k == kindBool:
		value, err = strconv.ParseBool(text)
	case k == kindInt && isSigned(t):
		value, err = strconv.ParseInt(text, 0, widthOf(t))
	case k == kindInt:
		value, err = strconv.ParseUint(text, 0, widthOf(t))
	case k == kindFloat:
		x, failed := strconv.ParseFloat(text, widthOf(t))
		if value, err = x, failed; math.IsInf(x, 0) || math.IsNaN(x) {
			err = strconv.ErrRange
		}
	default:
		value = strconv.Quote(text)
	}
	if err != nil {
		l.fault(at, "default=%s is not a value of type %s", text, l.model.spell(t))
	}
	return fmt.Sprint(value)
}
