package replication

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// sends is the ticks on which a client was lately sent an entity.
type sends struct {
	// entered is the tick on which the entity came into view.
	entered sim.Tick
	// sent is the tick of the last update, or else the one before the slot's phase began.
	sent sim.Tick
	// told has a bit for each recent update: bit i stands for the tick i before sent.
	told uint64
}

// departure is an entity that has left a view.
type departure struct {
	id   sim.EntityID
	left sim.Tick
	sends
}

// Drawn works out how the client drew an entity between tick t and the next, from some
// of the frames that it was sent.
func (c *Client) Drawn(w *sim.World, id sim.EntityID, t sim.Tick, frames sim.Received) sim.Drawn {
	// Until it hears of a departure, a client goes on drawing the entity.
	heard := w.Tick().Add(-sim.Ticks(frames.Behind))
	s, ok := c.view.sendsAt(id, t, heard)
	if !ok {
		return sim.Drawn{Hidden: true}
	}
	rate := w.Setup().Rate
	drawn, ok := sim.DrawnFrom(func(t sim.Tick) bool { return s.has(t, c.Schedule) && w.Had(frames, t) }, t, rate)
	// A newcomer that is still waiting for room in the budget has not been drawn.
	drawn.Hidden = !ok && t.Sub(s.entered) < rate.LongestGap()
	return drawn
}

// sendsAt finds the stay in the view during which a client drew an entity on tick t, if it
// had heard nothing of the ticks after another.
func (v *view) sendsAt(id sim.EntityID, t, heard sim.Tick) (sends, bool) {
	if at, ok := v.find(id); ok {
		if s := &v.slots[at]; s.track != nil && !t.Before(s.entered) {
			return s.sends, true
		}
	}
	for _, d := range v.departed {
		if d.id == id && !t.Before(d.entered) && sim.Earlier(t, heard).Before(d.left) {
			return d.sends, true
		}
	}
	return sends{}, false
}

// has reports whether the state of tick t was sent. Beyond the ticks that it remembers, it
// takes every frame to have had one.
func (s sends) has(t sim.Tick, frames protocol.Schedule) bool {
	age := s.sent.Sub(t)
	if age >= 64 {
		return frames.Due(t) && !t.Before(s.entered)
	}
	return age >= 0 && s.told>>age&1 == 1
}

// fillIn notes a tick that the client will fill in with the state that it holds, so that a
// shot is judged as if that tick had been sent.
func (s *sends) fillIn(t sim.Tick) {
	if t.After(s.sent) {
		s.told, s.sent = s.told<<uint32(t.Sub(s.sent))|1, t
	}
}
