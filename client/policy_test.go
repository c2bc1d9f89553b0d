package client_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// diary is what happened to the ball on one client.
type diary struct {
	live, replayed, verified, caughtUp []foretick.Tick
	restoredToThePast                  int
}

func diaryOf(w *foretick.World) *diary { return foretick.Local[diary](w) }

var keepDiary = labtest.BallController{
	Order: 20,
	Step: func(s foretick.Step, _ *labtest.Ball, _ *foretick.NoInput) {
		switch d := diaryOf(s.World); {
		case s.CatchingUp():
			d.caughtUp = append(d.caughtUp, s.Tick())
			fallthrough
		case s.FirstVerified():
			d.verified = append(d.verified, s.Tick())
		case s.Replaying():
			d.replayed = append(d.replayed, s.Tick())
		default:
			d.live = append(d.live, s.Tick())
		}
	},
	Save: func(_ foretick.Step, _ *labtest.Ball, dst []byte) []byte { return append(dst, 1) },
	Restore: func(s foretick.Step, b *labtest.Ball, _ []byte) {
		if d := diaryOf(s.World); len(d.live) > 0 && b.Position.X < s.Duration(foretick.Ticks(d.live[len(d.live)-1])).Seconds()*3-0.05 {
			d.restoredToThePast++
		}
	},
}

func consecutive(ticks []foretick.Tick, last foretick.Tick) bool {
	for i, t := range ticks {
		if last.Sub(t) != foretick.Ticks(len(ticks)-1-i) {
			return false
		}
	}
	return len(ticks) >= 25
}

func manyOrNone(many bool, n, least int) bool { return many && n >= least || !many && n == 0 }

func TestEachPolicyStepsRestoresAndDrawsOnItsOwnTicks(t *testing.T) {
	for _, c := range []struct {
		policy foretick.Policy
		owned  bool
		role   foretick.Policy
	}{
		{foretick.Full, false, foretick.Full},
		{foretick.Relay, true, foretick.Relay},
		{foretick.Soft, false, foretick.Soft},
		{foretick.IfOwned, true, foretick.Full},
		{foretick.IfOwned, false, foretick.Relay},
		{foretick.Interpolated, true, foretick.Interpolated},
		{foretick.IfDriven, true, foretick.Full},
		{foretick.IfDriven, false, foretick.Interpolated},
	} {
		r := labtest.Start(t, labtest.Walkers(labtest.BallKind(c.policy, keepDiary)), lab.Config{Link: lab.Link{RTT: 200 * ms}, Client: client.Config{ForceReplay: true}})
		p := r.Add(nil)
		var options foretick.SpawnOptions
		if c.owned {
			options.Owner = 1
		}
		r.Play(second)
		// The ball is at a tenth of the tick's number, so its place tells the time.
		id := foretick.Spawn(r.World(), labtest.Ball{Position: labtest.Along(float64(r.World().Tick()) / 10), Velocity: labtest.Along(3)}, options)
		r.Settle()
		d := diaryOf(p.Client.World())
		*d = diary{}
		r.Play(second)
		r.Until(second, "the client has just updated", func() bool { return p.Now == r.Now() || r.Now()-p.Now < ms })

		stats, view := p.Client.Stats(), p.Client.View()
		drawn, ahead := view.Time, c.role == foretick.Full || c.role == foretick.Soft
		if ahead {
			drawn = view.Predicted
		}
		e := view.Find(id)
		for what, ok := range map[string]bool{
			"have its role":                    e.Policy == c.role,
			"be drawn on its clock":            math.Abs(e.Pose.Position.X-drawn.Since(0)/10) < 0.002 && view.Predicted.Since(view.Time.Tick) > 7,
			"step each predicted tick once":    ahead == consecutive(d.live, stats.Predicted) && ahead == (len(d.live) > 0),
			"step each verified tick once":     (c.role == foretick.Relay) == consecutive(d.verified, stats.Verified) && (c.role == foretick.Relay) == (len(d.verified) > 0),
			"replay only if it is Full":        manyOrNone(c.role == foretick.Full, len(d.replayed), 150),
			"be restored only if it is Full":   manyOrNone(c.role == foretick.Full, d.restoredToThePast, 29),
			"never catch up on a perfect link": len(d.caughtUp) == 0,
		} {
			if !ok {
				t.Errorf("%v, owned %v: the ball should %s; at %v: %+v", c.policy, c.owned, what, e.Pose.Position, d)
			}
		}
	}
}

func TestAChangeOfPolicyShowsNoJump(t *testing.T) {
	policies := []foretick.Policy{foretick.Full, foretick.Relay, foretick.Soft, foretick.Interpolated, foretick.Full, foretick.Soft, foretick.IfOwned, foretick.Full, foretick.Interpolated, foretick.Soft}
	for _, locally := range []bool{false, true} {
		r := labtest.Start(t, labtest.Walkers(labtest.BallKind(foretick.Interpolated)), lab.Config{Link: lab.Link{RTT: 200 * ms}, FrameRate: 120})
		id := foretick.Spawn(r.World(), labtest.Ball{Velocity: labtest.Along(20)}, foretick.SpawnOptions{})
		var last, largest float64
		p := r.Add(labtest.Drawing(func(v *client.View) {
			if e := v.Find(id); e != nil {
				last, largest = e.Pose.Position.X, max(largest, math.Abs(e.Pose.Position.X-last))
			}
		}))
		r.Settle()
		largest = 0
		for _, policy := range policies {
			if locally {
				must(t, p.Client.SetPolicy(id, policy))
			} else {
				must(t, r.World().SetPolicy(id, policy))
			}
			r.Play(second)
			// The two clocks are 6 m apart, and a frame's own step is 0.17 m.
			if got := p.Client.View().Find(id).Policy; largest > 0.8 || got != policy && policy != foretick.IfOwned {
				t.Fatalf("locally %v, to %v: it is %v, and jumped %v m", locally, policy, got, largest)
			}
		}
	}
}

func TestASoftEntityWorksOffItsError(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(labtest.BallKind(foretick.Soft)), lab.Config{Link: lab.Link{RTT: 200 * ms}})
	id := foretick.Spawn(r.World(), labtest.Ball{}, foretick.SpawnOptions{})
	p := r.Add(nil)
	r.Settle()
	truth, _ := foretick.Get[*labtest.Ball](r.World(), id)
	truth.Position.X, truth.Serial = 2, 9
	got, _ := foretick.Get[*labtest.Ball](p.Client.World(), id)
	for last := 0.0; r.Report().Seconds < 2; last = got.Position.X {
		r.Play(tick)
		if step := got.Position.X - last; step < 0 || step > 0.51 || got.Position.X > 2 {
			t.Fatalf("it went from %v to %v", last, got.Position.X)
		}
	}
	if *got != *truth || r.Report().Rollbacks > 0 {
		t.Errorf("it ended as %+v after %d rollbacks", got, r.Report().Rollbacks)
	}
}

func TestLostFramesAreCaughtUpWithTheRealInputs(t *testing.T) {
	for _, policy := range []foretick.Policy{foretick.IfOwned, foretick.Full} {
		ran, seen, caughtUp := map[foretick.Tick]input{}, map[foretick.Tick][]input{}, 0
		kind := labtest.WithStep(func(s foretick.Step, _ *walker, in *input) {
			switch {
			case s.Owner() != 1:
			case s.IsServer():
				ran[s.Tick()] = *in
			case !s.IsOwner() && s.FirstVerified():
				seen[s.Tick()] = append(seen[s.Tick()], *in)
				if s.CatchingUp() {
					caughtUp++
				}
			}
		})
		kind.Policy, kind.Forward = policy, true
		r := labtest.Start(t, testgame.New(kind), lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * ms}})
		r.Add(testgame.Wander)
		r.Play(second)
		r.AddWith(lab.PlayerConfig{Link: &lab.Link{RTT: 100 * ms, Loss: 0.25}})
		r.Play(15 * second)
		for tick := foretick.Tick(150); tick < 450; tick++ {
			if !slices.Equal(seen[tick], []input{ran[tick]}) {
				t.Fatalf("%v: tick %d was first verified with %v, and the server ran %v", policy, tick, seen[tick], ran[tick])
			}
		}
		if caughtUp < 50 {
			t.Errorf("%v: only %d ticks were caught up", policy, caughtUp)
		}
	}
}

func TestARemoteInputIsExtrapolatedThroughTheHook(t *testing.T) {
	lead := func(hook func(*input, foretick.Ticks)) float64 {
		kind := testgame.WalkerKind()
		kind.Policy, kind.Forward, kind.Extrapolate = foretick.Full, true, hook
		r := labtest.Start(t, testgame.New(kind), lab.Config{Link: lab.Link{RTT: 200 * ms}})
		runner, watcher := r.Add(nil), r.Add(nil)
		labtest.Steer(runner, input{X: 127})
		r.Settle()
		id, _ := r.Truth(runner)
		got, _ := foretick.Get[*walker](watcher.Client.World(), id)
		return got.Position.X - watcher.Client.View().Find(id).VerifiedPose.Position.X
	}
	stopAfterTwo := func(in *input, age foretick.Ticks) {
		if age > 2 {
			in.X = 0
		}
	}
	if plain, hooked := lead(nil), lead(stopAfterTwo); plain < 1.1 || hooked > 0.41 || hooked < 0.19 {
		t.Errorf("it runs %v m past its last known place, and %v m with the hook", plain, hooked)
	}
}

func TestKnockbackHappensOnceAndAllViewsAgree(t *testing.T) {
	for _, policy := range []foretick.Policy{foretick.IfDriven, foretick.Full} {
		labtest.EachSeed(t, func(t *testing.T, seed uint64) {
			kind := labtest.WithStep(func(s foretick.Step, _ *walker, in *input) {
				for id, victim := range foretick.All[*walker](s.World) {
					if in.Tap && id != s.Entity() && s.OwnerOf(id) == 2 {
						victim.Position.X += 3
					}
				}
			})
			kind.Policy, kind.Forward = policy, policy == foretick.Full
			r := labtest.Start(t, testgame.New(kind), lab.Config{Seed: seed, Link: lab.Link{RTT: 30 * ms}})
			attacker := r.Add(nil)
			r.Play(second)
			victim := r.AddWith(lab.PlayerConfig{Link: &lab.Link{RTT: 250 * ms, Jitter: 10 * ms}})
			r.Play(second)
			r.AddWith(lab.PlayerConfig{Link: &lab.Link{RTT: 100 * ms, Loss: 0.05}})
			r.Settle()
			id, truth := r.Truth(victim)
			before := attacker.Client.Stats().Rollbacks
			labtest.Steer(attacker, input{Tap: true})
			for r.Report().Seconds < 2 {
				r.Play(5 * ms)
				for _, p := range r.Players() {
					if x := p.Client.View().Find(id).Pose.Position.X; x > 3.001 && (policy == foretick.Full || p == victim) {
						t.Fatalf("%v: player %d draws the victim at %v", policy, p.Index, x)
					}
				}
			}
			for _, p := range r.Players() {
				if x := p.Client.View().Find(id).Pose.Position.X; x != 3 || truth.Position.X != 3 {
					t.Errorf("%v: the victim is at %v, and for player %d at %v", policy, truth.Position.X, p.Index, x)
				}
			}
			if n := attacker.Client.Stats().Rollbacks - before; n > 0 {
				t.Errorf("%v: the attacker rolled back %d times over its own push", policy, n)
			}
		})
	}
}

func TestSoftReconcileSparesReplays(t *testing.T) {
	play := func(config client.Config, mismatch func(a, b *labtest.Drifter) bool) (rollbacks uint64, worst float64) {
		onServer := map[foretick.Tick]float64{}
		predicted := map[foretick.Tick]float64{}
		kind := foretick.Kind[labtest.Drifter, foretick.NoInput]{
			Name: "drifter", Policy: foretick.Full, Forward: true, Mismatch: mismatch,
			Controllers: []foretick.Controller[labtest.Drifter, foretick.NoInput]{{Step: func(s foretick.Step, d *labtest.Drifter, _ *foretick.NoInput) {
				if d.X += 0.01; s.IsServer() {
					onServer[s.Tick()] = d.X
				} else {
					d.X += 1e-7
					predicted[s.Tick()] = d.X
				}
			}}},
		}
		r := labtest.Start(t, labtest.Walkers(kind), lab.Config{Seed: 1, Link: lab.Link{RTT: 150 * ms, Loss: 0.02}, Client: config})
		foretick.Spawn(r.World(), labtest.Drifter{}, foretick.SpawnOptions{})
		r.Add(nil)
		r.Settle()
		r.Play(30 * second)
		for tick, want := range onServer {
			if got, ok := predicted[tick]; ok {
				worst = max(worst, math.Abs(got-want))
			}
		}
		return r.Report().Rollbacks, worst
	}
	hard, _ := play(client.Config{Exact: true}, nil)
	soft, worst := play(client.Config{}, nil)
	picky, _ := play(client.Config{}, func(a, b *labtest.Drifter) bool { return a.X != b.X })
	t.Logf("%d rollbacks without soft reconcile and %d with it; the error reached %.2g", hard, soft, worst)
	if hard < 800 || soft > hard/20 || worst >= 1e-5 || worst == 0 || picky != hard {
		t.Errorf("with a mismatch test of the game's own: %d", picky)
	}
}

func TestHooksSurroundARollback(t *testing.T) {
	var calls []string
	var p *lab.Player
	note := func(name string) func(foretick.Tick) {
		return func(foretick.Tick) { calls = append(calls, name+" "+p.Client.Status().String()) }
	}
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}, Client: client.Config{BeforeRollback: note("before"), AfterRollback: note("after")}})
	p = r.Add(nil)
	r.Settle()
	calls = nil
	_, truth := r.Truth(p)
	truth.Secret++
	r.Play(second)
	if want := []string{"before reconciling", "after reconciling"}; !slices.Equal(calls, want) {
		t.Errorf("got %q, want %q", calls, want)
	}
}

// engine is a physics world with state of its own. A body's spin, which bends its
// path, is not in the entity's struct.
type engine struct{ bodies map[foretick.EntityID]*body }

type body struct {
	position dmath.Vec3
	spin     int64
}

func bodyOf(w *foretick.World, id foretick.EntityID) *body {
	e := foretick.Local[engine](w)
	if e.bodies == nil {
		e.bodies = map[foretick.EntityID]*body{}
	}
	if e.bodies[id] == nil {
		e.bodies[id] = &body{}
	}
	return e.bodies[id]
}

func TestOutsidePhysicsRollsBackThroughTheHooks(t *testing.T) {
	corrections := func(hooks bool) uint64 {
		kick := foretick.Controller[walker, input]{Step: func(s foretick.Step, _ *walker, in *input) {
			if in.Tap {
				bodyOf(s.World, s.Entity()).spin += 20
			}
		}}
		if hooks {
			kick.Save = func(s foretick.Step, _ *walker, dst []byte) []byte {
				return binary.AppendVarint(dst, bodyOf(s.World, s.Entity()).spin)
			}
			kick.Restore = func(s foretick.Step, w *walker, saved []byte) {
				spin, _ := binary.Varint(saved)
				*bodyOf(s.World, s.Entity()) = body{w.Position, spin}
			}
		}
		kind := testgame.WalkerKind()
		kind.Controllers = []foretick.Controller[walker, input]{kick}
		game := testgame.New(kind)
		game.Physics = func(w *foretick.World) {
			for id, state := range foretick.All[*walker](w) {
				if b := bodyOf(w, id); w.Simulates(id) {
					b.position.X += float64(b.spin) / 100
					b.spin, state.Position = max(b.spin-1, 0), b.position
				}
			}
		}
		r := labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 200 * ms}, Client: client.Config{ForceReplay: true}})
		p := r.Add(nil)
		r.Settle()
		for i := range 10 {
			labtest.Steer(p, input{Tap: true})
			r.Play(time.Duration(200+i*37) * ms)
		}
		r.Play(3 * second)
		if _, truth := r.Truth(p); truth.Position.X < 20 {
			t.Errorf("the body only reached %v", truth.Position)
		}
		return r.Report().Corrections
	}
	if with, without := corrections(true), corrections(false); with > 0 || without == 0 {
		t.Errorf("%d corrections with the hooks, and %d without", with, without)
	}
}
