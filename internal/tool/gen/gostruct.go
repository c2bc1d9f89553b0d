package gen

import (
	"fmt"
	"go/types"
	"maps"
	"strings"

	"github.com/foretick/foretick/wire"
)

// structPrinter prints the function that builds one struct's codec. Each of the
// codec's functions visits the fields in order, and leaves the work to wire/field.
type structPrinter struct {
	*goFile
	*record
	self string   // the struct's type
	vars []string // each member's variable
}

func newStructPrinter(g *goFile, r *record) *structPrinter {
	p := &structPrinter{goFile: g, record: r, self: g.spell(r.typ)}
	taken := maps.Clone(g.taken)
	for _, m := range r.members {
		p.vars = append(p.vars, claim(taken, camelCase(m.name)+"Field"))
	}
	return p
}

// direct reports whether == and assignment do all that the field's codec would.
func (n *node) direct() bool {
	return (n.kind == kindBool || n.kind == kindInt || n.kind == kindID || n.kind == kindAxis || n.kind == kindText) &&
		!n.precision.Blend && n.precision.Tolerance == 0
}

// nested reports whether the field has fields, or a codec, that this file cannot see through.
func (n *node) nested() bool {
	return n.element != nil || n.kind == kindStruct || n.kind == kindCoded || n.kind == kindCustom
}

func (p *structPrinter) print() {
	p.line("\nfunc %s() *$wire.Codec[%s] {", p.constructors[p.record], p.self)
	if _, unnamed := p.typ.(*types.Struct); unnamed {
		alias := claim(maps.Clone(p.taken), "unnamed")
		p.line("type %s = %s", alias, p.self)
		p.self = alias
	}
	p.line("var zero %s", p.self)
	scopes := [...]string{"Everyone", "OwnerOnly", "ServerOnly", "ObserversOnly", "TeamOnly"}
	for i, m := range p.members {
		p.line("%s := $field.New(%q, %q, %q, $wire.%s,\n%s)", p.vars[i], m.name, schemaType(m.typ), m.tag, scopes[m.scope], p.codec(m.node))
	}
	p.printChanges()
	p.line("return &$wire.Codec[%s]{", p.self)
	p.line("Schema: $wire.Schema{Type: %q, Fields: []$wire.Schema{", schemaType(p.typ))
	p.each(func(_ member, f string) { p.line("%s.Schema,", f) })
	p.line("}},")
	p.printRounding()
	p.printConceal()
	p.printComparing()
	p.printEncode()
	p.printDecode()
	p.printBlending()
	p.printOnce()
	p.printFlattening()
	p.line("}\n}")
}

func (p *structPrinter) each(visit func(m member, variable string)) {
	for i, m := range p.members {
		visit(m, p.vars[i])
	}
}

// open starts one of the codec's functions. In the signature, *T is the struct.
func (p *structPrinter) open(name, signature string) {
	p.line("%s: func%s {", name, strings.NewReplacer("*T", "*"+p.self, "$wire", p.wire).Replace(signature))
}

func (p *structPrinter) printRounding() {
	p.open("Quantize", "(v, last *T) (err error)")
	p.line("if last == nil {\nlast = &zero\n}")
	p.each(func(m member, f string) {
		if unbounded := m.kind == kindBool || m.kind == kindInt && m.precision == (wire.Precision{}); !unbounded {
			p.line("err = %s.Round(err, &v.%s, &last.%[2]s)", f, m.name)
		}
	})
	p.line("return err\n},")

	p.open("Publish", "(dst, src, last *T)")
	p.line("if last == nil {\nlast = &zero\n}")
	p.each(func(m member, f string) {
		switch {
		case !m.scope.Covers(wire.Observers):
			p.line("dst.%s = zero.%[1]s", m.name)
		case m.direct():
			p.line("dst.%s = src.%[1]s", m.name)
		default:
			p.line("%s.Publish(&dst.%s, &src.%[2]s, &last.%[2]s)", f, m.name)
		}
	})
	for _, name := range p.ignored {
		p.line("dst.%s = zero.%[1]s", name)
	}
	p.line("},")
}

func (p *structPrinter) printConceal() {
	if !holdsTeamFields(p.typ, map[types.Type]bool{}) {
		return
	}
	p.open("Conceal", "(v, last *T)")
	p.line("if last == nil {\nlast = &zero\n}")
	p.each(func(m member, f string) {
		if m.scope == wire.TeamOnly || m.nested() {
			p.line("%s.Hide(&v.%s, &last.%[2]s)", f, m.name)
		}
	})
	p.line("},")
}

// guarded reports whether some audience is not coded the member.
func (m member) guarded() bool { return m.scope != wire.Everyone && m.scope != wire.TeamOnly }

// audienceTests returns the conditions under which a scope is and is not coded.
func (p *structPrinter) audienceTests(s wire.Scope) (covered, skipped string) {
	switch s {
	case wire.OwnerOnly:
		return p.text("to != $wire.Observers"), p.text("to == $wire.Observers")
	case wire.ServerOnly:
		return p.text("to == $wire.Server"), p.text("to != $wire.Server")
	default:
		return p.text("to != $wire.Owner"), p.text("to == $wire.Owner")
	}
}

func (p *structPrinter) printComparing() {
	var equal, near []string
	p.each(func(m member, f string) {
		same := fmt.Sprintf("%s.Equal(&a.%s, &b.%[2]s, to)", f, m.name)
		within := fmt.Sprintf("%s.Near(&a.%s, &b.%[2]s)", f, m.name)
		if m.direct() {
			same = fmt.Sprintf("a.%s == b.%[1]s", m.name)
			within = same
		}
		if m.guarded() {
			_, skipped := p.audienceTests(m.scope)
			same = fmt.Sprintf("(%s || %s)", skipped, same)
		}
		equal = append(equal, same)
		if m.scope.Covers(wire.Owner) {
			near = append(near, within)
		}
	})
	p.open("Equal", "(a, b *T, to $wire.Audience) bool")
	p.line("return %s\n},", conjunction(equal))
	p.open("Near", "(a, b *T) bool")
	p.line("return %s\n},", conjunction(near))

	p.open("Diff", "(dst []$wire.Difference, a, b *T, to $wire.Audience) []$wire.Difference")
	p.each(func(m member, f string) { p.line("dst = %s.Compare(dst, &a.%s, &b.%[2]s, to)", f, m.name) })
	p.line("return dst\n},")
}

func conjunction(terms []string) string {
	if len(terms) == 0 {
		return "true"
	}
	return strings.Join(terms, " &&\n")
}

// byAudience prints a statement for each member, under its audience's condition.
func (p *structPrinter) byAudience(statement func(i int, m member)) {
	for i, m := range p.members {
		guarded := m.guarded()
		if guarded && (i == 0 || p.members[i-1].scope != m.scope) {
			covered, _ := p.audienceTests(m.scope)
			p.line("if %s {", covered)
		}
		statement(i, m)
		if guarded && (i == len(p.members)-1 || p.members[i+1].scope != m.scope) {
			p.line("}")
		}
	}
}

// printChanges prints the function that works out a mask.
func (p *structPrinter) printChanges() {
	if len(p.members) == 0 {
		return
	}
	p.line("changes := func(a, b *%s, to $wire.Audience) (changed [%d]bool) {", p.self, len(p.members))
	p.byAudience(func(i int, m member) {
		if m.direct() {
			p.line("changed[%d] = a.%s != b.%[2]s", i, m.name)
		} else {
			p.line("changed[%d] = !%s.Equal(&a.%s, &b.%[3]s, to)", i, p.vars[i], m.name)
		}
	})
	p.line("return changed\n}")
}

func (p *structPrinter) printEncode() {
	p.line("Encode: func(w *$wire.Writer, v *%s, base $wire.Baseline[%[1]s], to $wire.Audience) {", p.self)
	if len(p.members) > 0 {
		p.line("last, older, d := $field.Begin(base, &zero, to)")
		p.line("changed, steady := changes(v, last, to), false")
		p.line("if d.Predicts() {\nsteady = changed == changes(last, older, to)\nw.Bool(steady)\n}")
		p.line("if !steady {")
		p.byAudience(func(i int, _ member) { p.line("w.Bool(changed[%d])", i) })
		p.line("}")
	}
	for i, m := range p.members {
		p.line("if changed[%d] {\n%s.Write(w, &v.%s, &last.%[3]s, &older.%[3]s, d)\n}", i, p.vars[i], m.name)
	}
	p.line("},")
}

func (p *structPrinter) printDecode() {
	p.line("Decode: func(r *$wire.Reader, v *%s, base $wire.Baseline[%[1]s], to $wire.Audience) {", p.self)
	if len(p.members) > 0 {
		p.line("last, older, d := $field.Begin(base, &zero, to)\nvar changed [%d]bool", len(p.members))
		p.line("if d.Predicts() && r.Bool() {\nchanged = changes(last, older, to)\n} else {")
		p.byAudience(func(i int, _ member) { p.line("changed[%d] = r.Bool()", i) })
		p.line("}")
	}
	p.line("*v = zero")
	p.byAudience(func(i int, m member) {
		p.line("%s.Read(r, changed[%d], &v.%s, &last.%[3]s, &older.%[3]s, d)", p.vars[i], i, m.name)
	})
	p.line("},")
}

func (p *structPrinter) printBlending() {
	var picked []string
	p.open("Blend", "(dst, a, b *T, t float64)")
	p.each(func(m member, f string) {
		if m.nested() || m.precision.Blend {
			p.line("%s.Blend(&dst.%s, &a.%[2]s, &b.%[2]s, t)", f, m.name)
		} else {
			picked = append(picked, m.name)
		}
	})
	if picked = append(picked, p.ignored...); len(picked) > 0 {
		p.line("at := a\nif t >= 1 {\nat = b\n}")
	}
	for _, name := range picked {
		p.line("dst.%s = at.%[1]s", name)
	}
	p.line("},")

	p.open("Shift", "(v, from, to *T, k float64)")
	p.each(func(m member, f string) {
		if m.nested() || m.precision.Blend || m.precision.Tolerance > 0 {
			p.line("%s.Shift(&v.%s, &from.%[2]s, &to.%[2]s, k)", f, m.name)
		}
	})
	p.line("},")
}

func (p *structPrinter) printOnce() {
	eachOnce := func(format string) {
		p.each(func(m member, f string) {
			if m.nested() || m.once || m.onceBits != 0 {
				p.line(format, f, m.name)
			}
		})
	}
	p.open("Strip", "(v *T) (set bool)")
	eachOnce("set = %s.Strip(&v.%s) || set")
	p.line("return set\n},")
	p.open("Latch", "(dst, src *T)")
	eachOnce("%s.Latch(&dst.%s, &src.%[2]s)")
	p.line("},")
}

func (p *structPrinter) printFlattening() {
	p.open("Flatten", "(dst []float64, v *T) []float64")
	p.each(func(m member, f string) { p.line("dst = %s.Flatten(dst, &v.%s)", f, m.name) })
	p.line("return dst\n},")
	p.open("Unflatten", "(v *T, src []float64) (_ []float64, err error)")
	p.each(func(m member, f string) { p.line("src, err = %s.Take(err, &v.%s, src)", f, m.name) })
	p.line("return src, err\n},")
}
