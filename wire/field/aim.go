package field

import (
	"cmp"
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// Aim returns the codec of a wire.Aim.
func Aim(p wire.Precision) *wire.Codec[wire.Aim] {
	fine, coarse := aims(cmp.Or(p.Bits, 16)), aims(cmp.Or(p.CoarseBits, p.Bits, 16))
	bitsFor := [...]aims{wire.Server: fine, wire.Owner: fine, wire.Observers: coarse}
	return leaf(&wire.Codec[wire.Aim]{
		Schema:   wire.Schema{Kind: wire.KindAim, Precision: p, Len: 2},
		Quantize: func(v, _ *wire.Aim) error { *v = fine.value(fine.point(*v)); return nil },
		Publish:  func(dst, src, _ *wire.Aim) { *dst = coarse.value(coarse.point(*src)) },
		Equal:    equal[wire.Aim],
		Near: func(a, b *wire.Aim) bool {
			yaw, pitch := aimChange(*a, *b)
			return max(math.Abs(yaw), math.Abs(pitch)) <= p.Tolerance
		},
		Encode: func(w *wire.Writer, v *wire.Aim, base wire.Baseline[wire.Aim], to wire.Audience) {
			t, at := bitsFor[to].track(base, p.Blend), bitsFor[to].point(*v)
			t.write(w, &at)
		},
		Decode: func(r *wire.Reader, v *wire.Aim, base wire.Baseline[wire.Aim], to wire.Audience) {
			bits := bitsFor[to]
			t := bits.track(base, p.Blend)
			at := t.read(r)
			if *v = bits.value(at); bits.point(*v) != at {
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

// aims is a grid of directions, named by its bits for each of yaw and pitch.
type aims int

func (bits aims) point(a wire.Aim) point {
	spare := 16 - bits
	half, top := int64(1)<<spare>>1, int64(math.MaxInt16)>>spare
	pitch := min(max((int64(a.Pitch)+half)>>spare, -top), top)
	if pitch == math.MaxInt16 || pitch == -math.MaxInt16 {
		return point{0, pitch}
	}
	return point{signExtend((int64(a.Yaw)+half)>>spare, int(bits)), pitch}
}

func (bits aims) value(p point) wire.Aim {
	return wire.Aim{Yaw: uint16(p[0] << (16 - bits)), Pitch: int16(p[1] << (16 - bits))}
}

func (bits aims) track(base wire.Baseline[wire.Aim], blend bool) track {
	t := track{n: 2, width: int(bits), guess: bits.point(*base.Last)}
	if blend && base.Span > 0 {
		older := bits.point(*base.Older)
		t.follow(&older, base.Age, base.Span)
	}
	return t
}
