package server

import (
	"fmt"

	"github.com/foretick/foretick/internal/engine/sim"
)

// Deliver hands the rules the result of some I/O, which must be declared as a
// [foretick.Result]. They receive it at the start of the next tick, before that tick's
// joins and messages. Results keep their order, and are recorded.
//
// Unlike the server's methods, it may be called from any goroutine. Nothing that the
// result points to may change afterwards. A server that has stopped ignores it.
func Deliver[T any](s *Server, result T) error {
	m, err := sim.ResultOf[T](s.world().Game())
	if err != nil {
		return err
	}
	v := m.Type.New()
	*sim.As[T](v) = result
	if err := v.Quantize(nil); err != nil {
		return fmt.Errorf("result %q: %w", m.Name, err)
	}
	s.sessions.Deliver(m, v)
	return nil
}
