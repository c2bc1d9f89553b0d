package recording

import (
	"slices"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/flat"
)

// outcomeCoder writes or reads the outcomes of the ticks between two keyframes. The
// first is whole. Each of the rest is the rows that have gone, the entities that are
// new, each row's change, and the events.
//
// The row of an entity that sleeps is parked, and takes no part in that. While any is, an
// outcome opens with the ids of those that are needed again.
type outcomeCoder struct {
	*coders
	rows, parked []*row
	byID         map[sim.EntityID]*row
	// spare holds the rows of entities that have gone, for their memory.
	spare []*row
}

// row is an entity as the last ticks left it.
type row struct {
	Entity
	// older is its state a tick earlier, and header its flattened header.
	older, header, scratch []float64
	// next is what a writer has been given for the present tick.
	next *Entity
	// place is where it is among the parked rows, plus 1.
	place int
}

// What has changed in a row.
const (
	headerChanged = 1 << iota
	stateChanged
)

func newOutcomeCoder(c *coders) *outcomeCoder {
	return &outcomeCoder{coders: c, byID: map[sim.EntityID]*row{}}
}

// reset makes the next outcome whole.
func (c *outcomeCoder) reset() {
	c.spare, c.rows, c.parked = append(append(c.spare, c.rows...), c.parked...), c.rows[:0], c.parked[:0]
	clear(c.byID)
}

func (c *outcomeCoder) add(who Identity) *row {
	r, zero := new(row), c.states[who.Kind].Zero
	if n := len(c.spare); n > 0 {
		r, c.spare = c.spare[n-1], c.spare[:n-1]
	}
	r.Entity = Entity{Identity: who, State: append(r.State[:0], zero...)}
	r.older, r.header, r.place = append(r.older[:0], zero...), r.header[:0], 0
	c.rows, c.byID[who.ID] = append(c.rows, r), r
	return r
}

// removeUnless keeps the rows for which a test holds.
func (c *outcomeCoder) removeUnless(stays func(*row) bool) {
	c.rows = slices.DeleteFunc(c.rows, func(r *row) bool {
		if stays(r) {
			return false
		}
		delete(c.byID, r.ID)
		c.spare = append(c.spare, r)
		return true
	})
}

// advance makes the row's scratch its state. One that is new has not moved yet.
func (r *row) advance(isNew bool) {
	r.State, r.older, r.scratch = r.scratch, r.State, r.older
	if isNew {
		r.older = append(r.older[:0], r.State...)
	}
}

// park sets the sleepers' rows aside.
func (c *outcomeCoder) park() {
	c.rows = slices.DeleteFunc(c.rows, func(r *row) bool {
		if r.Header.Asleep {
			c.parked = append(c.parked, r)
			r.place = len(c.parked)
		}
		return r.Header.Asleep
	})
}

func (c *outcomeCoder) unpark(r *row) {
	last := len(c.parked) - 1
	c.parked[r.place-1], c.parked[last].place = c.parked[last], r.place
	c.parked, c.rows, r.place = c.parked[:last], append(c.rows, r), 0
}

// writeUnparked unparks the rows of the sleepers that have changed or gone.
func (c *outcomeCoder) writeUnparked(to flat.Sink, o *Outcome) {
	before := len(c.rows)
	for _, id := range o.Removed {
		if r := c.byID[id]; r != nil && r.place != 0 {
			c.unpark(r)
		}
	}
	for i := range o.Entities {
		e := &o.Entities[i]
		if r := c.byID[e.ID]; r != nil && r.place != 0 && (r.Identity != e.Identity || r.Header != e.Header || !flat.Equal(r.State, e.State)) {
			c.unpark(r)
		}
	}
	to.Uint(countColumn, uint64(len(c.rows)-before))
	for _, r := range c.rows[before:] {
		to.Uint(idColumn, uint64(r.ID))
	}
}

func (c *outcomeCoder) readUnparked(from flat.Source) {
	readEach(from, countColumn, func() {
		if r := c.byID[sim.EntityID(from.Uint(idColumn))]; r != nil && r.place != 0 {
			c.unpark(r)
		} else {
			from.Fail(errRange)
		}
	})
}

func (c *outcomeCoder) write(to flat.Sink, o *Outcome) {
	if len(c.parked) > 0 {
		c.writeUnparked(to, o)
	}
	for _, r := range c.rows {
		r.next = nil
	}
	staying, fresh := 0, 0
	for i := range o.Entities {
		switch r := c.byID[o.Entities[i].ID]; {
		case r == nil || r.Identity != o.Entities[i].Identity:
			fresh++
		case r.place == 0:
			r.next = &o.Entities[i]
			staying++
		}
	}
	to.Uint(countColumn, uint64(len(c.rows)-staying))
	for i, r := range c.rows {
		if r.next == nil {
			to.Uint(countColumn, uint64(i))
		}
	}
	c.removeUnless(func(r *row) bool { return r.next != nil })
	to.Uint(countColumn, uint64(fresh))
	for i := range o.Entities {
		if e := &o.Entities[i]; c.byID[e.ID] == nil {
			c.identity.write(to, &e.Identity, nil)
			c.add(e.Identity).next = e
		}
	}
	for i, r := range c.rows {
		c.writeRow(to, r, i >= staying)
	}
	c.park()
	to.Uint(countColumn, uint64(len(o.Events)))
	for _, e := range o.Events {
		to.Uint(countColumn, uint64(e.Type))
		to.Uint(idColumn, uint64(e.On))
		writeWhole(to, c.events[e.Type], e.Value)
	}
}

func (c *outcomeCoder) writeRow(to flat.Sink, r *row, isNew bool) {
	var changes uint64
	if r.next.Header != r.Header {
		changes |= headerChanged
	}
	if !flat.Equal(r.next.State, r.State) {
		changes |= stateChanged
	}
	to.Uint(changedColumn, changes)
	if changes&headerChanged != 0 {
		c.header.write(to, &r.next.Header, &r.header)
	}
	if changes&stateChanged != 0 {
		c.states[r.Kind].Write(to, r.next.State, r.State, r.older)
	}
	r.Header, r.scratch = r.next.Header, append(r.scratch[:0], r.next.State...)
	r.advance(isNew)
}

// read fills in an outcome's events, and leaves its entities to [outcomeCoder.list].
func (c *outcomeCoder) read(from flat.Source, o *Outcome) {
	if len(c.parked) > 0 {
		c.readUnparked(from)
	}
	readEach(from, countColumn, func() {
		if at := readIndex(from, countColumn, len(c.rows)); from.Err() == nil {
			delete(c.byID, c.rows[at].ID)
		}
	})
	c.removeUnless(func(r *row) bool { return c.byID[r.ID] != nil })
	staying := len(c.rows)
	readEach(from, countColumn, func() {
		if who := c.readIdentity(from); c.byID[who.ID] != nil {
			from.Fail(errRange)
		} else if from.Err() == nil {
			c.add(who)
		}
	})
	o.Events = o.Events[:0]
	for i, r := range c.rows {
		c.readRow(from, r, i >= staying)
	}
	c.park()
	readEach(from, countColumn, func() {
		e := Event{Type: readIndex(from, countColumn, len(c.events)), On: sim.EntityID(from.Uint(idColumn))}
		if from.Err() == nil {
			e.Value = readWhole(from, c.events[e.Type])
			o.Events = append(o.Events, e)
		}
	})
}

// list fills in the entities of the outcome that was last read. They are good until the next is.
func (c *outcomeCoder) list(o *Outcome) {
	o.Entities = o.Entities[:0]
	for _, rows := range [...][]*row{c.rows, c.parked} {
		for _, r := range rows {
			o.Entities = append(o.Entities, r.Entity)
		}
	}
}

func (c *outcomeCoder) readRow(from flat.Source, r *row, isNew bool) {
	changes := from.Uint(changedColumn)
	if changes&headerChanged != 0 {
		r.Header = c.readHeader(from, &r.header)
	}
	if changes&stateChanged != 0 {
		r.scratch = c.states[r.Kind].Read(from, r.scratch[:0], r.State, r.older)
	} else {
		r.scratch = append(r.scratch[:0], r.State...)
	}
	r.advance(isNew)
}
