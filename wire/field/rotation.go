package field

import (
	"cmp"
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/lattice"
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
	fine, coarse := lattice.Rotations(p.Bits), lattice.Rotations(cmp.Or(p.CoarseBits, p.Bits))
	bitsFor := [...]lattice.Rotations{wire.Server: fine, wire.Owner: fine, wire.Observers: coarse}

	if fine > 0 {
		c.Quantize = func(v, _ *dmath.Quat) error { *v = fine.Unpack(fine.Pack(v)); return nil }
	}
	if coarse > 0 {
		c.Publish = func(dst, src, _ *dmath.Quat) { *dst = coarse.Unpack(coarse.Pack(src)) }
	}
	c.Encode = func(w *wire.Writer, v *dmath.Quat, base wire.Baseline[dmath.Quat], to wire.Audience) {
		if bits := bitsFor[to]; bits > 0 {
			encodeRotation(w, bits, v, base, p.Blend)
		} else {
			exact.Encode(w, v, base, to)
		}
	}
	c.Decode = func(r *wire.Reader, v *dmath.Quat, base wire.Baseline[dmath.Quat], to wire.Audience) {
		if bits := bitsFor[to]; bits > 0 {
			*v = decodeRotation(r, bits, base, p.Blend)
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

func rotationTrack(bits lattice.Rotations, base wire.Baseline[dmath.Quat], blend bool) (t track, dropped int) {
	last := bits.Pack(base.Last)
	t = track{n: 3, width: 64, guess: last.Rest}
	if blend && base.Span > 0 {
		if older := bits.Pack(base.Older); older.Dropped == last.Dropped {
			t.follow(&older.Rest, base.Age, base.Span)
		}
	}
	return t, last.Dropped
}

func encodeRotation(w *wire.Writer, bits lattice.Rotations, v *dmath.Quat, base wire.Baseline[dmath.Quat], blend bool) {
	p := bits.Pack(v)
	t, dropped := rotationTrack(bits, base, blend)
	w.Bool(p.Dropped == dropped)
	if p.Dropped == dropped {
		t.write(w, &p.Rest)
		return
	}
	w.Bits(uint64(p.Dropped), 3)
	for i := range 3 {
		w.Bits(uint64(p.Rest[i]), int(bits))
	}
}

func decodeRotation(r *wire.Reader, bits lattice.Rotations, base wire.Baseline[dmath.Quat], blend bool) dmath.Quat {
	var p lattice.Packed
	if r.Bool() {
		t, dropped := rotationTrack(bits, base, blend)
		p = lattice.Packed{Dropped: dropped, Rest: t.read(r)}
	} else {
		p.Dropped = int(r.Bits(3))
		for i := range 3 {
			p.Rest[i] = lattice.SignExtend(int64(r.Bits(int(bits))), int(bits))
		}
	}
	q := bits.Unpack(p)
	if q == (dmath.Quat{}) && p.Dropped != lattice.ZeroQuat {
		r.Fail(errRange)
	}
	return q
}
