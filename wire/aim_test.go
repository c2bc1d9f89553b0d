package wire_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

func TestAimSurvivesDecodingAndEncoding(t *testing.T) {
	check := func(a wire.Aim) {
		if byVector, byAngles := wire.NewAim(a.Direction()), wire.AimFromAngles(a.Angles()); byVector != a || byAngles != a {
			t.Fatalf("%v came back as %v and %v", a, byVector, byAngles)
		}
	}
	for i := range 1 << 16 {
		check(wire.Aim{Yaw: uint16(i), Pitch: int16(i*7%65533 - 32766)})
		check(wire.Aim{Yaw: uint16(i), Pitch: 32766})
	}
	check(wire.Aim{Pitch: 32767})
	check(wire.Aim{Pitch: -32767})
}

func TestNewAim(t *testing.T) {
	for _, c := range []struct {
		direction dmath.Vec3
		want      wire.Aim
	}{
		{dmath.Vec3{}, wire.Aim{}},
		{dmath.Vec3{X: 1, Y: math.NaN()}, wire.Aim{}},
		{dmath.Vec3{X: math.Inf(1)}, wire.Aim{}},
		{dmath.Vec3{Z: -1e300}, wire.Aim{Yaw: 32768}},
		{dmath.Vec3{X: -1e-320}, wire.Aim{Yaw: 49152}},
		{dmath.Vec3{X: 1e-9, Y: -1}, wire.Aim{Pitch: -32767}},
	} {
		if got := wire.NewAim(c.direction); got != c.want {
			t.Errorf("NewAim(%v) = %v, want %v", c.direction, got, c.want)
		}
	}
}

func TestAxis(t *testing.T) {
	for i := -127; i <= 127; i++ {
		if a := wire.Axis(i); wire.NewAxis(a.Float()) != a {
			t.Errorf("%d does not survive", a)
		}
	}
	for v, want := range map[float64]wire.Axis{9: 127, -9: -127, 0.5: 64, math.NaN(): 0, math.Inf(1): 0} {
		if got := wire.NewAxis(v); got != want {
			t.Errorf("NewAxis(%v) = %d, want %d", v, got, want)
		}
	}
	if got := wire.Axis(-128).Float(); got != -1 {
		t.Errorf("the lowest byte is %v", got)
	}
}
