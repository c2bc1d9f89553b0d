// Package transport joins a world to the network. A transport moves datagrams
// of at most [MaxDatagram] bytes and nothing else: they may be lost, and over
// UDP and WebTransport reordered, but never altered or delivered twice.
//
// A process has one [Hub], which holds the limits and the counters. Each world
// opens an [Endpoint] on it under a name. The listeners in the subpackages udp,
// websocket and webtransport hand each connection to the endpoint that its
// dialler named, so one world takes all three and one listener serves any
// number of worlds. A world's tick is:
//
//	for _, event := range endpoint.Drain() {
//		// A connection opened, sent a datagram or closed.
//	}
//	conn.Send(frame) // for each connection
//	endpoint.Flush()
//
// None of these calls waits on a socket, and none allocates in a steady tick.
//
// The other end is a [Client], which the Dial function of each subpackage
// returns. [Handshake], [Link] and [Port] are only for writing a transport.
package transport

import (
	"context"
	"errors"
	"time"
)

// MaxDatagram is the size in bytes of the largest datagram that every
// transport carries.
const MaxDatagram = 1150

// Reasons for which a datagram is not sent or a connection ends.
var (
	ErrTooLarge   = errors.New("transport: datagram is larger than 1150 bytes")
	ErrClosed     = errors.New("transport: closed")
	ErrPeerClosed = errors.New("transport: closed by the other side")
	ErrTimeout    = errors.New("transport: the other side stopped responding")
)

// Reasons for which a server refuses a connection.
var (
	ErrUnknownWorld = errors.New("transport: the server has no world of that name")
	ErrFull         = errors.New("transport: the server has no room for another connection")
	ErrAddressFull  = errors.New("transport: too many connections from this address")
	ErrBusy         = errors.New("transport: the server is busy with other handshakes")
	ErrOrigin       = errors.New("transport: pages from this origin may not connect")
)

// A Client is the dialler's end of a connection. It is safe for concurrent use.
type Client interface {
	// Send copies a datagram and sends it without waiting for the network.
	Send(datagram []byte) error

	// Receive returns the oldest datagram that has arrived, or waits for one.
	// What has arrived comes before any error, so a context that is already
	// done polls, and a server's last words come before ErrPeerClosed.
	Receive(ctx context.Context) (Datagram, error)

	// Close sends what is queued, waiting two seconds at most, and ends the
	// connection.
	Close() error

	// Stats returns the counts so far.
	Stats() ClientStats
}

// A Datagram is what a [Client] received. Data belongs to the caller.
type Datagram struct {
	Data []byte
	At   time.Time // when it arrived
}

// ClientStats counts the datagrams that a [Client] discarded.
type ClientStats struct {
	Rejected   uint64 // malformed, oversized, forged or replayed
	DroppedIn  uint64 // Receive was not called often enough
	DroppedOut uint64 // the network did not take them in time
}
