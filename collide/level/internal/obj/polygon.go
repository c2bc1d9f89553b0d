package obj

import (
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
)

// maxClipWork bounds the corners that one file's concave faces make a clipper
// look at, which grows with the square of a face's size or faster.
const maxClipWork = 200_000_000

// clipper splits polygons into triangles by cutting off ears: corners whose
// triangle holds no other corner.
type clipper struct {
	triangles [][3]int // of the last polygon; always two fewer than its corners
	crossed   bool     // whether its outline crosses itself

	flat []dmath.Vec2 // its corners in a plane, counter-clockwise
	left []int        // those not yet cut off
	work int
}

func (c *clipper) triangulate(corners []dmath.Vec3) error {
	c.triangles, c.crossed = c.triangles[:0], false
	c.flatten(corners)
	if len(corners) == 3 || c.isConvex() {
		for i := 2; i < len(corners); i++ {
			c.triangles = append(c.triangles, [3]int{0, i - 1, i})
		}
		return nil
	}
	for at := 1; len(c.left) >= 3; {
		at = c.nextEar(at)
		if c.work > maxClipWork {
			return fmt.Errorf("the concave faces up to this one, of %d corners, are too intricate; export the mesh as triangles", len(corners))
		}
		c.triangles = append(c.triangles, c.ear(at))
		c.left = slices.Delete(c.left, at, at+1)
	}
	return nil
}

// flatten projects the corners along the axis nearest to the polygon's normal.
func (c *clipper) flatten(corners []dmath.Vec3) {
	var normal dmath.Vec3
	for i := 2; i < len(corners); i++ {
		normal = normal.Add(corners[i-1].Sub(corners[0]).Cross(corners[i].Sub(corners[0])))
	}
	c.flat, c.left = c.flat[:0], c.left[:0]
	for i, p := range corners {
		p = p.Sub(corners[0])
		flat, facing := dmath.Vec2{X: p.Z, Y: p.X}, normal.Y
		if math.Abs(normal.X) > math.Abs(facing) {
			flat, facing = dmath.Vec2{X: p.Y, Y: p.Z}, normal.X
		}
		if math.Abs(normal.Z) > math.Abs(facing) {
			flat, facing = dmath.Vec2{X: p.X, Y: p.Y}, normal.Z
		}
		if facing < 0 {
			flat.X = -flat.X
		}
		c.flat, c.left = append(c.flat, flat), append(c.left, i)
	}
}

func (c *clipper) isConvex() bool {
	for at := range c.left {
		if c.turnAt(at) <= 0 {
			return false
		}
	}
	return true
}

// nextEar returns the first corner to cut off, looking from start. Where there
// is no true ear it returns the straightest corner, which does the least harm.
func (c *clipper) nextEar(start int) int {
	straightest := 0
	for i := 0; i < len(c.left) && c.work <= maxClipWork; i++ {
		at := (start + i) % len(c.left)
		if c.isEar(at) {
			return at
		}
		if math.Abs(c.turnAt(at)) < math.Abs(c.turnAt(straightest)) {
			straightest = at
		}
	}
	c.crossed = c.crossed || math.Abs(c.turnAt(straightest)) > negligibleTurn
	return straightest
}

// negligibleTurn, in square metres, absorbs the rounding of corners that were
// drawn on one line.
const negligibleTurn = 1e-9

func (c *clipper) isEar(at int) bool {
	c.work++
	ear := c.ear(at)
	a, b, d := c.flat[ear[0]], c.flat[ear[1]], c.flat[ear[2]]
	if t := turn(a, b, d); t <= negligibleTurn {
		// A repeated corner or a spike of no width can always go.
		return t >= -negligibleTurn && b.Sub(a).Dot(d.Sub(b)) <= 0
	}
	c.work += len(c.left)
	for _, i := range c.left {
		// An outline that runs out to a hole and back passes some points twice.
		p := c.flat[i]
		if p != a && p != b && p != d && min(turn(a, b, p), turn(b, d, p), turn(d, a, p)) >= -negligibleTurn {
			return false
		}
	}
	return true
}

// ear returns a remaining corner between its neighbours.
func (c *clipper) ear(at int) [3]int {
	n := len(c.left)
	return [3]int{c.left[(at+n-1)%n], c.left[at], c.left[(at+1)%n]}
}

func (c *clipper) turnAt(at int) float64 {
	ear := c.ear(at)
	return turn(c.flat[ear[0]], c.flat[ear[1]], c.flat[ear[2]])
}

// turn is twice the area of abc, and positive if it runs counter-clockwise.
func turn(a, b, c dmath.Vec2) float64 {
	return float64((b.X-a.X)*(c.Y-a.Y)) - float64((b.Y-a.Y)*(c.X-a.X))
}
