package sight

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// Body is an upright cylinder that moves.
type Body struct {
	Middle dmath.Vec3
	// Radius and Reach are its size from the middle, across and up or down.
	Radius, Reach float64
	// Move is how far it is about to go.
	Move dmath.Vec3
}

// card is a flat stand-in for a body, which covers it from one side. Its corners lie at
// middle ± across ± up.
type card struct{ middle, across, up dmath.Vec3 }

// at returns the place of a point on the card.
func (c *card) at(p point) dmath.Vec3 { return c.middle.Add(c.across.Scale(p.x)).Add(c.up.Scale(p.y)) }

// facing returns the card that an eye sees of the body, where it is and on its way.
func (b *Body) facing(eye dmath.Vec3) card {
	middle := b.Middle.Add(b.Move.Scale(0.5))
	away, steep := dmath.Vec3{Z: 1}, -1.0
	if to := middle.Sub(eye); to.X != 0 || to.Z != 0 {
		away, steep = dmath.Vec3{X: to.X, Z: to.Z}.Normalize(), to.Y/to.Len()
	}
	side := dmath.Vec3{X: away.Z, Z: -away.X}
	if b.Move.Dot(side) < 0 {
		side = side.Scale(-1)
	}
	// It leans back from an eye above, which sees the far rim of the top.
	lean := away.Scale(-steep * b.Radius)
	return card{
		middle: middle,
		across: side.Scale(b.Radius).Add(dmath.Vec3{X: b.Move.X / 2, Z: b.Move.Z / 2}),
		up:     lean.Add(dmath.Vec3{Y: b.Reach + math.Abs(b.Move.Y)/2}),
	}
}
