package collide

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// Shape is a convex solid, made by [Sphere], [Capsule], [Box] or [Triangle].
// The zero Shape is empty and touches nothing. So is one made from a negative
// size or from numbers that are not finite.
type Shape struct {
	// A shape is all the points within radius of its core.
	core   core
	radius float64

	// A segment runs from a to b, a triangle has corners a, b and c, and a box
	// has its centre at a and half its size in b.
	a, b, c  dmath.Vec3
	rotation dmath.Quat
}

type core uint8

const (
	noCore core = iota
	segmentCore
	boxCore
	triangleCore
)

// Sphere returns a ball. With a radius of 0 it is a point, and its sweep a ray.
func Sphere(center dmath.Vec3, radius float64) Shape {
	return Capsule(center, center, radius)
}

// Capsule returns all the points within radius of the segment from a to b.
func Capsule(a, b dmath.Vec3, radius float64) Shape {
	if inRange(a) && inRange(b) && radius >= 0 && radius <= maxCoordinate {
		return Shape{core: segmentCore, a: a, b: b, radius: radius}
	}
	return Shape{}
}

// Box returns a box that reaches half from its centre along each of its own
// axes, turned by rotation.
func Box(center, half dmath.Vec3, rotation dmath.Quat) Shape {
	if inRange(center) && inRange(half) && half == abs(half) && isRotation(rotation) {
		return Shape{core: boxCore, a: center, b: half, rotation: rotation.Normalize()}
	}
	return Shape{}
}

// Triangle returns a two-sided triangle.
func Triangle(a, b, c dmath.Vec3) Shape {
	if inRange(a) && inRange(b) && inRange(c) {
		return Shape{core: triangleCore, a: a, b: b, c: c}
	}
	return Shape{}
}

func isRotation(q dmath.Quat) bool {
	return inRange(dmath.Vec3{X: q.X, Y: q.Y, Z: q.Z}) && math.Abs(q.W) <= maxCoordinate
}

// Transformed returns s turned about the origin by rotation and then moved by
// position. It places a shape that was described relative to its owner.
func (s Shape) Transformed(position dmath.Vec3, rotation dmath.Quat) Shape {
	if !isRotation(rotation) {
		return Shape{}
	}
	rotation = rotation.Normalize()
	place := func(p dmath.Vec3) dmath.Vec3 { return rotation.Rotate(p).Add(position) }
	switch s.core {
	case segmentCore:
		return Capsule(place(s.a), place(s.b), s.radius)
	case boxCore:
		return Box(place(s.a), s.b, rotation.Mul(s.rotation))
	case triangleCore:
		return Triangle(place(s.a), place(s.b), place(s.c))
	default:
		return Shape{}
	}
}

// Bounds returns the smallest bounds that hold s, or zero if s is empty.
func (s Shape) Bounds() Bounds {
	switch s.core {
	case segmentCore:
		return Bounds{lowest(s.a, s.b), highest(s.a, s.b)}.Expand(s.radius)
	case boxCore:
		x, y, z := s.boxAxes()
		reach := abs(x).Scale(s.b.X).Add(abs(y).Scale(s.b.Y)).Add(abs(z).Scale(s.b.Z))
		return Bounds{s.a.Sub(reach), s.a.Add(reach)}
	case triangleCore:
		return Bounds{lowest(lowest(s.a, s.b), s.c), highest(highest(s.a, s.b), s.c)}
	default:
		return Bounds{}
	}
}

// ClosestPoint returns the point of s that is nearest to p, which is p itself
// if p is inside. It also returns p if s is empty.
func (s Shape) ClosestPoint(p dmath.Vec3) dmath.Vec3 {
	if s.core == noCore || !inRange(p) {
		return p
	}
	onCore := s.closestToSegment(p, p).target
	if p.Dist(onCore) <= s.radius+touching {
		return p
	}
	return onCore.Add(p.Sub(onCore).ClampLen(s.radius))
}

func (s *Shape) translate(by dmath.Vec3) {
	s.a = s.a.Add(by)
	if s.core != boxCore {
		s.b, s.c = s.b.Add(by), s.c.Add(by)
	}
}

func (s *Shape) isPoint() bool {
	return s.core == segmentCore && s.radius == 0 && s.a == s.b
}

func (s *Shape) boxAxes() (x, y, z dmath.Vec3) {
	q := s.rotation
	return q.Rotate(dmath.Vec3{X: 1}), q.Rotate(dmath.Vec3{Y: 1}), q.Rotate(dmath.Vec3{Z: 1})
}

// faceNormal returns a triangle's normal, at twice the length of its area.
func (s *Shape) faceNormal() dmath.Vec3 {
	return s.b.Sub(s.a).Cross(s.c.Sub(s.a))
}

// extent returns the range of the core's dot products with axis.
func (s *Shape) extent(axis dmath.Vec3) (lo, hi float64) {
	a := axis.Dot(s.a)
	if s.core == boxCore {
		reach := abs(s.rotation.Inverse().Rotate(axis)).Dot(s.b)
		return a - reach, a + reach
	}
	b := axis.Dot(s.b)
	lo, hi = min(a, b), max(a, b)
	if s.core == triangleCore {
		c := axis.Dot(s.c)
		return min(lo, c), max(hi, c)
	}
	return lo, hi
}

type edge struct{ from, to dmath.Vec3 }

// appendEdges appends the edges of a box or a triangle.
func (s *Shape) appendEdges(edges []edge) []edge {
	if s.core == triangleCore {
		return append(edges, edge{s.a, s.b}, edge{s.b, s.c}, edge{s.c, s.a})
	}
	x, y, z := s.boxAxes()
	half := [3]dmath.Vec3{x.Scale(s.b.X), y.Scale(s.b.Y), z.Scale(s.b.Z)}
	for i, along := range half {
		u, v := half[(i+1)%3], half[(i+2)%3]
		for _, mid := range [...]dmath.Vec3{s.a.Add(u).Add(v), s.a.Add(u).Sub(v), s.a.Sub(u).Add(v), s.a.Sub(u).Sub(v)} {
			edges = append(edges, edge{mid.Sub(along), mid.Add(along)})
		}
	}
	return edges
}
