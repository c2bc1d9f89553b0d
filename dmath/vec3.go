package dmath

import "math"

// Vec3 is a point or a direction in space. Y is up.
type Vec3 struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 {
	// The conversions keep a caller's own products from fusing with these sums.
	return Vec3{float64(v.X) + float64(w.X), float64(v.Y) + float64(w.Y), float64(v.Z) + float64(w.Z)}
}

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 {
	return Vec3{float64(v.X) - float64(w.X), float64(v.Y) - float64(w.Y), float64(v.Z) - float64(w.Z)}
}

// Scale returns v times k.
func (v Vec3) Scale(k float64) Vec3 {
	return Vec3{float64(v.X * k), float64(v.Y * k), float64(v.Z * k)}
}

// Dot returns the dot product.
func (v Vec3) Dot(w Vec3) float64 {
	return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z)
}

// Cross returns the cross product: X cross Y is Z.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// LenSq returns the square of the length.
func (v Vec3) LenSq() float64 { return v.Dot(v) }

// Len returns the length.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance between two points.
func (v Vec3) Dist(w Vec3) float64 { return v.Sub(w).Len() }

// Normalize returns v at length 1, or zero if v is zero or not finite.
func (v Vec3) Normalize() Vec3 {
	if sq := v.LenSq(); sq > 1e-300 && sq < 1e300 {
		return v.divide(math.Sqrt(sq))
	}
	if v == (Vec3{}) || !v.IsFinite() {
		return Vec3{}
	}
	// The square overflowed or underflowed, so bring v near length 1 first.
	v = v.divide(max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)))
	return v.divide(v.Len())
}

func (v Vec3) divide(k float64) Vec3 { return Vec3{v.X / k, v.Y / k, v.Z / k} }

// Lerp returns v at t = 0, w at t = 1, and the line through them elsewhere.
func (v Vec3) Lerp(w Vec3, t float64) Vec3 {
	return Vec3{Lerp(v.X, w.X, t), Lerp(v.Y, w.Y, t), Lerp(v.Z, w.Z, t)}
}

// ClampLen shortens v to limit if it is longer. It returns zero if v is not
// finite or limit is not positive.
func (v Vec3) ClampLen(limit float64) Vec3 {
	if !(limit > 0) || !v.IsFinite() {
		return Vec3{}
	}
	if v.Len() <= limit {
		return v
	}
	return v.Normalize().Scale(limit)
}

// IsFinite reports whether no component is infinite or NaN.
func (v Vec3) IsFinite() bool { return isFinite(v.X) && isFinite(v.Y) && isFinite(v.Z) }
