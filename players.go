package foretick

import (
	"iter"

	"github.com/foretick/foretick/internal/engine/sim"
)

// Player returns the player with an id, if it is in the game on this tick.
func (w *World) Player(id PlayerID) (Player, bool) {
	if m, ok := w.engine().Member(id); ok && m.Present(w.Tick()) {
		return m.Player, true
	}
	return Player{}, false
}

// Kick disconnects a player, who is shown the message, leaves at the start of a tick and
// cannot resume. Messages that were sent to it before still arrive. In a realm the
// player then needs a new login to enter any world. On a client it does nothing.
func (w *World) Kick(id PlayerID, message string) { w.engine().Kick(id, message) }

// Owned returns the living entities of one owner whose state is a P, as for [All]. On
// the server it looks at no other owner's entities.
//
//	for id, hero := range foretick.Owned[*Hero](w, player) { ... }
func Owned[P any](w *World, owner PlayerID) iter.Seq2[EntityID, P] {
	return func(yield func(EntityID, P) bool) {
		engine := w.engine()
		sim.Must(sim.CheckState[P](engine.Game()))
		var room [16]*sim.Entity
		for _, e := range engine.Owned(room[:0], owner) {
			if state, ok := e.State.Pointer().(P); ok && engine.Use(e) && e.Owner == owner && !yield(e.ID, state) {
				return
			}
		}
	}
}
