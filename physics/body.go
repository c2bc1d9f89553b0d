package physics

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics/internal/solver"
)

type vec = dmath.Vec3

// The limits on a body. A faster one is slowed, and one that is farther from the origin
// touches nothing and stays where it is.
const (
	maxSpeed    = solver.MaxSpeed // metres a second
	maxSpin     = solver.MaxSpin  // radians a second
	maxDistance = 1e6             // metres
)

// Object is the state of an entity that has a body. Embedding a [Body] supplies RigidBody.
type Object interface {
	RigidBody() *Body
	// Model must follow from the state alone. While it is nil, the entity has no body.
	Model() *Model
}

// Body is the state of a rigid body. Rules may change any field. To move one by more
// than it could have travelled, use [Teleport].
//
//foretick:gen
type Body struct {
	Position dmath.Vec3 `foretick:"step=0.0001,coarse=0.005"`
	Rotation dmath.Quat `foretick:"bits=16,coarsebits=10"`
	// Velocity is that of the centre of mass, and Spin is in radians a second about
	// each of the world's axes.
	Velocity dmath.Vec3 `foretick:"owner,step=0.0002"`
	Spin     dmath.Vec3 `foretick:"owner,step=0.001"`
	// Asleep means that it lies still and costs nothing, until it is touched, pushed or
	// given a velocity. A body may be spawned asleep.
	Asleep bool
	// Wheels has a bit for each wheel of a [Vehicle] that is on the ground.
	Wheels uint8 `foretick:"owner"`
	// calm counts the ticks for which it has hardly moved.
	calm uint8 `foretick:"owner"`

	loads loads `foretick:"-"`
}

// loads are what the rules have asked of a body since the last step, which spends them.
type loads struct {
	force, torque, impulse, twist vec
	// forceAt and impulseAt act at the body's position, with their moments in torque and
	// twist, since only the step knows the centre of mass.
	forceAt, impulseAt vec
	controls           Controls
}

// RigidBody returns b. See [Object].
func (b *Body) RigidBody() *Body { return b }

// Pose returns where the body is.
func (b *Body) Pose() foretick.Pose { return foretick.Pose{Position: b.Position, Rotation: b.Rotation} }

// Wake makes a sleeping body fall again, as it should when a rule has changed its model.
func (b *Body) Wake() { b.Asleep, b.calm = false, 0 }

// ApplyForce pushes the centre of mass throughout the next step. Like the other loads,
// it wakes the body, and is ignored if it is not finite.
func (b *Body) ApplyForce(force dmath.Vec3) { add(&b.loads.force, force) }

// ApplyTorque turns the body throughout the next step.
func (b *Body) ApplyTorque(torque dmath.Vec3) { add(&b.loads.torque, torque) }

// ApplyImpulse changes the body's momentum at the start of the next step.
func (b *Body) ApplyImpulse(impulse dmath.Vec3) { add(&b.loads.impulse, impulse) }

// ApplyForceAt is ApplyForce at a point in the world, so it also turns the body.
func (b *Body) ApplyForceAt(force, point dmath.Vec3) {
	if add(&b.loads.torque, point.Sub(b.Position).Cross(force)) {
		add(&b.loads.forceAt, force)
	}
}

// ApplyImpulseAt is ApplyImpulse at a point in the world, so it also turns the body.
func (b *Body) ApplyImpulseAt(impulse, point dmath.Vec3) {
	if add(&b.loads.twist, point.Sub(b.Position).Cross(impulse)) {
		add(&b.loads.impulseAt, impulse)
	}
}

// add adds a load to a sum, unless it is not finite. It keeps the sum far from overflow.
func add(sum *vec, load vec) bool {
	const most = 1e15
	if !load.IsFinite() {
		return false
	}
	*sum = sum.Add(load.ClampLen(most))
	return true
}

// tidy makes what the rules have left in a body fit to simulate, and reports whether it
// is within 1,000 km of the origin.
func (b *Body) tidy() bool {
	if b.Velocity != (vec{}) || b.Spin != (vec{}) {
		b.Velocity, b.Spin, b.Asleep = b.Velocity.ClampLen(maxSpeed), b.Spin.ClampLen(maxSpin), false
	}
	if b.loads != (loads{}) {
		b.Wake()
	}
	return b.Position.LenSq() <= maxDistance*maxDistance
}
