package gen

import (
	"bytes"
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/foretick/foretick/wire"
)

// goFile prints the generated Go file of one unit.
type goFile struct {
	unit         *unit
	out          bytes.Buffer
	taken        map[string]bool
	imports      map[string]string // names by path
	constructors map[*record]string
	wire, field  string // the names of those packages here
}

func printGo(m *model, roots []*record) ([]byte, error) {
	g := &goFile{unit: m.unit, taken: map[string]bool{}, imports: map[string]string{}, constructors: map[*record]string{}}
	const locals = "a at b base changed changes d dst err from k last older r set src steady t to v w zero"
	for _, name := range slices.Concat(m.unit.pkg.Scope().Names(), strings.Fields(locals)) {
		g.taken[name] = true
	}
	g.wire = g.use(wirePath, "wire")
	if slices.ContainsFunc(m.records, func(r *record) bool { return len(r.members) > 0 }) {
		g.field = g.use(fieldPath, "field")
	}
	for _, r := range m.records {
		g.constructors[r] = claim(g.taken, "build"+upperFirst(r.name)+"Codec"+m.unit.suffix)
	}
	for _, r := range roots {
		g.printMethod(r)
	}
	for _, r := range m.records {
		newStructPrinter(g, r).print()
	}
	return g.finish("")
}

// finish returns the whole file, under a build constraint if there is one.
func (g *goFile) finish(constraint string) ([]byte, error) {
	text, err := format.Source(append(g.preamble(constraint), g.out.Bytes()...))
	if err != nil {
		return nil, fmt.Errorf("formatting %s: %w", g.unit.output, err)
	}
	return text, nil
}

func (g *goFile) preamble(constraint string) []byte {
	var standard, others strings.Builder
	for _, path := range slices.Sorted(maps.Keys(g.imports)) {
		group := &standard
		if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ".") {
			group = &others
		}
		if name := g.imports[path]; !strings.HasSuffix("/"+path, "/"+name) {
			group.WriteString(name + " ")
		}
		fmt.Fprintf(group, "%q\n", path)
	}
	return fmt.Appendf(nil, "%s\n%spackage %s\n\nimport (\n%s\n%s)\n", header, constraint, g.unit.pkg.Name(), &standard, &others)
}

// line prints one line, in which $wire and $field stand for those packages.
func (g *goFile) line(format string, args ...any) {
	fmt.Fprintln(&g.out, g.text(format, args...))
}

func (g *goFile) text(format string, args ...any) string {
	return fmt.Sprintf(strings.NewReplacer("$wire", g.wire, "$field", g.field).Replace(format), args...)
}

// use imports a package and returns its name in this file.
func (g *goFile) use(path, name string) string {
	if path == simPath && !canImport(g.unit.pkg.Path(), path) {
		path, name = rootPath, "foretick" // which has an alias for each of its types
	}
	if g.imports[path] == "" {
		g.imports[path] = claim(g.taken, name)
	}
	return g.imports[path]
}

// spell writes a type as its field declares it, aliases included.
func (g *goFile) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == g.unit.pkg {
			return ""
		}
		return g.use(p.Path(), p.Name())
	})
}

// printMethod builds the codec on first use. A game may ask for it, through a
// generic function, while package variables are still being initialised.
func (g *goFile) printMethod(r *record) {
	shared := claim(g.taken, "shared"+upperFirst(r.name)+"Codec"+g.unit.suffix)
	g.line("\nvar %s struct {\nonce %s.Once\ncodec *$wire.Codec[%s]\n}", shared, g.use("sync", "sync"), r.name)
	g.line("\n// Codec returns the functions with which Foretick rounds, compares, codes and blends %s.", r.name)
	g.line("func (%s) Codec() *$wire.Codec[%[1]s] {", r.name)
	g.line("%s.once.Do(func() { %[1]s.codec = %s() })", shared, g.constructors[r])
	g.line("return %s.codec\n}", shared)
}

// codec returns an expression for the *wire.Codec of n.
func (g *goFile) codec(n *node) string {
	switch c := g.repeatingCodec(n); {
	case n.once:
		return g.text("$field.Once(%s)", c)
	case n.onceBits != 0:
		return g.text("$field.OnceBits(%#x, %s)", n.onceBits, c)
	default:
		return c
	}
}

// repeatingCodec is codec without regard to the option once.
func (g *goFile) repeatingCodec(n *node) string {
	switch n.kind {
	case kindBool, kindID:
		return g.text("$field.%s[%s]()", n.kind, g.spell(n.typ))
	case kindInt, kindFloat, kindAngle:
		return g.text("$field.%s[%s](%s)", n.kind, g.spell(n.typ), g.precision(n.precision))
	case kindText, kindBytes:
		return g.text("$field.%s[%s](%d)", n.kind, g.spell(n.typ), n.length)
	case kindArray:
		return g.text("$field.Array(func(a *%s) []%s { return a[:] }, %s)", g.spell(n.typ), g.spell(n.element.typ), g.codec(n.element))
	case kindList:
		constructor := "List"
		if n.plain {
			constructor = "Slice"
		}
		return g.text("$field.%s[%s](%d, %s)", constructor, g.spell(n.typ), n.length, g.codec(n.element))
	case kindStruct:
		return g.constructors[n.record] + "()"
	case kindCoded:
		return g.spell(n.typ) + "{}.Codec()"
	case kindCustom:
		return n.custom + "()"
	default:
		return g.text("$field.%s(%s)", n.kind, g.precision(n.precision))
	}
}

func (g *goFile) precision(p wire.Precision) string {
	var parts []string
	add := func(set bool, format string, args ...any) {
		if set {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(p.Step != 0, "Step: %v", p.Step)
	add(p.Coarse != 0, "Coarse: %v", p.Coarse)
	add(p.Bits != 0, "Bits: %v", p.Bits)
	add(p.CoarseBits != 0, "CoarseBits: %v", p.CoarseBits)
	add(p.HasMin, "Min: %v, HasMin: true", p.Min)
	add(p.HasMax, "Max: %v, HasMax: true", p.Max)
	add(p.Tolerance != 0, "Tolerance: %v", p.Tolerance)
	add(p.Blend, "Blend: true")
	return g.text("$wire.Precision{%s}", strings.Join(parts, ", "))
}

// claim returns name, with a number after it if it is taken, and takes it.
func claim(taken map[string]bool, name string) string {
	free := name
	for i := 2; taken[free]; i++ {
		free = name + strconv.Itoa(i)
	}
	taken[free] = true
	return free
}

func upperFirst(name string) string {
	runes := []rune(name)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}

// camelCase lowers the first word: ID gives id, IDs gives ids, and HPMax gives hpMax.
func camelCase(name string) string {
	runes := []rune(name)
	upper := 0
	for upper < len(runes) && unicode.IsUpper(runes[upper]) {
		upper++
	}
	if upper > 1 && upper < len(runes) && unicode.IsLower(runes[upper]) && string(runes[upper:]) != "s" {
		upper-- // the last capital starts the next word
	}
	return strings.ToLower(string(runes[:upper])) + string(runes[upper:])
}
