package flat

import (
	"math"
	"slices"

	"github.com/foretick/foretick/wire"
)

// Converter turns values of one shape into values of another, such as a struct as
// it was recorded into the struct as it is now.
//
// Fields are matched by name. One that has no match, or whose match is another sort
// of thing, becomes zero. Numbers are brought into the range of their new type, and
// what is past a new cap is dropped, so that the result can always be unflattened.
type Converter struct {
	from, to *Shape
	// same means that values need only be copied.
	same bool
	// parts has one converter for each part of to, or nil where it has no match.
	// For a struct, sources holds the place of each match among the fields of from.
	parts   []*Converter
	sources []int
}

// NewConverter matches two shapes.
func NewConverter(from, to *Shape) *Converter {
	c := &Converter{from: from, to: to}
	c.same = from.Kind == to.Kind && from.Len == to.Len && len(from.Parts) == len(to.Parts) &&
		(to.Compound() || from.GoType == to.GoType)
	for i, part := range to.Parts {
		source := slices.IndexFunc(from.Parts, func(old *Shape) bool { return old.Name == part.Name && alike(old, part) })
		var inner *Converter
		if source >= 0 {
			inner = NewConverter(from.Parts[source], part)
		}
		c.parts, c.sources = append(c.parts, inner), append(c.sources, source)
		c.same = c.same && source == i && inner.same
	}
	return c
}

// alike reports whether a value of one shape means anything in another.
func alike(a, b *Shape) bool {
	switch {
	case a.Option("codec") != b.Option("codec"):
		return false
	case a.Kind == wire.KindArray || a.Kind == wire.KindList:
		return a.Kind == b.Kind && alike(a.Parts[0], b.Parts[0])
	}
	return a.Kind == b.Kind || scalar(a) && scalar(b)
}

func scalar(s *Shape) bool {
	return s.Kind >= wire.KindBool && s.Kind <= wire.KindAngle || s.Kind == wire.KindAxis
}

// Same reports whether converting changes nothing.
func (c *Converter) Same() bool { return c.same }

// Append appends a value in its new shape.
func (c *Converter) Append(dst, value []float64) []float64 {
	if c.same {
		return append(dst, value...)
	}
	switch c.to.Kind {
	case wire.KindStruct:
		return c.appendFields(dst, value)
	case wire.KindArray:
		for i := range c.to.Len {
			if i >= c.from.Len {
				dst = append(dst, c.to.Parts[0].Zero...)
				continue
			}
			var element []float64
			element, value = c.from.Parts[0].Cut(value)
			dst = c.parts[0].Append(dst, element)
		}
		return dst
	case wire.KindList:
		return c.appendEntries(dst, value)
	case wire.KindText, wire.KindBytes:
		length := len(value) - 1
		if c.to.Len > 0 { // a field with a codec of its own has no cap
			length = min(length, c.to.Len)
		}
		return append(append(dst, float64(length)), value[1:1+length]...)
	case wire.KindVector, wire.KindRotation, wire.KindAim:
		kept := min(len(value), c.to.Len)
		return append(append(dst, value[:kept]...), c.to.Zero[kept:]...)
	default:
		return c.appendScalar(dst, value)
	}
}

func (c *Converter) appendFields(dst, value []float64) []float64 {
	// Fields mostly keep their order, so each search goes on from the last.
	next, rest := 0, value
	for i, source := range c.sources {
		if source < 0 {
			dst = append(dst, c.to.Parts[i].Zero...)
			continue
		}
		if source < next {
			next, rest = 0, value
		}
		var field []float64
		for ; next <= source; next++ {
			field, rest = c.from.Parts[next].Cut(rest)
		}
		dst = c.parts[i].Append(dst, field)
	}
	return dst
}

// appendEntries drops the entries that would be out of order because their key has changed.
func (c *Converter) appendEntries(dst, value []float64) []float64 {
	count, rest := c.from.Open(value)
	head, kept, previous := len(dst), 0, 0
	dst = append(dst, 0)
	for ; count > 0 && kept < c.to.Len; count-- {
		var entry []float64
		entry, rest = c.from.Parts[0].Cut(rest)
		start := len(dst)
		dst = c.parts[0].Append(dst, entry)
		if kept > 0 && c.to.Keys != nil && c.to.Keys.Compare(dst[previous:start], dst[start:]) >= 0 {
			dst = dst[:start]
			continue
		}
		kept, previous = kept+1, start
	}
	dst[head] = float64(kept)
	return dst
}

func (c *Converter) appendScalar(dst, value []float64) []float64 {
	x := value[0]
	if c.from.Kind == wire.KindInt64 {
		x = float64(x*(1<<32)) + value[1]
	}
	if c.to.Kind != wire.KindInt && c.to.Kind != wire.KindInt64 {
		return append(dst, x)
	}
	width, signed := c.to.Integer()
	low, high := 0.0, math.Ldexp(1, min(width, 53))-1
	if signed {
		high = math.Ldexp(1, min(width-1, 53)) - 1
		low = -high - 1
	}
	if math.IsNaN(x) {
		x = 0
	}
	whole := int64(min(max(math.Round(x), low), high))
	if c.to.Kind == wire.KindInt64 {
		return append(dst, float64(whole>>32), float64(uint32(whole)))
	}
	return append(dst, float64(whole))
}

// Prune returns a schema with only the fields that keep accepts. Keep is given a path
// such as "Motion.Position", which does not mention elements.
func Prune(schema *wire.Schema, keep func(path string, field *wire.Schema) bool) *wire.Schema {
	pruned := prune(schema, "", keep)
	return &pruned
}

func prune(schema *wire.Schema, prefix string, keep func(string, *wire.Schema) bool) wire.Schema {
	pruned := *schema
	pruned.Fields = nil
	for i := range schema.Fields {
		switch f := &schema.Fields[i]; {
		case schema.Kind != wire.KindStruct:
			pruned.Fields = append(pruned.Fields, prune(f, prefix, keep))
		case keep(prefix+f.Name, f):
			pruned.Fields = append(pruned.Fields, prune(f, prefix+f.Name+".", keep))
		}
	}
	if schema.Keys != nil {
		pruned.Keys = prunedKeys{NewConverter(ShapeOf(&pruned.Fields[0]), ShapeOf(&schema.Fields[0])), schema}
	}
	return pruned
}

// prunedKeys compares entries by widening them to the list that they were pruned from.
type prunedKeys struct {
	widen *Converter
	list  *wire.Schema
}

func (k prunedKeys) Compare(a, b []float64) int {
	return k.list.Keys.Compare(k.widen.Append(nil, a), k.widen.Append(nil, b))
}

// Borrow returns a schema that has the game's own codecs where another has them
// under the same name. A schema that was read from a file has none. The result has no
// Keys, so converting to it trusts the order of lists, and allocates nothing.
func Borrow(schema, from *wire.Schema) *wire.Schema {
	bound := *schema
	bound.Fields, bound.Keys = slices.Clone(schema.Fields), nil
	if schema.Kind == from.Kind && schema.Option("codec") == from.Option("codec") {
		bound.Custom = from.Custom
	}
	for i, f := range schema.Fields {
		if at := slices.IndexFunc(from.Fields, func(g wire.Schema) bool { return g.Name == f.Name }); at >= 0 {
			bound.Fields[i] = *Borrow(&f, &from.Fields[at])
		}
	}
	return &bound
}
