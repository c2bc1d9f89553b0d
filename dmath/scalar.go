package dmath

import "math"

// Lerp returns a at t = 0, b at t = 1, and the line through them elsewhere.
func Lerp(a, b, t float64) float64 {
	if t == 1 {
		return b
	}
	return float64(a) + float64((float64(b)-float64(a))*t)
}

// Clamp limits x to the range from lo to hi. NaN becomes lo.
func Clamp(x, lo, hi float64) float64 {
	if x > hi {
		return hi
	}
	if x >= lo {
		return float64(x)
	}
	return lo
}

func isFinite(x float64) bool {
	return math.Abs(x) <= math.MaxFloat64
}
