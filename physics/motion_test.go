package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics"
)

// closely is the share by which motion may differ from its closed form.
const closely = 0.02

// atEachRate runs a test at slow, usual and fast tick rates.
func atEachRate(t *testing.T, test func(t *testing.T, rate int)) {
	for _, rate := range []int{20, 30, 60, 128} {
		t.Run(fmt.Sprint(rate, "Hz"), func(t *testing.T) { test(t, rate) })
	}
}

func TestFreeFall(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		y := newYardOf(t, newGame(&physics.Space{}, rate))
		ball := y.put(physics.Spec{Shape: physics.Sphere(0.5), Mass: 3}, physics.Body{Velocity: vec{X: 4}})
		y.run(1)
		within(t, "the fall", -ball.Position.Y, gravity/2, closely)
		within(t, "the speed", -ball.Velocity.Y, gravity, closely)
		within(t, "the flight", ball.Position.X, 4, closely)
	})
}

func TestABounceReachesItsHeight(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		for _, shape := range shapes {
			for _, drop := range []float64{2, 3.3, 5} {
				y := newYardOf(t, newGame(floor().space(t), rate))
				b := y.put(physics.Spec{Shape: shape.Shape, Mass: 1, Bounce: 0.8}, physics.Body{Position: vec{X: 9, Y: 0.5 + drop}})
				for b.Velocity.Y <= 0 && !b.Asleep {
					y.tick()
				}
				height := b.Position.Y - 0.5 + b.Velocity.LenSq()/2/gravity
				within(t, fmt.Sprintf("the bounce of a %s from %v m", shape.name, drop), height, 0.8*0.8*drop, closely)
			}
		}
	})
}

// onSlope returns a body that rests on slope(angle).
func onSlope(angle float64) physics.Body {
	turn := dmath.AxisAngle(vec{Z: 1}, -angle)
	return physics.Body{Position: turn.Rotate(vec{Y: 0.5, Z: 9}), Rotation: turn}
}

func TestRollingAndSlidingOnASlope(t *testing.T) {
	const angle = 0.45
	sin, cos := math.Sin(angle), math.Cos(angle)
	// A capsule of radius r is a tube and a ball, with inertias of 1/2 and 2/5 m r².
	tube, ball := 1.0, 2.0/3
	cases := []struct {
		name           string
		shape          physics.Shape
		friction, want float64
	}{
		{"a rolling ball", shapes[0].Shape, 0.6, sin / (1 + 0.4)},
		{"a rolling capsule", shapes[1].Shape, 0.6, sin / (1 + (tube/2+ball*0.4)/(tube+ball))},
		{"a skidding ball", shapes[0].Shape, 0.05, sin - 0.05*cos},
		{"a sliding box", shapes[2].Shape, 0.3, sin - 0.3*cos},
		{"a sliding hull", shapes[3].Shape, 0.3, sin - 0.3*cos},
		{"a sliding compound", shapes[4].Shape, 0.3, sin - 0.3*cos},
		{"a box on ice", shapes[2].Shape, -1, sin},
	}
	atEachRate(t, func(t *testing.T, rate int) {
		for _, c := range cases {
			space := slope(angle).space(t)
			space.Friction = c.friction
			y, start := newYardOf(t, newGame(space, rate)), onSlope(angle)
			b := y.put(physics.Spec{Shape: c.shape, Mass: 7, Friction: c.friction}, start)
			y.run(2)
			within(t, "the way of "+c.name, b.Position.Dist(start.Position), gravity*c.want*2, closely)
			within(t, "the speed of "+c.name, b.Velocity.Len(), gravity*c.want*2, closely)
		}
	})
}

func TestFrictionHoldsABoxOnAGentleSlope(t *testing.T) {
	y, start := newYard(t, slope(0.45).space(t)), onSlope(0.45)
	box := y.put(physics.Spec{Shape: cube(0.5), Mass: 7}, start)
	y.run(2)
	if moved := box.Position.Dist(start.Position); moved > 0.003 || !box.Asleep {
		t.Errorf("it moved by %.4f m, and asleep is %v", moved, box.Asleep)
	}
}

func TestCollisionsKeepMomentum(t *testing.T) {
	for _, a := range shapes {
		for _, b := range shapes {
			for _, bounce := range []float64{0, 0.5, 1} {
				y := newYard(t, &physics.Space{})
				p := y.put(physics.Spec{Shape: a.Shape, Mass: 2, Lift: 1, Bounce: bounce}, physics.Body{Position: vec{Y: -2}, Velocity: vec{Y: 8}})
				q := y.put(physics.Spec{Shape: b.Shape, Mass: 6, Lift: 1}, physics.Body{Velocity: vec{Y: -1}})
				y.run(0.3)
				what := fmt.Sprintf("after a %s hits a %s with bounce %v, ", a.name, b.name, bounce)
				within(t, what+"the momentum", 2*p.Velocity.Y+6*q.Velocity.Y, 10, 0.002)
				near(t, what+"the parting speed", q.Velocity.Y-p.Velocity.Y, 9*bounce, 9*closely)
			}
		}
	}
}

func TestAGlancingBlowKeepsAngularMomentum(t *testing.T) {
	y := newYard(t, &physics.Space{})
	ball := y.put(physics.Spec{Shape: physics.Sphere(0.5), Mass: 2, Lift: 1, Bounce: 0.5}, physics.Body{Position: vec{X: -2, Y: 0.4}, Velocity: vec{X: 6}})
	box := y.put(physics.Spec{Shape: cube(0.5), Mass: 3, Lift: 1}, physics.Body{})
	y.run(0.5)
	total := ball.Position.Cross(ball.Velocity).Z*2 + ball.Spin.Z*0.4*2*0.25 + box.Position.Cross(box.Velocity).Z*3 + box.Spin.Z*3/6
	within(t, "the angular momentum", total, -0.4*6*2, closely)
	if box.Spin.Z > -1 {
		t.Errorf("the box spins at %v", box.Spin)
	}
}

func TestLoads(t *testing.T) {
	spec := physics.Spec{Shape: cube(0.5).At(vec{X: 1}, dmath.Quat{}), Mass: 6, Lift: 1} // its inertia is 1
	y := newYard(t, &physics.Space{})
	var b [5]placed
	for i := range b {
		b[i] = y.put(spec, physics.Body{Position: vec{Z: float64(10 * i)}, Asleep: true})
	}
	b[0].ApplyImpulse(vec{Y: 12})
	b[1].ApplyImpulseAt(vec{Y: 12}, b[1].Position.Add(vec{X: 1.25}))
	y.run(0.1, func() {
		b[2].ApplyForce(vec{Y: 120})
		b[3].ApplyTorque(vec{Z: 30})
		b[4].ApplyForceAt(vec{Y: 120}, b[4].Position.Add(b[4].Rotation.Rotate(vec{X: 1})).Add(vec{X: 0.25}))
	})
	for i, want := range [][2]float64{{2, 0}, {2, 3}, {2, 0}, {0, 3}, {2, 3}} {
		within(t, fmt.Sprint("the speed of body ", i), b[i].Velocity.Y, want[0], closely)
		within(t, fmt.Sprint("the spin of body ", i), b[i].Spin.Z, want[1], closely)
	}
}

func TestDrag(t *testing.T) {
	y := newYard(t, &physics.Space{})
	b := y.put(physics.Spec{Shape: cube(1), Mass: 1, Lift: 1, Drag: 0.5, SpinDrag: 1}, physics.Body{Velocity: vec{X: 10}, Spin: vec{Y: 10}})
	y.run(1)
	within(t, "the speed", b.Velocity.X, 10*math.Exp(-0.5), closely)
	within(t, "the spin", b.Spin.Y, 10*math.Exp(-1), closely)
}

func TestLockedAxesKeepAGameFlat(t *testing.T) {
	y, random := newYard(t, floor().space(t)), dmath.NewRand(1)
	var all []placed
	for i := range 15 {
		spec := physics.Spec{Shape: shapes[i%len(shapes)].Shape, Mass: 1, Locked: physics.SideOn}
		at := vec{X: random.Range(-1, 1), Y: 1 + 1.3*float64(i), Z: float64(i%3) / 4}
		all = append(all, y.put(spec, physics.Body{Position: at, Velocity: vec{Z: 3}, Spin: vec{X: 1, Y: 2, Z: 3}}))
	}
	y.run(4)
	for i, b := range all {
		if math.Abs(b.Position.Z-float64(i%3)/4) > 1e-3 || b.Rotation.X != 0 || b.Rotation.Y != 0 || b.Position.Y < 0.4 || b.Position.Y > 5 {
			t.Errorf("body %d is at %v, turned by %v", i, b.Position, b.Rotation)
		}
	}
}
