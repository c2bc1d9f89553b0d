package foretick_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/squads"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

type match = squads.Match

// matchGame counts ticks and taps in its world state. Each walker copies the clock.
func matchGame(state foretick.WorldState[match]) *foretick.Game {
	state.Name, state.Step = "match", func(_ foretick.Step, m *match) { m.Clock++ }
	game := testgame.New(labtest.WithStep(func(s foretick.Step, w *walker, in *input) {
		m := foretick.StateOf[match](s.World)
		w.Secret = m.Clock
		if in.Tap {
			m.Taps++
		}
	}), state)
	game.Start = func(w *foretick.World) { foretick.StateOf[match](w).Answer = 42 }
	return game
}

func TestWorldStateIsPredicted(t *testing.T) {
	var file bytes.Buffer
	r := labtest.Start(t, matchGame(foretick.WorldState[match]{}), lab.Config{Link: lab.Link{RTT: 200 * ms}})
	must(t, r.Server.Record(&file, ""))
	tapper, other := r.Add(nil), r.Add(nil)
	r.Settle()
	on := func(p *lab.Player) *match { return foretick.StateOf[match](p.Client.World()) }
	truth := func() *match { return foretick.StateOf[match](r.World()) }

	labtest.Steer(tapper, input{Tap: true})
	r.Until(100*ms, "the tap is predicted", func() bool { return on(tapper).Taps == 1 })
	labtest.Steer(tapper, input{})
	if truth().Taps != 0 || on(tapper).Clock <= truth().Clock || labtest.Predicted(tapper).Secret != on(tapper).Clock {
		t.Errorf("the client has %+v while the server has %+v", *on(tapper), *truth())
	}
	r.Play(second)
	if *truth() != (match{Clock: uint32(r.World().Tick()), Taps: 1, Answer: 42}) || on(other).Taps != 1 || on(other).Answer != 0 {
		t.Errorf("the server has %+v, and another client %+v", *truth(), *on(other))
	}
	if n := r.Report().Corrections; n != 0 {
		t.Errorf("%d corrections", n)
	}

	p, err := server.NewPlayback(matchGame(foretick.WorldState[match]{}), bytes.NewReader(file.Bytes()), server.Config{})
	must(t, err)
	must(t, p.Advance(p.Last()))
	if got := foretick.StateOf[match](p.Server.World()); *got != *truth() {
		t.Errorf("the replay ends with %+v", *got)
	}
}

func TestAGameThatGainsAWorldStateReplaysAsBefore(t *testing.T) {
	var file bytes.Buffer
	r := labtest.Start(t, labtest.Walkers(), lab.Config{})
	must(t, r.Server.Record(&file, ""))
	r.Add(testgame.Wander)
	r.Play(2 * second)
	p, err := server.NewPlayback(labtest.Walkers(foretick.WorldState[match]{Name: "match"}), bytes.NewReader(file.Bytes()), server.Config{})
	must(t, err)
	must(t, p.Advance(p.Last()))
}

func TestAnOmittedWorldStateIsZero(t *testing.T) {
	r := labtest.Start(t, matchGame(foretick.WorldState[match]{Omit: true}), lab.Config{})
	p := r.Add(nil)
	r.Settle()
	if got := *foretick.StateOf[match](r.World()); got != (match{}) || len(p.Client.View().Entities) != 1 {
		t.Errorf("the server has %+v, and the client %d entities", got, len(p.Client.View().Entities))
	}
}

func TestMistakesWithWorldStatesAreNamed(t *testing.T) {
	state := foretick.WorldState[match]{Name: "match"}
	_, twice := labtest.Walkers(state, foretick.WorldState[match]{Name: "again"}).Check()
	game := labtest.Walkers(state)
	game.Update = func(w *foretick.World) { foretick.StateOf[walker](w) }
	r := labtest.Start(t, game, lab.Config{})
	for want, err := range map[string]error{
		"give each a struct of its own": twice,
		"use StateOf":                   foretick.CheckSpawn[match](r.World(), foretick.SpawnOptions{}),
		"add foretick.WorldState[":      r.Run(second),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
