// Package rules is the crowd: players who run about a flat square, each in sight of
// about fifty others. It is the workload of Foretick's benchmark, and follows
// bench/colyseus/crowd.mjs. Units are metres, seconds and radians.
package rules

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

// codes was learnt in the folder above:
//
//	go run . lab --players 100 --seconds 30 --seed 7 --frame-rate 30 --record crowd.rec
//	go run . replay crowd.rec --learn-codes rules/codes.txt
//
//go:embed codes.txt
var codes string

const (
	sight   = 50
	visible = 50

	runSpeed  = 6
	jumpSpeed = 7
	gravity   = 20

	maxHealth = 1000
	// healthPeriod is the mean time between two changes of health.
	healthPeriod = 2
)

// Runner is one player's character.
//
//foretick:gen
type Runner struct {
	Position dmath.Vec3 `foretick:"step=0.001,coarse=0.01"`
	Yaw      float64    `foretick:"angle,bits=16,coarsebits=9"`
	Health   uint16     `foretick:"max=1000"`

	Rise float64 `foretick:"owner,step=0.001"`
	// HealthDue is the tick on which Health next changes.
	HealthDue foretick.Tick `foretick:"owner"`
}

// Input steers a runner.
//
//foretick:gen
type Input struct {
	Forward, Strafe wire.Axis
	Aim             wire.Aim
	Jump            bool `foretick:"once"`
}

// field is the square that the runners stay on. Clients get it from the server.
type field struct{ side float64 }

func decodeField(data []byte) (*field, error) {
	if len(data) != 4 || binary.LittleEndian.Uint32(data) == 0 {
		return nil, errors.New("a field is its side in metres, in 4 bytes")
	}
	return &field{float64(binary.LittleEndian.Uint32(data))}, nil
}

// Side returns the side of the square on which each of some players sees fifty others.
func Side(players int) int {
	// near is the chance that two random points of a unit square are within q.
	near := func(q float64) float64 { return float64(q*q) * (math.Pi - float64(q*8)/3 + float64(q*q)/2) }
	side := sight
	for float64(players-1)*near(sight/float64(side)) > visible {
		side++
	}
	return side
}

// New returns the game, on a field sized for a number of players.
func New(players int) *foretick.Game {
	return &foretick.Game{
		Name:          "crowd",
		PrivateRoster: true,
		Codes:         codes,
		Join:          join,
		Declares: []foretick.Declaration{
			foretick.Asset[*field]{Name: "field", Data: binary.LittleEndian.AppendUint32(nil, uint32(Side(players))), Decode: decodeField},
			foretick.Kind[Runner, Input]{
				Name:  "runner",
				Range: sight,
				Pose:  func(r *Runner, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: r.Position} },
				Controllers: []foretick.Controller[Runner, Input]{
					{Name: "run", Order: 10, Step: run},
					{Name: "health", Order: 20, Step: changeHealth},
				},
			},
		},
	}
}

func join(w *foretick.World, p foretick.Player) {
	id := foretick.Spawn(w, Runner{Health: maxHealth / 2}, foretick.SpawnOptions{Owner: p.ID})
	r, _ := foretick.Get[*Runner](w, id)
	random, side := w.RandOf(id), foretick.Loaded[*field](w).side
	r.Position = dmath.Vec3{X: random.Range(0, side), Z: random.Range(0, side)}
	r.Yaw, r.HealthDue = random.Range(-math.Pi, math.Pi), nextChange(w, random)
}

func run(s foretick.Step, r *Runner, in *Input) {
	dt, side, p := s.Dt(), foretick.Loaded[*field](s.World).side, &r.Position
	r.Yaw, _ = in.Aim.Angles()
	sin, cos := dmath.Sin(r.Yaw), dmath.Cos(r.Yaw)
	ahead, right := dmath.Vec3{X: sin, Z: cos}, dmath.Vec3{X: cos, Z: -sin}
	wish := ahead.Scale(in.Forward.Float()).Add(right.Scale(in.Strafe.Float())).ClampLen(1)
	*p = p.Add(wish.Scale(runSpeed * dt))
	p.X, p.Z = dmath.Clamp(p.X, 0, side), dmath.Clamp(p.Z, 0, side)

	if in.Jump && p.Y == 0 {
		r.Rise = jumpSpeed
	}
	p.Y += float64((r.Rise - float64(gravity/2*dt)) * dt)
	r.Rise -= float64(gravity * dt)
	if p.Y < 0.005 { // rounding may leave a landing a few millimetres short
		p.Y, r.Rise = 0, 0
	}
}

func changeHealth(s foretick.Step, r *Runner, _ *Input) {
	if s.Tick().Before(r.HealthDue) {
		return
	}
	health, change := int(r.Health), (1+s.Rand().IntN(100))*(1-2*s.Rand().IntN(2))
	if health+change < 0 || health+change > maxHealth {
		change = -change
	}
	r.Health, r.HealthDue = uint16(health+change), nextChange(s.World, s.Rand())
}

// nextChange throws the dice of the coming ticks all at once. A generator that was
// used on every tick would have to be sent to its owner on every tick.
func nextChange(w *foretick.World, random *dmath.Rand) foretick.Tick {
	due := w.Tick().Add(1)
	for random.Float64() >= w.Dt()/healthPeriod {
		due = due.Add(1)
	}
	return due
}
