package motor_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

// block adds a closed box that stands on the floor, with its faces turned outwards.
func (g *geometry) block(width, height, depth float64) *geometry {
	x, z, top := width/2, depth/2, vec{Y: height}
	base := [...]vec{{X: -x, Z: -z}, {X: -x, Z: z}, {X: x, Z: z}, {X: x, Z: -z}}
	for i, a := range base {
		b := base[(i+1)%4]
		g.quad(a, b, b.Add(top), a.Add(top))
	}
	g.quad(base[0].Add(top), base[1].Add(top), base[2].Add(top), base[3].Add(top))
	return g
}

func TestPlaceLeavesThickWallsAndPosts(t *testing.T) {
	for _, size := range []vec{{X: 0.1, Z: 10}, {X: 0.3, Z: 10}, {X: 0.55, Z: 10}, {X: 1, Z: 10}, {X: 0.2, Z: 0.2}, {X: 0.5, Z: 0.5}, {X: 1.5, Z: 1.5}} {
		world := motor.World{Mesh: floor().block(size.X, 3, size.Z).mesh(t)}
		solid := collide.Box(vec{Y: 1.5}, vec{X: size.X / 2, Y: 1.5, Z: size.Z / 2}, dmath.Quat{})
		for _, share := range []float64{0, 0.1, -0.3, 0.45} {
			c := spawnIn(t, world, vec{X: share * size.X, Z: share * size.X / 2})
			contact, _ := collide.Penetration(c.config.Capsule(c.Body), solid)
			if contact.Depth > 0.005 || !c.Grounded || c.Crouched || c.Position.Len() > size.X/2+0.75 {
				t.Errorf("placed at %v of a block of %v: %+v, %.2f m deep", share, size, c.Body, contact.Depth)
			}
		}
	}
}

func TestPlaceLeavesAnOuterWallOnTheSideThatHasGround(t *testing.T) {
	c := spawn(t, profile(-50, 0, 0.15, 0).block(0.3, 3, 10), vec{X: 0.02})
	c.require(c.Grounded && c.Position.X < -0.44, "to stand inside the level")
}

func TestPlaceStaysInARoomWhoseFacesAreTurnedOutwards(t *testing.T) {
	c := spawn(t, floor().block(4, 3, 4), vec{})
	c.require(c.Position == vec{}, "to stay")
}

// passage is a tunnel that descends from a landing at x = 0, 3 m up, with some
// room over the head of a standing body. Its roof starts at x = from.
func passage(degrees, headroom, from float64) *geometry {
	c, grade := motor.DefaultConfig(), tan(degrees)
	roof := 3 + c.Height + 2*c.Radius*(1/dmath.Cos(dmath.Atan2(grade, 1))-1) + headroom
	end := 3 / grade
	return profile(-50, 3, 0, 3, end, 0, 50, 0).profile(from, roof-from*grade, end-0.5, roof-(end-0.5)*grade)
}

func TestALowRampIsWalkedBothWays(t *testing.T) {
	for _, degrees := range []float64{20, 45, 55} {
		for _, headroom := range []float64{0.02, 0.05, 0.2} {
			for _, from := range []float64{-1, 0, 0.3} {
				world := motor.World{Mesh: passage(degrees, headroom, from).mesh(t)}
				for _, speed := range []float64{1.5, 4, 12} {
					t.Run(fmt.Sprint(degrees, headroom, from, speed), func(t *testing.T) {
						c, ticks := spawnIn(t, world, vec{X: -2.03, Y: 3, Z: 0.5}), int((3/tan(degrees)+4)/speed/tick)+10
						c.run(ticks, towards(speed, 0))
						c.require(c.Position.Y == 0 && !c.Crouched, "to have walked down")
						c.run(ticks, towards(-speed, 0))
						c.require(c.Position.Y == 3 && !c.Crouched, "to have walked up")
					})
				}
			}
		}
	}
}

func TestALowStaircaseIsWalkedBothWays(t *testing.T) {
	const steps, rise = 15, 0.2
	for _, degrees := range []float64{30, 45, 55} {
		tread := rise / tan(degrees)
		end := 1 + steps*tread
		roof := rise + 1.6 + 0.6*(1/dmath.Cos(degrees*math.Pi/180)-1) + 0.05
		world := motor.World{Mesh: stairs(steps, rise, tread).profile(-5, roof-rise, 1-tread, roof-rise, end-tread, roof+2.8, 20, roof+2.8).mesh(t)}
		for _, speed := range []float64{1.5, 4, 6} {
			c, ticks := spawnIn(t, world, vec{X: -1, Z: 0.5}), int(1.5*(end+2)/speed/tick)
			c.run(ticks, towards(speed, 0))
			c.require(c.Position.X > end && !c.Crouched, fmt.Sprint("to have climbed ", degrees, "° at ", speed))
			c.place(vec{X: end + 1, Y: 3, Z: 0.5})
			c.run(ticks, towards(-speed, 0))
			c.require(c.Position.X < 0.5 && !c.Crouched, fmt.Sprint("to have descended ", degrees, "° at ", speed))
		}
	}
}

func TestShortStridesGetOverTheCrestOfALowRamp(t *testing.T) {
	g, turn, shift := passage(45, 0.05, -1), dmath.Yaw(0.7), vec{X: 4000.3, Z: -77.7}
	for i, v := range g.vertices {
		g.vertices[i] = level.Snap(turn.Rotate(v).Add(shift))
	}
	world := motor.World{Mesh: g.mesh(t)}
	for i := range 20 {
		c := spawnIn(t, world, turn.Rotate(vec{X: -2 + float64(i)/20, Y: 3, Z: 0.5}).Add(shift))
		c.config.TickSeconds = 1.0 / 128
		c.run(300, motor.Intent{Velocity: turn.Rotate(vec{X: 1.5})})
		c.require(c.Position.Y < 2 && c.Grounded, "to be on the way down")
	}
}
