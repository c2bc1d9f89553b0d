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
// basis, since most of a client's updates have the same one. The tables are small and the
// bodies lie together, so that both stay in the processor's cache.
type sharedDeltas struct {
	// tables is by basis, and then by the entity's turn. It holds a place in bodies, from 1.
	tables [][]uint32
	bodies []body
	// used says which tables are not empty.
	used   []bool
	arena  arena
	reader wire.Reader
}

// begin forgets the last tick's deltas.
func (d *sharedDeltas) begin(depth, entities int) {
	if d.tables == nil {
		d.tables, d.used = make([][]uint32, 2*depth*sharedSpans), make([]bool, 2*depth*sharedSpans)
	}
	d.bodies, d.arena.used = d.bodies[:0], 0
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

// find returns an entity's delta on a basis, or nil.
func (d *sharedDeltas) find(basis protocol.Basis, turn int32) *body {
	return d.in(d.table(basis), turn)
}

// table returns that of a basis, or nil. One that is not nil lasts for the tick.
func (d *sharedDeltas) table(basis protocol.Basis) []uint32 {
	if basis.Span >= sharedSpans {
		return nil
	}
	return d.tables[tableOf(basis)]
}

// in returns an entity's delta from a table, or nil.
func (d *sharedDeltas) in(table []uint32, turn int32) *body {
	if uint(turn) >= uint(len(table)) || table[turn] == 0 {
		return nil
	}
	return &d.bodies[table[turn]-1]
}

// keep takes the writer last had from the arena, and remembers it as an entity's delta.
func (d *sharedDeltas) keep(w *wire.Writer, basis protocol.Basis, turn int32, entities int) body {
	kept := bodyOf(w)
	if w.Len() <= 64 {
		d.reader.Reset(w.Bytes())
		kept.short, kept.long = d.reader.Bits(w.Len()), nil
		d.arena.used--
	}
	if basis.Span < sharedSpans && turn >= 0 {
		at := tableOf(basis)
		if d.tables[at] == nil {
			d.tables[at] = make([]uint32, entities+entities/4)
		}
		d.bodies = append(d.bodies, kept)
		d.tables[at][turn], d.used[at] = uint32(len(d.bodies)), true
	}
	return kept
}
