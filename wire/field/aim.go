package field

import (
	"cmp"
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/lattice"
	"github.com/foretick/foretick/wire"
)

// Aim returns the codec of a wire.Aim.
func Aim(p wire.Precision) *wire.Codec[wire.Aim] {
	fine, coarse := lattice.Aims(cmp.Or(p.Bits, 16)), lattice.Aims(cmp.Or(p.CoarseBits, p.Bits, 16))
	bitsFor := [...]lattice.Aims{wire.Server: fine, wire.Owner: fine, wire.Observers: coarse}
	return leaf(&wire.Codec[wire.Aim]{
		Schema:   wire.Schema{Kind: wire.KindAim, Precision: p, Len: 2},
		Quantize: func(v, _ *wire.Aim) error { *v = fine.Value(fine.Point(*v)); return nil },
		Publish:  func(dst, src, _ *wire.Aim) { *dst = coarse.Value(coarse.Point(*src)) },
		Equal:    equal[wire.Aim],
		Near: func(a, b *wire.Aim) bool {
			yaw, pitch := aimChange(*a, *b)
			return max(math.Abs(yaw), math.Abs(pitch)) <= p.Tolerance
		},
		Encode: func(w *wire.Writer, v *wire.Aim, base wire.Baseline[wire.Aim], to wire.Audience) {
			t, at := aimTrack(bitsFor[to], base, p.Blend), bitsFor[to].Point(*v)
			t.write(w, &at)
		},
		Decode: func(r *wire.Reader, v *wire.Aim, base wire.Baseline[wire.Aim], to wire.Audience) {
			bits := bitsFor[to]
			t := aimTrack(bits, base, p.Blend)
			at := t.read(r)
			if *v = bits.Value(at); bits.Point(*v) != at {
				*v = wire.Aim{}
				r.Fail(errRange)
			}
		},
		Blend: func(dst, a, b *wire.Aim, t float64) { *dst = shiftAim(*a, *a, *b, t) },
		Shift: func(v, from, to *wire.Aim, k float64) { *v = shiftAim(*v, *from, *to, k) },
		Flatten: func(dst []float64, v *wire.Aim) []float64 {
			yaw, pitch := v.Angles()
			return append(dst, yaw, pitch)
		},
		Unflatten: func(v *wire.Aim, src []float64) ([]float64, error) {
			if len(src) < 2 {
				return nil, errShort
			}
			*v = wire.AimFromAngles(src[0], src[1])
			return src[2:], nil
		},
	})
}

func aimChange(from, to wire.Aim) (yaw, pitch float64) {
	fromYaw, fromPitch := from.Angles()
	toYaw, toPitch := to.Angles()
	return dmath.WrapAngle(toYaw - fromYaw), toPitch - fromPitch
}

func shiftAim(v, from, to wire.Aim, k float64) wire.Aim {
	yaw, pitch := v.Angles()
	turn, tilt := aimChange(from, to)
	return wire.AimFromAngles(yaw+float64(k*turn), pitch+float64(k*tilt))
}

func aimTrack(bits lattice.Aims, base wire.Baseline[wire.Aim], blend bool) track {
	t := track{n: 2, width: int(bits), guess: bits.Point(*base.Last)}
	if blend && base.Span > 0 {
		older := bits.Point(*base.Older)
		t.follow(&older, base.Age, base.Span)
	}
	return t
}
