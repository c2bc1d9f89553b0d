package sight

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// point is a place on a card, from -1 to 1 each way.
type point struct{ x, y float64 }

// edge is a line across a card.
type edge struct{ x, y, offset float64 }

// depth is positive on the inner side of the edge.
func (e *edge) depth(p point) float64 { return float64(e.x*p.x) + float64(e.y*p.y) + e.offset }

// shadow is the part of a card that a triangle hides: what lies inside three planes through
// the eye, and beyond the triangle's own.
type shadow [4]edge

// cast works out a triangle's shadow. Two triangles get the same line for the edge that they
// share, so no light falls between.
func (s *shadow) cast(eye dmath.Vec3, triangle [3]dmath.Vec3, on *card) {
	a, b, c := triangle[0].Sub(eye), triangle[1].Sub(eye), triangle[2].Sub(eye)
	bc := b.Cross(c)
	volume := a.Dot(bc)
	if volume < 0 {
		b, c, bc, volume = c, b, bc.Scale(-1), -volume
	}
	ca, ab, middle := c.Cross(a), a.Cross(b), on.middle.Sub(eye)
	s[0] = edge{bc.Dot(on.across), bc.Dot(on.up), bc.Dot(middle)}
	s[1] = edge{ca.Dot(on.across), ca.Dot(on.up), ca.Dot(middle)}
	s[2] = edge{ab.Dot(on.across), ab.Dot(on.up), ab.Dot(middle)}
	s[3] = edge{s[0].x + s[1].x + s[2].x, s[0].y + s[1].y + s[2].y, s[0].offset + s[1].offset + s[2].offset - volume}
	if volume == 0 { // it is seen edge on
		s[3] = edge{offset: -1}
	}
}

func (s *shadow) covers(p point) bool {
	return s[0].depth(p) >= 0 && s[1].depth(p) >= 0 && s[2].depth(p) >= 0 && s[3].depth(p) >= 0
}

// coversCard reports whether the whole card is in the shadow.
func (s *shadow) coversCard() bool {
	for i := range s {
		if e := &s[i]; e.offset < math.Abs(e.x)+math.Abs(e.y) {
			return false
		}
	}
	return true
}

// patch is a convex part of a card. Corners past the last that it has room for are cut off.
type patch struct {
	corners [12]point
	n       int
}

var wholeCard = patch{[12]point{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}, 4}

func (p *patch) add(corner point) {
	if p.n < len(p.corners) {
		p.corners[p.n] = corner
		p.n++
	}
}

func (p *patch) middle() (m point) {
	for _, corner := range p.corners[:p.n] {
		m.x, m.y = m.x+corner.x, m.y+corner.y
	}
	return point{m.x / float64(p.n), m.y / float64(p.n)}
}

// sliver reports a patch too thin to matter, such as rounding leaves or a crack in a wall shows.
func (p *patch) sliver() bool {
	const thinnest = 0.002 // of half the card
	area, around, last := 0.0, 0.0, p.corners[max(p.n-1, 0)]
	for _, corner := range p.corners[:p.n] {
		area += float64(last.x*corner.y) - float64(last.y*corner.x)
		around += math.Abs(corner.x-last.x) + math.Abs(corner.y-last.y)
		last = corner
	}
	return area <= thinnest*around
}

// without appends the parts of a patch that lie outside a shadow, and uses the patch up.
func (p *patch) without(dst []patch, s *shadow) []patch {
	var spare, outer patch
	var depths [len(p.corners)]float64
	inner := &spare
	for i := range s {
		least := 0.0
		for k, corner := range p.corners[:p.n] {
			depths[k] = s[i].depth(corner)
			least = min(least, depths[k])
		}
		if least == 0 {
			continue
		}
		inner.n, outer.n = 0, 0
		for k, last := 0, p.n-1; k < p.n; k, last = k+1, k {
			from, to := p.corners[last], p.corners[k]
			if depths[last] < 0 != (depths[k] < 0) {
				share := depths[last] / (depths[last] - depths[k])
				crossing := point{dmath.Lerp(from.x, to.x, share), dmath.Lerp(from.y, to.y, share)}
				inner.add(crossing)
				outer.add(crossing)
			}
			if depths[k] < 0 {
				outer.add(to)
			} else {
				inner.add(to)
			}
		}
		if !outer.sliver() {
			dst = append(dst, outer)
		}
		p, inner = inner, p
	}
	return dst
}
