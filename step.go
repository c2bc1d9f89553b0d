package foretick

import (
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Step is one entity's turn in one tick. It is good only during the call that it
// is passed to.
type Step struct {
	*World
	entity *sim.Entity
}

func stepOf(w *sim.World, e *sim.Entity) Step { return Step{(*World)(w), e} }

// Entity returns the entity whose turn it is.
func (s Step) Entity() EntityID { return s.entity.ID }

// Owner returns the player who owns the entity, or zero.
func (s Step) Owner() PlayerID { return s.entity.Owner }

// Driver returns the player who supplies the entity's input, or zero for the server.
func (s Step) Driver() PlayerID { return s.entity.Driver }

// IsOwner reports whether the step runs on the owner's client.
func (s Step) IsOwner() bool { return !s.IsServer() && s.entity.Owner == s.engine().Setup().Self }

// Verified reports whether the server has already run this tick, so that the
// input is the real one. It is always true on the server. On a client, a Relay
// entity runs every verified tick, and a Full one those that a rollback crosses.
func (s Step) Verified() bool { return s.is(sim.Verified) }

// FirstVerified reports whether the entity runs this tick as verified for the
// first time.
func (s Step) FirstVerified() bool { return s.is(sim.FirstVerified) }

// CatchingUp reports whether a client runs this tick because its frame was lost.
func (s Step) CatchingUp() bool { return s.is(sim.CatchingUp) }

func (s Step) is(mode sim.Mode) bool {
	s.engine().Look()
	return s.entity.Mode&mode != 0
}

// Rand returns the entity's random generator, which rolls back with its state.
// Each entity has its own, so that another's draws cannot spoil a prediction.
func (s Step) Rand() *dmath.Rand { return &s.entity.Rand }
