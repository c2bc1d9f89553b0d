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
	line := segment{newSlab(origin.X, motion.X), newSlab(origin.Y, motion.Y), newSlab(origin.Z, motion.Z)}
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

// segment is a line from an origin, by axis.
type segment [3]slab

// slab holds the origin moved up and down by the search margin, and the share of the segment
// that passes for each metre, which is huge and not infinite where it does not move.
type slab struct{ above, below, pace float64 }

func newSlab(origin, motion float64) slab {
	if math.Abs(motion) < 1e-100 {
		motion = 1e-100
	}
	return slab{origin + searchMargin, origin - searchMargin, 1 / motion}
}

// span returns the shares at which the segment passes two planes, in order, as their bits.
// Those compare without a branch, and as the numbers do unless both are negative.
func (s *slab) span(low, high float32) (enter, leave int64) {
	a, b := int64(math.Float64bits((float64(low)-s.above)*s.pace)), int64(math.Float64bits((float64(high)-s.below)*s.pace))
	return min(a, b), max(a, b)
}

func (s *segment) meets(n *node) bool {
	enterX, leaveX := s[0].span(n.min[0], n.max[0])
	enterY, leaveY := s[1].span(n.min[1], n.max[1])
	enterZ, leaveZ := s[2].span(n.min[2], n.max[2])
	return max(0, enterX, enterY, enterZ) <= min(int64(math.Float64bits(1)), leaveX, leaveY, leaveZ)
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
