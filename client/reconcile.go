package client

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// plan is what the newest frames call for.
type plan struct {
	// wrong means that a prediction was, on tick wrongAt at the earliest.
	wrong   bool
	wrongAt sim.Tick
	// behind means that some entity has verified ticks to run, after tick behindAt.
	behind   bool
	behindAt sim.Tick
	// relays means that a Relay entity is among those.
	relays bool
	// own means that one of the player's entities was not as predicted.
	own bool
}

func (p *plan) rollBackTo(t sim.Tick) {
	if !p.wrong || t.Before(p.wrongAt) {
		p.wrong, p.wrongAt = true, t
	}
}

func (p *plan) catchUpFrom(t sim.Tick) {
	if !p.behind || t.Before(p.behindAt) {
		p.behind, p.behindAt = true, t
	}
}

// reconcile compares each new state with what was predicted for its tick. If all
// agree, nothing is run. If not, the world goes back to that tick, takes the
// server's word, and replays the stored inputs up to the present.
func (c *Client) reconcile() {
	var p plan
	for _, e := range c.entities {
		if e.inUse {
			c.cast(e)
			c.compare(e, &p)
		}
	}
	if p.own {
		c.stats.Corrections++
	}
	c.explain()

	oldest := c.tick.Add(sim.Ticks(2 - c.depth()))
	catchUp := sim.Later(p.behindAt, sim.Later(oldest, c.frames.newest.Add(-protocol.MaxForwarded)))
	switch {
	case p.wrong && p.behind:
		c.rollBack(sim.Earlier(sim.Later(p.wrongAt, oldest), catchUp))
	case p.wrong:
		c.rollBack(sim.Later(p.wrongAt, oldest))
	case p.relays:
		c.rerun(catchUp, c.frames.newest, relay)
		c.restore(c.tick, relay)
	}

	for _, e := range c.entities {
		if e.inUse && e.role == sim.Relay && (e.ran != e.newest || e.seeding || e.gone && e.Alive) {
			c.verify(e, sim.Later(e.newest, e.endTick()), relay) // too far behind to step there
		}
		e.ran, e.seeding = e.newest, false
	}
}

// endTick returns the tick from which the entity is gone, or else its newest.
func (e *entity) endTick() sim.Tick {
	if e.gone {
		return e.goneAt
	}
	return e.newest
}

// compare checks one entity against the server's word.
func (c *Client) compare(e *entity, p *plan) {
	if f := &c.frames; !e.confirmed && !e.gone && f.hasComplete && !f.complete.Before(e.Born) {
		e.gone, e.goneAt = true, f.complete // a predicted spawn that the server did not make
	}
	fresh, dying := e.fresh, e.gone && !e.buried
	e.fresh, e.buried = false, e.gone
	if e.role == sim.Interpolated {
		return
	}
	if fresh && e.ran != e.newest && (e.role == sim.Relay || e.role == sim.Full && e.relayed != nil) {
		p.catchUpFrom(e.ran)
		p.relays = p.relays || e.role == sim.Relay
	}
	if e.role == sim.Relay {
		return
	}

	if dying {
		if s := e.Simulated.At(e.goneAt); s == nil && e.Alive || s != nil && s.Alive {
			p.rollBackTo(e.goneAt)
			c.explainExistence(e, e.goneAt, false)
			p.own = p.own || c.owns(&e.Header)
		}
	}
	if !fresh {
		return
	}
	verified, predicted := e.latest(), e.Simulated.At(e.newest)
	c.examine(e, predicted, verified)
	if predicted == nil || !predicted.Alive {
		c.seed(e, p)
		p.own = p.own || predicted != nil && c.owns(&verified.Header)
		return
	}
	same := sim.Same(predicted, verified, wire.Owner)
	p.own = p.own || !same && c.owns(&verified.Header)
	switch {
	case e.role == sim.Soft:
		c.absorb(e, predicted, verified, same)
	case c.config.ForceReplay, e.Kind.Mismatch != nil && e.Kind.Mismatch(predicted.State, verified.State):
		p.rollBackTo(e.newest)
	case same:
	case !c.config.Exact && predicted.Header == verified.Header && predicted.State.Near(verified.State):
		c.nudge(e, predicted, verified)
	default:
		p.rollBackTo(e.newest)
	}
}

func (c *Client) owns(h *sim.Header) bool { return h.Owner == c.Player() || h.Driver == c.Player() }

// seed plans a first prediction for an entity that has none on its newest tick.
// If that lies deeper than the history, its state stands for the oldest tick there.
func (c *Client) seed(e *entity, p *plan) {
	from := e.newest
	if oldest := c.tick.Add(sim.Ticks(2 - c.depth())); from.Before(oldest) {
		from = oldest
		e.Simulated.Put(from, e.latest().Header, e.latest().State)
		c.stats.Resyncs++
	}
	e.seeding = true
	p.rollBackTo(from)
}

// resync starts afresh from the newest frame, which is ahead of the prediction.
func (c *Client) resync() {
	if c.clock.started {
		c.stats.Resyncs++
	}
	c.tick = c.frames.newest
	c.world.Begin(c.tick, false)
	for _, e := range c.entities {
		if e.inUse && sim.Ahead(e.role) {
			e.Simulated.Clear()
			e.Alive, e.fresh, e.ran = false, e.confirmed, e.newest
		}
	}
}

// rollBack restores tick to, and replays up to the present.
func (c *Client) rollBack(to sim.Tick) {
	to = sim.Earlier(to, c.tick)
	c.status = Reconciling
	c.stats.Rollbacks++
	c.stats.ReplayedTicks += uint64(c.tick.Sub(to))
	if c.config.BeforeRollback != nil {
		c.config.BeforeRollback(to)
	}
	c.events.rollBack(to)
	c.rerun(to, c.tick, replay)
	for _, e := range c.entities {
		e.sketch.jumped = e.sketch.jumped || sim.Ahead(e.role)
	}
	if c.config.AfterRollback != nil {
		c.config.AfterRollback(to)
	}
	if c.status == Reconciling {
		c.status = Synchronised
	}
}

// rerun restores tick from, and runs those after it through tick to.
func (c *Client) rerun(from, to sim.Tick, p pass) {
	from = to.Add(-min(max(to.Sub(from), 0), sim.Ticks(c.depth()))) // whatever ticks a server names
	c.restore(from, p)
	for t := from.Add(1); !t.After(to); t = t.Add(1) {
		c.world.Begin(t, true)
		c.run(p)
	}
	c.world.Begin(to, false)
}

// restore puts every simulated entity back to the end of tick t.
func (c *Client) restore(t sim.Tick, p pass) {
	c.world.Begin(t, t != c.tick)
	for _, e := range c.entities {
		if e.inUse && e.role != sim.Interpolated {
			if e.role != sim.Soft || e.seeding {
				c.load(e, c.restingTick(e, t, p))
			}
			c.verify(e, t, p)
		}
	}
}

// verify replaces what an entity is at the end of tick t with what the server
// said, if it has said anything and the entity is one that takes its word.
func (c *Client) verify(e *entity, t sim.Tick, p pass) {
	if e.role == sim.Relay && t.Before(e.ran) || e.role != sim.Relay && p == relay {
		return
	}
	if e.gone && !t.Before(e.goneAt) {
		if s := e.Simulated.At(c.restingTick(e, t, p)); s != nil {
			s.Alive = false
		}
		e.Alive = false
		return
	}
	verified, predicted := e.Observed.At(t), e.Simulated.At(t)
	if verified == nil || !verified.Alive || t.Before(e.formed) || e.role == sim.Soft && !e.seeding {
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
