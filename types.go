package foretick

import "github.com/foretick/foretick/internal/engine/sim"

// Tick is a moment on the server's timeline, the only one there is. It wraps, so
// use its methods and never < or >:
//
//	t.Add(n Ticks) Tick
//	t.Sub(u Tick) Ticks
//	t.Before(u Tick) bool
//	t.After(u Tick) bool
type Tick = sim.Tick

// Ticks is a number of ticks. [World.Ticks] makes one from a duration.
type Ticks = sim.Ticks

// Time is a moment between ticks, such as the one that a client draws: a Tick
// and a Fraction in 256ths. Its method Since(Tick) returns the ticks that have
// passed, as a float64.
type Time = sim.Time

// EntityID names an entity, alike on every machine. Zero names none. An id is
// safe to keep after its entity is gone. Those of spawns made in a step hold a 36-bit
// hash, which makes it all but certain that a kept one names no other, and the rest
// are never given out twice.
type EntityID = sim.EntityID

// PlayerID names a player. Zero is the server.
type PlayerID = sim.PlayerID

// Player is someone who has joined: an ID, a Name, and on the server the
// Account that the player's join token named.
type Player = sim.Player

// Pose is an entity's Position and Rotation. If Parent is set, both are relative
// to that entity, such as the platform that this one rides.
type Pose = sim.Pose

// Fault is the error that stops a world whose rules panicked. It holds the Tick,
// Entity, Kind and Controller at fault, the Cause and the Stack.
type Fault = sim.Fault

// Policy says what clients do with an entity. All but IfDriven and Interpolated
// need [Kind.Forward].
type Policy = sim.Policy

const (
	// IfDriven is Full for the client that supplies the entity's input, and
	// Interpolated for the rest. It is the default.
	IfDriven Policy = sim.IfDriven
	// Full predicts the entity, and restores and replays it when the guess was
	// wrong. Another player's inputs are relayed, and extrapolated past the last.
	Full Policy = sim.Full
	// Relay simulates the entity on verified ticks only, never ahead.
	Relay Policy = sim.Relay
	// Soft predicts the entity but never restores it. It stands still while others
	// replay, and works off its error over the following ticks.
	Soft Policy = sim.Soft
	// IfOwned is Full for the entity's owner, and Relay for the rest.
	IfOwned Policy = sim.IfOwned
	// Interpolated does not simulate the entity, and draws it between the states
	// received.
	Interpolated Policy = sim.Interpolated
)

// NoInput is the input of a kind that takes none.
//
//foretick:gen
type NoInput struct{}
