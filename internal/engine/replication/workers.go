package replication

import (
	"fmt"
	"runtime/debug"

	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/wire"
)

// leastShare is the fewest clients that are worth a goroutine.
const leastShare = 16

// arrange puts neighbours side by side. They see the same entities, which are then coded
// by one builder and are still in the processor's cache.
func (s *Stage) arrange(clients []*Client) []*Client {
	const cell = 16
	s.eyes.Reset()
	for i, c := range clients {
		point := grid.Point{Index: i}
		if c.viewer != nil && c.viewer.Eye().IsFinite() {
			point.At = c.viewer.Eye()
		}
		s.eyes.Add(point)
	}
	s.eyes.Build(cell)
	clear(s.order)
	s.order = s.order[:0]
	for _, point := range s.eyes.Sorted() {
		s.order = append(s.order, clients[point.Index])
	}
	return s.order
}

// build runs the first builder on the server's goroutine, and the others beside it.
func (s *Stage) build(first *builder, others []*builder) {
	defer s.working.Wait()
	for _, b := range others {
		s.working.Add(1)
		go b.work()
	}
	for _, c := range first.share {
		first.serve(c)
		first.flush()
	}
}

// serveAside is a worker's goroutine. It leaves its datagrams, and any panic of the
// game's, for the server's own.
func (b *builder) serveAside() {
	defer b.working.Done()
	defer func() {
		if recovered := recover(); recovered != nil {
			b.panicked = fmt.Errorf("%v, in a worker at\n%s", recovered, debug.Stack())
		}
	}()
	for _, c := range b.share {
		b.serve(c)
	}
}

// outbox holds the datagrams that a builder has made and not yet sent.
type outbox struct {
	datagrams arena
	to        []*Client
}

// draft returns an empty datagram, which will go to a client.
func (o *outbox) draft(c *Client) *wire.Writer {
	o.to = append(o.to, c)
	return o.datagrams.next()
}

func (o *outbox) flush() {
	for i, c := range o.to {
		c.out.Send(o.datagrams.writers[i])
	}
	clear(o.to)
	o.to, o.datagrams.used = o.to[:0], 0
}
