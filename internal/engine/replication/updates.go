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
	usual := &b.usual
	if s.acked != usual.acked || s.stored != usual.stored || s.Trail != usual.basis.Trail || usual.table == nil {
		usual.acked, usual.stored, usual.basis = s.acked, s.stored, s.basis(now, b.ring)
		usual.table = b.shared.table(usual.basis)
	}
	kept := cellOf(usual.table, t.Turn)
	if kept != 0 {
		u.Op, u.Basis, u.Rested, u.Slot, u.body = protocol.OpDelta, usual.basis, 0, index, b.shared.body(kept)
	}
	return kept != 0
}

// usualBasis is the basis of the last usual update, and its table of shared deltas. Most of a
// client's slots have been acknowledged alike, so it serves for the next too.
type usualBasis struct {
	acked  sim.Tick
	stored uint32
	basis  protocol.Basis
	table  []cell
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
