// Package rules is the game: runners race for stars on a flat field. The server
// and every client run this same code. Lengths are metres, and the ground is x and z.
package rules

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen --ts ../page/rules.gen.ts

const (
	halfWidth, halfDepth = 12, 7 // of the field
	radius               = 0.5   // of a runner and of a star
	speed                = 8
	grip                 = 6 // how fast a runner answers its controls, per second
	stars                = 3
)

// Input is what a player asks for in one tick.
//
//foretick:gen
type Input struct {
	X, Z wire.Axis
}

// Runner is a player's state. Its tags say how each field is rounded, and who is
// sent it. Run go generate after changing any struct that is marked like this one.
//
//foretick:gen
type Runner struct {
	Position dmath.Vec3 `foretick:"step=0.001,coarse=0.01"`
	Velocity dmath.Vec3 `foretick:"owner,step=0.001"`
	// Score is for the server to change, so a client does not predict it.
	Score uint16
}

// Star is worth a point to the first runner to reach it.
//
//foretick:gen
type Star struct {
	Position dmath.Vec3 `foretick:"step=0.01"`
}

// New returns the game.
func New() *foretick.Game {
	return &foretick.Game{
		Name: "mygame",
		Declares: []foretick.Declaration{
			foretick.Kind[Runner, Input]{
				Name: "runner",
				Pose: func(r *Runner, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: r.Position} },
				Controllers: []foretick.Controller[Runner, Input]{
					{Name: "run", Order: 10, Step: run},
				},
			},
			foretick.Kind[Star, foretick.NoInput]{
				Name:        "star",
				Pose:        func(s *Star, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: s.Position} },
				Controllers: []foretick.Controller[Star, foretick.NoInput]{{Name: "reward", Step: reward}},
			},
		},
		Start: start,
		Join:  join,
	}
}

func start(w *foretick.World) {
	for range stars {
		id := foretick.Spawn(w, Star{}, foretick.SpawnOptions{})
		star, _ := foretick.Get[*Star](w, id)
		star.Position = anywhere(w.RandOf(id))
	}
}

func join(w *foretick.World, p foretick.Player) {
	id := foretick.Spawn(w, Runner{}, foretick.SpawnOptions{Owner: p.ID})
	runner, _ := foretick.Get[*Runner](w, id)
	runner.Position = anywhere(w.RandOf(id))
}

// run moves a runner by one tick: on the server, and ahead of it on the owner's client.
func run(s foretick.Step, r *Runner, in *Input) {
	wish := dmath.Vec3{X: in.X.Float(), Z: in.Z.Float()}.ClampLen(1)
	r.Velocity = r.Velocity.Lerp(wish.Scale(speed), grip*s.Dt())
	r.Position = r.Position.Add(r.Velocity.Scale(s.Dt()))
	r.Position.X = dmath.Clamp(r.Position.X, radius-halfWidth, halfWidth-radius)
	r.Position.Z = dmath.Clamp(r.Position.Z, radius-halfDepth, halfDepth-radius)
}

// reward runs only on the server, because no player drives a star.
func reward(s foretick.Step, star *Star, _ *foretick.NoInput) {
	for _, r := range foretick.All[*Runner](s.World) {
		if r.Position.Dist(star.Position) < 2*radius {
			r.Score++
			star.Position = anywhere(s.Rand())
			s.Teleport(s.Entity())
			return
		}
	}
}

func anywhere(random *dmath.Rand) dmath.Vec3 {
	return dmath.Vec3{X: random.Range(1-halfWidth, halfWidth-1), Z: random.Range(1-halfDepth, halfDepth-1)}
}
