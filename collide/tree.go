package collide

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// searchMargin widens a search of the tree, so that rounding never hides a
// triangle that the exact test would report.
const searchMargin = 1e-6

// tree is a bounding-volume hierarchy, with the root at nodes[0].
type tree struct {
	nodes []node
	// triangles holds indices into the mesh, those of each leaf side by side.
	triangles []uint32
}

// node is a leaf of count triangles starting at first or, if count is 0, a
// branch with children at first and first+1. Its bounds are rounded outwards to
// float32, so that both children fit in a cache line.
type node struct {
	min, max     [3]float32
	first, count uint32
}

func (n *node) overlaps(b *Bounds) bool {
	return float64(n.min[0]) <= b.Max.X && b.Min.X <= float64(n.max[0]) &&
		float64(n.min[2]) <= b.Max.Z && b.Min.Z <= float64(n.max[2]) &&
		float64(n.min[1]) <= b.Max.Y && b.Min.Y <= float64(n.max[1])
}

func (t *tree) leaf(n *node) []uint32 { return t.triangles[n.first : n.first+n.count] }

// visitNear visits the triangles whose bounds overlap b until visit returns
// false.
func (m *Mesh) visitNear(b Bounds, visit func(triangle int) bool) {
	if m.Len() == 0 {
		return
	}
	var stack [maxDepth + 1]uint32
	for size := 1; size > 0; {
		size--
		n := &m.tree.nodes[stack[size]]
		if !n.overlaps(&b) {
			continue
		}
		if n.count == 0 {
			stack[size], stack[size+1] = n.first+1, n.first
			size += 2
			continue
		}
		for _, i := range m.tree.leaf(n) {
			if m.triangleBounds(int(i)).Overlaps(b) && !visit(int(i)) {
				return
			}
		}
	}
}

// path is bounds that travel in a straight line.
type path struct {
	min, max [3]float64
	// pace is the distance travelled for each metre along an axis, or 0 if the
	// path does not move along it.
	pace   [3]float64
	length float64
}

func newPath(b Bounds, motion dmath.Vec3) path {
	b = b.Expand(searchMargin)
	p := path{min: components(b.Min), max: components(b.Max), length: motion.Len()}
	for axis, d := range components(motion) {
		if math.Abs(d) > touching {
			p.pace[axis] = p.length / d
		}
	}
	return p
}

// entry returns the distance at which the path enters n, or +Inf if it does not.
func (p *path) entry(n *node) float64 {
	enter, leave := 0.0, p.length
	for axis, pace := range &p.pace {
		near, far := float64(n.min[axis])-p.max[axis], float64(n.max[axis])-p.min[axis]
		if pace == 0 {
			if near > 0 || far < 0 {
				return math.Inf(1)
			}
			continue
		}
		if pace < 0 {
			near, far = far, near
		}
		enter, leave = max(enter, near*pace), min(leave, far*pace)
	}
	if enter > leave {
		return math.Inf(1)
	}
	return enter
}

// visitAlong visits the triangles that p may touch, the nearer ones roughly
// first. The visitor returns the distance beyond which it has lost interest.
func (t *tree) visitAlong(p path, visit func(triangle int) float64) {
	type pending struct {
		node  uint32
		entry float64
	}
	var stack [maxDepth + 1]pending
	stack[0].entry = p.entry(&t.nodes[0])
	limit := p.length
	for size := 1; size > 0; {
		size--
		if stack[size].entry > limit {
			continue
		}
		n := &t.nodes[stack[size].node]
		if n.count > 0 {
			for _, i := range t.leaf(n) {
				limit = min(limit, visit(int(i)))
			}
			continue
		}
		near := pending{n.first, p.entry(&t.nodes[n.first])}
		far := pending{n.first + 1, p.entry(&t.nodes[n.first+1])}
		if far.entry < near.entry {
			near, far = far, near
		}
		stack[size], stack[size+1] = far, near
		size += 2
	}
}
