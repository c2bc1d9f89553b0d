package sim

import "sync"

// owners finds a player's entities on the server. It is built when it is first asked
// after a change, so a game that never asks pays nothing.
type owners struct {
	// mu lets the functions that several workers call at once ask too.
	mu      sync.Mutex
	fresh   bool
	owned   map[PlayerID][]*Entity
	settled []*Entity // scratch
}

// OwnersChanged must follow any change to an entity's owner that is not made through
// the world's methods.
func (w *World) OwnersChanged() { w.owners.fresh = false }

// Owned appends the entities that a player may own, in running order. The caller must
// check each after [World.Use].
func (w *World) Owned(dst []*Entity, player PlayerID) []*Entity {
	if !w.IsServer() || player == 0 && len(w.order) > len(w.active) {
		// A client learns an entity's owner only when it borrows the entity. The shelved ones
		// are all the server's.
		return append(append(dst, w.order...), w.pending...)
	}
	x := &w.owners
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.fresh {
		x.build(w)
	}
	return append(dst, x.owned[player]...)
}

func (x *owners) build(w *World) {
	if x.owned == nil {
		x.owned = map[PlayerID][]*Entity{}
	}
	for player, owned := range x.owned {
		x.owned[player] = owned[:0]
		if len(owned) == 0 {
			delete(x.owned, player)
		}
	}
	settled := w.active
	if len(w.shelf.unshelved) > 0 { // one may have been given an owner
		x.settled = append(append(x.settled[:0], w.active...), w.shelf.unshelved...)
		settled = x.settled
		sortEntities(settled)
	}
	for _, entities := range [...][]*Entity{settled, w.pending} {
		for _, e := range entities {
			x.owned[e.Owner] = append(x.owned[e.Owner], e)
		}
	}
	x.fresh = true
}
