package client_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestCleanLinksNeedNoCorrection(t *testing.T) {
	for _, rate := range []int{10, 30, 60, 128} {
		for _, rtt := range []time.Duration{0, 50 * ms, 150 * ms, 500 * ms} {
			r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: 1, Link: lab.Link{RTT: rtt, Skew: rtt / 4}, Server: server.Config{TickRate: rate}, FrameRate: max(60, 2*rate)})
			r.Add(testgame.Wander)
			r.Add(testgame.Wander)
			r.Settle()
			r.Play(10 * second)
			got := r.Report()
			if got.Corrections+got.LateInputs+got.Resyncs > 0 || got.InputWaitTicks > 2 || got.InterpolationDelayTicks > 2.5 ||
				math.Abs(float64(got.ClientTicks)-float64(20*rate)) > 2 {
				t.Errorf("%d Hz at %v: %+v", rate, rtt, got)
			}
		}
	}
}

func TestAPerfectLinkHasNoLateInputAtAnyPhase(t *testing.T) {
	for _, frameRate := range []int{30, 60, 75, 144} {
		r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: uint64(frameRate), FrameRate: frameRate})
		for range 12 {
			r.Add(testgame.Wander)
			r.Play(tick / 12)
		}
		r.Settle()
		r.Play(10 * second)
		if got := r.Report(); got.LateInputs > 0 || got.Corrections > 0 {
			t.Errorf("at %d frames a second: %d late inputs, %d corrections", frameRate, got.LateInputs, got.Corrections)
		}
	}
}

func TestLossIsCoveredInEachDirection(t *testing.T) {
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: seed, Link: lab.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.1}})
		for range 6 {
			r.Add(testgame.Wander)
		}
		r.Settle()
		r.Play(40 * second)
		got := r.Report()
		if limit := got.ClientTicks * 3 / 1000; got.LateInputs > limit || got.Corrections > limit || got.InputWaitTicks > 4 || got.InterpolationDelayTicks > 5 {
			t.Errorf("%+v", got)
		}
	})
}

func TestBothSidesMeasureTheLink(t *testing.T) {
	random := dmath.NewRand(1)
	lossUp := func(toServer bool, _ []byte) bool { return toServer && random.Float64() < 0.1 }
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 200 * ms, Drop: lossUp}})
	p := r.Add(testgame.Wander)
	r.Play(20 * second)

	c := p.Client.Stats()
	s, _ := r.Server.ConnStats(p.Client.Player())
	for side, got := range map[string]server.ConnStats{
		"client": {RTT: c.RTT, LossUp: c.LossUp, LossDown: c.LossDown, CoverUp: c.CoverUp, CoverDown: c.CoverDown},
		"server": s,
	} {
		if (got.RTT-200*ms).Abs() > 3*ms || math.Abs(got.LossUp-0.1) > 0.04 || got.LossDown != 0 || got.CoverUp < 2 || got.CoverDown != 0 {
			t.Errorf("the %s measures %+v", side, got)
		}
	}
}

func TestWrapChangesNothing(t *testing.T) {
	play := func(first foretick.Tick) (path []dmath.Vec3, report lab.Report) {
		game := labtest.Walkers(labtest.BallKind(foretick.IfDriven))
		var ball foretick.EntityID
		game.Start = func(w *foretick.World) { ball = foretick.Spawn(w, labtest.Ball{}, foretick.SpawnOptions{}) }
		r := labtest.Start(t, game, lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * ms, Loss: 0.05}, Server: server.Config{StartTick: first}})
		r.Add(testgame.Wander)
		r.Add(labtest.Drawing(func(v *client.View) {
			for _, e := range v.Entities {
				path = append(path, e.Pose.Position)
			}
		}))
		r.Settle()
		r.Play(2100 * tick) // longer than a wire tick's range
		b, _ := foretick.Get[*labtest.Ball](r.World(), ball)
		b.Velocity = labtest.Along(3)
		r.Play(2 * second)
		if drawn := r.Players()[1].Client.View().Find(ball).Pose.Position.X; drawn < 5 {
			t.Errorf("from tick %d, the woken ball is drawn at %v", first, drawn)
		}
		return path, r.Report()
	}
	wantPath, want := play(0)
	for _, first := range []foretick.Tick{math.MaxUint32 - 100, math.MaxInt32 - 100, 2040} {
		path, got := play(first)
		if !slices.Equal(path, wantPath) || got.StateHash != want.StateHash || got.Corrections != want.Corrections || got.Resyncs != 0 {
			t.Errorf("from tick %d:\n got %+v\nwant %+v", first, got, want)
		}
	}
}

// expectControl checks that a player can steer within a second, and then has its
// old lead.
func expectControl(r labtest.Rig, p *lab.Player, lead float64) {
	r.T.Helper()
	before := p.Client.Stats()
	labtest.Steer(p, input{Z: 127})
	r.Until(second, "the server moves the player", func() bool {
		_, w := r.Truth(p)
		return w != nil && w.Position.Z > 0
	})
	if after := p.Client.Stats(); after.Ticks+after.ReplayedTicks-before.Ticks-before.ReplayedTicks > 150 {
		r.T.Errorf("catching up ran %d ticks and replayed %d", after.Ticks-before.Ticks, after.ReplayedTicks-before.ReplayedTicks)
	}
	r.Play(3 * second)
	r.Measure()
	r.Play(2 * second)
	if got := r.Report(); math.Abs(got.LeadTicks-lead) > 1.6 || got.Corrections+got.LateInputs > 0 || p.Err() != nil {
		r.T.Errorf("the lead was %.2f; afterwards: %+v, %v", lead, got, p.Err())
	}
}

func TestControlReturnsAfterAStall(t *testing.T) {
	for _, stall := range []time.Duration{500 * ms, 3 * second, 8 * second} {
		t.Run(fmt.Sprint(stall), func(t *testing.T) {
			labtest.EachSeed(t, func(t *testing.T, seed uint64) {
				settled := func() (labtest.Rig, *lab.Player, float64) {
					r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: seed, Link: lab.Link{RTT: 100 * ms}})
					p := r.Add(nil)
					r.Settle()
					r.Play(second)
					return r, p, r.Report().LeadTicks
				}
				r, p, lead := settled()
				p.Freeze(stall)
				r.Play(stall)
				expectControl(r, p, lead)

				r, p, lead = settled()
				r.FreezeServer(stall)
				r.Play(stall)
				expectControl(r, p, lead)

				r = labtest.Start(t, labtest.Walkers(), lab.Config{Seed: seed, Link: lab.Link{RTT: 100 * ms}})
				p = r.Add(nil)
				r.Play(time.Duration(seed) * 80 * ms) // part of the way through joining
				p.Freeze(stall)
				r.Play(stall)
				expectControl(r, p, lead)
			})
		})
	}
}

func TestLeadIsSteadyUnderDrift(t *testing.T) {
	for _, drift := range []float64{0.01, -0.01} {
		t.Run(fmt.Sprint(drift), func(t *testing.T) {
			r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * ms}})
			p := r.AddWith(lab.PlayerConfig{Script: testgame.Wander, Drift: drift})
			r.Settle()
			for minute := 0; minute < 60; minute += 10 {
				r.Measure()
				r.Play(10 * time.Minute)
				if got := r.Report(); got.LeadTicks < 3.5 || got.LeadTicks > 5.5 || got.InputWaitTicks > 2 || got.LateInputs+got.Corrections+got.Resyncs > 0 {
					t.Fatalf("from minute %d: %+v", minute, got)
				}
			}
			// One per cent of an hour's ticks is gained or shed, and none the other way.
			s := p.Client.Stats()
			if net := float64(s.Pauses) - float64(s.DoubleTicks); math.Abs(net-drift*108000) > 20 || min(s.Pauses, s.DoubleTicks) > 5 {
				t.Errorf("%d pauses and %d double ticks", s.Pauses, s.DoubleTicks)
			}
		})
	}
}

func TestBurstsGrowTheDelayAndItShrinksAgain(t *testing.T) {
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		calm := lab.Link{RTT: 60 * ms}
		r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: seed, Link: calm})
		runner := r.Add(nil)
		var last dmath.Vec3
		var moved, longest time.Duration
		watcher := r.Add(labtest.Drawing(func(v *client.View) {
			if id, _ := r.Truth(runner); v.Find(id) != nil && v.Find(id).Pose.Position != last {
				last, longest, moved = v.Find(id).Pose.Position, max(longest, r.Now()-moved), r.Now()
			}
		}))
		labtest.Steer(runner, input{X: 127})
		delay := func(d time.Duration) float64 {
			r.Play(d)
			sum := 0.0
			for range 100 {
				r.Play(11 * ms)
				sum += r.World().Duration(1).Seconds() * -watcher.Client.Stats().View.Since(r.World().Tick())
			}
			return sum / 100
		}
		before := delay(3 * second)
		longest = 0
		must(t, watcher.SetLink(lab.Link{RTT: 60 * ms, HoldMin: 50 * ms, HoldMax: 150 * ms}))
		during := delay(5 * second)
		must(t, watcher.SetLink(calm))
		after := delay(6 * second)
		if during < before+0.07 || math.Abs(after-before) > 0.005 || longest > 150*ms {
			t.Errorf("the view trailed by %.3f, %.3f and %.3f s, and froze for %v", before, during, after, longest)
		}
	})
}

func TestNobodyDisconnectsOnAMobileLink(t *testing.T) {
	dir := os.Getenv("FORETICK_TEST_DATA")
	if dir == "" {
		t.Skip("set FORETICK_TEST_DATA to a folder that holds traces/Verizon-LTE-short.up and .down")
	}
	read := func(way string) *lab.Trace {
		f, err := os.Open(filepath.Join(dir, "traces", "Verizon-LTE-short."+way))
		must(t, err)
		defer func() { must(t, f.Close()) }()
		trace, err := lab.ReadTrace(f)
		must(t, err)
		return trace
	}
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: 1, Link: lab.Link{RTT: 50 * ms, TraceUp: read("up"), TraceDown: read("down")}})
	for range 4 {
		r.Add(testgame.Wander)
	}
	r.Settle()
	r.Play(150 * second)
	if got := r.Report(); got.Disconnects > 0 || got.LateInputs == 0 || got.LateInputs > got.ClientTicks/10 {
		t.Errorf("%+v", got)
	}
}

func TestTheInterpolationDelayCanBeSet(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Client: client.Config{InterpolationDelay: 5}})
	r.Add(nil)
	r.Settle()
	r.Play(second)
	if got := r.Report().InterpolationDelayTicks; got < 4 || got > 5 {
		t.Errorf("the view trails the newest frame by %v ticks", got)
	}
}

var frameRateRuns = flag.Uint64("frame-rate-runs", 30, "how many random mixes of tick rate, frame rate and delay to play")

func TestAnySteadyFrameRateKeepsUp(t *testing.T) {
	check := func(t labtest.Failer, seed uint64, tickRate, frameRate int, rtt time.Duration, drift float64) {
		r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: seed, Link: lab.Link{RTT: rtt}, Server: server.Config{TickRate: tickRate}})
		p := r.AddWith(lab.PlayerConfig{Script: testgame.Wander, FrameRate: frameRate, Drift: drift})
		r.Settle()
		r.Play(6 * second)
		got := r.Report()
		if got.LateInputs+got.Corrections+p.Client.Stats().Resyncs > 0 || got.ClientTicks < uint64(5*tickRate) {
			t.Fatalf("%d Hz at %d frames a second and %v: %d resyncs in all, %+v", tickRate, frameRate, rtt, p.Client.Stats().Resyncs, got)
		}
	}
	for _, tickRate := range []int{10, 30, 60, 128} {
		for _, frameRate := range []int{5, 10, 20, 30, 240} {
			check(t, 1, tickRate, frameRate, 0, 0)
			check(t, 1, tickRate, frameRate, 300*ms, 0)
		}
		// The frames slide past the ticks, so that one day a tick just misses its frame.
		check(t, 1, tickRate, tickRate, 50*ms, -0.003)
	}
	random := dmath.NewRand(1)
	for seed := range *frameRateRuns {
		check(t, seed, 10+random.IntN(119), 5+random.IntN(1+random.IntN(236)), time.Duration(random.IntN(1+random.IntN(301)))*ms, 0)
	}
}

func TestAHitchCostsItsOwnTicksAndNoMore(t *testing.T) {
	for _, hitch := range []time.Duration{150 * ms, 500 * ms, 2 * second} {
		r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * ms}})
		p := r.Add(testgame.Wander)
		r.Settle()
		lead := p.Client.Stats().Lead
		p.Freeze(hitch)
		r.Play(hitch + 3*second)
		got := r.Report()
		if got.LateInputs == 0 || got.LateInputs > uint64(hitch/tick)+2 || got.Resyncs > 1 || p.Client.Stats().Lead > lead+1 {
			t.Errorf("after a hitch of %v the lead went from %d to %d: %+v", hitch, lead, p.Client.Stats().Lead, got)
		}
	}
}
