package row

import (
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
	// Far is the row of FarSpan ticks before Last, or nil. It counts only beside Older.
	Far []int64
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
		var kept keptMoves
		moving := b.moving(base)
		mask := b.compare(row, last, contents)&^moving | b.follow(&kept, moving, row, base)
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
				m, known := kept.of(moving, at)
				if !known {
					f.follow(m, row[f.at:], base)
				}
				f.writeMove(w, m, missed)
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

// compare returns a bit for each of a block's leaves that has changed.
func (b *block) compare(row, last []int64, c contents) (mask uint64) {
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
	return mask
}

// keptMoves holds the moves of a block's first few moving leaves, so that they are worked out
// once. Its last place is scratch for any other.
type keptMoves [4]move

// of returns the place for a leaf's move, and whether that is the leaf's own.
func (k *keptMoves) of(moving uint64, leaf int) (_ *move, own bool) {
	const scratch = len(keptMoves{}) - 1
	if n := bits.OnesCount64(moving & (1<<leaf - 1)); moving>>leaf&1 != 0 && n < scratch {
		return &k[n], true
	}
	k[scratch] = move{}
	return &k[scratch], false
}

// follow returns a bit for each moving leaf that has left its course.
func (b *block) follow(kept *keptMoves, moving uint64, row []int64, base *Base) (left uint64) {
	for rest := moving; rest != 0; rest &= rest - 1 {
		at := bits.TrailingZeros64(rest)
		f := &b.leaves[at]
		m, _ := kept.of(moving, at)
		if f.follow(m, row[f.at:], base); m.shape != m.expected() {
			left |= 1 << at
		}
	}
	return left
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

// wrap brings a number into the width of a leaf's cell.
func (f *leaf) wrap(i int, v int64) int64 {
	if i == 0 {
		return lattice.SignExtend(v, f.width)
	}
	return v
}

func zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }

func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }
