package flat

import (
	"math"

	"github.com/foretick/foretick/wire"
)

// grid is where a number usually lies: at a whole number times unit / parts.
type grid struct {
	unit, parts float64
	narrow      bool // it is a float32
	// moving means that it is guessed to go on as it went.
	moving bool
}

// gridsOf returns a grid for each number of a leaf.
func gridsOf(s *Shape) (grids []grid) {
	if s.Compound() || !s.Fixed {
		return nil
	}
	g := grid{unit: 1, parts: 1, narrow: s.GoType == "float32", moving: s.Blend && s.Kind == wire.KindVector}
	switch {
	case s.Kind == wire.KindAim:
		yaw, pitch := wire.Aim{Yaw: 1, Pitch: 1}.Angles()
		return []grid{{unit: yaw, parts: 1}, {unit: pitch, parts: 1}}
	case s.Kind == wire.KindAxis:
		g.parts = math.MaxInt8
	case s.Kind == wire.KindAngle && s.Bits > 0:
		g.unit, g.parts = 2*math.Pi, math.Ldexp(1, s.Bits)
	case s.Kind == wire.KindRotation && s.Bits > 1:
		g.parts = (math.Ldexp(1, s.Bits-1) - 1) * math.Sqrt2
	case s.Step >= 1:
		g.unit = s.Step
	case s.Step > 0:
		g.parts = 1 / s.Step
	}
	for range s.Zero {
		grids = append(grids, g)
	}
	return grids
}

// A number is its distance from the guess in steps of the grid, with the codes 1 and 2
// set aside for numbers that are off it.
const (
	codeSame = 1 // as it was
	codeRaw  = 2 // the bits that differ from the last value's follow
)

func (g grid) index(x float64) int64 {
	if x = math.Round(x / g.unit * g.parts); math.Abs(x) <= 1<<53 {
		return int64(x)
	}
	return 0
}

func (g grid) value(index int64) float64 {
	x := float64(index) * g.unit / g.parts
	if g.narrow && math.Abs(x) <= math.MaxFloat32 {
		return float64(float32(x))
	}
	return x
}

func (g grid) guess(last, older float64) int64 {
	if g.moving {
		return 2*g.index(last) - g.index(older)
	}
	return g.index(last)
}

func (g grid) write(to Sink, column int, x, last, older float64) {
	index, bits := g.index(x), math.Float64bits(x)
	switch miss := index - g.guess(last, older); {
	case math.Float64bits(g.value(index)) != bits && bits == math.Float64bits(last):
		to.Uint(column, codeSame)
	case math.Float64bits(g.value(index)) != bits:
		to.Uint(column, codeRaw)
		to.Bits(column, bits^math.Float64bits(last), 64)
	case miss == 0:
		to.Uint(column, 0)
	default:
		to.Uint(column, (uint64(miss<<1)^uint64(miss>>63))+codeRaw)
	}
}

func (g grid) read(from Source, column int, last, older float64) float64 {
	var miss int64
	switch code := from.Uint(column); code {
	case 0:
	case codeSame:
		return last
	case codeRaw:
		return math.Float64frombits(from.Bits(column, 64) ^ math.Float64bits(last))
	default:
		code -= codeRaw
		miss = int64(code>>1) ^ -int64(code&1)
	}
	return g.value(g.guess(last, older) + miss)
}
