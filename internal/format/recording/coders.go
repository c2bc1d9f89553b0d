package recording

import (
	"reflect"
	"slices"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/flat"
)

// engineStructs lists those of the engine's structs that a recording holds. A header
// describes them as it does the game's, so a field that one of them gains is recorded
// without more ado, and is zero in older files. Their names and their fields' must stay.
func engineStructs() []Struct {
	return []Struct{
		engineStruct[Settings](), engineStruct[Identity](), engineStruct[sim.Header](), engineStruct[sim.Sight](),
		engineStruct[sim.Member](), engineStruct[Sighting](), engineStruct[sim.Drawn](), engineStruct[Assignment](),
	}
}

func engineStruct[T any]() Struct { return Struct{reflect.TypeFor[T]().Name(), flat.SchemaOf[T]()} }

func (h *Header) findEngineStruct(name string) int {
	return slices.IndexFunc(h.engine, func(s Struct) bool { return s.Name == name })
}

// plain codes one of the engine's structs in the shape that a header gives it.
type plain[T any] struct {
	*flat.Delta
	upgrade *flat.Converter
	// The rest is scratch. Value keeps what callers pass from escaping to the heap.
	value          T
	numbers, other []float64
}

func newPlain[T any](h *Header, columns *int) *plain[T] {
	now := engineStruct[T]()
	then := now
	if at := h.findEngineStruct(now.Name); at >= 0 {
		then = h.engine[at]
	}
	shape := flat.ShapeOf(then.Schema)
	return &plain[T]{Delta: flat.NewDelta(shape, columns), upgrade: flat.NewConverter(shape, flat.ShapeOf(now.Schema))}
}

// write codes v against the numbers in last and leaves its own there. With no last, or
// an empty one, it codes v whole.
func (p *plain[T]) write(to flat.Sink, v *T, last *[]float64) {
	p.value = *v
	p.numbers = flat.Flatten(p.numbers[:0], &p.value)
	base := p.base(last)
	p.Write(to, p.numbers, base, base)
	p.keep(last)
}

func (p *plain[T]) read(from flat.Source, last *[]float64) T {
	base := p.base(last)
	p.numbers = p.Read(from, p.numbers[:0], base, base)
	p.keep(last)
	p.other = p.upgrade.Append(p.other[:0], p.numbers)
	return flat.Unflatten[T](p.other)
}

func (p *plain[T]) base(last *[]float64) []float64 {
	if last == nil || len(*last) == 0 {
		return p.Zero
	}
	return *last
}

func (p *plain[T]) keep(last *[]float64) {
	if last != nil {
		*last = append((*last)[:0], p.numbers...)
	}
}

// The columns that belong to no shape.
const (
	countColumn = iota // lengths and places in lists
	idColumn
	changedColumn
	bytesColumn
	ownColumns
)

// coders holds a coder for each shape in a header.
type coders struct {
	columns                          int
	states, inputs, messages, events []*flat.Delta

	identity *plain[Identity]
	header   *plain[sim.Header]
	sight    *plain[sim.Sight]
	member   *plain[sim.Member]
	sighting *plain[Sighting]
	drawn    *plain[sim.Drawn]
	// assignment is nil for a file whose header does not describe it. Its ticks have no teams.
	assignment *plain[Assignment]
}

func newCoders(h *Header) *coders {
	c := &coders{columns: ownColumns}
	n := &c.columns
	c.identity, c.header, c.sight = newPlain[Identity](h, n), newPlain[sim.Header](h, n), newPlain[sim.Sight](h, n)
	c.member, c.sighting, c.drawn = newPlain[sim.Member](h, n), newPlain[Sighting](h, n), newPlain[sim.Drawn](h, n)
	if h.findEngineStruct("Assignment") >= 0 {
		c.assignment = newPlain[Assignment](h, n)
	}
	for _, k := range h.Kinds {
		c.states = append(c.states, flat.NewDelta(flat.ShapeOf(k.State), n))
		c.inputs = append(c.inputs, flat.NewDelta(flat.ShapeOf(k.Input), n))
	}
	for _, shape := range shapes(h.Messages) {
		c.messages = append(c.messages, flat.NewDelta(shape, n))
	}
	for _, shape := range shapes(h.Events) {
		c.events = append(c.events, flat.NewDelta(shape, n))
	}
	return c
}

func writeWhole(to flat.Sink, d *flat.Delta, v []float64) { d.Write(to, v, d.Zero, d.Zero) }

func readWhole(from flat.Source, d *flat.Delta) []float64 { return d.Read(from, nil, d.Zero, d.Zero) }

// readIdentity fails unless the result is valid.
func (c *coders) readIdentity(from flat.Source) Identity {
	who := c.identity.read(from, nil)
	if !who.valid(len(c.states)) {
		from.Fail(errRange)
		return Identity{}
	}
	return who
}

func (c *coders) readHeader(from flat.Source, last *[]float64) sim.Header {
	h := c.header.read(from, last)
	if h.Policy > sim.Interpolated {
		from.Fail(errRange)
	}
	return h
}
