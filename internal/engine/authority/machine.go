package authority

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// machine is the authority as its world sees it. See [sim.Machine].
type machine Authority

func (m *machine) Predicts(player sim.PlayerID, _ sim.EntityID, h *sim.Header) bool {
	return sim.Ahead(sim.Role(h.Policy, h, player))
}

func (m *machine) Spawned(e *sim.Entity) { (*Authority)(m).Adopt(e) }

// Borrow has nothing to do, since every entity on the server is live.
func (m *machine) Borrow(*sim.Entity) {}

func (m *machine) Emit(on *sim.Entity, event *sim.Event, v sim.Value) {
	var t *scene.Track
	if on != nil {
		t = m.Scene.Tracks[on.Index]
	}
	m.events.add(t, event, v)
}

func (m *machine) Send(to sim.PlayerID, message *sim.Message, v sim.Value) {
	m.Clients.Send(to, message, v)
}

func (m *machine) Kick(id sim.PlayerID, message string) { m.Clients.Kick(id, message) }

func (m *machine) Enrol(member sim.Member) { (*Authority)(m).Enrol(member) }

func (m *machine) ShowKillCam(to sim.PlayerID, cam sim.KillCam) { m.Clients.ShowKillCam(to, cam) }

func (m *machine) Near(dst []*sim.Entity, bounds collide.Bounds) []*sim.Entity {
	return m.hitboxes.near(dst, m.Scene.Tracks, bounds)
}

func (m *machine) SleepersNear(dst []*sim.Entity, centre dmath.Vec3, distance float64) []*sim.Entity {
	return m.Scene.SleepersNear(dst, centre, distance)
}

func (m *machine) Drawn(player sim.PlayerID, e *sim.Entity, t sim.Tick, frames sim.Received) sim.Drawn {
	return m.Source.Drawn(player, e.ID, t, frames)
}
