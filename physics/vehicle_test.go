package physics_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics"
)

const wheelbase, fullLock = 2.6, 0.4

func car(mass float64) physics.Spec {
	v := &physics.Vehicle{TopSpeed: 20, Acceleration: 5, Braking: 8}
	for _, x := range []float64{-0.8, 0.8} {
		v.Wheels = append(v.Wheels,
			physics.Wheel{Mount: vec{X: x, Z: wheelbase / 2}, Radius: 0.35, Travel: 0.3, Driven: true, Steer: fullLock},
			physics.Wheel{Mount: vec{X: x, Z: -wheelbase / 2}, Radius: 0.35, Travel: 0.3, Driven: true})
	}
	return physics.Spec{Shape: physics.Box(vec{X: 0.9, Y: 0.3, Z: 2}), Mass: mass, Vehicle: v}
}

func driving(b placed, c physics.Controls) func() { return func() { b.Drive(c) } }

func TestACarRestsDrivesAndBrakes(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		for _, mass := range []float64{2, 1500} {
			y := newYardOf(t, newGame(floor().space(t), rate))
			b := y.put(car(mass), physics.Body{Position: vec{Y: 1}})
			y.run(2)
			near(t, "the ride height", b.Position.Y, 0.65-gravity/(16*math.Pi*math.Pi), 0.005)
			if !b.Asleep || b.Wheels != 0b1111 {
				t.Errorf("asleep is %v, on wheels %04b", b.Asleep, b.Wheels)
			}
			y.run(2, driving(b, physics.Controls{Throttle: 1}))
			within(t, "the speed after 2 s", b.Velocity.Z, 10, closely)
			y.run(4, driving(b, physics.Controls{Throttle: 1}))
			within(t, "the top speed", b.Velocity.Z, 20, closely)
			near(t, "the drift", b.Position.X, 0, 0.1)
			from := b.Position
			y.run(3, driving(b, physics.Controls{Throttle: 1, Brake: 1}))
			within(t, "the braking distance", b.Position.Dist(from), 20*20/2/8, 0.03)
		}
	})
}

func TestACarTurnsOnItsCircle(t *testing.T) {
	y := newYard(t, floor().space(t))
	b := y.put(car(1000), physics.Body{Position: vec{Y: 0.6}})
	y.run(4, func() { b.Drive(physics.Controls{Throttle: dmath.Clamp(4-b.Velocity.Len(), 0, 1), Steer: 0.5}) })
	within(t, "the radius", b.Velocity.Len()/b.Spin.Y, math.Hypot(wheelbase/math.Tan(fullLock/2), wheelbase/2), 0.08) // the front wheels are parallel, and scrub
}

func TestBrakesHoldOnASlope(t *testing.T) {
	y, start := newYard(t, slope(0.3).space(t)), onSlope(0.3)
	start.Rotation = start.Rotation.Mul(dmath.Yaw(1))
	b := y.put(car(1000), start)
	y.run(1, driving(b, physics.Controls{Brake: 1}))
	from := b.Position
	y.run(5, driving(b, physics.Controls{Brake: 1}))
	near(t, "the creep", b.Position.Dist(from), 0, 0.03)
	y.run(1)
	if b.Position.Dist(from) < 0.5 {
		t.Error("it does not roll away without them")
	}
}

func TestWheelsPushTheBodyThatTheyStandOn(t *testing.T) {
	y := newYard(t, floor().space(t))
	raft := y.put(physics.Spec{Shape: physics.Box(vec{X: 4, Y: 0.2, Z: 20}), Mass: 2000, Friction: -1}, physics.Body{Position: vec{Y: 0.2}, Asleep: true})
	b := y.put(car(1000), physics.Body{Position: vec{Y: 1}})
	y.run(1, driving(b, physics.Controls{Throttle: 1}))
	within(t, "the speed of the raft", raft.Velocity.Z, -2.5, 0.05)
	within(t, "the speed of the car", b.Velocity.Z, -2*raft.Velocity.Z, closely)
}

func TestAParkedCarWakesWhenItsGroundMoves(t *testing.T) {
	y := newYard(t, &physics.Space{})
	lift := y.put(physics.Spec{Shape: physics.Box(vec{X: 3, Y: 0.5, Z: 3}), Kinematic: true}, physics.Body{Position: vec{Y: -0.5}})
	b := y.put(car(1000), physics.Body{Position: vec{Y: 0.6}})
	y.run(2)
	if !b.Asleep {
		t.Fatal("it does not sleep")
	}
	lift.Velocity.Y = -1
	y.run(2)
	near(t, "the height of the car", b.Position.Y, -2+0.588, 0.01)
}
