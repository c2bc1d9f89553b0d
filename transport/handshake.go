package transport

import (
	"hash/maphash"
	"net/netip"
	"time"
)

// A Handshake holds a place in a [Hub] for a connection that is being set up.
// A transport ends it with Accept or Abandon, within Limits.HandshakeTimeout.
type Handshake struct {
	hub   *Hub
	addr  netip.AddrPort
	ended bool // guarded by hub.mu
}

// Begin starts a handshake with a peer that has proved its address, or returns
// [ErrFull], [ErrAddressFull] or [ErrBusy].
func (h *Hub) Begin(addr netip.AddrPort) (*Handshake, error) {
	addr = netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
	group, now := addressGroup(addr), time.Now()
	limited := h.limits.LimitLoopback || !addr.Addr().IsLoopback()

	h.mu.Lock()
	defer h.mu.Unlock()
	groupRate := &h.addressHandshakes[maphash.Comparable(h.seed, group)%uint64(len(h.addressHandshakes))]
	switch {
	case h.open+h.halfOpen >= h.limits.Connections:
		h.counts.full.Add(1)
		return nil, ErrFull
	case limited && h.perAddress[group] >= h.limits.ConnectionsPerAddress:
		h.counts.addressFull.Add(1)
		return nil, ErrAddressFull
	case h.halfOpen >= h.limits.HalfOpen:
		h.counts.halfOpen.Add(1)
		return nil, ErrBusy
	case limited && !groupRate.Take(now, 1, h.limits.HandshakesPerSecondPerAddress),
		!h.handshakes.Take(now, 1, h.limits.HandshakesPerSecond):
		h.counts.handshakeRate.Add(1)
		return nil, ErrBusy
	}
	h.halfOpen++
	h.perAddress[group]++
	return &Handshake{hub: h, addr: addr}, nil
}

// addressGroup returns the addresses that one customer is likely to hold.
func addressGroup(addr netip.AddrPort) netip.Prefix {
	return netip.PrefixFrom(addr.Addr(), min(addr.Addr().BitLen(), 64)).Masked()
}

// Check returns [ErrUnknownWorld] unless the world is open, so that a
// transport can refuse before it finishes its own protocol.
func (s *Handshake) Check(world string) error {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	_, err := s.hub.endpoint(world)
	return err
}

// Accept opens the connection in a world. After an error the handshake is
// still to be abandoned.
func (s *Handshake) Accept(world, transportName string, link Link) (*Port, error) {
	h := s.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.ended {
		return nil, ErrClosed
	}
	endpoint, err := h.endpoint(world)
	if err != nil {
		return nil, err
	}
	conn := &Conn{
		endpoint:  endpoint,
		link:      link,
		transport: transportName,
		addr:      s.addr,
		queue:     queue{ring: make([]*buffer, h.limits.QueuedDatagrams)},
	}
	if !endpoint.add(conn) {
		h.counts.world.Add(1)
		return nil, ErrBusy
	}
	s.ended = true
	h.halfOpen--
	h.open++
	h.counts.accepted.Add(1)
	return &Port{conn: conn, hub: h, group: addressGroup(s.addr)}, nil
}

// Abandon gives the place back. It does nothing once the handshake has ended.
func (s *Handshake) Abandon() {
	h := s.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.ended {
		return
	}
	s.ended = true
	h.halfOpen--
	h.leave(addressGroup(s.addr))
	h.counts.abandoned.Add(1)
}

// endpoint finds an open world. The caller holds h.mu.
func (h *Hub) endpoint(world string) (*Endpoint, error) {
	endpoint := h.endpoints[world]
	if endpoint == nil {
		h.counts.world.Add(1)
		return nil, ErrUnknownWorld
	}
	return endpoint, nil
}

// leave takes one connection off an address's count. The caller holds h.mu.
func (h *Hub) leave(group netip.Prefix) {
	h.perAddress[group]--
	if h.perAddress[group] == 0 {
		delete(h.perAddress, group)
	}
}
