package movement

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// State is where a character is and how it moves. Make one with [Mover.Place]
// or [Mover.Spawn].
//
//foretick:gen
type State struct {
	// Position is that of the feet, relative to Platform if there is one. Use
	// [State.Feet] for the position in the world.
	Position dmath.Vec3 `foretick:"step=0.0009765625,coarse=0.01"`
	// Yaw is the way that the body faces, relative to Platform if there is one.
	Yaw float64 `foretick:"angle,bits=12,coarsebits=8"`
	// Pitch is that of the aim, precise enough to pose a head.
	Pitch float64 `foretick:"angle,bits=8"`

	Grounded bool
	// Crouched outlasts the wish to crouch until there is room to stand.
	Crouched bool
	// Platform is the one that the character stands on, or has just left by air.
	Platform foretick.EntityID

	// Velocity is along the world's axes. On the ground it is horizontal, and
	// leaves out the motion of a platform.
	Velocity dmath.Vec3 `foretick:"owner,step=0.0009765625"`
	// JumpBuffer is the number of ticks for which a press of jump still counts,
	// and Grace the number of airborne ticks in which a jump is still allowed.
	JumpBuffer uint8 `foretick:"owner"`
	Grace      uint8 `foretick:"owner"`

	teleports uint8 `foretick:"server"` // tells Inspect a teleport from a move
}

// Pose returns the pose for [foretick.Kind.Pose].
func (st *State) Pose() foretick.Pose {
	return foretick.Pose{Position: st.Position, Rotation: dmath.Yaw(st.Yaw), Parent: st.Platform}
}

// Feet returns the character's position in the world. It fails on a client that
// does not know the character's platform yet.
func (st *State) Feet(w *foretick.World) (dmath.Vec3, bool) {
	r, ok := rideOn(w, st.Platform)
	return r.now.toWorld(st.Position), ok
}

// Push adds an impulse, given as a change of velocity. The character leaves the
// ground and is in control again once it lands, so a knockback needs an upward
// part to last.
func (st *State) Push(w *foretick.World, impulse dmath.Vec3) {
	if impulse == (dmath.Vec3{}) || !impulse.IsFinite() {
		return
	}
	if r, ok := rideOn(w, st.Platform); ok && st.Grounded {
		st.Velocity = st.Velocity.Add(r.velocityAt(st.Position, w.Dt()))
	}
	body := st.body(dmath.Vec3{}).Pushed(impulse)
	st.Velocity, st.Grounded, st.Grace = body.Velocity, body.Grounded, body.Grace
}

// Input is what a character asks to do in one tick.
//
//foretick:gen
type Input struct {
	// Forward and Right are relative to the heading of Aim. Together they count
	// for at most 1.
	Forward, Right wire.Axis
	Jump           bool `foretick:"once"`
	Crouch, Sprint bool
	Aim            wire.Aim
}

// Sanitize replaces values outside their range, for [foretick.Kind.Sanitize].
func (in *Input) Sanitize() {
	in.Forward, in.Right = max(in.Forward, -math.MaxInt8), max(in.Right, -math.MaxInt8)
	if in.Aim.Pitch < -math.MaxInt16 {
		in.Aim = wire.Aim{}
	}
}

// Neutral lets go of everything but the aim, for [foretick.Kind.Neutral].
func (in *Input) Neutral() { *in = Input{Aim: in.Aim} }

// Direction returns the level way that the input walks, or else aims, at length 1.
func (in *Input) Direction() dmath.Vec3 {
	heading, _ := in.heading()
	if wish := in.wish(heading); wish != (dmath.Vec3{}) {
		return wish.Normalize()
	}
	return along(heading)
}

// heading returns the yaw of the aim. One that is straight up or down has none.
func (in *Input) heading() (yaw float64, ok bool) {
	yaw, _ = in.Aim.Angles()
	return yaw, in.Aim.Pitch > -math.MaxInt16 && in.Aim.Pitch < math.MaxInt16
}

// wish returns the way that the axes point in the world, at most 1 long.
func (in *Input) wish(heading float64) dmath.Vec3 {
	axes := dmath.Vec3{X: -in.Right.Float(), Z: in.Forward.Float()}
	if axes == (dmath.Vec3{}) {
		return dmath.Vec3{}
	}
	return dmath.Yaw(heading).Rotate(axes.ClampLen(1))
}
