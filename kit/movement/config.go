package movement

import (
	"fmt"
	"math"

	"github.com/foretick/foretick/kit/internal/motor"
)

// Config holds the measures of one sort of character. Start from [DefaultConfig].
type Config struct {
	// RunSpeed, SprintSpeed and CrouchSpeed are speeds over the ground, and
	// WalkSpeed is that at which [Mover.Steer] strolls.
	RunSpeed, SprintSpeed, CrouchSpeed, WalkSpeed float64
	// MaxSpeed caps them after scaling. It does not cap falls or impulses.
	MaxSpeed float64
	// SprintCost is the stamina for a second of sprinting, and JumpCost for a jump.
	SprintCost, JumpCost float64
	// FaceTravel turns the body the way that it is asked to go, not to its aim.
	FaceTravel bool

	// Radius, Height and CrouchHeight size the capsule.
	Radius, Height, CrouchHeight float64
	// AimDrop is how far below the top of the capsule the aim starts.
	AimDrop float64

	// MaxSlope is the angle of the steepest walkable ground.
	MaxSlope float64
	// StepHeight is the highest step that is walked up or down, and MinTread the
	// depth that a step needs to be stood on.
	StepHeight, MinTread float64
	// Overhang is how far the capsule's axis may stand beyond a ledge.
	Overhang float64
	// MaxSlides is the number of collisions after which a tick's move stops.
	MaxSlides int

	// Gravity is the downward acceleration, and CrouchGravity its factor while
	// crouched.
	Gravity, CrouchGravity float64
	// AirAcceleration steers an airborne character, up to a speed of AirSpeed.
	AirAcceleration, AirSpeed float64
	// Drag divides airborne velocity by 1 + Drag·dt in each tick.
	Drag float64

	// JumpSpeed is the speed at which a jump leaves the ground.
	JumpSpeed float64
	// JumpBuffer is how long a press of jump waits for ground, and LedgeGrace how
	// long after leaving the ground a jump is still allowed.
	JumpBuffer, LedgeGrace float64

	// Obstacles, if set, adds solids to those of the level.
	Obstacles Obstacles
}

// DefaultConfig returns the measures of a person.
func DefaultConfig() Config {
	d := motor.DefaultConfig()
	return Config{
		RunSpeed: 4, SprintSpeed: 6, CrouchSpeed: 2, WalkSpeed: 1.5, MaxSpeed: d.MaxSpeed,
		SprintCost: 5, JumpCost: 5,
		Radius: d.Radius, Height: d.Height, CrouchHeight: d.CrouchHeight, AimDrop: 0.15,
		MaxSlope: d.MaxSlope, StepHeight: d.StepHeight, MinTread: d.MinTread,
		Overhang: d.Overhang, MaxSlides: d.MaxSlides,
		Gravity: d.Gravity, CrouchGravity: d.CrouchGravity,
		AirAcceleration: d.AirAcceleration, AirSpeed: d.AirSpeed, Drag: d.Drag,
		JumpSpeed: d.JumpSpeed, JumpBuffer: d.JumpBuffer, LedgeGrace: d.LedgeGrace,
	}
}

func (c *Config) motor(dt float64) motor.Config {
	return motor.Config{
		TickSeconds: dt, MaxSpeed: c.MaxSpeed,
		Radius: c.Radius, Height: c.Height, CrouchHeight: c.CrouchHeight,
		MaxSlope: c.MaxSlope, StepHeight: c.StepHeight, MinTread: c.MinTread,
		Overhang: c.Overhang, MaxSlides: c.MaxSlides,
		Gravity: c.Gravity, CrouchGravity: c.CrouchGravity,
		AirAcceleration: c.AirAcceleration, AirSpeed: c.AirSpeed, Drag: c.Drag,
		JumpSpeed: c.JumpSpeed, JumpBuffer: c.JumpBuffer, LedgeGrace: c.LedgeGrace,
	}
}

func (c *Config) check() error {
	const shortestTick = 1.0 / 128 // at which the jump timers hold the least time
	measures := c.motor(shortestTick)
	if err := measures.Validate(); err != nil {
		return err
	}
	for _, field := range []struct {
		name        string
		value, most float64
	}{
		{"RunSpeed", c.RunSpeed, c.MaxSpeed},
		{"SprintSpeed", c.SprintSpeed, c.MaxSpeed},
		{"CrouchSpeed", c.CrouchSpeed, c.MaxSpeed},
		{"WalkSpeed", c.WalkSpeed, c.RunSpeed},
		{"SprintCost", c.SprintCost, math.MaxFloat64},
		{"JumpCost", c.JumpCost, math.MaxFloat64},
		{"AimDrop", c.AimDrop, c.CrouchHeight},
	} {
		if !(field.value >= 0 && field.value <= field.most) {
			return fmt.Errorf("movement: %s is %g, but must be from 0 to %g", field.name, field.value, field.most)
		}
	}
	return nil
}
