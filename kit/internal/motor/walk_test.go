package motor_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

func TestGroundAccelerationIsInstantAndCapped(t *testing.T) {
	c := spawn(t, floor(), vec{})
	c.cruise(1, towards(6, 0))
	c.cruise(1, towards(0, -4))
	c.cruise(1, towards(0, 0))
	c.step(towards(100, 0))
	c.want("speed", c.Velocity.Len(), 18, 0)
}

func TestNonFiniteInputCountsAsZero(t *testing.T) {
	c := spawn(t, floor(), vec{})
	c.wantStill(towards(math.NaN(), 1))
	c.require(c.Pushed(vec{Y: math.Inf(1)}) == c.Body, "no impulse")
	c.step(motor.Intent{Jump: true, JumpBonus: math.NaN()})
	c.step(motor.Intent{GravityBonus: math.Inf(1)})
	c.want("upward speed", c.Velocity.Y, (6.5-14*tick)/(1+0.1*tick), 0.001)
}

func TestSlopesAndStairsAreCrossedAtFullSpeed(t *testing.T) {
	for name, g := range map[string]*geometry{
		"ramp of 10°":    ramp(10),
		"ramp of 45°":    ramp(45),
		"ramp of 60°":    ramp(60),
		"shallow stairs": stairs(30, 0.1, 0.3),
		"usual stairs":   stairs(15, 0.2, 0.28),
		"steep stairs":   stairs(12, 0.25, 0.2),
		"long stairs":    stairs(12, 0.25, 1),
	} {
		for _, v := range []vec{{X: 1.5}, {X: 4}, {X: 6}, {X: 4, Z: 2}} {
			t.Run(fmt.Sprint(name, v), func(t *testing.T) {
				c := spawn(t, g, vec{Z: -5})
				ticks := int(20 / v.X / tick)
				c.cruise(ticks, motor.Intent{Velocity: v})
				c.want("height at the top", c.Position.Y, 3, 0.001)
				c.cruise(ticks, motor.Intent{Velocity: v.Scale(-1)})
				c.want("height at the bottom", c.Position.Y, 0, 0.001)
			})
		}
	}
}

func TestTopSpeedHoldsUpRampsAndStairs(t *testing.T) {
	for _, g := range []*geometry{ramp(30), ramp(60), stairs(15, 0.2, 0.28)} {
		c := spawn(t, g, vec{})
		c.cruise(20, towards(18, 0))
		c.want("height", c.Position.Y, 3, 0.001)
	}
}

func TestStepRules(t *testing.T) {
	for name, test := range map[string]struct {
		level  *geometry
		climbs bool
	}{
		"step at the limit":     {stairs(1, 0.25, 1), true},
		"step over the limit":   {stairs(1, 0.26, 1), false},
		"tread at the limit":    {stairs(4, 0.25, 0.1), true},
		"tread under the limit": {stairs(4, 0.25, 0.08), false},
		"slope over the limit":  {ramp(61), false},
		"low steep bank":        {profile(-50, 0, 1, 0, 1.08, 0.24, 50, 0.24), true},
		"high steep bank":       {profile(-50, 0, 1, 0, 1.1, 0.3, 50, 0.3), false},
		"step without headroom": {stairs(1, 0.25, 1).profile(-5, 1.7, 5, 1.7), false},
		"step with headroom":    {stairs(1, 0.25, 1).profile(-5, 1.86, 5, 1.86), true},
	} {
		for _, speed := range []float64{1, 4, 18} {
			t.Run(fmt.Sprint(name, speed), func(t *testing.T) {
				c := spawn(t, test.level, vec{})
				c.run(60, towards(speed, 0))
				c.require(c.Grounded && (c.Position.X > 1.5) == test.climbs, fmt.Sprint("climbs = ", test.climbs))
				c.require(test.climbs || c.Position.X < 1, "to stay before the obstacle")
			})
		}
	}
}

func TestDropsOfMoreThanAStepAreFalls(t *testing.T) {
	c := spawn(t, stairs(1, 0.4, 1), vec{X: 2, Y: 0.4})
	fell := false
	for range 30 {
		c.step(towards(-4, 0))
		fell = fell || !c.Grounded
	}
	c.require(fell && c.Grounded && c.Position.Y == 0, "a fall to the floor")
}

func TestStandingBodyNeverChanges(t *testing.T) {
	r := dmath.NewRand(1)
	for _, g := range []*geometry{ramp(7), ramp(33), ramp(60), stairs(15, 0.2, 0.28), stairs(1, 0.1234, 1)} {
		c := spawn(t, g, vec{})
		for range 100 {
			c.step(towards(r.Range(0, 3), r.Range(-2, 2)))
			c.step(motor.Intent{})
			c.wantStill(motor.Intent{})
		}
	}
}

func TestLedgeOverhang(t *testing.T) {
	for _, overhang := range []float64{0.3, 0.1} {
		c := spawn(t, ledge(), vec{X: 0.9})
		c.config.Overhang = overhang
		furthest := 0.0
		for c.Grounded {
			furthest = c.Position.X - 1
			c.step(towards(0.15, 0))
		}
		c.want("overhang", furthest, overhang, 0.01)
		c.run(90, motor.Intent{})
		c.want("height after the fall", c.Position.Y, -20, 0)
	}
}

func TestShortOverhangStillClimbsStairs(t *testing.T) {
	c := spawn(t, stairs(12, 0.25, 0.3), vec{})
	c.config.Overhang = 0.1
	c.cruise(60, towards(4, 0))
	c.want("height", c.Position.Y, 3, 0.001)
}

func TestSlidesAlongWallsWithoutCatchingOnSeams(t *testing.T) {
	for name, g := range map[string]*geometry{
		"upright":     floor().profile(1, 0, 1, 1, 1, 5),
		"steep":       ramp(70),
		"overhanging": floor().profile(2, 0, 0, 3),
		"high kerb":   stairs(1, 0.28, 1),
	} {
		t.Run(name, func(t *testing.T) {
			c := spawn(t, g, vec{})
			c.run(30, towards(3, 0))
			x := c.Position.X
			c.run(90, towards(3, 3))
			c.want("distance along the wall", c.Position.Z, 9, 0.05)
			c.want("distance into the wall", c.Position.X, x, 0.002)
			c.want("height", c.Position.Y, 0, 0.001)
		})
	}
}

func TestCornersStopTheBodyDead(t *testing.T) {
	for _, halfWidth := range []float64{0.3, 2, 5, 20} {
		tip := vec{X: 4}
		c := spawn(t, floor().wall(tip, vec{X: -1, Z: halfWidth}).wall(tip, vec{X: -1, Z: -halfWidth}), vec{X: -2, Z: 0.1})
		c.run(90, towards(6, 0.1))
		c.wantStill(towards(6, 0.1))
		c.want("speed", c.Velocity.Len(), 0, 0)
		c.cruise(10, towards(-4, 0))
	}
}

func TestMoveStopsAfterMaxSlides(t *testing.T) {
	c := spawn(t, floor().profile(1, 0, 1, 5), vec{X: 0.6})
	c.config.MaxSlides = 1
	c.step(towards(6, 6))
	c.want("distance along the wall", c.Position.Z, 0.1, 0.001)
}

func TestLowTunnelNeedsACrouch(t *testing.T) {
	c := spawn(t, floor().profile(1, 3, 1, 0.85, 4, 0.85, 4, 3), vec{})
	c.run(30, towards(4, 0))
	c.want("where a standing body stops", c.Position.X, 0.7, 0.001)
	c.cruise(20, motor.Intent{Velocity: vec{X: 2}, Crouch: true})
	c.cruise(20, towards(2, 0))
	c.require(c.Crouched, "a crouch without headroom")
	c.cruise(20, towards(2, 0))
	c.require(!c.Crouched, "to stand up outside")
}

func TestValidateNamesTheField(t *testing.T) {
	config := motor.DefaultConfig()
	if err := config.Validate(); err != nil {
		t.Fatal(err)
	}
	config.CrouchHeight = 0.5
	if err := config.Validate(); err == nil || !strings.Contains(err.Error(), "CrouchHeight") {
		t.Errorf("a capsule shorter than it is wide gave %v", err)
	}
}

func TestRidgesAreClimbedAtFullSpeed(t *testing.T) {
	for _, rise := range []float64{0.02, 0.3, 1} {
		for _, fall := range []float64{0.05, 1, 5} {
			var g geometry
			foot, top := vec{}, vec{X: 20, Y: 20 * rise}
			g.triangle(foot, top, vec{X: 10, Y: 10*rise - fall, Z: 2})
			g.triangle(foot, top, vec{X: 10, Y: 10*rise - fall, Z: -2})
			c := spawn(t, &g, vec{X: 2, Y: 2*rise + 0.15})
			c.cruise(60, towards(6, 0))
		}
	}
}

func TestClimbsWhileLeaningOnASideWall(t *testing.T) {
	for _, g := range []*geometry{ramp(50), stairs(15, 0.2, 0.28), stairs(12, 0.25, 0.2)} {
		c := spawn(t, g.wall(vec{X: -5, Z: 0.3}, vec{X: 20, Z: 0.3}), vec{})
		c.run(45, towards(5, 3))
		c.want("distance", c.Position.X, 7.5, 0.03)
		c.want("height", c.Position.Y, 3, 0.001)
	}
}

func TestCrouchesThroughATunnelThatRisesAndFalls(t *testing.T) {
	g := profile(-5, 0, 1, 0, 3, 0.6, 5, 0.6, 7, 0, 20, 0).profile(1, 0.86, 3, 1.46, 5, 1.46, 7, 0.86, 8, 0.86)
	c := spawn(t, g, vec{})
	c.cruise(140, motor.Intent{Velocity: vec{X: 2}, Crouch: true})
}

func TestClimbsStairsMadeOfOverlappingSlabs(t *testing.T) {
	g := floor()
	for i := range 12 {
		x, y := 1+float64(i)*0.3, float64(i+1)*0.25
		g.profile(x, 0, x, y, 20, y)
	}
	c := spawn(t, g, vec{})
	c.cruise(45, towards(6, 0))
	c.want("height", c.Position.Y, 3, 0.001)
}
