package row

import (
	"math/bits"
	"slices"

	"github.com/foretick/foretick/wire"
)

const (
	groupLeaves = 8
	blockLeaves = 8 * groupLeaves
)

// block is the leaves that share a mask. One symbol says which of its groups have any bit
// set, and then each of those has a symbol for its bits. With one group, that is all there is.
type block struct {
	leaves []leaf
	// leafOf is by cell, from the cell at on.
	at     int
	leafOf []uint8
	// moves and sized have a bit for each leaf that moves, or has a content.
	moves, sized uint64

	top    maskCode
	groups []maskCode
}

// maskCode holds the codes of one symbol of a mask.
type maskCode struct {
	// cues has a bit for each leaf whose motion picks the code of a delta.
	cues   uint64
	deltas []*table
	whole  *table
}

// mostCues bounds the leaves that pick among the codes of one symbol.
const mostCues = 3

func newBlock(book *Book, name string, leaves []leaf) block {
	b := block{leaves: leaves, at: leaves[0].at}
	for i := range leaves {
		f := &leaves[i]
		b.leafOf = append(b.leafOf, slices.Repeat([]uint8{uint8(i)}, f.n)...)
		if f.moves {
			b.moves |= 1 << i
		}
		if f.sort >= sortText {
			b.sized |= 1 << i
		}
	}
	for group := range slices.Chunk(leaves, groupLeaves) {
		first := len(b.groups) * groupLeaves
		odds := prior{family: maskOfLeaves, size: len(group), sparse: len(leaves) > groupLeaves, flagged: group[0].sort == sortFlag}
		b.groups = append(b.groups, book.maskCode(name, group, odds, b.moves&(0xff<<first), first))
	}
	if len(b.groups) > 1 {
		b.top = book.maskCode(name+"/groups", leaves, prior{family: maskOfGroups, size: len(b.groups)}, b.moves, 0)
	}
	return b
}

func (m *maskCode) pick(moving uint64, whole bool) *table {
	if whole {
		return m.whole
	}
	at := 0
	for rest := m.cues; rest != 0; rest &= rest - 1 {
		at = at<<1 | int(moving>>bits.TrailingZeros64(rest)&1)
	}
	return m.deltas[at]
}

func (b *block) writeMask(w *wire.Writer, mask, moving uint64, whole bool) {
	groups := 1
	if len(b.groups) > 1 {
		groups = 0
		for i := range b.groups {
			if uint8(mask>>(i*groupLeaves)) != 0 {
				groups |= 1 << i
			}
		}
		b.top.pick(moving, whole).write(w, groups)
	}
	for ; groups != 0; groups &= groups - 1 {
		i := bits.TrailingZeros(uint(groups))
		b.groups[i].pick(moving, whole).write(w, int(uint8(mask>>(i*groupLeaves))))
	}
}

func (b *block) readMask(r *wire.Reader, moving uint64, whole bool) (mask uint64) {
	groups := 1
	if len(b.groups) > 1 {
		groups = b.top.pick(moving, whole).read(r)
	}
	for ; groups != 0; groups &= groups - 1 {
		i := bits.TrailingZeros(uint(groups))
		mask |= uint64(b.groups[i].pick(moving, whole).read(r)) << (i * groupLeaves)
	}
	return mask
}
