package field

import (
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// maxIndex bounds a grid so that a float64 tells its points apart with room to spare.
const maxIndex = 1 << 50

// grid is the set of values that a float may take for one audience.
type grid struct {
	min, max float64
	angle    bool
	narrow   bool // the field is a float32

	// A point is index × unit / parts. Dividing by 1000 gives the float nearest
	// to a decimal where multiplying by 0.001 may not. With unit 0, every float
	// in the range is allowed.
	unit, parts float64
	scale       float64 // points in 1
	low, high   int64
	width       int // bits at which an index wraps
}

// newGrid returns a grid of a given step or, for an angle, of 2^bits points.
func newGrid(p *wire.Precision, step float64, bits int, angle, narrow bool) grid {
	g := grid{min: -math.MaxFloat64, max: math.MaxFloat64, angle: angle, narrow: narrow, width: 64}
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
		g.unit, g.parts, g.width = 2*math.Pi, float64(int64(1)<<bits), bits
	case step >= 1:
		g.unit, g.parts = step, 1
	case step > 0:
		g.unit, g.parts = 1, 1/step
	default:
		return g
	}
	g.scale, g.low, g.high = g.parts/g.unit, -maxIndex, maxIndex
	if !angle {
		low, high := g.index(g.min), g.index(g.max)
		if g.value(low) < g.min {
			low++
		}
		if g.value(high) > g.max {
			high--
		}
		g.low, g.high = low, high
	}
	return g
}

func (g *grid) exact() bool { return g.unit == 0 }

// fit rounds x to the field's type.
func (g *grid) fit(x float64) float64 {
	if g.narrow {
		return float64(float32(x))
	}
	return x
}

// limit brings x into the range: an angle by wrapping, the rest by clamping.
func (g *grid) limit(x float64) float64 {
	if x >= g.min && x <= g.max {
		return x
	}
	if x = finiteOrZero(x); g.angle {
		return g.fit(dmath.WrapAngle(x))
	}
	return min(max(x, g.min), g.max)
}

// index returns the number of the point nearest to x.
func (g *grid) index(x float64) int64 {
	if inRange := x >= g.min && x <= g.max; !inRange {
		x = g.limit(x)
	}
	x = float64(x * g.scale)
	switch {
	case x < float64(g.low):
		return g.low
	case x > float64(g.high):
		return g.high
	}
	return signExtend(int64(x+math.Copysign(0.5, x)), g.width)
}

func (g *grid) value(index int64) float64 { return g.fit(float64(index) * g.unit / g.parts) }

// round returns the allowed value nearest to x, which is never -0.
func (g *grid) round(x float64) float64 {
	if g.exact() {
		if x = g.limit(x); x == 0 {
			return 0
		}
		return x
	}
	x = g.value(g.index(x))
	if g.narrow {
		// Where a float32 grows coarser than the grid, one pass may not settle.
		x = g.value(g.index(x))
	}
	return x
}

// change returns to - from, the short way round for an angle.
func (g *grid) change(from, to float64) float64 {
	if g.angle {
		return dmath.WrapAngle(to - from)
	}
	return to - from
}

// writeExact writes every bit of x, in half the space if a float32 holds them.
func (g *grid) writeExact(w *wire.Writer, x float64) {
	short := math.Abs(x) <= math.MaxFloat32 && float64(float32(x)) == x
	if !g.narrow {
		w.Bool(short)
	}
	if short || g.narrow {
		w.Bits(uint64(math.Float32bits(float32(x))), 32)
	} else {
		w.Bits(math.Float64bits(x), 64)
	}
}

func (g *grid) readExact(r *wire.Reader) float64 {
	if g.narrow || r.Bool() {
		return float64(math.Float32frombits(uint32(r.Bits(32))))
	}
	return math.Float64frombits(r.Bits(64))
}

func finiteOrZero(x float64) float64 {
	if math.Abs(x) <= math.MaxFloat64 {
		return x
	}
	return 0
}

func sameBits(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
