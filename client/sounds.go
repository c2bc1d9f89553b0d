package client

import (
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/untyped"
	"github.com/foretick/foretick/wire"
)

// Sound is an event of an entity that this client is not sent. See [foretick.Event.Earshot].
type Sound[T any] struct {
	// Value is as the event's Muffle left it.
	Value  T
	Entity foretick.EntityID
	Tick   foretick.Tick
	// Place is roughly where the entity was.
	Place dmath.Vec3
}

// OnSound calls listen, during Update, for each event of type T that is heard and not seen.
// Those do not reach the listeners of [On].
func OnSound[T any](c *Client, listen func(Sound[T])) error {
	event, err := sim.EventOf[T](c.game)
	if err != nil {
		return err
	}
	(*untypedClient)(c).OnNotice(func(n *untyped.Notice) {
		if n.Event == event && n.Stage == untyped.Overheard {
			listen(Sound[T]{*sim.As[T](n.Value), n.Entity, n.Tick, n.Place})
		}
	})
	return nil
}

// readSounds has a tick's sounds wait for the view to reach it.
func (c *Client) readSounds(r *wire.Reader) error {
	q := &c.events
	tick := protocol.ReadTick(r, c.frames.newest, protocol.EventTickBits)
	for r.Bool() {
		place := protocol.ReadPlace(r)
		event, on, value := protocol.ReadEvent(r, c.game, &q.pool)
		if event == nil {
			break
		}
		if len(q.waiting) >= maxEvents {
			return errors.New("too many events are waiting")
		}
		q.waiting = append(q.waiting, untyped.Notice{Event: event, Value: value, Entity: on, Tick: tick, Stage: untyped.Overheard, Place: place})
	}
	return r.Err()
}
