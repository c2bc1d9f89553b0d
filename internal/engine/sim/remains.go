package sim

// Remains are what a server keeps of a removed entity for as long as a shooter may still be
// looking at it: an entity that is not alive, with only its id, kind, header and observed
// history. No rule can reach them but through a rewound view.

// KeepRemains lets rewound views find remains.
func (w *World) KeepRemains(e *Entity) {
	if w.remains == nil {
		w.remains = map[EntityID]*Entity{}
	}
	w.remains[e.ID] = e
}

// HasRemains reports whether an entity's remains are kept.
func (w *World) HasRemains(id EntityID) bool { return w.remains[id] != nil }

// DropRemains undoes [World.KeepRemains].
func (w *World) DropRemains(e *Entity) { delete(w.remains, e.ID) }

// find returns an entity of the world or its remains, or nil.
func (r Rewound) find(id EntityID) *Entity {
	if e := r.world.byID[id]; e != nil {
		return e
	}
	if e := r.world.remains[id]; e != nil && r.lingers(e) {
		return e
	}
	return nil
}

// lingers reports whether the shooter still drew an entity that the server has removed. One
// that the shooter predicts is left out, since it may have predicted the removal too.
func (r Rewound) lingers(e *Entity) bool {
	return r.player != 0 && !r.world.machine.Predicts(r.player, e.ID, &e.Header) && r.drawn(e).Removed
}
