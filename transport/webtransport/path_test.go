package webtransport_test

import (
	"testing"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/webtransport"
)

func TestTheLargestDatagramCrossesTheSmallestPath(t *testing.T) {
	const room = 1280 - 48 // IPv6's least MTU, less its header and UDP's
	s := serve(t, transport.Config{}, 0)
	relay := rig.NewRelay(t, s.listener.Addr(), func(_ bool, packet []byte) bool { return len(packet) <= room })
	client, err := webtransport.Dial(t.Context(), "https://"+relay.Addr()+"/a", webtransport.DialConfig{Hashes: s.hashes})
	rig.Check(t, err)
	rig.CloseAfter(t, client)
	s.Next(transport.Opened)
	s.RoundTrip(client, make([]byte, transport.MaxDatagram))
}

func TestSessionsHaveTheInitialLimitsThatSafariWants(t *testing.T) {
	s := serve(t, transport.Config{}, 0)
	conn, err := quic.DialAddr(t.Context(), s.listener.Addr().String(), trustAll(), &quic.Config{EnableDatagrams: true})
	rig.Check(t, err)
	defer func() { _ = conn.CloseWithError(0, "") }()
	client := (&http3.Transport{EnableDatagrams: true}).NewClientConn(conn)
	<-client.ReceivedSettings()
	for name, setting := range map[string]uint64{"data": 0x2b61, "one-way streams": 0x2b64, "two-way streams": 0x2b65} {
		if client.Settings().Other[setting] == 0 {
			t.Errorf("there is no limit on %s", name)
		}
	}
}
