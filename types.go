package foretick

import "github.com/foretick/foretick/internal/engine/sim"

// Tick is a moment on the server's timeline, the only one there is. It wraps, so
// use its methods and never < or >.
//
//	type Tick uint32
//
//	// Add returns the tick that comes n after t.
//	func (Tick) Add(n Ticks) Tick
//
//	// Sub returns how many ticks t comes after u.
//	func (Tick) Sub(u Tick) Ticks
//
//	// Before reports whether t comes before u.
//	func (Tick) Before(u Tick) bool
//
//	// After reports whether t comes after u.
//	func (Tick) After(u Tick) bool
type Tick = sim.Tick

// Ticks is a number of ticks. [World.Ticks] makes one from a duration.
//
//	type Ticks int32
type Ticks = sim.Ticks

// Time is a moment between ticks, such as the one that a client draws.
//
//	type Time struct {
//		Tick Tick
//		// Fraction is the way on to the next tick, in 256ths.
//		Fraction uint8
//	}
//
//	// Since returns the ticks from u to t.
//	func (Time) Since(u Tick) float64
type Time = sim.Time

// EntityID names an entity, alike on every machine. Zero names none. An id is
// safe to keep after its entity is gone. Those of spawns made in a step hold a 36-bit
// hash, which makes it all but certain that a kept one names no other, and the rest
// are never given out twice.
//
//	type EntityID uint64
type EntityID = sim.EntityID

// PlayerID names a player. Zero is the server.
//
//	type PlayerID uint32
type PlayerID = sim.PlayerID

// Player is someone who has joined.
//
//	type Player struct {
//		ID   PlayerID
//		Name string
//		// Team is zero until rules put the player in one.
//		Team Team
//		// Account is the player's id at the studio's login service. Only the server
//		// knows it, and a guest has none.
//		Account string
//		// Claims is what the login service says of the player, and Payload what its client
//		// asked for. Only the server knows them.
//		Claims, Payload string
//		// Data is what the server loaded for the player. It is set only in Game.Join.
//		Data string
//	}
type Player = sim.Player

// Pose is where an entity is and how it is turned.
//
//	type Pose struct {
//		Position dmath.Vec3
//		// Rotation may be left zero for none.
//		Rotation dmath.Quat
//		// Parent, if set, is the entity that Position and Rotation are relative to,
//		// such as the platform that this one rides.
//		Parent EntityID
//	}
type Pose = sim.Pose

// Fault is the error that stops a world whose rules panicked.
//
//	type Fault struct {
//		Tick Tick
//		// Entity and Kind are zero when no entity was running.
//		Entity EntityID
//		Kind   string
//		// Controller names the controller or hook.
//		Controller string
//		Cause      error
//		Stack      string
//	}
//
//	func (*Fault) Error() string
//
//	func (*Fault) Unwrap() error
type Fault = sim.Fault

// Policy says what clients do with an entity. All but IfDriven and Interpolated
// need [Kind.Forward].
//
//	type Policy uint8
//
//	func (Policy) String() string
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
