package movement

import (
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

// Body is another character that stands in the way, as an upright cylinder.
type Body struct {
	Feet           dmath.Vec3
	Radius, Height float64
}

// crowd is the bodies around a moving character. They stop it from walking deeper into
// them. They never push it or bear it, so it cannot be forced into a wall, and a body
// that its client saw elsewhere costs it no more than a stride.
type crowd struct {
	config *motor.Config
	self   motor.Body
	others []Body
}

// step is the motor's, round the others.
func (c crowd) step(world motor.World, intent motor.Intent) (motor.Body, motor.Outcome) {
	if len(c.others) == 0 {
		return motor.Step(c.config, world, c.self, intent)
	}
	body := c.self
	intent.Velocity = c.deflect(intent.Velocity)
	body.Velocity = c.deflect(horizontal(body.Velocity)).Add(up(body.Velocity.Y))
	moved, outcome := motor.Step(c.config, world, body, intent)
	if _, depth := c.deepest(moved.Position.Sub(body.Position)); depth <= c.slack() {
		return moved, outcome
	}
	// A wall has turned it into a body.
	intent.Velocity, body.Velocity = dmath.Vec3{}, up(body.Velocity.Y)
	return motor.Step(c.config, world, body, intent)
}

// slack is a depth too small to creep through a body by.
func (c crowd) slack() float64 { return float64(0.003 * c.config.TickSeconds) }

// deflect returns what is left of a level velocity once it slides along the others.
func (c crowd) deflect(velocity dmath.Vec3) dmath.Vec3 {
	const rounds = 4
	for range rounds {
		inward, depth := c.deepest(velocity.Scale(c.config.TickSeconds))
		if depth <= c.slack() {
			return velocity
		}
		velocity = velocity.Sub(inward.Scale(depth / c.config.TickSeconds))
	}
	return dmath.Vec3{}
}

// deepest returns the way into the body that a move goes furthest into, and how far.
func (c crowd) deepest(move dmath.Vec3) (inward dmath.Vec3, depth float64) {
	feet, move := c.self.Position, horizontal(move)
	for _, other := range c.others {
		if feet.Y >= other.Feet.Y+other.Height || other.Feet.Y >= feet.Y+c.config.HeightOf(c.self) {
			continue
		}
		offset, apart := horizontal(other.Feet.Sub(feet)), other.Radius+c.config.Radius
		toward := offset.Normalize()
		nearest := move.Normalize().Scale(dmath.Clamp(offset.Dot(move.Normalize()), 0, move.Len()))
		if d := move.Dot(toward) - max(offset.Len()-apart, 0); d > depth && nearest.Dist(offset) < apart {
			inward, depth = toward, d
		}
	}
	return inward, depth
}
