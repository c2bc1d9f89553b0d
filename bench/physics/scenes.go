package main

import (
	"github.com/foretick/foretick/dmath"
)

type vec = dmath.Vec3

// scene is what both engines are given. Nothing in it may sleep.
type scene struct {
	Name           string
	Rate, Steps    int
	Mass, Friction float64
	Vertices       []vec
	Triangles      [][3]uint32
	// Rock is the points of the shape "hull".
	Rock   []vec
	Bodies []placed
}

// placed is a body at the start or the end.
type placed struct {
	Shape              string
	Position, Velocity vec
	Rotation           dmath.Quat
}

func newScene(name string, steps int) *scene {
	s, random := &scene{Name: name, Rate: 60, Steps: steps, Mass: 10, Friction: 0.6}, dmath.NewRand(1)
	for range 12 {
		s.Rock = append(s.Rock, randomVec(&random).Normalize().Scale(0.6))
	}
	return s
}

func randomVec(r *dmath.Rand) vec {
	return vec{X: r.Range(-1, 1), Y: r.Range(-1, 1), Z: r.Range(-1, 1)}
}

// ground makes a square of n by n cells about the origin, with its triangles facing up.
func (s *scene) ground(n int, at func(x, z float64) vec) {
	for i := range n + 1 {
		for j := range n + 1 {
			s.Vertices = append(s.Vertices, at(float64(2*i-n)/float64(n), float64(2*j-n)/float64(n)))
			if k, row := uint32(len(s.Vertices)-1), uint32(n+1); i > 0 && j > 0 {
				s.Triangles = append(s.Triangles, [3]uint32{k, k - 1, k - row - 1}, [3]uint32{k, k - row - 1, k - row})
			}
		}
	}
}

// pile drops 1,000 boxes of 1 m into a bin, where they lie about seven deep.
func pile(steps int) *scene {
	s, random := newScene("A pile of 1,000 boxes", steps), dmath.NewRand(2)
	s.ground(3, func(x, z float64) vec {
		if max(x, -x, z, -z) < 1 {
			return vec{X: 22.5 * x, Z: 22.5 * z}
		}
		return vec{X: 8 * dmath.Clamp(3*x, -1, 1), Y: 25, Z: 8 * dmath.Clamp(3*z, -1, 1)}
	})
	for i := range 1000 {
		at := vec{X: float64(i%10) - 4.5, Y: float64(i/100) + 0.6, Z: float64(i/10%10) - 4.5}.Scale(1.45)
		turn := dmath.AxisAngle(randomVec(&random), random.Range(0, 0.3))
		s.Bodies = append(s.Bodies, placed{Shape: "box", Position: at.Add(randomVec(&random).Scale(0.1)), Rotation: turn})
	}
	return s
}

// level drops 200 bodies of four shapes on a hilly bowl of 8,192 triangles.
func level(steps int) *scene {
	s, random := newScene("200 bodies on a level", steps), dmath.NewRand(3)
	height := func(x, z float64) float64 { return (x*x+z*z)/150 + dmath.Sin(x/2)*dmath.Cos(z/3) }
	s.ground(64, func(x, z float64) vec { return vec{X: 40 * x, Y: height(40*x, 40*z), Z: 40 * z} })
	for i := range 200 {
		x, z := float64(i%20)*2.5-24, float64(i/20)*4-18
		turn := dmath.AxisAngle(randomVec(&random), random.Range(0, 6))
		shape := [...]string{"box", "sphere", "capsule", "hull"}[i%4]
		s.Bodies = append(s.Bodies, placed{Shape: shape, Position: vec{X: x, Y: height(x, z) + random.Range(1.5, 4), Z: z}, Rotation: turn})
	}
	return s
}
