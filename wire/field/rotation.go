package field

import (
	"cmp"
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// Rotation returns the codec of a quaternion. With Bits, it is sent as its three
// smallest components in that many bits each. The zero Quat stays zero.
func Rotation(p wire.Precision) *wire.Codec[dmath.Quat] {
	c := newFloats(wire.Schema{Kind: wire.KindRotation, Precision: p, Len: 4}, false,
		func(q *dmath.Quat) (x, y, z, w float64) { return q.X, q.Y, q.Z, q.W },
		func(q *dmath.Quat, x, y, z, w float64) { q.X, q.Y, q.Z, q.W = x, y, z, w })
	c.Equal = func(a, b *dmath.Quat, _ wire.Audience) bool { return sameTuple(fromQuat(a), fromQuat(b)) }
	exact := *c
	fine, coarse := rotations(p.Bits), rotations(cmp.Or(p.CoarseBits, p.Bits))
	bitsFor := [...]rotations{wire.Server: fine, wire.Owner: fine, wire.Observers: coarse}

	if fine > 0 {
		c.Quantize = func(v, _ *dmath.Quat) error { *v = fine.unpack(fine.pack(v)); return nil }
	}
	if coarse > 0 {
		c.Publish = func(dst, src, _ *dmath.Quat) { *dst = coarse.unpack(coarse.pack(src)) }
	}
	c.Encode = func(w *wire.Writer, v *dmath.Quat, base wire.Baseline[dmath.Quat], to wire.Audience) {
		if bits := bitsFor[to]; bits > 0 {
			bits.encode(w, v, base, p.Blend)
		} else {
			exact.Encode(w, v, base, to)
		}
	}
	c.Decode = func(r *wire.Reader, v *dmath.Quat, base wire.Baseline[dmath.Quat], to wire.Audience) {
		if bits := bitsFor[to]; bits > 0 {
			*v = bits.decode(r, base, p.Blend)
		} else {
			exact.Decode(r, v, base, to)
		}
	}
	c.Near = func(a, b *dmath.Quat) bool { return nearRotation(*a, *b, p.Tolerance) }
	c.Blend = func(dst, a, b *dmath.Quat, t float64) {
		if t == 0 || t == 1 || *a == *b {
			pick(dst, a, b, t)
		} else {
			*dst = a.Nlerp(*b, t)
		}
	}
	c.Shift = func(v, from, to *dmath.Quat, k float64) {
		if *from != *to && k != 0 {
			*v = dmath.Quat{W: 1}.Nlerp(to.Mul(from.Inverse()), k).Mul(*v).Normalize()
		}
	}
	return leaf(c)
}

func fromQuat(q *dmath.Quat) tuple { return tuple{q.X, q.Y, q.Z, q.W} }

func sameTuple(a, b tuple) bool {
	return sameBits(a[0], b[0]) && sameBits(a[1], b[1]) && sameBits(a[2], b[2]) && sameBits(a[3], b[3])
}

// nearRotation reports whether a turn of about tolerance radians takes a to b.
func nearRotation(a, b dmath.Quat, tolerance float64) bool {
	d := b.Mul(a.Inverse())
	return a == b || 2*math.Sqrt(float64(d.X*d.X)+float64(d.Y*d.Y)+float64(d.Z*d.Z)) <= tolerance
}

// rotations is a grid of unit quaternions, named by its bits for each component.
type rotations int

// packed is a point of that grid. One component is dropped: it is positive, and
// follows from the others.
type packed struct {
	dropped int
	rest    point
}

// zeroQuat stands in packed.dropped for the zero quaternion.
const zeroQuat = 4

func (bits rotations) limit() int64 { return 1<<(bits-1) - 1 }

// scale spreads the grid over ±1/√2, the most that a smaller component can be.
func (bits rotations) scale() float64 { return float64(bits.limit()) * math.Sqrt2 }

func (bits rotations) pack(q *dmath.Quat) packed {
	x, largest := fromQuat(q), 0
	for i := range x {
		if math.Abs(x[i]) > math.Abs(x[largest]) || math.IsNaN(x[i]) {
			largest = i
		}
	}
	size := finiteOrZero(x[largest])
	if size == 0 {
		return packed{dropped: zeroQuat}
	}
	// Rounding can change which component is largest, so a value that is on the
	// grid already must be recognised under each choice.
	for i := range x {
		if x[i] > 0 && math.Abs(size) <= 1 {
			p := bits.drop(x, i)
			if back := bits.unpack(p); back == *q {
				return p
			}
		}
	}
	var squares float64
	for i := range x {
		x[i] /= size
		squares += float64(x[i] * x[i])
	}
	for i := range x {
		x[i] /= math.Sqrt(squares)
	}
	return bits.drop(x, largest)
}

func (bits rotations) drop(x tuple, dropped int) packed {
	p := packed{dropped: dropped}
	for i := range 3 {
		index := int64(math.Round(x[(dropped+1+i)%4] * bits.scale()))
		p.rest[i] = min(max(index, -bits.limit()), bits.limit())
	}
	return p
}

// unpack returns the zero quaternion if p is not a rotation.
func (bits rotations) unpack(p packed) (q dmath.Quat) {
	if p.dropped >= zeroQuat {
		return q
	}
	var x tuple
	left := 1.0
	for i := range 3 {
		if p.rest[i] < -bits.limit() || p.rest[i] > bits.limit() {
			return q
		}
		component := float64(p.rest[i]) / bits.scale()
		x[(p.dropped+1+i)%4] = component
		left -= float64(component * component)
	}
	if left > 0 {
		x[p.dropped] = math.Sqrt(left)
		q = dmath.Quat{X: x[0], Y: x[1], Z: x[2], W: x[3]}
	}
	return q
}

func (bits rotations) track(base wire.Baseline[dmath.Quat], blend bool) (t track, dropped int) {
	last := bits.pack(base.Last)
	t = track{n: 3, width: 64, guess: last.rest}
	if blend && base.Span > 0 {
		if older := bits.pack(base.Older); older.dropped == last.dropped {
			t.follow(&older.rest, base.Age, base.Span)
		}
	}
	return t, last.dropped
}

func (bits rotations) encode(w *wire.Writer, v *dmath.Quat, base wire.Baseline[dmath.Quat], blend bool) {
	p := bits.pack(v)
	t, dropped := bits.track(base, blend)
	w.Bool(p.dropped == dropped)
	if p.dropped == dropped {
		t.write(w, &p.rest)
		return
	}
	w.Bits(uint64(p.dropped), 3)
	for i := range 3 {
		w.Bits(uint64(p.rest[i]), int(bits))
	}
}

func (bits rotations) decode(r *wire.Reader, base wire.Baseline[dmath.Quat], blend bool) dmath.Quat {
	var p packed
	if r.Bool() {
		t, dropped := bits.track(base, blend)
		p = packed{dropped, t.read(r)}
	} else {
		p.dropped = int(r.Bits(3))
		for i := range 3 {
			p.rest[i] = signExtend(int64(r.Bits(int(bits))), int(bits))
		}
	}
	q := bits.unpack(p)
	if q == (dmath.Quat{}) && p.dropped != zeroQuat {
		r.Fail(errRange)
	}
	return q
}
