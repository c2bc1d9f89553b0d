package movement_test

import (
	"testing"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestAThinPlatformPushesACharacterAtAnySpeed(t *testing.T) {
	for _, speed := range []float64{1, 4, 7, 30} {
		r := newRig(t, setup{
			lab: lab.Config{Server: server.Config{TickRate: 10}},
			level: func(l *level.Level) {
				l.Platforms[shuttle] = level.Platform{
					Name: "ram", Position: xyz(-13.03, 1, -10), HalfSize: xyz(0.1, 1, 1), Speed: speed, Waypoints: []dmath.Vec3{{X: 6}},
				}
			},
		})
		c := r.spawn(xyz(-11, 0, -10))
		r.ticks(70)
		near(t, "the pushed character's x", c.feet().X, -7.03+0.1+0.3, 0.02)
	}
}

func TestAThinLiftCatchesACharacterInTheAir(t *testing.T) {
	r := newRig(t, setup{level: func(l *level.Level) {
		l.Platforms[shuttle] = level.Platform{Name: "hoist", Position: xyz(0, 1, -10), HalfSize: xyz(1, 0.1, 1), Speed: 60, Waypoints: []dmath.Vec3{{Y: 20}}}
	}})
	c := r.spawn(xyz(0, 8, -10))
	r.ticks(60)
	near(t, "the height", c.feet().Y, 21.1, 0.01)
}

func TestTheShuttleSqueezesNobodyAgainstTheWall(t *testing.T) {
	for wait := 40; wait < 52; wait++ {
		r := newRig(t, setup{})
		for range wait {
			r.ticks(1)
		}
		c := r.spawn(xyz(29.7, -0.6, 0))
		var trail movement.Trail
		for range 40 {
			r.ticks(1)
			if found := r.mover.Inspect(r.world(), c.state(), &trail); found.Penetration > 0.011 || found.PassedThrough {
				t.Fatalf("dropped on tick %d, at %v: %+v", wait, c.feet(), found)
			}
		}
	}
}
