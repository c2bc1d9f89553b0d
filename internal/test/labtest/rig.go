package labtest

import (
	"fmt"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// Failer is what testing and rapid have in common.
type Failer interface {
	Helper()
	Fatal(args ...any)
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
}

// Must stops the test if err is not nil.
func Must(t Failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Rig is a lab that fails its test on any error or wrong state.
type Rig struct {
	*lab.Lab
	T Failer
}

// Start starts a lab with no players.
func Start(t Failer, game *foretick.Game, config lab.Config) Rig {
	t.Helper()
	l, err := lab.New(game, config)
	Must(t, err)
	return Rig{l, t}
}

// Walkers returns the game of walkers, with more declarations.
func Walkers(more ...foretick.Declaration) *foretick.Game {
	return testgame.New(testgame.WalkerKind(), more...)
}

// Add joins a player that runs a script, which may be nil.
func (r Rig) Add(script lab.Script) *lab.Player { return r.AddWith(lab.PlayerConfig{Script: script}) }

// AddWith joins a player.
func (r Rig) AddWith(config lab.PlayerConfig) *lab.Player {
	r.T.Helper()
	p, err := r.Join(config)
	Must(r.T, err)
	return p
}

// Settle lets the players join and settle, and starts to measure.
func (r Rig) Settle() {
	r.T.Helper()
	r.Play(lab.WarmUpTime)
	r.Measure()
}

// Play lets time pass.
func (r Rig) Play(d time.Duration) {
	r.T.Helper()
	Must(r.T, r.Run(d))
	if n := r.Report().WrongStates; n > 0 {
		r.T.Fatalf("%d decoded states differ from the server's", n)
	}
}

// Until lets time pass until done is true, which must happen within a limit.
func (r Rig) Until(limit time.Duration, what string, done func() bool) {
	r.T.Helper()
	if err := r.RunUntil(limit, done); err != nil {
		r.T.Fatalf("waiting until %s: %v", what, err)
	}
}

// World returns the server's world.
func (r Rig) World() *foretick.World { return r.Server.World() }

// Truth returns a player's walker on the server.
func (r Rig) Truth(p *lab.Player) (foretick.EntityID, *testgame.Walker) {
	return testgame.Own(r.World(), p.Client.Player())
}

// Predicted returns a player's walker as its client predicts it.
func Predicted(p *lab.Player) *testgame.Walker {
	_, w := testgame.Own(p.Client.World(), p.Client.Player())
	return w
}

// Steer sets a player's input.
func Steer(p *lab.Player, in testgame.Input) { testgame.Steer(p.Client, in) }

// Drawing is a script that only looks.
func Drawing(look func(*client.View)) lab.Script {
	return func(b *lab.Bot) func() {
		return func() { look(b.Client.View()) }
	}
}

// EachSeed runs a test with three seeds.
func EachSeed(t *testing.T, test func(t *testing.T, seed uint64)) {
	t.Helper()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed+1), func(t *testing.T) { test(t, seed+1) })
	}
}

// WithStep adds a controller to the walker, after it has moved.
func WithStep(step foretick.StepFunc[testgame.Walker, testgame.Input]) foretick.Kind[testgame.Walker, testgame.Input] {
	kind := testgame.WalkerKind()
	kind.Controllers = append(kind.Controllers, foretick.Controller[testgame.Walker, testgame.Input]{Name: "extra", Order: 20, Step: step})
	return kind
}

// BallController is a stage of a ball.
type BallController = foretick.Controller[Ball, foretick.NoInput]

// BallKind returns a kind of ball that rolls, and then runs more controllers.
func BallKind(policy foretick.Policy, more ...BallController) foretick.Kind[Ball, foretick.NoInput] {
	roll := func(s foretick.Step, b *Ball, _ *foretick.NoInput) {
		b.Position = b.Position.Add(b.Velocity.Scale(s.Dt()))
	}
	return foretick.Kind[Ball, foretick.NoInput]{
		Name:        "ball",
		Policy:      policy,
		Forward:     policy != foretick.IfDriven,
		Controllers: append([]BallController{{Name: "roll", Order: 10, Step: roll}}, more...),
		Pose:        func(b *Ball, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: b.Position} },
	}
}

// Along returns a point on the X axis.
func Along(x float64) dmath.Vec3 { return dmath.Vec3{X: x} }

// Ledger counts how often a listener heard of each event, by a key.
type Ledger[K comparable] struct{ Heard, Confirmed, Cancelled map[K]int }

// Listen counts the events of type T that a client hears.
func Listen[T any, K comparable](t Failer, c *client.Client, key func(client.Event[T]) K) *Ledger[K] {
	l := &Ledger[K]{map[K]int{}, map[K]int{}, map[K]int{}}
	Must(t, client.On(c, func(e client.Event[T]) { l.Heard[key(e)]++ }))
	Must(t, client.OnConfirm(c, func(e client.Event[T]) { l.Confirmed[key(e)]++ }))
	Must(t, client.OnCancel(c, func(e client.Event[T]) { l.Cancelled[key(e)]++ }))
	return l
}

// Shooting is a game in which each tap fires a ball. The ball lives for some ticks
// and then raises an Impact. The server refuses some shots.
func Shooting(lives func(serial uint32) foretick.Ticks, refuses func(serial uint32) bool) *foretick.Game {
	fire := WithStep(func(s foretick.Step, w *testgame.Walker, in *testgame.Input) {
		if !in.Tap || s.IsServer() && refuses(w.Taps) {
			return
		}
		ball := Ball{Position: w.Position, Velocity: Along(30 + s.Rand().Float64()), Serial: w.Taps}
		ball.Position.Y = float64(lives(w.Taps))
		if id := foretick.Spawn(s.World, ball, foretick.SpawnOptions{Owner: s.Owner()}); lives(w.Taps) == 0 {
			s.Remove(id)
		}
	})
	ball := BallKind(foretick.IfDriven, BallController{Order: 20, Step: func(s foretick.Step, b *Ball, _ *foretick.NoInput) {
		if b.Position.Y--; b.Position.Y <= 0 {
			s.Remove(s.Entity())
		}
	}})
	ball.OnRemove = func(s foretick.Step, b *Ball) { foretick.Emit(s.World, s.Entity(), Impact{b.Serial}) }
	return testgame.New(fire, ball, foretick.Event[Impact]{Name: "impact"})
}

// PartKind returns a kind that stands where it is put, and is seen from a distance.
func PartKind(name string, distance float64) foretick.Kind[Part, foretick.NoInput] {
	return foretick.Kind[Part, foretick.NoInput]{Name: name, Range: distance, Pose: func(p *Part, _ foretick.Time) foretick.Pose {
		return foretick.Pose{Position: p.Position, Rotation: dmath.Yaw(p.Yaw), Parent: p.Parent}
	}}
}
