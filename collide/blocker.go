package collide

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// Blocker returns a triangle that the segment from origin to origin+motion passes through.
// It need not be the nearest, which makes it several times quicker than [Mesh.Ray], and
// suits a line of sight. A segment that lies in a triangle's plane does not pass through it.
func (m *Mesh) Blocker(origin, motion dmath.Vec3) (triangle int, found bool) {
	if m.Len() == 0 || !inRange(origin) || !inRange(motion) {
		return 0, false
	}
	line := newSegment(origin, motion)
	var stack [maxDepth + 1]uint32
	for size := 1; size > 0; {
		size--
		n := &m.tree.nodes[stack[size]]
		if !line.meets(n) {
			continue
		}
		if n.count == 0 {
			stack[size], stack[size+1] = n.first+1, n.first
			size += 2
			continue
		}
		for _, i := range m.tree.leaf(n) {
			if t := &m.triangles[i]; pierces(motion, m.vertices[t[0]].Sub(origin), m.vertices[t[1]].Sub(origin), m.vertices[t[2]].Sub(origin)) {
				return int(i), true
			}
		}
	}
	return 0, false
}

// segment is a line from an origin. Pace holds the share of it that passes for each metre
// along an axis, which is huge and not infinite where it does not move.
type segment struct{ origin, pace [3]float64 }

func newSegment(origin, motion dmath.Vec3) segment {
	s := segment{origin: components(origin)}
	for axis, d := range components(motion) {
		s.pace[axis] = 1 / math.Copysign(max(math.Abs(d), 1e-100), d)
	}
	return s
}

func (s *segment) meets(n *node) bool {
	enter, leave := 0.0, 1.0
	for axis := range 3 {
		near := (float64(n.min[axis]) - searchMargin - s.origin[axis]) * s.pace[axis]
		far := (float64(n.max[axis]) + searchMargin - s.origin[axis]) * s.pace[axis]
		if s.pace[axis] < 0 {
			near, far = far, near
		}
		// Nothing here is NaN, for which min and max would take time to look.
		if near > enter {
			enter = near
		}
		if far < leave {
			leave = far
		}
	}
	return enter <= leave
}

// pierces reports whether the segment from zero to end passes through a triangle. Two
// triangles work out the same number for the edge that they share, so nothing slips between.
func pierces(end, a, b, c dmath.Vec3) bool {
	bc := b.Cross(c)
	u, v, w, volume := end.Dot(bc), end.Dot(c.Cross(a)), end.Dot(a.Cross(b)), a.Dot(bc)
	if volume < 0 {
		u, v, w, volume = -u, -v, -w, -volume
	}
	return u >= 0 && v >= 0 && w >= 0 && u+v+w >= volume && volume > 0
}
