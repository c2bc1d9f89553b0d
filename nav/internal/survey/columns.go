package survey

import (
	"slices"

	"github.com/foretick/foretick/dmath"
)

// none stands for no index.
const none = -1

// span is a range of heights at which the feet cannot be.
type span struct {
	bottom float64
	top    rest
	// floor is the highest rest on a walkable face, and slope that face's.
	floor rest
	slope float64
	next  int32 // the span above
}

func (s *span) absorb(other *span) {
	s.bottom = min(s.bottom, other.bottom)
	if other.top.feet > s.top.feet {
		s.top = other.top
	}
	if other.floor.feet > s.floor.feet {
		s.floor, s.slope = other.floor, other.slope
	}
}

// columns holds, for each sample, a list of spans that do not touch, from the lowest up.
type columns struct {
	grid
	lowest []int32
	spans  []span
}

func (c *columns) reset(g grid) {
	c.grid, c.spans = g, slices.Grow(c.spans[:0], int(g.width*g.width))
	c.lowest = slices.Grow(c.lowest[:0], int(g.width*g.width))[:g.width*g.width]
	for i := range c.lowest {
		c.lowest[i] = none
	}
}

func (c *columns) add(f *face) {
	a, b, d := f.corners[0].Z, f.corners[1].Z, f.corners[2].Z
	firstRow, lastRow := c.samples(1, min(a, b, d)-f.radius, max(a, b, d)+f.radius)
	for row := firstRow; row <= lastRow; row++ {
		z := c.position(1, row)
		low, high := f.reach(z)
		first, last := c.samples(0, low, high)
		for x := first; x <= last; x++ {
			bottom, top, ok := f.blocks(dmath.Vec2{X: c.position(0, x), Y: z})
			if !ok {
				continue
			}
			s := span{bottom: bottom, top: top, floor: noRest}
			if f.walkable {
				s.floor, s.slope = top, f.slope
			}
			c.insert(c.index(x, row), &s)
		}
	}
}

// insert puts a span in a column, merged with those that it overlaps.
func (c *columns) insert(column int32, s *span) {
	below, at := int32(none), c.lowest[column]
	for at != none && c.spans[at].top.feet < s.bottom {
		below, at = at, c.spans[at].next
	}
	if at != none && c.spans[at].bottom <= s.top.feet {
		merged := &c.spans[at]
		merged.absorb(s)
		for merged.next != none && c.spans[merged.next].bottom <= merged.top.feet {
			above := &c.spans[merged.next]
			merged.absorb(above)
			merged.next = above.next
		}
		return
	}
	s.next = at
	if below == none {
		c.lowest[column] = int32(len(c.spans))
	} else {
		c.spans[below].next = int32(len(c.spans))
	}
	c.spans = append(c.spans, *s)
}
