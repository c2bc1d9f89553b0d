package motor_test

import (
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

func TestPlaceProbesTheGround(t *testing.T) {
	for _, y := range []float64{0.2, 0, -0.1, -0.7} {
		c := spawn(t, floor(), vec{X: 0.5, Y: y})
		c.require(c.Grounded && c.Position == vec{X: 0.5}, "to stand on the floor")
		c.wantStill(motor.Intent{})
	}
	c := spawn(t, floor(), vec{Y: 0.375})
	c.require(!c.Grounded && c.Position.Y == 0.375, "to stay in the air")
}

func TestPlaceLeavesWallsAndDucksUnderCeilings(t *testing.T) {
	c := spawn(t, floor().profile(1, 0, 1, 5), vec{X: 0.95})
	c.require(c.Position.Dist(vec{X: 0.7}) < 0.001 && !c.Crouched, "to stand beside the wall")
	for _, ceiling := range []float64{0.85, 1.2, 1.5} {
		c = spawn(t, floor().profile(-5, ceiling, 5, ceiling), vec{})
		c.require(c.Position == vec{} && c.Crouched && c.Grounded, "to crouch on the floor")
		c.wantStill(motor.Intent{})
	}
}

func TestDepthAndPassedThrough(t *testing.T) {
	c := spawn(t, floor(), vec{})
	c.want("depth", motor.Depth(&c.config, c.world, motor.Body{Position: vec{Y: -0.1}}), 0.1, 1e-9)
	c.require(motor.PassedThrough(&c.config, c.world.Mesh, vec{}, vec{Y: -2}), "a drop through the floor to be noticed")
}

// withPlatform returns a character that stands at the origin near a platform.
func withPlatform(t *testing.T, g *geometry, center, half vec) (*character, *motor.Platform) {
	platforms := []motor.Platform{{ID: 7, Center: center, Half: half}}
	return spawnIn(t, motor.World{Mesh: g.mesh(t), Platforms: platforms}, vec{}), &platforms[0]
}

func TestStepsOntoATurnedPlatformAndOff(t *testing.T) {
	c, platform := withPlatform(t, floor(), vec{X: 3}, vec{X: 1, Y: 0.2, Z: 1})
	platform.Rotation = dmath.Yaw(0.5)
	c.cruise(22, towards(4, 0))
	c.require(c.Platform == 7, "to stand on the platform")
	c.want("height", c.Position.Y, 0.2, 0.001)
	c.cruise(22, towards(4, 0))
	c.require(c.Platform == 0 && c.Position.Y == 0, "to be back on the floor")
}

func TestFollowsALiftUpAndDown(t *testing.T) {
	c, lift := withPlatform(t, new(geometry), vec{Y: -0.25}, vec{X: 1, Y: 0.25, Z: 1})
	for _, speed := range []float64{4, -4} {
		for range 30 {
			lift.Center.Y += speed * tick
			c.step(motor.Intent{})
			c.require(c.Grounded && c.Platform == 7, "to stay on the lift")
			c.want("height", c.Position.Y, lift.Center.Y+0.25, 0.001)
		}
	}
}

func TestPlatformShovesButNeverThroughAWall(t *testing.T) {
	c, ram := withPlatform(t, floor().profile(2, 0, 2, 5), vec{X: -2, Y: 1}, vec{X: 1, Y: 1, Z: 3})
	for range 15 {
		ram.Center.X += 4 * tick
		c.step(motor.Intent{})
	}
	c.want("position before the ram", c.Position.X, 1.3, 0.001)
	c.maxDepth = 2
	for range 45 {
		ram.Center.X += 4 * tick
		c.step(towards(4, 0))
		c.want("depth in the mesh", motor.Depth(&c.config, motor.World{Mesh: c.world.Mesh}, c.Body), 0, 0.005)
	}
}

func TestDescendingLiftForcesACrouchButNeverThroughTheFloor(t *testing.T) {
	c, lift := withPlatform(t, floor(), vec{Y: 2.25}, vec{X: 2, Y: 0.25, Z: 2})
	for range 8 {
		lift.Center.Y -= 4 * tick
		c.step(motor.Intent{})
	}
	c.require(c.Crouched && c.Position == vec{}, "to crouch")
	c.maxDepth = 1
	for range 20 {
		lift.Center.Y -= 4 * tick
		c.step(motor.Intent{})
		c.require(c.Position.Y >= 0, "to stay above the floor")
	}
	c.require(!c.Crouched && c.Grounded, "to stand again")
}
