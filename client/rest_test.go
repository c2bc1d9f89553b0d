package client_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// strewn is a game with n forwarded balls that lie still along x, a metre apart.
func strewn(kind foretick.Kind[labtest.Ball, foretick.NoInput], n int) *foretick.Game {
	game := labtest.Walkers(kind)
	game.Start = func(w *foretick.World) {
		for i := range n {
			foretick.Spawn(w, labtest.Ball{Position: labtest.Along(float64(i))}, foretick.SpawnOptions{})
		}
	}
	return game
}

func TestForwardedEntitiesAtRestCostNothing(t *testing.T) {
	bytes := func(n int) float64 {
		r := labtest.Start(t, strewn(labtest.BallKind(foretick.Full), n), lab.Config{Link: lab.Link{RTT: 100 * ms, Loss: 0.05}})
		r.Add(nil)
		r.Settle()
		r.Play(2 * second)
		return r.Report().DownBytesPerClientSecond
	}
	if none, many := bytes(0), bytes(200); many > none+100 {
		t.Errorf("200 balls at rest take %.0f bytes a second, and none %.0f", many, none)
	}
}

// The server moves balls that the client does not, and the client moves balls that the server
// does not, on a link that loses, repeats and reorders much.
func TestSilenceNeverHidesAWrongPrediction(t *testing.T) {
	for _, c := range []struct {
		interval time.Duration
		reach    float64
		budget   int
	}{{}, {interval: 200 * ms}, {interval: 100 * ms, reach: 6}, {budget: 1500}} {
		labtest.EachSeed(t, func(t *testing.T, seed uint64) {
			meddling, random := true, dmath.NewRand(seed)
			kind := labtest.BallKind(foretick.Full, labtest.BallController{Order: 20, Step: func(_ foretick.Step, b *labtest.Ball, _ *foretick.NoInput) {
				if meddling && random.IntN(40) == 0 {
					b.Position.Z = random.Range(-9, 9)
				}
			}})
			kind.Interval, kind.PredictRange, kind.Range = c.interval, c.reach, 12
			config := lab.Config{Seed: seed, Link: lab.Link{RTT: 150 * ms, Jitter: 60 * ms, Loss: 0.25, Duplicate: 0.1}}
			config.Server.BytesPerSecond = c.budget
			r := labtest.Start(t, strewn(kind, 12), config)
			p := r.Add(testgame.Wander)
			for range 4 {
				meddling = true
				r.Play(3 * second)
				meddling = false
				r.Play(3 * second)
				for id, ball := range foretick.All[*labtest.Ball](p.Client.World()) {
					if truth, _ := foretick.Get[*labtest.Ball](r.World(), id); *truth != *ball {
						t.Fatalf("%+v: ball %d is at %v, want %v", c, id, ball.Position, truth.Position)
					}
				}
			}
		})
	}
}

func TestAnIntervalSavesBytesAndCostsNoCorrections(t *testing.T) {
	run := func(interval time.Duration) lab.Report {
		kind := labtest.BallKind(foretick.Full)
		kind.Interval = interval
		r := labtest.Start(t, strewn(kind, 100), lab.Config{Link: lab.Link{RTT: 100 * ms}})
		for _, ball := range foretick.All[*labtest.Ball](r.World()) {
			ball.Velocity = dmath.Vec3{X: 1.7, Z: ball.Position.X / 7}
		}
		r.Add(nil)
		r.Settle()
		r.Play(2 * second)
		return r.Report()
	}
	every, seldom := run(0), run(200*ms)
	if seldom.Rollbacks > 0 || seldom.DownBytesPerClientSecond > every.DownBytesPerClientSecond/2 {
		t.Errorf("%d rollbacks and %.0f bytes a second, against %.0f", seldom.Rollbacks, seldom.DownBytesPerClientSecond, every.DownBytesPerClientSecond)
	}
}

func TestAnEntityCrossesThePredictRangeWithoutAJump(t *testing.T) {
	const speed = 8
	kind := labtest.BallKind(foretick.Full)
	kind.PredictRange = 10
	r := labtest.Start(t, strewn(kind, 0), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	var policies []foretick.Policy
	var last dmath.Vec3
	r.Add(labtest.Drawing(func(v *client.View) {
		for _, e := range v.Entities {
			if e.Kind != "ball" {
				continue
			}
			// It gains or loses about 200 ms, so for a while it is drawn faster or slower.
			if step := e.Pose.Position.X - last.X; policies != nil && (step < 0 || step > 4*speed/60.0) {
				t.Errorf("at %v it is drawn %.3f m from the last frame", e.Pose.Position, step)
			}
			if last = e.Pose.Position; policies == nil || policies[len(policies)-1] != e.Policy {
				policies = append(policies, e.Policy)
			}
		}
	}))
	r.Settle()
	foretick.Spawn(r.World(), labtest.Ball{Position: labtest.Along(-20), Velocity: labtest.Along(speed)}, foretick.SpawnOptions{})
	r.Play(5 * second)
	if len(policies) != 3 || policies[1] != foretick.Full {
		t.Errorf("its policies were %v", policies)
	}
}
