package transport

import (
	"net/netip"
	"sync"

	"github.com/foretick/foretick/transport/internal/rate"
)

// A Conn is the server's end of a connection. The pointer is its identity.
type Conn struct {
	endpoint  *Endpoint
	link      Link
	transport string
	unflushed bool   // only the world's goroutine touches it
	intake    intake // guarded by endpoint.mu

	mu      sync.Mutex
	addr    netip.AddrPort
	queue   queue
	dropped uint64
	closed  bool
}

// intake is what a connection has used of its limits on receiving.
type intake struct {
	packets, bytes rate.Bucket
	waiting        int    // datagrams delivered since...
	drain          uint64 // ...this many drains were done
	stopped        bool
}

// Send copies a datagram into the connection's queue, to leave at the next
// [Endpoint.Flush]. A full queue drops its oldest datagram. The only errors are
// [ErrTooLarge] and [ErrClosed].
func (c *Conn) Send(datagram []byte) error {
	if len(datagram) > MaxDatagram {
		return ErrTooLarge
	}
	if !c.enqueue(datagram) {
		return ErrClosed
	}
	if !c.unflushed {
		c.unflushed = true
		c.endpoint.unflushed = append(c.endpoint.unflushed, c)
	}
	return nil
}

func (c *Conn) enqueue(datagram []byte) bool {
	hub := c.endpoint.hub
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return false
	}
	if c.queue.full() {
		hub.buffers.Put(c.queue.pop())
		hub.counts.queueOut.Add(1)
		c.dropped++
	}
	buf := hub.buffers.Get().(*buffer)
	buf.size = copy(buf.bytes[:], datagram)
	c.queue.push(buf)
	return true
}

// Close ends the connection after sending what is queued, flushed or not. It
// does not wait, and may be called more than once.
func (c *Conn) Close() {
	if c.end(ErrClosed) {
		c.link.Close()
	}
}

// end tells the world that the connection is over, and reports whether it was
// the first to do so.
func (c *Conn) end(reason error) bool {
	c.mu.Lock()
	first := !c.closed
	c.closed = true
	c.mu.Unlock()
	if first {
		c.endpoint.remove(c, reason)
	}
	return first
}

// RemoteAddr returns the address that the peer last proved. An IPv4 address is
// never in its IPv6 form.
func (c *Conn) RemoteAddr() netip.AddrPort {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.addr
}

// Transport returns "udp", "websocket" or "webtransport".
func (c *Conn) Transport() string { return c.transport }

// Dropped returns how many datagrams the full queue has dropped.
func (c *Conn) Dropped() uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.dropped
}

// A buffer holds one queued datagram. Buffers come from the hub's pool, so an
// idle connection holds none.
type buffer struct {
	size  int
	bytes [MaxDatagram]byte
}

// A queue is a ring of buffers, oldest first.
type queue struct {
	ring         []*buffer
	head, length int
}

func (q *queue) full() bool { return q.length == len(q.ring) }

func (q *queue) push(buf *buffer) {
	q.ring[(q.head+q.length)%len(q.ring)] = buf
	q.length++
}

// pop returns nil if the queue is empty.
func (q *queue) pop() *buffer {
	if q.length == 0 {
		return nil
	}
	buf := q.ring[q.head]
	q.ring[q.head] = nil
	q.head = (q.head + 1) % len(q.ring)
	q.length--
	return buf
}
