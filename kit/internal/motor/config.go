package motor

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// Config holds the measures of movement, in metres, seconds and radians.
type Config struct {
	// TickSeconds is the length of one step.
	TickSeconds float64

	// Radius, Height and CrouchHeight size the capsule.
	Radius, Height, CrouchHeight float64

	// MaxSpeed caps the wished speed. It does not cap falls or impulses.
	MaxSpeed float64
	// MaxSlope is the angle of the steepest walkable ground.
	MaxSlope float64
	// StepHeight is the highest step that is walked up or down, and MinTread the
	// depth that a step needs to be stood on.
	StepHeight, MinTread float64
	// Overhang is how far the capsule's axis may stand beyond a ledge. More than
	// Radius has no further effect.
	Overhang float64
	// MaxSlides is the number of collisions after which a tick's move stops.
	MaxSlides int

	// Gravity is the downward acceleration, and CrouchGravity its factor while
	// crouched.
	Gravity, CrouchGravity float64
	// AirAcceleration steers an airborne body, up to a speed of AirSpeed.
	AirAcceleration, AirSpeed float64
	// Drag divides airborne velocity by 1 + Drag·TickSeconds in each tick.
	Drag float64

	// JumpSpeed is the speed at which a jump leaves the ground.
	JumpSpeed float64
	// JumpBuffer is how long a press of jump waits for ground, and LedgeGrace how
	// long after leaving the ground a jump is still allowed. Both are rounded up
	// to whole ticks, at most 255.
	JumpBuffer, LedgeGrace float64
}

// DefaultConfig returns the measures of a person, at 30 ticks a second.
func DefaultConfig() Config {
	return Config{
		TickSeconds: 1.0 / 30,
		Radius:      0.3, Height: 1.6, CrouchHeight: 0.8,
		MaxSpeed:   18,
		MaxSlope:   math.Pi / 3,
		StepHeight: 0.25, MinTread: 0.1,
		Overhang:  0.3,
		MaxSlides: 5,
		Gravity:   14, CrouchGravity: 1.5,
		AirAcceleration: 2.5, AirSpeed: 4,
		Drag:       0.1,
		JumpSpeed:  6.5,
		JumpBuffer: 0.1, LedgeGrace: 0.1,
	}
}

// Validate returns an error that names the first field out of range, or nil.
func (c *Config) Validate() error {
	const large = 1000
	for _, field := range []struct {
		name          string
		value, lo, hi float64
	}{
		{"TickSeconds", c.TickSeconds, 0.001, 1},
		{"Radius", c.Radius, 0.05, large},
		{"Height", c.Height, 2 * c.Radius, large},
		{"CrouchHeight", c.CrouchHeight, 2 * c.Radius, c.Height},
		{"MaxSpeed", c.MaxSpeed, 0, terminalSpeed},
		{"MaxSlope", c.MaxSlope, 0, 1.5},
		{"StepHeight", c.StepHeight, 0, c.Height},
		{"MinTread", c.MinTread, 0, large},
		{"Overhang", c.Overhang, 0, large},
		{"MaxSlides", float64(c.MaxSlides), 1, 16},
		{"Gravity", c.Gravity, 0, large},
		{"CrouchGravity", c.CrouchGravity, 0, large},
		{"AirAcceleration", c.AirAcceleration, 0, large},
		{"AirSpeed", c.AirSpeed, 0, terminalSpeed},
		{"Drag", c.Drag, 0, large},
		{"JumpSpeed", c.JumpSpeed, 0, terminalSpeed},
		{"JumpBuffer", c.JumpBuffer, 0, math.MaxUint8 * c.TickSeconds},
		{"LedgeGrace", c.LedgeGrace, 0, math.MaxUint8 * c.TickSeconds},
	} {
		if !(field.value >= field.lo && field.value <= field.hi) {
			return fmt.Errorf("movement: %s is %g, but must be from %g to %g", field.name, field.value, field.lo, field.hi)
		}
	}
	return nil
}

// HeightOf returns the height of the body's capsule.
func (c *Config) HeightOf(b Body) float64 {
	if b.Crouched {
		return c.CrouchHeight
	}
	return c.Height
}

// Capsule returns the space that the body takes up.
func (c *Config) Capsule(b Body) collide.Shape {
	return c.capsule(b, c.Radius)
}

// capsule returns a capsule with the body's axis and any radius.
func (c *Config) capsule(b Body, radius float64) collide.Shape {
	return collide.Capsule(b.Position.Add(up(c.Radius)), b.Position.Add(up(c.HeightOf(b)-c.Radius)), radius)
}

// ticks rounds a duration up to whole ticks, ignoring the error of the division.
func (c *Config) ticks(seconds float64) uint8 {
	return uint8(dmath.Clamp(math.Ceil(seconds/c.TickSeconds-1e-9), 0, math.MaxUint8))
}
