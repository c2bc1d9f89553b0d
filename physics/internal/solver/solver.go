// Package solver moves rigid bodies through one tick, so that their contacts and wheels hold.
//
// A tick is cut into substeps, in each of which every contact is solved once as a stiff,
// damped spring and once more to take out the speed that the spring added. This is Erin
// Catto's "soft step". Such solvers start from the impulses of the last tick, which would
// have to be rolled back and sent. This one reads them from the poses: a spring at rest
// is pressed in by just as much as the load that it carries.
package solver

import (
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics/internal/convex"
)

type vec = dmath.Vec3

// The limits on a body's motion, in metres and radians a second.
const (
	MaxSpeed = 500
	MaxSpin  = 100
)

// substepRate is the fewest substeps in a second.
const substepRate = 240

// Body is a rigid body, in the world's axes. One with no inverse mass keeps its velocity.
type Body struct {
	Velocity, Spin vec
	// Moved and Turned add up its motion since the tick began.
	Moved, Turned vec
	// InvMass has a component for each axis, which is zero if that is locked.
	InvMass    vec
	InvInertia convex.Matrix

	// Centre is its centre of mass when the tick began.
	Centre                         vec
	Acceleration, SpinAcceleration vec
	// Drag and SpinDrag are the rates at which it slows by itself.
	Drag, SpinDrag float64
}

// Solver holds the bodies that can reach each other in one tick, and what joins them.
type Solver struct {
	Bodies   []Body
	Contacts []Contact
	Wheels   []Wheel

	substeps int
	h        float64
	spring   spring
	bouncy   bool
}

// Reset empties the solver for a tick of dt seconds.
func (s *Solver) Reset(dt float64) {
	s.Bodies, s.Contacts, s.Wheels, s.bouncy = s.Bodies[:0], s.Contacts[:0], s.Wheels[:0], false
	s.substeps = int(math.Ceil(float64(dt*substepRate) - 1e-9))
	s.h = dt / float64(s.substeps)
	s.spring = newSpring(s.h)
}

// Solve runs the tick.
func (s *Solver) Solve() {
	for range s.substeps {
		s.accelerate()
		if s.bouncy {
			s.noteApproaches()
		}
		s.suspend()
		s.warmStart()
		s.grip()
		s.push()
		s.move()
		s.grip()
		s.relax()
		if s.bouncy {
			s.bounce()
		}
	}
}

func (s *Solver) accelerate() {
	for i := range s.Bodies {
		b := &s.Bodies[i]
		b.Velocity = b.Velocity.Add(b.Acceleration.Scale(s.h)).Scale(1 / (1 + float64(s.h*b.Drag)))
		b.Spin = b.Spin.Add(b.SpinAcceleration.Scale(s.h)).Scale(1 / (1 + float64(s.h*b.SpinDrag)))
	}
}

func (s *Solver) move() {
	for i := range s.Bodies {
		b := &s.Bodies[i]
		if sane := b.Velocity.LenSq() <= MaxSpeed*MaxSpeed && b.Spin.LenSq() <= MaxSpin*MaxSpin; !sane {
			b.Velocity, b.Spin = b.Velocity.ClampLen(MaxSpeed), b.Spin.ClampLen(MaxSpin)
		}
		b.Moved, b.Turned = b.Moved.Add(b.Velocity.Scale(s.h)), b.Turned.Add(b.Spin.Scale(s.h))
	}
}

// lever is how an impulse along some direction turns two bodies.
type lever struct {
	// armA and armB are the torques of a unit impulse, and turnA and turnB the spins that it gives.
	armA, armB, turnA, turnB vec
	// mass is the impulse that changes the speed by 1, and impulse that of this substep so far.
	mass, impulse float64
}

// set readies the lever for an impulse on b along direction, and the opposite on a.
func (l *lever) set(a, b *Body, direction, armA, armB vec) {
	l.armA, l.armB, l.turnA, l.turnB = armA, armB, a.InvInertia.Apply(armA), b.InvInertia.Apply(armB)
	give := convex.Times(a.InvMass.Add(b.InvMass), direction).Dot(direction) + l.turnA.Dot(armA) + l.turnB.Dot(armB)
	l.mass, l.impulse = 0, 0
	if give > 1e-12 { // less means that locked axes leave no way to move
		l.mass = 1 / give
	}
}

// row is a lever with its direction.
type row struct {
	direction vec
	lever
}

// set readies the row for an impulse at two points, each measured from its body's centre.
func (r *row) set(a, b *Body, direction, atA, atB vec) {
	r.direction = direction
	r.lever.set(a, b, direction, atA.Cross(direction), atB.Cross(direction))
}

func (l *lever) speed(a, b *Body, direction vec) float64 {
	return b.Velocity.Sub(a.Velocity).Dot(direction) + b.Spin.Dot(l.armB) - a.Spin.Dot(l.armA)
}

func (l *lever) apply(a, b *Body, direction vec, impulse float64) {
	p := direction.Scale(impulse)
	a.Velocity, a.Spin = a.Velocity.Sub(convex.Times(p, a.InvMass)), a.Spin.Sub(l.turnA.Scale(impulse))
	b.Velocity, b.Spin = b.Velocity.Add(convex.Times(p, b.InvMass)), b.Spin.Add(l.turnB.Scale(impulse))
}

// settle changes a row's impulse to total.
func (r *row) settle(a, b *Body, total float64) {
	r.apply(a, b, r.direction, total-r.impulse)
	r.impulse = total
}

// withinCircle shortens (x, y) to limit if it is longer.
func withinCircle(x, y, limit float64) (float64, float64) {
	if sq := float64(x*x) + float64(y*y); sq > limit*limit {
		k := limit / math.Sqrt(sq)
		return float64(x * k), float64(y * k)
	}
	return x, y
}
