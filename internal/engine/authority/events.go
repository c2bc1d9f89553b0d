package authority

import (
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

// eventQueue holds the events of the tick being run.
type eventQueue struct {
	raised, spare []scene.Event
	pool          sim.EventPool
	listeners     []listener
}

type listener struct {
	event *sim.Event
	call  func(*scene.Event)
}

// Listen has call told of each event of one type, at the end of the tick that raised it.
func (a *Authority) Listen(event *sim.Event, call func(*scene.Event)) {
	a.events.listeners = append(a.events.listeners, listener{event, call})
}

func (q *eventQueue) add(on *scene.Track, event *sim.Event, v sim.Value) {
	raised := scene.Event{Type: event, Value: q.pool.Take(event), On: on}
	raised.Value.Set(v)
	if on != nil {
		raised.ID, raised.Team = on.Entity.ID, on.Entity.Team
	}
	q.raised = append(q.raised, raised)
}

// take returns the events raised since the last call. They are good until the next.
func (q *eventQueue) take() []scene.Event {
	q.raised, q.spare = q.spare[:0], q.raised
	return q.spare
}

// Announce tells the listeners of the scene's events, and takes those out of it.
func (a *Authority) Announce() {
	for i := range a.Scene.Events {
		event := &a.Scene.Events[i]
		for _, l := range a.events.listeners {
			if l.event == event.Type {
				a.world.Call("an event's listener", func(*sim.World) { l.call(event) })
			}
		}
		a.events.pool.Give(event.Type, event.Value)
	}
	a.Scene.SetEvents(nil)
}

// DropEvents forgets the events that have been raised and not yet published.
func (a *Authority) DropEvents() { a.events.take() }

// Raised returns the events that have been raised and not yet published.
func (a *Authority) Raised() []scene.Event { return a.events.raised }

// Raise adds an event on an entity, or on the world if that is nil, as a rule would.
func (a *Authority) Raise(on *sim.Entity, event *sim.Event, v sim.Value) {
	(*machine)(a).Emit(on, event, v)
}
