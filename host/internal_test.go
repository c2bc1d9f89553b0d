package host

import (
	"log/slog"
	"net/http/httptest"
	"net/netip"
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/rig"
	"github.com/foretick/foretick/internal/testgame"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/transport"
)

// unplugged is a transport whose datagrams a test carries by hand.
type unplugged struct{}

func (unplugged) Flush() {}
func (unplugged) Close() {}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	game := testgame.New(testgame.WalkerKind())
	hub, err := transport.NewHub(transport.Config{})
	rig.Check(t, err)
	endpoint, err := hub.Open(defaultWorld)
	rig.Check(t, err)
	s, err := server.New(game, server.Config{}, 0)
	rig.Check(t, err)
	handshake, err := hub.Begin(netip.MustParseAddrPort("127.0.0.1:1"))
	rig.Check(t, err)
	port, err := handshake.Accept(defaultWorld, "test", unplugged{})
	rig.Check(t, err)
	c, err := client.New(game, client.Config{})
	rig.Check(t, err)

	w := newWorld(defaultWorld, s, endpoint, slog.New(slog.DiscardHandler))
	w.epoch = time.Now()
	now, buffer := time.Duration(0), make([]byte, 0, transport.MaxDatagram)
	c.Connect(now, func(datagram []byte) { port.Deliver(datagram, w.epoch.Add(now)) })
	testgame.Steer(c, testgame.Input{X: 100})
	second := func() {
		for range 30 {
			now = s.Next()
			rig.Check(t, w.tick(w.epoch.Add(now)))
			for datagram, ok := port.Next(buffer); ok; datagram, ok = port.Next(buffer) {
				c.Receive(now, datagram)
			}
			rig.Check(t, c.Update(now))
		}
	}
	for range 10 {
		second()
	}
	if allocations := testing.AllocsPerRun(10, second); allocations != 0 || w.status().stats.Inputs < 300 {
		t.Errorf("%v allocations a second, with %+v", allocations, w.status().stats)
	}
}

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
	} {
		r := httptest.NewRequest("", "/", nil)
		r.RemoteAddr, r.Host = c.peer, c.host
		if c.hops != "" {
			r.Header.Set("X-Forwarded-For", c.hops)
		}
		got := asker(r, proxies)
		if got.String() != c.want || new(gate).invites(got) != got.IsLoopback() {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
