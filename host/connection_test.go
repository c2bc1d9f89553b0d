package host_test

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/internal/test/testgame"
)

// serveBehindRelay returns a server whose UDP is cut while the flag is set.
func serveBehindRelay(t *testing.T, args ...string) (*served, *atomic.Bool) {
	spare, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	address, cut := spare.LocalAddr().String(), new(atomic.Bool)
	relay := rig.NewRelay(t, netip.MustParseAddrPort(address), func(bool, []byte) bool { return !cut.Load() })
	must(t, spare.Close())
	return serve(t, appOf(nil), append(args, "--udp", address, "--udp-public", relay.Addr())...), cut
}

func TestAClientResumesByItselfOnAnotherTransport(t *testing.T) {
	t.Parallel()
	s, cut := serveBehindRelay(t, "--token-secret", writeFile(t, "secret", secret), "--server-name", "eu-1")
	p := dial(t, s.url, client.Config{Token: mint(t, "ann", "eu-1", time.Now()), Timeout: time.Second}, native.Config{})
	must(t, p.join(t))
	testgame.Steer(p.client, testgame.Input{Tap: true})
	must(t, p.playUntil(t, "the tap", func() bool {
		entities := p.client.View().Entities
		return len(entities) == 1 && entities[0].Verified.(*testgame.Walker).Taps == 1
	}))
	id := p.client.Player()

	cut.Store(true)
	must(t, p.playUntil(t, "the drop", func() bool { return p.Resuming() != nil }))
	must(t, p.join(t))
	if p.Transport() != native.WebSocket || p.Resuming() != nil || p.client.Player() != id || p.walker().Taps != 1 {
		t.Errorf("player %d came back over %q as player %d, with %+v", id, p.Transport(), p.client.Player(), p.walker())
	}
}

func TestAClientGivesUpAfterItsGrace(t *testing.T) {
	t.Parallel()
	s, cut := serveBehindRelay(t)
	p := dial(t, s.url, client.Config{Timeout: time.Second}, native.Config{Transports: []native.Transport{native.UDP}, Grace: 200 * time.Millisecond})
	must(t, p.join(t))
	cut.Store(true)
	wantDisconnect(t, p.end(t), client.ReasonTimeout, "the server sent nothing")
}

func TestABlockedSender(t *testing.T) {
	t.Parallel()
	app := appOf(func(game *foretick.Game, _ host.Options) {
		game.Start = func(w *foretick.World) {
			for range 200 {
				foretick.Spawn(w, testgame.Walker{}, foretick.SpawnOptions{})
			}
		}
	})
	s := serve(t, app, "--max-queued-datagrams", "8", "--timeout", "1m", "--write-timeout", "1m")
	blocked := joinAndStopReading(t, s.url)
	other := dial(t, s.url, client.Config{}, over(native.UDP))
	must(t, other.playUntil(t, "stale frames to be dropped", func() bool {
		blocked()
		return other.client.Stats().Ticks%16 == 1 && s.metric("foretick_transport_dropped_queue_out_total") > 20
	}))
	later := other.client.Stats().Verified.Add(15)
	must(t, other.playUntil(t, "more ticks", func() bool { return later.Before(other.client.Stats().Verified) }))
	if connections := s.metric("foretick_connections"); connections != 2 {
		t.Errorf("%v connections are left", connections)
	}
}

// joinAndStopReading joins over a WebSocket with a small buffer. The function that
// it returns lets the client speak, but nothing is read again.
func joinAndStopReading(t *testing.T, url string) (update func()) {
	web := &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return conn, conn.(*net.TCPConn).SetReadBuffer(2048)
	}}}
	socket, _, err := websocket.Dial(t.Context(), url+"ws/main", &websocket.DialOptions{HTTPClient: web}) //nolint:bodyclose // the socket owns it
	must(t, err)
	t.Cleanup(func() { _ = socket.CloseNow() })
	c, err := client.New(walkers(), client.Config{Timeout: time.Minute})
	must(t, err)

	start := time.Now()
	c.Connect(0, func(datagram []byte) { must(t, socket.Write(t.Context(), websocket.MessageBinary, datagram)) })
	update = func() { must(t, c.Update(time.Since(start))) }
	for c.Status() < client.Synchronising {
		_, datagram, err := socket.Read(t.Context())
		must(t, err)
		c.Receive(time.Since(start), datagram)
		update()
	}
	return update
}
