package collide

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

const (
	// touching is the gap in metres at which two shapes count as in contact.
	touching = 1e-9
	// coresMeet is the distance between cores below which the line joining them
	// is too short to give a direction.
	coresMeet = 1e-7
)

// Contact describes an overlap between a shape and a target.
type Contact struct {
	// Depth is how far the shape must move along Normal to only touch.
	Depth float64
	// Point is where the target reaches furthest into the shape. In a deep
	// overlap it is only some point that the two share.
	Point dmath.Vec3
	// Normal is the unit direction of the shortest way out for the shape.
	Normal dmath.Vec3
	// Triangle is the index of the mesh's triangle, or -1 if there is no mesh.
	Triangle int
}

// Distance returns the gap between two shapes: 0 if they overlap, and +Inf if
// either is empty.
func Distance(a, b Shape) float64 {
	if a.core == noCore || b.core == noCore {
		return math.Inf(1)
	}
	recenter(&a, &b)
	apart := closest(&a, &b).offset().Len()
	if inContact(apart, &a, &b) {
		return 0
	}
	return apart - a.radius - b.radius
}

// Overlaps reports whether two shapes share a point.
func Overlaps(a, b Shape) bool {
	return Distance(a, b) == 0
}

// Penetration reports whether s overlaps target and, if so, the shortest move
// of s that parts them.
func Penetration(s, target Shape) (Contact, bool) {
	if s.core == noCore || target.core == noCore {
		return Contact{}, false
	}
	origin := recenter(&s, &target)
	if staysOffPlane(&s, dmath.Vec3{}, &target) {
		return Contact{}, false
	}
	near := closest(&s, &target)
	if !inContact(near.offset().Len(), &s, &target) {
		return Contact{}, false
	}
	c := contactAt(near, &s, &target)
	c.Point = c.Point.Add(origin)
	return c, true
}

// recenter moves both shapes so that s is at the origin, where numbers are
// finest, and returns where s was.
func recenter(s, target *Shape) dmath.Vec3 {
	origin := s.a
	s.translate(origin.Scale(-1))
	target.translate(origin.Scale(-1))
	return origin
}

// inContact reports whether two shapes whose cores are so far apart overlap.
func inContact(apart float64, s, target *Shape) bool {
	return apart < coresMeet || apart-s.radius-target.radius <= touching
}

// staysOffPlane is a quick way to rule out most triangles: it reports whether
// target is one, and s keeps to one side of its plane throughout motion.
func staysOffPlane(s *Shape, motion dmath.Vec3, target *Shape) bool {
	if target.core != triangleCore {
		return false
	}
	n := target.faceNormal()
	lo, hi := s.extent(n)
	planeLo, planeHi := target.extent(n)
	rise := n.Dot(motion)
	reach := float64((s.radius + 2*coresMeet) * n.Len())
	return lo+min(rise, 0)-planeHi > reach || planeLo-hi-max(rise, 0) > reach
}

// contactAt describes the overlap of two shapes, given their nearest points.
func contactAt(near pair, s, target *Shape) Contact {
	radii := s.radius + target.radius
	apart := near.offset().Len()
	if apart < coresMeet {
		normal, depth := shortestExit(s, target)
		return Contact{Depth: max(depth+radii, 0), Point: near.target, Normal: normal, Triangle: -1}
	}
	normal := near.offset().Scale(1 / apart)
	point := near.target.Add(normal.Scale(target.radius))
	return Contact{Depth: max(radii-apart, 0), Point: point, Normal: normal, Triangle: -1}
}

// shortestExit returns the least move that takes the core of s out of the core
// of target. For convex polyhedra it is along the normal of a face, or across
// an edge of each.
func shortestExit(s, target *Shape) (normal dmath.Vec3, depth float64) {
	depth = math.Inf(1)
	try := func(axis dmath.Vec3) {
		if axis = axis.Normalize(); axis == (dmath.Vec3{}) {
			return
		}
		lo, hi := s.extent(axis)
		targetLo, targetHi := target.extent(axis)
		if d := targetHi - lo; d < depth {
			normal, depth = axis, d
		}
		if d := hi - targetLo; d < depth {
			normal, depth = axis.Scale(-1), d
		}
	}
	own, other := s.edgeDirections(), target.edgeDirections()
	for i := range 3 {
		try(other[i].Cross(other[(i+1)%3]))
		try(own[i].Cross(own[(i+1)%3]))
	}
	for _, u := range own {
		for _, v := range other {
			try(u.Cross(v))
		}
	}
	// Points and parallel segments span no plane, and any way across will do.
	for _, axis := range [...]dmath.Vec3{{Y: 1}, {X: 1}} {
		try(axis)
		try(axis.Cross(own[0]))
		try(axis.Cross(other[0]))
	}
	return normal, depth
}

// edgeDirections returns the directions that the core's edges take, padded with
// zeros.
func (s *Shape) edgeDirections() [3]dmath.Vec3 {
	switch s.core {
	case boxCore:
		x, y, z := s.boxAxes()
		return [3]dmath.Vec3{x, y, z}
	case triangleCore:
		return [3]dmath.Vec3{s.b.Sub(s.a), s.c.Sub(s.b), s.a.Sub(s.c)}
	default:
		return [3]dmath.Vec3{s.b.Sub(s.a)}
	}
}
