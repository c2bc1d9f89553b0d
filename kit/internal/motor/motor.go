// Package motor moves an upright capsule through a level, one tick at a time.
//
// [Step] is a pure function: everything that lasts from one tick to the next is
// in the [Body]. The caller may round the body's position and velocity to 1/1024
// between ticks, and a body at rest still does not change.
//
// The motor knows geometry and kinematics only. Its caller chooses the speed
// (run, sprint, crouch), pays for jumps, and carries a rider along with its
// platform before the step.
package motor

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// Body is the whole state of a moving character.
type Body struct {
	// Position is the lowest point of the capsule.
	Position dmath.Vec3
	// Velocity is horizontal while Grounded, whatever the slope.
	Velocity dmath.Vec3
	// Grounded is true while the body stands on walkable ground.
	Grounded bool
	// Crouched stays true after the wish to crouch ends, until there is headroom.
	Crouched bool
	// Platform is the ID of the platform stood on, or 0.
	Platform uint32
	// JumpBuffer is the number of ticks for which a press of jump still counts.
	JumpBuffer uint8
	// Grace is the number of airborne ticks in which a jump is still allowed.
	Grace uint8
}

// Pushed returns b after an impulse, given as a change of velocity. The body
// leaves the ground, and regains full control as soon as it lands, so a
// knockback needs an upward part to last.
func (b Body) Pushed(impulse dmath.Vec3) Body {
	if impulse == (dmath.Vec3{}) || !impulse.IsFinite() {
		return b
	}
	b.Velocity = b.Velocity.Add(impulse).ClampLen(terminalSpeed)
	b.Grounded, b.Platform, b.Grace = false, 0, 0
	return b
}

// Intent is what a character tries to do in one tick. The zero value stands
// still under normal gravity. Numbers that are not finite count as zero.
type Intent struct {
	// Velocity is the wished horizontal velocity. Its Y is ignored.
	Velocity dmath.Vec3
	// Jump is true on the tick in which jump is pressed, not while it is held.
	Jump bool
	// RefuseJump forbids a jump in this tick. A press stays buffered.
	RefuseJump bool
	// Crouch is true for as long as the character wishes to crouch.
	Crouch bool
	// Hover suspends vertical motion in the air, and forbids jumping.
	Hover bool
	// JumpBonus and GravityBonus scale jump speed and gravity by 1 plus the
	// bonus: 0.5 is half as much again, and -1 is none.
	JumpBonus, GravityBonus float64
}

// Outcome is what happened in a step, beyond the change to the body.
type Outcome struct {
	// Jumped is true if the body jumped, which the caller may charge for.
	Jumped bool
	// Normal belongs to the ground stood on or, if the body is not grounded, to
	// the steep ground that it slides down. It is zero in free air.
	Normal dmath.Vec3
}

// World is what a body collides with in one tick.
type World struct {
	// Mesh is the static level. It may be nil.
	Mesh *collide.Mesh
	// Platforms are the moving solids, at their poses for this tick.
	Platforms []Platform
}

// Platform is a solid box that moves.
type Platform struct {
	// ID is copied to the Body that stands on the platform. It must not be 0.
	ID uint32
	// Center, Half and Rotation are as for [collide.Box].
	Center, Half dmath.Vec3
	Rotation     dmath.Quat
	// Moved is how far the part of it that is nearest to the body has come since the
	// last tick. It is zero for the platform that has carried the body.
	Moved dmath.Vec3
}

// Step returns the body one tick later. The configuration must be valid.
func Step(config *Config, world World, body Body, intent Intent) (Body, Outcome) {
	if !body.Position.IsFinite() {
		return body, Outcome{}
	}
	wish := horizontal(intent.Velocity).ClampLen(config.MaxSpeed)
	var m mover
	m.start(config, world, body)
	if body.Grounded {
		m.Velocity = wish
	}
	m.gather()

	undisturbed := m.escape()
	m.setCrouch(intent.Crouch)
	if m.Grounded && !m.standOnContact() {
		undisturbed = false
		m.probeGround()
	}
	if !m.Grounded {
		m.accelerateInAir(wish, intent)
	}
	jumped := m.jump(intent)

	switch {
	case !m.Grounded:
		m.fly()
	case wish != dmath.Vec3{}:
		m.walk(config.TickSeconds)
	case undisturbed:
		m.Position = body.Position
	}
	return m.finish(), Outcome{Jumped: jumped, Normal: m.ground.normal}
}

// Depth returns how far the body reaches into the mesh or a platform, or 0.
func Depth(config *Config, world World, body Body) float64 {
	var m mover
	m.start(config, world, body)
	m.findContacts()
	return m.contacts.depth()
}

// PassedThrough reports whether a body that moved between two positions in one
// tick went through the mesh. It follows the centre of the capsule's lower end,
// which a lawful move keeps a whole radius away from every triangle. Since a
// quick body goes over a crest and down in one tick, the straight line must be
// blocked and so must the way over the top.
func PassedThrough(config *Config, mesh *collide.Mesh, from, to dmath.Vec3) bool {
	blocked := func(a, b dmath.Vec3) bool {
		_, hit := mesh.Ray(a.Add(up(config.Radius)), b.Sub(a))
		return hit
	}
	top := up(max(from.Y, to.Y))
	overFrom, overTo := horizontal(from).Add(top), horizontal(to).Add(top)
	return blocked(from, to) && (blocked(from, overFrom) || blocked(overFrom, overTo) || blocked(overTo, to))
}
