package replication

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/wire"
)

// arena hands out writers that last until it is reset.
type arena struct {
	writers []*wire.Writer
	used    int
}

func (a *arena) next() *wire.Writer {
	if a.used == len(a.writers) {
		a.writers = append(a.writers, new(wire.Writer))
	}
	w := a.writers[a.used]
	a.used++
	w.Reset()
	return w
}

// body is the coded part of an update. Most are short enough to hold in place.
type body struct {
	short  uint64
	long   *wire.Writer // nil if short
	length int32
}

func bodyOf(w *wire.Writer) body { return body{long: w, length: int32(w.Len())} }

func (b *body) appendTo(w *wire.Writer) {
	if b.long != nil {
		w.Append(b.long)
	} else {
		w.Bits(b.short, int(b.length))
	}
}

// sharedSpans bounds the spans of the deltas that are shared. Longer ones are rare.
const sharedSpans = 5

// smallTable is a size at which a table is not worth replacing with a shorter one.
const smallTable = 4096

// sharedDeltas remembers the deltas coded for observers on this tick. It has a table for each
// basis, since most of a client's updates have the same one. Most deltas fit in the table
// itself, so that finding one is a single read.
type sharedDeltas struct {
	// tables is by basis, and then by the entity's turn.
	tables [][]cell
	long   []*wire.Writer
	// used says which tables are not empty.
	used   []bool
	arena  arena
	reader wire.Reader
}

// cell is a short delta above its length, or else one's place in sharedDeltas.long, from 1, above
// a length of zero. The zero cell is empty.
type cell uint64

const (
	lengthBits = 6
	mostInCell = 64 - lengthBits
)

// begin forgets the last tick's deltas.
func (d *sharedDeltas) begin(depth, entities int) {
	if d.tables == nil {
		d.tables, d.used = make([][]cell, 2*depth*sharedSpans), make([]bool, 2*depth*sharedSpans)
	}
	d.long, d.arena.used = d.long[:0], 0
	for i, table := range d.tables {
		if len(table) < entities || len(table) > 4*entities+smallTable {
			d.tables[i] = nil
		} else if d.used[i] {
			clear(table)
		}
	}
	clear(d.used)
}

func tableOf(basis protocol.Basis) int {
	at := 2 * (int(basis.Age)*sharedSpans + int(basis.Span))
	if basis.Far {
		at++
	}
	return at
}

// find returns an entity's delta on a basis, or the zero cell.
func (d *sharedDeltas) find(basis protocol.Basis, turn int32) cell {
	return cellOf(d.table(basis), turn)
}

// table returns that of a basis, or nil. One that is not nil lasts for the tick.
func (d *sharedDeltas) table(basis protocol.Basis) []cell {
	if basis.Span >= sharedSpans {
		return nil
	}
	return d.tables[tableOf(basis)]
}

func cellOf(table []cell, turn int32) cell {
	if uint(turn) >= uint(len(table)) {
		return 0
	}
	return table[turn]
}

// body returns the delta in a cell that is not empty.
func (d *sharedDeltas) body(c cell) body {
	if length := int32(c % (1 << lengthBits)); length > 0 {
		return body{short: uint64(c >> lengthBits), length: length}
	}
	return bodyOf(d.long[c>>lengthBits-1])
}

// keep takes the writer last had from the arena, and remembers it as an entity's delta.
func (d *sharedDeltas) keep(w *wire.Writer, basis protocol.Basis, turn int32, entities int) body {
	var kept cell
	if n := w.Len(); n > 0 && n <= mostInCell {
		d.reader.Reset(w.Bytes())
		kept = cell(d.reader.Bits(n))<<lengthBits | cell(n)
		d.arena.used--
	} else {
		d.long = append(d.long, w)
		kept = cell(len(d.long)) << lengthBits
	}
	if basis.Span < sharedSpans && turn >= 0 {
		at := tableOf(basis)
		if d.tables[at] == nil {
			d.tables[at] = make([]cell, entities+entities/4)
		}
		d.tables[at][turn], d.used[at] = kept, true
	}
	return d.body(kept)
}
