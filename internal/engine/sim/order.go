package sim

import (
	"cmp"
	"slices"
)

// Age returns how many ticks lie between the world's start and tick t, which must be
// near the present. Unlike a Tick it does not wrap.
func (w *World) Age(t Tick) int64 { return w.age + int64(t.Sub(w.tick)) }

// SetAge tells a client's world how old it is on its present tick.
func (w *World) SetAge(age int64) { w.age = age }

// AgeOf returns how many ticks before tick t an entity was made.
func (w *World) AgeOf(e *Entity, t Tick) int64 { return w.Age(t) - e.birth }

// SetAgeOf corrects how many ticks before tick t an entity was made, and with that its
// place in the order.
func (w *World) SetAgeOf(e *Entity, t Tick, age int64) {
	if birth := w.Age(t) - age; e.birth != birth {
		e.Born, e.birth = t-Tick(age), birth
		sortEntities(w.order)
		sortEntities(w.active)
	}
}

// Settle gives the entities added or unshelved since the last call their place in the order.
func (w *World) Settle() {
	w.OwnersChanged()
	w.settleUnshelved()
	sortEntities(w.pending)
	w.order, w.active = merge(w.order, w.pending), merge(w.active, w.pending)
	w.pending = w.pending[:0]
}

// merge adds entities to a list. Both are in running order.
func merge(list, added []*Entity) []*Entity {
	end := len(list)
	list = append(list, added...)
	// From the last to the first, so that no entity is moved twice.
	for i, e := range slices.Backward(added) {
		at, _ := slices.BinarySearchFunc(list[:end], e, runsBefore)
		copy(list[at+i+1:], list[at:end])
		list[at+i], end = e, at
	}
	return list
}

// dropReleased takes out of the order those that have just left the active entities. It looks
// at few of the shelved ones.
func (w *World) dropReleased() {
	if len(w.active)+len(w.released) == len(w.order) {
		w.order = append(w.order[:0], w.active...)
		return
	}
	kept, from := 0, 0
	keep := func(to int) {
		if kept != from {
			copy(w.order[kept:], w.order[from:to])
		}
		kept, from = kept+to-from, to+1
	}
	for _, e := range w.released {
		at, _ := slices.BinarySearchFunc(w.order[from:], e, runsBefore)
		keep(from + at)
	}
	keep(len(w.order))
	w.order = w.order[:kept]
}

func sortEntities(list []*Entity) { slices.SortFunc(list, runsBefore) }

func runsBefore(a, b *Entity) int {
	return cmp.Or(
		cmp.Compare(b.Kind.Priority, a.Kind.Priority),
		cmp.Compare(a.birth, b.birth),
		cmp.Compare(a.ID, b.ID),
	)
}
