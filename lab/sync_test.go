package lab_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/packgame"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

type (
	input      = testgame.Input
	controller = packgame.Controller
	step       = foretick.StepFunc[packgame.Pack, input]
)

func syncTest(t *testing.T, game *foretick.Game) (err error) {
	synctest.Test(t, func(*testing.T) {
		err = lab.SyncTest(game, lab.SyncConfig{Script: packgame.TapAndWander, Duration: 3 * time.Second})
	})
	return err
}

func TestSyncTestNamesEachMistake(t *testing.T) {
	const from = 40
	var calls uint32
	weights := map[uint32]bool{}
	for i := range uint32(100) {
		weights[i] = true
	}
	for _, c := range []struct {
		name, field string
		mistake     step
		// harmless says that the mistake is none where nothing is rolled back.
		harmless bool
	}{
		{name: "state in the world", field: "Score", mistake: packgame.Hoard, harmless: true},
		{name: "state in a variable", field: "Score", mistake: func(_ foretick.Step, p *packgame.Pack, _ *input) { calls++; p.Score = calls }},
		{name: "list changed in place", field: "Items[2].Wear", mistake: func(_ foretick.Step, p *packgame.Pack, _ *input) { p.Items[1].Wear++ }},
		{name: "map order", field: "Score", mistake: func(_ foretick.Step, p *packgame.Pack, _ *input) {
			for weight := range weights {
				p.Score = 31*p.Score + weight
			}
		}},
		{name: "wall clock", field: "Score", mistake: func(_ foretick.Step, p *packgame.Pack, _ *input) { p.Score = uint32(time.Now().Unix()) }},
		{name: "unseeded randomness", field: "Score", mistake: func(_ foretick.Step, p *packgame.Pack, _ *input) { p.Score = rand.Uint32() }},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, driven := range []bool{true, false} {
				err := syncTest(t, packgame.New(controller{Step: func(s foretick.Step, p *packgame.Pack, in *input) {
					if !s.Tick().Before(from) {
						c.mistake(s, p, in)
					}
				}}, driven))
				var d *lab.Desync
				switch {
				case c.harmless && !driven:
					labtest.Must(t, err)
				case !errors.As(err, &d):
					t.Errorf("driven %t: got %v", driven, err)
				case d.Tick != from || d.Kind != "pack" || d.Controller != "suspect" || len(d.Fields) != 1 || d.Fields[0].Field != c.field,
					d.InPlace != strings.Contains(c.name, "in place"):
					t.Errorf("driven %t: got %v", driven, d)
				}
			}
		})
	}
}

func TestSyncTestBlamesTheCallerAndNotItsVictim(t *testing.T) {
	game := packgame.New(controller{}, true)
	game.Update = func(w *foretick.World) {
		for _, p := range foretick.All[*packgame.Pack](w) {
			p.Score = rand.Uint32()
		}
	}
	var d *lab.Desync
	if err := syncTest(t, game); !errors.As(err, &d) || d.Controller != "Game.Update" || d.Kind != "pack" {
		t.Errorf("got %v", err)
	}
}

func TestSyncTestCatchesAMonsterThatThinksAtRandom(t *testing.T) {
	game := packgame.New(controller{Gather: func(_ foretick.Step, _ *packgame.Pack, in *input) { in.Tap = rand.IntN(2) == 0 }}, false)
	var d *lab.Desync
	if err := syncTest(t, game); !errors.As(err, &d) || d.Controller != "suspect" || d.Fields[0].Field != "(input) Tap" {
		t.Errorf("got %v", err)
	}
}

func TestSyncTestPassesSoundRules(t *testing.T) { labtest.Must(t, syncTest(t, packgame.Busy())) }

func TestSyncTestDoesNotPassForLackOfPlay(t *testing.T) {
	if err := lab.SyncTest(packgame.Busy(), lab.SyncConfig{Duration: time.Millisecond}); err == nil {
		t.Error("it passed")
	}
}

// shaky is a game whose ball and drifter are off by up to some noise on each tick.
func shaky(ballNoise, drifterNoise float64) *foretick.Game {
	ball := labtest.BallKind(foretick.Full, labtest.BallController{Name: "shake", Order: 20, Step: func(_ foretick.Step, b *labtest.Ball, _ *foretick.NoInput) {
		b.Position.X += ballNoise * rand.Float64()
	}})
	drifter := foretick.Kind[labtest.Drifter, foretick.NoInput]{
		Name: "drifter", Forward: true, Policy: foretick.Full,
		Controllers: []foretick.Controller[labtest.Drifter, foretick.NoInput]{{Name: "drift", Step: func(_ foretick.Step, d *labtest.Drifter, _ *foretick.NoInput) {
			d.X += drifterNoise * rand.Float64()
		}}},
	}
	game := labtest.Walkers(ball, drifter)
	game.Start = func(w *foretick.World) {
		foretick.Spawn(w, labtest.Ball{}, foretick.SpawnOptions{})
		foretick.Spawn(w, labtest.Drifter{}, foretick.SpawnOptions{})
	}
	return game
}

func TestSyncTestPassesWhatRoundingOrAToleranceRemoves(t *testing.T) {
	labtest.Must(t, syncTest(t, shaky(1e-4, 1e-6)))
	for kind, game := range map[string]*foretick.Game{"ball": shaky(1, 1e-6), "drifter": shaky(1e-4, 1)} {
		var d *lab.Desync
		if err := syncTest(t, game); !errors.As(err, &d) || d.Kind != kind {
			t.Errorf("got %v, want the %s", err, kind)
		}
	}
}

func TestSyncTestGoesOnPastTheFirstDifference(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := lab.SyncTest(shaky(1, 1), lab.SyncConfig{Duration: 2 * time.Second, Differences: 5})
		if err == nil || strings.Count(err.Error(), `"shake"`) != 1 || strings.Count(err.Error(), `"drift"`) != 1 {
			t.Errorf("got %v", err)
		}
	})
}
