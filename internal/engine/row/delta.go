package row

import (
	"math"
	"math/bits"
	"slices"

	"github.com/foretick/foretick/internal/format/lattice"
	"github.com/foretick/foretick/wire"
)

// Base is what both ends know when a row is coded.
type Base struct {
	// Last is the newest row that both hold, or nil to code the row whole. Older is one from
	// before that, or nil.
	Last, Older []int64
	// Age counts the ticks from Last to the row, and Span those from Older to Last.
	Age, Span int
	// Tick is that of the row. A field that holds a tick is seldom far from it.
	Tick uint32
}

// A delta has a mask for each block of leaves, and then what those leaves need. The mask has a
// bit for each leaf that is not as expected: a moving one that left its course, or any other
// that changed.

// Write codes a row. A state's row carries a flag for the caller.
func (l *Layout) Write(w *wire.Writer, row []int64, base *Base, flag bool) {
	last, whole := l.orZero(base.Last)
	contents := contents{row[l.fixed:], last[l.fixed:], l.contentsOf(base.Older)}
	for i := range l.blocks {
		b := &l.blocks[i]
		mask, moving := b.compare(row, last, base, contents)
		if flag && i == 0 {
			mask |= 1
		}
		b.writeMask(w, mask, moving, whole)
		for rest := mask | moving | b.sized; rest != 0; rest &= rest - 1 {
			at := bits.TrailingZeros64(rest)
			f, missed := &b.leaves[at], mask>>at&1 != 0
			w.Enter(f.path)
			switch {
			case f.sort >= sortText:
				if now, before := contents.next(f, row, last, base); missed {
					f.writeContent(w, now, &before)
				}
			case f.moves && !whole:
				f.writeMove(w, row[f.at:], base, missed)
			default:
				f.writeCells(w, row[f.at:][:f.n], last[f.at:], base.Tick)
			}
			w.Leave()
		}
	}
}

// Read appends the row that it reads, which has the layout's form even if r fails.
func (l *Layout) Read(r *wire.Reader, dst []int64, base *Base) (_ []int64, flag bool) {
	last, whole := l.orZero(base.Last)
	start, contents := len(dst), contents{nil, last[l.fixed:], l.contentsOf(base.Older)}
	dst = append(dst, last[:l.fixed]...)
	for i := range l.blocks {
		b := &l.blocks[i]
		moving := b.moving(base)
		mask := b.readMask(r, moving, whole)
		for rest := mask | moving | b.sized; rest != 0; rest &= rest - 1 {
			at := bits.TrailingZeros64(rest)
			f, missed := &b.leaves[at], mask>>at&1 != 0
			switch cells := dst[start+f.at:][:f.n]; {
			case f.sort == sortFlag:
				flag = true
			case f.sort >= sortText:
				_, before := contents.next(f, nil, last, base)
				from := len(dst)
				dst = f.readContent(r, dst, &before, missed)
				dst[start+f.at] = int64(len(dst) - from)
			case f.moves && !whole:
				f.readMove(r, cells, base, missed)
			default:
				f.readCells(r, cells, base.Tick)
			}
		}
	}
	return dst, flag
}

func (l *Layout) orZero(last []int64) (_ []int64, whole bool) {
	if last == nil {
		return l.zero, true
	}
	return last, false
}

func (l *Layout) contentsOf(row []int64) []int64 {
	if row == nil {
		return nil
	}
	return row[l.fixed:]
}

// contents holds what is left of the contents of a row and of its baselines.
type contents struct{ now, last, older []int64 }

// next takes the content of a leaf from each. A reader has no row yet.
func (c *contents) next(f *leaf, row, last []int64, base *Base) (now []int64, before Base) {
	before = Base{Age: base.Age, Span: base.Span, Tick: base.Tick}
	before.Last, c.last = c.last[:last[f.at]], c.last[last[f.at]:]
	if base.Older != nil {
		before.Older, c.older = c.older[:base.Older[f.at]], c.older[base.Older[f.at]:]
	}
	if row != nil {
		now, c.now = c.now[:row[f.at]], c.now[row[f.at]:]
	}
	return now, before
}

// compare returns a block's mask, and a bit for each of its leaves that was moving.
func (b *block) compare(row, last []int64, base *Base, c contents) (mask, moving uint64) {
	now, before := row[b.at:][:len(b.leafOf)], last[b.at:][:len(b.leafOf)]
	for i, leaf := range b.leafOf {
		if now[i] != before[i] {
			mask |= 1 << (leaf & 63)
		}
	}
	for rest := b.sized; rest != 0; rest &= rest - 1 {
		at := b.leaves[bits.TrailingZeros64(rest)].at
		if !slices.Equal(c.now[:row[at]], c.last[:last[at]]) {
			mask |= rest & -rest
		}
		c.now, c.last = c.now[row[at]:], c.last[last[at]:]
	}
	moving = b.moving(base)
	mask |= moving
	for rest := moving; rest != 0; rest &= rest - 1 {
		if f := &b.leaves[bits.TrailingZeros64(rest)]; f.keepsCourse(row[f.at:], base) {
			mask &^= rest & -rest
		}
	}
	return mask, moving
}

// moving returns a bit for each leaf that moved between the baselines.
func (b *block) moving(base *Base) (moving uint64) {
	if base.Older == nil {
		return 0
	}
	for rest := b.moves; rest != 0; rest &= rest - 1 {
		if f := &b.leaves[bits.TrailingZeros64(rest)]; !slices.Equal(base.Last[f.at:][:f.n], base.Older[f.at:][:f.n]) {
			moving |= rest & -rest
		}
	}
	return moving
}

// A cell that is not expected to move is coded from whichever of three origins is nearest.
const (
	fromZero = iota
	fromLast
	fromTick
	origins
)

// writeCells codes a leaf that has changed.
func (f *leaf) writeCells(w *wire.Writer, cells, last []int64, tick uint32) {
	for i, v := range cells {
		switch f.sort {
		case sortBool:
		case sortExact:
			if len(cells) > 1 {
				w.Bool(v != last[i])
			}
			if v != last[i] {
				f.grid.WriteExact(w, math.Float64frombits(uint64(v)))
			}
		default:
			origin, u := f.nearest(i, v, last[i], tick)
			f.valueCode(i, last[i]).writeNumber(w, origin*classes, u)
		}
	}
}

func (f *leaf) nearest(i int, v, last int64, tick uint32) (origin int, distance uint64) {
	distance = uint64(v)
	if f.signed {
		distance = zigzag(v)
	}
	if u := zigzag(f.wrap(i, v-last)); u < distance && last != 0 {
		origin, distance = fromLast, u
	}
	if u := zigzag(int64(int32(uint32(v) - tick))); f.ticks && u < distance {
		origin, distance = fromTick, u
	}
	return origin, distance
}

// readCells changes cells, which hold the last value.
func (f *leaf) readCells(r *wire.Reader, cells []int64, tick uint32) {
	for i, last := range cells {
		switch f.sort {
		case sortBool:
			cells[i] ^= 1
		case sortExact:
			if len(cells) == 1 || r.Bool() {
				cells[i] = int64(math.Float64bits(f.grid.ReadExact(r)))
			}
		default:
			switch origin, u := f.valueCode(i, last).readNumber(r); {
			case origin == fromLast:
				cells[i] = f.wrap(i, last+unzigzag(u))
			case origin == fromTick:
				cells[i] = int64(tick + uint32(unzigzag(u)))
			case f.signed:
				cells[i] = f.wrap(i, unzigzag(u))
			default:
				cells[i] = int64(u)
			}
		}
	}
}

func (f *leaf) valueCode(i int, last int64) *table {
	if last == 0 {
		return f.values[2*i]
	}
	return f.values[2*i+1]
}

// wrap brings a number into the width of a leaf's cell.
func (f *leaf) wrap(i int, v int64) int64 {
	if i == 0 {
		return lattice.SignExtend(v, f.width)
	}
	return v
}

func zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }

func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }
