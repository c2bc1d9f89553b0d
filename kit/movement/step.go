package movement

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/internal/motor"
)

// Conditions are what the rest of a game says about a character's movement in
// one tick. Start from [Normal].
type Conditions struct {
	// The scales multiply the speeds and the gravity of the [Config]. RunScale
	// applies to crouching too.
	RunScale, SprintScale, JumpScale, GravityScale float64
	// Stamina is the most that the tick may spend.
	Stamina float64
	// IgnoreInput is for the dead and the incapacitated. They keep their posture,
	// and gravity, impulses and platforms still move them.
	IgnoreInput bool
	// RefuseJump forbids jumping, as during a cast.
	RefuseJump bool
	// Hover suspends vertical motion in the air, as during an aerial cast.
	Hover bool
	// Rooted lets the character turn and crouch, but not walk or jump.
	Rooted bool
	// Forced, if it is not zero, is a level velocity that replaces what the input asks
	// for, on the ground and in the air, as during a dash. MaxSpeed does not cap it.
	Forced dmath.Vec3
}

// Normal returns conditions that scale nothing, with stamina that never runs out.
func Normal() Conditions {
	return Conditions{RunScale: 1, SprintScale: 1, JumpScale: 1, GravityScale: 1, Stamina: math.Inf(1)}
}

// Outcome is what happened in a step, beyond the change to the state.
type Outcome struct {
	// StaminaSpent is for the caller to take. It is within Conditions.Stamina.
	StaminaSpent float64
	Jumped       bool
	// Respawned is true if the character fell off the level and was put back.
	Respawned bool
}

// Step moves a character by one tick. A client that does not know a rider's
// platform yet leaves the rider as it is.
func (m *Mover) Step(s foretick.Step, st *State, in *Input, c Conditions) Outcome {
	return m.StepAmong(s, st, in, c, nil)
}

// StepAmong is [Mover.Step] for a character that other bodies block. Take their places
// from the character's own [foretick.Step.Rewind], so that its client predicts it.
func (m *Mover) StepAmong(s foretick.Step, st *State, in *Input, c Conditions, others []Body) Outcome {
	w := s.World
	r, ok := rideOn(w, st.Platform)
	if !ok {
		if w.IsServer() {
			return m.strand(s, st)
		}
		return Outcome{}
	}
	out := m.advance(w, &r, st, in, c, others)
	if out.Respawned {
		m.Respawn(w, s.Entity(), st)
	}
	return out
}

// Foresee returns the state that [Mover.StepAmong] would give, short of a respawn. It
// changes nothing.
func (m *Mover) Foresee(w *foretick.World, st State, in *Input, c Conditions, others []Body) State {
	if r, ok := rideOn(w, st.Platform); ok {
		m.advance(w, &r, &st, in, c, others)
	}
	return st
}

// advance is a step that changes nothing but st.
func (m *Mover) advance(w *foretick.World, r *ride, st *State, in *Input, c Conditions, others []Body) Outcome {
	config := m.measures(w)
	body, yaw := r.carry(w, config, st)

	intent, spent := motor.Intent{Crouch: st.Crouched}, 0.0
	if c.IgnoreInput {
		body.JumpBuffer = 0
	} else {
		var wish dmath.Vec3
		wish, yaw = m.turn(in, yaw)
		if c.Rooted || c.Forced != (dmath.Vec3{}) {
			wish, c.RefuseJump = dmath.Vec3{}, true
		}
		intent, spent = m.intend(st, in, wish, c, w.Dt())
		_, st.Pitch = in.Aim.Angles()
	}
	intent.Hover, intent.JumpBonus, intent.GravityBonus = c.Hover, c.JumpScale-1, c.GravityScale-1
	if forced := horizontal(c.Forced); forced != (dmath.Vec3{}) {
		intent.Velocity, body.Velocity = forced, forced.Add(up(body.Velocity.Y))
		config.MaxSpeed = max(config.MaxSpeed, forced.Len())
	}

	travel := float64((body.Velocity.Len() + config.MaxSpeed) * w.Dt())
	var carrier foretick.EntityID
	if st.Grounded {
		carrier = st.Platform
	}
	world := m.traffic(w, body.Position, travel, carrier)
	body, moved := crowd{config, body, others}.step(world, intent)
	if st.Grounded && !body.Grounded {
		body.Velocity = body.Velocity.Add(r.velocityAt(st.Position, w.Dt()))
	}
	st.store(w, board(world, body), yaw)

	out := Outcome{StaminaSpent: spent, Jumped: moved.Jumped, Respawned: body.Position.Y < levelOf(w).RespawnBelow}
	if out.Jumped {
		out.StaminaSpent += m.config.JumpCost
	}
	return out
}

// Walk returns where a character would be after it had walked a level offset, up
// steps, along walls and over any gap. It moves nothing.
func (m *Mover) Walk(w *foretick.World, st *State, offset dmath.Vec3) dmath.Vec3 {
	const stride, longest = 0.25, 1000
	feet, _ := st.Feet(w)
	offset = horizontal(offset).ClampLen(longest)
	steps := math.Ceil(offset.Len() / stride)
	config, world, body := m.measures(w), m.surroundings(w, feet, offset.Len()), st.body(feet)
	config.MaxSpeed, config.Drag, body.JumpBuffer = math.Inf(1), 0, 0
	for range int(steps) {
		body.Velocity = offset.Scale(1 / float64(steps*config.TickSeconds))
		body, _ = motor.Step(config, world, body, motor.Intent{Velocity: body.Velocity, Crouch: st.Crouched, Hover: true})
		if !body.Grounded {
			body = motor.Place(config, world, body.Position)
		}
	}
	return body.Position
}

// turn returns the way that the input asks to go, and the body's new yaw.
func (m *Mover) turn(in *Input, yaw float64) (dmath.Vec3, float64) {
	heading, ok := in.heading()
	if !ok {
		return in.wish(yaw), yaw
	}
	wish := in.wish(heading)
	switch {
	case !m.config.FaceTravel:
		yaw = heading
	case wish != dmath.Vec3{}:
		yaw = headingOf(wish)
	}
	return wish, yaw
}

// intend picks the gait, and returns the stamina that it takes. A jump has the
// first claim on stamina, so that sprinting never swallows a press.
func (m *Mover) intend(st *State, in *Input, wish dmath.Vec3, c Conditions, dt float64) (intent motor.Intent, spent float64) {
	intent = motor.Intent{Jump: in.Jump, Crouch: in.Crouch, RefuseJump: c.RefuseJump || c.Stamina < m.config.JumpCost}
	sprintCost := float64(m.config.SprintCost * dt)
	needed := sprintCost
	if !intent.RefuseJump && (in.Jump || st.JumpBuffer > 0) {
		needed += m.config.JumpCost
	}
	speed := m.config.RunSpeed * c.RunScale
	switch {
	case st.Grounded && (in.Crouch || st.Crouched):
		speed = m.config.CrouchSpeed * c.RunScale
	case st.Grounded && in.Sprint && wish != dmath.Vec3{} && c.SprintScale > 0 && c.Stamina >= needed:
		speed, spent = m.config.SprintSpeed*c.SprintScale, sprintCost
	}
	intent.Velocity = wish.Scale(dmath.Clamp(speed, 0, m.config.MaxSpeed))
	return intent, spent
}

// strand deals with a rider whose platform has been removed. It falls from
// where it was or, if this world never had that platform, respawns.
func (m *Mover) strand(s foretick.Step, st *State) Outcome {
	last, ok := fleetOf(s.World).lastFrame(st.Platform)
	if !ok {
		m.Respawn(s.World, s.Entity(), st)
		return Outcome{Respawned: true}
	}
	st.Position, st.Yaw = last.toWorld(st.Position), st.Yaw+last.yaw
	st.Platform, st.Grounded = 0, false
	return Outcome{}
}

// body returns the state as the motor takes it, with its feet in the world.
func (st *State) body(feet dmath.Vec3) motor.Body {
	return motor.Body{
		Position: feet, Velocity: st.Velocity,
		Grounded: st.Grounded, Crouched: st.Crouched,
		JumpBuffer: st.JumpBuffer, Grace: st.Grace,
	}
}

// store takes a body and a yaw in the world back into the state. A character
// that hops on a platform stays relative to it, since observers draw platforms
// at another time than characters and would see it leap aside.
func (st *State) store(w *foretick.World, body motor.Body, yaw float64) {
	if body.Grounded {
		st.Platform = fleetOf(w).entityOf(body.Platform)
	}
	r, _ := rideOn(w, st.Platform)
	if !body.Grounded && body.Position.Dist(r.now.position) > r.reach {
		st.Platform, r = 0, ride{}
	}
	st.Position, st.Yaw = r.now.toLocal(body.Position), dmath.WrapAngle(yaw-r.now.yaw)
	st.Velocity, st.Grounded, st.Crouched = body.Velocity, body.Grounded, body.Crouched
	st.JumpBuffer, st.Grace = body.JumpBuffer, body.Grace
}

func headingOf(v dmath.Vec3) float64 { return dmath.Atan2(v.X, v.Z) }
