package client

import (
	"time"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// linger is how long an entity's record outlasts it, for the view to reach its end
// and for overtaken datagrams to be read.
const linger = 750 * time.Millisecond

// entity is what a client keeps beside an entity. Observed holds the states that
// the server sent, and Simulated those that the client computed.
type entity struct {
	*sim.Entity
	life

	// made holds the inputs that this client gave it, and relayed those that the
	// server ran it with.
	made, relayed *sim.InputLog
	// soft is the error that a Soft entity is working off.
	soft   shift
	sketch sketch
}

// life is the part of an entity that starts afresh when its record is reused.
type life struct {
	inUse bool
	// role is its policy as it applies here: Full, Relay, Soft or Interpolated.
	role sim.Policy

	// confirmed means that the server has sent it, in form, in slot.
	confirmed bool
	form      wire.Audience
	slot      int
	// formed is the tick of its first state in that form. Earlier ones may lack fields.
	formed sim.Tick
	// newest is the tick of its newest state, which is fresh until compared.
	newest sim.Tick
	fresh  bool
	// gone means that the server has none for this client from tick goneAt. It is
	// buried once the prediction has been checked against that.
	gone, buried bool
	goneAt       sim.Tick

	// ran is the newest tick that it has run as verified, or started from.
	ran sim.Tick
	// seeding means that it has no prediction yet, and the next replay makes one.
	seeding bool
	// softTicks counts down the ticks in which soft is worked off.
	softTicks int
	// borrowed is the run of a tick for which State was last loaded, if Interpolated.
	borrowed uint64

	// inputAcked is the newest of its inputs that the server is known to hold.
	inputAcked    sim.Tick
	hasInputAcked bool

	// evidence is kept only while corrections are explained.
	evidence *evidence
}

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

// adopt readies the client's side of a new record.
func (c *Client) adopt(record *sim.Entity) *entity {
	if record.Index == len(c.entities) {
		record.Observed = sim.NewHistory(record.Kind.State, protocol.BaselineRing(c.rate))
		c.entities = append(c.entities, &entity{Entity: record})
	}
	e := c.entities[record.Index]
	e.life = life{inUse: true, role: sim.Interpolated}
	e.Observed.Clear()
	e.made.Clear()
	e.relayed.Clear()
	return e
}

func (c *Client) find(id sim.EntityID) *entity {
	if c.world == nil {
		return nil
	}
	if record := c.world.Record(id); record != nil {
		return c.entities[record.Index]
	}
	return nil
}

// latest returns the newest state that the server sent, or nil.
func (e *entity) latest() *sim.Snapshot { return e.Observed.At(e.newest) }

// endedBy reports whether the server's entity is known to be no more on tick t.
func (e *entity) endedBy(t sim.Tick) bool {
	if !e.inUse || e.gone && !t.Before(e.goneAt) {
		return true
	}
	latest := e.latest()
	return latest != nil && latest.Mortal && !t.Before(latest.Expiry)
}

// comeBack undoes a removal from tick t on. The absence stays in the history, so
// that the view does not blend across it.
func (e *entity) comeBack(t sim.Tick) {
	last, absent := e.latest(), e.role == sim.Interpolated && e.goneAt.After(e.newest) && e.goneAt.Before(t)
	if absent && last != nil && e.Observed.Accepts(e.goneAt) && !e.Observed.Displaces(e.goneAt, e.newest) {
		e.Observed.Put(e.goneAt, last.Header, last.State).Alive = false
	}
	e.gone, e.buried = false, false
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

// cast gives an entity the role that its newest state calls for.
func (c *Client) cast(e *entity) {
	role := sim.Interpolated
	switch {
	case !e.confirmed:
		return
	case e.form == wire.Owner:
		role = c.roleFor(e.ID, &e.latest().Header)
	}
	if role != e.role {
		c.setRole(e, role)
		e.seeding, e.fresh, e.ran = true, true, e.newest
		e.sketch.jumped, e.sketch.recast = true, true
	}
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

// collect releases the records of entities that ended a while ago.
func (c *Client) collect() {
	horizon := sim.Earlier(c.frames.newest, c.clock.moment().view.Tick).Add(-c.rate.Ticks(linger))
	c.world.Release(func(record *sim.Entity) bool {
		e := c.entities[record.Index]
		if !e.endedBy(horizon) {
			return false
		}
		c.vanish(e)
		delete(c.overrides, e.ID)
		e.life = life{}
		return true
	})
}

// machine is the client as its world sees it. See [sim.Machine].
type machine Client

func (m *machine) Predicts(_ sim.PlayerID, id sim.EntityID, h *sim.Header) bool {
	c := (*Client)(m)
	if e := c.find(id); e != nil {
		return sim.Ahead(e.role)
	}
	return sim.Ahead(c.roleFor(id, h))
}

func (m *machine) Spawned(record *sim.Entity) {
	c := (*Client)(m)
	if record.Index < len(c.entities) && c.entities[record.Index].inUse {
		return // a replay has made it again
	}
	e := c.adopt(record)
	c.setRole(e, c.roleFor(e.ID, &e.Header))
	e.Mode, e.seeding, e.ran = sim.Live, c.world.Replaying(), e.Born
}

// Borrow loads an interpolated entity's newest state, once for each tick run, so
// that no change to it lasts.
func (m *machine) Borrow(record *sim.Entity) {
	e := m.entities[record.Index]
	if run := m.world.Run() + 1; e.role == sim.Interpolated && e.borrowed != run {
		e.borrowed = run
		e.Load(e.latest())
		e.Alive = !e.endedBy(m.frames.newest)
	}
}

func (m *machine) Emit(on *sim.Entity, event *sim.Event, v sim.Value) {
	if on != nil && !m.rehearsing && on.Owner == m.world.Setup().Self && on.Mode&(sim.Live|sim.Verified) == sim.Live {
		m.events.predict(event, on.ID, m.world.Tick(), v)
	}
}

// Send does nothing: only the server's rules send messages.
func (m *machine) Send(sim.PlayerID, *sim.Message, sim.Value) {}

func (m *machine) Near(dst []*sim.Entity, _ collide.Bounds) []*sim.Entity {
	for _, e := range m.entities {
		if e.Kind.Hitboxes != nil && e.inUse {
			dst = append(dst, e.Entity)
		}
	}
	return dst
}

// Drawn goes by the client's own history, which holds just what it was sent.
func (m *machine) Drawn(_ sim.PlayerID, e *sim.Entity, t sim.Tick) sim.Drawn {
	drawn, _ := sim.DrawnFrom(func(t sim.Tick) bool { return e.Observed.At(t) != nil }, t, m.link.In.Cover())
	drawn.Hidden = m.entities[e.Index].endedBy(t)
	return drawn
}
