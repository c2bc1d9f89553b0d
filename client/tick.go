package client

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// pass is the purpose for which a tick is run.
type pass uint8

const (
	// live is the first prediction of a tick.
	live pass = iota
	// replay predicts it again after a rollback.
	replay
	// relay steps only Relay entities, and leaves the prediction as it is.
	relay
)

// run runs the tick that the world has begun.
func (c *Client) run(p pass) {
	w := c.world
	t := w.Tick()
	for _, e := range c.entities {
		e.Mode = c.modeOf(e, t, p)
		if e.Mode&sim.Live != 0 {
			c.loadInput(e, t)
		}
	}
	w.Simulate()
	for _, e := range c.entities {
		switch {
		case !e.inUse() || e.role == sim.Interpolated:
			continue
		case e.Mode&sim.Live == 0:
			c.load(e, c.restingTick(e, t, p)) // undoes whatever others did to it
		default:
			if p == live {
				c.workOff(e)
			}
			saved := w.Save(e.Entity)
			w.SaveOutside(e.Entity, saved)
			c.takeNote(e, saved)
			if e.Mode&sim.Verified != 0 {
				e.ran = sim.Later(e.ran, t)
			}
		}
		if p != live {
			c.applyVerified(e, t, p)
		}
	}
	if p != relay {
		c.saves.Save(w, c.depth())
	}
	w.Post()
}

// modeOf says how an entity takes part in tick t.
func (c *Client) modeOf(e *entity, t sim.Tick, p pass) sim.Mode {
	var steps bool
	switch {
	case !e.inUse() || e.role == sim.Interpolated:
	case e.role == sim.Relay:
		steps = p != live && t == e.ran.Add(1) && !t.After(e.newest)
	case e.role == sim.Soft && e.prediction != missing:
		steps = p == live
	default:
		steps = p != relay
	}
	switch {
	case !steps:
		return 0
	case p == live || !e.confirmed() || t.After(e.newest):
		return sim.Live
	case !t.After(e.ran):
		return sim.Live | sim.Verified
	case e.Observed.At(t) == nil:
		return sim.Live | sim.Verified | sim.FirstVerified | sim.CatchingUp
	}
	return sim.Live | sim.Verified | sim.FirstVerified
}

// restingTick returns the tick at which an entity stands while others run tick t.
func (c *Client) restingTick(e *entity, t sim.Tick, p pass) sim.Tick {
	switch {
	case e.role == sim.Relay:
		return e.ran
	case e.role == sim.Soft && e.prediction != missing && p != live:
		return c.tick
	}
	return t
}

// load makes what an entity was predicted to be on tick t its present.
func (c *Client) load(e *entity, t sim.Tick) {
	s := e.Simulated.At(t)
	if s == nil {
		e.Alive = false
		return
	}
	e.Load(s)
	c.world.RestoreOutside(e.Entity, s)
}

// restore puts every simulated entity back to the end of tick t.
func (c *Client) restore(t sim.Tick, p pass) {
	c.world.Begin(t, t != c.tick)
	c.saves.Restore(c.world)
	for _, e := range c.entities {
		if e.inUse() && e.role != sim.Interpolated {
			if e.role != sim.Soft || e.prediction == missing {
				c.load(e, c.restingTick(e, t, p))
			}
			c.applyVerified(e, t, p)
		}
	}
}

// applyVerified replaces an entity's state at the end of tick t with the server's, if
// there is one for that tick. A Soft entity is eased towards it instead.
func (c *Client) applyVerified(e *entity, t sim.Tick, p pass) {
	if e.role == sim.Relay && t.Before(e.ran) || e.role != sim.Relay && p == relay {
		return
	}
	if e.goneBy(t) {
		if s := e.Simulated.At(c.restingTick(e, t, p)); s != nil {
			s.Alive = false
		}
		e.Alive = false
		return
	}
	if t.After(e.newest) {
		return
	}
	verified, predicted := e.Observed.At(t), e.Simulated.At(t)
	if verified == nil || !verified.Alive || t.Before(e.formed) || e.role == sim.Soft && e.prediction != missing {
		return
	}
	if e.role == sim.Relay {
		e.ran = t
	}
	if predicted != nil && predicted.Alive && e.Alive && sim.Same(predicted, verified, wire.Owner) {
		return
	}
	e.Load(verified)
	c.world.RestoreOutside(e.Entity, predicted)
	c.world.SaveOutside(e.Entity, e.Simulated.Put(t, e.Header, e.State))
}
