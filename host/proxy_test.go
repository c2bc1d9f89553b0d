package host

import (
	"net/http/httptest"
	"net/netip"
	"testing"
)

func TestWhomARequestStandsFor(t *testing.T) {
	const unknown = "0.0.0.0"
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range []struct{ peer, host, hops, want string }{
		{"127.0.0.1:1", "localhost:8080", "", "127.0.0.1"},
		{"[::1]:1", "[::1]:8080", "", "::1"},
		{"127.0.0.1:1", "play.example.com", "", unknown},
		{"127.0.0.1:1", "localhost", "192.0.2.1", "192.0.2.1"},
		{"127.0.0.1:1", "localhost", "127.0.0.1", unknown},
		{"127.0.0.1:1", "localhost", "::ffff:127.0.0.1", unknown},
		{"127.0.0.1:1", "localhost", "192.0.2.1, junk", unknown},
		{"10.0.0.1:1", "play.example.com", "127.0.0.1, 192.0.2.1, 10.0.0.2", "192.0.2.1"},
		{"192.0.2.1:1", "localhost", "127.0.0.1", "192.0.2.1"},
		{"10.0.0.1:1", "play.example.com", "192.0.2.1:50123, 10.0.0.2:443", "192.0.2.1"},
		{"10.0.0.1:1", "play.example.com", "[2001:db8::1]:50123", "2001:db8::1"},
		{"10.0.0.1:1", "play.example.com", "[2001:db8::1]", "2001:db8::1"},
	} {
		r := httptest.NewRequest("", "/", nil)
		r.RemoteAddr, r.Host = c.peer, c.host
		if c.hops != "" {
			r.Header.Set("X-Forwarded-For", c.hops)
		}
		got := asker(r, proxies)
		if got.String() != c.want || new(admitter).invites(got) != got.IsLoopback() {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
