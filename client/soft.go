package client

import (
	"iter"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// workOffTime is how long a Soft entity takes over an error.
const workOffTime = 130 * time.Millisecond

// amend changes an entity's present and every prediction after its newest verified
// tick. Were those left, the next frames would report the same error again, and the
// correction would swing to and fro.
func (c *Client) amend(e *entity, change func(state sim.Value)) {
	apply := func(state sim.Value) {
		change(state)
		sim.Must(state.Quantize(nil))
	}
	for s := range c.unverified(e) {
		apply(s.State)
	}
	apply(e.State)
}

// unverified returns an entity's predictions after its newest verified tick.
func (c *Client) unverified(e *entity) iter.Seq[*sim.Snapshot] {
	return func(yield func(*sim.Snapshot) bool) {
		for age := range min(c.tick.Sub(e.newest), sim.Ticks(c.depth())) {
			if s := e.Simulated.At(c.tick.Add(-age)); s != nil && !yield(s) {
				return
			}
		}
	}
}

// nudge mends a difference within tolerance by adding it on, with no replay.
func (c *Client) nudge(e *entity, predicted, verified *sim.Snapshot) {
	c.stats.SoftCorrections++
	c.amend(e, func(state sim.Value) { state.Shift(predicted.State, verified.State, 1) })
	predicted.State.Set(verified.State)
	c.world.RestoreOutside(e.Entity, e.Simulated.At(c.tick))
}

// absorb notes the error of a Soft entity, to be worked off. What cannot be eased,
// such as a flag or a teleport, is taken from the server at once.
func (c *Client) absorb(e *entity, predicted, verified *sim.Snapshot, same bool) {
	e.softTicks = 0
	if same {
		return
	}
	c.stats.SoftCorrections++
	e.soft.set(e.Kind.State, predicted.State, verified.State)
	if predicted.Teleports == verified.Teleports {
		e.softTicks = int(c.rate.Ticks(workOffTime))
	} else {
		c.amend(e, func(state sim.Value) { state.Set(verified.State) })
	}

	eased := c.scratch[e.Kind.Index].State
	eased.Set(predicted.State)
	eased.Shift(predicted.State, verified.State, 1)
	sim.Must(eased.Quantize(nil))
	if !eased.Equal(verified.State, wire.Owner) {
		c.amend(e, func(state sim.Value) {
			eased.Set(verified.State)
			eased.Shift(verified.State, state, 1)
			state.Set(eased)
		})
	}
	if predicted.Header != verified.Header {
		for s := range c.unverified(e) {
			s.Header = verified.Header
		}
		e.Header = verified.Header
	}
	if s := e.Simulated.At(c.tick); s != nil {
		s.Header = e.Header
		s.State.Set(e.State)
	}
}

// workOff applies this tick's share of a Soft entity's error. A share so small
// that rounding would swallow it is replaced by all that is left.
func (c *Client) workOff(e *entity) {
	if e.softTicks == 0 {
		return
	}
	share := 1 / float64(c.rate.Ticks(workOffTime))
	trial := c.scratch[e.Kind.Index].State
	trial.Set(e.soft.from)
	trial.Shift(e.soft.from, e.soft.to, share)
	sim.Must(trial.Quantize(nil))
	if trial.Equal(e.soft.from, wire.Owner) {
		share, e.softTicks = share*float64(e.softTicks), 1
	}
	e.softTicks--
	c.amend(e, func(state sim.Value) { state.Shift(e.soft.from, e.soft.to, share) })
	c.world.RestoreOutside(e.Entity, nil)
	e.drawing.jumped = true
}
