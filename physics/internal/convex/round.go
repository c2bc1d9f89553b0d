package convex

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// tiny is the distance under which two points give no direction.
const tiny = 1e-9

// rounds tests two spheres or capsules.
func (c *Collider) rounds(a, b *Placed) {
	pa, qa := a.core(&a.Frame)
	pb, qb := b.core(&b.Frame)
	alongA, alongB, radii := qa.Sub(pa), qb.Sub(pb), a.radius+b.radius
	onA, onB := nearest(pa, alongA, pb, alongB)
	distance := onA.Dist(onB)
	c.normal, c.gap = onB.Sub(onA).Scale(1/distance), distance-radii
	if distance < tiny {
		c.normal = Across(a.Axes.Y)
	}
	if c.gap > c.margin {
		return
	}
	c.add(onA.Add(c.normal.Scale(a.radius)), c.gap)
	// Capsules that lie side by side touch along a line, which its two ends stand for.
	const sideBySide = 0.995
	if a.IsSphere() || b.IsSphere() || math.Abs(a.Axes.Y.Dot(b.Axes.Y)) < sideBySide || math.Abs(a.Axes.Y.Dot(c.normal)) > 0.1 {
		return
	}
	for _, end := range [...]vec{pb, qb} {
		onA = nearestTo(end, pa, alongA)
		if gap := nearestTo(onA, pb, alongB).Sub(onA).Dot(c.normal) - radii; gap <= c.reach {
			c.add(onA.Add(c.normal.Scale(a.radius)), max(gap, c.gap))
		}
	}
}

// polyhedronAndRound tests a polyhedron against a sphere or capsule.
func (c *Collider) polyhedronAndRound(a, b *Placed) {
	bInA := a.see(&b.Frame)
	p, q := b.core(&bInA)
	along := q.Sub(p)
	best, height, lowest := a.faceUnder(p, q)
	c.normal, c.gap = a.Axes.Apply(best.normal), height-b.radius
	if c.gap > c.margin {
		return
	}
	if height >= 0 && best.covers(lowest) {
		c.clip(a, best, b.Solid, &bInA)
		return
	}
	if height < 0 {
		cross := bestCrossing(a.edges, []edge{{from: p, along: along}})
		if cross.gap <= 0 { // the core itself is inside
			if cross.gap > height+edgeBias {
				c.cross(a, &cross, b.radius)
			} else {
				c.clip(a, best, b.Solid, &bInA)
			}
			return
		}
	}
	onA, onB := a.nearestEdge(p, along)
	distance, normal := onA.Dist(onB), best.normal
	if distance > tiny {
		normal = onB.Sub(onA).Scale(1 / distance)
	}
	c.gap = distance - b.radius
	const lying = 0.999
	if c.gap <= c.margin && !b.IsSphere() && normal.Dot(best.normal) > lying {
		c.clip(a, best, b.Solid, &bInA)
	}
	if len(c.points) == 0 {
		c.normal, c.onFace = a.Axes.Apply(normal), false
		c.add(a.Out(onA), c.gap)
	}
}

// faceUnder returns the face that a segment lies highest above, and its lower end.
func (s *Solid) faceUnder(p, q vec) (best *face, height float64, lowest vec) {
	best, height = &s.faces[0], math.Inf(-1)
	for i := range s.faces {
		f := &s.faces[i]
		end := p
		if f.normal.Dot(q) < f.normal.Dot(p) {
			end = q
		}
		if h := f.normal.Dot(end) - f.offset; h > height {
			best, height, lowest = f, h, end
		}
	}
	return best, height, lowest
}

// nearestEdge returns the nearest points of the solid's edges and a segment.
func (s *Solid) nearestEdge(from, along vec) (onEdge, onSegment vec) {
	least := math.Inf(1)
	for i := range s.edges {
		e := &s.edges[i]
		p, q := nearest(e.from, e.along, from, along)
		if sq := p.Sub(q).LenSq(); sq < least {
			onEdge, onSegment, least = p, q, sq
		}
	}
	return onEdge, onSegment
}

// nearestTo returns the point of a segment that is nearest to p.
func nearestTo(p, from, along vec) vec {
	// A segment with no length gives NaN, which is clamped to 0.
	return from.Add(along.Scale(dmath.Clamp(p.Sub(from).Dot(along)/along.LenSq(), 0, 1)))
}

// nearest returns the nearest points of two segments.
func nearest(fromA, alongA, fromB, alongB vec) (onA, onB vec) {
	onB = fromB
	if n := alongA.Cross(alongB); n.LenSq() > 0 {
		onB = fromB.Add(alongB.Scale(dmath.Clamp(fromB.Sub(fromA).Cross(alongA).Dot(n)/n.LenSq(), 0, 1)))
	}
	onB = nearestTo(nearestTo(onB, fromA, alongA), fromB, alongB)
	return nearestTo(onB, fromA, alongA), onB
}
