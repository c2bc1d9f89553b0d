package sim

import (
	"time"

	"github.com/foretick/foretick/wire"
)

// Gather lets the controllers of an entity write its input, and cleans it.
func (w *World) Gather(e *Entity) {
	for i := range e.Kind.Controllers {
		c := &e.Kind.Controllers[i]
		w.call(e, c.Name, c.Gather)
	}
	w.Clean(e)
}

// Clean makes an entity's input fit to simulate: what the wire carries, and what
// the game allows.
func (w *World) Clean(e *Entity) {
	w.prepare(e, "Sanitize", func() {
		Must(w.fit(e.Input, nil, "the input of kind", e.Kind.Name))
		if e.Kind.Sanitize != nil {
			e.Kind.Sanitize(e.Input)
			Must(w.fit(e.Input, nil, "the input of kind", e.Kind.Name))
		}
	})
}

// patience is how long the last input stands in for missing ones.
const patience = 250 * time.Millisecond

// Guess turns an entity's last known input into the one for age ticks later: the
// same without its one-shot actions, and after a while a neutral one.
func (w *World) Guess(e *Entity, age Ticks) {
	e.Input.Strip()
	switch k, stale := e.Kind, age > w.setup.Rate.Ticks(patience); {
	case !stale && k.Repeat != nil:
		w.prepare(e, "Repeat", func() { k.Repeat(e.Input) })
	case stale && k.Neutral != nil:
		w.prepare(e, "Neutral", func() { k.Neutral(e.Input) })
	case stale:
		e.Input.Zero()
	}
}

// Extrapolate turns another player's last known input into the one for age ticks
// later: by default the same, without its one-shot actions.
func (w *World) Extrapolate(e *Entity, age Ticks) {
	if e.Kind.Extrapolate == nil {
		w.Guess(e, 0)
		return
	}
	e.Input.Strip()
	w.prepare(e, "Extrapolate", func() { e.Kind.Extrapolate(e.Input, age) })
}

// Simulate runs the step, late and physics phases, and ends mortal entities.
func (w *World) Simulate() {
	for _, e := range w.active {
		if e.Watch != nil {
			e.Watch.begin(e, w.tick, w.Steps(e))
		}
		if e.Alive && e.Mode&Live != 0 && e.birth+1 == w.age { // even if it sleeps
			w.recall(e)
			w.step(e, "OnStart", e.Kind.OnStart)
		}
		for i := 0; i < len(e.Kind.Controllers) && w.Steps(e); i++ {
			c := &e.Kind.Controllers[i]
			w.step(e, c.Name, c.Step)
		}
	}
	for _, e := range w.active {
		for i := 0; i < len(e.Kind.Controllers) && w.Steps(e); i++ {
			c := &e.Kind.Controllers[i]
			w.step(e, c.Name, c.Late)
		}
	}
	w.Call("Game.Physics", w.Game().Physics)
	for _, e := range w.active {
		if e.Mortal && !w.tick.Before(e.Expiry) {
			w.Remove(e)
		}
	}
	w.Settle()
}

// Post runs the last phase of a tick.
func (w *World) Post() {
	for _, e := range w.active {
		for i := 0; i < len(e.Kind.Controllers) && w.Steps(e); i++ {
			c := &e.Kind.Controllers[i]
			w.call(e, c.Name, c.Post)
		}
	}
}

// Save rounds an entity's state and stores it as what this tick produced.
func (w *World) Save(e *Entity) *Snapshot {
	var last Value
	if s := e.Simulated.At(w.tick.Add(-1)); s != nil {
		last = s.State
	}
	if e.Watch != nil {
		e.Watch.check(e)
	}
	w.running = position{e, "state"}
	// What has not changed is rounded already, and most that is forwarded lies still.
	if !e.Kind.Rests() || last == nil || !e.State.Equal(last, wire.Server) {
		Must(w.fit(e.State, last, "kind", e.Kind.Name))
	}
	w.running = position{}
	s := e.Simulated.Put(w.tick, e.Header, e.State)
	s.Alive = e.Alive
	return s
}

// SaveOutside adds to a snapshot what the controllers keep outside the struct.
func (w *World) SaveOutside(e *Entity, s *Snapshot) {
	for i := range e.Kind.Controllers {
		c := &e.Kind.Controllers[i]
		if c.Save == nil || !e.Alive {
			continue
		}
		if s.Outside == nil {
			s.Outside = make([][]byte, len(e.Kind.Controllers))
		}
		w.running = position{e, c.Name}
		s.Outside[i] = c.Save(w, e, s.Outside[i][:0])
	}
	w.running = position{}
}

// RestoreOutside has the controllers bring what they keep outside the struct in
// line with the entity. The snapshot holds what they saved, and may be nil.
func (w *World) RestoreOutside(e *Entity, s *Snapshot) {
	for i := range e.Kind.Controllers {
		c := &e.Kind.Controllers[i]
		if c.Restore == nil || !e.Alive {
			continue
		}
		var saved []byte
		if s != nil && s.Alive && s.Outside != nil {
			saved = s.Outside[i]
		}
		w.running = position{e, c.Name}
		c.Restore(w, e, saved)
	}
	w.running = position{}
}

// Same reports whether two snapshots agree in everything that a form carries.
func Same(a, b *Snapshot, form wire.Audience) bool {
	header := a.Header
	if form != wire.Server {
		header.Sleep = b.Sleep
	}
	return header == b.Header && a.State.Equal(b.State, form)
}

// Call runs one of the game's hooks, if it has it.
func (w *World) Call(name string, hook func(*World)) {
	if hook != nil {
		w.within(nil, name, func() { hook(w) })
	}
}

func (w *World) call(e *Entity, name string, hook Hook) {
	if hook != nil {
		w.within(e, name, func() { hook(w, e) })
	}
}

// prepare runs a hook that only adjusts an entity's input. The tracer is not told, since
// a playback takes the prepared inputs from the recording.
func (w *World) prepare(e *Entity, name string, f func()) {
	outer := w.running
	w.running = position{e, name}
	f()
	w.running = outer
}

// within runs f as a named part of an entity's rules. A panic leaves the
// position in place, for Fault to report.
func (w *World) within(e *Entity, name string, f func()) {
	outer := w.running
	w.running = position{e, name}
	if t := w.tracer; t == nil {
		f()
	} else {
		t.Enter(e, name)
		f()
		t.Leave()
	}
	w.running = outer
}
