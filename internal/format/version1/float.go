package version1

import (
	"math"

	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/wire"
)

// floats is a float, an angle or a vector: points of a grid, or else every bit.
type floats struct {
	n             int
	blend, narrow bool
	// A point is index × unit / parts. With unit 0 there is no grid.
	unit, parts float64
	low, high   int64
	width       int // the bits at which an angle's index wraps
}

func newFloats(s *flat.Shape) *floats {
	const maxIndex = 1 << 50
	f := &floats{n: len(s.Zero), blend: s.Blend, narrow: s.GoType == "float32", low: -maxIndex, high: maxIndex, width: 64}
	switch {
	case s.Kind == wire.KindAngle && s.Bits > 0:
		f.unit, f.parts, f.width = 2*math.Pi, float64(int64(1)<<s.Bits), s.Bits
		return f
	case s.Step >= 1:
		f.unit, f.parts = s.Step, 1
	case s.Step > 0:
		f.unit, f.parts = 1, 1/s.Step
	default:
		return f
	}
	low, high := f.low, f.high
	if s.HasMin {
		if low = f.index(f.fit(s.Min)); f.value(low) < f.fit(s.Min) {
			low++
		}
	}
	if s.HasMax {
		if high = f.index(f.fit(s.Max)); f.value(high) > f.fit(s.Max) {
			high--
		}
	}
	f.low, f.high = low, high
	return f
}

// fit rounds x to the field's type.
func (f *floats) fit(x float64) float64 {
	if f.narrow {
		return float64(float32(x))
	}
	return x
}

func (f *floats) index(x float64) int64 {
	x = float64(x * (f.parts / f.unit))
	switch {
	case x < float64(f.low):
		return f.low
	case x > float64(f.high):
		return f.high
	}
	return signExtend(int64(x+math.Copysign(0.5, x)), f.width)
}

func (f *floats) value(index int64) float64 { return f.fit(float64(index) * f.unit / f.parts) }

func (f *floats) point(v []float64) (p point) {
	for i, x := range v {
		p[i] = f.index(x)
	}
	return p
}

func (f *floats) write(w *wire.Writer, v []float64) {
	if f.unit != 0 {
		var zero [4]float64
		track{n: f.n, width: f.width, last: f.point(zero[:f.n])}.write(w, f.point(v))
		return
	}
	for _, x := range v {
		changed := math.Float64bits(x) != 0
		if f.n > 1 {
			w.Bool(changed)
		}
		if changed {
			f.writeExact(w, x)
		}
	}
}

func (f *floats) writeExact(w *wire.Writer, x float64) {
	short := math.Abs(x) <= math.MaxFloat32 && float64(float32(x)) == x
	if !f.narrow {
		w.Bool(short)
	}
	if short || f.narrow {
		w.Bits(uint64(math.Float32bits(float32(x))), 32)
	} else {
		w.Bits(math.Float64bits(x), 64)
	}
}

func (f *floats) read(r *wire.Reader, dst []float64, base Baseline) []float64 {
	if f.unit == 0 {
		return f.readExact(r, dst, base.Last)
	}
	t := track{n: f.n, width: f.width, last: f.point(base.Last)}
	if f.blend && base.Older != nil {
		t.follow(f.point(base.Older))
	}
	p := t.read(r)
	for _, index := range p[:f.n] {
		x := f.value(index)
		if f.narrow {
			// Where a float32 grows coarser than the grid, one pass may not settle.
			x = f.value(f.index(f.value(f.index(x))))
		}
		dst = append(dst, x)
	}
	return dst
}

func (f *floats) readExact(r *wire.Reader, dst, last []float64) []float64 {
	for _, x := range last {
		switch {
		case f.n > 1 && !r.Bool():
		case f.narrow || r.Bool():
			x = float64(math.Float32frombits(uint32(r.Bits(32))))
		default:
			x = math.Float64frombits(r.Bits(64))
		}
		dst = append(dst, x)
	}
	return dst
}

// rotation is a quaternion as three of its components. The one that is dropped is
// positive, and follows from them.
type rotation struct {
	bits  int
	blend bool
}

// noRotation stands for the zero quaternion in the place of the dropped component.
const noRotation = 4

func (q rotation) limit() int64   { return 1<<(q.bits-1) - 1 }
func (q rotation) scale() float64 { return float64(q.limit()) * math.Sqrt2 }

// pack finds the first way to drop a component that gives a quantised value back.
func (q rotation) pack(v []float64) (dropped int, rest point) {
	for dropped := range 4 {
		for i := range 3 {
			rest[i] = min(max(int64(math.Round(v[(dropped+1+i)%4]*q.scale())), -q.limit()), q.limit())
		}
		if v[dropped] > 0 && q.unpack(dropped, rest) == [4]float64(v) {
			return dropped, rest
		}
	}
	return noRotation, point{}
}

func (q rotation) unpack(dropped int, rest point) (v [4]float64) {
	left := 1.0
	for i := range 3 {
		component := float64(rest[i]) / q.scale()
		v[(dropped+1+i)%4] = component
		left -= float64(component * component)
	}
	if dropped >= noRotation || left <= 0 {
		return [4]float64{}
	}
	v[dropped] = math.Sqrt(left)
	return v
}

func (q rotation) write(w *wire.Writer, v []float64) {
	dropped, rest := q.pack(v)
	w.Bool(false) // it drops another component than zero does
	w.Bits(uint64(dropped), 3)
	for _, index := range rest[:3] {
		w.Bits(uint64(index), q.bits)
	}
}

func (q rotation) read(r *wire.Reader, dst []float64, base Baseline) []float64 {
	dropped, rest := q.pack(base.Last)
	if sameDropped := r.Bool(); sameDropped {
		t := track{n: 3, width: 64, last: rest}
		if q.blend && base.Older != nil {
			if droppedThen, older := q.pack(base.Older); droppedThen == dropped {
				t.follow(older)
			}
		}
		rest = t.read(r)
	} else {
		dropped = int(r.Bits(3))
		for i := range 3 {
			rest[i] = signExtend(int64(r.Bits(q.bits)), q.bits)
		}
	}
	v := q.unpack(dropped, rest)
	return append(dst, v[:]...)
}
