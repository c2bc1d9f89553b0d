package transport

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// EventKind says what happened to a connection.
type EventKind uint8

// Every connection yields one Opened, any number of Received, and then one
// Closed, whichever side ends it.
const (
	Opened EventKind = iota + 1
	Received
	Closed
)

// An Event is something that happened to a connection.
type Event struct {
	Kind EventKind
	Conn *Conn
	At   time.Time // when it happened, not when it was drained
	Data []byte    // for Received: the datagram, valid until the next Drain
	Err  error     // for Closed: ErrClosed, ErrPeerClosed, ErrTimeout or a socket's error
}

// An Endpoint is one world's share of a [Hub]. Drain, Flush and [Conn.Send]
// belong to the world's goroutine. Everything else is safe from any goroutine.
type Endpoint struct {
	hub      *Hub
	world    string
	arrivals chan struct{}

	// Only the world's goroutine touches these.
	drained   inbox
	unflushed []*Conn

	mu      sync.Mutex
	filling inbox
	drains  uint64
	conns   map[*Conn]struct{}
}

// An inbox holds the events between two drains, and their bytes end to end.
type inbox struct {
	events []Event
	bytes  []byte
	opened int
}

// Drain returns what has happened since the last call, in order for each
// connection. The slice and its data are valid until the next call.
func (e *Endpoint) Drain() []Event {
	e.hub.poll()
	clear(e.drained.events)
	empty := inbox{events: e.drained.events[:0], bytes: e.drained.bytes[:0]}

	e.mu.Lock()
	defer e.mu.Unlock()
	e.drained, e.filling = e.filling, empty
	e.drains++
	return e.drained.events
}

// Arrivals is signalled when a connection opens, so that a world with none can sleep
// until then. A signal may be left over from one that has been drained already.
func (e *Endpoint) Arrivals() <-chan struct{} { return e.arrivals }

// Flush starts sending what [Conn.Send] has queued. Call it at the end of each
// tick, so that the whole tick leaves in a few system calls.
func (e *Endpoint) Flush() {
	for _, conn := range e.unflushed {
		conn.unflushed = false
		conn.link.Flush()
	}
	clear(e.unflushed)
	e.unflushed = e.unflushed[:0]
}

// Close closes every connection as [Conn.Close] does and frees the world's
// name. It does not wait: closing a listener waits for its queues to empty.
func (e *Endpoint) Close() {
	e.hub.mu.Lock()
	if e.hub.endpoints[e.world] == e {
		delete(e.hub.endpoints, e.world)
	}
	e.hub.mu.Unlock()

	e.mu.Lock()
	conns := slices.Collect(maps.Keys(e.conns))
	e.mu.Unlock()
	for _, conn := range conns {
		conn.Close()
	}
}

// add announces a connection. It refuses when the world has stopped draining,
// or else connections that come and go would fill the inbox without end.
func (e *Endpoint) add(conn *Conn) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.filling.opened >= e.hub.limits.Connections {
		return false
	}
	e.filling.opened++
	e.conns[conn] = struct{}{}
	e.filling.events = append(e.filling.events, Event{Kind: Opened, Conn: conn, At: time.Now()})
	select {
	case e.arrivals <- struct{}{}:
	default:
	}
	return true
}

func (e *Endpoint) remove(conn *Conn, reason error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	conn.intake.stopped = true
	delete(e.conns, conn)
	e.filling.events = append(e.filling.events, Event{Kind: Closed, Conn: conn, At: time.Now(), Err: reason})
}

func (e *Endpoint) deliver(conn *Conn, datagram []byte, at time.Time) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.admit(&conn.intake, len(datagram), at) {
		return false
	}
	box := &e.filling
	start := len(box.bytes)
	box.bytes = append(box.bytes, datagram...)
	box.events = append(box.events, Event{Kind: Received, Conn: conn, At: at, Data: slices.Clip(box.bytes[start:])})
	return true
}

// admit charges a datagram to its connection's limits, and counts the result.
func (e *Endpoint) admit(in *intake, size int, at time.Time) bool {
	limits, counts := &e.hub.limits, &e.hub.counts
	if in.drain != e.drains {
		in.drain, in.waiting = e.drains, 0
	}
	switch {
	case in.stopped:
	case !in.packets.Take(at, 1, limits.PacketsPerSecond):
		counts.packetRate.Add(1)
	case !in.bytes.Take(at, size, limits.BytesPerSecond):
		counts.byteRate.Add(1)
	case in.waiting >= limits.QueuedDatagrams:
		counts.queueIn.Add(1)
	default:
		in.waiting++
		counts.datagramsIn.Add(1)
		counts.bytesIn.Add(uint64(size))
		return true
	}
	return false
}
