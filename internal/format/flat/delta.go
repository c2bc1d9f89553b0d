package flat

import (
	"errors"

	"github.com/foretick/foretick/wire"
)

// Sink takes what a [Delta] writes. Each part of a shape has a column of its own, so
// that a sink can keep like things together for a compressor.
type Sink interface {
	// Uint writes a number that is usually small.
	Uint(column int, u uint64)
	// Bits writes the low n bits of u.
	Bits(column int, u uint64, n int)
}

// Source gives back what a [Sink] took. After its first error it gives zeros.
type Source interface {
	Uint(column int) uint64
	Bits(column, n int) uint64
	Fail(err error)
	Err() error
}

// MaxNumbers bounds the length of a value that is read from a file.
const MaxNumbers = 1 << 25

var errLength = errors.New("a length is out of range")

// Delta codes a value as its change from the last. It keeps every bit of any value
// that fits its shape, rounded or not, and needs nothing but the shape to read it.
// Recordings of version 2 are written with it, so its output must not change.
type Delta struct {
	*Shape
	parts []*Delta
	// column is the first of this value's own: one for each number of a leaf, and
	// one for each byte of a struct's mask.
	column int
	grids  []grid
}

// NewDelta returns the coder of a shape, and adds the columns that it uses to a count.
func NewDelta(shape *Shape, columns *int) *Delta {
	d := &Delta{Shape: shape, column: *columns, grids: gridsOf(shape)}
	*columns += max(len(d.grids), (len(shape.Parts)+maskBits-1)/maskBits, 2)
	for _, part := range shape.Parts {
		d.parts = append(d.parts, NewDelta(part, columns))
	}
	return d
}

// maskBits is how many parts of a struct or array share a mask.
const maskBits = 8

// part returns the coder of a part, and the column of its mask.
func (d *Delta) part(i int) (*Delta, int) {
	if d.Kind == wire.KindStruct {
		return d.parts[i], d.column + i/maskBits
	}
	return d.parts[0], d.column
}

// Write writes v against the last value and the one before. Either may be Zero.
func (d *Delta) Write(to Sink, v, last, older []float64) {
	switch d.Kind {
	case wire.KindStruct, wire.KindArray:
		d.writeParts(to, v, last, older)
	case wire.KindList:
		d.writeList(to, v, last)
	case wire.KindText, wire.KindBytes:
		to.Uint(d.column, uint64(v[0]))
		for _, b := range v[1:] {
			to.Bits(d.column+1, uint64(b), 8)
		}
	case wire.KindBool: // a mask has said that it changed
	default:
		for i, g := range d.grids {
			g.write(to, d.column+i, v[i], last[i], older[i])
		}
	}
}

// Read appends the value that it reads, which fits the shape even if there is an error.
func (d *Delta) Read(from Source, dst, last, older []float64) []float64 {
	switch d.Kind {
	case wire.KindStruct, wire.KindArray:
		return d.readParts(from, dst, last, older)
	case wire.KindList:
		return d.readList(from, dst, last)
	case wire.KindText, wire.KindBytes:
		head := len(dst)
		dst = append(dst, 0)
		for n := from.Uint(d.column); n > 0 && room(from, dst); n-- {
			dst = append(dst, float64(from.Bits(d.column+1, 8)))
			dst[head]++
		}
	case wire.KindBool:
		dst = append(dst, 1-last[0])
	default:
		for i, g := range d.grids {
			dst = append(dst, g.read(from, d.column+i, last[i], older[i]))
		}
	}
	return dst
}

// room reports whether reading may go on.
func room(from Source, dst []float64) bool {
	if len(dst) > MaxNumbers {
		from.Fail(errLength)
	}
	return from.Err() == nil
}

func (d *Delta) writeParts(to Sink, v, last, older []float64) {
	count, _ := d.Open(v)
	for first := 0; first < count; first += maskBits {
		var values [maskBits][3][]float64
		var mask uint64
		n := min(maskBits, count-first)
		for i := range n {
			part, value := d.Part(first+i), &values[i]
			value[0], v = part.Cut(v)
			value[1], last = part.Cut(last)
			value[2], older = part.Cut(older)
			if !Equal(value[0], value[1]) {
				mask |= 1 << i
			}
		}
		_, column := d.part(first)
		to.Bits(column, mask, n)
		for i, value := range values[:n] {
			if part, _ := d.part(first + i); mask>>i&1 != 0 {
				part.Write(to, value[0], value[1], value[2])
			}
		}
	}
}

func (d *Delta) readParts(from Source, dst, last, older []float64) []float64 {
	count, _ := d.Open(last)
	var mask uint64
	for i := range count {
		part, column := d.part(i)
		if i%maskBits == 0 {
			mask = from.Bits(column, min(maskBits, count-i))
		}
		var partLast, partOlder []float64
		partLast, last = part.Cut(last)
		partOlder, older = part.Cut(older)
		if mask>>(i%maskBits)&1 != 0 {
			dst = part.Read(from, dst, partLast, partOlder)
		} else {
			dst = append(dst, partLast...)
		}
	}
	return dst
}

// A list is its length, how many entries at its end are as they were, and then each of
// the others against the entry that had its place.

func (d *Delta) writeList(to Sink, v, last []float64) {
	entry := d.parts[0]
	count, entries := d.Open(v)
	countBefore, before := d.Open(last)
	kept := d.commonEnd(v, last)
	to.Uint(d.column, uint64(count))
	to.Uint(d.column+1, uint64(kept))
	for i := range count - kept {
		var value []float64
		value, entries = entry.Cut(entries)
		base := entry.Zero
		if i < countBefore-kept {
			base, before = entry.Cut(before)
		}
		if entry.Kind == wire.KindBool { // no mask stands for it
			to.Bits(entry.column, uint64(value[0]), 1)
		} else {
			entry.Write(to, value, base, base)
		}
	}
}

// commonEnd counts the entries with which two lists both end.
func (d *Delta) commonEnd(a, b []float64) (kept int) {
	entry, shorter := d.parts[0], int(min(a[0], b[0]))
	a, b = d.skip(a[1:], int(a[0])-shorter), d.skip(b[1:], int(b[0])-shorter)
	for range shorter {
		var x, y []float64
		x, a = entry.Cut(a)
		y, b = entry.Cut(b)
		kept++
		if !Equal(x, y) {
			kept = 0
		}
	}
	return kept
}

func (d *Delta) skip(entries []float64, n int) []float64 {
	for range n {
		_, entries = d.parts[0].Cut(entries)
	}
	return entries
}

func (d *Delta) readList(from Source, dst, last []float64) []float64 {
	entry := d.parts[0]
	count, kept := from.Uint(d.column), from.Uint(d.column+1)
	countBefore, before := d.Open(last)
	if count > uint64(d.Len) || kept > min(count, uint64(countBefore)) {
		from.Fail(errLength)
		return append(dst, 0)
	}
	head, end := len(dst), d.skip(before, countBefore-int(kept))
	dst = append(dst, float64(kept))
	for i := 0; i < int(count-kept) && room(from, dst); i++ {
		base := entry.Zero
		if i < countBefore-int(kept) {
			base, before = entry.Cut(before)
		}
		if entry.Kind == wire.KindBool {
			dst = append(dst, float64(from.Bits(entry.column, 1)))
		} else {
			dst = entry.Read(from, dst, base, base)
		}
		dst[head]++
	}
	return append(dst, end...)
}
