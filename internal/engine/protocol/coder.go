package protocol

import (
	"slices"

	"github.com/foretick/foretick/internal/engine/row"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Coder codes the states and events of frames. What goes to many clients it codes as rows: events,
// and states in the observers' form. The rest, and any struct that has no layout, it leaves to
// [WriteState] and the generated code.
//
// It holds only scratch space. The zero Coder is ready for one goroutine.
type Coder struct {
	numbers []float64
	cells   []int64
}

// WriteState writes a snapshot of a kind.
func (c *Coder) WriteState(w *wire.Writer, k *sim.Kind, s *sim.Snapshot, base Baselines, form wire.Audience) {
	if form != wire.Observers || k.Layout == nil {
		WriteState(w, s, base, form)
		return
	}
	c.WriteRow(w, k.Layout, s, base)
}

// WriteRow writes a snapshot in the observers' form. The header follows if it has changed, which
// the row's flag says, or if there is no baseline.
func (c *Coder) WriteRow(w *wire.Writer, l *row.Layout, s *sim.Snapshot, base Baselines) {
	rows, header := c.rowsOf(l, s.Tick, base)
	reheaded := base.Last != nil && s.Header != *header
	l.Write(w, c.rowOf(l, s), &rows, reheaded)
	if reheaded || base.Last == nil {
		writeHeader(w, s, header, wire.Observers)
	}
}

// WriteWholeRow is [Coder.WriteRow] with no baseline, for a snapshot that has been packed.
func WriteWholeRow(w *wire.Writer, l *row.Layout, cells []int64, s *sim.Snapshot) {
	l.Write(w, cells, &row.Base{Tick: uint32(s.Tick)}, false)
	writeHeader(w, s, &noHeader, wire.Observers)
}

// Pack returns the row of a state, which is good until the coder is next used.
func (c *Coder) Pack(l *row.Layout, v sim.Value) []int64 {
	c.cells = c.pack(c.cells[:0], l, v)
	return c.cells
}

// Rows looks a delta's basis up in a ring, and reports whether it is all there.
func (b Basis) Rows(ring *row.Ring, now sim.Tick, rows *row.Base) bool {
	last := uint32(now) - uint32(b.Age)
	rows.Tick, rows.Age, rows.Span, rows.Last = uint32(now), int(b.Age), int(b.Span), ring.At(last)
	if b.Span > 0 {
		rows.Older = ring.At(last - uint32(b.Span))
	}
	if b.Far {
		rows.Far = ring.At(last - row.FarSpan)
	}
	return rows.Last != nil && (b.Span == 0 || rows.Older != nil) && (!b.Far || rows.Far != nil)
}

// ReadState fills in the header, the state and any row of s, whose Tick is set.
func (c *Coder) ReadState(r *wire.Reader, k *sim.Kind, s *sim.Snapshot, base Baselines, form wire.Audience) {
	s.Row.Clear()
	if form != wire.Observers || k.Layout == nil {
		ReadState(r, s, base, form)
		return
	}
	rows, header := c.rowsOf(k.Layout, s.Tick, base)
	var reheaded bool
	cells := s.Row.Get(func(dst []int64) []int64 {
		dst, reheaded = k.Layout.Read(r, dst, &rows)
		return dst
	})
	s.Header = *header
	if reheaded || base.Last == nil {
		s.Header = readHeader(r, s.Tick, *header, wire.Observers)
	}
	if base.Last == nil {
		s.State.Zero()
	} else {
		s.State.Set(base.Last.State) // so that they share the lists that have not changed
	}
	if base.Last == nil || !slices.Equal(cells, rows.Last) {
		c.unpack(r, k.Layout, s.State, cells)
	}
}

var noHeader sim.Header

// rowsOf returns the rows of some baselines, and the header to code against.
func (c *Coder) rowsOf(l *row.Layout, now sim.Tick, base Baselines) (row.Base, *sim.Header) {
	rows := row.Base{Tick: uint32(now)}
	if base.Last == nil {
		return rows, &noHeader
	}
	rows.Last, rows.Age = c.rowOf(l, base.Last), int(now.Sub(base.Last.Tick))
	if base.Older != nil {
		rows.Older, rows.Span = c.rowOf(l, base.Older), int(base.Last.Tick.Sub(base.Older.Tick))
	}
	if base.Far != nil {
		rows.Far = c.rowOf(l, base.Far)
	}
	return rows, &base.Last.Header
}

func (c *Coder) rowOf(l *row.Layout, s *sim.Snapshot) []int64 {
	return s.Row.Get(func(dst []int64) []int64 { return c.pack(dst, l, s.State) })
}

func (c *Coder) pack(dst []int64, l *row.Layout, v sim.Value) []int64 {
	c.numbers = v.Flatten(c.numbers[:0])
	return l.Pack(dst, c.numbers)
}

func (c *Coder) unpack(r *wire.Reader, l *row.Layout, v sim.Value, cells []int64) {
	err := r.Err()
	if err == nil {
		c.numbers, err = l.Unpack(c.numbers[:0], cells)
	}
	if err == nil {
		_, err = v.Unflatten(c.numbers)
	}
	r.Fail(err)
}

// A message of events holds a tick, and then for each event its type, the entity that it is on,
// its value, and a bit for whether the reader owned the entity. A type of zero ends it.

// WriteEvent writes an event of a tick, but for its last bit.
func (c *Coder) WriteEvent(w *wire.Writer, codes *sim.EventCodes, e *sim.Event, on sim.EntityID, v sim.Value, tick sim.Tick) {
	codes.Type.Write(w, uint64(e.Index+1))
	codes.On.Write(w, uint64(on))
	if l := codes.Layouts[e.Index]; l != nil {
		l.Write(w, c.Pack(l, v), &row.Base{Tick: uint32(tick)}, false)
	} else {
		v.Encode(w, sim.Baseline{}, wire.Owner)
	}
}

// EndEvents ends a message of events.
func EndEvents(w *wire.Writer, codes *sim.EventCodes) { codes.Type.Write(w, 0) }

// ReadEvent reads an event of a tick, but for its last bit, into a value from the pool. It returns
// nil at the end of the message, or if r fails.
func (c *Coder) ReadEvent(r *wire.Reader, game *sim.Definition, pool *sim.EventPool, tick sim.Tick) (*sim.Event, sim.EntityID, sim.Value) {
	codes := &game.EventCodes
	number := codes.Type.Read(r)
	if number == 0 {
		return nil, 0, nil
	}
	on := codes.On.Read(r)
	if number > uint64(len(game.Events)) || on >= 1<<sim.IDBits {
		r.Fail(errRange)
	}
	if r.Err() != nil {
		return nil, 0, nil
	}
	e := game.Events[number-1]
	v := pool.Take(e)
	if l := codes.Layouts[e.Index]; l != nil {
		c.cells, _ = l.Read(r, c.cells[:0], &row.Base{Tick: uint32(tick)})
		v.Zero()
		c.unpack(r, l, v, c.cells)
	} else {
		v.Decode(r, sim.Baseline{}, wire.Owner)
	}
	if r.Err() != nil {
		return nil, 0, nil
	}
	return e, sim.EntityID(on), v
}
