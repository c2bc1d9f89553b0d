package client

import (
	"math"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// received is which frames have come. Each input says how it stood when the view was drawn,
// so that the server blends across the same gaps.
type received struct {
	newest optionalTick
	// lost is as in [sim.Received].
	lost uint64
}

// add notes that the frame of tick t has come.
func (r *received) add(t sim.Tick, schedule protocol.Schedule) {
	ahead := t.Sub(r.newest.tick)
	if !r.newest.set {
		ahead = 0
	}
	for age := range min(ahead, 64) {
		passed := t.Add(-age)
		r.lost &^= sim.LostBit(passed)
		if schedule.Due(passed) {
			r.lost |= sim.LostBit(passed)
		}
	}
	if ahead > -64 {
		r.lost &^= sim.LostBit(t)
	}
	r.newest.raise(t)
}

// screen is what a player is looking at.
type screen struct {
	moment
	from received
}

// sight describes the screen for the input of a tick that has no one-shot action.
func (s screen) sight(stamp sim.Tick) sim.Sight {
	sight := sim.Sight{View: sim.OffsetOf(stamp, s.view), Predicted: sim.Present().Predicted}
	if newest := s.from.newest; newest.set {
		sight.Received = sim.Received{Behind: uint8(min(max(stamp.Sub(newest.tick), 1), math.MaxUint8)), Lost: s.from.lost}
	}
	return sight
}

// shown returns what is on the screen, or for a client that does not draw, what
// would be.
func (c *Client) shown() screen {
	switch v := &c.view; {
	case v.drawn && c.now-v.drawnAt < hitch:
		return screen{moment{v.Time, v.Predicted}, v.from}
	case !c.clock.started:
		return screen{moment{sim.Time{Tick: c.frames.newest}, sim.Time{Tick: c.tick}}, c.frames.received}
	}
	return screen{c.clock.moment(), c.frames.received}
}
