// Package observertest tests who is sent what, and how often, in the lab.
package observertest

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

const (
	second = time.Second
	milli  = time.Millisecond
)

type (
	id     = foretick.EntityID
	walker = testgame.Walker
)

// newGame has ranked walkers, seen from 100, and two kinds that are not ranked: props,
// and bolts, which are tied to the entity in their Secret and aimed at that in their Taps.
func newGame(interest foretick.Interest) *foretick.Game {
	kind := testgame.WalkerKind()
	kind.Range, kind.Hysteresis = 100, 0.1
	prop, bolt := kind, kind
	prop.Name, bolt.Name, kind.Ranked = "prop", "bolt", true
	bolt.Tie = func(w *walker) foretick.Tie { return foretick.Tie{To: id(w.Secret), Target: id(w.Taps), Radius: 2} }
	game := testgame.New(kind, prop, bolt)
	game.Interest = interest
	return game
}

// rig is a lab with one viewer, who stands at the origin.
type rig struct {
	*lab.Lab
	t      *testing.T
	world  *foretick.World
	viewer *watcher
	// restless entities change on every tick, without moving.
	restless []id
}

// watcher is a player who keeps the ticks of the states that it is sent.
type watcher struct {
	*lab.Player
	got map[id][]foretick.Tick
}

func newRig(t *testing.T, game *foretick.Game, config lab.Config) *rig {
	t.Helper()
	l, err := lab.New(game, config)
	must(t, err)
	r := &rig{Lab: l, t: t, world: l.Server.World()}
	l.OnTick(func() {
		for _, e := range r.restless {
			r.state(e).Taps++
		}
	})
	r.viewer = r.join(lab.PlayerConfig{})
	r.run(second)
	t.Cleanup(func() {
		if wrong := l.Report().WrongStates; wrong != 0 {
			t.Errorf("%d states were wrong", wrong)
		}
	})
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) join(config lab.PlayerConfig) *watcher {
	p, err := r.Join(config)
	must(r.t, err)
	w, inside := &watcher{p, map[id][]foretick.Tick{}}, tap.Of(p.Client)
	audit := inside.Decoded
	inside.Decoded = func(e *sim.Entity, s *sim.Snapshot, owner bool) {
		audit(e, s, owner)
		w.got[e.ID] = append(w.got[e.ID], s.Tick)
	}
	return w
}

func (r *rig) run(d time.Duration) {
	r.t.Helper()
	must(r.t, r.Run(d))
}

func (r *rig) state(e id) *walker {
	w, _ := foretick.Get[*walker](r.world, e)
	return w
}

// self returns the viewer's own walker.
func (r *rig) self() id {
	e, _ := testgame.Own(r.world, r.viewer.Client.Player())
	return e
}

func (r *rig) spawn(kind string, x float64) id {
	return foretick.Spawn(r.world, walker{Position: dmath.Vec3{X: x}}, foretick.SpawnOptions{Kind: kind})
}

// place adds restless walkers at some distances.
func (r *rig) place(distances ...float64) (placed []id) {
	for _, x := range distances {
		placed = append(placed, r.spawn("walker", x))
	}
	r.restless = append(r.restless, placed...)
	return placed
}

// row adds n restless walkers, each a step further than the last.
func (r *rig) row(n int, first, step float64) (placed []id) {
	for i := range n {
		placed = append(placed, r.place(first+float64(i)*step)...)
	}
	return placed
}

// move puts an entity at a distance, and waits for two reviews and the view.
func (r *rig) move(e id, x float64) {
	r.state(e).Position.X = x
	r.run(1500 * milli)
}

func (w *watcher) sees(e id) bool { return w.Client.View().Find(e) != nil }

// expectSeen checks that the viewer draws all of some entities, or none.
func (r *rig) expectSeen(want bool, entities ...id) {
	r.t.Helper()
	for _, e := range entities {
		if r.viewer.sees(e) != want {
			r.t.Errorf("entity %d, at %v: seen is %v", e, r.state(e).Position.X, !want)
		}
	}
}

// gaps returns the shortest and the longest time between the states of an entity.
func (w *watcher) gaps(e id) (shortest, longest foretick.Ticks) {
	ticks := slices.Sorted(slices.Values(w.got[e]))
	for i := 1; i < len(ticks); i++ {
		gap := ticks[i].Sub(ticks[i-1])
		if longest = max(longest, gap); i == 1 || gap < shortest {
			shortest = gap
		}
	}
	return shortest, longest
}

// listen lets rates settle, and then collects a second of states.
func (r *rig) listen() {
	r.run(2 * second)
	clear(r.viewer.got)
	r.run(second)
}

func (r *rig) expectInterval(want foretick.Ticks, entities ...id) {
	r.t.Helper()
	for _, e := range entities {
		if shortest, longest := r.viewer.gaps(e); shortest != want || longest != want {
			r.t.Errorf("entity %d, at %v: sent every %d to %d ticks, want %d", e, r.state(e).Position.X, shortest, longest, want)
		}
	}
}

func radius(r float64) func(*foretick.World, id) float64 {
	return func(*foretick.World, id) float64 { return r }
}
