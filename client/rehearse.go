package client

import "github.com/foretick/foretick/internal/engine/sim"

// rehearse runs a stretch of ticks from the stored predictions, lets done see the
// result, and puts the world back to the end of tick back. It saves nothing and
// raises no events, so sound rules give the same result each time.
func (c *Client) rehearse(s stretch, back sim.Tick, done func()) {
	w := c.world
	c.rehearsing = true
	c.standAt(s.from, true)
	for t := s.from.Add(1); !t.After(s.to); t = t.Add(1) {
		w.Begin(t, true)
		for _, e := range c.entities {
			e.Mode = c.modeOf(e, t, live)
			if e.Mode&sim.Live != 0 {
				c.loadInput(e, t)
			} else if e.inUse() {
				w.Use(e.Entity)
			}
		}
		w.Simulate()
		for _, e := range c.entities {
			if e.Mode&sim.Live != 0 && e.Alive {
				sim.Must(e.State.Quantize(nil))
			}
		}
	}
	done()
	c.standAt(back, false)
	c.rehearsing = false
}

// standAt loads what every simulated entity was predicted to be on tick t.
func (c *Client) standAt(t sim.Tick, replaying bool) {
	c.world.Begin(t, replaying)
	c.saves.Restore(c.world)
	for _, e := range c.entities {
		if e.inUse() && e.role != sim.Interpolated {
			c.load(e, c.restingTick(e, t, live))
		}
	}
}

// offerRehearsals lets the sync test run the tick that has been begun, as often
// as it likes, before it is predicted.
func (c *Client) offerRehearsals() {
	if c.tap.Predicting == nil {
		return
	}
	before := c.tick.Add(-1)
	c.tap.Predicting(func() { c.rehearse(stretch{before, c.tick}, before, func() {}) })
	c.world.Begin(c.tick, false)
}
