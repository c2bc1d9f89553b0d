package rig

import (
	"bytes"
	"net"
	"net/netip"
	"sync"
	"testing"
)

// A Filter sees each packet that crosses a relay, and says whether to pass it
// on. It may keep the packet. Calls never overlap.
type Filter func(toServer bool, packet []byte) bool

// A Relay stands between one UDP client and its server, as a NAT does.
type Relay struct {
	t       testing.TB
	server  netip.AddrPort
	front   *net.UDPConn
	filter  Filter
	running sync.WaitGroup

	mu     sync.Mutex
	back   *net.UDPConn
	client netip.AddrPort
}

// NewRelay runs a relay on loopback for the rest of the test.
func NewRelay(t testing.TB, server netip.AddrPort, filter Filter) *Relay {
	r := &Relay{t: t, server: server, filter: filter}
	t.Cleanup(r.running.Wait)
	r.front = Socket(t)
	r.Rebind()
	r.running.Go(func() { r.forward(r.front, true) })
	return r
}

// Socket opens a UDP socket on loopback for the rest of the test.
func Socket(t testing.TB) *net.UDPConn {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	Check(t, err)
	CloseAfter(t, conn)
	return conn
}

// Addr returns the address for the client to dial.
func (r *Relay) Addr() string { return r.front.LocalAddr().String() }

// Rebind gives up the address that the server sees, and returns the new one.
func (r *Relay) Rebind() netip.AddrPort {
	back := Socket(r.t)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.back != nil {
		_ = r.back.Close()
	}
	r.back = back
	r.running.Go(func() { r.forward(back, false) })
	return back.LocalAddr().(*net.UDPAddr).AddrPort()
}

// Inject sends a packet as though it had come from the other side.
func (r *Relay) Inject(toServer bool, packet []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.send(toServer, packet)
}

func (r *Relay) send(toServer bool, packet []byte) {
	if toServer {
		_, _ = r.back.WriteToUDPAddrPort(packet, r.server)
	} else {
		_, _ = r.front.WriteToUDPAddrPort(packet, r.client)
	}
}

func (r *Relay) forward(conn *net.UDPConn, toServer bool) {
	buf := make([]byte, 2048)
	for {
		n, from, err := conn.ReadFromUDPAddrPort(buf)
		if err != nil {
			return
		}
		r.mu.Lock()
		if toServer {
			r.client = from
		}
		if r.filter == nil || r.filter(toServer, bytes.Clone(buf[:n])) {
			r.send(toServer, buf[:n])
		}
		r.mu.Unlock()
	}
}
