package sim

import (
	"sync"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// A sleeping entity runs no controllers. It wakes when it is told to, when its alarm comes,
// or when a rule changes it. Rules change entities through plain pointers, so the world keeps
// what a sleeper was when it was handed out, and [World.Rouse] compares.

// Sleep is the part of a header that says whether an entity sleeps. Only the server has it.
type Sleep struct {
	Asleep bool
	// Timed means that it steps again on tick Alarm.
	Timed bool
	Alarm Tick
}

// sleepers is what a world knows of its sleeping entities.
type sleepers struct {
	// any means that some entity has slept. Until then a world pays nothing for sleep.
	any bool

	// mu lets the functions that several workers call at once read sleepers too.
	mu sync.Mutex
	// lent holds those that rules have been handed since the last tick was saved.
	lent []loan
	// spare holds copies that are no longer needed, by kind.
	spare map[*Kind][]*Snapshot
}

// loan is a sleeper that a rule may have changed. Its entity is nil once that has ceased to matter.
type loan struct {
	entity *Entity
	// copy is what the entity was. A shelved one needs none, since its history says.
	copy *Snapshot
}

// Sleep puts an entity to sleep, and reports whether it can sleep: one that clients may
// predict cannot. Changes that were made before do not wake it.
func (w *World) Sleep(e *Entity, s Sleep) bool {
	if e == nil || !w.IsServer() || e.Driver != 0 || e.Kind.Forward {
		return false
	}
	w.SetSleep(e, s)
	return true
}

// SetSleep is [World.Sleep] for a playback, which also needs it before it sets an entity's
// fields directly.
func (w *World) SetSleep(e *Entity, s Sleep) {
	w.disturb(e)
	e.Sleep, e.idle = s, s.Asleep
	w.sleepers.any = w.sleepers.any || s.Asleep
}

// Wake ends an entity's sleep. It steps again after the next [World.Rouse].
func (w *World) Wake(e *Entity) {
	if e != nil && e.Asleep {
		w.disturb(e)
		e.Sleep = Sleep{}
	}
}

// Idle reports whether an entity sleeps, or has been woken too late to step on this tick.
func (e *Entity) Idle() bool { return e.idle }

// disturb has an entity saved with the next tick, and forgets what it was.
func (w *World) disturb(e *Entity) {
	w.sleepers.forget(e)
	w.unshelve(e)
}

// lend notes what a sleeper is before a rule has it.
func (s *sleepers) lend(e *Entity) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.loan != 0 {
		return
	}
	l := loan{entity: e}
	if !e.shelved {
		if spare := s.spare[e.Kind]; len(spare) > 0 {
			l.copy, s.spare[e.Kind] = spare[len(spare)-1], spare[:len(spare)-1]
		} else {
			l.copy = &Snapshot{State: e.Kind.State.New()}
		}
		l.copy.Header = e.Header
		l.copy.State.Set(e.State)
	}
	s.lent = append(s.lent, l)
	e.loan = int32(len(s.lent))
}

// forget ends an entity's loan, if it has one.
func (s *sleepers) forget(e *Entity) {
	if e.loan == 0 {
		return
	}
	l := &s.lent[e.loan-1]
	if l.copy != nil && len(s.spare[e.Kind]) < mostSpare {
		if s.spare == nil {
			s.spare = map[*Kind][]*Snapshot{}
		}
		s.spare[e.Kind] = append(s.spare[e.Kind], l.copy)
	}
	*l, e.loan = loan{}, 0
}

// recall ends a loan before a sleeper's own hook runs, whose changes are not to wake it.
func (w *World) recall(e *Entity) {
	if w.touched(e) {
		w.Wake(e)
	}
	w.sleepers.forget(e)
}

// touched reports whether a rule has changed a sleeper, which has yet to wake.
func (w *World) touched(e *Entity) bool { return e.loan != 0 && w.sleepers.lent[e.loan-1].changed() }

// changed reports whether the entity is no longer as it was lent.
func (l loan) changed() bool {
	was := l.copy
	if was == nil {
		was = l.entity.Simulated.Newest()
	}
	return !l.entity.Matches(was)
}

// Matches reports whether an entity's header and whole state are those of a snapshot.
func (e *Entity) Matches(s *Snapshot) bool {
	return e.Header == s.Header && e.State.Equal(s.State, wire.Server)
}

// Rouse wakes the sleepers that have been changed, and lets all that are awake step. It must
// not be called while the entities are being walked.
func (w *World) Rouse() {
	if !w.sleepers.any {
		return
	}
	for _, l := range w.sleepers.lent {
		if l.entity != nil && l.changed() {
			w.Wake(l.entity)
		}
	}
	w.unshelveDue()
	w.settleUnshelved()
	for _, entities := range [...][]*Entity{w.active, w.pending} {
		for _, e := range entities {
			if e.Timed && !w.tick.Before(e.Alarm) {
				w.Wake(e)
			}
			e.idle = e.Asleep
		}
	}
}

// EndLoans follows the last [World.Rouse] of a tick, after which rules hold no pointers.
func (w *World) EndLoans() {
	s := &w.sleepers
	for _, l := range s.lent {
		if l.entity != nil {
			s.forget(l.entity)
		}
	}
	s.lent = s.lent[:0]
}

// SleepersNear appends, in running order, the sleepers that the last tick left within a
// distance of a point.
func (w *World) SleepersNear(dst []*Entity, centre dmath.Vec3, distance float64) []*Entity {
	server, ok := w.machine.(interface {
		SleepersNear(dst []*Entity, centre dmath.Vec3, distance float64) []*Entity
	})
	if !ok || !w.sleepers.any || !centre.IsFinite() || !(distance >= 0) {
		return dst
	}
	start := len(dst)
	dst = server.SleepersNear(dst, centre, distance)
	sortEntities(dst[start:])
	return dst
}
