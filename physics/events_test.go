package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics"
	"github.com/foretick/foretick/server"
)

func listen[T any](y *yard) *[]server.Event[T] {
	heard := new([]server.Event[T])
	if err := server.On(y.server, func(e server.Event[T]) { *heard = append(*heard, e) }); err != nil {
		y.Fatal(err)
	}
	return heard
}

func TestEachHardHitRaisesOneImpact(t *testing.T) {
	y := newYard(t, floor().space(t))
	heard := listen[physics.Impact](y)
	ball := y.put(physics.Spec{Shape: physics.Sphere(0.5), Mass: 1, Bounce: 0.5, ImpactSpeed: 2}, physics.Body{Position: vec{X: 3, Y: 5.5}})
	y.put(physics.Spec{Shape: cube(0.5), Mass: 1}, physics.Body{Position: vec{Y: 5}})
	y.run(4)
	if len(*heard) != 3 {
		t.Fatalf("heard %+v", *heard)
	}
	for i, e := range *heard {
		near(t, "the speed", e.Value.Speed, math.Sqrt(2*gravity*5)/math.Pow(2, float64(i)), 0.25)
		if e.Entity != ball.id || e.Value.Other != 0 || e.Value.Point != (vec{X: 3}) {
			t.Errorf("impact %d is %+v", i, e)
		}
	}
}

func TestContactsCarryTheWeight(t *testing.T) {
	space := floor().space(t)
	game, pressed := newGame(space, 60), map[foretick.EntityID]float64{}
	game.Physics = func(w *foretick.World) {
		space.Step(w)
		clear(pressed)
		for c := range physics.Contacts(w) {
			pressed[c.B] += c.Normal.Y * c.Impulse / w.Dt()
		}
	}
	y := newYardOf(t, game)
	boxes := y.stack(3, 1)
	y.run(2, boxes[0].Wake)
	for i, b := range boxes {
		within(t, "the force under a box", pressed[b.id], float64(3-i)*10*gravity, 0.05)
	}
}

func TestASensorNoticesWhoComesAndGoes(t *testing.T) {
	y := newYard(t, &physics.Space{})
	heard := listen[physics.Crossing](y)
	id := foretick.Spawn(y.World, Gate{Sort: sortOf(t, physics.Spec{Shape: cube(1), Kinematic: true, Ignores: 4})}, foretick.SpawnOptions{})
	spec := physics.Spec{Shape: physics.Sphere(0.5), Mass: 1, Lift: 1}
	passing := y.put(spec, physics.Body{Position: vec{X: -3}, Velocity: vec{X: 6}})
	sleeping := y.put(spec, physics.Body{Position: vec{Z: 1.2}, Asleep: true})
	y.put(spec, physics.Body{Position: vec{Y: 1.4, Z: -1.4}}) // near the edge, and outside
	spec.Layers = 4
	y.put(spec, physics.Body{Position: vec{Z: -1.2}})
	y.run(0.5)
	if gate, _ := foretick.Get[*Gate](y.World, id); !slices.Equal(gate.Inside, []physics.Visitor{{ID: passing.id}, {ID: sleeping.id}}) {
		t.Errorf("inside are %v", gate.Inside)
	}
	y.run(0.5)
	y.Remove(sleeping.id)
	y.tick()
	var got []physics.Crossing
	for _, e := range *heard {
		got = append(got, e.Value)
	}
	want := []physics.Crossing{{Body: sleeping.id, Entered: true}, {Body: passing.id, Entered: true}, {Body: passing.id}, {Body: sleeping.id}}
	if !slices.Equal(got, want) || passing.Velocity.X != 6 {
		t.Errorf("heard %v, want %v, and the ball flies at %v", got, want, passing.Velocity)
	}
}

func TestLayers(t *testing.T) {
	y := newYard(t, floor().space(t))
	y.put(physics.Spec{Shape: physics.Box(vec{X: 20, Y: 0.1, Z: 1}), Kinematic: true, Layers: 2, Ignores: 8}, physics.Body{Position: vec{Y: 1.9}})
	drop := func(x float64, layers, ignores physics.Layers) placed {
		return y.put(physics.Spec{Shape: cube(0.5), Mass: 1, Layers: layers, Ignores: ignores}, physics.Body{Position: vec{X: x, Y: 3}})
	}
	plain, ignoring, ignored, ghost := drop(0, 0, 0), drop(3, 0, 2), drop(6, 8, 0), drop(9, 0, 2|physics.LevelLayer)
	y.run(1.5)
	near(t, "the plain box", plain.Position.Y, 2.5, 0.01)
	near(t, "the box that ignores the shelf", ignoring.Position.Y, 0.5, 0.01)
	near(t, "the box that the shelf ignores", ignored.Position.Y, 0.5, 0.01)
	within(t, "the box that ignores the level too", 3-ghost.Position.Y, gravity*1.5*1.5/2, closely)
}

func TestRaysAndShapesFindTheSurface(t *testing.T) {
	space := floor().space(t)
	for _, shape := range shapes {
		y := newYard(t, space)
		b := y.put(physics.Spec{Shape: shape.Shape, Kinematic: true, Layers: 2}, physics.Body{Position: vec{X: 3, Y: 2}, Rotation: dmath.Yaw(1)})
		from, down := vec{X: 3, Y: 5}, vec{Y: -9}
		if hit, id, ok := space.Ray(y.World, from, down, 0); !ok || id != b.id || hit.Point.Dist(vec{X: 3, Y: 2.5}) > 1e-3 || hit.Normal.Y < 0.999 {
			t.Errorf("a ray at a %s hits %d at %+v", shape.name, id, hit)
		}
		if hit, id, ok := space.Ray(y.World, from, down, 2); !ok || id != 0 || math.Abs(hit.Distance-5) > 1e-6 {
			t.Errorf("a ray that ignores a %s hits %d at %+v", shape.name, id, hit)
		}
		nearest := math.Inf(1)
		for _, s := range b.Model().AppendShapes(nil, b.Position, b.Rotation) {
			nearest = min(nearest, collide.Distance(s, collide.Sphere(from, 0)))
		}
		near(t, "the distance to the shapes of a "+shape.name, nearest, 2.5, 1e-3)
	}
}
