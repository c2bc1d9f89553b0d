package transport_test

import (
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
)

// stalled is a transport that never sends. These tests open no socket.
type stalled struct{}

func (stalled) Flush() {}
func (stalled) Close() {}

func accept(t *testing.T, hub *transport.Hub) (*transport.Port, error) {
	handshake, err := hub.Begin(netip.MustParseAddrPort("127.0.0.1:1"))
	rig.Check(t, err)
	defer handshake.Abandon()
	return handshake.Accept("a", "stalled", stalled{})
}

func connect(t *testing.T, limits transport.Limits) (*transport.Hub, *rig.World, *transport.Port, *transport.Conn) {
	hub := rig.Hub(t, transport.Config{Limits: limits})
	world := rig.Open(t, hub, "a")
	port, err := accept(t, hub)
	rig.Check(t, err)
	return hub, world, port, world.Next(transport.Opened).Conn
}

func TestFullQueueDropsItsOldest(t *testing.T) {
	hub, _, port, conn := connect(t, transport.Limits{QueuedDatagrams: 3})
	for _, frame := range []byte("abcde") {
		rig.Check(t, conn.Send([]byte{frame}))
	}
	var sent []byte
	for more := true; more; {
		sent, more = port.Next(sent)
	}
	if string(sent) != "cde" || conn.Dropped() != 2 || hub.Stats().DroppedQueueOut != 2 {
		t.Errorf("sent %q and dropped %d; stats are %+v", sent, conn.Dropped(), hub.Stats())
	}
}

func TestLimitsOnReceiving(t *testing.T) {
	for name, test := range map[string]struct {
		limits  transport.Limits
		dropped func(transport.Stats) uint64
	}{
		"packets": {transport.Limits{PacketsPerSecond: 4}, func(s transport.Stats) uint64 { return s.DroppedPacketRate }},
		"bytes":   {transport.Limits{BytesPerSecond: 4000}, func(s transport.Stats) uint64 { return s.DroppedByteRate }},
		"queue":   {transport.Limits{QueuedDatagrams: 4}, func(s transport.Stats) uint64 { return s.DroppedQueueIn }},
	} {
		hub, world, port, _ := connect(t, test.limits)
		for second := range 2 {
			for range 10 {
				port.Deliver(make([]byte, 1000), time.Unix(int64(second), 0))
			}
			if got := len(world.Drain()); got != 4 {
				t.Errorf("%s: %d datagrams passed in second %d, want 4", name, got, second)
			}
		}
		if got := test.dropped(hub.Stats()); got != 12 {
			t.Errorf("%s: counted %d, want 12", name, got)
		}
	}
}

func TestLimitsOnHandshakes(t *testing.T) {
	rate := func(s transport.Stats) uint64 { return s.RefusedHandshakeRate }
	address := func(s transport.Stats) uint64 { return s.RefusedAddressFull }
	for name, test := range map[string]struct {
		limits        transport.Limits
		first, second string
		want          error
		refused       func(transport.Stats) uint64
	}{
		"total":        {transport.Limits{Connections: 1}, "192.0.2.1", "192.0.2.2", transport.ErrFull, func(s transport.Stats) uint64 { return s.RefusedFull }},
		"half-open":    {transport.Limits{HalfOpen: 1}, "192.0.2.1", "192.0.2.2", transport.ErrBusy, func(s transport.Stats) uint64 { return s.RefusedHalfOpen }},
		"rate":         {transport.Limits{HandshakesPerSecond: 1}, "192.0.2.1", "192.0.2.2", transport.ErrBusy, rate},
		"address rate": {transport.Limits{HandshakesPerSecondPerAddress: 1}, "192.0.2.1", "192.0.2.1", transport.ErrBusy, rate},
		"mapped":       {transport.Limits{ConnectionsPerAddress: 1}, "192.0.2.1", "::ffff:192.0.2.1", transport.ErrAddressFull, address},
		"same /64":     {transport.Limits{ConnectionsPerAddress: 1}, "2001:db8::1", "2001:db8::2", transport.ErrAddressFull, address},
		"other /64":    {transport.Limits{ConnectionsPerAddress: 1}, "2001:db8::1", "2001:db8:0:1::1", nil, address},
		"loopback":     {transport.Limits{ConnectionsPerAddress: 1}, "127.0.0.1", "127.0.0.1", nil, address},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				hub := rig.Hub(t, transport.Config{Limits: test.limits})
				second := netip.AddrPortFrom(netip.MustParseAddr(test.second), 2)
				first, err := hub.Begin(netip.AddrPortFrom(netip.MustParseAddr(test.first), 1))
				rig.Check(t, err)
				_, err = hub.Begin(second)
				wantError(t, err, test.want)
				if counted := test.refused(hub.Stats()) == 1; counted != (test.want != nil) {
					t.Errorf("stats are %+v", hub.Stats())
				}
				if test.want == nil {
					return
				}
				first.Abandon()
				time.Sleep(time.Second)
				_, err = hub.Begin(second)
				rig.Check(t, err)
			})
		})
	}
}

func TestStalledWorldStopsTakingConnections(t *testing.T) {
	hub := rig.Hub(t, transport.Config{Limits: transport.Limits{Connections: 1}})
	world := rig.Open(t, hub, "a")
	port, err := accept(t, hub)
	rig.Check(t, err)
	port.Release(transport.ErrPeerClosed)
	_, err = accept(t, hub)
	wantError(t, err, transport.ErrBusy)
	world.Drain()
	_, err = accept(t, hub)
	rig.Check(t, err)
}

func TestClosedIsTheLastEvent(t *testing.T) {
	_, world, port, conn := connect(t, transport.Limits{})
	conn.Close()
	conn.Close()
	port.Deliver([]byte("late"), time.Now())
	port.Release(transport.ErrPeerClosed)
	if events := world.Drain(); len(events) != 1 || events[0].Kind != transport.Closed {
		t.Errorf("got %+v", events)
	}
}

func TestOrigins(t *testing.T) {
	hub := rig.Hub(t, transport.Config{Origins: []string{"https://Play.example:443/", "http://localhost:*", "http://[::1]:*"}})
	for origin, allowed := range map[string]bool{
		"":                             true,
		"https://own.example":          true,
		"https://play.example":         true,
		"http://localhost":             true,
		"http://localhost:5173":        true,
		"http://[::1]:5173":            true,
		"null":                         false,
		"https://own.example:8443":     false,
		"http://play.example":          false,
		"https://play.example.example": false,
		"http://localhost.example":     false,
		"http://localhost:1@x.example": false,
	} {
		if err := hub.CheckOrigin(origin, "own.example:443"); (err == nil) != allowed {
			t.Errorf("origin %q gives %v", origin, err)
		}
	}
	if got := hub.Stats().RefusedOrigin; got != 6 {
		t.Errorf("counted %d, want 6", got)
	}
}

func FuzzOrigin(f *testing.F) {
	hub := rig.Hub(f, transport.Config{Origins: []string{"http://a.example:*"}})
	f.Add("http://a.example:80")
	f.Fuzz(func(t *testing.T, origin string) {
		site := strings.TrimRight(strings.ToLower(origin), ":0123456789")
		if hub.CheckOrigin(origin) == nil && origin != "" && site != "http://a.example" {
			t.Errorf("allowed %q", origin)
		}
	})
}

func TestBadSettingsNameTheirCause(t *testing.T) {
	hub := rig.Hub(t, transport.Config{})
	rig.Open(t, hub, "a")
	_, limit := transport.NewHub(transport.Config{Limits: transport.Limits{HalfOpen: -1}})
	_, origin := transport.NewHub(transport.Config{Origins: []string{"play.example"}})
	_, name := hub.Open("a/b")
	_, twice := hub.Open("a")
	for want, err := range map[string]error{"HalfOpen": limit, "play.example": origin, "a/b": name, "already open": twice} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
