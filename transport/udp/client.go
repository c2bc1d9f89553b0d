package udp

import (
	"context"
	"errors"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/internal/mailbox"
	"github.com/foretick/foretick/transport/internal/pump"
)

const (
	// pingInterval is how long a client hears nothing before it pings, in case
	// its address has changed.
	pingInterval = 500 * time.Millisecond

	// sendPatience bounds a write, which waits only while the kernel is full.
	sendPatience = 100 * time.Millisecond
)

type client struct {
	server  net.Addr
	inbox   *mailbox.Mailbox
	reading sync.WaitGroup

	rejected, unsent atomic.Uint64

	mu      sync.Mutex // guards sealing, and replacing conn
	conn    net.Conn
	channel channel
	buf     [maxPacket]byte
}

func newClient(conn net.Conn, channel channel) *client {
	c := &client{server: conn.RemoteAddr(), conn: conn, channel: channel, inbox: mailbox.New(pump.ReceiveQueue)}
	c.ping()
	c.reading.Go(c.readAll)
	return c
}

func (c *client) Send(datagram []byte) error {
	if len(datagram) > transport.MaxDatagram {
		return transport.ErrTooLarge
	}
	return c.send(kindData, datagram)
}

// send treats a failed write as loss, since networks come back.
func (c *client) send(kind byte, payload []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.inbox.Err(); err != nil {
		return err
	}
	packet, err := c.channel.seal(c.buf[:0], kind, payload)
	if err != nil {
		return err
	}
	_ = c.conn.SetWriteDeadline(time.Now().Add(sendPatience)) // the write reports a closed socket
	if _, err := c.conn.Write(packet); err != nil {
		c.unsent.Add(1)
	}
	return nil
}

// ping is padded to the size that earns a challenge.
func (c *client) ping() { _ = c.send(kindPing, make([]byte, challengeSize)) }

func (c *client) readAll() {
	buf := make([]byte, maxPacket+1)
	heard, unsent := time.Now(), uint64(0)
	for c.inbox.Err() == nil {
		switch {
		case c.readUntil(time.Now().Add(pingInterval), buf):
			heard = time.Now()
		case time.Since(heard) > pump.IdleTimeout:
			c.end(transport.ErrTimeout)
		default:
			if c.unsent.Load() != unsent {
				c.rebind()
			}
			unsent = c.unsent.Load()
			c.ping()
		}
	}
}

// readUntil handles packets, and reports whether any was from the server.
func (c *client) readUntil(deadline time.Time, buf []byte) (heard bool) {
	_ = c.conn.SetReadDeadline(deadline) // the read reports a closed socket
	for {
		n, err := c.conn.Read(buf)
		switch {
		case errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, net.ErrClosed):
			return heard
		case err != nil && n == 0: // an ICMP error, which anybody can forge
		case c.handle(buf[:n]):
			heard = true
		default:
			c.rejected.Add(1)
		}
	}
}

// handle acts on a packet, and reports whether it was authentic and new.
func (c *client) handle(packet []byte) bool {
	if !isSealed(packet) || len(packet) > maxPacket {
		return false
	}
	payload, _, err := c.channel.open(packet)
	if err != nil {
		return false
	}
	switch kind := packet[0]; {
	case kind == kindData:
		c.inbox.Put(payload)
	case kind == kindChallenge && len(payload) == challengeSize:
		_ = c.send(kindResponse, payload) // the next Send reports any failure
	case kind == kindClose:
		c.end(transport.ErrPeerClosed)
	}
	return true
}

// rebind takes a new socket. The old one is tied to a local address, which the
// machine loses when it changes network.
func (c *client) rebind() {
	conn, err := net.Dial("udp", c.server.String())
	if err != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inbox.Err() == nil {
		c.conn, conn = conn, c.conn
	}
	_ = conn.Close()
}

func (c *client) end(reason error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inbox.Close(reason)
	_ = c.conn.Close() // it holds nothing that could be lost
}

func (c *client) Receive(ctx context.Context) (transport.Datagram, error) { return c.inbox.Get(ctx) }

func (c *client) Close() error {
	for range closeCopies {
		_ = c.send(kindClose, nil) // it fails if the connection has ended already
	}
	c.end(transport.ErrClosed)
	c.reading.Wait()
	return nil
}

func (c *client) Stats() transport.ClientStats {
	return transport.ClientStats{Rejected: c.rejected.Load(), DroppedIn: c.inbox.Dropped(), DroppedOut: c.unsent.Load()}
}
