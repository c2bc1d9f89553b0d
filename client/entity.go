package client

import (
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// linger is how long an entity is kept after its end, for the view to reach that end
// and for overtaken datagrams to be read.
const linger = 750 * time.Millisecond

// entity is what a client keeps beside an entity. Observed holds the states that
// the server sent, and Simulated those that the client computed.
type entity struct {
	*sim.Entity
	life
	progress

	// made holds the inputs that this client gave it, and relayed those that the
	// server ran it with.
	made, relayed *sim.InputLog
	// soft is the error that a Soft entity is working off.
	soft    shift
	drawing drawing
}

// progress is how far an entity has been received and predicted. It starts afresh
// when the pool hands the entity out again.
type progress struct {
	// role is its policy as it applies here: Full, Relay, Soft or Interpolated.
	role sim.Policy

	// form and slot are how the server sends it, once it is confirmed.
	form wire.Audience
	slot int
	// formed is the tick of its first state in that form. Earlier ones may lack fields.
	formed sim.Tick
	// newest is the tick of its newest state.
	newest sim.Tick
	// rests means that its newest state holds until the server says otherwise.
	rests bool

	prediction predictionStatus
	// ran is the newest tick that it has run as verified, or started from.
	ran sim.Tick
	// softTicks counts down the ticks in which soft is worked off.
	softTicks int
	// borrowed is the run of a tick for which State was last loaded, if Interpolated.
	borrowed uint64

	// inputAcked is the newest of its inputs that the server is known to hold.
	inputAcked optionalTick

	// evidence is kept only while corrections are explained.
	evidence *evidence
}

// predictionStatus is how an entity's prediction stands to its newest state.
//
//	         a newer state                compare finds no prediction
//	checked ───────────────▶ unchecked ───────────────────────────────▶ missing
//	   ▲◀───── compare ──────────┘                                         │
//	   └──────────────────────────────── the replay ───────────────────────┘
type predictionStatus uint8

const (
	checked predictionStatus = iota
	unchecked
	missing
)

// shift is a difference between two states.
type shift struct{ from, to sim.Value }

func (s *shift) set(t *sim.Type, from, to sim.Value) {
	if s.from == nil {
		s.from, s.to = t.New(), t.New()
	}
	s.from.Set(from)
	s.to.Set(to)
}

// depth returns the number of ticks that a prediction can run ahead.
func (c *Client) depth() int { return sim.RingSize(2 * sim.Ticks(c.rate)) }

// oldestTick returns the oldest tick to which the client can roll back.
func (c *Client) oldestTick() sim.Tick { return c.tick.Add(sim.Ticks(2 - c.depth())) }

// track readies the client's side of an entity that the world has just added.
func (c *Client) track(core *sim.Entity) *entity {
	if core.Index == len(c.entities) {
		core.Observed = sim.NewHistory(core.Kind.State, protocol.BaselineRing(c.rate))
		c.entities = append(c.entities, &entity{Entity: core})
	}
	e := c.entities[core.Index]
	e.begin()
	e.progress = progress{role: sim.Interpolated}
	e.Observed.Clear()
	e.made.Clear()
	e.relayed.Clear()
	return e
}

func (c *Client) find(id sim.EntityID) *entity {
	if c.world == nil {
		return nil
	}
	if core := c.world.Lookup(id); core != nil {
		return c.entities[core.Index]
	}
	return nil
}

// latest returns the newest state that the server sent, or nil.
func (e *entity) latest() *sim.Snapshot { return e.Observed.At(e.newest) }

// endedBy reports whether the server's entity is known to be no more on tick t.
func (e *entity) endedBy(t sim.Tick) bool {
	if !e.inUse() || e.goneBy(t) {
		return true
	}
	latest := e.latest()
	return latest != nil && latest.Mortal && !t.Before(latest.Expiry)
}

// markAbsence notes in the history that an entity was away until it returned on tick t,
// so that the view does not blend across the gap.
func (e *entity) markAbsence(t sim.Tick) {
	last, absent := e.latest(), e.role == sim.Interpolated && e.goneAt.After(e.newest) && e.goneAt.Before(t)
	if absent && last != nil && e.Observed.Accepts(e.goneAt) && !e.Observed.Displaces(e.goneAt, e.newest) {
		e.Observed.Put(e.goneAt, last.Header, last.State).Alive = false
	}
}

// roleFor resolves an entity's policy for this client.
func (c *Client) roleFor(id sim.EntityID, h *sim.Header) sim.Policy {
	if !c.predicting {
		return sim.Interpolated
	}
	policy := h.Policy
	if len(c.overrides) > 0 {
		if override, ok := c.overrides[id]; ok {
			policy = override
		}
	}
	return sim.Role(policy, h, c.Player())
}

func (c *Client) setRole(e *entity, role sim.Policy) {
	e.role, e.Mode, e.borrowed, e.softTicks = role, 0, 0, 0
	switch {
	case role == sim.Interpolated:
	case e.Simulated == nil:
		e.Simulated = sim.NewHistory(e.Kind.State, c.depth())
	default:
		e.Simulated.Clear()
	}
}

// collect releases the entities that ended a while ago.
func (c *Client) collect() {
	horizon := sim.Earlier(c.frames.newest, c.clock.moment().view.Tick).Add(-c.rate.Ticks(linger))
	c.world.Release(func(core *sim.Entity) bool {
		e := c.entities[core.Index]
		if !e.endedBy(horizon) {
			return false
		}
		c.vanish(e)
		delete(c.overrides, e.ID)
		e.life, e.progress = life{}, progress{}
		return true
	})
}

func (c *Client) owns(h *sim.Header) bool { return h.Owner == c.Player() || h.Driver == c.Player() }
