// Package stagetest runs a world with no connections, so that each of the server's
// stages can be tested alone.
package stagetest

import (
	"fmt"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// World is an authority whose input comes from the test.
type World struct {
	*authority.Authority
	// Rules is the world as a game sees it.
	Rules *foretick.World
	// Visits, if set, is called at the start of the next tick only.
	Visits func(authority.Visitor)
	// Told lists what the clients would have been told outside the scene.
	Told []string

	t testing.TB
}

// New starts a world.
func New(t testing.TB, game *foretick.Game) *World {
	t.Helper()
	rules, err := game.Check()
	if err != nil {
		t.Fatal(err)
	}
	definition := (*sim.Rules)(rules).Definition()
	w := &World{Authority: authority.New(sim.Setup{Game: definition, Rate: definition.Rate, History: 15, MaxRewind: 30}), t: t}
	w.Rules, w.Source, w.Clients = (*foretick.World)(w.Scene.World), outside{w}, outside{w}
	w.Start()
	return w
}

// Run runs one tick, and calls look while its scene stands.
func (w *World) Run(look func()) {
	w.t.Helper()
	if err := w.Tick(); err != nil {
		w.t.Fatal(err)
	}
	look()
	w.Conclude()
}

// outside is a world's source and its clients.
type outside struct{ w *World }

func (o outside) Visit(v authority.Visitor) error {
	if visits := o.w.Visits; visits != nil {
		o.w.Visits = nil
		visits(v)
	}
	return nil
}

func (o outside) tell(format string, args ...any) {
	o.w.Told = append(o.w.Told, fmt.Sprintf(format, args...))
}

func (o outside) Send(to sim.PlayerID, m *sim.Message, _ sim.Value) { o.tell("%s to %d", m.Name, to) }
func (o outside) Kick(id sim.PlayerID, message string)              { o.tell("kick %d: %s", id, message) }
func (o outside) Enrolled(m sim.Member)                             { o.tell("roster %d gone=%t", m.ID, m.Gone) }

func (outside) Open() error          { return nil }
func (outside) Input(t *scene.Track) { t.Entity.Input.Zero() }
func (outside) Drawn(sim.PlayerID, sim.EntityID, sim.Tick, sim.Received) sim.Drawn {
	return sim.Drawn{}
}
func (outside) Saved() error                          { return nil }
func (outside) ShowKillCam(sim.PlayerID, sim.KillCam) {}
func (outside) Explainers() map[sim.PlayerID]bool     { return nil }
