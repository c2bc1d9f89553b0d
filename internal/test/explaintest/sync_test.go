package explaintest

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/format/record/sample"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/lab"
)

type (
	input      = testgame.Input
	controller = foretick.Controller[Pack, input]
	step       = foretick.StepFunc[Pack, input]
)

func walk(_ foretick.Step, p *Pack, in *input) {
	p.Position.X += in.X.Float()
	p.Position.Z += in.Z.Float()
}

// packGame has a controller between two sound ones. Players get a pack if they drive.
func packGame(middle controller, driven bool) *foretick.Game {
	middle.Name, middle.Order = "suspect", 2
	kind := foretick.Kind[Pack, input]{Name: "pack", Controllers: []controller{
		{Name: "walk", Order: 1, Step: walk},
		middle,
		{Name: "follow", Order: 3, Step: func(_ foretick.Step, p *Pack, _ *input) { p.Position.Y = float64(p.Score % 7) }},
	}}
	return &foretick.Game{
		Name:     "packs",
		Declares: []foretick.Declaration{kind, foretick.Kind[Drifter, foretick.NoInput]{Name: "crumb"}, foretick.Event[sample.Looked]{Name: "looked"}},
		Join: func(w *foretick.World, p foretick.Player) {
			foretick.Spawn(w, Pack{Items: []Item{{ID: 1}, {ID: 2}}}, foretick.SpawnOptions{Owner: p.ID, ServerDriven: !driven})
		},
	}
}

func syncTest(t *testing.T, game *foretick.Game) (err error) {
	synctest.Test(t, func(*testing.T) {
		err = lab.SyncTest(game, lab.SyncConfig{Script: tapAndWander, Duration: 3 * time.Second})
	})
	return err
}

// hoard keeps state outside the struct.
func hoard(s foretick.Step, p *Pack, _ *input) {
	count := foretick.Local[uint32](s.World)
	*count++
	p.Score = *count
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
		{name: "state in the world", field: "Score", mistake: hoard, harmless: true},
		{name: "state in a variable", field: "Score", mistake: func(_ foretick.Step, p *Pack, _ *input) { calls++; p.Score = calls }},
		{name: "list changed in place", field: "Items[2].Wear", mistake: func(_ foretick.Step, p *Pack, _ *input) { p.Items[1].Wear++ }},
		{name: "map order", field: "Score", mistake: func(_ foretick.Step, p *Pack, _ *input) {
			for weight := range weights {
				p.Score = 31*p.Score + weight
			}
		}},
		{name: "wall clock", field: "Score", mistake: func(_ foretick.Step, p *Pack, _ *input) { p.Score = uint32(time.Now().Unix()) }},
		{name: "unseeded randomness", field: "Score", mistake: func(_ foretick.Step, p *Pack, _ *input) { p.Score = rand.Uint32() }},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, driven := range []bool{true, false} {
				err := syncTest(t, packGame(controller{Step: func(s foretick.Step, p *Pack, in *input) {
					if !s.Tick().Before(from) {
						c.mistake(s, p, in)
					}
				}}, driven))
				var d *lab.Desync
				switch {
				case c.harmless && !driven:
					must(t, err)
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
	game := packGame(controller{}, true)
	game.Update = func(w *foretick.World) {
		for _, p := range foretick.All[*Pack](w) {
			p.Score = rand.Uint32()
		}
	}
	var d *lab.Desync
	if err := syncTest(t, game); !errors.As(err, &d) || d.Controller != "Game.Update" || d.Kind != "pack" {
		t.Errorf("got %v", err)
	}
}

func TestSyncTestCatchesAMonsterThatThinksAtRandom(t *testing.T) {
	game := packGame(controller{Gather: func(_ foretick.Step, _ *Pack, in *input) { in.Tap = rand.IntN(2) == 0 }}, false)
	var d *lab.Desync
	if err := syncTest(t, game); !errors.As(err, &d) || d.Controller != "suspect" || d.Fields[0].Field != "(input) Tap" {
		t.Errorf("got %v", err)
	}
}

// busyGame uses all that sound rules may.
func busyGame() *foretick.Game {
	type odometers map[foretick.EntityID]byte
	odometer := func(w *foretick.World) odometers {
		all := foretick.Local[odometers](w)
		if *all == nil {
			*all = odometers{}
		}
		return *all
	}
	game := packGame(controller{
		Step: func(s foretick.Step, p *Pack, in *input) {
			odometer(s.World)[s.Entity()]++
			p.Items = keyed.Put(p.Items, Item{ID: 1, Wear: uint32(odometer(s.World)[s.Entity()])})
			if !in.Tap {
				return
			}
			for id := range foretick.All[*Drifter](s.World) {
				if s.Rand().IntN(2) == 0 {
					s.Remove(id)
				}
			}
			foretick.Spawn(s.World, Drifter{X: s.Rand().Float64()}, foretick.SpawnOptions{Owner: s.Owner(), Lifetime: 15})
			foretick.Emit(s.World, s.Entity(), sample.Looked{})
			if s.IsServer() {
				*foretick.Local[int](s.World)++
				p.Score = uint32(*foretick.Local[int](s.World))
			}
		},
		Save: func(s foretick.Step, _ *Pack, dst []byte) []byte { return append(dst, odometer(s.World)[s.Entity()]) },
		Restore: func(s foretick.Step, _ *Pack, saved []byte) {
			odometer(s.World)[s.Entity()] = append(saved[:len(saved):len(saved)], 0)[0]
		},
	}, true)
	game.Physics = func(w *foretick.World) {
		for id, p := range foretick.All[*Pack](w) {
			if w.Simulates(id) {
				p.Position = p.Position.ClampLen(10)
			}
		}
	}
	return game
}

func TestSyncTestPassesSoundRules(t *testing.T) { must(t, syncTest(t, busyGame())) }

func TestSyncTestDoesNotPassForLackOfPlay(t *testing.T) {
	if err := lab.SyncTest(busyGame(), lab.SyncConfig{Duration: time.Millisecond}); err == nil {
		t.Error("it passed")
	}
}
