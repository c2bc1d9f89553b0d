package motor

import (
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// scene answers the queries of one step. It remembers the triangles of a
// region, which spares most queries a search of the mesh's tree. The answers are
// the same either way.
type scene struct {
	World
	region   collide.Bounds
	nearby   [48]nearbyTriangle
	count    int
	gathered bool
}

type nearbyTriangle struct {
	index  int
	bounds collide.Bounds
}

// solid names a triangle by its index, or a platform by the complement of its
// index.
type solid int

func (s solid) isPlatform() bool { return s < 0 }

// touch is a place where a shape meets a solid.
type touch struct {
	solid         solid
	point, normal dmath.Vec3
	// distance is how far a sweep went or, for a contact, the gap: negative in
	// an overlap.
	distance float64
}

// gather remembers the triangles in region, unless there are too many.
func (s *scene) gather(region collide.Bounds) {
	for i := range s.Mesh.Near(region) {
		if s.count == len(s.nearby) {
			return
		}
		s.nearby[s.count] = nearbyTriangle{i, s.Mesh.Shape(i).Bounds()}
		s.count++
	}
	s.region, s.gathered = region, true
}

// visit calls f for each solid that may reach into b.
func (s *scene) visit(b collide.Bounds, f func(solid)) {
	if s.gathered && s.region.Contains(b.Min) && s.region.Contains(b.Max) {
		for i := range s.count {
			if t := &s.nearby[i]; t.bounds.Overlaps(b) {
				f(solid(t.index))
			}
		}
	} else {
		for i := range s.Mesh.Near(b) {
			f(solid(i))
		}
	}
	for i := range s.Platforms {
		p := &s.Platforms[i]
		if b.Expand(p.Half.Len()).Contains(p.Center) {
			f(solid(^i))
		}
	}
}

func (s *scene) shape(id solid) collide.Shape {
	if id.isPlatform() {
		return s.Platforms[^id].shape()
	}
	return s.Mesh.Shape(int(id))
}

// sweep returns the first solid that blocks a move. One that the shape already
// overlaps blocks only a move that goes deeper.
func (s *scene) sweep(shape collide.Shape, motion dmath.Vec3) (first touch, blocked bool) {
	if motion == (dmath.Vec3{}) {
		return touch{}, false
	}
	s.visit(shape.Bounds().Swept(motion), func(id solid) {
		hit, ok := collide.Sweep(shape, motion, s.shape(id))
		if !ok || blocked && hit.Distance >= first.distance || hit.Distance == 0 && !opposes(motion, hit.Normal) {
			return
		}
		first, blocked = touch{id, hit.Point, hit.Normal, hit.Distance}, true
		if hit.Distance > 0 {
			motion = motion.Scale(hit.Distance / motion.Len())
		}
	})
	return first, blocked
}

// sweepMesh is a sweep that passes through platforms.
func (s *scene) sweepMesh(shape collide.Shape, motion dmath.Vec3) (touch, bool) {
	meshOnly := *s
	meshOnly.Platforms = nil
	return meshOnly.sweep(shape, motion)
}

func (s *scene) ray(origin, motion dmath.Vec3) (touch, bool) {
	return s.sweep(collide.Sphere(origin, 0), motion)
}

// face returns the normal of the face of a solid that looks most nearly along
// direction.
func (s *scene) face(id solid, direction dmath.Vec3) dmath.Vec3 {
	var normal dmath.Vec3
	if id.isPlatform() {
		rotation := s.Platforms[^id].Rotation.Normalize()
		for _, axis := range [...]dmath.Vec3{{Y: 1}, {X: 1}, {Z: 1}} {
			if n := rotation.Rotate(axis); math.Abs(n.Dot(direction)) > math.Abs(normal.Dot(direction)) {
				normal = n
			}
		}
	} else {
		t := s.Mesh.Triangle(int(id))
		normal = t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Normalize()
	}
	if normal.Dot(direction) < 0 {
		return normal.Scale(-1)
	}
	return normal
}

func (s *scene) platformID(id solid) uint32 {
	if id.isPlatform() {
		return s.Platforms[^id].ID
	}
	return 0
}
