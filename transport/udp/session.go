package udp

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/transport"
)

// A session is the server's state for one client that has proved its address.
// It is half-open until port is set.
type session struct {
	// mu guards sealing. Changing port or route takes both it and the listener's.
	mu      sync.Mutex
	channel channel // its id is zero until the handshake is answered
	port    *transport.Port
	route   route

	heard     time.Time
	forgotten atomic.Bool

	writer  *writer
	pending request // guarded by writer.mu

	hello     hello
	handshake *transport.Handshake
	world     string
	welcome   []byte // kept while half-open, to answer a repeated hello

	probe probe
}

// A probe is the test of a new address.
type probe struct {
	route     route
	challenge [challengeSize]byte
	sent      time.Time
}

// Flush implements transport.Link.
func (s *session) Flush() { s.writer.ask(s, requestFlush) }

// Close implements transport.Link.
func (s *session) Close() { s.writer.ask(s, requestClose) }

// sealInto adds a packet to a batch that has room for it. The caller holds s.mu.
func (s *session) sealInto(b *batch, to route, kind byte, payload []byte) error {
	sealed, err := s.channel.seal(b.spare(), kind, payload)
	if err == nil {
		b.add(sealed, to)
	}
	return err
}
