package server

import (
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// sleepAfter is how long an entity rests before observers stop being told so.
// Saying so costs three bits a tick, and waking it costs a whole state.
const sleepAfter = 3 * time.Second

// update is a record that is ready to go into a frame.
type update struct {
	protocol.Record
	body body
}

// prepare codes what there is to say about a slot on this tick, if anything, into u.
func (b *builder) prepare(u *update, c *Conn, index int) bool {
	s := &c.view.slots[index]
	if s.bulk.underWay() && s.bulk.end <= c.link.Delivered() {
		s.bulk.end = 0
		s.acknowledge(s.sent)
	}
	u.Slot = index
	switch {
	case s.phase == free || s.bulk.underWay():
		return false
	case s.phase == leaving:
		w := b.arena.next()
		w.Uint(uint64(b.now.Sub(s.since)))
		u.Op, u.body = protocol.OpRemove, bodyOf(w)
		return true
	case s.phase == spawning:
		if b.awaits(c, s) {
			return false
		}
		u.Op, u.body = protocol.OpSpawn, bodyOf(b.spawn(c, s))
		return true
	case s.form == wire.Observers && (s.asleep || s.track.changed != b.now) && b.sleeps(s):
		return false
	case s.interval > 1 && s.rests(b.now, uint32(c.player.ID)+uint32(index)):
		b.counts.slowed++
		return false
	}
	basis, ok := s.basis(b.now, b.ring)
	if !ok && s.hasOnlyBulk(b.now) {
		return b.followBulk(u, c, s)
	}
	if s.waking = s.waking && (s.stored == 0 || s.acked.Before(s.woke)); !ok || s.waking {
		u.Op, u.body = protocol.OpWhole, bodyOf(b.whole(c, s))
		return true
	}
	u.Op, u.Basis = protocol.OpDelta, basis
	if table := b.shared.table(basis); s.form == wire.Observers && table != nil && table[s.track.index].run == b.shared.run {
		u.body = table[s.track.index]
	} else {
		u.body = b.delta(c, s, basis)
	}
	return true
}

// awaits reports whether a spawn that was sent can wait for its acknowledgement. That of an
// entity that never changes, or ranks low, is repeated just enough to cover the link's
// loss, and when overdue. In a crowd such spawns would otherwise take most of the bytes.
func (b *builder) awaits(c *Conn, s *slot) bool {
	patient := s.form == wire.Observers && (s.track.fixed() || s.outranked)
	if !patient || s.sent.Before(s.since) || s.sent.Sub(s.since) < sim.Ticks(c.link.Out.Cover()) {
		return false
	}
	return b.now.Sub(s.sent) < b.server.rate.Ticks(c.link.RTT+2*c.link.Jitter)+3
}

// sleeps reports whether the client can be left to hold an entity still. For that
// its two newest states must both show the rest, or it would extrapolate.
func (b *builder) sleeps(s *slot) bool {
	switch t := s.track; {
	case s.asleep && t.changed.After(s.sent):
		s.asleep, s.waking, s.woke = false, true, t.changed
	case s.asleep, s.bulk != nil: // waking would cost another transfer
	case t.fixed():
		s.asleep = s.stored != 0
	case t.mortal || b.now.Sub(t.changed) > b.sleepAfter:
		older, ok := s.basis(s.acked.Add(1), b.ring)
		s.asleep = ok && older.Span > 0 && !s.acked.Add(-sim.Ticks(older.Span)).Before(t.changed)
	}
	return s.asleep
}

func (b *builder) spawn(c *Conn, s *slot) *wire.Writer {
	t, block := s.track, &b.block
	block.Reset()
	spawn := protocol.Spawn{ID: t.ID, Kind: t.Kind, Form: s.form, Age: b.now.Sub(t.Born)}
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
		rested = b.now.Sub(s.woke) + 1
	}
	w.Uint(uint64(rested))
	b.state(w, c, s, protocol.Baselines{})
	return w
}

// delta codes a state against a basis. Observers that share a basis share the bits.
func (b *builder) delta(c *Conn, s *slot, basis protocol.Basis) body {
	base, _ := basis.Find(s.track.history(s.form), b.now)
	if s.form == wire.Owner {
		w := b.arena.next()
		b.state(w, c, s, base)
		return bodyOf(w)
	}
	w := b.shared.arena.next()
	b.state(w, c, s, base)
	return b.shared.keep(w, basis, s.track.index, len(b.server.tracks))
}

func (b *builder) state(w *wire.Writer, c *Conn, s *slot, base protocol.Baselines) {
	t, now := s.track, b.now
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
	trailer.Account = c.accountOf(t.Entity)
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
