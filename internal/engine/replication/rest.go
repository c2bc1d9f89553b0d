package replication

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// A client may wrongly predict that an entity at rest is disturbed, and only the server can
// tell it otherwise. So a forwarded entity is left out of frames by agreement. A state that
// has not changed for a while is marked as resting, and once that is acknowledged, silence
// means that it still holds. A frame is exhaustive if its silence can be trusted: every
// resting entity that has changed since is in it.

// restAfter is the number of ticks for which a state must have held to be marked.
const restAfter = 4

// rest is what a client has been told of a forwarded entity's rest.
type rest struct {
	// marked means that the states sent from the tick since to the tick until were marked,
	// and again that the client may have held a mark of an earlier rest when they began.
	marked, again bool
	since, until  sim.Tick
}

// mayHoldMark reports whether the client's newest state may be a marked one.
func (s *slot) mayHoldMark() bool {
	return s.rest.marked && (s.stored == 0 || !s.acked.After(s.rest.until))
}

// mayMislead reports whether the client may hold a marked state that is out of date.
func (s *slot) mayMislead() bool {
	if s.track == nil || !s.mayHoldMark() || s.stored != 0 && !s.acked.Before(s.track.Stirred) {
		return false
	}
	return s.rest.again || s.track.Stirred.After(s.rest.until)
}

// marks reports whether the entity's state is marked as resting on this tick.
func (b *builder) marks(s *slot) bool {
	return s.track.Forwarded && s.bulk == nil && b.now.Sub(s.track.Stirred) >= restAfter
}

// leavesOut reports whether a frame says nothing of an entity in the owner's form, because
// it rests or because this is not its turn.
func (b *builder) leavesOut(c *Client, s *slot) bool {
	t, r := s.track, &s.rest
	if !t.Forwarded {
		return false
	}
	if s.asleep && t.Stirred.After(r.until) {
		s.asleep, s.waking, s.woke = false, true, t.Stirred
	}
	// The view needs two states of the rest, or it would extrapolate the last move.
	if !s.asleep && r.marked && t.Stirred.Before(r.since) {
		s.asleep = !s.acked.Before(r.since) && s.holdsTwoSince(t.Stirred, b.ring)
	}
	if s.asleep {
		return true
	}
	// Every entity of a kind has its turn on the same ticks, so that those which touch are
	// corrected together.
	if interval := b.intervalOf(c, s); interval > 1 && !c.Schedule.Turn(b.scene.Ticks, uint64(interval)) {
		b.counts.Slowed++
		return true
	}
	return false
}

// intervalOf returns the ticks between the states of a forwarded entity.
func (b *builder) intervalOf(c *Client, s *slot) sim.Ticks {
	t := s.track
	if k := t.Entity.Kind; k.Interval > 0 && t.Owner != c.viewer.Player && t.Driver != c.viewer.Player {
		return min(b.rate.Ticks(k.Interval), maxInterval)
	}
	return 1
}

// maxInterval is as many inputs as one state forwards.
const maxInterval = protocol.MaxForwarded

// noteRest follows a state that is being sent in the owner's form.
func (b *builder) noteRest(s *slot) {
	if s.track == nil || !b.marks(s) {
		return
	}
	if r := &s.rest; !r.marked || !s.track.Stirred.Before(r.since) {
		*r = rest{marked: true, again: s.mayHoldMark(), since: b.now}
	}
	s.rest.until = b.now
}

// exhaustive reports whether the frame that is being sent can be taken to say that the
// entities which it leaves out still rest.
func (b *builder) exhaustive(c *Client) bool {
	if !c.view.forwarded {
		return true
	}
	for i := range c.view.slots {
		if s := &c.view.slots[i]; (s.sent != b.now || s.bulk.underWay()) && s.mayMislead() {
			return false
		}
	}
	return true
}
