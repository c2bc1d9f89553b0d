package client

import (
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
)

// starved is how long a client goes on predicting with no word from the server.
// It bounds the pause that follows if the server turns out to have been frozen.
const starved = 750 * time.Millisecond

// advance takes in the newest frames and predicts the ticks that are due. It
// returns how many it ran.
func (c *Client) advance(elapsed time.Duration) (ran int) {
	k, f := &c.clock, &c.frames
	if !k.started && len(k.up.samples) < 3 {
		return 0
	}
	c.status = Synchronised
	if f.newest.After(c.tick) || !k.started {
		c.resync()
	}
	c.reconcile()

	if len(k.up.samples) > 0 && c.now-f.newestAt < starved {
		if gain := k.steer(c.link.Out.Cover()); gain > 0 {
			c.stats.DoubleTicks += uint64(gain)
		} else {
			c.stats.Pauses += uint64(-gain)
		}
		due := sim.Earlier(k.at(c.now-k.origin).Tick, f.newest.Add(sim.Ticks(c.depth()-2)))
		if late := c.now - k.dueAt(c.tick.Add(1)); late >= 0 && elapsed < stalled && k.started {
			k.lateness.add(c.now, min(late, elapsed))
		}
		for ; c.tick.Before(due); ran++ {
			c.tick = c.tick.Add(1)
			c.world.Begin(c.tick, false)
			c.gather(c.tick == due)
			c.offerRehearsals()
			c.run(live)
		}
		c.stats.Ticks += uint64(ran)
	}
	k.drift(c.now, elapsed, c.link.In.Cover(), f.newest, c.tick)
	c.collect()
	return ran
}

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
		if e.Mode = c.modeOf(e, t, p); e.Mode&sim.Live != 0 {
			c.recall(e, t)
		}
	}
	w.Simulate()
	for _, e := range c.entities {
		switch {
		case !e.inUse || e.role == sim.Interpolated:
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
			c.verify(e, t, p)
		}
	}
	w.Post()
}

// modeOf says how an entity takes part in tick t.
func (c *Client) modeOf(e *entity, t sim.Tick, p pass) sim.Mode {
	var steps bool
	switch {
	case !e.inUse || e.role == sim.Interpolated:
	case e.role == sim.Relay:
		steps = p != live && t == e.ran.Add(1) && !t.After(e.newest)
	case e.role == sim.Soft && !e.seeding:
		steps = p == live
	default:
		steps = p != relay
	}
	switch {
	case !steps:
		return 0
	case p == live || !e.confirmed || t.After(e.newest):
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
	case e.role == sim.Soft && !e.seeding && p != live:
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
