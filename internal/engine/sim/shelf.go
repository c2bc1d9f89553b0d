package sim

import (
	"container/heap"
	"slices"
)

// A sleeper whose whole history is one state is shelved: it is left out of [World.Active], so
// no tick looks at it. That only saves work. Rules must not be able to tell, since a playback
// that has moved to a keyframe shelves on other ticks than the server did.

// shelf is what a world knows of its shelved entities.
type shelf struct {
	// saved is the last tick that the server saved, which their histories reach up to.
	saved Tick
	// unshelved holds those that have left it since the active entities were last settled.
	unshelved []*Entity
	// kinds counts, by kind, those that are on it or in unshelved.
	kinds []int
	// deadlines holds those that have an alarm or an expiry.
	deadlines deadlines
	watchers  []func(e *Entity, shelved bool)
	// lifetimes is their share of [World.LifetimeHash].
	lifetimes uint64
}

// Active returns the settled entities that are not shelved, in running order, removed ones too.
func (w *World) Active() []*Entity { return w.active }

// Unshelved returns the entities that have left the shelf, and are not yet among the active.
func (w *World) Unshelved() []*Entity { return w.shelf.unshelved }

// Shelved reports whether an entity is shelved.
func (e *Entity) Shelved() bool { return e.shelved }

// Including returns settled entities in running order, among them all whose state is a P.
func Including[P any](w *World) []*Entity {
	if len(w.active) == len(w.order) {
		return w.order
	}
	for _, k := range w.Game().Kinds {
		if w.shelf.kinds[k.Index] > 0 && Is[P](k.State) {
			return w.order
		}
	}
	return w.active
}

// WatchShelf has a function told of each entity that is shelved from now on, or unshelved.
// The entity's history holds the same state both times.
func (w *World) WatchShelf(tell func(e *Entity, shelved bool)) {
	w.shelf.watchers = append(w.shelf.watchers, tell)
}

// MarkSaved says that the server has saved the present tick.
func (w *World) MarkSaved() { w.shelf.saved = w.tick }

// Shelve shelves the sleepers for which ready is true. That must have made their histories still.
func (w *World) Shelve(ready func(*Entity) bool) {
	if !w.sleepers.any {
		return
	}
	s := &w.shelf
	w.active = slices.DeleteFunc(w.active, func(e *Entity) bool {
		if !e.Alive || !e.Asleep || w.touched(e) || !ready(e) {
			return false
		}
		e.shelved, e.Watch = true, nil
		e.follow(&s.saved)
		s.kinds[e.Kind.Index]++
		s.lifetimes += mix(lifetimeOf(e, e.Simulated.Newest(), 0))
		if due, ok := e.deadline(); ok {
			heap.Push(&s.deadlines, deadline{e, w.Age(due)})
		}
		for _, tell := range s.watchers {
			tell(e, true)
		}
		return true
	})
}

func (w *World) unshelve(e *Entity) {
	if !e.shelved {
		return
	}
	s := &w.shelf
	for _, tell := range s.watchers {
		tell(e, false)
	}
	if e.queued != 0 {
		heap.Remove(&s.deadlines, int(e.queued-1))
	}
	s.lifetimes -= mix(lifetimeOf(e, e.Simulated.Newest(), 0))
	e.follow(nil)
	e.shelved = false
	s.unshelved = append(s.unshelved, e)
	w.OwnersChanged()
}

// unshelveDue unshelves those whose alarm or expiry has come.
func (w *World) unshelveDue() {
	for d := &w.shelf.deadlines; len(*d) > 0 && (*d)[0].age <= w.age; {
		w.unshelve((*d)[0].entity)
	}
}

func (w *World) settleUnshelved() {
	s := &w.shelf
	for _, e := range s.unshelved {
		s.kinds[e.Kind.Index]--
	}
	sortEntities(s.unshelved)
	w.active, s.unshelved = merge(w.active, s.unshelved), s.unshelved[:0]
}

// follow has an entity's still histories keep up with a clock, or with nil stop where it is.
func (e *Entity) follow(clock *Tick) {
	for _, h := range [...]*History{e.Simulated, e.Observed, e.Allied} {
		if h != nil {
			h.follow(clock)
		}
	}
}

// deadline returns the first tick on which something happens to a sleeper that is left alone.
func (e *Entity) deadline() (Tick, bool) {
	switch {
	case e.Timed && e.Mortal:
		return Earlier(e.Alarm, e.Expiry), true
	case e.Timed:
		return e.Alarm, true
	}
	return e.Expiry, e.Mortal
}

// deadline is the age of the world at which an entity is needed.
type deadline struct {
	entity *Entity
	age    int64
}

// deadlines is a heap. Entity.queued is an entity's place in it, plus 1.
type deadlines []deadline

func (d deadlines) Len() int           { return len(d) }
func (d deadlines) Less(i, j int) bool { return d[i].age < d[j].age }

func (d deadlines) Swap(i, j int) {
	d[i], d[j] = d[j], d[i]
	d[i].entity.queued, d[j].entity.queued = int32(i+1), int32(j+1)
}

func (d *deadlines) Push(x any) {
	*d = append(*d, x.(deadline))
	x.(deadline).entity.queued = int32(len(*d))
}

func (d *deadlines) Pop() any {
	last := len(*d) - 1
	(*d)[last].entity.queued = 0
	*d = (*d)[:last]
	return nil
}
