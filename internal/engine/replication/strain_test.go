package replication_test

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/observertest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// jostle moves entities at random on every tick, which makes each cost about 5 bytes.
func jostle(r *observertest.Rig, entities []id) {
	r.OnTick(func() {
		for _, e := range entities {
			random := r.World.RandOf(e)
			r.State(e).Position.Y, r.State(e).Position.Z = random.Range(0, 1), random.Range(0, 1)
		}
	})
}

func conn(r *observertest.Rig) server.ConnStats {
	stats, _ := r.Server.ConnStats(r.Viewer.Client.Player())
	return stats
}

func TestNothingStarvesUnderASmallBudget(t *testing.T) {
	for _, budget := range []int{1, 2000} {
		r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Server: server.Config{BytesPerSecond: budget}})
		crowd := r.Row(50, 1, 1.9)
		jostle(r, crowd)
		r.Play(4 * second)
		r.Measure()
		clear(r.Viewer.Got)
		r.Play(6 * second)
		r.ExpectInterval(1, r.Self())
		for _, e := range crowd {
			if n := len(r.Viewer.Got[e]); n < 2+budget/200 {
				t.Errorf("budget %d: entity %d came %d times", budget, e, n)
			}
		}
		if near, far := len(r.Viewer.Got[crowd[0]]), len(r.Viewer.Got[crowd[49]]); near <= far {
			t.Errorf("budget %d: the nearest came %d times and the farthest %d", budget, near, far)
		}
		if report := r.Report(); report.DownBytesPerClientSecond > float64(budget+1000) || report.MissedUpdates == 0 {
			t.Errorf("budget %d: %+v", budget, report)
		}
	}
}

func TestShooterAndServerFindTheSameUnderASmallBudget(t *testing.T) {
	found := map[bool]map[foretick.Tick][]foretick.Hit{false: {}, true: {}}
	kind := testgame.WalkerKind()
	solid := kind.Hitboxes
	kind.Hitboxes = func(dst []collide.Shape, w *walker) []collide.Shape {
		if w.Taps%16 < 4 {
			return dst
		}
		return solid(dst, w)
	}
	kind.Controllers[0].Step = func(s foretick.Step, _ *walker, _ *testgame.Input) {
		if s.Driver() != 0 {
			found[s.IsServer()][s.Tick()] = s.Rewind(s.Entity()).Overlap(nil, collide.Sphere(dmath.Vec3{}, 110), foretick.Query{})
		}
	}
	r := observertest.New(t, testgame.New(kind), lab.Config{Link: lab.Link{RTT: 100 * milli}, Server: server.Config{BytesPerSecond: 2000}})
	crowd := r.Row(50, 1, 1.9)
	jostle(r, crowd)
	r.OnTick(func() { // some go out of reach and back
		if e := crowd[r.World.Tick()%20]; r.World.Tick()%20 < 10 {
			r.State(e).Position.X = math.Mod(r.State(e).Position.X+130, 260)
			r.World.Teleport(e)
		}
	})
	r.Play(4 * second)
	clear(r.Viewer.Got)
	r.Play(4 * second)
	if _, longest := r.Viewer.Gaps(crowd[49]); longest <= 2 {
		t.Fatalf("the budget left gaps of only %d ticks", longest)
	}
	hits := 0
	for age := range foretick.Ticks(100) {
		tick := r.World.Tick().Add(-age)
		if predicted, judged := found[false][tick], found[true][tick]; !slices.Equal(predicted, judged) {
			t.Fatalf("on tick %d the shooter found\n%v\nand the server\n%v", tick, predicted, judged)
		}
		hits += len(found[true][tick])
	}
	if hits < 3000 {
		t.Errorf("only %d were found", hits)
	}
}

func TestBudgetBacksOffOnAQueueAndRecovers(t *testing.T) {
	link := lab.Link{RTT: 80 * milli}
	r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Link: link})
	jostle(r, r.Row(140, 1, 0.5))
	labtest.Must(t, r.WarmUp())
	r.Play(second)
	demand := r.Report().DownBytesPerClientSecond

	narrow, err := lab.ReadTrace(strings.NewReader("125")) // 12,000 bytes a second
	labtest.Must(t, err)
	labtest.Must(t, r.Viewer.SetLink(lab.Link{RTT: link.RTT, TraceDown: narrow}))
	r.Play(5 * second)
	r.Measure()
	worst := time.Duration(0)
	for range 200 {
		r.Play(100 * milli)
		worst = max(worst, conn(r).RTT)
	}
	if used := r.Report().DownBytesPerClientSecond; demand < 15000 || used < 6000 || worst > 500*milli {
		t.Errorf("of a demand of %.0f it sent %.0f, with a round trip of up to %v", demand, used, worst)
	}

	labtest.Must(t, r.Viewer.SetLink(link))
	r.Play(6 * second)
	r.Measure()
	if r.Play(2 * second); r.Report().MissedUpdates > 0 {
		t.Errorf("it has not recovered: the budget is %d", conn(r).Budget)
	}
}

func TestRandomLossAndJitterAreNotCongestion(t *testing.T) {
	for seed := range uint64(3) {
		r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Seed: seed, Link: lab.Link{RTT: 150 * milli, Jitter: 30 * milli, Loss: 0.2}})
		jostle(r, r.Row(10, 1, 1))
		if r.Play(30 * second); r.Server.Stats().Backoffs > 0 {
			t.Errorf("seed %d: the budget was cut %d times", seed, r.Server.Stats().Backoffs)
		}
	}
}

func TestLongerPathIsSoonToldFromAQueue(t *testing.T) {
	r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Link: lab.Link{RTT: 20 * milli}})
	jostle(r, r.Row(60, 1, 0.5))
	r.Play(second)
	labtest.Must(t, r.Viewer.SetLink(lab.Link{RTT: 300 * milli}))
	if r.Play(4 * second); conn(r).Budget < 100<<10 {
		t.Errorf("the budget is still %d", conn(r).Budget)
	}
}

func TestOneBadLink(t *testing.T) {
	for seed := range uint64(3) {
		r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Seed: seed, Link: lab.Link{RTT: 20 * milli}})
		var others []*observertest.Watcher
		for range 7 {
			others = append(others, r.Watch(lab.PlayerConfig{Script: testgame.Wander}))
		}
		r.Restless = append(r.Restless, r.Self())
		labtest.Must(t, r.WarmUp())
		before := map[*observertest.Watcher]client.Stats{}
		for _, w := range others {
			before[w] = w.Client.Stats()
			clear(w.Got)
		}
		for step := -38; step <= 38; step++ {
			labtest.Must(t, r.Viewer.SetLink(lab.Link{RTT: time.Duration(400-10*max(step, -step)) * milli}))
			r.Play(100 * milli)
			for _, w := range others {
				was, is := before[w], w.Client.Stats()
				if is.Corrections != was.Corrections || is.DoubleTicks != was.DoubleTicks || is.Pauses != was.Pauses || is.InterpolationDelay > 2.01 {
					t.Fatalf("seed %d: client %d went from %+v to %+v", seed, w.Index, was, is)
				}
			}
		}
		for _, w := range others {
			if _, longest := w.Gaps(r.Self()); longest != 1 {
				t.Errorf("seed %d: client %d waited %d ticks for a state", seed, w.Index, longest)
			}
		}
	}
}

// The server is charged for each state that it sends, by being frozen.
func TestOverloadShedsDistantUpdatesFirstAndRecovers(t *testing.T) {
	var log bytes.Buffer
	r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Server: server.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))}})
	near, far := r.Row(10, 1, 1), r.Row(30, 60, 1)
	var perState time.Duration
	last := r.Server.Stats()
	r.OnTick(func() {
		now := r.Server.Stats()
		sent := 40*(now.Ticks-last.Ticks-(now.SkippedFrames-last.SkippedFrames)) - (now.Slowed - last.Slowed)
		r.FreezeServer(time.Duration(sent) * perState)
		last = now
	})

	perState = milli // 40 ms a tick, or 25 with the distant ones at half rate
	r.Play(4 * second)
	clear(r.Viewer.Got)
	slips := r.Server.Stats().Slips
	r.Play(second / 2)
	r.ExpectInterval(1, near...)
	if _, longest := r.Viewer.Gaps(far[0]); longest < 2 || r.Server.Stats().Shedding == 0 || !strings.Contains(log.String(), "sheds distant updates") {
		t.Errorf("a distant entity waits %d ticks, with %+v and the log %q", longest, r.Server.Stats(), &log)
	}
	ticks := r.Server.Stats().Ticks
	r.Play(30 * second)
	if now := r.Server.Stats(); now.Ticks-ticks < 870 || now.Slips > slips+3 {
		t.Errorf("in 30 s it ran %d ticks and slipped %d times", now.Ticks-ticks, now.Slips-slips)
	}

	perState = 10 * milli
	r.Play(15 * second)
	if now := r.Server.Stats(); now.Shedding != 3 || now.SkippedFrames == 0 || r.Viewer.Err() != nil {
		t.Errorf("far past its limit: %+v, %v", now, r.Viewer.Err())
	}

	perState = 0
	labtest.Must(t, r.RunUntil(60*second, func() bool { return r.Server.Stats().Shedding == 0 }))
	r.Listen()
	r.ExpectInterval(1, far...)
	if !strings.Contains(log.String(), "keeping up") {
		t.Errorf("the log says nothing of the recovery: %q", &log)
	}
}

func TestOneStallIsNotAnOverload(t *testing.T) {
	r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{})
	for _, stall := range []time.Duration{200 * milli, 3 * second} {
		r.FreezeServer(stall)
		if r.Play(stall + 3*second); r.Server.Stats().SheddingTicks > 0 {
			t.Errorf("a stall of %v made it shed", stall)
		}
	}
}

func TestJoinPastTheLimitIsRefusedWithTheReason(t *testing.T) {
	r := observertest.New(t, observertest.NewGame(foretick.Interest{}), lab.Config{Server: server.Config{MaxPlayers: 1}})
	late := r.Watch(lab.PlayerConfig{})
	r.Play(second)
	refusal, ok := errors.AsType[*client.Disconnect](late.Err())
	if !ok || refusal.Reason != client.ReasonFull || !strings.Contains(refusal.Message, "limit is 1") || r.Viewer.Err() != nil {
		t.Errorf("the second player got %v, and the first %v", late.Err(), r.Viewer.Err())
	}
}

// busyLab has 64 wandering players with every rule of interest at work.
func busyLab(t *testing.T, config lab.Config) *observertest.Rig {
	r := observertest.New(t, observertest.NewGame(foretick.Interest{
		Engagement: observertest.Radius(2),
		Streaming:  &foretick.Streaming{Budget: 12, FullRate: 6, FullRateEngaged: 3},
		Detail:     &foretick.Detail{Near: 3},
	}), config)
	for range 63 {
		_, err := r.Join(lab.PlayerConfig{Script: testgame.Wander, FrameRate: 30})
		labtest.Must(t, err)
	}
	return r
}

func TestWorkersSendTheSameBytes(t *testing.T) {
	outcome := func(workers int) string {
		traffic := fnv.New64a()
		r := busyLab(t, lab.Config{
			Server: server.Config{Workers: workers, BytesPerSecond: 3000},
			Link: lab.Link{RTT: 100 * milli, Jitter: 20 * milli, Loss: 0.05, Drop: func(_ bool, datagram []byte) bool {
				_, _ = traffic.Write(datagram) // a hash takes everything
				return false
			}},
		})
		r.OnTick(func() { foretick.Emit(r.World, r.Self(), testgame.Tapped{}) })
		r.Play(3 * second)
		stats := r.Server.Stats()
		if stats.Slowed == 0 || stats.Deferred == 0 {
			t.Errorf("the run is too easy: %+v", stats)
		}
		return fmt.Sprintf("%x %+v", traffic.Sum64(), stats)
	}
	one := outcome(1)
	for _, workers := range []int{2, 4} {
		if got := outcome(workers); got != one {
			t.Errorf("%d workers: %s\n1 worker:  %s", workers, got, one)
		}
	}
}

func TestPanicInAWorkerStopsTheWorld(t *testing.T) {
	game, broken := observertest.NewGame(foretick.Interest{}), false
	game.CanSee = func(_ *foretick.World, viewer foretick.PlayerID, _ id) bool {
		if broken && viewer > 20 {
			panic("no sight")
		}
		return false
	}
	r := observertest.New(t, game, lab.Config{Server: server.Config{Workers: 2}})
	for range 31 {
		r.Watch(lab.PlayerConfig{})
	}
	r.Play(second)
	broken = true
	if err := r.Run(second); err == nil || !strings.Contains(err.Error(), "no sight") {
		t.Errorf("got %v", err)
	}
}
