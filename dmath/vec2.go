package dmath

import "math"

// Vec2 is a point or a direction in a plane.
type Vec2 struct{ X, Y float64 }

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 {
	return Vec2{float64(v.X) + float64(w.X), float64(v.Y) + float64(w.Y)}
}

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 {
	return Vec2{float64(v.X) - float64(w.X), float64(v.Y) - float64(w.Y)}
}

// Scale returns v times k.
func (v Vec2) Scale(k float64) Vec2 { return Vec2{float64(v.X * k), float64(v.Y * k)} }

// Dot returns the dot product.
func (v Vec2) Dot(w Vec2) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) }

// LenSq returns the square of the length.
func (v Vec2) LenSq() float64 { return v.Dot(v) }

// Len returns the length.
func (v Vec2) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance between two points.
func (v Vec2) Dist(w Vec2) float64 { return v.Sub(w).Len() }

// Normalize returns v at length 1, or zero if v is zero or not finite.
func (v Vec2) Normalize() Vec2 {
	n := Vec3{X: v.X, Y: v.Y}.Normalize()
	return Vec2{n.X, n.Y}
}

// Lerp returns v at t = 0, w at t = 1, and the line through them elsewhere.
func (v Vec2) Lerp(w Vec2, t float64) Vec2 { return Vec2{Lerp(v.X, w.X, t), Lerp(v.Y, w.Y, t)} }

// ClampLen shortens v to limit if it is longer. It returns zero if v is not
// finite or limit is not positive.
func (v Vec2) ClampLen(limit float64) Vec2 {
	c := Vec3{X: v.X, Y: v.Y}.ClampLen(limit)
	return Vec2{c.X, c.Y}
}

// IsFinite reports whether no component is infinite or NaN.
func (v Vec2) IsFinite() bool { return isFinite(v.X) && isFinite(v.Y) }
