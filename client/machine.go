package client

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/internal/engine/sim"
)

// machine is the client as its world sees it. See [sim.Machine].
type machine Client

func (m *machine) Predicts(_ sim.PlayerID, id sim.EntityID, h *sim.Header) bool {
	c := (*Client)(m)
	if e := c.find(id); e != nil {
		return sim.Ahead(e.role)
	}
	return sim.Ahead(c.roleFor(id, h))
}

func (m *machine) Spawned(core *sim.Entity) {
	c := (*Client)(m)
	if core.Index < len(c.entities) && c.entities[core.Index].inUse() {
		return // a replay has made it again
	}
	e := c.track(core)
	c.setRole(e, c.roleFor(e.ID, &e.Header))
	e.Mode, e.ran = sim.Live, e.Born
	if c.world.Replaying() {
		e.prediction = missing
	}
}

// Borrow loads an interpolated entity's newest state, once for each tick run, so
// that no change to it lasts.
func (m *machine) Borrow(core *sim.Entity) {
	e := m.entities[core.Index]
	if run := m.world.Run() + 1; e.role == sim.Interpolated && e.borrowed != run {
		e.borrowed = run
		e.Load(e.latest())
		e.Alive = !e.endedBy(m.frames.newest)
	}
}

func (m *machine) Emit(on *sim.Entity, event *sim.Event, v sim.Value) {
	if on == nil || m.rehearsing || on.Mode&(sim.Live|sim.Verified) != sim.Live {
		return
	}
	if event.Predicted || on.Owner == m.world.Setup().Self {
		m.events.predict(event, on.ID, m.world.Tick(), v)
	}
}

// Send does nothing: only the server's rules send messages.
func (m *machine) Send(sim.PlayerID, *sim.Message, sim.Value) {}

func (m *machine) Near(dst []*sim.Entity, _ collide.Bounds) []*sim.Entity {
	for _, e := range m.entities {
		if e.Kind.Hitboxes != nil && e.inUse() {
			dst = append(dst, e.Entity)
		}
	}
	return dst
}

// Drawn goes by the client's own history, less the states that came after it drew.
func (m *machine) Drawn(_ sim.PlayerID, e *sim.Entity, t sim.Tick, frames sim.Received) sim.Drawn {
	drawn, _ := sim.DrawnFrom(func(t sim.Tick) bool { return e.Observed.At(t) != nil && m.world.Had(frames, t) }, t, m.rate)
	drawn.Hidden = m.entities[e.Index].endedBy(t)
	return drawn
}
