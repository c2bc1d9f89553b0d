package gen

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/foretick/foretick/wire"
	"golang.org/x/tools/go/types/typeutil"
)

// kind is a way of coding. Most have a constructor of that name in wire/field.
type kind string

const (
	kindBool     kind = "Bool"
	kindInt      kind = "Int"
	kindID       kind = "ID"
	kindAxis     kind = "Axis"
	kindFloat    kind = "Float"
	kindAngle    kind = "Angle"
	kindVec2     kind = "Vec2"
	kindVec3     kind = "Vec3"
	kindRotation kind = "Rotation"
	kindAim      kind = "Aim"
	kindText     kind = "Text"
	kindBytes    kind = "Bytes"
	kindArray    kind = "Array"
	kindList     kind = "List"
	kindStruct   kind = "struct"   // expanded in this package's generated file
	kindCoded    kind = "coded"    // a struct with a Codec method
	kindCustom   kind = "custom"   // tagged codec=Name
	kindInvalid  kind = "unusable" // already reported
)

// node is a type together with what its tag says.
type node struct {
	kind      kind
	typ       types.Type
	precision wire.Precision
	length    int     // of an array, or a cap
	element   *node   // of an array or list
	plain     bool    // a list has no keys
	record    *record // of kindStruct
	custom    string  // of kindCustom
	once      bool
	onceBits  uint64
}

// record is an expanded struct.
type record struct {
	typ     types.Type
	name    string // the type's, or for an unnamed struct its place
	members []member
	ignored []string
	done    bool
}

type member struct {
	*node
	name     string
	tag      string
	scope    wire.Scope
	embedded bool
	pos      token.Pos
}

// model turns the types of one unit into nodes.
type model struct {
	src  *source
	unit *unit
	// layoutOnly expands every struct, even one that the unit's code could not
	// reach into. TypeScript needs no more than the layout.
	layoutOnly bool
	known      typeutil.Map // of *record
	records    []*record    // each after those that it contains
	slices     []types.Type // the plain ones that are being described, outermost first
	faults     Faults
}

func newModel(src *source, u *unit) *model { return &model{src: src, unit: u} }

// site is the field at which faults are reported.
type site struct {
	pos  token.Pos
	name string
}

func (m *model) fault(at site, format string, args ...any) {
	m.faults = append(m.faults, Fault{m.src.fset.Position(at.pos), at.name + ": " + fmt.Sprintf(format, args...)})
}

// roots returns the records of the unit's marked structs.
func (m *model) roots() (roots []*record) {
	for _, spec := range markedSpecs(m.unit.own) {
		at := site{spec.Pos(), spec.Name.Name}
		object := m.unit.pkg.Scope().Lookup(at.name)
		switch {
		case object == nil || spec.Assign.IsValid() || !isStruct(object.Type()):
			m.fault(at, "only a struct type can be marked %s: move the marker to the struct that holds it", marker)
		case spec.TypeParams != nil:
			m.fault(at, "a generic struct cannot be marked: mark a struct that has an instance of it as a field")
		default:
			if own, path, _ := types.LookupFieldOrMethod(object.Type(), true, m.unit.pkg, "Codec"); own != nil && len(path) == 1 {
				m.fault(site{own.Pos(), at.name}, "the name Codec is needed for the generated method: rename this")
			}
			roots = append(roots, m.record(object.Type(), at))
		}
	}
	return roots
}

func (m *model) record(t types.Type, at site) *record {
	if r, ok := m.known.At(t).(*record); ok {
		if !r.done {
			m.fault(at, "%s contains itself: keep one flat list, and refer to entries by key", r.name)
		}
		return r
	}
	r := &record{typ: t, name: strings.ReplaceAll(at.name, ".", "")}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		r.name = named.Obj().Name()
	}
	m.known.Set(t, r)
	s := t.Underlying().(*types.Struct)
	for i := range s.NumFields() {
		m.addMember(r, s.Field(i), s.Tag(i), at)
	}
	r.done = true
	m.records = append(m.records, r)
	return r
}

func (m *model) addMember(r *record, f *types.Var, tags string, outer site) {
	at := site{f.Pos(), r.name + "." + f.Name()}
	if f.Pkg() != m.unit.pkg {
		at = site{outer.pos, outer.name + "." + f.Name()} // the line that this package's author can change
	}
	text, tagged := reflect.StructTag(tags).Lookup("foretick")
	reachable := m.layoutOnly || f.Exported() || f.Pkg() == m.unit.pkg
	switch {
	case f.Name() == "_":
	case !tagged && strings.Contains(tags, "foretick:"):
		m.fault(at, "the tag is malformed: write it as `foretick:\"owner,step=0.001\"`")
	case text == "-" && reachable:
		r.ignored = append(r.ignored, f.Name())
	case text == "-":
	case !reachable:
		m.fault(at, "the field is unexported in package %s: mark %s with %s there and generate that package first, or give it a codec=",
			f.Pkg().Name(), r.name, marker)
	default:
		t := m.parseTag(text, at)
		scope := t.scope()
		t.take("added") // only the state hash reads it, from the schema
		r.members = append(r.members, member{m.taggedNode(f.Type(), t), f.Name(), text, scope, f.Embedded(), at.pos})
	}
}

// taggedNode builds a field's node, which must use up the whole tag.
func (m *model) taggedNode(typ types.Type, t *tag) *node {
	var n *node
	if name, ok := t.take("codec"); ok {
		n = m.customNode(typ, name, t.at)
	} else {
		n = m.node(typ, t)
	}
	if n.kind != kindInvalid {
		t.readOnce(n)
		t.rejectRest(n)
	}
	return n
}

func (m *model) node(typ types.Type, t *tag) *node {
	n := &node{typ: typ, kind: m.classify(typ, t.at)}
	switch n.kind {
	case kindArray:
		array := typ.Underlying().(*types.Array)
		if isNamed(typ, dmathPath, "Rand") {
			t.options["bits"] = "32" // its words are random, so differences do not help
		}
		n.length, n.element = int(array.Len()), m.node(array.Elem(), t)
	case kindList:
		m.fillList(n, t)
	case kindText:
		n.length = t.capacity(defaultText, maxBytes)
	case kindBytes:
		n.length = t.capacity(defaultBytes, maxBytes)
	case kindStruct:
		n.record = m.record(typ, t.at)
	default:
		t.readPrecision(n)
	}
	if n.element != nil && n.element.kind == kindInvalid {
		n.kind = kindInvalid
	}
	return n
}

// fillList describes a slice. It is plain if it is tagged so, or its elements have no key.
func (m *model) fillList(n *node, t *tag) {
	entry := n.typ.Underlying().(*types.Slice).Elem()
	_, tagged := t.take("plain")
	n.plain = tagged || !isStruct(entry) || method(entry, "Key") == nil
	if !n.plain {
		n.length, n.element = t.capacity(maxEntries, maxEntries), m.node(entry, &tag{model: m, at: t.at})
		m.checkKey(entry, t.at)
		return
	}
	if slices.ContainsFunc(m.slices, func(outer types.Type) bool { return types.Identical(outer, n.typ) }) {
		m.fault(t.at, "%s contains itself: keep one flat slice, and refer to elements by index", m.spell(n.typ))
		n.kind = kindInvalid
		return
	}
	m.slices = append(m.slices, n.typ)
	n.length = t.capacity(maxEntries, maxElements)
	n.element = m.node(entry, t)
	m.slices = m.slices[:len(m.slices)-1]
	if s, ok := entry.Underlying().(*types.Struct); ok && s.NumFields() == 0 {
		m.fault(t.at, "the slice's elements hold nothing: send a count")
	}
}

func (m *model) classify(typ types.Type, at site) kind {
	if k, ok := builtinKind(typ); ok {
		return k
	}
	if name := m.unreachableName(typ); name != "" {
		m.fault(at, "this package cannot name the type %s: export it, or mark the struct that holds it with %s", name, marker)
		return kindInvalid
	}
	remedy := "use a plain value"
	switch u := typ.Underlying().(type) {
	case *types.Basic:
		if u.Kind() == types.Invalid {
			m.fault(at, "the type does not compile: %s", m.typeErrorAt(at.pos))
			return kindInvalid
		}
		if k, ok := basicKind(u); ok {
			return k
		}
	case *types.Array:
		return kindArray
	case *types.Slice:
		if types.Identical(u.Elem(), types.Typ[types.Byte]) {
			return kindBytes
		}
		return kindList
	case *types.Struct:
		if m.hasCodec(typ) && !m.layoutOnly {
			return kindCoded
		}
		return kindStruct
	case *types.Map:
		remedy = "use a slice of structs with a Key method"
	case *types.Pointer:
		remedy = "hold the value itself, or an id"
	}
	m.fault(at, "type %s cannot be coded: %s, or tag the field codec=Name or \"-\"", m.spell(typ), remedy)
	return kindInvalid
}

func (m *model) customNode(typ types.Type, name string, at site) *node {
	if !m.layoutOnly {
		f, _ := m.unit.pkg.Scope().Lookup(name).(*types.Func)
		if f == nil || !returnsCodecOf(f, typ) {
			m.fault(at, "codec=%s needs func %s() *wire.Codec[%s] in this package: return field.Custom or field.Opaque from it",
				name, name, m.spell(typ))
		}
	}
	return &node{kind: kindCustom, typ: typ, custom: name}
}

// checkKey makes sure that a list's entry has a key which every audience receives.
func (m *model) checkKey(entry types.Type, at site) {
	key := method(entry, "Key")
	if !isInteger(soleResult(key)) {
		m.fault(at, "a list's keys are integers: have %s.Key return one, or in a message or an event tag the field plain", m.spell(entry))
		return
	}
	used, s := m.unit.selectedBy(key), entry.Underlying().(*types.Struct)
	for i := range s.NumFields() {
		options := splitTag(reflect.StructTag(s.Tag(i)).Get("foretick"))
		private := slices.ContainsFunc(options, func(o string) bool { return o == "-" || slices.Contains(audiences(), o) })
		if f := s.Field(i); private && slices.Contains(used, f.Name()) {
			m.fault(site{f.Pos(), m.spell(entry) + "." + f.Name()}, "Key reads this field, so all who get the list need it: move the audience to the list")
		}
	}
}

func (m *model) hasCodec(typ types.Type) bool {
	if named, ok := types.Unalias(typ).(*types.Named); ok && m.src.marked[named.Obj()] {
		return true
	}
	codec := method(typ, "Codec")
	return codec != nil && returnsCodecOf(codec, typ)
}

// typeErrorAt returns the error on a line, or else the first, which is often a failed import.
func (m *model) typeErrorAt(pos token.Pos) string {
	at := m.src.fset.Position(pos)
	for _, e := range m.unit.errors {
		if p := m.src.fset.Position(e.Pos); p.Filename == at.Filename && p.Line == at.Line {
			return e.Msg
		}
	}
	if len(m.unit.errors) > 0 {
		return m.unit.errors[0].Error()
	}
	return "run go build for the reason"
}

// unreachableName returns the name of typ if generated code may not write it.
func (m *model) unreachableName(typ types.Type) string {
	named, ok := typ.(interface{ Obj() *types.TypeName })
	if !ok || m.layoutOnly {
		return ""
	}
	o := named.Obj()
	if o.Pkg() == nil || o.Pkg() == m.unit.pkg ||
		o.Exported() && (o.Pkg().Path() == simPath || canImport(m.unit.pkg.Path(), o.Pkg().Path())) {
		return ""
	}
	return m.spell(typ)
}

// spell writes a type for a message.
func (m *model) spell(typ types.Type) string {
	return types.TypeString(typ, func(p *types.Package) string {
		if p == m.unit.pkg {
			return ""
		}
		return p.Name()
	})
}
