package collide

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// Bounds is a box along the axes.
type Bounds struct{ Min, Max dmath.Vec3 }

// Overlaps reports whether b and c share a point.
func (b Bounds) Overlaps(c Bounds) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Contains reports whether p lies in b or on its surface.
func (b Bounds) Contains(p dmath.Vec3) bool {
	return b.Overlaps(Bounds{p, p})
}

// Union returns the smallest bounds that hold both b and c.
func (b Bounds) Union(c Bounds) Bounds {
	return Bounds{lowest(b.Min, c.Min), highest(b.Max, c.Max)}
}

// Expand returns b grown by margin on every side.
func (b Bounds) Expand(margin float64) Bounds {
	m := dmath.Vec3{X: margin, Y: margin, Z: margin}
	return Bounds{b.Min.Sub(m), b.Max.Add(m)}
}

// Swept returns the bounds of all that b covers as it moves by motion.
func (b Bounds) Swept(motion dmath.Vec3) Bounds {
	return Bounds{b.Min.Add(lowest(motion, dmath.Vec3{})), b.Max.Add(highest(motion, dmath.Vec3{}))}
}

func lowest(a, b dmath.Vec3) dmath.Vec3 {
	return dmath.Vec3{X: min(a.X, b.X), Y: min(a.Y, b.Y), Z: min(a.Z, b.Z)}
}

func highest(a, b dmath.Vec3) dmath.Vec3 {
	return dmath.Vec3{X: max(a.X, b.X), Y: max(a.Y, b.Y), Z: max(a.Z, b.Z)}
}

func abs(v dmath.Vec3) dmath.Vec3 {
	return dmath.Vec3{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)}
}

func components(v dmath.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }

// maxCoordinate keeps every product of coordinates far from overflow.
const maxCoordinate = 1e12

// inRange reports whether v is finite and within maxCoordinate of the origin.
func inRange(v dmath.Vec3) bool {
	return v.LenSq() <= maxCoordinate*maxCoordinate
}
