package transport

import (
	"errors"
	"net/netip"
	"time"
)

// A Link is how a world wakes the transport of one connection. Neither method
// may wait.
type Link interface {
	// Flush asks the transport to send all that [Port.Next] yields.
	Flush()
	// Close asks it to do the same, then hang up and call [Port.Release].
	Close()
}

// A Port is a transport's side of a [Conn]. It is safe for concurrent use.
type Port struct {
	conn     *Conn
	hub      *Hub
	group    netip.Prefix // charged for the connection, wherever it moves
	released bool         // guarded by hub.mu
}

// Deliver copies a datagram that arrived at the given time to the world. It
// returns false if the datagram was over a limit or the connection has closed.
func (p *Port) Deliver(datagram []byte, at time.Time) bool {
	if len(datagram) > MaxDatagram {
		p.hub.Count(Oversized)
		return false
	}
	return p.conn.endpoint.deliver(p.conn, datagram, at)
}

// Next takes the oldest queued datagram, if there is one, and appends it to dst.
func (p *Port) Next(dst []byte) ([]byte, bool) {
	p.conn.mu.Lock()
	buf := p.conn.queue.pop()
	p.conn.mu.Unlock()
	if buf == nil {
		return dst, false
	}
	dst = append(dst, buf.bytes[:buf.size]...)
	p.hub.counts.datagramsOut.Add(1)
	p.hub.counts.bytesOut.Add(uint64(buf.size))
	p.hub.buffers.Put(buf)
	return dst, true
}

// Move records that the peer has proved a new address.
func (p *Port) Move(addr netip.AddrPort) {
	p.hub.counts.moved.Add(1)
	p.conn.mu.Lock()
	defer p.conn.mu.Unlock()
	p.conn.addr = addr
}

// Close is [Conn.Close], for a listener that is shutting down.
func (p *Port) Close() { p.conn.Close() }

// Release says that the transport has finished with the connection, and frees
// its place. Unless it was closed already, the world is given the reason.
func (p *Port) Release(reason error) {
	h := p.hub
	h.mu.Lock()
	if !p.released {
		p.released = true
		h.open--
		h.leave(p.group)
		if errors.Is(reason, ErrTimeout) {
			h.counts.timedOut.Add(1)
		}
	}
	h.mu.Unlock()
	p.conn.end(reason)
}
