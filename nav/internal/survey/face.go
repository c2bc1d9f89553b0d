package survey

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// face is a triangle, prepared for lowering a capsule on it.
type face struct {
	corners [3]dmath.Vec3 // counter-clockwise from above
	edges   [3]edge
	normal  dmath.Vec3 // it does not point down
	// slope is the rise for each metre uphill, if the face is walkable.
	slope          float64
	walkable       bool
	radius, height float64
}

// edge is one of a face's, as seen from above.
type edge struct {
	from      dmath.Vec3
	direction dmath.Vec2
	length    float64
	// slope is its rise for each metre of length, and lean the sine of that angle.
	slope, lean float64
}

// tiny is a length that counts as none.
const tiny = 1e-7

func newFace(corners [3]dmath.Vec3, body Body) face {
	normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalize()
	if normal.Y < 0 {
		normal, corners[1], corners[2] = normal.Scale(-1), corners[2], corners[1]
	}
	f := face{corners: corners, normal: normal, radius: body.Radius, height: body.Height}
	if normal.Y >= body.MinNormalY {
		f.walkable, f.slope = true, Flat(normal).Len()/normal.Y
	}
	for i, from := range corners {
		way := corners[(i+1)%3].Sub(from)
		if Flat(way).Len() < tiny { // an upright edge leans a little, to have a direction
			way.X, way.Z = tiny, 0
		}
		length := Flat(way).Len()
		f.edges[i] = edge{from, Flat(way).Normalize(), length, way.Y / length, way.Y / way.Len()}
	}
	return f
}

// Flat returns a point as seen from above.
func Flat(v dmath.Vec3) dmath.Vec2 { return dmath.Vec2{X: v.X, Y: v.Z} }

// Cross is positive if b points to one side of a, and negative if to the other.
func Cross(a, b dmath.Vec2) float64 { return float64(a.Y*b.X) - float64(a.X*b.Y) }

// rest is a capsule that has been lowered on something.
type rest struct {
	feet float64
	// contact is the height of the point that holds it. Over a step that is the step's
	// height, though the feet hang lower.
	contact float64
}

var noRest = rest{math.Inf(-1), math.Inf(-1)}

// blocks returns the heights of the feet between which a capsule at p overlaps the face.
func (f *face) blocks(p dmath.Vec2) (bottom float64, top rest, ok bool) {
	// These are the heights of the centre of a ball that touches from below and from above.
	below, above, contact := math.Inf(1), math.Inf(-1), 0.0
	aside := Flat(f.normal).Scale(f.radius)
	onFace, underFace := f.covers(p.Sub(aside)), f.covers(p.Add(aside))
	if onFace || underFace {
		plane := f.corners[0].Y - Flat(f.normal).Dot(p.Sub(Flat(f.corners[0])))/f.normal.Y
		if onFace {
			above = plane + f.radius/f.normal.Y
			contact = above - float64(f.radius*f.normal.Y)
		}
		if underFace {
			below = plane - f.radius/f.normal.Y
		}
	}
	for i := 0; i < len(f.edges) && (!onFace || !underFace); i++ {
		e := &f.edges[i]
		offset := p.Sub(Flat(e.from))
		across := Cross(e.direction, offset)
		// The upright plane through the edge cuts the ball in a circle.
		circleSq := float64(f.radius*f.radius) - float64(across*across)
		if circleSq <= 0 {
			continue
		}
		along, shift := e.direction.Dot(offset), float64(math.Sqrt(circleSq)*e.lean)
		if y, gap, ok := e.touch(along, shift, circleSq); ok && y+gap > above {
			above, contact = y+gap, y
		}
		if y, gap, ok := e.touch(along, -shift, circleSq); ok {
			below = min(below, y-gap)
		}
	}
	return below + f.radius - f.height, rest{above - f.radius, contact}, below < above
}

// touch returns the height of the point at which a circle touches the edge, and how far
// above or below that its centre then is. The point lies shift from the centre, or at an end.
func (e *edge) touch(centre, shift, circleSq float64) (y, gap float64, ok bool) {
	at := min(max(centre+shift, 0), e.length)
	gapSq := circleSq - float64((at-centre)*(at-centre))
	if gapSq <= 0 {
		return 0, 0, false
	}
	return e.from.Y + float64(e.slope*at), math.Sqrt(gapSq), true
}

// covers reports whether the face lies over or under p.
func (f *face) covers(p dmath.Vec2) bool {
	for i := range f.edges {
		if e := &f.edges[i]; Cross(e.direction, p.Sub(Flat(e.from))) < 0 {
			return false
		}
	}
	return f.normal.Y > tiny
}

// reach returns the range of X in which a capsule at z can touch the face.
func (f *face) reach(z float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i, a := range f.corners {
		b := f.corners[(i+1)%3]
		if min(a.Z, b.Z) > z+f.radius || max(a.Z, b.Z) < z-f.radius {
			continue
		}
		first, last := a.X, b.X
		if depth := b.Z - a.Z; math.Abs(depth) > tiny {
			first = dmath.Lerp(a.X, b.X, dmath.Clamp((z-f.radius-a.Z)/depth, 0, 1))
			last = dmath.Lerp(a.X, b.X, dmath.Clamp((z+f.radius-a.Z)/depth, 0, 1))
		}
		low, high = min(low, first, last), max(high, first, last)
	}
	return low - f.radius, high + f.radius
}
