package field

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/foretick/foretick/internal/format/lattice"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/wire"
)

type integer = keyed.Key

// maxExact is the largest integer up to which a float64 holds them all.
const maxExact = 1<<53 - 1

// Bool returns the codec of a bool. The mask says that it changed, so it needs no bits.
func Bool[T ~bool]() *wire.Codec[T] {
	return leaf(&wire.Codec[T]{
		Schema: wire.Schema{Kind: wire.KindBool},
		Equal:  equal[T],
		Encode: func(*wire.Writer, *T, wire.Baseline[T], wire.Audience) {},
		Decode: func(_ *wire.Reader, v *T, base wire.Baseline[T], _ wire.Audience) { *v = !*base.Last },
		Flatten: func(dst []float64, v *T) []float64 {
			if *v {
				return append(dst, 1)
			}
			return append(dst, 0)
		},
		Unflatten: func(v *T, src []float64) ([]float64, error) {
			if len(src) == 0 {
				return nil, errShort
			}
			*v = src[0] != 0
			return src[1:], nil
		},
	})
}

// Int returns the codec of an integer.
func Int[T integer](p wire.Precision) *wire.Codec[T] {
	n := newInts[T](p)
	c := &wire.Codec[T]{
		Schema:   wire.Schema{Kind: wire.KindInt, Precision: p},
		Quantize: func(v, _ *T) error { *v = min(max(*v, n.low), n.high); return nil },
		Equal:    equal[T],
		Near:     func(a, b *T) bool { return float64(uint64(max(*a, *b))-uint64(min(*a, *b))) <= p.Tolerance },
		Encode:   n.encode,
		Decode:   n.decode,
		Blend:    func(dst, a, b *T, t float64) { *dst = n.shift(*a, *a, *b, t) },
		Shift:    func(v, from, to *T, k float64) { *v = n.shift(*v, *from, *to, k) },

		Flatten:   flattenInt[T],
		Unflatten: unflattenInt[T],
	}
	if n.width == 64 {
		c.Schema.Kind, c.Flatten, c.Unflatten = wire.KindInt64, flattenInt64[T], unflattenInt64[T]
	}
	return leaf(c)
}

// ID returns the codec of an entity id, which is flattened as one number.
func ID[T ~uint64]() *wire.Codec[T] {
	c := Int[T](wire.Precision{Max: maxExact, HasMax: true})
	c.Schema.Kind, c.Flatten, c.Unflatten = wire.KindInt, flattenInt[T], unflattenInt[T]
	return c
}

// Axis returns the codec of a wire.Axis.
func Axis(p wire.Precision) *wire.Codec[wire.Axis] {
	p.Min, p.HasMin, p.Bits = -math.MaxInt8, true, 8
	c := Int[wire.Axis](p)
	c.Schema.Kind = wire.KindAxis
	c.Flatten = func(dst []float64, v *wire.Axis) []float64 { return append(dst, v.Float()) }
	c.Unflatten = func(v *wire.Axis, src []float64) ([]float64, error) {
		if len(src) == 0 {
			return nil, errShort
		}
		*v = wire.NewAxis(src[0])
		return src[1:], nil
	}
	return c
}

// OnceBits makes the bits of mask one-shot.
func OnceBits[T integer](mask T, c *wire.Codec[T]) *wire.Codec[T] {
	once := *c
	once.Strip = func(v *T) bool {
		set := *v&mask != 0
		*v &^= mask
		return set
	}
	once.Latch = func(dst, src *T) { *dst |= *src & mask }
	return &once
}

// ints codes the integers from low to high.
type ints[T integer] struct {
	low, high T
	width     int // of T
	fixed     int // the width on the wire, or 0 to send differences
}

// narrowRange is the width up to which a value is cheaper than a difference.
const narrowRange = 5

func newInts[T integer](p wire.Precision) *ints[T] {
	n := &ints[T]{fixed: p.Bits}
	for bit := T(1); bit != 0; bit <<= 1 {
		n.width++
	}
	size := n.width
	if p.Bits > 0 && !p.HasMin {
		size = p.Bits
	}
	if signed := ^T(0) < 0; signed {
		n.low = ^T(0) << (size - 1)
		n.high = ^n.low
	} else {
		n.high = ^(^T(0) << size)
	}
	if p.HasMin {
		n.low = T(p.Min)
	}
	if p.HasMax {
		n.high = T(p.Max)
	}
	needed := bits.Len64(uint64(n.high) - uint64(n.low))
	switch {
	case p.Bits > 0 && needed > p.Bits:
		n.high = n.low + T(uint64(1)<<p.Bits-1)
	case p.Bits == 0 && needed <= narrowRange:
		n.fixed = needed
	}
	return n
}

func (n *ints[T]) encode(w *wire.Writer, v *T, base wire.Baseline[T], _ wire.Audience) {
	if n.fixed > 0 {
		w.Bits(uint64(*v-n.low), n.fixed)
		return
	}
	writeChange(w, lattice.SignExtend(int64(*v-*base.Last), n.width))
}

func (n *ints[T]) decode(r *wire.Reader, v *T, base wire.Baseline[T], _ wire.Audience) {
	if n.fixed > 0 {
		*v = n.low + T(r.Bits(n.fixed))
	} else {
		*v = *base.Last + T(readChange(r))
	}
	if *v < n.low || *v > n.high {
		*v = n.low
		r.Fail(errRange)
	}
}

// shift returns v + k(to - from), rounded, and stops at the ends of the range.
func (n *ints[T]) shift(v, from, to T, k float64) T {
	change := float64(uint64(max(from, to)) - uint64(min(from, to)))
	if to < from {
		change = -change
	}
	change = math.Round(lattice.FiniteOrZero(change * k))
	v = min(max(v, n.low), n.high)
	switch {
	case change >= float64(uint64(n.high)-uint64(v)) && change > 0:
		return n.high
	case -change >= float64(uint64(v)-uint64(n.low)) && change < 0:
		return n.low
	case change < 0:
		return v - T(uint64(-change))
	default:
		return v + T(uint64(change))
	}
}

func flattenInt[T integer](dst []float64, v *T) []float64 { return append(dst, float64(*v)) }

func unflattenInt[T integer](v *T, src []float64) ([]float64, error) {
	if len(src) == 0 {
		return nil, errShort
	}
	x := src[0]
	if fits := math.Abs(x) <= maxExact && float64(T(int64(x))) == x; !fits {
		return nil, fmt.Errorf("%v is not a value of type %T", x, *v)
	}
	*v = T(int64(x))
	return src[1:], nil
}

// highHalf returns the top 32 bits of a 64-bit integer, with its sign.
func highHalf[T integer](v T) int64 {
	if v < 0 {
		return int64(v) >> 32
	}
	return int64(uint64(v) >> 32)
}

func flattenInt64[T integer](dst []float64, v *T) []float64 {
	return append(dst, float64(highHalf(*v)), float64(uint32(*v)))
}

func unflattenInt64[T integer](v *T, src []float64) ([]float64, error) {
	var high int64
	var low uint32
	src, err := unflattenInt(&high, src)
	if err == nil {
		src, err = unflattenInt(&low, src)
	}
	if err != nil {
		return nil, err
	}
	if *v = T(high<<32 | int64(low)); highHalf(*v) != high {
		return nil, fmt.Errorf("the value does not fit type %T", *v)
	}
	return src, nil
}
