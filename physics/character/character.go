// Package character joins the kit's characters to the bodies of package physics. They push
// bodies, stand on them, are shoved by them, and get in and out of vehicles. A game that uses
// only one of the two does not import it, and links nothing of the other.
//
// Give the movement's configuration [Bodies] as its Obstacles, put a [State] beside the
// character's own, and step it after the movement:
//
//	foretick.Controller[Hero, kit.Input]{Order: character.Order, Step: func(s foretick.Step, h *Hero, in *kit.Input) {
//		h.Rider.Step(s, kit.Of(s.World, s.Entity(), h).Mover(), &h.Motion, &in.Input, character.Build{})
//	}}
//
// To a character, each part of a body is the box that holds it. A character does not stop
// a body that runs into it.
package character

import (
	"cmp"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/physics"
)

//go:generate go run github.com/foretick/foretick/cmd/foretick gen

type vec = dmath.Vec3

// Order is the place of [State.Step] among a character's controllers.
const Order = movement.Order + 1

// Bodies makes rigid bodies the [movement.Config.Obstacles] of characters, apart from those
// on the layers that it ignores.
type Bodies struct{ Ignores physics.Layers }

// AppendNear is for package movement.
func (b Bodies) AppendNear(dst []movement.Obstacle, w *foretick.World, feet dmath.Vec3, around collide.Bounds) []movement.Obstacle {
	const step = 0.3
	for _, o := range physics.Near(w, around, b.Ignores) {
		for part := range physics.Parts(o) {
			box := movement.Obstacle{Center: part.Center, Half: part.Half, Rotation: part.Rotation}
			if underfoot := part.Shape().Bounds().Max.Y < feet.Y+step; !underfoot {
				box.Moved = physics.VelocityAt(o, feet).Scale(w.Dt())
			}
			dst = append(dst, box)
		}
	}
	return dst
}

// Build is how a character bears on bodies. A field left at zero takes the default in brackets.
type Build struct {
	// Weight is the force on what it stands on [750 N], and Strength the most with which it
	// pushes [600 N].
	Weight, Strength float64
}

// State is a character's hold on bodies.
//
//foretick:gen
type State struct {
	// Vehicle is the body that it sits in, if any, and Seat where its feet are in that.
	Vehicle foretick.EntityID
	Seat    dmath.Vec3 `foretick:"step=0.001,blend=none"`
	// Ground is the body that it stands on, if any.
	Ground foretick.EntityID `foretick:"owner"`
}

// Pose returns the pose for [foretick.Kind.Pose]. In a vehicle it is relative to that, so the
// two are drawn together.
func (st *State) Pose(motion *movement.State) foretick.Pose {
	if st.Vehicle != 0 {
		return foretick.Pose{Position: st.Seat, Parent: st.Vehicle}
	}
	return motion.Pose()
}

// Step follows a character's movement. It keeps one that is seated in its seat. Any other
// pushes the body that it walks into, and is carried by the one that it stands on.
func (st *State) Step(s foretick.Step, m *movement.Mover, motion *movement.State, in *movement.Input, build Build) {
	if st.Vehicle != 0 {
		st.sit(s, m, motion)
		return
	}
	feet, ok := motion.Feet(s.World)
	if !ok {
		return
	}
	config := m.Config()
	bodies, _ := config.Obstacles.(Bodies)
	c := walker{s.World, bodies, motion, feet, config.Radius, m.Height(motion)}
	st.stand(c, cmp.Or(build.Weight, 750))
	if in.Forward != 0 || in.Right != 0 {
		c.push(in.Direction(), config.RunSpeed, cmp.Or(build.Strength, 600))
	}
}

// walker is a character on its feet.
type walker struct {
	w *foretick.World
	Bodies
	motion         *movement.State
	feet           vec
	radius, height float64
}

// reach is how far from a character a body still touches it.
const reach = 0.05

// feel returns the first body that a shape meets as it moves.
func (c *walker) feel(shape collide.Shape, motion vec) (id foretick.EntityID, body physics.Object, first collide.Hit) {
	for other, o := range physics.Near(c.w, shape.Bounds().Swept(motion), c.Ignores) {
		for part := range physics.Parts(o) {
			hit, ok := collide.Sweep(shape, motion, part.Shape())
			if ok && hit.Normal.Dot(motion) < 0 && (body == nil || hit.Distance < first.Distance) {
				id, body, first = other, o, hit
			}
		}
	}
	return id, body, first
}

func (st *State) stand(c walker, weight float64) {
	was := st.Ground
	st.Ground = 0
	if !c.motion.Grounded {
		if body, ok := foretick.Get[physics.Object](c.w, was); ok { // it keeps the speed of what it has left
			c.motion.Velocity = c.motion.Velocity.Add(physics.VelocityAt(body, c.feet))
		}
		return
	}
	sole := float64(0.8 * c.radius) // narrower than the character, so that it misses what stands beside it
	id, body, hit := c.feel(collide.Sphere(c.feet.Add(vec{Y: c.radius}), sole), vec{Y: sole - c.radius - 3*reach})
	if body == nil || c.motion.Platform != 0 || hit.Normal.Y < 0.5 {
		return
	}
	st.Ground = id
	body.RigidBody().ApplyForceAt(vec{Y: -weight}, hit.Point)
	// The body moves after the characters have, so the character goes where it is about to.
	move := physics.VelocityAt(body, c.feet).Scale(c.w.Dt())
	core := collide.Capsule(c.feet.Add(vec{Y: c.radius}), c.feet.Add(vec{Y: c.height - c.radius}), c.radius/2)
	if wall, blocked := movement.AllSolids.Sweep(c.w, core, move); blocked {
		move = move.ClampLen(wall.Distance)
	}
	c.motion.Position = c.motion.Position.Add(move)
	c.motion.Yaw += float64(body.RigidBody().Spin.Y * c.w.Dt())
}

// push moves the body ahead of a character along, at up to its own speed.
func (c *walker) push(direction vec, speed, strength float64) {
	// The capsule starts above the feet, so that it misses the ground.
	trunk := collide.Capsule(c.feet.Add(vec{Y: c.radius + reach}), c.feet.Add(vec{Y: c.height - c.radius}), c.radius-reach)
	_, body, hit := c.feel(trunk, direction.Scale(2*reach))
	into := vec{X: -hit.Normal.X, Z: -hit.Normal.Z}
	if body == nil || into.Len() < 0.5 {
		return
	}
	into = into.Normalize()
	lag := float64(speed*direction.Dot(into)) - physics.VelocityAt(body, hit.Point).Dot(into)
	body.RigidBody().ApplyForce(into.Scale(dmath.Clamp(lag*body.Model().Mass()/c.w.Dt(), 0, strength)))
}
