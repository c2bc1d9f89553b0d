package client_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
)

func TestATeleportIsNeverBlended(t *testing.T) {
	for _, distance := range []float64{1, 100} {
		lose := 0
		r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
		var id foretick.EntityID
		look := labtest.Drawing(func(v *client.View) {
			if e := v.Find(id); e != nil && (e.Pose.Position.X != 0 && e.Pose.Position.X != distance || e.State.(*walker).Position != e.Pose.Position) {
				t.Fatalf("a jump of %v m was drawn at %v", distance, e.Pose.Position)
			}
		})
		jumper := r.Add(look)
		watcher := r.AddWith(lab.PlayerConfig{Script: look, Link: &lab.Link{RTT: 100 * ms, Drop: func(up bool, _ []byte) bool {
			if !up {
				lose--
			}
			return !up && lose == 0
		}}})
		r.Play(10 * second)
		var truth *walker
		id, truth = r.Truth(jumper)
		truth.Position.X, lose = distance, 1
		r.World().Teleport(id)
		r.Play(second)
		for _, p := range []*lab.Player{jumper, watcher} {
			if got := p.Client.View().Find(id).Pose.Position.X; got != distance {
				t.Errorf("player %d draws it at %v", p.Index, got)
			}
		}
	}
}

func TestACorrectionIsSmoothedUnlessItIsLarge(t *testing.T) {
	for distance, smooth := range map[float64]bool{2: true, 50: false} {
		r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
		var last, largest float64
		p := r.Add(labtest.Drawing(func(v *client.View) {
			x := v.Entities[0].Pose.Position.X
			last, largest = x, max(largest, x-last)
		}))
		r.Settle()
		_, truth := r.Truth(p)
		truth.Position.X = distance
		r.Play(second)
		if got := r.Report(); got.Corrections != 1 || got.Rollbacks != 1 || last != distance || (largest < distance/4) != smooth {
			t.Errorf("a push of %v m ended at %v, with a largest step of %v; %+v", distance, last, largest, got)
		}
	}
}

func TestWithNoNewStateAnEntityRunsOnBrieflyAndIsHeld(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{})
	runner, watcher := r.Add(nil), r.Add(nil)
	labtest.Steer(runner, input{X: 127})
	r.Settle()
	must(t, watcher.SetLink(lab.Link{Loss: 1}))
	r.Play(2 * second)
	id, _ := r.Truth(runner)
	e := watcher.Client.View().Find(id)
	if ahead := e.Pose.Position.X - e.VerifiedPose.Position.X; ahead < 0.55 || ahead > 0.65 {
		t.Errorf("it is held %v m past its last state; want 100 ms of running", ahead)
	}
}

func TestAHandedOverBallNeverRollsBack(t *testing.T) {
	for _, friction := range []float64{0, 0.1} {
		for _, policy := range []foretick.Policy{foretick.IfDriven, foretick.IfOwned} {
			for _, rtt := range []time.Duration{0, 200 * ms, 400 * ms} {
				handed := false
				brake := labtest.BallController{Order: 20, Step: func(_ foretick.Step, b *labtest.Ball, _ *foretick.NoInput) {
					if b.Position.X > 20 {
						b.Velocity.X = max(b.Velocity.X-6*friction, 0)
					}
				}}
				r := labtest.Start(t, labtest.Walkers(labtest.BallKind(policy, brake)), lab.Config{Seed: 1, Link: lab.Link{RTT: rtt}})
				var ball foretick.EntityID
				var farthest, back float64
				p := r.Add(labtest.Drawing(func(v *client.View) {
					if e := v.Find(ball); e != nil && handed {
						farthest = max(farthest, e.Pose.Position.X)
						back = max(back, farthest-e.Pose.Position.X)
					}
				}))
				r.Settle()
				ball = foretick.Spawn(r.World(), labtest.Ball{Velocity: labtest.Along(6)}, foretick.SpawnOptions{Owner: p.Client.Player()})
				r.Play(3 * second)
				handed = true
				r.World().SetOwner(ball, 0, 0)
				r.Play(2 * second)
				truth, _ := foretick.Get[*labtest.Ball](r.World(), ball)
				behind := truth.Position.X - farthest
				if want := truth.Velocity.X * (rtt/2 + 2*tick).Seconds(); back > 0.02 || math.Abs(behind-want) > 0.3 {
					t.Errorf("%v at %v, friction %v: it rolled back %.2f m, and ended %.2f m behind", policy, rtt, friction, back, behind)
				}
			}
		}
	}
}

// flagKind is carried by the entity whose id is its Serial.
func flagKind() foretick.Kind[labtest.Ball, foretick.NoInput] {
	return foretick.Kind[labtest.Ball, foretick.NoInput]{Name: "flag", Pose: func(b *labtest.Ball, _ foretick.Time) foretick.Pose {
		return foretick.Pose{Position: b.Position, Parent: foretick.EntityID(b.Serial)}
	}}
}

func TestAFlagGoesWithItsCarrierOnlyWhileItIsCarried(t *testing.T) {
	for name, c := range map[string]struct{ before, after, dies bool }{
		"dropped at a teleport":   {before: true},
		"picked up at a teleport": {after: true},
		"carried through":         {before: true, after: true},
		"dropped at a death":      {before: true, dies: true},
	} {
		game := labtest.Walkers(flagKind())
		var change func(*foretick.World)
		game.Update = func(w *foretick.World) {
			if change != nil {
				change(w)
				change = nil
			}
		}
		r := labtest.Start(t, game, lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * ms}})
		var carrier, flag foretick.EntityID
		last := 0.0
		look := labtest.Drawing(func(v *client.View) {
			if change == nil && flag != 0 && r.Now() > 4*second {
				f, holder := v.Find(flag), v.Find(carrier)
				if f == nil {
					t.Fatalf("%s: the flag is not drawn", name)
				}
				last = f.Pose.Position.X
				if !c.after && last != 0 || last != 0 && last != 60 || c.before && c.after && last != holder.Pose.Position.X {
					t.Errorf("%s: the flag is drawn at %v", name, last)
				}
			}
		})
		p := r.Add(look)
		r.Add(look)
		r.Settle()
		held := func(is bool) uint32 {
			if is {
				return uint32(carrier)
			}
			return 0
		}
		carrier, _ = r.Truth(p)
		flag = foretick.Spawn(r.World(), labtest.Ball{Serial: held(c.before)}, foretick.SpawnOptions{})
		r.Play(second)
		change = func(w *foretick.World) {
			b, _ := foretick.Get[*labtest.Ball](w, flag)
			b.Serial = held(c.after)
			if c.dies {
				w.Remove(carrier)
				return
			}
			body, _ := foretick.Get[*walker](w, carrier)
			body.Position.X = 60
			w.Teleport(carrier)
		}
		r.Play(second)
		if c.after != (last == 60) {
			t.Errorf("%s: the flag ends at %v", name, last)
		}
	}
}
