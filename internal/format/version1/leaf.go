package version1

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/wire"
)

// leafOf returns nil for a struct, an array or a list.
func leafOf(s *flat.Shape) leaf {
	switch {
	case s.Compound():
		return nil
	case s.Custom != nil:
		return custom{s.Schema}
	case s.Kind == wire.KindBool:
		return boolean{}
	case s.Kind == wire.KindInt || s.Kind == wire.KindInt64 || s.Kind == wire.KindAxis:
		return newInteger(s)
	case s.Kind == wire.KindText || s.Kind == wire.KindBytes:
		return sequence{s.Len}
	case s.Kind == wire.KindAim:
		return aim{cmp.Or(s.Bits, 16), s.Blend}
	case s.Kind == wire.KindRotation && s.Bits > 0:
		return rotation{s.Bits, s.Blend}
	default:
		return newFloats(s)
	}
}

// custom leaves the bits to the game's own functions.
type custom struct{ *wire.Schema }

func (c custom) write(w *wire.Writer, v []float64) { c.Custom.Write(w, v) }

func (c custom) read(r *wire.Reader, dst []float64, base Baseline) []float64 {
	return c.Custom.Read(r, dst, base.Last)
}

// boolean needs no bits, since the mask says that it changed.
type boolean struct{}

func (boolean) write(*wire.Writer, []float64) {}

func (boolean) read(_ *wire.Reader, dst []float64, base Baseline) []float64 {
	return append(dst, 1-base.Last[0])
}

// sequence is a string or bytes, with their length.
type sequence struct{ limit int }

func (sequence) write(w *wire.Writer, v []float64) {
	w.Uint(uint64(v[0]))
	for _, b := range v[1:] {
		w.Bits(uint64(b), 8)
	}
}

func (s sequence) read(r *wire.Reader, dst []float64, _ Baseline) []float64 {
	data := r.Blob(s.limit)
	dst = append(dst, float64(len(data)))
	for _, b := range data {
		dst = append(dst, float64(b))
	}
	return dst
}

// integer is a difference, or in a narrow range the value in a fixed width.
type integer struct {
	kind   wire.Kind
	width  int
	signed bool
	low    int64
	fixed  int
}

func newInteger(s *flat.Shape) *integer {
	const narrowRange = 5
	n := &integer{kind: s.Kind, fixed: s.Bits}
	n.width, n.signed = s.Integer()
	size := n.width
	if s.Bits > 0 && !s.HasMin {
		size = s.Bits
	}
	high := int64(1)<<size - 1
	if n.signed {
		n.low = -1 << (size - 1)
		high = ^n.low
	}
	if s.HasMin {
		n.low = int64(s.Min)
	}
	if s.HasMax {
		high = int64(s.Max)
	}
	if needed := bits.Len64(uint64(high - n.low)); s.Bits == 0 && needed <= narrowRange {
		n.fixed = needed
	}
	return n
}

func (n *integer) value(v []float64) int64 {
	switch n.kind {
	case wire.KindInt64:
		return int64(v[0])<<32 | int64(v[1])
	case wire.KindAxis:
		return int64(math.Round(v[0] * math.MaxInt8))
	default:
		return int64(v[0])
	}
}

const changeOrder = 2

func (n *integer) write(w *wire.Writer, v []float64) {
	if n.fixed > 0 {
		w.Bits(uint64(n.value(v)-n.low), n.fixed)
	} else {
		writeSized(w, zigzag(signExtend(n.value(v), n.width))-1, changeOrder)
	}
}

func (n *integer) read(r *wire.Reader, dst []float64, base Baseline) []float64 {
	var x int64
	if n.fixed > 0 {
		x = n.low + int64(r.Bits(n.fixed))
	} else {
		x = n.value(base.Last) + unzigzag(readSized(r, changeOrder)+1)
	}
	switch {
	case n.kind == wire.KindAxis:
		return append(dst, float64(int8(x))/math.MaxInt8)
	case n.kind == wire.KindInt64 && n.signed:
		return append(dst, float64(x>>32), float64(uint32(x)))
	case n.kind == wire.KindInt64:
		return append(dst, float64(uint64(x)>>32), float64(uint32(x)))
	case n.signed:
		return append(dst, float64(signExtend(x, n.width)))
	default:
		return append(dst, float64(x&(1<<n.width-1)))
	}
}

// aim is a point on a grid of directions.
type aim struct {
	bits  int
	blend bool
}

func (a aim) point(v []float64) point {
	direction, spare := wire.AimFromAngles(v[0], v[1]), 16-a.bits
	half, top := int64(1)<<spare>>1, int64(math.MaxInt16)>>spare
	pitch := min(max((int64(direction.Pitch)+half)>>spare, -top), top)
	return point{signExtend((int64(direction.Yaw)+half)>>spare, a.bits), pitch}
}

func (a aim) write(w *wire.Writer, v []float64) {
	track{n: 2, width: a.bits}.write(w, a.point(v))
}

func (a aim) read(r *wire.Reader, dst []float64, base Baseline) []float64 {
	t := track{n: 2, width: a.bits, last: a.point(base.Last)}
	if a.blend && base.Older != nil {
		t.follow(a.point(base.Older))
	}
	p := t.read(r)
	yaw, pitch := wire.Aim{Yaw: uint16(p[0] << (16 - a.bits)), Pitch: int16(p[1] << (16 - a.bits))}.Angles()
	return append(dst, yaw, pitch)
}
