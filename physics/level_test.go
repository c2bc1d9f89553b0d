package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics"
)

func TestAFastBallNeverPassesAThinWall(t *testing.T) {
	walls := map[string]func(rate int) *yard{
		"of triangles": func(rate int) *yard {
			return newYardOf(t, newGame(new(sheet).tile(vec{}, vec{Y: 60}, vec{Z: 60}, 12).space(t), rate))
		},
		"of 1 cm": func(rate int) *yard {
			y := newYardOf(t, newGame(&physics.Space{}, rate))
			y.put(physics.Spec{Shape: physics.Box(vec{X: 0.005, Y: 60, Z: 60}), Kinematic: true}, physics.Body{})
			return y
		},
		"that is loose": func(rate int) *yard {
			y := newYardOf(t, newGame(&physics.Space{}, rate))
			y.put(physics.Spec{Shape: physics.Box(vec{X: 0.005, Y: 60, Z: 60}), Mass: 1e6, Lift: 1}, physics.Body{})
			return y
		},
	}
	atEachRate(t, func(t *testing.T, rate int) {
		for name, build := range walls {
			y, random := build(rate), dmath.NewRand(1)
			var all []placed
			for i := range 200 {
				spec := physics.Spec{Shape: physics.Sphere(0.05), Mass: 0.1, Bounce: float64(i%2) * 0.7, Layers: 2, Ignores: 2}
				if i%5 == 0 {
					spec.Shape = cube(0.05)
				}
				heading := vec{X: random.Range(0.2, 1), Y: random.Range(-1, 1), Z: random.Range(-1, 1)}.Normalize()
				at := heading.Scale(-random.Range(1, 12))
				all = append(all, y.put(spec, physics.Body{Position: at, Velocity: heading.Scale(100), Spin: heading.Scale(20)}))
			}
			y.run(0.4)
			for i, b := range all {
				if b.Position.X > -0.03 {
					t.Fatalf("body %d is at %v, past a wall %s", i, b.Position, name)
				}
			}
		}
	})
}

func TestABallIsNotKnockedOrCrushedThroughAWall(t *testing.T) {
	for _, speed := range []float64{2, 20, 100} {
		y := newYard(t, new(sheet).tile(vec{}, vec{Y: 50}, vec{Z: 50}, 1).space(t))
		ball := y.put(physics.Spec{Shape: physics.Sphere(0.05), Mass: 0.1, Lift: 1}, physics.Body{Position: vec{X: -0.3}})
		y.put(physics.Spec{Shape: cube(1), Mass: 2000, Lift: 1}, physics.Body{Position: vec{X: -2}, Velocity: vec{X: speed}})
		y.run(1, func() {
			if ball.Position.X >= 0 {
				t.Fatalf("at %v m/s the ball is at %v", speed, ball.Position)
			}
		})
	}
}

func TestAFastBallDoesNotHitWhatItPasses(t *testing.T) {
	y := newYard(t, new(sheet).block(vec{X: 10.9}, vec{X: 0.5, Y: 0.5, Z: 0.5}).space(t))
	y.put(physics.Spec{Shape: cube(0.5), Kinematic: true}, physics.Body{Position: vec{X: 5.9}, Rotation: dmath.Yaw(0.3)})
	ball := y.put(physics.Spec{Shape: physics.Sphere(0.2), Mass: 1, Lift: 1}, physics.Body{Position: vec{Y: 0.75}, Velocity: vec{X: 100}})
	y.run(0.2)
	near(t, "the change of velocity", ball.Velocity.Dist(vec{X: 100}), 0, 0)
}

func TestNothingCatchesOnSeams(t *testing.T) {
	blocks := new(sheet)
	for i := range 60 {
		blocks.block(vec{X: float64(i), Y: -0.5}, vec{X: 0.5, Y: 0.5, Z: 20})
	}
	floors := map[string]*sheet{
		"small tiles":    new(sheet).tile(vec{X: 20}, vec{X: 30}, vec{Z: 15}, 70),
		"uneven tiles":   new(sheet).tile(vec{}, vec{X: 4}, vec{Z: 20}, 7).tile(vec{X: 34}, vec{X: 30}, vec{Z: 20}, 33),
		"a row of boxes": blocks,
	}
	for name, tiles := range floors {
		space := tiles.space(t)
		for _, shape := range shapes {
			for _, speed := range []float64{1, 8, 40} {
				y, velocity := newYard(t, space), vec{X: speed, Z: speed / 9}
				start := physics.Body{Position: vec{X: 2.9, Y: 0.5}, Rotation: dmath.Yaw(speed - 1), Velocity: velocity}
				b, worst := y.put(physics.Spec{Shape: shape.Shape, Mass: 1, Friction: -1}, start), 0.0
				y.run(1, func() { worst = max(worst, b.Velocity.Dist(velocity)) })
				near(t, fmt.Sprintf("the jolt to a %s at %v m/s on %s", shape.name, speed, name), worst, 0, 0.05)
			}
		}
	}
}

func TestABodySlidesUpARampAndStopsAtAStep(t *testing.T) {
	const angle = 0.25
	rising := vec{X: math.Cos(angle), Y: math.Sin(angle)}.Scale(20)
	ramp := floor().tile(rising.Add(vec{X: 5}), rising, vec{Z: 20}, 9).space(t)
	step := floor().block(vec{X: 7, Y: 0.3}, vec{X: 2, Y: 0.3, Z: 9}).space(t)
	for _, shape := range shapes {
		spec, start := physics.Spec{Shape: shape.Shape, Mass: 1, Friction: -1}, physics.Body{Position: vec{Y: 0.5}, Velocity: vec{X: 10}}
		y := newYard(t, ramp)
		b, highest := y.put(spec, start), 0.0
		y.run(5, func() { highest = max(highest, b.Position.Y-0.5) })
		within(t, "the climb of a "+shape.name, highest, math.Pow(10*math.Cos(angle), 2)/2/gravity, 0.08)

		y = newYard(t, step)
		b = y.put(spec, start)
		y.run(2)
		if b.Position.X > 4.51 {
			t.Errorf("a %s is at %v, past the step", shape.name, b.Position)
		}
	}
}

func TestABoxRestsAcrossARidgeAndOnPeaks(t *testing.T) {
	roofs := new(sheet)
	for _, x := range []float64{-1, 1} {
		roofs.tile(vec{X: x - 0.5, Y: 0.5}, vec{X: 0.5, Y: 0.5}, vec{Z: 5}, 3).tile(vec{X: x + 0.5, Y: 0.5}, vec{X: 0.5, Y: -0.5}, vec{Z: 5}, 3)
	}
	y := newYard(t, roofs.space(t))
	plank := y.put(physics.Spec{Shape: physics.Box(vec{X: 2, Y: 0.1, Z: 0.5}), Mass: 5}, physics.Body{Position: vec{Y: 1.3}, Rotation: dmath.Yaw(0.2)})
	log := y.put(physics.Spec{Shape: physics.Capsule(0.1, 4), Mass: 5}, physics.Body{Position: vec{Y: 1.3, Z: 3}, Rotation: dmath.AxisAngle(vec{Z: 1}, math.Pi/2)})
	y.run(2)
	for _, b := range []placed{plank, log} {
		if math.Abs(b.Position.Y-1.1) > 0.003 || !b.Asleep {
			t.Errorf("it is at %v, and asleep is %v", b.Position, b.Asleep)
		}
	}
}

func TestAStackStandsFarFromTheOrigin(t *testing.T) {
	far := vec{X: 500_000, Y: -300_000, Z: 700_000}
	y := newYard(t, new(sheet).tile(far, vec{X: 9}, vec{Z: 9}, 7).space(t))
	boxes := y.stack(5, 1)
	for _, b := range boxes {
		b.Position = b.Position.Add(far)
	}
	y.run(3)
	if top := boxes[4]; !top.Asleep || top.Position.Dist(far.Add(vec{Y: 4.5})) > 0.06 {
		t.Errorf("the top is %v from the floor, and asleep is %v", top.Position.Sub(far), top.Asleep)
	}
}

func TestSmallBodiesRestOnEachOther(t *testing.T) {
	y := newYard(t, floor().space(t))
	var top placed
	for i := range 3 {
		top = y.put(physics.Spec{Shape: cube(0.025), Mass: 0.1}, physics.Body{Position: vec{Y: 0.03 + 0.06*float64(i)}})
	}
	y.run(2)
	if !top.Asleep || top.Position.Dist(vec{Y: 0.125}) > 0.005 {
		t.Errorf("the top is at %v, and asleep is %v", top.Position, top.Asleep)
	}
}
