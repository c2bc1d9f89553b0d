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
	// run is the builder's run that made it, if it is shared.
	run uint32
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

// sharedDeltas remembers the deltas coded for observers on this tick. It has a table
// for each basis, since most of a client's updates have the same one.
type sharedDeltas struct {
	run    uint32
	tables [][]body // by basis, then by the entity's turn
	arena  arena
	reader wire.Reader
}

// begin forgets the last tick's deltas.
func (d *sharedDeltas) begin(depth, entities int) {
	if d.run++; d.run <= 1 {
		d.run, d.tables = 1, make([][]body, 2*depth*sharedSpans)
	}
	d.arena.used = 0
	for i, table := range d.tables {
		if len(table) < entities || len(table) > 4*entities+smallTable {
			d.tables[i] = nil
		}
	}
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
	if basis.Span >= sharedSpans || turn < 0 {
		return nil
	}
	if table := d.tables[tableOf(basis)]; table != nil && table[turn].run == d.run {
		return &table[turn]
	}
	return nil
}

// keep takes the writer last had from the arena, and remembers it as an entity's delta.
func (d *sharedDeltas) keep(w *wire.Writer, basis protocol.Basis, turn int32, entities int) body {
	kept := bodyOf(w)
	if kept.run = d.run; w.Len() <= 64 {
		d.reader.Reset(w.Bytes())
		kept.short, kept.long = d.reader.Bits(w.Len()), nil
		d.arena.used--
	}
	if basis.Span < sharedSpans && turn >= 0 {
		table := &d.tables[tableOf(basis)]
		if *table == nil {
			*table = make([]body, entities+entities/4)
		}
		(*table)[turn] = kept
	}
	return kept
}
