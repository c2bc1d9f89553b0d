// The race detector makes a sync.Pool allocate.

//go:build !race

package host

import (
	"log/slog"
	"net/netip"
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/internal/test/testgame"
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
