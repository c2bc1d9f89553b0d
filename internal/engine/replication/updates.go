package replication

import (
	"math/bits"
	"time"

	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// sleepAfter is how long an entity rests before observers stop being told so.
// Saying so costs a bit or two a tick, and waking it costs a whole state.
const sleepAfter = 3 * time.Second

// update is what a frame says about one entity, ready to be written.
type update struct {
	protocol.Entry
	body body
}

// prepare codes what there is to say about a slot on this tick, if anything, into u.
func (b *builder) prepare(u *update, c *Client, index int) bool {
	s := &c.view.slots[index]
	if s.bulk.underWay() && c.Link.Before(s.bulk.end) == 0 {
		s.bulk.end = link.Mark{}
		s.acknowledge(s.sent)
	}
	if s.track != nil && s.track.Secretive {
		s.align(c.viewer.Team, b.now)
	}
	u.Entry = protocol.Entry{Slot: index}
	switch {
	case s.phase == free || s.bulk.underWay():
		return false
	case s.phase == leaving:
		if b.awaitsRemoval(c, s) {
			return false
		}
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
	case s.form == wire.Observers && (s.asleep || s.changed() != b.now) && b.sleeps(s):
		return false
	case s.form == wire.Owner && b.leavesOut(c, s):
		return false
	case s.Interval > 1 && s.rests(b.now, uint32(c.viewer.Player)+uint32(index)):
		b.counts.Slowed++
		return false
	}
	if s.track.Abrupt.Sub(s.sent) > 1 {
		s.noteSettingOff()
	}
	ok := s.hasBaseline(b.now, b.ring)
	if !ok && s.hasOnlyBulk(b.now) {
		return b.followBulk(u, c, s)
	}
	if s.waking = s.waking && (s.stored == 0 || s.acked.Before(s.woke)); s.waking {
		u.Rested = b.now.Sub(s.woke) + 1
	}
	if !ok {
		u.Op, u.body = protocol.OpWhole, b.whole(c, s)
		return true
	}
	basis := s.basis(b.now, b.ring)
	u.Op, u.Basis = protocol.OpDelta, basis
	if s.form == wire.Owner {
		u.Basis.Trail = uint8(b.intervalOf(c, s) - 1) // for a client that interpolates it after all
		u.body = b.ownersDelta(c, s, basis)
		return true
	}
	u.body = b.observersState(c, s, u.Basis)
	return true
}

// prepareUsual is prepare for nearly all of a crowd: a lively entity, sent to an observer on
// every tick, whose delta has been coded for another. It reports false for any other.
func (b *builder) prepareUsual(u *update, s *slot, index int) bool {
	if s.phase != shown || s.form != wire.Observers || s.asleep || s.waking || s.Interval > 1 || s.bulk != nil {
		return false
	}
	t, now := s.track, b.now
	if t.Secretive || t.Mortal || now.Sub(t.Changed) > b.sleepAfter || now.Sub(s.sent) != 1 || !s.hasBaseline(now, b.ring) {
		return false
	}
	basis := s.basis(now, b.ring)
	kept := b.shared.find(basis, t.Turn)
	if kept != nil {
		u.Op, u.Basis, u.Rested, u.Slot, u.body = protocol.OpDelta, basis, 0, index, *kept
	}
	return kept != nil
}

// awaits reports whether a spawn that was sent can wait for its acknowledgement. That of an
// entity that never changes, rests, or ranks low, is repeated just enough to cover the link's
// loss, and when overdue. In a crowd such spawns would otherwise take most of the bytes.
func (b *builder) awaits(c *Client, s *slot) bool {
	patient := s.form == wire.Observers && (s.fixed() || s.Outranked || s.track.Forwarded) ||
		s.form == wire.Owner && b.marks(s)
	if !patient || s.sent.Before(s.since) || s.sent.Sub(s.since) < sim.Ticks(c.Link.Out.Cover()) {
		return false
	}
	return !b.overdue(c, s)
}

// awaitsRemoval is like awaits for an observer's removal. That goes in one frame more, since
// the entity is drawn until it arrives.
func (b *builder) awaitsRemoval(c *Client, s *slot) bool {
	return s.form == wire.Observers && bits.OnesCount64(s.told) >= c.Link.Out.Cover()+2 && !b.overdue(c, s)
}

// overdue reports whether a slot's last update should have been acknowledged by now.
func (b *builder) overdue(c *Client, s *slot) bool {
	return b.now.Sub(s.sent) >= b.rate.Ticks(c.Link.RTT+2*c.Link.Jitter)+3
}

// noteSettingOff wakes an entity that was last sent at rest and has set off some ticks later.
// The client would otherwise blend across those ticks, and draw it creeping before it moves.
func (s *slot) noteSettingOff() {
	t := s.track
	lastAtRest := t.SetOff.Add(-1)
	if s.form != wire.Observers || s.waking || s.bulk != nil || s.sent.Before(t.Stopped) || !lastAtRest.After(s.sent) {
		return
	}
	s.waking, s.woke = true, t.SetOff
	s.fillIn(lastAtRest)
}

// sleeps reports whether the client can be left to hold an entity still. For that
// its two newest states must both show the rest, or it would extrapolate.
func (b *builder) sleeps(s *slot) bool {
	switch t, changed := s.track, s.changed(); {
	case s.asleep && changed.After(s.sent):
		s.asleep, s.waking, s.woke = false, true, changed
		if t.SetOff.After(s.sent) && t.SetOff.Before(s.woke) { // on a tick that had no frame
			s.woke = t.SetOff
		}
		s.fillIn(s.woke.Add(-1))
	case s.asleep, s.bulk != nil: // waking would cost another transfer
	case s.fixed():
		s.asleep = s.stored != 0
	case t.Mortal || b.now.Sub(changed) > b.sleepAfter:
		s.asleep = s.holdsTwoSince(changed, b.ring)
	}
	return s.asleep
}

func (b *builder) spawn(c *Client, s *slot) *wire.Writer {
	t, block := s.track, &b.block
	block.Reset()
	spawn := protocol.Spawn{ID: t.Entity.ID, Kind: t.Entity.Kind, Form: s.form, Age: b.scene.World.AgeOf(t.Entity, b.now)}
	spawn.Write(block)
	whole := b.whole(c, s)
	whole.appendTo(block)

	w := b.arena.next()
	w.Uint(uint64(block.Len()))
	w.Append(block)
	return w
}

// whole codes a state with no baseline.
func (b *builder) whole(c *Client, s *slot) body {
	if s.form == wire.Observers {
		return b.observersState(c, s, protocol.Basis{})
	}
	w := b.arena.next()
	b.state(w, c, s, protocol.Baselines{})
	return bodyOf(w)
}

// observersState codes a state in the observers' form against a basis, or whole for the zero one.
func (b *builder) observersState(c *Client, s *slot, basis protocol.Basis) body {
	deltas := &b.shared
	if s.allied {
		deltas = &b.allied
	}
	if kept := deltas.find(basis, s.track.Turn); kept != nil {
		return *kept
	}
	return b.sharedDelta(deltas, c, s, basis)
}

// ownersDelta codes a state in the owner's form against a basis. That of a forwarded entity
// is shared, unless its trailer is for this client alone.
func (b *builder) ownersDelta(c *Client, s *slot, basis protocol.Basis) body {
	if t := s.track; !t.Forwarded || t.Driver == c.viewer.Player || c.Explains || s.bulk != nil {
		base := b.baselines(s, basis)
		w := b.arena.next()
		b.state(w, c, s, base)
		return bodyOf(w)
	}
	if kept := b.forwarded.find(basis, s.track.Turn); kept != nil {
		return *kept
	}
	return b.sharedDelta(&b.forwarded, c, s, basis)
}

// sharedDelta codes a state against a basis, for all the clients that have that basis.
func (b *builder) sharedDelta(deltas *sharedDeltas, c *Client, s *slot, basis protocol.Basis) body {
	base := b.baselines(s, basis)
	w := deltas.arena.next()
	b.state(w, c, s, base)
	return deltas.keep(w, basis, s.track.Turn, b.scene.Turns)
}

// baselines returns the states that a basis names.
func (b *builder) baselines(s *slot, basis protocol.Basis) protocol.Baselines {
	if basis.Age == 0 {
		return protocol.Baselines{}
	}
	base, _ := basis.Find(s.history(), b.now)
	last := b.now.Add(-sim.Ticks(basis.Age))
	base.Last, base.Older = base.Last.Dated(last, &b.dated[1]), base.Older.Dated(last.Add(-sim.Ticks(basis.Span)), &b.dated[2])
	return base // the tick of the far one is not asked for
}

func (b *builder) state(w *wire.Writer, c *Client, s *slot, base protocol.Baselines) {
	t, now := s.track, b.now
	snapshot := s.history().At(now).Dated(now, &b.dated[0])
	b.counts.Coded++
	b.coder.WriteState(w, t.Entity.Kind, snapshot, base, s.form)
	if s.form != wire.Owner {
		return
	}

	trailer := protocol.Trailer{Rests: b.marks(s)}
	unheard := sim.Ticks(1) // the ticks that the client may know nothing of
	if s.stored != 0 {
		unheard = min(now.Sub(s.acked), protocol.MaxForwarded)
	}
	if base.Last != nil && c.Schedule.Turn(uint64(uint32(now.Sub(b.scene.World.Setup().Start))+uint32(t.Index)), uint64(b.rate)) {
		trailer.HasChecksum, trailer.Checksum = true, uint32(sim.Checksum(&b.sum, snapshot, wire.Owner))
	}
	if c.Explains && t.Entity.Watch != nil {
		trailer.Summary = t.Summary
	}
	for t.Driver != c.viewer.Player || t.Entity.Policy == sim.Relay {
		if trailer.Inputs == int(unheard) || t.Ran.At(now.Add(-sim.Ticks(trailer.Inputs))) == nil {
			break
		}
		trailer.Inputs++
	}
	trailer.Write(w, t.Entity.Kind)

	var last sim.Baseline
	for age := trailer.Inputs - 1; age >= 0; age-- {
		input := t.Ran.At(now.Add(-sim.Ticks(age))).Value
		input.Encode(w, last, wire.Owner)
		last = sim.Baseline{Last: input, Age: 1}
	}
}
