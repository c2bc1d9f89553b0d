package convex

import "math"

// A face gives a steadier contact than a pair of edges does, and A's a steadier one than
// a choice between two. So another axis must part the solids by this much more to be used.
const faceBias, edgeBias = 5e-4, 2e-3

// parallel is the square of the sine under which two edges have no axis of their own.
const parallel = 1e-6

// polyhedra looks for the axis that parts two polyhedra most.
func (c *Collider) polyhedra(a, b *Placed) {
	bInA := a.see(&b.Frame)
	faceA, gapA := a.bestFace(b.Solid, &bInA)
	c.normal, c.gap = a.Axes.Apply(faceA.normal), gapA
	if gapA > c.margin {
		return
	}
	if a.isTriangle() && faceA.covers(bInA.Out(b.support(neg(bInA.Axes.Undo(faceA.normal))))) && gapA > -c.margin {
		c.clip(a, faceA, b.Solid, &bInA) // it stands on the triangle, as most do
		return
	}
	aInB := b.see(&a.Frame)
	faceB, gapB := b.bestFace(a.Solid, &aInB)
	if gapB > c.margin {
		c.normal, c.gap = neg(b.Axes.Apply(faceB.normal)), gapB
		return
	}
	c.edges = c.edges[:0]
	for i := range b.edges {
		e, turn := &b.edges[i], &bInA.Axes
		c.edges = append(c.edges, edge{bInA.Out(e.from), turn.Apply(e.along), [2]vec{turn.Apply(e.wings[0]), turn.Apply(e.wings[1])}})
	}
	cross := bestCrossing(a.edges, c.edges)
	c.gap = max(gapA, gapB, cross.gap)
	switch {
	case cross.gap > c.margin || cross.gap > max(gapA, gapB)+edgeBias:
		c.cross(a, &cross, 0)
		return
	case gapB > gapA+faceBias:
		c.clip(b, faceB, a.Solid, &aInB)
		c.swap()
	default:
		c.clip(a, faceA, b.Solid, &bInA)
	}
}

// bestFace returns the face of s that other lies farthest above, and how far.
func (s *Solid) bestFace(other *Solid, at *Frame) (best *face, gap float64) {
	best, gap = &s.faces[0], math.Inf(-1)
	centre := at.Out(other.centre)
	for i := range s.faces {
		f := &s.faces[i]
		if s.turnsFrom(f, centre) {
			continue
		}
		n := at.Axes.Undo(f.normal)
		if g := other.support(neg(n)).Dot(n) + f.normal.Dot(at.Origin) - f.offset; g > gap {
			best, gap = f, g
		}
	}
	return best, gap
}

// covers reports whether p lies straight above or below the face.
func (f *face) covers(p vec) bool {
	from := f.corners[len(f.corners)-1]
	for _, to := range f.corners {
		if to.Sub(from).Cross(f.normal).Dot(p.Sub(from)) > 0 {
			return false
		}
		from = to
	}
	return true
}

// crossing is an edge of each solid, and the axis at right angles to both, in A's frame.
type crossing struct {
	fromA, alongA, fromB, alongB vec
	normal                       vec
	gap                          float64
}

// bestCrossing returns the pair of edges that face each other across the widest gap.
func bestCrossing(as, bs []edge) crossing {
	best := crossing{gap: math.Inf(-1)}
	for i := range as {
		a := &as[i]
		for j := range bs {
			b := &bs[j]
			n := a.along.Cross(b.along)
			lean := n.Dot(a.wings[0])
			if lean > 0 {
				n = neg(n)
			}
			if lean == 0 || n.Dot(a.wings[1]) > 0 || n.Dot(b.wings[0]) < 0 || n.Dot(b.wings[1]) < 0 {
				continue
			}
			sq := n.LenSq()
			if sq < parallel*a.along.LenSq()*b.along.LenSq() {
				continue
			}
			n = n.Scale(1 / math.Sqrt(sq))
			if gap := n.Dot(b.from.Sub(a.from)); gap > best.gap {
				best = crossing{a.from, a.along, b.from, b.along, n, gap}
			}
		}
	}
	return best
}

// cross makes the contact of two edges, of which B's has a radius.
func (c *Collider) cross(a *Placed, x *crossing, radius float64) {
	c.normal, c.gap = a.Axes.Apply(x.normal), x.gap-radius
	if c.gap <= c.margin {
		onA, _ := nearest(x.fromA, x.alongA, x.fromB, x.alongB)
		c.add(a.Out(onA), c.gap)
	}
}

// boxes is polyhedra for two boxes, which have only 15 axes to try.
func (c *Collider) boxes(a, b *Placed) {
	bInA := a.see(&b.Frame)
	turn := &bInA.Axes
	faceA, gapA := boxFace(bInA.Origin, a.Half.Add(turn.Reach(b.Half)))
	if gapA > c.margin {
		c.normal, c.gap = a.Axes.Apply(a.faces[faceA].normal), gapA
		return
	}
	aInB := Frame{neg(turn.Undo(bInA.Origin)), turn.transposed()}
	faceB, gapB := boxFace(aInB.Origin, b.Half.Add(aInB.Axes.Reach(a.Half)))
	if gapB > c.margin {
		c.normal, c.gap = neg(b.Axes.Apply(b.faces[faceB].normal)), gapB
		return
	}
	c.gap = max(gapA, gapB)
	switch cross, ok := boxCrossing(a.Solid, b.Solid, &bInA, min(c.gap+edgeBias, c.margin)); {
	case ok:
		c.cross(a, &cross, 0)
	case gapB > gapA+faceBias:
		c.clip(b, &b.faces[faceB], a.Solid, &aInB)
		c.swap()
	default:
		c.clip(a, &a.faces[faceA], b.Solid, &bInA)
	}
}

// boxFace returns the face of a box that a centre lies farthest above, less reach.
func boxFace(centre, reach vec) (index int, gap float64) {
	gaps := abs(centre).Sub(reach)
	index, gap, side := 0, gaps.X, centre.X
	if gaps.Y > gap {
		index, gap, side = 2, gaps.Y, centre.Y
	}
	if gaps.Z > gap {
		index, gap, side = 4, gaps.Z, centre.Z
	}
	if side < 0 {
		index++
	}
	return index, gap
}

// boxCrossing returns the best pair of edges, if its gap is more than least.
func boxCrossing(a, b *Solid, at *Frame, least float64) (crossing, bool) {
	turn, t := &at.Axes, at.Origin
	r := [3][3]float64{{turn.X.X, turn.Y.X, turn.Z.X}, {turn.X.Y, turn.Y.Y, turn.Z.Y}, {turn.X.Z, turn.Y.Z, turn.Z.Z}}
	ha, hb, centre := [3]float64{a.Half.X, a.Half.Y, a.Half.Z}, [3]float64{b.Half.X, b.Half.Y, b.Half.Z}, [3]float64{t.X, t.Y, t.Z}
	bestA, bestB := -1, -1
	for i, u := range [...]int{1, 2, 0} {
		v := 3 - i - u
		for j, p := range [...]int{1, 2, 0} {
			q := 3 - j - p
			sq := 1 - float64(r[i][j]*r[i][j])
			if sq < parallel {
				continue
			}
			reach := float64(ha[u]*math.Abs(r[v][j])) + float64(ha[v]*math.Abs(r[u][j])) + float64(hb[p]*math.Abs(r[i][q])) + float64(hb[q]*math.Abs(r[i][p]))
			gap, length := math.Abs(float64(centre[v]*r[u][j])-float64(centre[u]*r[v][j]))-reach, math.Sqrt(sq)
			if gap > least*length {
				bestA, bestB, least = i, j, gap/length
			}
		}
	}
	if bestA < 0 {
		return crossing{}, false
	}
	units := [3]vec{{X: 1}, {Y: 1}, {Z: 1}}
	n := units[bestA].Cross(turn.Apply(units[bestB])).Normalize()
	if n.Dot(t) < 0 {
		n = neg(n)
	}
	fromA, alongA := a.boxEdge(n, units[bestA])
	fromB, alongB := b.boxEdge(neg(turn.Undo(n)), units[bestB])
	return crossing{fromA, alongA, at.Out(fromB), turn.Apply(alongB), n, least}, true
}

// boxEdge returns the edge along one of a box's axes that lies farthest in a direction.
func (s *Solid) boxEdge(direction, axis vec) (from, along vec) {
	from = s.support(direction)
	return from, axis.Scale(-2 * from.Dot(axis))
}
