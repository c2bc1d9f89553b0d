package foretick

import (
	"iter"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Sleep stops an entity's controllers, from now until it is woken. It is still seen, hit, found
// and saved, but takes none of a tick's time. It wakes when [World.Wake] is called, or when
// anything but its own step changes it. Reading it does not wake it.
//
// Sleep reports whether the entity now sleeps. It does nothing on a client, nor to an entity
// that clients may predict: one that a player drives, or whose kind is forwarded.
func (w *World) Sleep(id EntityID) bool {
	return w.engine().Sleep(w.engine().Find(id), sim.Sleep{Asleep: true})
}

// SleepUntil is [World.Sleep] with an alarm: the entity steps again on tick t, if nothing has
// woken it before.
func (w *World) SleepUntil(id EntityID, t Tick) bool {
	return w.engine().Sleep(w.engine().Find(id), sim.Sleep{Asleep: true, Timed: true, Alarm: t})
}

// Wake ends an entity's sleep. If the tick's steps have begun, it steps again on the next.
func (w *World) Wake(id EntityID) { w.engine().Wake(w.engine().Find(id)) }

// Asleep reports whether an entity sleeps. Only the server knows.
func (w *World) Asleep(id EntityID) bool { return w.header(id).Asleep }

// Awake is [All] without the entities that sleep, or that have been woken and have yet to
// step. It costs nothing for those.
func Awake[P any](w *World) iter.Seq2[EntityID, P] {
	return func(yield func(EntityID, P) bool) {
		engine := w.engine()
		sim.Must(sim.CheckState[P](engine.Game()))
		for _, entities := range [...][]*sim.Entity{engine.Active(), engine.Pending()} {
			for _, e := range entities {
				if state, ok := e.State.Pointer().(P); ok && !e.Idle() && engine.Use(e) && !yield(e.ID, state) {
					return
				}
			}
		}
	}
}

// Sleepers returns the sleeping entities whose state is a P, as for [All], and that the last
// tick left within a distance of a point. A client finds none.
//
//	for id := range foretick.Sleepers[*Trap](w, hero.Position, 10) {
//		w.Wake(id)
//	}
func Sleepers[P any](w *World, centre dmath.Vec3, distance float64) iter.Seq2[EntityID, P] {
	return func(yield func(EntityID, P) bool) {
		engine := w.engine()
		sim.Must(sim.CheckState[P](engine.Game()))
		var room [32]*sim.Entity
		for _, e := range engine.SleepersNear(room[:0], centre, distance) {
			if state, ok := e.State.Pointer().(P); ok && engine.Use(e) && !yield(e.ID, state) {
				return
			}
		}
	}
}
