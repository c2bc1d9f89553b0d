package client_test

import (
	"testing"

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
