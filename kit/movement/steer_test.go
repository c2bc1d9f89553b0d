package movement_test

import (
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
)

// pursue steers a character after one that stands still, and returns both.
func pursue(t *testing.T, goal movement.Goal, from, to dmath.Vec3) (pursuer, target character) {
	r := newRig(t, setup{})
	_, target = r.join(nil)
	target.teleport(to)
	r.steering = &movement.Steering{Goal: goal, Target: target.id, Range: 1}
	return r.spawn(from), target
}

func TestPursuersArrive(t *testing.T) {
	for name, test := range map[string]struct {
		goal     movement.Goal
		from, to dmath.Vec3
	}{
		"following":        {movement.Follow, xyz(-10, 0, -10), xyz(10, 0, 10)},
		"up the stairs":    {movement.Chase, xyz(0, 0, 15), xyz(0, 2, 29)},
		"round the tunnel": {movement.Chase, xyz(-26, 0, -5), xyz(-26, 0, 5)},
		"past a low roof":  {movement.Chase, xyz(-18, 0, 0), xyz(-33, 0, 0)},
	} {
		t.Run(name, func(t *testing.T) {
			c, target := pursue(t, test.goal, test.from, test.to)
			c.ticks(900)
			near(t, "the distance", c.feet().Dist(target.feet()), 0.9, 0.11)
		})
	}
}

func TestAChaserStopsAtALedge(t *testing.T) {
	c, _ := pursue(t, movement.Chase, xyz(15, 0, 7), xyz(32, 0, 0))
	if c.ticks(1800); c.respawns > 0 {
		t.Errorf("fell %d times", c.respawns)
	}
}

func TestAWandererStrollsNearHomeAndNeverFalls(t *testing.T) {
	for seed := range uint64(4) {
		home := xyz(18, 0, 7)
		c := newRig(t, setup{lab: lab.Config{Seed: seed}}).spawn(home)
		c.steering = &movement.Steering{Goal: movement.Wander, Home: home, Range: 4}
		var furthest, fastest, walked float64
		c.OnTick(func() {
			speed := c.state().Velocity.Len()
			furthest, fastest, walked = max(furthest, c.feet().Dist(home)), max(fastest, speed), walked+speed/30
		})
		c.ticks(3600)
		near(t, "the top speed", fastest, 1.5, 0.02)
		if c.respawns > 0 || furthest > 8 || walked < 60 {
			t.Errorf("seed %d: fell %d times, strayed %.1f m and walked %.0f m", seed, c.respawns, furthest, walked)
		}
	}
}
