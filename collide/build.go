package collide

import "math"

const (
	leafSize = 4
	// Below spatialDepth, nodes are split by count instead of by position. That
	// keeps any tree of under 2³¹ triangles within maxDepth.
	spatialDepth = 32
	maxDepth     = spatialDepth + 31
)

// item is a triangle waiting for its place in the tree.
type item struct {
	center   [3]float32
	triangle uint32
}

type builder struct {
	mesh  *Mesh
	items []item
	nodes []node
}

// buildTree returns the tree for the triangles of m, and their exact bounds.
func buildTree(m *Mesh) (tree, Bounds) {
	count := m.Len()
	if count == 0 {
		return tree{}, Bounds{}
	}
	b := builder{mesh: m, items: make([]item, count), nodes: make([]node, 1, count)}
	for i := range b.items {
		bounds := m.triangleBounds(i)
		c := bounds.Min.Add(bounds.Max).Scale(0.5)
		b.items[i] = item{[3]float32{float32(c.X), float32(c.Y), float32(c.Z)}, uint32(i)}
	}
	bounds := b.fill(0, 0, count, 0)
	triangles := make([]uint32, count)
	for i, it := range b.items {
		triangles[i] = it.triangle
	}
	return tree{b.nodes, triangles}, bounds
}

// fill makes nodes[index] the root of items[start:end], and returns their bounds.
func (b *builder) fill(index, start, end, depth int) Bounds {
	items := b.items[start:end]
	if len(items) <= leafSize {
		bounds := b.mesh.triangleBounds(int(items[0].triangle))
		for _, it := range items[1:] {
			bounds = bounds.Union(b.mesh.triangleBounds(int(it.triangle)))
		}
		b.nodes[index] = newNode(bounds, start, len(items))
		return bounds
	}
	split := 0
	if depth < spatialDepth {
		split = partition(items)
	}
	if split == 0 || split == len(items) {
		split = len(items) / 2
	}
	children := len(b.nodes)
	b.nodes = append(b.nodes, node{}, node{})
	left := b.fill(children, start, start+split, depth+1)
	bounds := left.Union(b.fill(children+1, start+split, end, depth+1))
	b.nodes[index] = newNode(bounds, children, 0)
	return bounds
}

// partition cuts items in two across the middle of their widest axis. It moves
// those below the cut to the front and returns their number.
func partition(items []item) int {
	axis, middle := widestAxis(items)
	below := 0
	for i := range items {
		if items[i].center[axis] < middle {
			items[i], items[below] = items[below], items[i]
			below++
		}
	}
	return below
}

func widestAxis(items []item) (axis int, middle float32) {
	lo, hi := items[0].center, items[0].center
	for i := range items {
		for k, x := range &items[i].center {
			if x < lo[k] {
				lo[k] = x
			} else if x > hi[k] {
				hi[k] = x
			}
		}
	}
	for k := range lo {
		if hi[k]-lo[k] > hi[axis]-lo[axis] {
			axis = k
		}
	}
	return axis, (lo[axis] + hi[axis]) / 2
}

func newNode(b Bounds, first, count int) node {
	return node{
		min:   [3]float32{roundDown(b.Min.X), roundDown(b.Min.Y), roundDown(b.Min.Z)},
		max:   [3]float32{-roundDown(-b.Max.X), -roundDown(-b.Max.Y), -roundDown(-b.Max.Z)},
		first: uint32(first),
		count: uint32(count),
	}
}

func roundDown(x float64) float32 {
	rounded := float32(x)
	if float64(rounded) > x {
		return math.Nextafter32(rounded, -math.MaxFloat32)
	}
	return rounded
}
