package dmath_test

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"testing"

	"github.com/foretick/foretick/dmath"
)

func randomVec(r *dmath.Rand) dmath.Vec3 {
	return dmath.Vec3{X: r.Range(-10, 10), Y: r.Range(-10, 10), Z: r.Range(-10, 10)}
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s = %v, want %v within %g", what, got, want, tolerance)
	}
}

func wantVec(t *testing.T, what string, got, want dmath.Vec3) {
	t.Helper()
	if !(got.Dist(want) <= 1e-12) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// The calls are chained as a game would chain them, so that inlining gets every
// chance to fuse a product with a sum.
func TestSameBitsOnEveryPlatform(t *testing.T) {
	var data []byte
	add := func(values ...float64) {
		for _, x := range values {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
		}
	}
	r := dmath.NewRand(1)
	for range 5000 {
		a, b, k, angle := randomVec(&r), randomVec(&r), r.Float64(), r.Range(-50, 50)
		q := dmath.AxisAngle(a, angle).Mul(dmath.Yaw(k)).Nlerp(dmath.Yaw(angle).Inverse(), k)
		for _, v := range []dmath.Vec3{
			a.Add(b.Scale(k)), a.Scale(k).Sub(b), a.Add(dmath.Vec3{X: k * angle}),
			a.Cross(b), a.Normalize(), a.Lerp(b, k), a.ClampLen(5), q.Rotate(b),
		} {
			add(v.X, v.Y, v.Z)
		}
		p := dmath.Vec2{X: a.X, Y: a.Y}
		p = p.Add(p.Normalize().Scale(k)).Lerp(dmath.Vec2{X: b.X}, k).ClampLen(4)
		add(p.X, p.Y, p.Len(), a.Dot(b)+k, a.Dist(b), q.Yaw(), r.Float64()+k, float64(r.IntN(1000)))
		add(dmath.Sin(angle*k), dmath.Cos(angle)+k, dmath.Sin(angle*1e9), dmath.Atan2(a.X, a.Z)+k)
		add(dmath.Asin(k*k), dmath.Acos(k), dmath.WrapAngle(angle*k), dmath.LerpAngle(a.X*k, b.X*k, k))
		add(dmath.Lerp(a.X*k, b.X*k, k), dmath.Clamp(a.X*k, -5, 5)+k)
	}
	hash := fnv.New64a()
	hash.Write(data)
	if got, want := hash.Sum64(), uint64(0x194777d37b3313e9); got != want {
		t.Errorf("hash of all results = %#x, want %#x", got, want)
	}
}

func TestTrigonometryAgreesWithPackageMath(t *testing.T) {
	r := dmath.NewRand(2)
	for i := range 50000 {
		x := r.Range(-1, 1) * math.Pow(10, float64(i%10-3))
		wantNear(t, "Sin", dmath.Sin(x), math.Sin(x), 1e-15)
		wantNear(t, "Cos", dmath.Cos(x), math.Cos(x), 1e-15)
		y := r.Range(-1, 1)
		wantNear(t, "Atan2", dmath.Atan2(y, x), math.Atan2(y, x), 2e-15)
		wantNear(t, "Asin", dmath.Asin(y), math.Asin(y), 1e-13)
		wantNear(t, "Acos", dmath.Acos(y), math.Acos(y), 1e-13)
	}
}

func TestScalarEdgeCases(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for name, c := range map[string]struct{ got, want float64 }{
		"Sin(0)":               {dmath.Sin(0), 0},
		"Cos(0)":               {dmath.Cos(0), 1},
		"Sin(Inf)":             {dmath.Sin(inf), nan},
		"Atan2 at the origin":  {dmath.Atan2(0, 0), 0},
		"Atan2 behind":         {dmath.Atan2(0, -1), math.Pi},
		"Atan2 of infinities":  {dmath.Atan2(-inf, inf), -math.Pi / 4},
		"Atan2 of NaN":         {dmath.Atan2(nan, 1), nan},
		"Acos just over 1":     {dmath.Acos(1 + 1e-15), 0},
		"Asin below -1":        {dmath.Asin(-2), -math.Pi / 2},
		"WrapAngle(π)":         {dmath.WrapAngle(math.Pi), -math.Pi},
		"WrapAngle in range":   {dmath.WrapAngle(0.1), 0.1},
		"WrapAngle(NaN)":       {dmath.WrapAngle(nan), 0},
		"Clamp above":          {dmath.Clamp(3, 1, 2), 2},
		"Clamp(NaN)":           {dmath.Clamp(nan, 1, 2), 1},
		"Lerp reaches its end": {dmath.Lerp(1e9, 0.1, 1), 0.1},
	} {
		if c.got != c.want && (!math.IsNaN(c.got) || !math.IsNaN(c.want)) {
			t.Errorf("%s = %v, want %v", name, c.got, c.want)
		}
	}
	wantNear(t, "WrapAngle after many turns", dmath.WrapAngle(1-20*math.Pi), 1, 1e-13)
	wantNear(t, "LerpAngle across the wrap", dmath.LerpAngle(3, -3, 0.25), 3+(2*math.Pi-6)/4, 1e-15)
}

func TestNormalizeAndClampLen(t *testing.T) {
	for _, size := range []float64{1e-300, 1, 1e300} {
		v := dmath.Vec3{X: 3 * size, Z: -4 * size}
		wantVec(t, "Normalize", v.Normalize(), dmath.Vec3{X: 0.6, Z: -0.8})
	}
	for _, v := range []dmath.Vec3{{}, {X: math.NaN()}, {Y: 1, Z: math.Inf(-1)}} {
		wantVec(t, "Normalize", v.Normalize(), dmath.Vec3{})
		wantVec(t, "ClampLen", v.ClampLen(1), dmath.Vec3{})
	}
	wantVec(t, "ClampLen of a short vector", dmath.Vec3{X: 1}.ClampLen(2), dmath.Vec3{X: 1})
	wantNear(t, "ClampLen of a long vector", dmath.Vec2{X: 3, Y: 4}.ClampLen(2).Dist(dmath.Vec2{X: 1.2, Y: 1.6}), 0, 1e-15)
	if (dmath.Vec2{Y: math.NaN()}).IsFinite() || !(dmath.Vec2{X: 1}).IsFinite() {
		t.Error("Vec2.IsFinite is wrong")
	}
}

func TestRotations(t *testing.T) {
	r := dmath.NewRand(3)
	var identity dmath.Quat
	for range 1000 {
		v, yaw := randomVec(&r), r.Range(-3, 3)
		q, p := dmath.AxisAngle(randomVec(&r), r.Range(-7, 7)), dmath.Yaw(yaw)
		wantVec(t, "forward", p.Rotate(dmath.Vec3{Z: 1}), dmath.Vec3{X: math.Sin(yaw), Z: math.Cos(yaw)})
		wantNear(t, "Yaw", p.Mul(dmath.AxisAngle(dmath.Vec3{X: 1}, 0.5)).Yaw(), yaw, 1e-12)
		wantVec(t, "Mul", q.Mul(p).Rotate(v), q.Rotate(p.Rotate(v)))
		wantVec(t, "Inverse", q.Inverse().Rotate(q.Rotate(v)), v)
		wantVec(t, "zero value", identity.Mul(q).Mul(identity.Inverse()).Rotate(identity.Rotate(v)), q.Rotate(v))
		wantNear(t, "Nlerp the short way", identity.Nlerp(dmath.Yaw(yaw+2*math.Pi), 0.5).Yaw(), yaw/2, 1e-12)
	}
}

func TestRandFollowsTheReferenceSequence(t *testing.T) {
	r := dmath.Rand{1, 2, 3, 4}
	for i, want := range []uint32{11520, 0, 5927040, 70819200, 2031721883, 1637235492} {
		if got := r.Uint32(); got != want {
			t.Fatalf("draw %d = %d, want %d", i, got, want)
		}
	}
}

func TestZeroRandIsUniform(t *testing.T) {
	var r dmath.Rand
	var ints, floats [6]float64
	for range 60000 {
		ints[r.IntN(6)]++
		floats[int(r.Range(2, 8))-2]++
	}
	for i := range ints {
		wantNear(t, "count from IntN", ints[i], 10000, 400)
		wantNear(t, "count from Range", floats[i], 10000, 400)
	}
	if r.IntN(0) != 0 || r.IntN(-5) != 0 || r.Range(2, 2) != 2 {
		t.Error("an empty range does not give its lower end")
	}
}
