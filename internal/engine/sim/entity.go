package sim

import "github.com/foretick/foretick/dmath"

// EntityID names an entity, alike on every machine. Zero names none. An id is
// under 2^53, so that JavaScript can hold it.
type EntityID uint64

// PlayerID names a player. Zero is the server.
type PlayerID uint32

// Header is what the engine keeps about an entity. It rolls back and travels
// with the state.
type Header struct {
	Owner PlayerID
	// Driver supplies the input.
	Driver PlayerID
	// Team is its owner's, unless rules have given it another.
	Team   Team
	Policy Policy
	// Teleports counts moves that must not be blended across.
	Teleports uint8
	// Mortal entities are removed at the end of tick Expiry.
	Mortal bool
	Expiry Tick
	Rand   dmath.Rand
	Sleep
}

// Public returns the header as observers get it.
func (h Header) Public() Header {
	h.Rand, h.Sleep = dmath.Rand{}, Sleep{}
	return h
}

// Mode says how an entity takes part in the tick being run.
type Mode uint8

const (
	// Live entities are stepped, and changes to them count.
	Live Mode = 1 << iota
	// Verified means that the server has run this tick.
	Verified
	// FirstVerified means that the entity has not run it as verified before.
	FirstVerified
	// CatchingUp means that the tick lies in a gap left by lost frames.
	CatchingUp
)

// Entity is the present of one entity. Entities are pooled: a pointer is good
// until [World.Release].
type Entity struct {
	ID EntityID
	// Index numbers the entities densely, for tables kept beside the world.
	Index int
	Kind  *Kind
	// Born is the tick that made it. It first steps on the next.
	Born  Tick
	Alive bool
	Mode  Mode
	Header
	State, Input Value
	// Sight belongs to Input. An entity of a kind without input keeps the last
	// sight that it rewound with.
	Sight Sight

	// Simulated holds the states that this machine computed, and Observed those
	// that a client draws on its view clock.
	Simulated, Observed *History
	// Allied holds what the server sends the entity's team, if its kind is Secretive.
	Allied *History
	// Watch is set while its corrections are being explained.
	Watch *Watch

	birth     int64  // the world's age on the tick that made it
	used      bool   // it has been in the pool
	children  int    // how many it spawned...
	spawnedIn uint64 // ...in this run of a tick

	idle, shelved bool
	// loan and queued are its places among the sleepers' loans and the shelf's deadlines, plus 1.
	loan, queued int32
}

// Steps reports whether an entity's controllers run on this tick.
func (w *World) Steps(e *Entity) bool {
	return e.Alive && e.Mode&Live != 0 && e.birth != w.age && !e.idle
}

// Load makes a snapshot the entity's present.
func (e *Entity) Load(s *Snapshot) {
	e.Alive, e.Header = s.Alive, s.Header
	e.State.Set(s.State)
}
