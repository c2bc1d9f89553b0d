package physics_test

import (
	"fmt"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics"
)

// stack puts boxes of 1 m on each other, a little askew, and returns them from the bottom.
func (y *yard) stack(n int, seed uint64) []placed {
	random, boxes := dmath.NewRand(seed), make([]placed, n)
	for k := range boxes {
		i := k
		if seed%2 == 0 { // the order of ids is the order of solving
			i = n - 1 - k
		}
		at := vec{X: random.Range(-0.03, 0.03), Y: 0.5 + 1.01*float64(i), Z: random.Range(-0.03, 0.03)}
		boxes[i] = y.put(physics.Spec{Shape: cube(0.5), Mass: 10}, physics.Body{Position: at, Rotation: dmath.Yaw(random.Range(-0.2, 0.2))})
	}
	return boxes
}

func TestAStackOfTenStandsAndSleeps(t *testing.T) {
	atEachRate(t, func(t *testing.T, rate int) {
		for seed := range uint64(4) {
			y := newYardOf(t, newGame(floor().space(t), rate))
			boxes := y.stack(10, seed)
			y.run(5)
			top := boxes[9]
			if off := top.Position.Dist(vec{Y: 9.5}); !top.Asleep || off > 0.08 {
				t.Errorf("seed %d: the top is at %v, and asleep is %v", seed, top.Position, top.Asleep)
			}
		}
	})
}

func TestAStackThatIsKeptAwakeStandsStill(t *testing.T) {
	y := newYard(t, floor().space(t))
	top := y.stack(10, 1)[9]
	y.run(5, top.Wake)
	before := top.Position
	y.run(20, top.Wake)
	near(t, "the drift of the top", top.Position.Dist(before), 0, 0.03)
}

func TestEveryShapeRestsOnEveryOther(t *testing.T) {
	for _, under := range shapes {
		for _, over := range shapes {
			y := newYard(t, floor().space(t))
			y.put(physics.Spec{Shape: under.Shape, Kinematic: true}, physics.Body{Position: vec{Y: 2}})
			b := y.put(physics.Spec{Shape: over.Shape, Mass: 1}, physics.Body{Position: vec{Y: 3.2}})
			y.run(1.5)
			near(t, fmt.Sprintf("the height of a %s on a %s", over.name, under.name), b.Position.Y, 3, 0.003)
			if !b.Asleep {
				t.Errorf("a %s on a %s is awake", over.name, under.name)
			}
		}
	}
}

func TestAHeavyBodyRestsOnALightOne(t *testing.T) {
	y := newYard(t, floor().space(t))
	y.put(physics.Spec{Shape: cube(0.5), Mass: 1}, physics.Body{Position: vec{Y: 0.5}})
	heavy := y.put(physics.Spec{Shape: cube(0.5), Mass: 30}, physics.Body{Position: vec{Y: 1.5}})
	y.run(5)
	if heavy.Position.Dist(vec{Y: 1.5}) > 0.05 || !heavy.Asleep {
		t.Errorf("it is at %v, and asleep is %v", heavy.Position, heavy.Asleep)
	}
}

func TestAHeapOfAllShapesComesToRest(t *testing.T) {
	walls := floor()
	for _, side := range []vec{{X: 3}, {X: -3}, {Z: 3}, {Z: -3}} {
		walls.tile(side, vec{X: side.Z, Z: side.X}, vec{Y: 50}, 1)
	}
	y, random := newYard(t, walls.space(t)), dmath.NewRand(5)
	var all []placed
	for i := range 60 {
		at := vec{X: float64(i%2)*2.4 - 1.2, Y: 2 + float64(i/4)*2.1, Z: float64(i/2%2)*2.4 - 1.2}
		turn := dmath.AxisAngle(vec{X: random.Range(-1, 1), Y: 1, Z: random.Range(-1, 1)}, random.Range(0, 6))
		all = append(all, y.put(physics.Spec{Shape: shapes[i%len(shapes)].Shape, Mass: 5, SpinDrag: 0.5}, physics.Body{Position: at, Rotation: turn}))
	}
	y.run(12)
	for i, b := range all {
		if p := b.Position; !b.Asleep || p.Y < 0.48 || max(p.X, -p.X, p.Z, -p.Z) > 2.52 {
			t.Fatalf("body %d is at %v, and asleep is %v", i, p, b.Asleep)
		}
	}
}

func TestWhatWakesAStack(t *testing.T) {
	causes := map[string]func(y *yard, bottom placed){
		"removing its foot": func(y *yard, bottom placed) { y.Remove(bottom.id) },
		"teleporting its foot": func(y *yard, bottom placed) {
			_ = physics.Teleport(y.World, bottom.id, vec{X: 9, Y: 0.5}, dmath.Quat{})
		},
		"kicking its foot": func(_ *yard, bottom placed) { bottom.ApplyImpulse(vec{X: 300}) },
		"a velocity":       func(_ *yard, bottom placed) { bottom.Velocity.X = 30 },
		"a ball": func(y *yard, _ placed) {
			y.put(physics.Spec{Shape: physics.Sphere(0.4), Mass: 100}, physics.Body{Position: vec{X: -3, Y: 0.5}, Velocity: vec{X: 30}})
		},
		"a kinematic ram": func(y *yard, _ placed) {
			y.put(physics.Spec{Shape: cube(0.2), Kinematic: true}, physics.Body{Position: vec{X: -3, Y: 0.5}, Velocity: vec{X: 20}})
		},
	}
	for name, cause := range causes {
		y := newYard(t, floor().space(t))
		boxes := y.stack(3, 1)
		other := y.put(physics.Spec{Shape: cube(0.5), Mass: 1}, physics.Body{Position: vec{Y: 0.5, Z: 5}})
		y.run(2)
		if stats := physics.StatsOf(y.World); stats.Bodies != 4 || stats.Awake != 0 {
			t.Fatalf("before %s: %+v", name, stats)
		}
		cause(y, boxes[0])
		y.run(2, func() {
			if !other.Asleep {
				t.Fatalf("%s woke a box that stands apart", name)
			}
		})
		if boxes[2].Position.Y > 1.6 {
			t.Errorf("after %s the top is still at %v", name, boxes[2].Position)
		}
	}
}

func TestASlowPlatformCarriesItsLoad(t *testing.T) {
	y := newYard(t, &physics.Space{})
	deck := y.put(physics.Spec{Shape: physics.Box(vec{X: 2, Y: 0.5, Z: 2}), Kinematic: true}, physics.Body{})
	box := y.put(physics.Spec{Shape: cube(0.5), Mass: 1}, physics.Body{Position: vec{Y: 1}})
	y.run(1)
	deck.Velocity = vec{X: 0.03, Y: -0.03}
	y.run(10)
	near(t, "the way of the deck", deck.Position.X, 0.3, 0.003)
	near(t, "the slip of the box", box.Position.Dist(deck.Position.Add(vec{Y: 1})), 0, 0.01)
}

func TestBodiesSpawnedInEachOtherPartGently(t *testing.T) {
	y := newYard(t, floor().space(t))
	var all []placed
	for i := range 10 {
		all = append(all, y.put(physics.Spec{Shape: shapes[i%len(shapes)].Shape, Mass: 1}, physics.Body{Position: vec{Y: 0.5}}))
	}
	fastest := 0.0
	y.run(3, func() {
		for _, b := range all {
			fastest = max(fastest, b.Velocity.Len())
		}
	})
	near(t, "the highest speed", fastest, 0, 8)
	for i, b := range all {
		if b.Position.Y < 0.48 {
			t.Errorf("body %d is at %v", i, b.Position)
		}
	}
}
