package server

import (
	"time"

	"github.com/foretick/foretick/internal/protocol"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/wire"
)

// sleepAfter is how long an entity rests before observers stop being told so.
// Saying so costs three bits a tick, and waking it costs a whole state.
const sleepAfter = 3 * time.Second

// update is a record that is ready to go into a frame.
type update struct {
	protocol.Record
	body *wire.Writer
	// urgent updates are sent whatever the budget.
	urgent bool
}

// prepare codes what there is to say about a slot on this tick, if anything.
func (b *builder) prepare(c *Conn, index int) (update, bool) {
	s, now := &c.view.slots[index], b.server.world.Tick()
	u := update{Record: protocol.Record{Slot: index}}
	if s.bulk > 0 && s.bulk <= c.link.Delivered() {
		s.bulk = 0
		s.acknowledge(s.bulkTick)
	}
	switch {
	case s.phase == free || s.bulk > 0:
		return u, false
	case s.phase == leaving:
		u.Op, u.body, u.urgent = protocol.OpRemove, b.arena.next(), true
		u.body.Uint(uint64(now.Sub(s.left)))
		return u, true
	case s.phase == spawning:
		u.Op, u.body = protocol.OpSpawn, b.spawn(c, s)
	case s.form == wire.Observers && b.sleeps(s, now):
		return u, false
	default:
		var ok bool
		if u.Basis, ok = s.basis(now, b.server.depth); ok && !s.waking {
			u.Op, u.body = protocol.OpDelta, b.delta(c, s, u.Basis)
		} else {
			u.Op, u.body = protocol.OpWhole, b.whole(c, s)
		}
	}
	u.urgent = s.form == wire.Owner && s.track.Driver == c.player.ID && !s.track.Kind.Input.Empty
	return u, true
}

// sleeps reports whether the client can be left to hold an entity still. For that
// its two newest states must both show the rest, or it would extrapolate.
func (b *builder) sleeps(s *slot, now sim.Tick) bool {
	t := s.track
	if t.changed == now {
		if s.asleep {
			s.asleep, s.waking, s.woke = false, true, now
		}
	} else if !s.asleep && (t.Mortal || now.Sub(t.changed) > b.server.rate.Ticks(sleepAfter)) {
		older, ok := s.basis(s.acked.Add(1), b.server.depth)
		s.asleep = ok && older.Span > 0 && !s.acked.Add(-sim.Ticks(older.Span)).Before(t.changed)
	}
	if s.waking && s.stored != 0 && !s.acked.Before(s.woke) {
		s.waking = false
	}
	return s.asleep
}

func (b *builder) spawn(c *Conn, s *slot) *wire.Writer {
	t, block := s.track, &b.block
	block.Reset()
	spawn := protocol.Spawn{ID: t.ID, Kind: t.Kind, Form: s.form, Age: b.server.world.Tick().Sub(t.Born)}
	spawn.Write(block)
	b.state(block, c, s, protocol.Baselines{})

	w := b.arena.next()
	w.Uint(uint64(block.Len()))
	w.Append(block)
	return w
}

// whole codes a state with no baseline. It opens with how many ticks ago the
// entity was last at rest, if it is waking, so that the view knows when it set off.
func (b *builder) whole(c *Conn, s *slot) *wire.Writer {
	w, rested := b.arena.next(), sim.Ticks(0)
	if s.waking {
		rested = b.server.world.Tick().Sub(s.woke) + 1
	}
	w.Uint(uint64(rested))
	b.state(w, c, s, protocol.Baselines{})
	return w
}

// delta codes a state against a basis. Observers that share a basis share the bits.
func (b *builder) delta(c *Conn, s *slot, basis protocol.Basis) *wire.Writer {
	var w *wire.Writer
	now := b.server.world.Tick()
	if s.form == wire.Owner {
		w = b.arena.next()
	} else if w = b.shared.find(s.track.Index, basis, now); w.Len() > 0 {
		return w
	}
	base, _ := basis.Find(s.track.history(s.form), now)
	b.state(w, c, s, base)
	return w
}

func (b *builder) state(w *wire.Writer, c *Conn, s *slot, base protocol.Baselines) {
	t, now := s.track, b.server.world.Tick()
	snapshot := t.history(s.form).At(now)
	protocol.WriteState(w, snapshot, base, s.form)
	if s.form != wire.Owner {
		return
	}

	var trailer protocol.Trailer
	unheard := sim.Ticks(1) // the ticks that the client may know nothing of
	if s.stored != 0 {
		unheard = min(now.Sub(s.acked), protocol.MaxForwarded)
	}
	if base.Last != nil && (uint32(now.Sub(b.server.config.StartTick))+uint32(t.Index))%uint32(b.server.rate) == 0 {
		trailer.HasChecksum, trailer.Checksum = true, uint32(sim.Checksum(&b.sum, snapshot, wire.Owner))
	}
	if age := now.Sub(t.inbox.guessed); t.inbox.hasGuessed && age >= 0 && age < unheard {
		trailer.Guessed = age + 1
	}
	for t.Driver != c.player.ID || t.Policy == sim.Relay {
		if trailer.Inputs == int(unheard) || t.ran.At(now.Add(-sim.Ticks(trailer.Inputs))) == nil {
			break
		}
		trailer.Inputs++
	}
	trailer.Write(w, t.Kind)

	var last sim.Baseline
	for age := trailer.Inputs - 1; age >= 0; age-- {
		input := t.ran.At(now.Add(-sim.Ticks(age))).Value
		input.Encode(w, last, wire.Owner)
		last = sim.Baseline{Last: input, Age: 1}
	}
}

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

// sharedDeltas remembers the deltas coded for observers on this tick.
type sharedDeltas struct {
	tick  sim.Tick
	arena arena
	// newest holds, for each entity, one more than the place of its last entry.
	newest  []int32
	entries []sharedDelta
}

type sharedDelta struct {
	age, span uint16
	previous  int32
	body      *wire.Writer
}

// find returns the writer of an entity's delta, which is empty the first time.
func (d *sharedDeltas) find(entity int, basis protocol.Basis, now sim.Tick) *wire.Writer {
	if d.tick != now {
		d.tick, d.arena.used, d.entries = now, 0, d.entries[:0]
		clear(d.newest)
	}
	for len(d.newest) <= entity {
		d.newest = append(d.newest, 0)
	}
	for at := d.newest[entity]; at > 0; at = d.entries[at-1].previous {
		if e := &d.entries[at-1]; e.age == basis.Age && e.span == basis.Span {
			return e.body
		}
	}
	body := d.arena.next()
	d.entries = append(d.entries, sharedDelta{basis.Age, basis.Span, d.newest[entity], body})
	d.newest[entity] = int32(len(d.entries))
	return body
}
