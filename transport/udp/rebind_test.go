package udp

import (
	"errors"
	"net"
	"testing"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
)

// A strandedConn is a socket whose local address the machine has lost.
type strandedConn struct{ net.Conn }

func (strandedConn) Write([]byte) (int, error) { return 0, errors.New("network is unreachable") }

func TestClientTakesANewSocketWhenItsNetworkGoes(t *testing.T) {
	hub := rig.Hub(t, transport.Config{})
	world := rig.Open(t, hub, "a")
	l, err := Listen(hub, "127.0.0.1:0", GenerateKey())
	rig.Check(t, err)
	rig.CloseAfter(t, l)
	d, err := newDialler(l.PublicKey(), "a")
	rig.Check(t, err)
	conn, err := net.Dial("udp", l.Addr().String())
	rig.Check(t, err)
	rig.Check(t, d.run(conn))

	client := newClient(strandedConn{conn}, d.channel)
	rig.CloseAfter(t, client)
	world.Next(transport.Opened)
	rig.Eventually(t, "the move", func() bool { return hub.Stats().Moved == 1 })
	world.RoundTrip(client, []byte("back"))
}
