package field

import (
	"cmp"
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/lattice"
	"github.com/foretick/foretick/wire"
)

type float interface{ ~float32 | ~float64 }

// Float returns the codec of a float.
func Float[T float](p wire.Precision) *wire.Codec[T] { return scalar[T](wire.KindFloat, p) }

// Angle returns the codec of a float that holds radians, and keeps it from -π to π.
func Angle[T float](p wire.Precision) *wire.Codec[T] { return scalar[T](wire.KindAngle, p) }

func scalar[T float](kind wire.Kind, p wire.Precision) *wire.Codec[T] {
	narrow := float64(T(math.Pi)) != math.Pi
	c := newFloats(wire.Schema{Kind: kind, Precision: p, Len: 1}, narrow,
		func(v *T) (x, _, _, _ float64) { return float64(*v), 0, 0, 0 },
		func(v *T, x, _, _, _ float64) { *v = T(x) })
	c.Equal = func(a, b *T, _ wire.Audience) bool { return sameBits(float64(*a), float64(*b)) }
	return leaf(c)
}

// Vec2 returns the codec of a vector whose components each have precision p.
func Vec2(p wire.Precision) *wire.Codec[dmath.Vec2] {
	c := newFloats(wire.Schema{Kind: wire.KindVector, Precision: p, Len: 2}, false,
		func(v *dmath.Vec2) (x, y, _, _ float64) { return v.X, v.Y, 0, 0 },
		func(v *dmath.Vec2, x, y, _, _ float64) { v.X, v.Y = x, y })
	c.Equal = func(a, b *dmath.Vec2, _ wire.Audience) bool { return sameBits(a.X, b.X) && sameBits(a.Y, b.Y) }
	return leaf(c)
}

// Vec3 returns the codec of a vector whose components each have precision p.
func Vec3(p wire.Precision) *wire.Codec[dmath.Vec3] {
	c := newFloats(wire.Schema{Kind: wire.KindVector, Precision: p, Len: 3}, false,
		func(v *dmath.Vec3) (x, y, z, _ float64) { return v.X, v.Y, v.Z, 0 },
		func(v *dmath.Vec3, x, y, z, _ float64) { v.X, v.Y, v.Z = x, y, z })
	c.Equal = func(a, b *dmath.Vec3, _ wire.Audience) bool {
		return sameBits(a.X, b.X) && sameBits(a.Y, b.Y) && sameBits(a.Z, b.Z)
	}
	return leaf(c)
}

// tuple holds the components of a float, a vector or a rotation.
type tuple [4]float64

// floats codes a T that is made of n floats of one precision.
type floats[T any] struct {
	wire.Precision
	n            int
	fine, coarse lattice.Grid
	split        splitter[T]
	join         joiner[T]
}

// A splitter and a joiner pass components one by one, which keeps them in registers.
type (
	splitter[T any] func(v *T) (x, y, z, w float64)
	joiner[T any]   func(v *T, x, y, z, w float64)
)

func (f *floats[T]) get(v *T) (x tuple) {
	x[0], x[1], x[2], x[3] = f.split(v)
	return x
}

func (f *floats[T]) set(v *T, x *tuple) { f.join(v, x[0], x[1], x[2], x[3]) }

// newFloats returns a codec that lacks Equal, which callers write out for speed.
func newFloats[T any](s wire.Schema, narrow bool, split splitter[T], join joiner[T]) *wire.Codec[T] {
	p, angle := &s.Precision, s.Kind == wire.KindAngle
	f := &floats[T]{
		Precision: *p, n: s.Len, split: split, join: join,
		fine:   lattice.NewGrid(p, p.Step, p.Bits, angle, narrow),
		coarse: lattice.NewGrid(p, cmp.Or(p.Coarse, p.Step), cmp.Or(p.CoarseBits, p.Bits), angle, narrow),
	}
	return &wire.Codec[T]{
		Schema:   s,
		Quantize: func(v, _ *T) error { f.round(&f.fine, v, v); return nil },
		Publish:  func(dst, src, _ *T) { f.round(&f.coarse, dst, src) },
		Near:     f.near,
		Encode:   f.encode,
		Decode:   f.decode,
		Blend:    f.blend,
		Shift:    func(v, from, to *T, k float64) { f.shift(v, v, from, to, k) },

		Flatten:   f.flatten,
		Unflatten: f.unflatten,
	}
}

func (f *floats[T]) gridFor(to wire.Audience) *lattice.Grid {
	if to == wire.Observers {
		return &f.coarse
	}
	return &f.fine
}

func (f *floats[T]) round(g *lattice.Grid, dst, src *T) {
	var x tuple
	x[0], x[1], x[2], x[3] = f.split(src)
	for i := range f.n {
		x[i] = g.Round(x[i])
	}
	f.set(dst, &x)
}

func (f *floats[T]) near(a, b *T) bool {
	x, y := f.get(a), f.get(b)
	for i := range f.n {
		if near := sameBits(x[i], y[i]) || math.Abs(f.fine.Change(x[i], y[i])) <= f.Tolerance; !near {
			return false
		}
	}
	return true
}

func (f *floats[T]) locate(p *point, g *lattice.Grid, v *T) {
	var x tuple
	x[0], x[1], x[2], x[3] = f.split(v)
	for i := range f.n {
		p[i] = g.Index(x[i])
	}
}

func (f *floats[T]) predict(t *track, g *lattice.Grid, base wire.Baseline[T]) {
	t.n, t.width = f.n, g.Width
	f.locate(&t.guess, g, base.Last)
	if f.Blend && base.Span > 0 {
		var older point
		f.locate(&older, g, base.Older)
		t.follow(&older, base.Age, base.Span)
	}
}

func (f *floats[T]) encode(w *wire.Writer, v *T, base wire.Baseline[T], to wire.Audience) {
	g := f.gridFor(to)
	if !g.Exact() {
		var t track
		var p point
		f.predict(&t, g, base)
		f.locate(&p, g, v)
		t.write(w, &p)
		return
	}
	x, last := f.get(v), f.get(base.Last)
	for i := range f.n {
		changed := !sameBits(x[i], last[i])
		if f.n > 1 {
			w.Bool(changed)
		}
		if changed {
			g.WriteExact(w, x[i])
		}
	}
}

func (f *floats[T]) decode(r *wire.Reader, v *T, base wire.Baseline[T], to wire.Audience) {
	var x tuple
	if g := f.gridFor(to); g.Exact() {
		x = f.get(base.Last)
		f.readExact(r, &x, g)
	} else {
		f.readStepped(r, &x, g, base)
	}
	f.set(v, &x)
}

func (f *floats[T]) readExact(r *wire.Reader, x *tuple, g *lattice.Grid) {
	for i := range f.n {
		if f.n == 1 || r.Bool() {
			x[i] = g.ReadExact(r)
		}
		if allowed := g.Round(x[i]); !sameBits(allowed, x[i]) {
			x[i] = allowed
			r.Fail(errRange)
		}
	}
}

func (f *floats[T]) readStepped(r *wire.Reader, x *tuple, g *lattice.Grid, base wire.Baseline[T]) {
	var t track
	f.predict(&t, g, base)
	p := t.read(r)
	for i := range f.n {
		if p[i] < g.Low || p[i] > g.High {
			p[i] = g.Low
			r.Fail(errRange)
		}
		if x[i] = g.Value(p[i]); g.Narrow {
			x[i] = g.Round(x[i])
		}
	}
}

func (f *floats[T]) blend(dst, a, b *T, t float64) {
	if t == 1 {
		*dst = *b
		return
	}
	f.shift(dst, a, a, b, t)
}

// shift sets dst to v + k(to - from), within the range.
func (f *floats[T]) shift(dst, v, from, to *T, k float64) {
	x, a, b := f.get(v), f.get(from), f.get(to)
	for i := range f.n {
		x[i] = f.fine.Limit(x[i] + float64(k*f.fine.Change(a[i], b[i])))
	}
	f.set(dst, &x)
}

func (f *floats[T]) flatten(dst []float64, v *T) []float64 {
	x := f.get(v)
	return append(dst, x[:f.n]...)
}

func (f *floats[T]) unflatten(v *T, src []float64) ([]float64, error) {
	if len(src) < f.n {
		return nil, errShort
	}
	var x tuple
	for i := range f.n {
		// Beyond a float32's range, the result of converting depends on the CPU.
		if x[i] = src[i]; f.fine.Narrow && math.Abs(x[i]) > math.MaxFloat32 {
			x[i] = f.fine.Limit(x[i])
		}
	}
	f.set(v, &x)
	return src[f.n:], nil
}

func sameBits(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
