package host

import (
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/foretick/foretick/transport"
)

// httpLimiter holds HTTP connections to the hub's limits on connections, with counts of its
// own. The hub takes over those that become WebSockets.
type httpLimiter struct {
	limits  transport.Limits
	proxies []netip.Prefix
	refused atomic.Uint64

	mu        sync.Mutex
	open      map[net.Conn]netip.Prefix
	byNetwork map[netip.Prefix]int
}

func newHTTPLimiter(limits transport.Limits, proxies []netip.Prefix) *httpLimiter {
	return &httpLimiter{limits: limits, proxies: proxies, open: map[net.Conn]netip.Prefix{}, byNetwork: map[netip.Prefix]int{}}
}

// track fits [http.Server.ConnState].
func (l *httpLimiter) track(conn net.Conn, state http.ConnState) {
	switch {
	case state == http.StateNew && !l.enter(conn):
		l.refused.Add(1)
		_ = conn.Close() // nothing has been said on it
	case state == http.StateHijacked || state == http.StateClosed:
		l.leave(conn)
	}
}

func (l *httpLimiter) enter(conn net.Conn) bool {
	remote, _ := netip.ParseAddrPort(conn.RemoteAddr().String()) // it is that of a TCP socket
	address := remote.Addr().Unmap().WithZone("")
	network := netip.PrefixFrom(address, min(address.BitLen(), 64)).Masked()
	exempt := address.IsLoopback() && !l.limits.LimitLoopback || among(l.proxies, address)

	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.open) >= l.limits.Connections || !exempt && l.byNetwork[network] >= l.limits.ConnectionsPerAddress {
		return false
	}
	l.open[conn] = network
	l.byNetwork[network]++
	return true
}

func (l *httpLimiter) leave(conn net.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	network, entered := l.open[conn]
	if !entered {
		return
	}
	delete(l.open, conn)
	if l.byNetwork[network]--; l.byNetwork[network] == 0 {
		delete(l.byNetwork, network)
	}
}
