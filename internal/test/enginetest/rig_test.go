package enginetest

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

const (
	ms     = time.Millisecond
	second = time.Second
	tick   = second / 30
)

type (
	walker = testgame.Walker
	input  = testgame.Input
)

// failer is what testing and rapid have in common.
type failer interface {
	Helper()
	Fatal(args ...any)
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a lab that fails its test on any error or wrong state.
type rig struct {
	*lab.Lab
	t failer
}

func start(t failer, game *foretick.Game, config lab.Config) rig {
	t.Helper()
	l, err := lab.New(game, config)
	must(t, err)
	return rig{l, t}
}

func walkers(more ...foretick.Declaration) *foretick.Game {
	return testgame.New(testgame.WalkerKind(), more...)
}

func (r rig) join(script lab.Script) *lab.Player { return r.joinWith(lab.PlayerConfig{Script: script}) }

func (r rig) joinWith(config lab.PlayerConfig) *lab.Player {
	r.t.Helper()
	p, err := r.Join(config)
	must(r.t, err)
	return p
}

func (r rig) warmUp() {
	r.t.Helper()
	r.run(lab.WarmUpTime)
	r.Measure()
}

func (r rig) run(d time.Duration) {
	r.t.Helper()
	must(r.t, r.Run(d))
	if n := r.Report().WrongStates; n > 0 {
		r.t.Fatalf("%d decoded states differ from the server's", n)
	}
}

func (r rig) until(limit time.Duration, what string, done func() bool) {
	r.t.Helper()
	if err := r.RunUntil(limit, done); err != nil {
		r.t.Fatalf("waiting until %s: %v", what, err)
	}
}

func (r rig) world() *foretick.World { return r.Server.World() }

// truth returns a player's walker on the server.
func (r rig) truth(p *lab.Player) (foretick.EntityID, *walker) {
	return testgame.Own(r.world(), p.Client.Player())
}

// guess returns a player's walker as its client predicts it.
func guess(p *lab.Player) *walker {
	_, w := testgame.Own(p.Client.World(), p.Client.Player())
	return w
}

func steer(p *lab.Player, in input) { testgame.Steer(p.Client, in) }

// drawing is a script that only looks.
func drawing(look func(*client.View)) lab.Script {
	return func(b *lab.Bot) func() {
		return func() { look(b.Client.View()) }
	}
}

func eachSeed(t *testing.T, test func(t *testing.T, seed uint64)) {
	t.Helper()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed+1), func(t *testing.T) { test(t, seed+1) })
	}
}

// withStep adds a controller to the walker, after it has moved.
func withStep(step foretick.StepFunc[walker, input]) foretick.Kind[walker, input] {
	kind := testgame.WalkerKind()
	kind.Controllers = append(kind.Controllers, foretick.Controller[walker, input]{Name: "extra", Order: 20, Step: step})
	return kind
}

type ballController = foretick.Controller[Ball, foretick.NoInput]

func ballKind(policy foretick.Policy, more ...ballController) foretick.Kind[Ball, foretick.NoInput] {
	roll := func(s foretick.Step, b *Ball, _ *foretick.NoInput) {
		b.Position = b.Position.Add(b.Velocity.Scale(s.Dt()))
	}
	return foretick.Kind[Ball, foretick.NoInput]{
		Name:        "ball",
		Policy:      policy,
		Forward:     policy != foretick.IfDriven,
		Controllers: append([]ballController{{Name: "roll", Order: 10, Step: roll}}, more...),
		Pose:        func(b *Ball, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: b.Position} },
	}
}

func along(x float64) dmath.Vec3 { return dmath.Vec3{X: x} }

// ledger counts how often a listener heard of each event, by a key.
type ledger[K comparable] struct{ heard, confirmed, cancelled map[K]int }

func listen[T any, K comparable](t failer, c *client.Client, key func(client.Event[T]) K) *ledger[K] {
	l := &ledger[K]{map[K]int{}, map[K]int{}, map[K]int{}}
	must(t, client.On(c, func(e client.Event[T]) { l.heard[key(e)]++ }))
	must(t, client.OnConfirm(c, func(e client.Event[T]) { l.confirmed[key(e)]++ }))
	must(t, client.OnCancel(c, func(e client.Event[T]) { l.cancelled[key(e)]++ }))
	return l
}
