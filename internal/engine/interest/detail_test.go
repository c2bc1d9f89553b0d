package interest_test

import (
	"math"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/observertest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

func detailRig(t *testing.T, d foretick.Detail, engagement float64) *observertest.Rig {
	return observertest.New(t, observertest.NewGame(foretick.Interest{Detail: &d, Engagement: observertest.Radius(engagement)}), lab.Config{Link: lab.Link{RTT: 60 * milli}})
}

func TestRatesFollowDistanceWithHysteresis(t *testing.T) {
	r := detailRig(t, foretick.Detail{}, 0)
	e := r.Place(39)[0]
	for _, step := range []struct {
		x        float64
		interval foretick.Ticks
	}{{39, 1}, {45, 1}, {47, 2}, {91, 2}, {93, 4}, {81, 4}, {79, 2}, {41, 2}, {39, 1}} {
		r.State(e).Position.X = step.x
		r.Listen()
		r.ExpectInterval(step.interval, e)
	}
}

func TestEngagedEntitiesSkipDistance(t *testing.T) {
	r := detailRig(t, foretick.Detail{Near: 10}, 70)
	e := r.Place(69, 95)
	r.Listen()
	r.ExpectInterval(1, e[0])
	r.ExpectInterval(4, e[1])
}

func TestCrowdMultipliesIntervals(t *testing.T) {
	r := detailRig(t, foretick.Detail{Crowd: 5}, 10)
	engaged, e := r.Row(7, 1, 1), r.Place(30, 60, 95)
	r.Play(second) // the longest delay takes a while to ease in
	r.Listen()
	r.ExpectInterval(1, engaged...)
	r.ExpectInterval(3, e[0])
	r.ExpectInterval(6, e[1])
	r.ExpectInterval(12, e[2])

	r.Row(50, 1, 0.1)
	r.Listen()
	r.ExpectInterval(8, e[0])
	r.ExpectInterval(12, e[1], e[2])
}

func TestStreamingAndDistanceTakeTheLongerInterval(t *testing.T) {
	r := observertest.New(t, observertest.NewGame(foretick.Interest{Detail: &foretick.Detail{}, Streaming: &foretick.Streaming{FullRate: 1}}), lab.Config{})
	e := r.Place(5, 42, 60, 95)
	r.Listen()
	r.ExpectInterval(2, e[1], e[2])
	r.ExpectInterval(4, e[3])
}

func TestSendTicksAreStaggered(t *testing.T) {
	r := detailRig(t, foretick.Detail{}, 0)
	far := r.Row(8, 93, 0.5)
	other := r.Watch(lab.PlayerConfig{})
	r.Listen()
	var perTurn [4]int
	for _, e := range far {
		perTurn[r.Viewer.Got[e][0]%4]++
		if slices.Contains(other.Got[e], r.Viewer.Got[e][0]) {
			t.Errorf("both viewers are sent entity %d on the same ticks", e)
		}
	}
	if slices.Max(perTurn[:]) > 3 {
		t.Errorf("the four turns carry %v entities", perTurn)
	}
}

func TestOwnersStopsStartsAndTeleportsAreNeverSlowed(t *testing.T) {
	r := detailRig(t, foretick.Detail{Crowd: 1}, 0)
	e, pet := r.Place(95)[0], r.Place(95)[0]
	r.World.SetOwner(pet, r.Viewer.Client.Player(), 0)
	speed := 0.0
	r.OnTick(func() { r.State(e).Position.Z += speed })
	r.Listen()
	r.ExpectInterval(1, pet)
	r.ExpectInterval(8, e)

	for range 3 { // at different points of the interval
		for _, c := range []struct {
			name   string
			change func()
			delay  foretick.Ticks
		}{
			{"start", func() { speed = 0.1 }, 2},
			{"teleport", func() { r.World.Teleport(e) }, 1},
			{"stop", func() { speed = 0 }, 2},
		} {
			c.change()
			tick := r.World.Tick().Add(c.delay)
			if r.Play(370 * milli); !slices.Contains(r.Viewer.Got[e], tick) {
				t.Errorf("the %s of tick %d was not sent: got %v", c.name, tick, r.Viewer.Got[e])
			}
		}
	}
}

// An entity runs out through the bands and back.
func TestSlowedEntityIsDrawnSmoothlyOnAnEasedDelay(t *testing.T) {
	const perTick, frame = 0.2, second / 60
	r := detailRig(t, foretick.Detail{Near: 10}, 5)
	path := func(tick float64) float64 { return 40 - math.Abs(40-math.Mod(tick*perTick, 80)) }
	start, e := r.World.Tick(), r.Spawn("walker", 0)
	r.OnTick(func() { r.State(e).Position.X = path(float64(r.World.Tick().Sub(start) + 1)) })
	r.Play(300 * milli)
	last, longest := *r.Viewer.Client.View().Find(e), 0*milli
	for range 13 * 60 {
		r.Play(frame)
		view := r.Viewer.Client.View()
		drawn := *view.Find(e)
		if change := drawn.Trail - last.Trail; change > frame/3 || change < -frame*2/3 {
			t.Fatalf("the trail changed by %v in a frame", change)
		}
		tick := view.Time.Since(start) - drawn.Trail.Seconds()*30
		if off := drawn.Pose.Position.X - path(tick); math.Abs(off) > 0.01 && math.Abs(tick-200) > 4 {
			t.Fatalf("at tick %.2f it is drawn %.3f off its path", tick, off)
		}
		if newest := slices.Max(r.Viewer.Got[e]); tick > float64(newest.Sub(start))+0.01 {
			t.Fatalf("it is drawn at tick %.2f, past its newest state", tick)
		}
		last, longest = drawn, max(longest, drawn.Trail)
	}
	if want := 3 * (second / 30); longest != want || last.Trail != 0 {
		t.Errorf("the trail rose to %v and ended at %v, want %v and 0", longest, last.Trail, want)
	}
}

func TestSlowedEntityThatRestsEndsUpExact(t *testing.T) {
	for seed := range uint64(4) {
		game := observertest.NewGame(foretick.Interest{Detail: &foretick.Detail{Crowd: 1}})
		r := observertest.New(t, game, lab.Config{Seed: seed, Link: lab.Link{RTT: 150 * milli, Jitter: 20 * milli, Loss: 0.2}})
		e := r.Spawn("walker", 95)
		for range 3 {
			r.State(e).Position.Z++
			r.State(e).Taps++
			r.Play(6 * second)
			if drawn := r.Viewer.Client.View().Find(e).State.(*testgame.Walker); *drawn != *r.State(e) {
				t.Errorf("seed %d: drawn as %+v, want %+v", seed, drawn, r.State(e))
			}
		}
	}
}

func TestSlowedEntityDoesNotCreepBeforeItSetsOff(t *testing.T) {
	const perTick = 0.2
	for wait := range foretick.Ticks(4) { // each phase of its turns
		r := detailRig(t, foretick.Detail{Near: 10, Far: 20}, 5)
		e := r.Spawn("walker", 30)
		start := r.World.Tick().Add(60 + wait)
		path := func(tick float64) float64 { return 30 + perTick*max(tick, 0) }
		r.OnTick(func() { r.State(e).Position.X = path(float64(r.World.Tick().Sub(start) + 1)) })
		r.Play(1500 * milli)
		for range 90 {
			r.Play(second / 60)
			view := r.Viewer.Client.View()
			drawn := view.Find(e)
			tick := view.Time.Since(start) - drawn.Trail.Seconds()*30
			if off := drawn.Pose.Position.X - path(tick); math.Abs(off) > 0.011 || drawn.Trail < 3*(second/30) {
				t.Fatalf("%.2f ticks after it set off it is drawn %.3f m off its path, %v behind", tick, off, drawn.Trail)
			}
		}
	}
}
