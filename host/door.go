package host

import (
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/foretick/foretick/transport"
)

// door holds HTTP connections to the hub's limits on connections, with counts of its
// own. The hub takes over those that become WebSockets.
type door struct {
	limits  transport.Limits
	proxies []netip.Prefix
	refused atomic.Uint64

	mu        sync.Mutex
	open      map[net.Conn]netip.Prefix
	byNetwork map[netip.Prefix]int
}

func newDoor(limits transport.Limits, proxies []netip.Prefix) *door {
	return &door{limits: limits, proxies: proxies, open: map[net.Conn]netip.Prefix{}, byNetwork: map[netip.Prefix]int{}}
}

// track fits [http.Server.ConnState].
func (d *door) track(conn net.Conn, state http.ConnState) {
	switch {
	case state == http.StateNew && !d.enter(conn):
		d.refused.Add(1)
		_ = conn.Close() // nothing has been said on it
	case state == http.StateHijacked || state == http.StateClosed:
		d.leave(conn)
	}
}

func (d *door) enter(conn net.Conn) bool {
	remote, _ := netip.ParseAddrPort(conn.RemoteAddr().String()) // it is that of a TCP socket
	address := remote.Addr().Unmap().WithZone("")
	network := netip.PrefixFrom(address, min(address.BitLen(), 64)).Masked()
	exempt := address.IsLoopback() && !d.limits.LimitLoopback || among(d.proxies, address)

	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.open) >= d.limits.Connections || !exempt && d.byNetwork[network] >= d.limits.ConnectionsPerAddress {
		return false
	}
	d.open[conn] = network
	d.byNetwork[network]++
	return true
}

func (d *door) leave(conn net.Conn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	network, entered := d.open[conn]
	if !entered {
		return
	}
	delete(d.open, conn)
	if d.byNetwork[network]--; d.byNetwork[network] == 0 {
		delete(d.byNetwork, network)
	}
}
