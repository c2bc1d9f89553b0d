package client

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// reconcile brings the prediction in line with the frames that have come. If every new
// state is as predicted, nothing is run. Otherwise the world goes back to the first
// wrong tick, takes the server's states, and replays the stored inputs up to the present.
//
// The rest of this file is its steps, in order. How one tick is run is in tick.go.
func (c *Client) reconcile() {
	var p plan
	for _, e := range c.entities {
		if e.inUse() {
			c.assignRole(e)
			c.compare(e, &p)
		}
	}
	if p.corrected {
		c.stats.Corrections++
	}
	c.explain() // before the rollback erases the wrong predictions
	c.carryOut(&p)
	for _, e := range c.entities {
		if e.inUse() {
			c.settle(e)
		}
	}
}

// plan is what the newest frames call for.
type plan struct {
	// wrong is the earliest tick on which a prediction was wrong or missing.
	wrong optionalTick
	// behind is the earliest tick after which an entity has verified ticks to run.
	behind optionalTick
	// relays means that a Relay entity is among those that are behind.
	relays bool
	// corrected means that one of the player's entities was not as predicted.
	corrected bool
}

// assignRole gives an entity the role that its newest state calls for.
func (c *Client) assignRole(e *entity) {
	if !e.confirmed() {
		return
	}
	role := sim.Interpolated
	if e.form == wire.Owner {
		role = c.roleFor(e.ID, &e.latest().Header)
	}
	if role == e.role {
		return
	}
	c.setRole(e, role)
	e.prediction, e.ran = unchecked, e.newest
	if role == sim.Relay {
		e.prediction = missing
	}
	e.drawing.jumped, e.drawing.roleChanged = true, true
}

// compare adds to the plan what the server's news of one entity calls for.
func (c *Client) compare(e *entity, p *plan) {
	justEnded, updated := e.review(e.Born, c.frames.complete), e.prediction == unchecked
	if updated {
		e.prediction = checked
	}
	// An entity whose inputs are forwarded runs every verified tick, even one whose frame was lost.
	if updated && e.ran != e.newest && (e.role == sim.Relay || e.role == sim.Full && e.relayed != nil) {
		p.behind.lower(e.ran)
		p.relays = p.relays || e.role == sim.Relay
	}
	if !sim.Ahead(e.role) {
		return
	}
	if justEnded {
		c.compareEnd(e, p)
	}
	if updated {
		c.compareState(e, p)
	}
}

// compareEnd plans a rollback if the prediction has outlived the server's entity.
func (c *Client) compareEnd(e *entity, p *plan) {
	if s := e.Simulated.At(e.goneAt); s == nil && e.Alive || s != nil && s.Alive {
		p.wrong.lower(e.goneAt)
		p.corrected = p.corrected || c.owns(&e.Header)
		c.explainExistence(e, e.goneAt, false)
	}
}

// compareState checks an entity's newest state against its prediction for that tick.
// A small difference is mended on the spot, and any other needs a rollback.
func (c *Client) compareState(e *entity, p *plan) {
	verified, predicted := e.latest(), e.Simulated.At(e.newest)
	c.examine(e, predicted, verified)
	if predicted == nil || !predicted.Alive {
		p.wrong.lower(c.startPrediction(e))
		p.corrected = p.corrected || predicted != nil && c.owns(&verified.Header)
		return
	}
	same := sim.Same(predicted, verified, wire.Owner)
	p.corrected = p.corrected || !same && c.owns(&verified.Header)
	switch {
	case e.role == sim.Soft:
		c.absorb(e, predicted, verified, same)
	case c.config.ForceReplay, e.Kind.Mismatch != nil && e.Kind.Mismatch(predicted.State, verified.State):
		p.wrong.lower(e.newest)
	case same:
	case !c.config.Exact && predicted.Header == verified.Header && predicted.State.Near(verified.State):
		c.nudge(e, predicted, verified)
	default:
		p.wrong.lower(e.newest)
	}
}

// startPrediction returns the tick from which a replay gives an entity its first
// prediction. If its newest state is older than the history, it stands for the oldest tick there.
func (c *Client) startPrediction(e *entity) sim.Tick {
	e.prediction = missing
	oldest := c.oldestTick()
	if !e.newest.Before(oldest) {
		return e.newest
	}
	e.Simulated.Put(oldest, e.latest().Header, e.latest().State)
	c.stats.Resyncs++
	return oldest
}

// carryOut runs the ticks that a plan calls for.
func (c *Client) carryOut(p *plan) {
	oldest := c.oldestTick()
	catchUp := sim.Later(p.behind.tick, sim.Later(oldest, c.frames.newest.Add(-protocol.MaxForwarded)))
	switch {
	case p.wrong.set && p.behind.set:
		c.rollBack(sim.Earlier(sim.Later(p.wrong.tick, oldest), catchUp))
	case p.wrong.set:
		c.rollBack(sim.Later(p.wrong.tick, oldest))
	case p.relays:
		c.rerun(catchUp, c.frames.newest, relay)
		c.restore(c.tick, relay)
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
		e.drawing.jumped = e.drawing.jumped || sim.Ahead(e.role)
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

// settle marks an entity as up to date. A Relay entity that was too far behind to step
// to its newest state is put there.
func (c *Client) settle(e *entity) {
	if e.role == sim.Relay && (e.ran != e.newest || e.prediction == missing || e.gone() && e.Alive) {
		last := e.newest
		if e.gone() {
			last = sim.Later(last, e.goneAt)
		}
		c.applyVerified(e, last, relay)
	}
	e.ran, e.prediction = e.newest, checked
}
