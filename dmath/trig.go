package dmath

import "math"

// Sin returns the sine of x, or NaN if x is not finite. The error is below
// 1e-15 for angles of up to a million radians.
func Sin(x float64) float64 {
	return shiftedSin(x, 0)
}

// Cos returns the cosine of x, with the accuracy of [Sin].
func Cos(x float64) float64 {
	return shiftedSin(x, 1)
}

// shiftedSin returns the sine of x plus a number of quarter turns.
func shiftedSin(x float64, quarters int) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	n, r := quarterTurns(x)
	switch (n + quarters) & 3 {
	case 0:
		return sinSeries(r)
	case 1:
		return cosSeries(r)
	case 2:
		return -sinSeries(r)
	default:
		return -cosSeries(r)
	}
}

// quarterTurns splits x into n quarter turns and a rest within an eighth of a
// turn.
func quarterTurns(x float64) (n int, rest float64) {
	// The head of π/2 is short enough for its product with n to be exact.
	const (
		head  = 0x1.921fb544p0
		tail  = math.Pi/2 - head
		limit = 1 << 20
	)
	if math.Abs(x) > limit {
		x = math.Mod(x, 2*math.Pi)
	}
	k := math.Round(float64(x * (2 / math.Pi)))
	return int(k), float64(x) - float64(k*head) - float64(k*tail)
}

// sinSeries sums the Taylor series of the sine, for |x| up to π/4.
func sinSeries(x float64) float64 {
	z := float64(x * x)
	p := horner(z, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880, -1.0/39916800,
		1.0/6227020800, -1.0/1307674368000)
	return x + float64(x*z*p)
}

// cosSeries sums the Taylor series of the cosine, for |x| up to π/4.
func cosSeries(x float64) float64 {
	return horner(float64(x*x), 1, -1.0/2, 1.0/24, -1.0/720, 1.0/40320, -1.0/3628800,
		1.0/479001600, -1.0/87178291200, 1.0/20922789888000)
}

// horner evaluates a polynomial whose coefficients start with the constant.
func horner(x float64, coefficients ...float64) float64 {
	sum := 0.0
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = float64(sum*x) + coefficients[i]
	}
	return sum
}

// Atan2 returns the angle of the point (x, y), from -π to π. The sign of a zero
// is ignored, so the origin gives 0. The yaw of a direction d is
// Atan2(d.X, d.Z).
func Atan2(y, x float64) float64 {
	if math.IsNaN(x) || math.IsNaN(y) {
		return math.NaN()
	}
	var angle float64
	switch ax, ay := math.Abs(x), math.Abs(y); {
	case ay == 0:
		angle = 0
	case ay == ax:
		angle = math.Pi / 4
	case ay < ax:
		angle = atanUnit(ay / ax)
	default:
		angle = math.Pi/2 - atanUnit(ax/ay)
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// atanUnit returns the arctangent of x from 0 to 1. It halves the angle twice,
// after which the Taylor series converges quickly.
func atanUnit(x float64) float64 {
	for range 2 {
		x /= 1 + math.Sqrt(1+float64(x*x))
	}
	p := horner(float64(x*x), 1, -1.0/3, 1.0/5, -1.0/7, 1.0/9, -1.0/11,
		1.0/13, -1.0/15, 1.0/17, -1.0/19, 1.0/21)
	return float64(4 * x * p)
}

// Asin returns the arcsine of x. It first limits x to the range from -1 to 1,
// since a dot product of unit vectors can fall just outside.
func Asin(x float64) float64 {
	return Atan2(x, otherLeg(x))
}

// Acos returns the arccosine of x, limited as for [Asin].
func Acos(x float64) float64 {
	return Atan2(otherLeg(x), x)
}

// otherLeg completes a right triangle with one leg x and a hypotenuse of 1.
func otherLeg(x float64) float64 {
	x = Clamp(x, -1, 1)
	return math.Sqrt((1 - x) * (1 + x))
}

// WrapAngle returns the same direction as an angle from -π up to but excluding
// π. An angle that is not finite becomes 0.
func WrapAngle(angle float64) float64 {
	if !isFinite(angle) {
		return 0
	}
	angle = float64(angle)
	if math.Abs(angle) > 2*math.Pi {
		angle = math.Mod(angle, 2*math.Pi)
	}
	switch {
	case angle >= math.Pi:
		return angle - 2*math.Pi
	case angle < -math.Pi:
		return angle + 2*math.Pi
	}
	return angle
}

// LerpAngle blends from a to b the short way round, and wraps the result.
func LerpAngle(a, b, t float64) float64 {
	return WrapAngle(float64(a) + float64(WrapAngle(float64(b)-float64(a))*t))
}
