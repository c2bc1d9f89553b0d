package client

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/untyped"
	"github.com/foretick/foretick/wire"
)

// Event is something that the rules announced.
type Event[T any] struct {
	Value T
	// Entity is the one that it was raised on, or zero.
	Entity foretick.EntityID
	Tick   foretick.Tick
	// Predicted means that the server has yet to agree. The event is later passed
	// to the listeners of either OnConfirm or OnCancel, with the same Serial.
	Predicted bool
	Serial    uint32
}

// On calls listen once for each event of type T, during Update.
func On[T any](c *Client, listen func(Event[T])) error {
	return subscribe(c, listen, untyped.Verified, untyped.Predicted)
}

// OnConfirm calls listen when the server agrees with a predicted event, and passes
// the server's version of it.
func OnConfirm[T any](c *Client, listen func(Event[T])) error {
	return subscribe(c, listen, untyped.Confirmed)
}

// OnCancel calls listen when a predicted event turns out not to have happened.
func OnCancel[T any](c *Client, listen func(Event[T])) error {
	return subscribe(c, listen, untyped.Cancelled)
}

func subscribe[T any](c *Client, listen func(Event[T]), stages ...untyped.Stage) error {
	event, err := sim.EventOf[T](c.game)
	if err != nil {
		return err
	}
	(*untypedClient)(c).OnNotice(func(n *untyped.Notice) {
		if n.Event == event && slices.Contains(stages, n.Stage) {
			listen(Event[T]{*sim.As[T](n.Value), n.Entity, n.Tick, n.Stage == untyped.Predicted, n.Serial})
		}
	})
	return nil
}

// eventSlack is how far apart a predicted event and the server's may be and still
// be the same, as they are when an input runs late.
const eventSlack = 130 * time.Millisecond

// events sees to it that each event is announced once.
type events struct {
	listeners []func(*untyped.Notice)
	pool      sim.EventPool
	serial    uint32
	slack     sim.Ticks
	// through is the tick up to which the client has all the server's events.
	through sim.Tick

	// known holds the recent events that this client may predict, which a replay must not repeat.
	known []knownEvent
	// due holds the notices for the next Update, and waiting those that the view
	// has yet to reach.
	due, waiting []untyped.Notice
	told         []untyped.Notice // the buffer that due had before
}

type knownEvent struct {
	untyped.Notice
	// claimed means that the present prediction has raised it.
	claimed bool
}

func (q *events) start(now sim.Tick, rate sim.Rate) { q.through, q.slack = now, rate.Ticks(eventSlack) }

// copyOf returns a notice with a value of its own.
func (q *events) copyOf(n untyped.Notice, stage untyped.Stage) untyped.Notice {
	value := q.pool.Take(n.Event)
	value.Set(n.Value)
	n.Value, n.Stage = value, stage
	return n
}

// match finds the known event that is the same as n: one on the same tick,
// or else the oldest that is near enough.
func (q *events) match(n *untyped.Notice, open func(*knownEvent) bool) (found *knownEvent) {
	for i := range q.known {
		k := &q.known[i]
		apart := n.Tick.Sub(k.Tick)
		if k.Event != n.Event || k.Entity != n.Entity || max(apart, -apart) > q.slack || !open(k) {
			continue
		}
		if same := n.Event.Same; same != nil && !same(k.Value, n.Value) || same == nil && !k.Value.Equal(n.Value, wire.Owner) {
			continue
		}
		if apart == 0 {
			return k
		}
		if found == nil {
			found = k
		}
	}
	return found
}

// predict takes an event from a predicted step.
func (q *events) predict(event *sim.Event, on sim.EntityID, t sim.Tick, v sim.Value) {
	if !t.After(q.through) {
		return
	}
	n := untyped.Notice{Event: event, Value: v, Entity: on, Tick: t}
	if k := q.match(&n, func(k *knownEvent) bool { return !k.claimed }); k != nil {
		k.claimed = true
		if k.Stage == untyped.Predicted {
			k.Tick = t
		}
		return
	}
	q.serial++
	n.Serial = q.serial
	q.known = append(q.known, knownEvent{q.copyOf(n, untyped.Predicted), true})
	q.due = append(q.due, q.copyOf(n, untyped.Predicted))
}

// rollBack lets the replay raise again what came after tick t, and what the server
// is known not to have done on the tick predicted.
func (q *events) rollBack(t sim.Tick) {
	for i := range q.known {
		if k := &q.known[i]; k.Tick.After(t) || k.Stage == untyped.Predicted && !k.Tick.After(q.through) {
			k.claimed = false
		}
	}
}

func (c *Client) readEvents(r *wire.Reader) {
	q := &c.events
	tick := protocol.ReadTick(r, c.frames.newest, protocol.EventTickBits)
	for {
		event, on, value := c.coder.ReadEvent(r, c.game, &q.pool, tick)
		if event == nil {
			return
		}
		owned := r.Bool()
		n := untyped.Notice{Event: event, Value: value, Entity: on, Tick: tick}
		predicts := owned || event.Predicted && on != 0
		if predicts && q.confirm(n) {
			continue
		}
		q.serial++
		n.Serial = q.serial
		if predicts {
			q.known = append(q.known, knownEvent{q.copyOf(n, untyped.Verified), !tick.After(c.frames.newest)})
		}
		if e := c.find(on); on == 0 || e != nil && sim.Ahead(e.role) || e == nil && owned {
			q.due = append(q.due, n)
		} else {
			q.waiting = append(q.waiting, n)
		}
	}
}

// confirm reports whether the server's event is one that was predicted.
func (q *events) confirm(n untyped.Notice) bool {
	k := q.match(&n, func(k *knownEvent) bool { return k.Stage == untyped.Predicted })
	if k == nil {
		return false
	}
	k.Stage, k.Tick = untyped.Confirmed, n.Tick
	n.Stage, n.Serial = untyped.Confirmed, k.Serial
	q.due = append(q.due, n)
	return true
}

// retire forgets the known events for which old is true, and cancels those of them
// that the server never told of.
func (q *events) retire(old func(sim.Tick) bool) {
	q.known = slices.DeleteFunc(q.known, func(k knownEvent) bool {
		if !old(k.Tick) {
			return false
		}
		if k.Stage == untyped.Predicted {
			q.due = append(q.due, q.copyOf(k.Notice, untyped.Cancelled))
		}
		q.pool.Give(k.Event, k.Value)
		return true
	})
}

// abandon settles everything of a connection that has ended.
func (q *events) abandon() {
	q.retire(func(sim.Tick) bool { return true })
	q.due, q.waiting = append(q.due, q.waiting...), q.waiting[:0]
}

// notify calls the listeners.
func (c *Client) notify() {
	q := &c.events
	if c.clock.started {
		q.retire(func(t sim.Tick) bool { return q.through.Sub(t) >= q.slack })
		view := c.clock.moment().view.Tick
		q.waiting = slices.DeleteFunc(q.waiting, func(n untyped.Notice) bool {
			if !view.Before(n.Tick) {
				q.due = append(q.due, n)
			}
			return !view.Before(n.Tick)
		})
	}
	due := q.due
	q.due = q.told[:0] // a listener that reconnects adds more
	for i := range due {
		n := &due[i]
		for _, listen := range q.listeners {
			listen(n)
		}
		q.pool.Give(n.Event, n.Value)
	}
	q.told = due
}
