//go:build e2e

package host_test

import (
	"context"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport/udp"
)

const (
	floodLength     = 12 * time.Second
	junkPerSecond   = 20_000
	helloPerSecond  = 200
	floodedPlayers  = 50
	floodedTickRate = 30
)

func TestAFloodLeavesPlayersAtFullRateAndMemoryFlat(t *testing.T) {
	s := serve(t, appOf(nil), "--log-level", "error", "--handshake-timeout", "2s")
	var played map[string]any
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() {
		played = figures(t, appOf(nil), "bots", "--server", s.url, "--count", "50", "--warm-up", "1s", "--seconds", "13")
	})
	eventually(t, "the players", func() bool { return s.metric("foretick_joins_total") == floodedPlayers })

	ctx, stop := context.WithTimeout(t.Context(), floodLength)
	defer stop()
	offer, start, ticks := s.offer(), time.Now(), s.metric("foretick_ticks_total")
	target, junk, halfOpen := netip.MustParseAddrPort(offer.UDP.Address), 0, 0
	socket := rig.Socket(t)
	const firstSealedKind = 5 // with none of those, a handshake never ends
	relay := rig.NewRelay(t, target, func(_ bool, packet []byte) bool { return packet[0] < firstSealedKind })
	running.Go(func() { junk = sendJunk(ctx, socket, target) })
	running.Go(func() { halfOpen = leaveHalfOpen(ctx, relay.Addr(), udp.PublicKey(offer.UDP.Key)) })

	var heap []int
	for ctx.Err() == nil {
		time.Sleep(floodLength / 24)
		heap = append(heap, liveHeap())
	}
	rate := (s.metric("foretick_ticks_total") - ticks) / time.Since(start).Seconds()
	running.Wait()

	dropped := s.metric("foretick_transport_dropped_malformed_total") + s.metric("foretick_transport_dropped_forged_total") +
		s.metric("foretick_transport_dropped_oversized_total")
	abandoned := s.metric("foretick_transport_handshakes_abandoned_total")
	t.Logf("%d junk sent, %v counted; %d handshakes left open, %v abandoned; %.1f Hz; %v", junk, dropped, halfOpen, abandoned, rate, played)
	if want := 0.9 * junkPerSecond * floodLength.Seconds(); float64(junk) < want || dropped < want/2 || abandoned < helloPerSecond {
		t.Error("the flood was too weak to show anything")
	}
	clientTicks, _ := played["client_ticks"].(float64)
	if rate < 0.97*floodedTickRate || played["disconnects"] != 0.0 || clientTicks < 0.97*13*floodedPlayers*floodedTickRate {
		t.Error("the players suffered")
	}
	wantFlat(t, "heap", heap, 1<<20)
}

// sendJunk sends random bytes that start like each kind of packet in turn.
func sendJunk(ctx context.Context, socket *net.UDPConn, target netip.AddrPort) (sent int) {
	random, packet := rand.NewChaCha8([32]byte{}), make([]byte, 1400)
	for start := time.Now(); ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		for due := int(time.Since(start).Seconds() * junkPerSecond); sent < due; sent++ {
			_, _ = random.Read(packet[:140])
			packet[0] = byte(sent % 10)
			size := []int{1, 30, 134, 400, 1400, 25, 60}[sent%7]
			_, _ = socket.WriteToUDPAddrPort(packet[:size], target) // the server's count shows what was lost
		}
	}
	return sent
}

func leaveHalfOpen(ctx context.Context, relay string, key udp.PublicKey) (begun int) {
	pace := time.NewTicker(time.Second / helloPerSecond)
	defer pace.Stop()
	for ; ctx.Err() == nil; <-pace.C {
		if c, err := udp.Dial(ctx, relay, key, "main"); err == nil {
			begun++
			_ = c.Close()
		}
	}
	return begun
}
