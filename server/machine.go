package server

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
)

// machine is the server as its world sees it. See [sim.Machine].
type machine Server

func (m *machine) Predicts(player sim.PlayerID, _ sim.EntityID, h *sim.Header) bool {
	return sim.Ahead(sim.Role(h.Policy, h, player))
}

func (m *machine) Spawned(e *sim.Entity) { (*Server)(m).startTrack(e) }

// Borrow has nothing to do, since every entity on the server is live.
func (m *machine) Borrow(*sim.Entity) {}

func (m *machine) Emit(on *sim.Entity, event *sim.Event, v sim.Value) {
	var t *track
	if on != nil {
		t = m.tracks[on.Index]
	}
	m.events.add(t, event, v)
}

func (m *machine) Send(to sim.PlayerID, message *sim.Message, v sim.Value) {
	protocol.WriteGameMessage(&m.writer, message, v)
	(*Server)(m).post(to, m.writer.Bytes())
}

func (m *machine) Near(dst []*sim.Entity, bounds collide.Bounds) []*sim.Entity {
	return m.hitboxes.near(dst, m.tracks, bounds)
}

func (m *machine) Drawn(player sim.PlayerID, e *sim.Entity, t sim.Tick) sim.Drawn {
	question := record.Sighting{Player: player, Entity: e.ID, Tick: t}
	if m.playback != nil {
		return m.playback.tick.Drawn[question]
	}
	p := m.byID[player]
	if p == nil || p.conn == nil {
		return sim.Drawn{}
	}
	drawn := p.conn.view.drawn(e.ID, t, p.conn.link.Out.Cover())
	m.recorder.drawn(question, drawn)
	return drawn
}
