package udp_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// From the documented protocol.
const (
	kindHello, kindRetry, kindWelcome, kindData = 1, 2, 3, 5
	helloSize                                   = 134
)

type server struct {
	*rig.World
	t        testing.TB
	hub      *transport.Hub
	listener *udp.Listener
}

func serve(t testing.TB, limits transport.Limits) *server { return serveOn(t, "127.0.0.1:0", limits) }

func serveOn(t testing.TB, address string, limits transport.Limits) *server {
	hub := rig.Hub(t, transport.Config{Limits: limits})
	listener, err := udp.Listen(hub, address, udp.GenerateKey())
	rig.Check(t, err)
	rig.CloseAfter(t, listener)
	return &server{World: rig.Open(t, hub, "a"), t: t, hub: hub, listener: listener}
}

func (s *server) join(address string) (transport.Client, *transport.Conn) {
	s.t.Helper()
	client, err := udp.Dial(s.t.Context(), address, s.listener.PublicKey(), "a")
	rig.Check(s.t, err)
	rig.CloseAfter(s.t, client)
	return client, s.Next(transport.Opened).Conn
}

func (s *server) send(from *net.UDPConn, packet []byte) {
	_, err := from.WriteToUDPAddrPort(packet, s.listener.Addr())
	rig.Check(s.t, err)
}

func (s *server) ask(from *net.UDPConn, packet []byte) []byte {
	s.t.Helper()
	s.send(from, packet)
	rig.Check(s.t, from.SetReadDeadline(time.Now().Add(rig.Patience)))
	reply := make([]byte, 2048)
	n, err := from.Read(reply)
	rig.Check(s.t, err)
	if n > len(packet) {
		s.t.Fatalf("%d bytes were answered with %d", len(packet), n)
	}
	return reply[:n]
}

// abandonHandshake leaves a handshake half-open, and returns its proved hello.
func (s *server) abandonHandshake() (hello []byte) {
	ctx, cancel := context.WithCancel(s.t.Context())
	defer cancel()
	hellos := make(chan []byte, 1)
	relay := rig.NewRelay(s.t, s.listener.Addr(), func(toServer bool, packet []byte) bool {
		if toServer {
			hello = packet
		} else if packet[0] == kindWelcome && ctx.Err() == nil {
			hellos <- hello
			cancel()
		}
		return ctx.Err() == nil
	})
	if _, err := udp.Dial(ctx, relay.Addr(), s.listener.PublicKey(), "a"); !errors.Is(err, context.Canceled) {
		s.t.Fatalf("got %v from a cancelled dial", err)
	}
	return bytes.Clone(<-hellos)
}

func TestWildcardAnswersFromTheAddressDialled(t *testing.T) {
	s := serveOn(t, ":0", transport.Limits{})
	ips := []string{"127.0.0.1"}
	if probe, err := net.ListenPacket("udp", "[::1]:0"); err == nil {
		rig.CloseAfter(t, probe)
		ips = append(ips, "::1")
	}
	if udp.Batched {
		ips = append(ips, "127.0.0.2")
	}
	for _, ip := range ips {
		client, conn := s.join(net.JoinHostPort(ip, strconv.Itoa(int(s.listener.Addr().Port()))))
		s.RoundTrip(client, []byte(ip))
		if got := conn.RemoteAddr().Addr(); got.Is4() != netip.MustParseAddr(ip).Is4() {
			t.Errorf("a client of %s is reported as %s", ip, got)
		}
	}
}

func TestHandshakeSurvivesLosingEachPacket(t *testing.T) {
	s := serve(t, transport.Limits{})
	seen := map[byte]bool{}
	relay := rig.NewRelay(t, s.listener.Addr(), func(_ bool, packet []byte) bool {
		if len(packet) >= 1200 {
			t.Errorf("a packet has %d bytes", len(packet))
		}
		again := seen[packet[0]]
		seen[packet[0]] = true
		return again || packet[0] == kindData
	})
	client, _ := s.join(relay.Addr())
	s.RoundTrip(client, make([]byte, transport.MaxDatagram))
	if stats := s.hub.Stats(); stats.Accepted != 1 || stats.HalfOpen != 0 {
		t.Errorf("stats are %+v", stats)
	}
}

func TestWrongKeyIsNamed(t *testing.T) {
	s, other := serve(t, transport.Limits{}), serve(t, transport.Limits{})
	var key udp.PublicKey
	rig.Check(t, key.UnmarshalText([]byte(other.listener.PublicKey().String())))
	if _, err := udp.Dial(t.Context(), s.listener.Addr().String(), key, "a"); !errors.Is(err, udp.ErrWrongKey) {
		t.Errorf("got %v", err)
	}
	if key != other.listener.PublicKey() || key.UnmarshalText([]byte("short")) == nil {
		t.Error("the text form of a key does not hold")
	}
}

// tap returns a filter that copies out the data packets going one way.
func tap(toServer bool, packets chan<- []byte) rig.Filter {
	return func(direction bool, packet []byte) bool {
		if direction == toServer && packet[0] == kindData {
			packets <- packet
		}
		return true
	}
}

func TestBothSidesDropReplayedAndDamagedPackets(t *testing.T) {
	for _, toServer := range []bool{true, false} {
		s, packets := serve(t, transport.Limits{}), make(chan []byte, 2)
		relay := rig.NewRelay(t, s.listener.Addr(), tap(toServer, packets))
		client, _ := s.join(relay.Addr())
		s.RoundTrip(client, []byte("once"))
		packet := <-packets
		relay.Inject(toServer, packet)
		relay.Inject(toServer, packet[:10])
		relay.Inject(toServer, append(bytes.Clone(packet), make([]byte, 1400)...))
		packet[8]++ // a counter not yet used
		relay.Inject(toServer, packet)
		s.RoundTrip(client, []byte("next"))

		got := s.hub.Stats()
		counts := [...]uint64{got.DroppedReplayed, got.DroppedMalformed, got.DroppedOversized, got.DroppedForged}
		if toServer && counts != [...]uint64{1, 1, 1, 1} || !toServer && client.Stats().Rejected != 4 {
			t.Errorf("to server %v: counted %v and %+v", toServer, counts, client.Stats())
		}
	}
}

func TestConnectionSurvivesAChangeOfAddress(t *testing.T) {
	s := serve(t, transport.Limits{})
	relay := rig.NewRelay(t, s.listener.Addr(), nil)
	client, conn := s.join(relay.Addr())
	moved := relay.Rebind()
	rig.Check(t, client.Send([]byte("from elsewhere")))
	if s.Next(transport.Received).Conn != conn {
		t.Fatal("the datagram came on another connection")
	}
	rig.Eventually(t, "the move", func() bool { return conn.RemoteAddr() == moved })
	s.RoundTrip(client, []byte("still here"))
}

func TestUnprovedAddressGetsOnlyAChallenge(t *testing.T) {
	s, held := serve(t, transport.Limits{}), make(chan []byte, 1)
	var holding atomic.Bool
	relay := rig.NewRelay(t, s.listener.Addr(), func(_ bool, packet []byte) bool {
		if packet[0] == kindData && holding.Swap(false) {
			held <- packet
			return false
		}
		return true
	})
	client, conn := s.join(relay.Addr())
	home := conn.RemoteAddr()
	holding.Store(true)
	rig.Check(t, client.Send([]byte("sent on from elsewhere")))
	challenge := s.ask(rig.Socket(t), <-held)
	s.Next(transport.Received)

	// Even the true client's response proves nothing unless it comes from there.
	relay.Inject(false, challenge)
	s.RoundTrip(client, []byte("one"))
	s.RoundTrip(client, []byte("two"))
	if conn.RemoteAddr() != home {
		t.Errorf("moved to %v", conn.RemoteAddr())
	}
}

func TestNothingIsKeptUntilTheAddressIsProved(t *testing.T) {
	s := serve(t, transport.Limits{HandshakeTimeout: 500 * time.Millisecond})
	proved := s.abandonHandshake()
	rig.Eventually(t, "the handshake to expire", func() bool { return s.hub.Stats().HalfOpen == 0 })

	stranger := rig.Socket(t)
	if reply := s.ask(stranger, proved); reply[0] != kindRetry {
		t.Errorf("another address's cookie was answered with kind %d", reply[0])
	}
	proved[1]++
	if reply := s.ask(stranger, proved); reply[0] == kindRetry {
		t.Error("another version was not refused")
	}
	if stats := s.hub.Stats(); stats.HalfOpen != 0 || stats.HandshakesAbandoned != 1 || stats.Accepted != 0 {
		t.Errorf("stats are %+v", stats)
	}
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the second empties pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestFloodLeavesPlayersConnectedAndMemoryFlat(t *testing.T) {
	const rounds, perRound, halfOpen = 400, 100, 8
	s := serve(t, transport.Limits{HalfOpen: halfOpen, HandshakeTimeout: time.Minute, PacketsPerSecond: 1e6})
	var players []transport.Client
	for range 50 {
		client, _ := s.join(s.listener.Addr().String())
		players = append(players, client)
	}
	for range halfOpen {
		s.abandonHandshake()
	}
	source := rand.NewChaCha8([32]byte{})
	random, junk, prover := rand.New(source), rig.Socket(t), rig.Socket(t)
	buf, before := make([]byte, 1400), liveHeap()
	for round := range rounds {
		for i := range perRound {
			packet := buf[:2+random.IntN(len(buf)-2)]
			_, _ = source.Read(buf[:helloSize])
			packet[0] %= 10
			if i%2 == 0 {
				packet = buf[:helloSize]
				packet[0], packet[1] = kindHello, 1
			}
			s.send(junk, packet)
		}
		s.RoundTrip(players[round%len(players)], []byte("still playing"))
		if round%10 == 0 {
			hello := append([]byte{kindHello, 1}, buf[2:helloSize]...)
			copy(hello[2:22], s.ask(prover, hello)[9:])
			s.send(prover, hello)
		}
	}
	if grown := liveHeap() - before; grown > 128<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	stats := s.hub.Stats()
	dropped := stats.DroppedMalformed + stats.DroppedOversized + stats.DroppedForged
	if stats.Connections != 50 || stats.HalfOpen != halfOpen || stats.RefusedHalfOpen != rounds/10 || dropped < rounds*perRound*9/10 {
		t.Errorf("stats are %+v", stats)
	}
}
