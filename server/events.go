package server

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Event is something that the rules announced.
type Event[T any] struct {
	Value T
	// Entity is the one that it was raised on, or zero.
	Entity foretick.EntityID
	Tick   foretick.Tick
}

// On calls listen for each event of type T, at the end of the tick that raised it.
// The listener may change the world.
func On[T any](s *Server, listen func(Event[T])) error {
	event, err := sim.EventOf[T](s.game)
	if err != nil {
		return err
	}
	s.events.listeners = append(s.events.listeners, listener{event, func(w *sim.World, r *raised) {
		listen(Event[T]{Value: *sim.As[T](r.value), Entity: r.id, Tick: w.Tick()})
	}})
	return nil
}

type listener struct {
	event *sim.Event
	call  func(*sim.World, *raised)
}

type raised struct {
	event *sim.Event
	value sim.Value
	on    *track // nil for the world
	id    sim.EntityID
	coded wire.Writer
}

// eventQueue holds the events of the tick being run.
type eventQueue struct {
	raised, spare []raised
	pool          sim.EventPool
	listeners     []listener
}

func (q *eventQueue) add(on *track, event *sim.Event, v sim.Value) {
	q.raised = slices.Grow(q.raised, 1)[:len(q.raised)+1] // keeps the old entry's buffer
	r := &q.raised[len(q.raised)-1]
	r.event, r.value, r.on, r.id = event, q.pool.Take(event), on, 0
	r.value.Set(v)
	if on != nil {
		r.id = on.ID
	}
}

// encode writes each event once, for all who will be sent it.
func (q *eventQueue) encode() {
	for i := range q.raised {
		r := &q.raised[i]
		r.coded.Reset()
		protocol.WriteEvent(&r.coded, r.event, r.id, r.value)
	}
}

// sent returns the tick's events. Any raised from now on belong to the next.
func (q *eventQueue) sent() []raised {
	q.raised, q.spare = q.spare[:0], q.raised
	return q.spare
}

func (q *eventQueue) announce(w *sim.World, events []raised) {
	for i := range events {
		r := &events[i]
		for _, l := range q.listeners {
			if l.event == r.event {
				w.Call("an event's listener", func(w *sim.World) { l.call(w, r) })
			}
		}
		q.pool.Give(r.event, r.value)
	}
}

// queueEvents sends a client the tick's events on what it owns or sees, and returns their size.
func (b *builder) queueEvents(c *Conn) (bits int) {
	s, w, some := b.server, &b.block, false
	for i := range s.events.raised {
		r := &s.events.raised[i]
		owned := r.on != nil && r.on.Owner == c.player.ID
		if !owned && r.on != nil && (r.event.Private || !b.witnesses(c, r.on)) {
			continue
		}
		if !some {
			some = true
			protocol.StartMessage(w, protocol.SubjectEvents)
			protocol.WriteTick(w, s.world.Tick(), protocol.EventTickBits)
		}
		w.Bool(true)
		w.Bool(owned)
		w.Append(&r.coded)
	}
	if !some {
		return 0
	}
	w.Bool(false)
	c.unsettled = append(c.unsettled, streamMark{s.world.Tick(), c.link.Write(w.Bytes())})
	return w.Len()
}

// eventsAge returns how many ticks ago the client is known to have had every event.
func (c *Conn) eventsAge(now sim.Tick) sim.Ticks {
	c.unsettled = slices.DeleteFunc(c.unsettled, func(m streamMark) bool { return m.end <= c.link.Delivered() })
	if len(c.unsettled) == 0 {
		return 0
	}
	return now.Sub(c.unsettled[0].tick) + 1
}
