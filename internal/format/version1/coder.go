// Package version1 is the coding of structs with which Foretick was first released.
// State hashes are made of its bits, and recordings of version 1 are written in them.
//
// It is frozen. It began as the wire's coding and shares no code with it on purpose,
// so that the wire can change. It has only what storage needs: a value is written
// whole, and read whole or against the ticks just before it.
package version1

import (
	"errors"
	"math"
	"slices"

	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/wire"
)

var (
	errRange = errors.New("a number is out of range")
	errEdit  = errors.New("a list edit is past the end of its baseline")
)

// Coder codes the flattened values of one shape.
//
// A struct or array is a mask of the parts that differ from the baseline, and those
// parts. A whole value is its difference from zero.
type Coder struct {
	*flat.Shape
	parts []*Coder
	leaf  leaf
	// moves means that something in the value is blended or has a tolerance.
	moves bool
}

// leaf codes a value that has no parts, and is known to differ from its baseline.
type leaf interface {
	write(w *wire.Writer, v []float64)
	read(r *wire.Reader, dst []float64, base Baseline) []float64
}

// Baseline holds the value on the last tick, and on the one before. Either may be nil.
type Baseline struct{ Last, Older []float64 }

// New returns the coder of a shape.
func New(shape *flat.Shape) *Coder {
	c := &Coder{Shape: shape, leaf: leafOf(shape), moves: shape.Blend || shape.Tolerance > 0}
	for _, part := range shape.Parts {
		inner := New(part)
		c.parts, c.moves = append(c.parts, inner), c.moves || inner.moves
	}
	return c
}

func (c *Coder) part(i int) *Coder {
	if c.Kind == wire.KindStruct {
		return c.parts[i]
	}
	return c.parts[0]
}

// isZero looks at the value that starts some numbers.
func (c *Coder) isZero(numbers []float64) bool {
	for _, x := range numbers[:len(c.Zero)] {
		if math.Float64bits(x) != 0 {
			return false
		}
	}
	return true
}

// Write writes the quantised value that starts some numbers whole, and returns the rest.
func (c *Coder) Write(w *wire.Writer, numbers []float64) (rest []float64) {
	if c.leaf != nil {
		value, rest := c.Cut(numbers)
		c.leaf.write(w, value)
		return rest
	}
	count, rest := c.Open(numbers)
	switch c.Kind {
	case wire.KindList:
		w.Bool(true)
		w.Uint(uint64(count))
	case wire.KindStruct:
		for _, field := range c.parts {
			w.Bool(!field.isZero(numbers))
			_, numbers = field.Cut(numbers)
		}
	}
	for i := range count {
		part := c.part(i)
		written := c.Kind == wire.KindList || !part.isZero(rest)
		if c.Kind == wire.KindArray {
			w.Bool(written)
		}
		if written {
			rest = part.Write(w, rest)
		} else {
			rest = rest[len(part.Zero):]
		}
	}
	return rest
}

// Read appends the value that it reads. The result always fits the shape, but its
// numbers may be outside their declared ranges. Errors are left in r.
func (c *Coder) Read(r *wire.Reader, dst []float64, base Baseline) []float64 {
	if base.Last == nil {
		base = Baseline{Last: c.Zero}
	}
	switch {
	case c.leaf != nil:
		return c.leaf.read(r, dst, base)
	case c.Kind == wire.KindList:
		return c.readList(r, dst, base)
	}
	parts := c.split(base)
	var mask []bool
	if c.Kind == wire.KindStruct && len(parts) > 0 {
		steady := base.Older != nil && r.Bool()
		for _, part := range parts {
			mask = append(mask, steady && !flat.Equal(part.Last, part.Older) || !steady && r.Bool())
		}
	}
	for i, part := range parts {
		if mask != nil && mask[i] || mask == nil && r.Bool() {
			dst = c.part(i).Read(r, dst, part)
		} else {
			dst = append(dst, part.Last...)
		}
	}
	return dst
}

// split returns the baseline of each part of a struct or array.
func (c *Coder) split(base Baseline) []Baseline {
	count, _ := c.Open(base.Last)
	parts := make([]Baseline, count)
	for i := range parts {
		parts[i].Last, base.Last = c.part(i).Cut(base.Last)
		if base.Older != nil {
			parts[i].Older, base.Older = c.part(i).Cut(base.Older)
		}
	}
	return parts
}

func (c *Coder) entries(list []float64) [][]float64 {
	count, rest := c.Open(list)
	entries := make([][]float64, count)
	for i := range entries {
		entries[i], rest = c.parts[0].Cut(rest)
	}
	return entries
}

func (c *Coder) readList(r *wire.Reader, dst []float64, base Baseline) []float64 {
	var entries [][]float64
	if whole := r.Bool(); whole {
		for n := r.Count(c.Len); n > 0 && r.Err() == nil; n-- {
			entries = append(entries, c.parts[0].Read(r, nil, Baseline{}))
		}
	} else {
		entries = c.readEdits(r, base)
	}
	return append(append(dst, float64(len(entries))), slices.Concat(entries...)...)
}

// readEdits reads, for each edit, how many entries to keep, and then 1 and a change to
// the next entry, 01 and an entry to insert, or 00 to remove the next.
func (c *Coder) readEdits(r *wire.Reader, base Baseline) (entries [][]float64) {
	rest := c.entries(base.Last)
	for n := r.Count(len(rest) + c.Len); n > 0 && r.Err() == nil; n-- {
		kept, changes := r.Uint(), r.Bool()
		inserts := !changes && r.Bool()
		if kept > uint64(len(rest)) || kept == uint64(len(rest)) && !inserts {
			r.Fail(errEdit)
			return nil
		}
		entries, rest = append(entries, rest[:kept]...), rest[kept:]
		var from Baseline
		if !inserts {
			from, rest = Baseline{rest[0], c.olderEntry(base.Older, rest[0])}, rest[1:]
		}
		if changes || inserts {
			entries = append(entries, c.parts[0].Read(r, nil, from))
		}
	}
	return append(entries, rest...)
}

// olderEntry returns the entry of a list that has another's key, if entries move.
func (c *Coder) olderEntry(list, entry []float64) []float64 {
	if list == nil || !c.parts[0].moves {
		return nil
	}
	entries := c.entries(list)
	if at, found := slices.BinarySearchFunc(entries, entry, c.Keys.Compare); found {
		return entries[at]
	}
	return nil
}
