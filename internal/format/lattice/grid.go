// Package lattice numbers the values to which floats, aims and rotations are rounded.
// State hashes and recordings hold rounded values, so none of this may change.
package lattice

import (
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// maxIndex bounds a grid so that a float64 tells its points apart with room to spare.
const maxIndex = 1 << 50

// Grid is the set of values that a float may take for one audience.
type Grid struct {
	min, max float64
	angle    bool
	Narrow   bool // the field is a float32

	// A point is index × unit / parts. Dividing by 1000 gives the float nearest
	// to a decimal where multiplying by 0.001 may not. With unit 0, every float
	// in the range is allowed.
	unit, parts float64
	scale       float64 // points in 1
	Low, High   int64   // the ends of the indexes
	Width       int     // bits at which an index wraps
}

// NewGrid returns a grid of a given step or, for an angle, of 2^bits points.
func NewGrid(p *wire.Precision, step float64, bits int, angle, narrow bool) Grid {
	g := Grid{min: -math.MaxFloat64, max: math.MaxFloat64, angle: angle, Narrow: narrow, Width: 64}
	switch {
	case angle:
		g.min, g.max = g.fit(-math.Pi), g.fit(math.Pi)
	case narrow:
		g.min, g.max = -math.MaxFloat32, math.MaxFloat32
	}
	if p.HasMin {
		g.min = g.fit(p.Min)
	}
	if p.HasMax {
		g.max = g.fit(p.Max)
	}
	switch {
	case angle && bits > 0:
		g.unit, g.parts, g.Width = 2*math.Pi, float64(int64(1)<<bits), bits
	case step >= 1:
		g.unit, g.parts = step, 1
	case step > 0:
		g.unit, g.parts = 1, 1/step
	default:
		return g
	}
	g.scale, g.Low, g.High = g.parts/g.unit, -maxIndex, maxIndex
	if !angle {
		low, high := g.Index(g.min), g.Index(g.max)
		if g.Value(low) < g.min {
			low++
		}
		if g.Value(high) > g.max {
			high--
		}
		g.Low, g.High = low, high
	}
	return g
}

// Exact reports whether every float in the range is allowed, so that there are no indexes.
func (g *Grid) Exact() bool { return g.unit == 0 }

// fit rounds x to the field's type.
func (g *Grid) fit(x float64) float64 {
	if g.Narrow {
		return float64(float32(x))
	}
	return x
}

// Limit brings x into the range: an angle by wrapping, the rest by clamping.
func (g *Grid) Limit(x float64) float64 {
	if x >= g.min && x <= g.max {
		return x
	}
	if x = FiniteOrZero(x); g.angle {
		return g.fit(dmath.WrapAngle(x))
	}
	return min(max(x, g.min), g.max)
}

// Index returns the number of the point nearest to x.
func (g *Grid) Index(x float64) int64 {
	if inRange := x >= g.min && x <= g.max; !inRange {
		x = g.Limit(x)
	}
	x = float64(x * g.scale)
	switch {
	case x < float64(g.Low):
		return g.Low
	case x > float64(g.High):
		return g.High
	}
	return SignExtend(int64(x+math.Copysign(0.5, x)), g.Width)
}

// Value returns the point with an index.
func (g *Grid) Value(index int64) float64 { return g.fit(float64(index) * g.unit / g.parts) }

// Round returns the allowed value nearest to x, which is never -0.
func (g *Grid) Round(x float64) float64 {
	if g.Exact() {
		if x = g.Limit(x); x == 0 {
			return 0
		}
		return x
	}
	x = g.Value(g.Index(x))
	if g.Narrow {
		// Where a float32 grows coarser than the grid, one pass may not settle.
		x = g.Value(g.Index(x))
	}
	return x
}

// Change returns to - from, the short way round for an angle.
func (g *Grid) Change(from, to float64) float64 {
	if g.angle {
		return dmath.WrapAngle(to - from)
	}
	return to - from
}

// FiniteOrZero returns x, or zero for an infinity or a NaN.
func FiniteOrZero(x float64) float64 {
	if math.Abs(x) <= math.MaxFloat64 {
		return x
	}
	return 0
}

// SignExtend wraps v to a signed number of 1 to 64 bits.
func SignExtend(v int64, width int) int64 {
	spare := (64 - width) & 63
	return v << spare >> spare
}

// WriteExact writes every bit of x, in half the space if a float32 holds them.
func (g *Grid) WriteExact(w *wire.Writer, x float64) {
	short := math.Abs(x) <= math.MaxFloat32 && float64(float32(x)) == x
	if !g.Narrow {
		w.Bool(short)
	}
	if short || g.Narrow {
		w.Bits(uint64(math.Float32bits(float32(x))), 32)
	} else {
		w.Bits(math.Float64bits(x), 64)
	}
}

// ReadExact reads what WriteExact wrote.
func (g *Grid) ReadExact(r *wire.Reader) float64 {
	if g.Narrow || r.Bool() {
		return float64(math.Float32frombits(uint32(r.Bits(32))))
	}
	return math.Float64frombits(r.Bits(64))
}
