package collide

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
)

// Mesh is a fixed set of two-sided triangles, arranged for quick queries. It is
// safe for concurrent use. A nil *Mesh is empty.
type Mesh struct {
	vertices  []dmath.Vec3
	triangles [][3]uint32
	bounds    Bounds
	tree      tree
}

// NewMesh builds a mesh from a copy of its arguments. Each triangle holds three
// indices into vertices, and keeps its own index in the results of queries.
func NewMesh(vertices []dmath.Vec3, triangles [][3]uint32) (*Mesh, error) {
	if len(triangles) > math.MaxInt32 {
		return nil, fmt.Errorf("collide: %d triangles are more than the limit of %d", len(triangles), math.MaxInt32)
	}
	for i, v := range vertices {
		if !inRange(v) {
			return nil, fmt.Errorf("collide: vertex %d is %v, but must be finite and within %g of the origin", i, v, maxCoordinate)
		}
	}
	for i, t := range triangles {
		if last := max(t[0], t[1], t[2]); uint64(last) >= uint64(len(vertices)) {
			return nil, fmt.Errorf("collide: triangle %d uses vertex %d, but there are only %d", i, last, len(vertices))
		}
	}
	m := &Mesh{vertices: slices.Clone(vertices), triangles: slices.Clone(triangles)}
	m.tree, m.bounds = buildTree(m)
	return m, nil
}

// Len returns the number of triangles.
func (m *Mesh) Len() int {
	if m == nil {
		return 0
	}
	return len(m.triangles)
}

// Triangle returns the corners of triangle i, which must be from 0 to Len()-1.
func (m *Mesh) Triangle(i int) [3]dmath.Vec3 {
	t := &m.triangles[i]
	return [3]dmath.Vec3{m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]}
}

// Shape returns triangle i as a shape, for queries of its own.
func (m *Mesh) Shape(i int) Shape {
	t := &m.triangles[i]
	return Shape{core: triangleCore, a: m.vertices[t[0]], b: m.vertices[t[1]], c: m.vertices[t[2]]}
}

// Bounds returns the smallest bounds that hold every triangle, or zero if there
// is none.
func (m *Mesh) Bounds() Bounds {
	if m == nil {
		return Bounds{}
	}
	return m.bounds
}

// Near yields the index of each triangle whose bounds overlap b. Any two
// triangles always come in the same order, which is not that of their indices.
func (m *Mesh) Near(b Bounds) iter.Seq[int] {
	return func(yield func(int) bool) { m.visitNear(b, yield) }
}

// Ray returns where the segment from origin to origin+motion first meets the
// mesh. Of triangles at the same distance, the lowest index wins.
func (m *Mesh) Ray(origin, motion dmath.Vec3) (Hit, bool) {
	return m.Sweep(Sphere(origin, 0), motion)
}

// Sweep returns where s first touches the mesh as it moves by motion. Of
// triangles at the same distance, the lowest index wins.
func (m *Mesh) Sweep(s Shape, motion dmath.Vec3) (Hit, bool) {
	if m.Len() == 0 || s.core == noCore || !inRange(motion) {
		return Hit{}, false
	}
	var first Hit
	found := false
	m.tree.visitAlong(newPath(s.Bounds(), motion), func(i int) float64 {
		hit, ok := Sweep(s, motion, m.Shape(i))
		if ok && (!found || hit.Distance < first.Distance || hit.Distance == first.Distance && i < first.Triangle) {
			first, found = hit, true
			first.Triangle = i
		}
		if found {
			return first.Distance
		}
		return math.Inf(1)
	})
	return first, found
}

// Overlaps reports whether s touches any triangle.
func (m *Mesh) Overlaps(s Shape) bool {
	for i := range m.Near(s.Bounds().Expand(searchMargin)) {
		if Overlaps(s, m.Shape(i)) {
			return true
		}
	}
	return false
}

// AppendContacts appends a contact for each triangle that s touches, in order of
// index, and returns the longer slice. It allocates only if contacts runs out
// of capacity.
func (m *Mesh) AppendContacts(contacts []Contact, s Shape) []Contact {
	start := len(contacts)
	for i := range m.Near(s.Bounds().Expand(searchMargin)) {
		if c, ok := Penetration(s, m.Shape(i)); ok {
			c.Triangle = i
			contacts = append(contacts, c)
		}
	}
	slices.SortFunc(contacts[start:], func(a, b Contact) int { return cmp.Compare(a.Triangle, b.Triangle) })
	return contacts
}

func (m *Mesh) triangleBounds(i int) Bounds {
	t := &m.triangles[i]
	a, b, c := m.vertices[t[0]], m.vertices[t[1]], m.vertices[t[2]]
	return Bounds{lowest(lowest(a, b), c), highest(highest(a, b), c)}
}
