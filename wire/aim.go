package wire

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

const (
	maxPitch  = math.MaxInt16
	yawUnit   = 2 * math.Pi / (1 << 16)
	pitchUnit = math.Pi / 2 / maxPitch
)

// Aim is a direction in 32 bits. Y is up, and the zero Aim looks forward, along +Z.
type Aim struct {
	// Yaw turns from +Z towards +X, in 65,536ths of a turn. It is 0 at the poles.
	Yaw uint16
	// Pitch runs from -32,767, straight down, to 32,767, straight up.
	Pitch int16
}

// NewAim returns the Aim nearest to a direction of any length. A zero or
// non-finite direction gives forward.
func NewAim(direction dmath.Vec3) Aim {
	size := max(math.Abs(direction.X), math.Abs(direction.Y), math.Abs(direction.Z))
	if size == 0 || !finite(size) {
		return Aim{}
	}
	// Dividing by the size keeps the squares from overflowing or vanishing.
	x, y, z := direction.X/size, direction.Y/size, direction.Z/size
	level := math.Sqrt(float64(x*x) + float64(z*z))
	return AimFromAngles(dmath.Atan2(x, z), dmath.Atan2(y, level))
}

// AimFromAngles returns the Aim nearest to a yaw and a pitch in radians. Yaw
// wraps, pitch stops at the poles, and a non-finite angle gives forward.
func AimFromAngles(yaw, pitch float64) Aim {
	if !finite(yaw) || !finite(pitch) {
		return Aim{}
	}
	a := Aim{Pitch: int16(min(max(math.Round(pitch/pitchUnit), -maxPitch), maxPitch))}
	if a.Pitch != maxPitch && a.Pitch != -maxPitch {
		a.Yaw = uint16(int32(math.Round(dmath.WrapAngle(yaw) / yawUnit)))
	}
	return a
}

// Angles returns the yaw, from -π up to π, and the pitch, from -π/2 to π/2.
func (a Aim) Angles() (yaw, pitch float64) {
	return float64(float64(int16(a.Yaw)) * yawUnit), float64(float64(max(a.Pitch, -maxPitch)) * pitchUnit)
}

// Direction returns a as a unit vector, which on the level is (sin yaw, 0, cos yaw).
func (a Aim) Direction() dmath.Vec3 {
	yaw, pitch := a.Angles()
	level := dmath.Cos(pitch)
	return dmath.Vec3{X: float64(dmath.Sin(yaw) * level), Y: dmath.Sin(pitch), Z: float64(dmath.Cos(yaw) * level)}
}

// Axis is the position of a stick or a pair of keys, from -127 to 127.
type Axis int8

// NewAxis returns the Axis nearest to v, which is clamped to -1..1. A non-finite v gives 0.
func NewAxis(v float64) Axis {
	if !finite(v) {
		return 0
	}
	return Axis(math.Round(min(max(v, -1), 1) * math.MaxInt8))
}

// Float returns a as a number from -1 to 1.
func (a Axis) Float() float64 { return float64(max(a, -math.MaxInt8)) / math.MaxInt8 }

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
