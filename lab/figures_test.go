package lab_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// Each test here makes the product worse in one way, and expects a figure to show it.

var hundred = lab.Link{RTT: 100 * time.Millisecond}

// circle never stands still, so that each walker changes on every tick.
func circle(b *lab.Bot) func() {
	return func() {
		angle := 2*b.Now.Seconds() + float64(b.Index)
		testgame.Steer(b.Client, testgame.Input{X: wire.NewAxis(dmath.Cos(angle)), Z: wire.NewAxis(dmath.Sin(angle))})
	}
}

// circling returns a watched lab whose players have warmed up.
func circling(t *testing.T, game *foretick.Game, config lab.Config, players int) *lab.Lab {
	t.Helper()
	l, err := lab.New(game, config)
	rig.Check(t, err)
	l.Watch(nil)
	for range players {
		_, err := l.Join(lab.PlayerConfig{Script: circle})
		rig.Check(t, err)
	}
	rig.Check(t, l.WarmUp())
	return l
}

func after(t *testing.T, l *lab.Lab, d time.Duration) lab.Report {
	t.Helper()
	rig.Check(t, l.Run(d))
	return l.Report()
}

func walkers() *foretick.Game { return testgame.New(testgame.WalkerKind()) }

// shoved returns a game whose server moves each walker aside twice a second.
func shoved(kind foretick.Kind[testgame.Walker, testgame.Input]) *foretick.Game {
	game := testgame.New(kind)
	game.Update = func(w *foretick.World) {
		if w.Tick()%15 == 0 {
			for _, walker := range foretick.All[*testgame.Walker](w) {
				walker.Position.Y++
			}
		}
	}
	return game
}

func TestASoundRunHasSoundFigures(t *testing.T) {
	r := after(t, circling(t, walkers(), lab.Config{Link: hundred}, 4), 2*time.Second)
	if r.UpdatesDelivered != 4*3*60 || r.MissedUpdates+r.MissedStates != 0 || math.Abs(r.BytesPerUpdate/r.BytesPerVisibleTick-1) > 0.01 {
		t.Errorf("updates: %+v", r)
	}
	if r.DrawnJumpP99 > 0.002 || r.DrawnErrorP99 == 0 || r.DrawnErrorP99 > 0.01 || r.ClientMicrosP99 == 0 || r.RollbackMicrosP99 != 0 {
		t.Errorf("frames: %+v", r)
	}
}

func TestStarvingInTheLastSecondIsMissed(t *testing.T) {
	l := circling(t, walkers(), lab.Config{Link: hundred}, 4)
	rig.Check(t, l.Run(time.Second))
	starved := hundred
	starved.Drop = func(toServer bool, _ []byte) bool { return !toServer }
	rig.Check(t, l.Players()[0].SetLink(starved))
	// The last two ticks would still be on their way. Each of the rest had four walkers.
	if r := after(t, l, time.Second); r.MissedUpdates != 28 || r.MissedStates != 4*28 {
		t.Errorf("%d updates and %d states were missed", r.MissedUpdates, r.MissedStates)
	}
}

func TestStarvingClientsCannotImproveBytesPerUpdate(t *testing.T) {
	fed := after(t, circling(t, walkers(), lab.Config{Link: hundred}, 20), time.Second)
	starved := after(t, circling(t, walkers(), lab.Config{Link: hundred, Server: server.Config{BytesPerSecond: 1000}}, 20), time.Second)
	if starved.BytesPerVisibleTick >= fed.BytesPerVisibleTick || starved.UpdatesDelivered >= fed.UpdatesDelivered {
		t.Fatalf("the budget starved nobody: %+v", starved)
	}
	if starved.BytesPerUpdate <= fed.BytesPerUpdate || starved.MissedStates <= starved.MissedUpdates || starved.DrawnErrorP99 < 1.2*fed.DrawnErrorP99 {
		t.Errorf("starved:\n%+v\nfed:\n%+v", starved, fed)
	}
}

func TestCorrectionsShowInWhatIsDrawn(t *testing.T) {
	smooth, snapping := testgame.WalkerKind(), testgame.WalkerKind()
	snapping.SnapDistance = 0.1
	a := after(t, circling(t, shoved(smooth), lab.Config{Link: hundred}, 1), 3*time.Second)
	b := after(t, circling(t, shoved(snapping), lab.Config{Link: hundred}, 1), 3*time.Second)
	if a.DrawnJumpP99 < 0.02 || a.DrawnJumpP99 > 0.4 || math.Abs(b.DrawnJumpP99-1) > 0.05 {
		t.Errorf("a shove of 1 m jumps by %.3f m when smoothed, and by %.3f m when not", a.DrawnJumpP99, b.DrawnJumpP99)
	}
	if math.Abs(b.DrawnErrorP99-1) > 0.05 {
		t.Errorf("a shove of 1 m is drawn %.3f m off", b.DrawnErrorP99)
	}
}

func TestSceneryAndTheUnchosenDoNotDiluteWhatIsDrawn(t *testing.T) {
	game := shoved(testgame.WalkerKind())
	shove := game.Update
	game.Update = func(w *foretick.World) {
		shove(w)
		for id, walker := range foretick.All[*testgame.Walker](w) {
			if w.OwnerOf(id) == 0 {
				walker.Position.Y = 0
			}
		}
	}
	game.Start = func(w *foretick.World) {
		for range 200 {
			foretick.Spawn(w, testgame.Walker{}, foretick.SpawnOptions{})
		}
	}
	l := circling(t, game, lab.Config{Link: hundred}, 1)
	if r := after(t, l, time.Second); r.DrawnErrorP99 < 0.9 {
		t.Errorf("among 200 at rest, the error is %.3f m", r.DrawnErrorP99)
	}
	l.Watch(func(_ *lab.Player, e *client.Entity) bool { return e.Owner == 0 })
	rig.Check(t, l.WarmUp())
	if r := after(t, l, time.Second); r.DrawnErrorP99+r.DrawnJumpP99 != 0 {
		t.Errorf("those at rest have an error of %.3f m and a jump of %.3f m", r.DrawnErrorP99, r.DrawnJumpP99)
	}
}

// A busy machine can only add to these times, so the test cannot fail because of one.
func TestSlowRulesShowInAClientsTimes(t *testing.T) {
	const step = 200 * time.Microsecond
	kind := testgame.WalkerKind()
	kind.Controllers = append(kind.Controllers, foretick.Controller[testgame.Walker, testgame.Input]{
		Name: "dawdle",
		Step: func(foretick.Step, *testgame.Walker, *testgame.Input) {
			for start := time.Now(); time.Since(start) < step; {
				continue
			}
		},
	})
	r := after(t, circling(t, shoved(kind), lab.Config{Link: hundred}, 1), time.Second)
	if least := 3 * float64(step.Microseconds()); r.RollbackMicrosP99 < least || r.ClientMicrosP99 < r.RollbackMicrosP99 {
		t.Errorf("a rollback takes %v µs, and a frame %v µs", r.RollbackMicrosP99, r.ClientMicrosP99)
	}
}

func TestMixedLinksGiveEachPlayerItsOwnRoundTrip(t *testing.T) {
	for i, want := range []time.Duration{20, 30, 50, 70, 90, 120, 160, 250, 20} {
		if got := lab.MixedLink(i); got.RTT != want*time.Millisecond || got.Jitter != got.RTT/10 || got.Loss != 0.01 {
			t.Errorf("player %d has %+v", i, got)
		}
	}
}

func TestInputsThatNeverStartAreLate(t *testing.T) {
	l, err := lab.New(walkers(), lab.Config{Link: hundred})
	rig.Check(t, err)
	p, err := l.Join(lab.PlayerConfig{Script: circle})
	rig.Check(t, err)
	rig.Check(t, l.RunUntil(time.Second, func() bool { return l.Server.Stats().Entities == 1 }))
	deaf := hundred
	deaf.Drop = func(toServer bool, _ []byte) bool { return toServer }
	rig.Check(t, p.SetLink(deaf))
	l.Measure()
	if r := after(t, l, 2*time.Second); r.LateInputs != 60 {
		t.Errorf("of 60 ticks that ran with no input, %d were late", r.LateInputs)
	}
}
