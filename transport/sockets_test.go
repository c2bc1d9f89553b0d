package transport_test

import (
	"bytes"
	"errors"
	"net"
	"net/http"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
	"github.com/foretick/foretick/transport/websocket"
	"github.com/foretick/foretick/transport/webtransport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A server is a listener of any transport.
type server struct {
	dial  func(world string) (transport.Client, error)
	close func() error
}

type listenFunc func(t *testing.T, hub *transport.Hub, address string) server

func listeners() map[string]listenFunc {
	return map[string]listenFunc{"udp": listenUDP, "websocket": listenWebSocket, "webtransport": listenWebTransport}
}

func listenWebTransport(t *testing.T, hub *transport.Hub, address string) server {
	var certificate webtransport.DevCertificate
	hashes, err := certificate.Hashes()
	rig.Check(t, err)
	l, err := webtransport.Listen(hub, address, webtransport.Config{GetCertificate: certificate.GetCertificate})
	rig.Check(t, err)
	rig.CloseAfter(t, l)
	return server{close: l.Close, dial: func(world string) (transport.Client, error) {
		return webtransport.Dial(t.Context(), "https://"+l.Addr().String()+"/"+world, webtransport.DialConfig{Hashes: hashes})
	}}
}

func listenUDP(t *testing.T, hub *transport.Hub, address string) server {
	l, err := udp.Listen(hub, address, udp.GenerateKey())
	rig.Check(t, err)
	rig.CloseAfter(t, l)
	return server{close: l.Close, dial: func(world string) (transport.Client, error) {
		return udp.Dial(t.Context(), l.Addr().String(), l.PublicKey(), world)
	}}
}

func listenWebSocket(t *testing.T, hub *transport.Hub, address string) server {
	l, err := net.Listen("tcp", address)
	rig.Check(t, err)
	handler := websocket.NewHandler(hub)
	web := &http.Server{Handler: handler}
	go func() { _ = web.Serve(l) }()
	rig.CloseAfter(t, web)
	rig.CloseAfter(t, handler)
	return server{close: handler.Close, dial: func(world string) (transport.Client, error) {
		return websocket.Dial(t.Context(), "ws://"+l.Addr().String()+"/ws/"+world, websocket.DialConfig{})
	}}
}

func (s server) join(t *testing.T, world *rig.World, name string) (transport.Client, *transport.Conn) {
	t.Helper()
	client, err := s.dial(name)
	rig.Check(t, err)
	rig.CloseAfter(t, client)
	return client, world.Next(transport.Opened).Conn
}

// onEach runs a test on each transport, with one world named "a".
func onEach(t *testing.T, limits transport.Limits, test func(*testing.T, *transport.Hub, *rig.World, server)) {
	for name, listen := range listeners() {
		t.Run(name, func(t *testing.T) {
			hub := rig.Hub(t, transport.Config{Limits: limits})
			test(t, hub, rig.Open(t, hub, "a"), listen(t, hub, "127.0.0.1:0"))
		})
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

func TestWorldsShareEveryTransport(t *testing.T) {
	for _, ip := range []string{"127.0.0.1", "::1"} {
		t.Run(ip, func(t *testing.T) {
			address := net.JoinHostPort(ip, "0")
			probe, err := net.ListenPacket("udp", address)
			if err != nil {
				t.Skipf("this machine has no %s: %v", ip, err)
			}
			rig.CloseAfter(t, probe)
			hub := rig.Hub(t, transport.Config{})
			worlds := map[string]*rig.World{"a": rig.Open(t, hub, "a"), "b": rig.Open(t, hub, "b")}
			for kind, listen := range listeners() {
				s := listen(t, hub, address)
				for name, world := range worlds {
					client, conn := s.join(t, world, name)
					if conn.Transport() != kind || conn.RemoteAddr().Addr().String() != ip {
						t.Errorf("%s from %s is reported as %s from %s", kind, ip, conn.Transport(), conn.RemoteAddr())
					}
					for _, size := range []int{0, 1, 150, transport.MaxDatagram} {
						world.RoundTrip(client, bytes.Repeat([]byte(name), size))
					}
					wantError(t, client.Send(make([]byte, transport.MaxDatagram+1)), transport.ErrTooLarge)
					wantError(t, conn.Send(make([]byte, transport.MaxDatagram+1)), transport.ErrTooLarge)
				}
			}
		})
	}
}

func TestServerCloseSendsTheQueueFirst(t *testing.T) {
	for _, closer := range []string{"conn", "endpoint", "listener"} {
		t.Run(closer, func(t *testing.T) {
			onEach(t, transport.Limits{}, func(t *testing.T, hub *transport.Hub, world *rig.World, s server) {
				client, conn := s.join(t, world, "a")
				for i := range 32 {
					rig.Check(t, conn.Send(bytes.Repeat([]byte{byte(i)}, transport.MaxDatagram)))
				}
				switch closer {
				case "conn":
					conn.Close()
				case "endpoint":
					world.Close()
				case "listener":
					rig.Check(t, s.close())
				}
				for i := range 32 {
					if data, err := rig.Receive(client); err != nil || data[0] != byte(i) {
						t.Fatalf("datagram %d is %.1x, %v", i, data, err)
					}
				}
				_, err := rig.Receive(client)
				wantError(t, err, transport.ErrPeerClosed)
				wantError(t, world.Next(transport.Closed).Err, transport.ErrClosed)
				wantError(t, conn.Send(nil), transport.ErrClosed)
				rig.Eventually(t, "the place to be freed", func() bool { return hub.Stats().Connections == 0 })
			})
		})
	}
}

func TestClientCloseSendsTheQueueFirst(t *testing.T) {
	onEach(t, transport.Limits{}, func(t *testing.T, _ *transport.Hub, world *rig.World, s server) {
		client, _ := s.join(t, world, "a")
		rig.Check(t, client.Send([]byte("bye")))
		rig.Check(t, client.Close())
		if got := world.Next(transport.Received).Data; string(got) != "bye" {
			t.Errorf("got %q", got)
		}
		wantError(t, world.Next(transport.Closed).Err, transport.ErrPeerClosed)
		wantError(t, client.Send(nil), transport.ErrClosed)
	})
}

func TestRefusalsReachTheDialler(t *testing.T) {
	for want, limits := range map[error]transport.Limits{
		transport.ErrUnknownWorld: {},
		transport.ErrFull:         {Connections: 1},
		transport.ErrAddressFull:  {ConnectionsPerAddress: 1, LimitLoopback: true},
	} {
		onEach(t, limits, func(t *testing.T, _ *transport.Hub, world *rig.World, s server) {
			_, conn := s.join(t, world, "a")
			_, err := s.dial("nowhere")
			if conn.Transport() == "webtransport" && limits != (transport.Limits{}) {
				wantError(t, err, webtransport.ErrRefused)
				return
			}
			wantError(t, err, want)
		})
	}
}

func TestSilentClientTimesOut(t *testing.T) {
	onEach(t, transport.Limits{IdleTimeout: 50 * time.Millisecond}, func(t *testing.T, hub *transport.Hub, world *rig.World, s server) {
		s.join(t, world, "a")
		wantError(t, world.Next(transport.Closed).Err, transport.ErrTimeout)
		if stats := hub.Stats(); stats.TimedOut != 1 || stats.Connections != 0 {
			t.Errorf("stats are %+v", stats)
		}
	})
}

func TestArrivalTimeIsNotDrainTime(t *testing.T) {
	onEach(t, transport.Limits{}, func(t *testing.T, hub *transport.Hub, world *rig.World, s server) {
		client, _ := s.join(t, world, "a")
		before := time.Now()
		rig.Check(t, client.Send([]byte("x")))
		rig.Eventually(t, "the datagram", func() bool { return hub.Stats().DatagramsIn == 1 })
		after := time.Now()
		if at := world.Next(transport.Received).At; at.Before(before.Add(-time.Millisecond)) || at.After(after) {
			t.Errorf("arrived at %v, outside %v to %v", at, before, after)
		}
	})
}

func TestManyJoinAtOnce(t *testing.T) {
	const players = 100
	onEach(t, transport.Limits{HandshakeTimeout: rig.Patience}, func(t *testing.T, hub *transport.Hub, world *rig.World, s server) {
		var dialling sync.WaitGroup
		// QUIC queues only a few retries, so a larger burst spends seconds backing off.
		inFlight := make(chan struct{}, players/4)
		for range players {
			dialling.Go(func() {
				inFlight <- struct{}{}
				client, err := s.dial("a")
				<-inFlight
				if err != nil {
					t.Error(err)
					return
				}
				rig.CloseAfter(t, client)
			})
		}
		dialling.Wait()
		for i := 0; i < players && !t.Failed(); i++ {
			world.Next(transport.Opened)
		}
		rig.Check(t, s.close())
		if stats := hub.Stats(); stats.Accepted != players || stats.Connections != 0 {
			t.Errorf("stats are %+v", stats)
		}
	})
}
