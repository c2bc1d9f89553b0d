package convex

import (
	"slices"

	"github.com/foretick/foretick/collide"

	"github.com/foretick/foretick/dmath"
)

// triangle is a polyhedron with two faces, and the storage for one.
type triangle struct {
	Placed
	solid       Solid
	front, back [3]vec
	faces       [2]face
	edges       [3]edge
}

// set reports whether the corners span any area.
func (t *triangle) set(corners [3]vec) bool {
	n := (*facet)(&corners).normal()
	length := n.Len()
	if length < tiny {
		return false
	}
	if t.Solid == nil {
		t.solid = Solid{vertices: t.front[:], faces: t.faces[:], edges: t.edges[:]}
		t.faces[0].corners, t.faces[1].corners = t.front[:], t.back[:]
		t.Placed = Placed{&t.solid, Identity()}
	}
	n = n.Scale(1 / length)
	t.front, t.back = corners, [3]vec{corners[0], corners[2], corners[1]}
	t.faces[0].normal, t.faces[0].offset = n, n.Dot(corners[0])
	t.faces[1].normal, t.faces[1].offset = neg(n), -n.Dot(corners[0])
	for i, from := range corners {
		along := corners[(i+1)%3].Sub(from)
		inward := n.Cross(along)
		t.edges[i] = edge{from, along, [2]vec{inward, inward}}
	}
	return true
}

// CollideMesh is Collide with a mesh as A.
//
// A triangle's edge may be a real corner of the level, or only a seam with the next
// triangle. A contact there counts only if no neighbour stands out farther along its
// normal, so nothing catches on a seam, whether or not the triangles share vertices.
func (c *Collider) CollideMesh(dst []Manifold, mesh *collide.Mesh, b *Placed, motion dmath.Vec3, margin float64) []Manifold {
	c.margin, c.reach = margin, margin+motion.Len()
	for i := range mesh.Near(b.Bounds().Expand(margin).Swept(motion)) {
		if !c.triangle.set(mesh.Triangle(i)) {
			continue
		}
		moved, ok := c.advance(&c.triangle.Placed, b, motion)
		switch {
		case !ok:
			continue
		case !c.onFace && c.onSeam(mesh):
			c.slideOn(b, motion)
		default:
			c.moveBack(moved)
		}
		if !c.buried(mesh) {
			dst = c.merge(dst)
		}
	}
	return dst
}

// onSeam reports whether the level goes on rising beyond the deepest point that was found.
func (c *Collider) onSeam(mesh *collide.Mesh) bool {
	if len(c.points) == 0 {
		return true
	}
	deepest := &c.points[0]
	for i := range c.points {
		if c.points[i].Gap < deepest.Gap {
			deepest = &c.points[i]
		}
	}
	const flat, tilted = 1e-3, 0.05
	shape := collide.Triangle(c.triangle.front[0], c.triangle.front[1], c.triangle.front[2])
	at := shape.ClosestPoint(deepest.OnA)
	own := rise(&shape, at, c.normal)
	if own > tilted { // the point was cut from a slanting edge, so judge by where that leads
		at, own = c.triangle.support(c.normal), 0
	}
	return steepest(mesh, at, c.normal) > own+flat
}

// buried reports whether the points that were found only skim an edge at which the
// triangle ends under a surface, as the side of one block in a floor of blocks does.
func (c *Collider) buried(mesh *collide.Mesh) bool {
	const skim, across = 0.02, 0.5
	if len(c.points) == 0 {
		return false
	}
	for i := range c.triangle.edges {
		e := &c.triangle.edges[i]
		if !slices.ContainsFunc(c.points, func(p Point) bool { return nearestTo(p.OnA, e.from, e.along).Sub(p.OnA).LenSq() > skim*skim }) {
			at := nearestTo(c.points[0].OnA, e.from, e.along)
			if steepest(mesh, at, c.normal) > across && steepest(mesh, at, neg(c.normal)) > across {
				return true
			}
		}
	}
	return false
}

// slideOn replaces a contact at a seam with those that b will have with the triangle's
// face once it has moved, such as the foot of a ramp that it is about to climb.
func (c *Collider) slideOn(b *Placed, motion vec) {
	// A point that starts this much deeper than the solids overlap comes from under the face.
	const under = 0.01
	t, least := &c.triangle, min(c.gap, 0)-under
	f := &t.faces[0]
	if t.turnsFrom(f, b.Out(b.centre)) {
		f = &t.faces[1]
	}
	c.points = c.points[:0]
	c.clip(&t.Placed, f, b.Solid, &Frame{b.Origin.Add(motion), b.Axes})
	c.moveBack(motion)
	if slices.ContainsFunc(c.points, func(p Point) bool { return p.Gap < least }) {
		c.points = c.points[:0]
	}
}

// steepest returns the highest rise of the triangles that pass through p.
func steepest(mesh *collide.Mesh, p, up vec) (most float64) {
	const weld = 1e-3
	for i := range mesh.Near(collide.Bounds{Min: p, Max: p}.Expand(weld)) {
		shape := mesh.Shape(i)
		if on := shape.ClosestPoint(p); on.Dist(p) <= weld {
			most = max(most, rise(&shape, on, up))
		}
	}
	return most
}

// rise returns the sine of the steepest climb within a triangle from one of its points.
func rise(triangle *collide.Shape, p, up vec) float64 {
	const probe = 0.005
	return triangle.ClosestPoint(p.Add(up.Scale(probe))).Dist(p) / probe
}
