package transport

import "sync/atomic"

// Stats is a snapshot of a [Hub]. Connections and HalfOpen are present
// numbers. Every other field only grows.
type Stats struct {
	Connections uint64
	HalfOpen    uint64

	Accepted     uint64 // connections opened
	Moved        uint64 // changes of address
	DatagramsIn  uint64 // handed to a world
	BytesIn      uint64 // without any transport's overhead
	DatagramsOut uint64 // handed to a socket
	BytesOut     uint64

	// Connections refused.
	RefusedFull          uint64 // Limits.Connections
	RefusedAddressFull   uint64 // Limits.ConnectionsPerAddress
	RefusedHandshakeRate uint64 // either rate of handshakes
	RefusedHalfOpen      uint64 // Limits.HalfOpen
	RefusedWorld         uint64 // no such world, or one that has stopped draining
	RefusedOrigin        uint64 // Config.Origins

	// Handshakes and connections given up.
	HandshakesAbandoned uint64 // failed, or Limits.HandshakeTimeout
	TimedOut            uint64 // Limits.IdleTimeout or Limits.WriteTimeout

	// Packets dropped.
	DroppedPacketRate uint64 // Limits.PacketsPerSecond
	DroppedByteRate   uint64 // Limits.BytesPerSecond
	DroppedQueueIn    uint64 // Limits.QueuedDatagrams between two drains
	DroppedQueueOut   uint64 // Limits.QueuedDatagrams waiting for the socket
	DroppedMalformed  uint64
	DroppedOversized  uint64
	DroppedForged     uint64
	DroppedReplayed   uint64
	DroppedUnsent     uint64
}

// A DropReason is a transport's reason for dropping a packet. See [Hub.Count].
type DropReason uint8

// The reasons, each with its field in [Stats].
const (
	Malformed DropReason = iota // truncated, or not of the protocol
	Oversized                   // larger than MaxDatagram allows
	Forged                      // not authentic, or for no known connection
	Replayed                    // authentic, but seen before or too old to tell
	Unsent                      // the operating system would not send it
	dropReasons
)

type counters struct {
	accepted, moved, abandoned, timedOut         atomic.Uint64
	datagramsIn, bytesIn, datagramsOut, bytesOut atomic.Uint64

	full, addressFull, handshakeRate, halfOpen, world, origin atomic.Uint64
	packetRate, byteRate, queueIn, queueOut                   atomic.Uint64

	drops [dropReasons]atomic.Uint64
}

// Count records that a transport dropped a packet.
func (h *Hub) Count(reason DropReason) { h.counts.drops[reason].Add(1) }

// Stats returns the counts so far, over all worlds and transports.
func (h *Hub) Stats() Stats {
	h.mu.Lock()
	open, halfOpen := h.open, h.halfOpen
	h.mu.Unlock()
	c := &h.counts
	return Stats{
		Connections:          uint64(open),
		HalfOpen:             uint64(halfOpen),
		Accepted:             c.accepted.Load(),
		Moved:                c.moved.Load(),
		DatagramsIn:          c.datagramsIn.Load(),
		BytesIn:              c.bytesIn.Load(),
		DatagramsOut:         c.datagramsOut.Load(),
		BytesOut:             c.bytesOut.Load(),
		RefusedFull:          c.full.Load(),
		RefusedAddressFull:   c.addressFull.Load(),
		RefusedHandshakeRate: c.handshakeRate.Load(),
		RefusedHalfOpen:      c.halfOpen.Load(),
		RefusedWorld:         c.world.Load(),
		RefusedOrigin:        c.origin.Load(),
		HandshakesAbandoned:  c.abandoned.Load(),
		TimedOut:             c.timedOut.Load(),
		DroppedPacketRate:    c.packetRate.Load(),
		DroppedByteRate:      c.byteRate.Load(),
		DroppedQueueIn:       c.queueIn.Load(),
		DroppedQueueOut:      c.queueOut.Load(),
		DroppedMalformed:     c.drops[Malformed].Load(),
		DroppedOversized:     c.drops[Oversized].Load(),
		DroppedForged:        c.drops[Forged].Load(),
		DroppedReplayed:      c.drops[Replayed].Load(),
		DroppedUnsent:        c.drops[Unsent].Load(),
	}
}
