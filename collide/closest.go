package collide

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// pair is a point on the core of each of two shapes.
type pair struct{ shape, target dmath.Vec3 }

func (p pair) swapped() pair { return pair{p.target, p.shape} }

func (p pair) offset() dmath.Vec3 { return p.shape.Sub(p.target) }

func nearer(a, b pair) pair {
	if b.offset().LenSq() < a.offset().LenSq() {
		return b
	}
	return a
}

// closest returns the nearest points of two cores. If the cores intersect,
// both are the same shared point.
func closest(s, target *Shape) pair {
	if s.core == segmentCore {
		return target.closestToSegment(s.a, s.b)
	}
	if target.core == segmentCore {
		return s.closestToSegment(target.a, target.b).swapped()
	}
	// Between two polyhedra, some nearest pair has a point on an edge.
	return nearer(closestToEdges(s, target), closestToEdges(target, s).swapped())
}

func closestToEdges(s, target *Shape) pair {
	var room [12]edge
	edges := s.appendEdges(room[:0])
	best := target.closestToSegment(edges[0].from, edges[0].to)
	for _, e := range edges[1:] {
		best = nearer(best, target.closestToSegment(e.from, e.to))
	}
	return best
}

// closestToSegment returns the nearest points of the segment from p to q and of
// the core of s, which is the target.
func (s *Shape) closestToSegment(p, q dmath.Vec3) pair {
	switch s.core {
	case boxCore:
		return segmentBox(p, q, s)
	case triangleCore:
		return segmentTriangle(p, q, s)
	default:
		return segmentSegment(p, q, s.a, s.b)
	}
}

// pointSegment returns the point of the segment from a to b nearest to p.
func pointSegment(p, a, b dmath.Vec3) dmath.Vec3 {
	ab := b.Sub(a)
	along, full := p.Sub(a).Dot(ab), ab.LenSq()
	if along <= 0 {
		return a
	}
	if along >= full {
		return b
	}
	return a.Add(ab.Scale(along / full))
}

// segmentSegment starts where the two lines are nearest and then projects from
// each segment to the other, which accounts for their ends.
func segmentSegment(p, q, a, b dmath.Vec3) pair {
	if p == q {
		return pair{p, pointSegment(p, a, b)}
	}
	pq, ab := q.Sub(p), b.Sub(a)
	start := p
	if n := pq.Cross(ab); n.LenSq() > 0 {
		t := a.Sub(p).Cross(ab).Dot(n) / n.LenSq()
		start = p.Add(pq.Scale(dmath.Clamp(t, 0, 1)))
	}
	onTarget := pointSegment(start, a, b)
	return pair{pointSegment(onTarget, p, q), onTarget}
}

func segmentTriangle(p, q dmath.Vec3, t *Shape) pair {
	if n := t.faceNormal(); n.LenSq() > 0 {
		x := nearestToPlane(p, q, t.a, n)
		if t.covers(x, n) {
			return pair{x, x.Sub(n.Scale(x.Sub(t.a).Dot(n) / n.LenSq()))}
		}
	}
	best := nearer(segmentSegment(p, q, t.a, t.b), segmentSegment(p, q, t.b, t.c))
	return nearer(best, segmentSegment(p, q, t.c, t.a))
}

// nearestToPlane returns the point of a segment that is nearest to a plane.
func nearestToPlane(p, q, onPlane, normal dmath.Vec3) dmath.Vec3 {
	hp, hq := p.Sub(onPlane).Dot(normal), q.Sub(onPlane).Dot(normal)
	switch {
	case (hp < 0) != (hq < 0):
		return p.Lerp(q, hp/(hp-hq))
	case math.Abs(hq) < math.Abs(hp):
		return q
	default:
		return p
	}
}

// covers reports whether p lies straight over or under the inside of a triangle
// with face normal n.
func (s *Shape) covers(p, n dmath.Vec3) bool {
	a, b, c := s.a.Sub(p), s.b.Sub(p), s.c.Sub(p)
	return a.Cross(b).Dot(n) > 0 && b.Cross(c).Dot(n) > 0 && c.Cross(a).Dot(n) > 0
}

// segmentBox works in the box's own frame. Along the segment, the slope of the
// squared distance only rises, and is linear except where the segment crosses
// the plane of a face. So its zero lies between two such crossings.
func segmentBox(p, q dmath.Vec3, box *Shape) pair {
	toLocal := box.rotation.Inverse()
	start, along := toLocal.Rotate(p.Sub(box.a)), toLocal.Rotate(q.Sub(p))
	clamp := func(v dmath.Vec3) dmath.Vec3 { return lowest(highest(v, box.b.Scale(-1)), box.b) }
	slope := func(t float64) float64 {
		x := start.Add(along.Scale(t))
		return x.Sub(clamp(x)).Dot(along)
	}
	at := func(t float64) pair {
		return pair{p.Lerp(q, t), box.rotation.Rotate(clamp(start.Add(along.Scale(t)))).Add(box.a)}
	}
	if slope(0) >= 0 {
		return at(0)
	}
	if slope(1) <= 0 {
		return at(1)
	}
	lo, hi := 0.0, 1.0
	from, speed := components(start), components(along)
	for axis, half := range components(box.b) {
		for _, face := range [...]float64{-half, half} {
			if t := (face - from[axis]) / speed[axis]; t > lo && t < hi {
				if slope(t) < 0 {
					lo = t
				} else {
					hi = t
				}
			}
		}
	}
	return at(dmath.Lerp(lo, hi, slope(lo)/(slope(lo)-slope(hi))))
}
