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
		slices.SortFunc(w.order, runsBefore)
	}
}

// Settle gives the entities added since the last call their place in the order.
func (w *World) Settle() {
	w.OwnersChanged()
	if len(w.pending) == 0 {
		return
	}
	slices.SortFunc(w.pending, runsBefore)
	end := len(w.order)
	w.order = append(w.order, w.pending...)
	// From the last to the first, so that no entity is moved twice.
	for i, e := range slices.Backward(w.pending) {
		at, _ := slices.BinarySearchFunc(w.order[:end], e, runsBefore)
		copy(w.order[at+i+1:], w.order[at:end])
		w.order[at+i], end = e, at
	}
	w.pending = w.pending[:0]
}

func runsBefore(a, b *Entity) int {
	return cmp.Or(
		cmp.Compare(b.Kind.Priority, a.Kind.Priority),
		cmp.Compare(a.birth, b.birth),
		cmp.Compare(a.ID, b.ID),
	)
}
