package nav_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav"
)

const rate = 30

var person = nav.Body{Radius: 0.3, Height: 1.6, StepHeight: 0.25, MaxSlope: math.Pi / 3, MaxDrop: 1}

func at(x, y, z float64) dmath.Vec3 { return dmath.Vec3{X: x, Y: y, Z: z} }

// site builds a level.
type site struct {
	vertices  []dmath.Vec3
	triangles [][3]uint32
	gates     []collide.Shape
}

func yard(half float64) *site {
	s := new(site)
	s.quad(at(-half, 0, -half), at(-half, 0, half), at(half, 0, half), at(half, 0, -half))
	return s
}

func (s *site) quad(a, b, c, d dmath.Vec3) *site {
	n := uint32(len(s.vertices))
	s.vertices = append(s.vertices, a, b, c, d)
	s.triangles = append(s.triangles, [3]uint32{n, n + 1, n + 2}, [3]uint32{n, n + 2, n + 3})
	return s
}

func (s *site) box(a, b dmath.Vec3) *site {
	for _, y := range []float64{a.Y, b.Y} {
		s.quad(at(a.X, y, a.Z), at(a.X, y, b.Z), at(b.X, y, b.Z), at(b.X, y, a.Z))
	}
	for _, x := range []float64{a.X, b.X} {
		s.quad(at(x, a.Y, a.Z), at(x, a.Y, b.Z), at(x, b.Y, b.Z), at(x, b.Y, a.Z))
	}
	for _, z := range []float64{a.Z, b.Z} {
		s.quad(at(a.X, a.Y, z), at(b.X, a.Y, z), at(b.X, b.Y, z), at(a.X, b.Y, z))
	}
	return s
}

// wall runs along Z at x = 0, from one end of a yard to the other, but for gaps given by
// their starts and ends.
func (s *site) wall(gaps ...float64) *site {
	ends := append(append([]float64{-40}, gaps...), 40)
	for i := 0; i < len(ends); i += 2 {
		s.box(at(-0.1, 0, ends[i]), at(0.1, 3, ends[i+1]))
	}
	return s
}

func (s *site) door(z, width float64) *site {
	s.gates = append(s.gates, collide.Box(at(0, 1.5, z), at(0.1, 1.5, width/2), dmath.Yaw(0)))
	return s
}

// place turns the level and moves it, and returns what it did to each point.
func (s *site) place(yaw float64, offset dmath.Vec3) func(dmath.Vec3) dmath.Vec3 {
	move := func(p dmath.Vec3) dmath.Vec3 { return dmath.Yaw(yaw).Rotate(p).Add(offset) }
	for i, v := range s.vertices {
		s.vertices[i] = move(v)
	}
	return move
}

type fataler interface{ Fatal(...any) }

func (s *site) level(t fataler) *collide.Mesh {
	level, err := collide.NewMesh(s.vertices, s.triangles)
	if err != nil {
		t.Fatal(err)
	}
	return level
}

func (s *site) config() nav.Config { return nav.Config{Body: person, Gates: s.gates} }

func (s *site) mesh(t fataler) *nav.Mesh {
	m, err := nav.Build(s.level(t), s.config())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func (s *site) finder(t fataler) *nav.Finder { return nav.NewFinder(s.mesh(t), rate) }

// walker goes at 4 m/s where it is told, with no collisions, so that a test sees the path itself.
type walker struct {
	feet   dmath.Vec3
	route  nav.Route
	status nav.Status
	walked float64
}

func (w *walker) step(f *nav.Finder, goal dmath.Vec3) {
	var toward dmath.Vec3
	toward, w.status = w.route.Steer(f, w.feet, goal)
	stride := toward.Sub(w.feet).ClampLen(4.0 / rate)
	w.feet, w.walked = w.feet.Add(stride), w.walked+stride.Len()
}

// walk calls each with the walker's feet on every tick, until it is there or has had a minute.
func walk(f *nav.Finder, from, to dmath.Vec3, each func(dmath.Vec3)) *walker {
	w := &walker{feet: from}
	for tick := 0; tick < 60*rate && w.feet.Dist(to) > 0.2; tick++ {
		f.Update()
		w.step(f, to)
		if each != nil {
			each(w.feet)
		}
	}
	return w
}

// town is rolling terrain of about 70,000 triangles, with houses at all angles.
func town(width float64) *site {
	const squares, houses = 180, 400
	s, random := new(site), dmath.NewRand(1)
	ground := func(x, z float64) dmath.Vec3 {
		return at(x, float64(3*dmath.Sin(x/17))+float64(2*dmath.Cos(z/11)), z)
	}
	step := width / squares
	for i := range squares * squares {
		x, z := float64(float64(i%squares)*step), float64(float64(i/squares)*step)
		s.quad(ground(x, z), ground(x, z+step), ground(x+step, z+step), ground(x+step, z))
	}
	for range houses {
		house := new(site).box(at(-3, -4, -2), at(3, 5, 2))
		house.place(random.Float64()*math.Pi, ground(random.Float64()*width, random.Float64()*width))
		for i := 0; i < len(house.vertices); i += 4 {
			s.quad(house.vertices[i], house.vertices[i+1], house.vertices[i+2], house.vertices[i+3])
		}
	}
	return s
}

func wantReach(t *testing.T, f *nav.Finder, from, to dmath.Vec3, want bool) {
	t.Helper()
	if got := f.Reaches(from, to, 0.2); got != want {
		t.Errorf("%v reaches %v: %v, want %v", from, to, got, want)
	}
}
