package server

import (
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/wire"
)

// leastShare is the fewest clients that are worth a goroutine.
const leastShare = 16

// frames is the server's means of making frames. Each builder serves a run of the
// clients and changes nothing but those, so their number makes no difference to a frame.
type frames struct {
	builders []*builder
	working  sync.WaitGroup

	eyes  grid.Grid
	order []*Conn
}

// arrange puts neighbours side by side. They see the same entities, which are then coded
// by one builder and are still in the processor's cache.
func (f *frames) arrange(conns []*Conn) []*Conn {
	const cell = 16
	f.eyes.Reset()
	for i, c := range conns {
		point := grid.Point{Index: i}
		if p := c.player; p != nil && p.eye.IsFinite() {
			point.At = p.eye
		}
		f.eyes.Add(point)
	}
	f.eyes.Build(cell)
	clear(f.order)
	f.order = f.order[:0]
	for _, point := range f.eyes.Sorted() {
		f.order = append(f.order, conns[point.Index])
	}
	return f.order
}

// sendFrames is the network phase of a tick.
func (s *Server) sendFrames() {
	s.interest.index(s)
	s.events.encode()
	s.stats.SheddingTicks += uint64(count(s.load.level > 0))

	f := &s.frames
	n := max(min(s.config.Workers, len(s.conns)/leastShare), 1)
	for len(f.builders) < n {
		b := &builder{server: s}
		b.work = b.serveAside
		f.builders = append(f.builders, b)
	}
	conns := f.arrange(s.conns)
	for i, b := range f.builders[:n] {
		b.begin(conns[i*len(conns)/n : (i+1)*len(conns)/n])
	}
	f.serve(f.builders[0], f.builders[1:n])
	for _, b := range f.builders[:n] {
		if b.panicked != nil {
			panic(b.panicked)
		}
		b.flush()
		s.stats.add(b.counts)
	}
}

// serve runs the first builder on the server's goroutine, and the others beside it.
func (f *frames) serve(first *builder, others []*builder) {
	defer f.working.Wait()
	for _, b := range others {
		f.working.Add(1)
		go b.work()
	}
	for _, c := range first.conns {
		first.serve(c)
		first.flush()
	}
}

// serveAside is a worker's goroutine. It leaves its datagrams, and any panic of the
// game's, for the server's own.
func (b *builder) serveAside() {
	defer b.server.frames.working.Done()
	defer func() {
		if recovered := recover(); recovered != nil {
			b.panicked = fmt.Errorf("%v, in a worker at\n%s", recovered, debug.Stack())
		}
	}()
	for _, c := range b.conns {
		b.serve(c)
	}
}

// outbox holds the datagrams that a builder has made and not yet sent.
type outbox struct {
	datagrams arena
	to        []*Conn
}

// draft returns an empty datagram, which will go to a client.
func (o *outbox) draft(c *Conn) *wire.Writer {
	o.to = append(o.to, c)
	return o.datagrams.next()
}

func (o *outbox) flush() {
	for i, c := range o.to {
		c.send(o.datagrams.writers[i])
	}
	clear(o.to)
	o.to, o.datagrams.used = o.to[:0], 0
}
