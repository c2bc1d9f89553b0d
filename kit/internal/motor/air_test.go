package motor_test

import (
	"testing"

	"github.com/foretick/foretick/kit/internal/motor"
)

const drag = 1 + 0.1*tick

func press() motor.Intent { return motor.Intent{Jump: true} }

func TestGravityAndDrag(t *testing.T) {
	for name, test := range map[string]struct {
		intent motor.Intent
		wantY  float64
	}{
		"standing":     {motor.Intent{}, -1 - 14*tick},
		"crouched":     {motor.Intent{Crouch: true}, -1 - 21*tick},
		"half gravity": {motor.Intent{GravityBonus: -0.5}, -1 - 7*tick},
		"hovering":     {motor.Intent{Hover: true}, 0},
	} {
		c := spawnIn(t, motor.World{}, vec{})
		c.Velocity = vec{X: 10, Y: -1}
		c.step(test.intent)
		c.want(name+" velocity error", c.Velocity.Dist(vec{X: 10, Y: test.wantY}.Scale(1/drag)), 0, 0.001)
		c.want(name+" height", c.Position.Y, test.wantY/drag*tick, 0.001)
	}
}

func TestAirControl(t *testing.T) {
	c := spawnIn(t, motor.World{}, vec{})
	c.step(towards(6, 0))
	c.want("speed after a tick", c.Velocity.X, 2.5*tick/drag, 0.001)
	c.run(90, towards(6, 0))
	c.want("steerable speed", c.Velocity.X, 4/drag, 0.001)
	c.Velocity.X = 10
	c.step(towards(6, 0))
	c.want("excess speed", c.Velocity.X, 10/drag, 0.001)
}

func TestJumpRisesAndLands(t *testing.T) {
	c := spawn(t, floor(), vec{})
	c.require(c.step(press()).Jumped && c.Velocity.Y == 6.5, "a jump at 6.5 m/s")
	apex := 0.0
	for range 30 {
		c.require(!c.step(motor.Intent{Jump: c.Position.Y > 1}).Jumped, "no jump in the air")
		apex = max(apex, c.Position.Y)
	}
	c.want("apex", apex, 1.57, 0.03)
	c.require(c.Grounded && c.Position.Y == 0, "to land")
	c.step(motor.Intent{Jump: true, JumpBonus: 1})
	c.want("doubled jump speed", c.Velocity.Y, 13, 0)
}

func TestRefusedJumpIsBufferedForThreeTicks(t *testing.T) {
	for wait := 1; wait <= 5; wait++ {
		c := spawn(t, floor(), vec{})
		c.require(!c.step(motor.Intent{Jump: true, RefuseJump: true}).Jumped, "a refusal")
		c.run(wait-1, motor.Intent{RefuseJump: true})
		c.require(c.step(motor.Intent{}).Jumped == (wait <= 3), "a press to last three ticks")
	}
}

func TestPressBeforeLandingJumpsOnLanding(t *testing.T) {
	c := spawn(t, floor(), vec{Y: 0.6})
	c.Velocity.Y = -10
	c.require(!c.step(press()).Jumped && !c.step(motor.Intent{}).Jumped && c.Grounded, "to land first")
	c.require(c.step(motor.Intent{}).Jumped, "the buffered jump")
}

func TestLedgeGraceAllowsOneJump(t *testing.T) {
	for wait := 1; wait <= 5; wait++ {
		c := spawn(t, ledge(), vec{})
		for c.Grounded {
			c.step(towards(4, 0))
		}
		c.run(wait-1, motor.Intent{})
		c.require(c.step(press()).Jumped == (wait <= 3), "grace to last three ticks")
		c.require(!c.step(press()).Jumped, "no second jump")
	}
}

func TestCeilingEndsTheRise(t *testing.T) {
	c := spawn(t, floor().profile(-5, 2, 5, 2), vec{})
	c.step(motor.Intent{Jump: true, Velocity: vec{X: 4}})
	c.step(motor.Intent{})
	c.want("height", c.Position.Y, 0.4, 0.001)
	c.want("upward speed", c.Velocity.Y, 0, 0)
	c.want("forward speed", c.Velocity.X, 4/drag, 0.001)
}

func TestJumpFromSteepGroundFollowsItsNormal(t *testing.T) {
	c := spawn(t, ramp(70), vec{X: 1.6, Y: 2.5})
	var outcome motor.Outcome
	for outcome.Normal == (vec{}) {
		outcome = c.step(motor.Intent{})
	}
	normal, sliding := vec{X: -tan(70), Y: 1}.Normalize(), c.Velocity.X/drag
	c.require(!c.Grounded && outcome.Normal.Dist(normal) < 1e-9, "to slide on the slope")
	c.require(c.step(press()).Jumped, "a jump")
	c.want("launch error", c.Velocity.Dist(normal.Scale(6.5).Add(vec{X: sliding})), 0, 0.002)
}

func TestAirSteeringCannotClimbSteepSlopes(t *testing.T) {
	for _, intent := range []motor.Intent{towards(6, 0), {Velocity: vec{X: 6}, GravityBonus: -0.99}} {
		c := spawn(t, ramp(62), vec{X: 1, Y: 1.5})
		c.Velocity.X = 10
		for range 60 {
			height := c.Position.Y
			c.step(intent)
			c.require(c.Position.Y <= height+0.001, "never to rise")
		}
	}
}

func TestSteepGullyHoldsTheBodyButCanBeLeft(t *testing.T) {
	c := spawn(t, profile(-1, 3, 0, 0, 1, 3), vec{X: 0.2, Y: 3})
	c.run(60, motor.Intent{})
	c.wantStill(motor.Intent{})
	c.run(30, towards(0, 4))
	c.require(c.Position.Z > 1, "to move along the crease")
	c.require(c.step(press()).Jumped && c.Velocity.Y > 6, "a jump")
}

func TestImpulseThrowsTheBody(t *testing.T) {
	c := spawn(t, floor(), vec{})
	c.Body = c.Pushed(vec{X: 25, Y: 3})
	c.require(!c.step(press()).Jumped, "no grace after an impulse")
	c.want("speed", c.Velocity.X, 25/drag, 0.001)
	c.run(30, motor.Intent{})
	c.require(c.Grounded && c.Position.X > 8 && c.Velocity == vec{}, "to land far off and stop")
}
