package server

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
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
	event, err := sim.EventOf[T](s.world().Game())
	if err != nil {
		return err
	}
	s.authority.Listen(event, func(e *scene.Event) {
		listen(Event[T]{Value: *sim.As[T](e.Value), Entity: e.ID, Tick: s.world().Tick()})
	})
	return nil
}
