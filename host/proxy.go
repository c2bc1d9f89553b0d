package host

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// asker returns the address that an HTTP request stands for. It is loopback only
// if the request began on this machine, and unspecified if a proxy hides it.
func asker(r *http.Request, proxies []netip.Prefix) netip.Addr {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr) // an invalid address is trusted with nothing
	from := remote.Addr().Unmap()
	trusted := func(a netip.Addr) bool { return a.IsLoopback() || among(proxies, a) }
	if !trusted(from) || !forwarded(r) {
		return from
	}
	// Each proxy appends its peer, so only the end of the list can be believed.
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		address, err := parseHop(strings.TrimSpace(hop))
		if err != nil {
			break
		}
		if address = address.Unmap(); !trusted(address) {
			return address
		}
	}
	return netip.IPv4Unspecified()
}

// parseHop reads an entry of X-Forwarded-For. Some proxies add the port, and some put
// brackets round an IPv6 address.
func parseHop(hop string) (netip.Addr, error) {
	if withPort, err := netip.ParseAddrPort(hop); err == nil {
		return withPort.Addr(), nil
	}
	return netip.ParseAddr(strings.Trim(hop, "[]"))
}

func among(networks []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(networks, func(p netip.Prefix) bool { return p.Contains(address) })
}

// forwarded reports whether a request shows signs of a proxy. A foreign host name
// is one, and is also how a page that has rebound its name to loopback would look.
func forwarded(r *http.Request) bool {
	for _, header := range []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"} {
		if len(r.Header.Values(header)) > 0 {
			return true
		}
	}
	return !isLoopback(hostOf(r))
}

// hostOf returns the name that a request was sent to, without its port.
func hostOf(r *http.Request) string { return (&url.URL{Host: r.Host}).Hostname() }

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
