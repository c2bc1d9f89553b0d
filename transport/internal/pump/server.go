package pump

import (
	"context"
	"sync"
	"time"

	"github.com/foretick/foretick/transport"
)

// floodPause is how long reading stops after a datagram that was over a limit,
// so that a flood costs its sender more than it costs the server.
const floodPause = time.Millisecond

// A Server runs the connections of one listener.
type Server struct {
	hub  *transport.Hub
	name string

	mu      sync.Mutex // orders joining the group against closing
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// NewServer returns a server for the transport of the given name.
func NewServer(hub *transport.Hub, name string) *Server {
	ctx, cancel := context.WithCancel(context.Background())
	return &Server{hub: hub, name: name, ctx: ctx, cancel: cancel}
}

// Serve opens a connection in a world and returns when it has ended.
func (s *Server) Serve(handshake *transport.Handshake, world string, socket Socket) {
	defer socket.Abort()
	if !s.join() {
		return
	}
	defer s.running.Done()

	limits := s.hub.Limits()
	l := &link{
		guard:   newGuard(socket, limits.IdleTimeout, limits.WriteTimeout),
		flushed: make(chan struct{}, 1),
		closed:  make(chan struct{}),
	}
	port, err := handshake.Accept(world, s.name, l)
	if err != nil {
		l.idleTimer.Stop()
		return
	}
	defer context.AfterFunc(s.ctx, port.Close)()

	var writer sync.WaitGroup
	writer.Go(func() { l.writeAll(port) })
	port.Release(l.readAll(func(message []byte) {
		if !port.Deliver(message, time.Now()) {
			time.Sleep(floodPause)
		}
	}))
	writer.Wait()
}

func (s *Server) join() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Closed() {
		return false
	}
	s.running.Add(1)
	return true
}

// Closed reports whether Close has been called.
func (s *Server) Closed() bool { return s.ctx.Err() != nil }

// Close closes every connection after what is queued for it, and waits.
func (s *Server) Close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.running.Wait()
}

// A link passes a world's requests to the goroutine that writes.
type link struct {
	*guard
	flushed chan struct{}
	closed  chan struct{}
}

func (l *link) Flush() {
	select {
	case l.flushed <- struct{}{}:
	default:
	}
}

// Close sets its own deadline, since the writer may be stuck in a write.
func (l *link) Close() {
	time.AfterFunc(closeTimeout, l.timeOut)
	close(l.closed)
}

func (l *link) writeAll(port *transport.Port) {
	defer l.hangUp()
	scratch := make([]byte, 0, transport.MaxDatagram)
	for {
		select {
		case <-l.flushed:
			if !l.writeQueued(port, scratch) {
				return
			}
		case <-l.closed:
			l.writeQueued(port, scratch)
			return
		case <-l.failed:
			return
		}
	}
}

func (l *link) writeQueued(port *transport.Port, scratch []byte) bool {
	for {
		datagram, ok := port.Next(scratch)
		if !ok {
			return true
		}
		if !l.send(datagram) {
			return false
		}
	}
}
