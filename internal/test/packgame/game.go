package packgame

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/scouts"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// Controller is a stage of a pack.
type Controller = foretick.Controller[Pack, testgame.Input]

// Walk moves a pack by its input.
func Walk(_ foretick.Step, p *Pack, in *testgame.Input) {
	p.Position.X += in.X.Float()
	p.Position.Z += in.Z.Float()
}

// New returns a game that has a controller between two sound ones. Players get a pack if they drive.
func New(middle Controller, driven bool) *foretick.Game {
	middle.Name, middle.Order = "suspect", 2
	kind := foretick.Kind[Pack, testgame.Input]{Name: "pack", Controllers: []Controller{
		{Name: "walk", Order: 1, Step: Walk},
		middle,
		{Name: "follow", Order: 3, Step: func(_ foretick.Step, p *Pack, _ *testgame.Input) { p.Position.Y = float64(p.Score % 7) }},
	}}
	return &foretick.Game{
		Name:     "packs",
		Declares: []foretick.Declaration{kind, foretick.Kind[Drifter, foretick.NoInput]{Name: "crumb"}, foretick.Event[scouts.Looked]{Name: "looked"}},
		Join: func(w *foretick.World, p foretick.Player) {
			foretick.Spawn(w, Pack{Items: []Item{{ID: 1}, {ID: 2}}}, foretick.SpawnOptions{Owner: p.ID, ServerDriven: !driven})
		},
	}
}

// TapAndWander is a script that steers at random, and taps now and then.
func TapAndWander(b *lab.Bot) func() {
	return func() {
		testgame.Steer(b.Client, testgame.Input{X: wire.NewAxis(b.Rand.Range(-1, 1)), Z: wire.NewAxis(b.Rand.Range(-1, 1)), Tap: b.Rand.IntN(20) == 0})
	}
}

// Hoard keeps state outside the struct.
func Hoard(s foretick.Step, p *Pack, _ *testgame.Input) {
	count := foretick.Local[uint32](s.World)
	*count++
	p.Score = *count
}

// Busy uses all that sound rules may.
func Busy() *foretick.Game {
	type odometers map[foretick.EntityID]byte
	odometer := func(w *foretick.World) odometers {
		all := foretick.Local[odometers](w)
		if *all == nil {
			*all = odometers{}
		}
		return *all
	}
	game := New(Controller{
		Step: func(s foretick.Step, p *Pack, in *testgame.Input) {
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
			foretick.Emit(s.World, s.Entity(), scouts.Looked{})
			if s.IsServer() {
				*foretick.Local[int](s.World)++
				p.Score = uint32(*foretick.Local[int](s.World))
			}
		},
		Save: func(s foretick.Step, _ *Pack, dst []byte) []byte {
			return append(dst, odometer(s.World)[s.Entity()])
		},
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
