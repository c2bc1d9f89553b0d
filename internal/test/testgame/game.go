// Package testgame holds the small games that the engine's tests play.
package testgame

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

// Speed is how fast a walker goes, and Radius how large it is.
const (
	Speed  = 6
	Radius = 0.5
)

// Walker goes where it is steered, on flat ground.
//
//foretick:gen
type Walker struct {
	Position dmath.Vec3 `foretick:"step=0.001,coarse=0.01"`
	Aim      wire.Aim
	// Taps counts the taps that have acted.
	Taps uint32
	// Secret is for the owner alone.
	Secret uint32 `foretick:"owner"`
}

// Input steers a walker.
//
//foretick:gen
type Input struct {
	X, Z wire.Axis
	Aim  wire.Aim
	Tap  bool `foretick:"once"`
}

// Tapped is raised by each tap.
//
//foretick:gen
type Tapped struct{ Aim wire.Aim }

// WalkerKind returns the kind, for a test to adjust.
func WalkerKind() foretick.Kind[Walker, Input] {
	return foretick.Kind[Walker, Input]{
		Name:        "walker",
		Controllers: []foretick.Controller[Walker, Input]{{Name: "walk", Order: 10, Step: walk}},
		Pose:        func(w *Walker, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: w.Position} },
		Hitboxes: func(dst []collide.Shape, _ *Walker) []collide.Shape {
			return append(dst, collide.Sphere(dmath.Vec3{}, Radius))
		},
	}
}

func walk(s foretick.Step, w *Walker, in *Input) {
	wish := dmath.Vec3{X: in.X.Float(), Z: in.Z.Float()}.ClampLen(1)
	w.Position, w.Aim = w.Position.Add(wish.Scale(Speed*s.Dt())), in.Aim
	if in.Tap {
		w.Taps++
		foretick.Emit(s.World, s.Entity(), Tapped{in.Aim})
	}
}

// New returns a game that gives each player a walker of a kind, at the origin.
func New(walker foretick.Kind[Walker, Input], more ...foretick.Declaration) *foretick.Game {
	return &foretick.Game{
		Name:     "walkers",
		Declares: append([]foretick.Declaration{walker, foretick.Event[Tapped]{Name: "tapped"}}, more...),
		Join: func(w *foretick.World, p foretick.Player) {
			foretick.Spawn(w, Walker{}, foretick.SpawnOptions{Owner: p.ID})
		},
	}
}

// Wander is a script that changes course now and then, and its aim on every frame.
func Wander(b *lab.Bot) func() {
	var in Input
	yaw, turn := 0.0, 0.02
	return func() {
		if b.Rand.IntN(40) == 0 {
			in.X, in.Z, turn = wire.NewAxis(b.Rand.Range(-1, 1)), wire.NewAxis(b.Rand.Range(-1, 1)), b.Rand.Range(0.01, 0.04)
		}
		yaw += turn
		in.Aim = wire.AimFromAngles(yaw, dmath.Sin(yaw)/4)
		Steer(b.Client, in)
	}
}

// Steer sets a client's input.
func Steer(c *client.Client, in Input) {
	if err := client.SetInput(c, in); err != nil {
		panic(err)
	}
}

// Own returns a player's walker in a world, or nil.
func Own(w *foretick.World, player foretick.PlayerID) (foretick.EntityID, *Walker) {
	for id, walker := range foretick.All[*Walker](w) {
		if w.OwnerOf(id) == player {
			return id, walker
		}
	}
	return 0, nil
}
