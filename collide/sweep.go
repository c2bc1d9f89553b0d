package collide

import "github.com/foretick/foretick/dmath"

// Hit describes where a ray or a moving shape first touches a target.
type Hit struct {
	// Distance is how far it travelled, from 0 to the length of the motion.
	Distance float64
	// Point is where it touches the target.
	Point dmath.Vec3
	// Normal is the unit direction from the target towards what hit it. After a
	// start in overlap it is the shortest way out.
	Normal dmath.Vec3
	// Triangle is the index of the mesh's triangle, or -1 if there is no mesh.
	Triangle int
}

// Ray returns where the segment from origin to origin+motion first meets
// target.
func Ray(origin, motion dmath.Vec3, target Shape) (Hit, bool) {
	return Sweep(Sphere(origin, 0), motion, target)
}

// Sweep returns where s first touches target as it moves by motion without
// turning. A start in overlap is a hit at distance 0.
func Sweep(s Shape, motion dmath.Vec3, target Shape) (Hit, bool) {
	if s.core == noCore || target.core == noCore || !inRange(motion) {
		return Hit{}, false
	}
	origin := recenter(&s, &target)
	hit, ok := sweepFromOrigin(&s, motion, &target)
	if !ok {
		return Hit{}, false
	}
	hit.Point, hit.Triangle = hit.Point.Add(origin), -1
	return hit, true
}

func sweepFromOrigin(s *Shape, motion dmath.Vec3, target *Shape) (Hit, bool) {
	if staysOffPlane(s, motion, target) {
		return Hit{}, false
	}
	// A ray that starts in the plane may run along it or start in overlap.
	if s.isPoint() && target.core == triangleCore && staysOffPlane(s, dmath.Vec3{}, target) {
		return rayTriangle(motion, target)
	}
	if s.core == boxCore && target.core != segmentCore && !ballMayHit(s, motion, target) {
		return Hit{}, false
	}
	near := closest(s, target)
	if inContact(near.offset().Len(), s, target) {
		c := contactAt(near, s, target)
		return Hit{Point: c.Point, Normal: c.Normal}, true
	}
	return advance(s, motion, target, near)
}

// ballMayHit reports whether the ball around a box meets target on its way. It
// costs a fraction of what the box itself does against a polyhedron.
func ballMayHit(box *Shape, motion dmath.Vec3, target *Shape) bool {
	return target.closestToSegment(box.a, box.a.Add(motion)).offset().Len() <= box.b.Len()+searchMargin
}

// maxAdvances is ample: the slowest case, a graze, quarters the gap each time.
const maxAdvances = 64

// advance moves s, which starts clear of target, up to the plane that separates
// them, again and again until they touch. The gap between convex shapes is a
// convex function of time, so this is Newton's method and never oversteps.
func advance(s *Shape, motion dmath.Vec3, target *Shape, near pair) (Hit, bool) {
	var normal dmath.Vec3
	fraction := 0.0
	for range maxAdvances {
		apart := near.offset().Len()
		if apart >= coresMeet {
			normal = near.offset().Scale(1 / apart)
		}
		if inContact(apart, s, target) {
			break
		}
		gap, closing := apart-s.radius-target.radius, -normal.Dot(motion)
		if gap-touching > float64(closing*(1-fraction)) {
			return Hit{}, false
		}
		step := min(gap/closing, 1-fraction)
		fraction += step
		s.translate(motion.Scale(step))
		near = closest(s, target)
	}
	point := near.target.Add(normal.Scale(target.radius))
	return Hit{Distance: float64(min(fraction, 1) * motion.Len()), Point: point, Normal: normal}, true
}

// rayTriangle casts a ray from the origin. Two triangles compute exactly
// opposite numbers for an edge that they share, and each allows for rounding,
// so no ray slips through a seam or a shared corner.
func rayTriangle(motion dmath.Vec3, t *Shape) (Hit, bool) {
	u, v, w := motion.Dot(t.a.Cross(t.b)), motion.Dot(t.b.Cross(t.c)), motion.Dot(t.c.Cross(t.a))
	slack := float64(1e-15 * motion.Len() * max(t.a.LenSq(), t.b.LenSq(), t.c.LenSq()))
	if min(u, v, w) < -slack && max(u, v, w) > slack {
		return Hit{}, false
	}
	normal := t.faceNormal().Normalize()
	if normal.Dot(t.a) > 0 {
		normal = normal.Scale(-1)
	}
	gap, closing := -normal.Dot(t.a), -normal.Dot(motion)
	if gap-touching > closing {
		return Hit{}, false
	}
	point := motion.Scale(min(gap/closing, 1))
	return Hit{Distance: min(point.Len(), motion.Len()), Point: point, Normal: normal}, true
}
