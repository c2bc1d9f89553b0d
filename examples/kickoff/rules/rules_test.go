package rules_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/examples/kickoff/rules"
	"github.com/foretick/foretick/examples/kickoff/scripts"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/physics"
)

func newGame(t *testing.T, config rules.Config) *foretick.Game {
	game, err := rules.New(config)
	labtest.Must(t, err)
	return game
}

func TestStateHash(t *testing.T) {
	r := labtest.Start(t, newGame(t, rules.Config{Crates: 200, Bots: 6}), lab.Config{})
	r.Play(6 * time.Second)
	if got, want := r.Report().StateHash, "573ebc6e55379346"; got != want {
		t.Errorf("the state hash is %s, want %s", got, want)
	}
}

func TestTheRulesRepeatThemselves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := lab.SyncConfig{Script: scripts.Chase, Players: 1, Duration: 3 * time.Second}
		labtest.Must(t, lab.SyncTest(newGame(t, rules.Config{Crates: 20, Bots: 3}), config))
	})
}

func TestAGoalCountsOnceAndIsFollowedByAPredictedKickoff(t *testing.T) {
	r := labtest.Start(t, newGame(t, rules.Config{}), lab.Config{Link: lab.Link{RTT: 100 * time.Millisecond}})
	r.Add(nil)
	r.Settle()
	for id, ball := range foretick.All[*rules.Ball](r.World()) {
		labtest.Must(t, physics.Teleport(r.World(), id, dmath.Vec3{Y: 2, Z: 35}, dmath.Quat{}))
		ball.Velocity.Z = 12
		r.Play(2 * time.Second)
		r.Measure()
		r.Play(4 * time.Second)
		if ball.Position.Z != 0 || r.Report().Rollbacks != 0 {
			t.Errorf("the ball is at %v after %d rollbacks", ball.Position, r.Report().Rollbacks)
		}
	}
	for _, match := range foretick.All[*rules.Match](r.World()) {
		if match.Score != [2]uint8{1, 0} {
			t.Errorf("the score is %v", match.Score)
		}
	}
}

func TestACarOnItsRoofGetsBackOnItsWheels(t *testing.T) {
	for _, roll := range []float64{1.6, 3.14} {
		r := labtest.Start(t, newGame(t, rules.Config{}), lab.Config{})
		r.Add(nil)
		r.Play(time.Second)
		for id, car := range foretick.All[*rules.Car](r.World()) {
			labtest.Must(t, physics.Teleport(r.World(), id, dmath.Vec3{X: 9, Y: 0.9}, dmath.AxisAngle(dmath.Vec3{Z: 1}, roll)))
			r.Play(3 * time.Second)
			if car.Wheels != 0b1111 {
				t.Errorf("rolled by %v, it ends on wheels %04b, turned by %v", roll, car.Wheels, car.Rotation)
			}
		}
	}
}
