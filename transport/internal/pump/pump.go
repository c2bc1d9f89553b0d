// Package pump runs a connection whose reads and writes block, as those of
// WebSocket and WebTransport do, behind queues that never block.
package pump

import (
	"sync"
	"time"

	"github.com/foretick/foretick/transport"
)

// closeTimeout bounds sending the last datagrams and hanging up.
const closeTimeout = 2 * time.Second

// A Socket carries whole messages. One goroutine reads and another writes.
type Socket interface {
	// Read returns a message that is valid until the next call. An error is
	// final, and is transport.ErrPeerClosed if the peer hung up in good order.
	Read() ([]byte, error)
	Write(message []byte) error
	// Close hangs up in good order, after what was written.
	Close()
	// Abort makes every other call return at once.
	Abort()
}

// A guard aborts a socket that fails or stalls, and remembers the first cause.
type guard struct {
	socket      Socket
	idle, write time.Duration
	idleTimer   *time.Timer
	writeTimer  *time.Timer

	once   sync.Once
	failed chan struct{}
	cause  error // set before failed is closed
}

func newGuard(socket Socket, idle, write time.Duration) *guard {
	g := &guard{socket: socket, idle: idle, write: write, failed: make(chan struct{})}
	g.idleTimer = time.AfterFunc(idle, g.timeOut)
	g.writeTimer = time.AfterFunc(write, g.timeOut)
	g.writeTimer.Stop()
	return g
}

func (g *guard) timeOut() { g.fail(transport.ErrTimeout) }

func (g *guard) fail(cause error) {
	g.once.Do(func() {
		g.cause = cause
		close(g.failed)
		g.socket.Abort()
	})
}

// readAll passes on each message until the socket ends, and returns the cause.
func (g *guard) readAll(deliver func([]byte)) error {
	defer g.idleTimer.Stop()
	for {
		message, err := g.socket.Read()
		if err != nil {
			g.fail(err)
			return g.cause
		}
		g.idleTimer.Reset(g.idle)
		deliver(message)
	}
}

// send writes one message. Failure does not abort the socket at once, because
// the peer's last words may still be waiting for the reader.
func (g *guard) send(message []byte) bool {
	g.writeTimer.Reset(g.write)
	err := g.socket.Write(message)
	g.writeTimer.Stop()
	return err == nil
}

// hangUp ends the socket in good order if it still can.
func (g *guard) hangUp() {
	deadline := time.AfterFunc(closeTimeout, g.timeOut)
	defer deadline.Stop()
	g.socket.Close()
	<-g.failed
}
