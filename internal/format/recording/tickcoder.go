package recording

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/flat"
)

// tickCoder writes or reads the tick chunks that follow a keyframe. It codes each input
// against its entity's last.
type tickCoder struct {
	*coders
	drivers map[sim.EntityID]*driver
	// first is the entity whose input came first in the last tick.
	first *driver
	// lastSighting is what the next sighting is coded against.
	lastSighting []float64
}

// driver is an entity that has had an input.
type driver struct {
	id   sim.EntityID
	kind int
	// next is the entity whose input came after its own, as it usually will again.
	next               *driver
	sight, last, spare []float64
}

func newTickCoder(c *coders) *tickCoder {
	return &tickCoder{coders: c, drivers: map[sim.EntityID]*driver{}}
}

// driver finds an entity, or starts it from zero.
func (c *tickCoder) driver(id sim.EntityID, kind int) *driver {
	d := c.drivers[id]
	if d == nil || d.kind != kind {
		d = &driver{id: id, kind: kind, last: append([]float64(nil), c.inputs[kind].Zero...)}
		c.drivers[id] = d
	}
	return d
}

func (c *tickCoder) write(w *bitSink, t *Tick) {
	c.writeEdits(w, &t.Before)
	w.Uint(countColumn, uint64(len(t.Visits)))
	for _, v := range t.Visits {
		w.Uint(countColumn, uint64(v.Act))
		c.member.write(w, &sim.Member{Player: v.Player}, nil)
		if v.Act == Sent {
			w.Uint(countColumn, uint64(v.Message))
			writeWhole(w, c.messages[v.Message], v.Value)
		}
	}
	c.writeEdits(w, &t.After)
	c.writeInputs(w, t.Inputs)
	w.Uint(countColumn, uint64(len(t.asked)))
	for _, s := range t.asked {
		drawn := t.Drawn[s]
		c.sighting.write(w, &s, &c.lastSighting)
		c.drawn.write(w, &drawn, nil)
	}
	c.writeTeams(w, t.Teams)
	w.Bool(t.Faulted)
	w.Bits(bytesColumn, t.Hash, 64)
	w.Bits(bytesColumn, uint64(t.Lifetimes), 32)
}

func (c *tickCoder) read(r *bitSource, t *Tick) {
	t.Before = c.readEdits(r)
	readEach(r, countColumn, func() {
		v := Visit{Act: Act(readIndex(r, countColumn, int(Sent)+1)), Player: c.member.read(r, nil).Player}
		if v.Act == Sent {
			if v.Message = readIndex(r, countColumn, len(c.messages)); r.Err() == nil {
				v.Value = readWhole(r, c.messages[v.Message])
			}
		}
		t.Visits = append(t.Visits, v)
	})
	t.After = c.readEdits(r)
	c.readInputs(r, t)
	readEach(r, countColumn, func() { t.Note(c.sighting.read(r, &c.lastSighting), c.drawn.read(r, nil)) })
	t.Teams = c.readTeams(r)
	t.Faulted, t.Hash, t.Lifetimes = r.Bool(), r.Bits(bytesColumn, 64), uint32(r.Bits(bytesColumn, 32))
}

func (c *tickCoder) writeEdits(to flat.Sink, e *Edits) {
	to.Uint(idColumn, uint64(e.LastID))
	to.Uint(countColumn, uint64(len(e.Removed)))
	for _, id := range e.Removed {
		to.Uint(idColumn, uint64(id))
	}
	to.Uint(countColumn, uint64(len(e.Changed)))
	for i := range e.Changed {
		edit := &e.Changed[i]
		c.identity.write(to, &edit.Identity, nil)
		c.header.write(to, &edit.Header, nil)
		c.sight.write(to, &edit.Sight, nil)
		writeWhole(to, c.states[edit.Kind], edit.State)
	}
	c.writeTeams(to, e.Teams)
}

func (c *tickCoder) readEdits(from flat.Source) (e Edits) {
	e.LastID = sim.EntityID(from.Uint(idColumn))
	readEach(from, countColumn, func() { e.Removed = append(e.Removed, sim.EntityID(from.Uint(idColumn))) })
	readEach(from, countColumn, func() {
		edit := Edit{Entity{Identity: c.readIdentity(from), Header: c.readHeader(from, nil)}, c.sight.read(from, nil)}
		if from.Err() == nil {
			edit.State = readWhole(from, c.states[edit.Kind])
			e.Changed = append(e.Changed, edit)
		}
	})
	e.Teams = c.readTeams(from)
	return e
}

func (c *tickCoder) writeTeams(to flat.Sink, teams []Assignment) {
	to.Uint(countColumn, uint64(len(teams)))
	for i := range teams {
		c.assignment.write(to, &teams[i], nil)
	}
}

func (c *tickCoder) readTeams(from flat.Source) (teams []Assignment) {
	if c.assignment != nil {
		readEach(from, countColumn, func() { teams = append(teams, c.assignment.read(from, nil)) })
	}
	return teams
}

// writeInputs names an entity only if it does not follow the same one as last time.
func (c *tickCoder) writeInputs(w *bitSink, inputs []Input) {
	w.Uint(countColumn, uint64(len(inputs)))
	expected := &c.first
	for i := range inputs {
		in := &inputs[i]
		d := c.driver(in.Entity, in.Kind)
		w.Bool(d == *expected)
		if d != *expected {
			w.Uint(idColumn, uint64(d.id))
			w.Uint(countColumn, uint64(d.kind))
		}
		*expected, expected = d, &d.next
		c.sight.write(w, &in.Sight, &d.sight)
		changed := !flat.Equal(in.Value, d.last)
		w.Bool(changed)
		if changed {
			c.inputs[d.kind].Write(w, in.Value, d.last, d.last)
			d.last = append(d.last[:0], in.Value...)
		}
	}
}

func (c *tickCoder) readInputs(r *bitSource, t *Tick) {
	expected := &c.first
	readEach(r, countColumn, func() {
		d := *expected
		if asBefore := r.Bool(); !asBefore {
			if id, kind := sim.EntityID(r.Uint(idColumn)), readIndex(r, countColumn, len(c.inputs)); r.Err() == nil {
				d = c.driver(id, kind)
			}
		}
		if d == nil {
			r.Fail(errRange)
			return
		}
		*expected, expected = d, &d.next
		sight := c.sight.read(r, &d.sight)
		if changed := r.Bool(); changed {
			d.last, d.spare = c.inputs[d.kind].Read(r, d.spare[:0], d.last, d.last), d.last
		}
		t.Inputs = append(t.Inputs, Input{d.id, d.kind, sight, d.last})
	})
}
