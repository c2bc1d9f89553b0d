package authority_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/stagetest"
	"github.com/foretick/foretick/internal/test/testgame"
)

// diary is a source that notes each call.
type diary struct {
	authority.Source
	note func(string)
	// broken is the error of Saved.
	broken error
}

func (d *diary) Open() error { d.note("open"); return nil }
func (d *diary) Visit(v authority.Visitor) error {
	d.note("visit")
	return d.Source.Visit(v)
}
func (d *diary) Input(*scene.Track) { d.note("input") }
func (d *diary) Saved() error       { d.note("saved"); return d.broken }

func TestATickCallsItsSourceAndRulesInOrder(t *testing.T) {
	var calls []string
	note := func(call string) { calls = append(calls, call) }
	kind := labtest.WithStep(func(s foretick.Step, _ *testgame.Walker, _ *testgame.Input) {
		note("step")
		foretick.Emit(s.World, s.Entity(), testgame.Tapped{})
	})
	kind.Controllers[0].Post = func(foretick.Step, *testgame.Walker, *testgame.Input) { note("post") }
	game := testgame.New(kind)
	game.Update = func(*foretick.World) { note("update") }
	w := stagetest.New(t, game)
	source := &diary{Source: w.Source, note: note}
	w.Source = source
	w.Listen(w.Scene.World.Game().Events[0], func(*scene.Event) { note("listener") })
	expect := func(want string) {
		t.Helper()
		if got := strings.Join(calls, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		calls = nil
	}
	look := func() { note(fmt.Sprint("events=", len(w.Scene.Events))) }

	w.Visits = func(v authority.Visitor) { v.Join(sim.Player{ID: 1}) }
	w.Run(look)
	expect("open visit update saved events=0")
	w.Run(look)
	expect("open visit update input step saved events=1 post listener")

	source.broken = errors.New("it differs")
	if err := w.Tick(); !errors.Is(err, source.broken) || len(w.Scene.Events) > 0 {
		t.Errorf("a failed tick gave %v, and published %d events", err, len(w.Scene.Events))
	}
}

func TestAPlayerLeavesOnceAndIsSeenToEnd(t *testing.T) {
	game := labtest.Walkers(foretick.Message[labtest.Note]{Name: "note"})
	game.Leave = func(w *foretick.World, p foretick.Player) { foretick.Send(w, p.ID, labtest.Note{}) }
	w := stagetest.New(t, game)
	w.Visits = func(v authority.Visitor) { v.Join(sim.Player{ID: 1}) }
	w.Run(func() {})
	w.Visits = func(v authority.Visitor) {
		for _, id := range []sim.PlayerID{1, 1, 2} {
			v.Leave(id)
		}
	}
	w.Run(func() {
		if !w.Scene.Tracks[0].Ended {
			t.Error("the scene does not show its walker ending")
		}
	})
	if want := []string{"roster 1 gone=false", "note to 1", "roster 1 gone=true"}; !slices.Equal(w.Told, want) || w.Scene.World.Len() > 0 {
		t.Errorf("clients were told %q, and %d entities are left", w.Told, w.Scene.World.Len())
	}
}

func TestEntitiesRunByPriorityAndThenAge(t *testing.T) {
	var kinds []foretick.Declaration
	for priority := range 3 {
		kind := labtest.BallKind(foretick.IfDriven)
		kind.Name, kind.Priority = fmt.Sprint(priority), priority
		kinds = append(kinds, kind)
	}
	w, random := stagetest.New(t, &foretick.Game{Name: "order", Declares: kinds}), dmath.NewRand(1)
	for range 50 {
		for range random.IntN(8) {
			foretick.Spawn(w.Rules, labtest.Ball{}, foretick.SpawnOptions{Kind: fmt.Sprint(random.IntN(3)), Lifetime: foretick.Ticks(random.IntN(20))})
		}
		w.Run(func() {})
		order := w.Scene.World.Entities()
		sorted := slices.IsSortedFunc(order, func(a, b *sim.Entity) int { return cmp.Or(b.Kind.Priority-a.Kind.Priority, cmp.Compare(a.ID, b.ID)) })
		if !sorted || len(slices.Compact(slices.Clone(order))) != w.Scene.World.Len() {
			t.Fatalf("on tick %d the order is wrong", w.Rules.Tick())
		}
	}
}

// Interest's functions run on several workers at once.
func TestWorkersShareOneLocal(t *testing.T) {
	game := labtest.Walkers()
	for range 200 {
		w := stagetest.New(t, game).Rules
		var workers sync.WaitGroup
		for range 4 {
			workers.Go(func() {
				foretick.Local[atomic.Int32](w).Add(1)
				foretick.Local[atomic.Int64](w).Add(1)
			})
		}
		workers.Wait()
		if a, b := foretick.Local[atomic.Int32](w).Load(), foretick.Local[atomic.Int64](w).Load(); a != 4 || b != 4 {
			t.Fatalf("the workers counted to %d and %d", a, b)
		}
	}
}
