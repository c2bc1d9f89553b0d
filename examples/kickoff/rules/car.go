package rules

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics"
	"github.com/foretick/foretick/wire"
)

// Car is driven by a player, or by the server until one takes it over.
//
//foretick:gen
type Car struct {
	physics.Body
	// Seat numbers the cars of a match. Those with even seats defend the goal at -z.
	Seat uint8
	// Steer and Boosting are for the page to draw.
	Steer    wire.Axis
	Boosting bool
}

// Input is the keys that a driver holds. Steer is positive to the left.
//
//foretick:gen
type Input struct {
	Throttle, Steer wire.Axis
	Boost           bool
	Jump            bool `foretick:"once"`
}

// Model is the same for every car.
func (*Car) Model() *physics.Model { return carModel }

// Attacks returns the sign of z at the goal that the car shoots at.
func (c *Car) Attacks() float64 { return 1 - float64(2*(c.Seat%2)) }

const (
	carMass                = 300.0
	topSpeed, boostSpeed   = 16.0, 24.0
	boostThrust, jumpSpeed = 12.0, 6.0
	startLine              = 20.25
)

var carModel = physics.MustModel(physics.Spec{
	Shape: physics.Box(vec{X: 0.85, Y: 0.35, Z: 1.5}),
	Mass:  carMass, Ballast: vec{Y: -0.2}, Friction: 0.2, SpinDrag: 1,
	Vehicle: &physics.Vehicle{
		Wheels:    []physics.Wheel{wheel(1, 1), wheel(-1, 1), wheel(1, -1), wheel(-1, -1)},
		Frequency: 2.5, Grip: 2.2, TopSpeed: topSpeed, Acceleration: 12, Braking: 20, Coasting: 3,
	},
})

func wheel(side, end float64) physics.Wheel {
	return physics.Wheel{Mount: vec{X: 0.75 * side, Y: -0.15, Z: end}, Radius: 0.35, Travel: 0.15, Steer: max(0.5*end, 0), Driven: true}
}

// start returns where a seat's car waits for the kickoff.
func (c *Car) start() (dmath.Vec3, dmath.Quat) {
	place := int(c.Seat) / 2 // 0 is in the middle, then left and right by turns
	across := float64((place + 1) / 2 * (place%2*2 - 1))
	return vec{X: across * 4.5, Y: 0.61, Z: -startLine * c.Attacks()}, dmath.Yaw((1 - c.Attacks()) * math.Pi / 2)
}

func drive(_ foretick.Step, c *Car, in *Input) {
	forward, up := c.Rotation.Rotate(vec{Z: 1}), c.Rotation.Rotate(vec{Y: 1})
	speed := c.Velocity.Dot(forward)
	// The lock narrows with speed, so that a held key does not spin the car.
	controls := physics.Controls{Throttle: in.Throttle.Float(), Steer: in.Steer.Float() / (1 + speed*speed/250)}
	if speed*controls.Throttle < -1 {
		controls.Brake = 1
	}
	if in.Boost && speed < boostSpeed {
		c.ApplyForce(forward.Scale(boostThrust * carMass))
		if speed > topSpeed {
			controls.Throttle = 0 // or the engine would hold it back
		}
	}
	c.Drive(controls)
	c.Steer, c.Boosting = in.Steer, in.Boost

	if in.Jump && c.Wheels != 0 {
		c.ApplyImpulse(up.Scale(jumpSpeed * carMass))
	}
	if c.Wheels == 0 && up.Y < 0.95 {
		c.rightItself(forward, up)
	}
}

// rightItself turns a car back towards its wheels, in the air or on its roof.
func (c *Car) rightItself(forward, up vec) {
	axis := up.Cross(vec{Y: 1})
	if up.Y < -0.5 {
		axis = forward
	}
	c.ApplyTorque(axis.Scale(12 * carMass).Sub(c.Spin.Scale(carMass)))
}

// Chase returns the keys that take a car behind the ball and through it, towards the goal.
func Chase(c *Car, ball dmath.Vec3, now foretick.Tick) Input {
	shot := vec{X: -ball.X, Z: float64(c.Attacks()*HalfLength) - ball.Z}.Normalize()
	target := ball.Sub(shot.Scale(min(ball.Dist(c.Position)/2.5, 6)))
	to := c.Rotation.Inverse().Rotate(target.Sub(c.Position))
	angle := dmath.Atan2(to.X, to.Z)

	in := Input{Throttle: 127, Boost: math.Abs(angle) < 0.2 && to.Z > 12}
	if math.Abs(angle) > 0.12 {
		in.Steer = wire.Axis(math.Copysign(127, angle))
	}
	nose := c.Position.Add(c.Rotation.Rotate(vec{Z: 3}))
	// A slow car may be stuck on something, so now and then it backs off.
	stuck := c.Velocity.Len() < 3 && (uint32(now)/40+uint32(c.Seat))%4 == 0
	if stuck || !OnPitch(vec{X: nose.X, Y: 1, Z: nose.Z}) || math.Abs(angle) > 1.9 && to.Len() < 8 {
		in.Throttle, in.Steer = -127, -in.Steer
	}
	if math.Abs(angle) > 1 && c.Velocity.Len() > 9 { // it brakes into the turn
		in.Throttle, in.Steer = wire.Axis(-127*math.Copysign(1, c.Velocity.Dot(nose.Sub(c.Position)))), wire.Axis(math.Copysign(127, angle))
	}
	in.Jump = ball.Y > 2.2 && ball.Y < 4 && ball.Dist(c.Position) < 5
	return in
}

// think drives a car that has no player.
func think(s foretick.Step, c *Car, in *Input) {
	if s.Driver() != 0 {
		return
	}
	for _, ball := range foretick.All[*Ball](s.World) {
		*in = Chase(c, ball.Position, s.Tick())
		in.Boost = false // the server's drivers go easy on people
	}
}
