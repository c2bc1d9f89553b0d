// Package observertest is a lab for the tests of who is sent what, and how often.
package observertest

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// NewGame has ranked walkers, seen from 100, and two kinds that are not ranked: props,
// and bolts, which are tied to the entity in their Secret and aimed at that in their Taps.
func NewGame(interest foretick.Interest) *foretick.Game {
	kind := testgame.WalkerKind()
	kind.Range, kind.Hysteresis = 100, 0.1
	prop, bolt := kind, kind
	prop.Name, bolt.Name, kind.Ranked = "prop", "bolt", true
	bolt.Tie = func(w *testgame.Walker) foretick.Tie {
		return foretick.Tie{To: foretick.EntityID(w.Secret), Target: foretick.EntityID(w.Taps), Radius: 2}
	}
	game := testgame.New(kind, prop, bolt)
	game.Interest = interest
	return game
}

// Rig is a lab with one viewer, who stands at the origin.
type Rig struct {
	*lab.Lab
	T      *testing.T
	World  *foretick.World
	Viewer *Watcher
	// Restless entities change on every tick, without moving.
	Restless []foretick.EntityID
}

// Watcher is a player who keeps the ticks of the states that it is sent.
type Watcher struct {
	*lab.Player
	Got map[foretick.EntityID][]foretick.Tick
}

// New starts a lab, and lets the viewer join.
func New(t *testing.T, game *foretick.Game, config lab.Config) *Rig {
	t.Helper()
	l, err := lab.New(game, config)
	labtest.Must(t, err)
	r := &Rig{Lab: l, T: t, World: l.Server.World()}
	l.OnTick(func() {
		for _, e := range r.Restless {
			r.State(e).Taps++
		}
	})
	r.Viewer = r.Watch(lab.PlayerConfig{})
	r.Play(time.Second)
	t.Cleanup(func() {
		if wrong := l.Report().WrongStates; wrong != 0 {
			t.Errorf("%d states were wrong", wrong)
		}
	})
	return r
}

// Watch joins another player.
func (r *Rig) Watch(config lab.PlayerConfig) *Watcher {
	p, err := r.Join(config)
	labtest.Must(r.T, err)
	w, inside := &Watcher{p, map[foretick.EntityID][]foretick.Tick{}}, tap.Of(p.Client)
	audit := inside.Decoded
	inside.Decoded = func(e *sim.Entity, s *sim.Snapshot, owner bool) {
		audit(e, s, owner)
		w.Got[e.ID] = append(w.Got[e.ID], s.Tick)
	}
	return w
}

// Play lets time pass.
func (r *Rig) Play(d time.Duration) {
	r.T.Helper()
	labtest.Must(r.T, r.Run(d))
}

// State returns a walker on the server.
func (r *Rig) State(e foretick.EntityID) *testgame.Walker {
	w, _ := foretick.Get[*testgame.Walker](r.World, e)
	return w
}

// Self returns the viewer's own walker.
func (r *Rig) Self() foretick.EntityID {
	e, _ := testgame.Own(r.World, r.Viewer.Client.Player())
	return e
}

// Spawn adds an entity of a kind at a distance.
func (r *Rig) Spawn(kind string, x float64) foretick.EntityID {
	return foretick.Spawn(r.World, testgame.Walker{Position: dmath.Vec3{X: x}}, foretick.SpawnOptions{Kind: kind})
}

// Place adds restless walkers at some distances.
func (r *Rig) Place(distances ...float64) (placed []foretick.EntityID) {
	for _, x := range distances {
		placed = append(placed, r.Spawn("walker", x))
	}
	r.Restless = append(r.Restless, placed...)
	return placed
}

// Row adds n restless walkers, each a step further than the last.
func (r *Rig) Row(n int, first, step float64) (placed []foretick.EntityID) {
	for i := range n {
		placed = append(placed, r.Place(first+float64(i)*step)...)
	}
	return placed
}

// Move puts an entity at a distance, and waits for two reviews and the view.
func (r *Rig) Move(e foretick.EntityID, x float64) {
	r.State(e).Position.X = x
	r.Play(1500 * time.Millisecond)
}

// Sees reports whether the player draws an entity.
func (w *Watcher) Sees(e foretick.EntityID) bool { return w.Client.View().Find(e) != nil }

// ExpectSeen checks that the viewer draws all of some entities, or none.
func (r *Rig) ExpectSeen(want bool, entities ...foretick.EntityID) {
	r.T.Helper()
	for _, e := range entities {
		if r.Viewer.Sees(e) != want {
			r.T.Errorf("entity %d, at %v: seen is %v", e, r.State(e).Position.X, !want)
		}
	}
}

// Gaps returns the shortest and the longest time between the states of an entity.
func (w *Watcher) Gaps(e foretick.EntityID) (shortest, longest foretick.Ticks) {
	ticks := slices.Sorted(slices.Values(w.Got[e]))
	for i := 1; i < len(ticks); i++ {
		gap := ticks[i].Sub(ticks[i-1])
		if longest = max(longest, gap); i == 1 || gap < shortest {
			shortest = gap
		}
	}
	return shortest, longest
}

// Listen lets rates settle, and then collects a second of states.
func (r *Rig) Listen() {
	r.Play(2 * time.Second)
	clear(r.Viewer.Got)
	r.Play(time.Second)
}

// ExpectInterval checks how often the viewer has been sent some entities.
func (r *Rig) ExpectInterval(want foretick.Ticks, entities ...foretick.EntityID) {
	r.T.Helper()
	for _, e := range entities {
		if shortest, longest := r.Viewer.Gaps(e); shortest != want || longest != want {
			r.T.Errorf("entity %d, at %v: sent every %d to %d ticks, want %d", e, r.State(e).Position.X, shortest, longest, want)
		}
	}
}

// Radius returns an engagement radius that is the same for all.
func Radius(r float64) func(*foretick.World, foretick.EntityID) float64 {
	return func(*foretick.World, foretick.EntityID) float64 { return r }
}
