package physics_test

import (
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics"
)

func TestABadSpecIsExplained(t *testing.T) {
	nan, random := math.NaN(), dmath.NewRand(1)
	var globe []vec
	for range 2000 {
		globe = append(globe, vec{X: random.Range(-1, 1), Y: random.Range(-1, 1), Z: random.Range(-1, 1)}.Normalize())
	}
	shaped := func(s physics.Shape) physics.Spec { return physics.Spec{Shape: s, Mass: 1} }
	cases := []struct {
		spec physics.Spec
		want string
	}{
		{physics.Spec{Mass: 1}, "shape is empty"},
		{physics.Spec{Shape: cube(1)}, "Mass is 0"},
		{physics.Spec{Shape: cube(1), Mass: -1}, "Mass is -1"},
		{physics.Spec{Shape: cube(1), Mass: nan}, "Mass is NaN"},
		{physics.Spec{Shape: cube(1), Mass: 1, Kinematic: true}, "Kinematic"},
		{physics.Spec{Shape: cube(1), Mass: 1, Bounce: 2}, "Bounce is 2"},
		{physics.Spec{Shape: cube(1), Mass: 1, Friction: nan}, "Friction is NaN"},
		{physics.Spec{Shape: cube(1), Mass: 1, Ballast: vec{Y: math.Inf(1)}}, "Ballast"},
		{physics.Spec{Shape: cube(1), Mass: 1, Vehicle: &physics.Vehicle{}}, "number of Wheels is 0"},
		{physics.Spec{Shape: cube(1), Mass: 1, Vehicle: &physics.Vehicle{Wheels: []physics.Wheel{{Travel: 1}}}}, "Radius of wheel 0"},
		{shaped(physics.Sphere(0)), "radius is 0"},
		{shaped(physics.Capsule(1, 1)), "twice its radius"},
		{shaped(physics.Box(vec{X: 1, Z: 1})), "box's size"},
		{shaped(physics.Hull(nil)), "has 0 points"},
		{shaped(physics.Hull(make([]vec, 9))), "one plane"},
		{shaped(physics.Hull(corners(vec{X: 1}))), "one plane"},
		{shaped(physics.Hull(corners(vec{X: 1, Z: 1}))), "one plane"},
		{shaped(physics.Hull(corners(vec{X: 1, Y: 2e-4, Z: 1}))), "too thin"},
		{shaped(physics.Hull(append(corners(vec{X: 1, Y: 1, Z: 1}), vec{X: nan}))), "point 8"},
		{shaped(physics.Hull(globe)), "more than 128 corners"},
		{shaped(physics.Compound()), "shape is empty"},
		{shaped(physics.Compound(cube(1), physics.Sphere(-1).At(vec{X: 1}, dmath.Quat{}))), "shape 1 of a compound: a sphere's radius is -1"},
		{shaped(cube(1).At(vec{X: nan}, dmath.Quat{})), "placed at"},
	}
	for _, c := range cases {
		if _, err := physics.NewModel(c.spec); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestANumberThatIsNotFiniteHarmsNoOtherBody(t *testing.T) {
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		bad := vec{X: x, Y: 1}
		faults := map[string]func(b placed){
			"force":      func(b placed) { b.ApplyForce(bad) },
			"torque":     func(b placed) { b.ApplyTorque(bad) },
			"impulse":    func(b placed) { b.ApplyImpulse(bad) },
			"force at":   func(b placed) { b.ApplyForceAt(bad, vec{}); b.ApplyForceAt(vec{X: 1e9}, bad) },
			"impulse at": func(b placed) { b.ApplyImpulseAt(bad, b.Position); b.ApplyImpulseAt(vec{X: 1e9}, bad) },
			"velocity":   func(b placed) { b.Velocity = bad },
			"spin":       func(b placed) { b.Spin = bad },
			"rotation":   func(b placed) { b.Rotation.X = x },
			"position":   func(b placed) { b.Position.X = x },
			"controls":   func(b placed) { b.Drive(physics.Controls{Throttle: x, Steer: x, Brake: x}) },
		}
		for name, fault := range faults {
			y := newYard(t, floor().space(t))
			var row [3]placed
			for i := range row {
				row[i] = y.put(physics.Spec{Shape: cube(0.5), Mass: 1}, physics.Body{Position: vec{X: float64(i - 1), Y: 0.5}})
			}
			y.run(0.2, func() { fault(row[1]) })
			for i, b := range row {
				if b.Position.Dist(vec{X: float64(i - 1), Y: 0.5}) > 0.01 {
					t.Errorf("after a %s of %v, box %d is at %v", name, x, i, b.Position)
				}
			}
		}
	}
}

func TestAHugeLoadIsHeldToTheLimits(t *testing.T) {
	y := newYard(t, floor().space(t))
	boxes := y.stack(3, 1)
	y.run(0.2, func() {
		boxes[1].ApplyForceAt(vec{X: 1e300, Y: -1e300}, vec{Z: 3})
		boxes[1].ApplyImpulse(vec{Y: -math.MaxFloat64})
	})
	for i, b := range boxes {
		if b.Velocity.Len() > 501 || b.Spin.Len() > 101 || b.Position.Y <= 0 {
			t.Errorf("box %d is %+v", i, b.Body)
		}
	}
}

// FuzzHull checks that a hull is either refused, or holds its points and can be dropped.
func FuzzHull(f *testing.F) {
	random := dmath.NewRand(1)
	for n := 12; n < 200; n += 6 {
		data := make([]byte, n)
		for i := range data {
			data[i] = byte(random.Uint64()) & [...]byte{0xff, 0xc0, 0x80, 0xc1}[n/6%4] // coarse ones have many points in a plane
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var points []vec
		for ; len(data) >= 3; data = data[3:] {
			points = append(points, vec{X: float64(data[0]), Y: float64(data[1]), Z: float64(data[2])}.Scale(1.0/128))
		}
		spec := physics.Spec{Shape: physics.Hull(points), Mass: 1, SpinDrag: 1}
		if _, err := physics.NewModel(spec); err != nil {
			return
		}
		y := newYard(t, floor().space(t))
		b := y.put(spec, physics.Body{Position: vec{Y: 0.5}})
		y.run(4)
		lowest := math.Inf(1)
		for _, p := range points {
			lowest = min(lowest, b.Rotation.Rotate(p).Add(b.Position).Y)
		}
		near(t, "the height of its lowest point", lowest, 0, 0.02)
	})
}
