// Package rules is car football with loose crates. The cars, the ball and the crates are
// bodies of package physics, and every client predicts them.
package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/physics"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen --ts ../page/rules.gen.ts --ts-type github.com/foretick/foretick/physics.Impact

// The sizes of the loose bodies, in metres.
const (
	BallRadius = 1.1
	CrateHalf  = 0.4
)

// MaxCars is as many as fit on the starting lines.
const MaxCars = 20

// Ball is the ball.
//
//foretick:gen
type Ball struct{ physics.Body }

// Crate only gets in the way.
//
//foretick:gen
type Crate struct{ physics.Body }

// Model is the same for every ball.
func (*Ball) Model() *physics.Model { return ballModel }

// Model is the same for every crate.
func (*Crate) Model() *physics.Model { return crateModel }

const ballLayer physics.Layers = 2

var (
	ballModel = physics.MustModel(physics.Spec{
		Shape: physics.Sphere(BallRadius), Mass: 40, Bounce: 0.55, Drag: 0.2, SpinDrag: 0.4, Layers: ballLayer, ImpactSpeed: 3,
	})
	crateModel = physics.MustModel(physics.Spec{Shape: physics.Box(vec{X: CrateHalf, Y: CrateHalf, Z: CrateHalf}), Mass: 10, Friction: 0.8})
)

// Config is what a match starts with. A client needs none of it.
type Config struct {
	Crates int
	// Bots is how many cars the server drives. In a match, players take them over.
	Bots int
	// Lobby makes it the pitch on which players wait for a match.
	Lobby bool
}

// New returns the game.
func New(config Config) (*foretick.Game, error) {
	if config.Crates < 0 || config.Crates > MaxCrates {
		return nil, fmt.Errorf("%d crates: the pitch has room for 0 to %d", config.Crates, MaxCrates)
	}
	if config.Bots > MaxCars {
		return nil, fmt.Errorf("%d bots: the pitch has room for %d cars", config.Bots, MaxCars)
	}
	pitch, err := newPitch()
	if err != nil {
		return nil, err
	}
	space := &physics.Space{Level: func(*foretick.World) *collide.Mesh { return pitch }}
	game := &foretick.Game{
		Name:     "kickoff",
		TickRate: 60,
		Declares: []foretick.Declaration{
			physics.Kind(foretick.Kind[Car, Input]{
				Name: "car", Persistent: true,
				Controllers: []foretick.Controller[Car, Input]{{Name: "drive", Gather: think, Step: drive}},
			}),
			physics.Kind(foretick.Kind[Ball, foretick.NoInput]{Name: "ball"}),
			physics.Kind(foretick.Kind[Crate, foretick.NoInput]{Name: "crate", Interval: 200 * time.Millisecond}),
			physics.Kind(foretick.Kind[Net, foretick.NoInput]{Name: "net"}),
			foretick.Kind[Match, foretick.NoInput]{
				Name: "match", Priority: 1, Forward: true, Policy: foretick.Full,
				Controllers: []foretick.Controller[Match, foretick.NoInput]{{Name: "referee", Step: referee}},
			},
			foretick.Event[Scored]{Name: "scored"},
			physics.Events(),
			travel(),
		},
		Start:   config.start,
		Join:    seat,
		Physics: space.Step,
	}
	if config.Lobby {
		game.Join, game.Leave = func(w *foretick.World, p foretick.Player) { addCar(w, p.ID) }, clearCar
	} else {
		game.Update = endMatch
	}
	return game, nil
}

func (config Config) start(w *foretick.World) {
	foretick.Spawn(w, Match{Lobby: config.Lobby}, foretick.SpawnOptions{})
	foretick.Spawn(w, Ball{physics.Body{Position: vec{Y: BallRadius}, Asleep: true}}, foretick.SpawnOptions{})
	for team, end := range [...]float64{1, -1} {
		net := Net{Team: uint8(team)}
		net.Position.Z = end * (HalfLength + GoalDepth - netHalfDepth)
		foretick.Spawn(w, net, foretick.SpawnOptions{})
	}
	for range config.Bots {
		addCar(w, 0)
	}
	for _, at := range cratePlaces(config.Crates) {
		foretick.Spawn(w, Crate{physics.Body{Position: at, Asleep: true}}, foretick.SpawnOptions{})
	}
}

// seat gives a player a car that the server drives, or else a new one. With no room
// for that, the player watches.
func seat(w *foretick.World, p foretick.Player) {
	for id := range foretick.All[*Car](w) {
		if w.OwnerOf(id) == 0 {
			w.SetOwner(id, p.ID, p.ID)
			return
		}
	}
	addCar(w, p.ID)
}

func addCar(w *foretick.World, owner foretick.PlayerID) {
	var taken [MaxCars + 1]bool
	for _, other := range foretick.All[*Car](w) {
		taken[other.Seat] = true
	}
	car := Car{Seat: uint8(slices.Index(taken[:], false))}
	if car.Seat < MaxCars {
		car.Position, car.Rotation = car.start()
		foretick.Spawn(w, car, foretick.SpawnOptions{Owner: owner})
	}
}
