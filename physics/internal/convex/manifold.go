package convex

import (
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
)

// MaxManifold is the most points that a manifold has.
const MaxManifold = 4

// Point is one place at which two solids touch, or soon may.
type Point struct {
	// OnA and OnB lie on the two surfaces.
	OnA, OnB vec
	// Gap is how far B must move against the normal for them to meet. It is negative
	// in an overlap.
	Gap float64
}

// Manifold is the points of contact between two solids that share a normal.
type Manifold struct {
	// Normal points from A to B.
	Normal vec
	Count  int
	Points [MaxManifold]Point
}

// Deepest returns the least gap of the points.
func (m *Manifold) Deepest() float64 {
	least := math.Inf(1)
	for i := range m.Count {
		least = min(least, m.Points[i].Gap)
	}
	return least
}

// Collider finds manifolds. It holds only buffers, and its zero value is ready.
type Collider struct {
	// What the last test found: the solids are gap apart along normal, and if that
	// is within the margin, they touch at points. The normal is that of one of A's
	// faces if onFace.
	normal vec
	gap    float64
	points []Point
	onFace bool

	// margin is the gap within which solids touch, and reach that within which points
	// are kept when they do.
	margin, reach float64

	polygon, clipped []vec
	edges            []edge
	triangle         triangle
}

// Collide appends the manifold of a and b, if they come within margin of each other
// as b moves by motion. One with the normal of a manifold in dst is merged into that.
func (c *Collider) Collide(dst []Manifold, a, b *Placed, motion dmath.Vec3, margin float64) []Manifold {
	c.margin, c.reach = margin, margin+motion.Len()
	if moved, ok := c.advance(a, b, motion); ok {
		c.moveBack(moved)
		return c.merge(dst)
	}
	return dst
}

// Overlap reports whether two solids share a point.
func (c *Collider) Overlap(a, b *Placed) bool {
	c.margin, c.reach = 0, 0
	c.test(a, b)
	return c.gap <= 0
}

// advance moves b along motion until it touches a, and returns how far it went. Taking
// the normal from there keeps a fast body from hitting what it only passes.
func (c *Collider) advance(a, b *Placed, motion vec) (moved vec, ok bool) {
	const tries = 16
	c.test(a, b)
	t := 0.0
	for i := 0; c.gap > c.margin; i++ {
		closing := -motion.Dot(c.normal)
		if closing*(1-t) < c.gap-c.margin/2 || i == tries {
			return vec{}, false
		}
		t = min(t+c.gap/closing, 1)
		moved = motion.Scale(t)
		ahead := Placed{b.Solid, Frame{b.Origin.Add(moved), b.Axes}}
		c.test(a, &ahead)
	}
	return moved, true
}

// moveBack turns points that were found after B had moved into those of the present.
func (c *Collider) moveBack(moved vec) {
	for i := range c.points {
		p := &c.points[i]
		p.OnB, p.Gap = p.OnB.Sub(moved), p.Gap-moved.Dot(c.normal)
	}
}

func (c *Collider) test(a, b *Placed) {
	c.points, c.onFace = c.points[:0], false
	switch {
	case a.isBox && b.isBox:
		c.boxes(a, b)
	case a.isRound() && b.isRound():
		c.rounds(a, b)
	case b.isRound():
		c.polyhedronAndRound(a, b)
	case a.isRound():
		c.polyhedronAndRound(b, a)
		c.swap()
	default:
		c.polyhedra(a, b)
	}
}

// swap exchanges A and B in the result.
func (c *Collider) swap() {
	c.normal, c.onFace = neg(c.normal), false
	for i := range c.points {
		p := &c.points[i]
		p.OnA, p.OnB = p.OnB, p.OnA
	}
}

func (c *Collider) add(onA vec, gap float64) {
	c.points = append(c.points, Point{onA, onA.Add(c.normal.Scale(gap)), gap})
}

// merge adds the points that were found to dst.
func (c *Collider) merge(dst []Manifold) []Manifold {
	const sameNormal = 0.9995
	if len(c.points) == 0 {
		return dst
	}
	at := 0
	for at < len(dst) && dst[at].Normal.Dot(c.normal) < sameNormal {
		at++
	}
	if at == len(dst) {
		dst = append(dst, Manifold{Normal: c.normal})
	}
	m := &dst[at]
	if m.Count == 0 && len(c.points) <= MaxManifold {
		m.Count = copy(m.Points[:], c.points)
	} else {
		c.points = append(c.points, m.Points[:m.Count]...)
		m.choose(c.points)
	}
	return dst
}

// choose keeps a deep point, and those that span the most area with it. Points that are
// far from touching count for less.
func (m *Manifold) choose(points []Point) {
	// depthWorth is the metres of spread that a metre of depth is worth. Depth alone
	// would let rounding pick among the points of a level face.
	const depthWorth, apart = 20, 1e-3
	u := Across(m.Normal)
	v := m.Normal.Cross(u)
	first, most := &points[0], math.Inf(-1)
	for i := range points {
		p := &points[i]
		if score := float64(0.9*p.OnB.Dot(u)) + float64(0.4*p.OnB.Dot(v)) - float64(depthWorth*p.Gap); score > most {
			first, most = p, score
		}
	}
	m.Count, m.Points[0] = 1, *first
	// keep adds the point that lies farthest by a measure within the plane, from the first.
	keep := func(least float64, measure func(at dmath.Vec2) float64) (kept dmath.Vec2, ok bool) {
		for i := range points {
			p := &points[i]
			to := p.OnB.Sub(first.OnB)
			at := dmath.Vec2{X: to.Dot(u), Y: to.Dot(v)}
			if s := measure(at) / (1 + float64(depthWorth*math.Abs(p.Gap-first.Gap))); s > least {
				m.Points[m.Count], kept, least, ok = *p, at, s, true
			}
		}
		if ok {
			m.Count++
		}
		return kept, ok
	}
	second, ok := keep(apart*apart, dmath.Vec2.LenSq)
	if !ok {
		return
	}
	least := apart * second.Len()
	third, ok := keep(least, func(at dmath.Vec2) float64 { return math.Abs(area(second, at)) })
	if !ok {
		return
	}
	if area(second, third) < 0 {
		second, third = third, second
	}
	keep(least, func(at dmath.Vec2) float64 { // how far outside the triangle
		return max(area(at, second), area(third, at), area(at.Sub(second), third.Sub(second)))
	})
}

// area is positive if b lies anticlockwise of a.
func area(a, b dmath.Vec2) float64 { return float64(a.X*b.Y) - float64(a.Y*b.X) }

// clip finds the points of b that lie over a face of a. Seen is b's frame within a's.
func (c *Collider) clip(a *Placed, f *face, b *Solid, seen *Frame) {
	c.normal, c.onFace = a.Axes.Apply(f.normal), true
	polygon, spare := b.appendFacing(c.polygon[:0], seen, f.normal), c.clipped
	from := f.corners[len(f.corners)-1]
	for _, to := range f.corners {
		out := to.Sub(from).Cross(f.normal)
		polygon, spare = cut(spare[:0], polygon, out, out.Dot(from)), polygon
		from = to
	}
	for _, p := range polygon {
		if height := f.normal.Dot(p) - f.offset; height-b.radius <= c.reach {
			c.add(a.Out(p.Sub(f.normal.Scale(height))), height-b.radius)
		}
	}
	c.polygon, c.clipped = polygon, spare
}

// appendFacing appends the face, or the core, with which the solid meets a plane.
func (s *Solid) appendFacing(dst []vec, at *Frame, normal vec) []vec {
	if s.IsSphere() {
		return append(dst, at.Origin)
	}
	if s.isRound() {
		p, q := s.core(at)
		return append(dst, p, q)
	}
	down := neg(at.Axes.Undo(normal))
	lowest, best, most := s.support(down), &s.faces[0], math.Inf(-1)
	for i := range s.faces {
		f := &s.faces[i]
		if d := f.normal.Dot(down); d > most && (s.isBox || slices.Contains(f.corners, lowest)) {
			best, most = f, d
		}
	}
	for _, corner := range best.corners {
		dst = append(dst, at.Out(corner))
	}
	return dst
}

// cut appends the part of a polygon that lies under a plane.
func cut(dst, polygon []vec, normal vec, offset float64) []vec {
	if len(polygon) == 0 {
		return dst
	}
	// Without the slack, rounding would trim the corners of equal faces that lie flush.
	offset += 1e-9
	p := polygon[len(polygon)-1]
	hp := normal.Dot(p) - offset
	for _, q := range polygon {
		hq := normal.Dot(q) - offset
		if (hp > 0) != (hq > 0) {
			dst = append(dst, p.Add(q.Sub(p).Scale(hp/(hp-hq))))
		}
		if hq <= 0 {
			dst = append(dst, q)
		}
		p, hp = q, hq
	}
	return dst
}
