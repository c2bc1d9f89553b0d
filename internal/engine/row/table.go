package row

import (
	"math/bits"
	"slices"

	"github.com/foretick/foretick/wire"
)

// longest bounds the bits of a code. It holds while the weights are at least 1, and sum to
// less than the 29th Fibonacci number, which is 514,229.
const longest = 26

// table is a canonical Huffman code. That of a value has the most symbols.
type table struct {
	// seen counts what is written, in a book that is learning.
	seen *tally
	// favourites are the values that have symbols of their own, in the code of a value.
	favourites []int64
	// codes is by symbol: the bits in the order in which they are written, above their number.
	codes [firstFavourite + mostFavourites]uint32
	// symbols is in the order of their codes, and ofLength counts those of each length.
	symbols  []uint16
	ofLength [longest + 1]uint16
}

const lengthBits, symbolBits = 5, 9

// newTable returns the best code for two or more symbols with some weights.
func newTable(weights []uint32) *table {
	t := new(table)
	lengths := codeLengths(weights)
	code := uint32(0)
	for length := 1; length <= longest; length++ {
		code <<= 1
		for symbol, its := range lengths {
			if int(its) == length {
				t.codes[symbol] = bits.Reverse32(code)>>(32-length)<<lengthBits | uint32(length)
				t.symbols = append(t.symbols, uint16(symbol))
				t.ofLength[length]++
				code++
			}
		}
	}
	return t
}

// codeLengths joins the two lightest trees until one is left. Those that it makes come in
// order of weight, so they need no heap.
func codeLengths(weights []uint32) []uint8 {
	n := len(weights)
	nodes := make([]uint32, n, 2*n-1) // a weight above a symbol
	for symbol, weight := range weights {
		nodes[symbol] = weight<<symbolBits | uint32(symbol)
	}
	slices.Sort(nodes)
	parents, leaf, joined := make([]int, 2*n-1), 0, n
	for len(nodes) < 2*n-1 {
		var weight uint32
		for range 2 {
			next := &joined
			if leaf < n && (joined == len(nodes) || nodes[leaf]>>symbolBits <= nodes[joined]>>symbolBits) {
				next = &leaf
			}
			weight, parents[*next] = weight+nodes[*next]>>symbolBits, len(nodes)
			*next++
		}
		nodes = append(nodes, weight<<symbolBits)
	}
	depths, lengths := make([]uint8, len(nodes)), make([]uint8, n)
	for i := len(nodes) - 2; i >= 0; i-- {
		depths[i] = depths[parents[i]] + 1
	}
	for i, node := range nodes[:n] {
		lengths[node%(1<<symbolBits)] = depths[i]
	}
	return lengths
}

func (t *table) write(w *wire.Writer, symbol int) {
	code := t.codes[symbol]
	w.Bits(uint64(code>>lengthBits), int(code%(1<<lengthBits)))
	if t.seen != nil {
		t.seen.symbols[symbol]++
	}
}

// read returns some symbol whatever r holds, since the code is complete.
func (t *table) read(r *wire.Reader) int {
	// Among the codes of the length so far, this one is number code, and the first is symbol first.
	code, first := 0, 0
	for length := 1; ; length++ {
		code <<= 1
		if r.Bool() {
			code++
		}
		count := int(t.ofLength[length])
		if code < count {
			return int(t.symbols[first+code])
		}
		code, first = code-count, first+count
	}
}

// A number is a symbol for its class, and then the bits that tell it from the others of that
// class. Each number of up to 4 bits is a class, those of up to 12 bits have two classes for
// each width, and wider ones have one.
const (
	exactWidth, halvedWidth = 4, 12

	firstHalved = 1 << exactWidth
	firstWide   = firstHalved + 2*(halvedWidth-exactWidth)
	classes     = firstWide + 64 - halvedWidth
)

func classOf(u uint64) (class, spare int) {
	switch width := bits.Len64(u); {
	case width <= exactWidth:
		return int(u), 0
	case width <= halvedWidth:
		return firstHalved + 2*(width-exactWidth-1) + int(u>>(width-2)&1), width - 2
	default:
		return firstWide + width - halvedWidth - 1, width - 1
	}
}

// leastOf returns the least number of a class.
func leastOf(class int) (least uint64, spare int) {
	switch {
	case class < firstHalved:
		return uint64(class), 0
	case class < firstWide:
		spare = (class-firstHalved)/2 + exactWidth - 1
		return uint64(2+class%2) << spare, spare
	default:
		spare = class - firstWide + halvedWidth
		return 1 << spare, spare
	}
}

func (t *table) writeNumber(w *wire.Writer, u uint64) { t.writeIn(w, 0, u) }

// writeIn codes u with one of several sets of classes.
func (t *table) writeIn(w *wire.Writer, set int, u uint64) {
	class, spare := classOf(u)
	t.write(w, set*classes+class)
	if spare > 0 {
		w.Bits(u, spare)
	}
}

func (t *table) readNumber(r *wire.Reader) uint64 { return readInClass(r, t.read(r)) }

func readInClass(r *wire.Reader, class int) uint64 {
	u, spare := leastOf(class)
	if spare > 0 {
		u |= r.Bits(spare)
	}
	return u
}

// Number is the code of a number that is not part of a row.
type Number struct{ table *table }

// Write codes u.
func (n Number) Write(w *wire.Writer, u uint64) { n.table.writeNumber(w, u) }

// Read reads what Write wrote.
func (n Number) Read(r *wire.Reader) uint64 { return n.table.readNumber(r) }
