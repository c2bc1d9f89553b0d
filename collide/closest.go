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
	n := t.faceNormal()
	hp, hq := p.Sub(t.a).Dot(n), q.Sub(t.a).Dot(n)
	if math.Abs(hq) < math.Abs(hp) {
		p, q, hp, hq = q, p, hq, hp
	}
	// Mostly the end nearer to the plane is the answer, which shows in the
	// segment leading away from there.
	onTarget := pointTriangle(p, t, n)
	if q.Sub(p).Dot(p.Sub(onTarget)) >= 0 {
		return pair{p, onTarget}
	}
	best := pair{p, onTarget}
	if (hp < 0) != (hq < 0) {
		crossing := p.Lerp(q, hp/(hp-hq))
		best = pair{crossing, pointTriangle(crossing, t, n)}
	}
	best = nearer(best, segmentSegment(p, q, t.a, t.b))
	best = nearer(best, segmentSegment(p, q, t.b, t.c))
	return nearer(best, segmentSegment(p, q, t.c, t.a))
}

// pointTriangle returns the point nearest to p of a triangle with face normal n.
// It lies on an edge that p is beyond or, if there is none, on the face.
func pointTriangle(p dmath.Vec3, t *Shape, n dmath.Vec3) dmath.Vec3 {
	var best dmath.Vec3
	bestSq := math.Inf(1)
	corners := [...]*dmath.Vec3{&t.a, &t.b, &t.c, &t.a}
	for i := range 3 {
		from, to := *corners[i], *corners[i+1]
		if to.Sub(from).Cross(p.Sub(from)).Dot(n) > 0 {
			continue
		}
		onEdge := pointSegment(p, from, to)
		if sq := p.Sub(onEdge).LenSq(); sq < bestSq {
			best, bestSq = onEdge, sq
		}
	}
	if math.IsInf(bestSq, 1) {
		return p.Sub(n.Scale(p.Sub(t.a).Dot(n) / n.LenSq()))
	}
	return best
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
