package field

import (
	"cmp"
	"math"

	"github.com/foretick/foretick/dmath"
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
		func(v *T) tuple { return tuple{float64(*v)} },
		func(v *T, x tuple) { *v = T(x[0]) })
	c.Equal = func(a, b *T, _ wire.Audience) bool { return sameBits(float64(*a), float64(*b)) }
	return leaf(c)
}

// Vec2 returns the codec of a vector whose components each have precision p.
func Vec2(p wire.Precision) *wire.Codec[dmath.Vec2] {
	c := newFloats(wire.Schema{Kind: wire.KindVector, Precision: p, Len: 2}, false,
		func(v *dmath.Vec2) tuple { return tuple{v.X, v.Y} },
		func(v *dmath.Vec2, x tuple) { v.X, v.Y = x[0], x[1] })
	c.Equal = func(a, b *dmath.Vec2, _ wire.Audience) bool { return sameBits(a.X, b.X) && sameBits(a.Y, b.Y) }
	return leaf(c)
}

// Vec3 returns the codec of a vector whose components each have precision p.
func Vec3(p wire.Precision) *wire.Codec[dmath.Vec3] {
	c := newFloats(wire.Schema{Kind: wire.KindVector, Precision: p, Len: 3}, false,
		func(v *dmath.Vec3) tuple { return tuple{v.X, v.Y, v.Z} },
		func(v *dmath.Vec3, x tuple) { v.X, v.Y, v.Z = x[0], x[1], x[2] })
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
	fine, coarse grid
	get          func(*T) tuple
	set          func(*T, tuple)
}

// newFloats returns a codec that lacks Equal, which callers write out for speed.
func newFloats[T any](s wire.Schema, narrow bool, get func(*T) tuple, set func(*T, tuple)) *wire.Codec[T] {
	p, angle := &s.Precision, s.Kind == wire.KindAngle
	f := &floats[T]{
		Precision: *p, n: s.Len, get: get, set: set,
		fine:   newGrid(p, p.Step, p.Bits, angle, narrow),
		coarse: newGrid(p, cmp.Or(p.Coarse, p.Step), cmp.Or(p.CoarseBits, p.Bits), angle, narrow),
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

func (f *floats[T]) gridFor(to wire.Audience) *grid {
	if to == wire.Observers {
		return &f.coarse
	}
	return &f.fine
}

func (f *floats[T]) round(g *grid, dst, src *T) {
	x := f.get(src)
	for i := range f.n {
		x[i] = g.round(x[i])
	}
	f.set(dst, x)
}

func (f *floats[T]) near(a, b *T) bool {
	x, y := f.get(a), f.get(b)
	for i := range f.n {
		if near := sameBits(x[i], y[i]) || math.Abs(f.fine.change(x[i], y[i])) <= f.Tolerance; !near {
			return false
		}
	}
	return true
}

func (f *floats[T]) point(g *grid, v *T) (p point) {
	x := f.get(v)
	for i := range f.n {
		p[i] = g.index(x[i])
	}
	return p
}

func (f *floats[T]) track(g *grid, base wire.Baseline[T]) track {
	t := track{n: f.n, width: g.width, guess: f.point(g, base.Last)}
	if f.Blend && base.Span > 0 {
		t.follow(f.point(g, base.Older), base.Age, base.Span)
	}
	return t
}

func (f *floats[T]) encode(w *wire.Writer, v *T, base wire.Baseline[T], to wire.Audience) {
	g := f.gridFor(to)
	if !g.exact() {
		t, p := f.track(g, base), f.point(g, v)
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
			g.writeExact(w, x[i])
		}
	}
}

func (f *floats[T]) decode(r *wire.Reader, v *T, base wire.Baseline[T], to wire.Audience) {
	if g := f.gridFor(to); g.exact() {
		f.set(v, f.readExact(r, g, f.get(base.Last)))
	} else {
		f.set(v, f.readStepped(r, g, base))
	}
}

func (f *floats[T]) readExact(r *wire.Reader, g *grid, x tuple) tuple {
	for i := range f.n {
		if f.n == 1 || r.Bool() {
			x[i] = g.readExact(r)
		}
		if allowed := g.round(x[i]); !sameBits(allowed, x[i]) {
			x[i] = allowed
			r.Fail(errRange)
		}
	}
	return x
}

func (f *floats[T]) readStepped(r *wire.Reader, g *grid, base wire.Baseline[T]) (x tuple) {
	t := f.track(g, base)
	p := t.read(r)
	for i := range f.n {
		if p[i] < g.low || p[i] > g.high {
			p[i] = g.low
			r.Fail(errRange)
		}
		if x[i] = g.value(p[i]); g.narrow {
			x[i] = g.round(x[i])
		}
	}
	return x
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
		x[i] = f.fine.limit(x[i] + float64(k*f.fine.change(a[i], b[i])))
	}
	f.set(dst, x)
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
		if x[i] = src[i]; f.fine.narrow && math.Abs(x[i]) > math.MaxFloat32 {
			x[i] = f.fine.limit(x[i])
		}
	}
	f.set(v, x)
	return src[f.n:], nil
}
