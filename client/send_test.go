package client_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// postbox keeps a server's datagrams until the client's next frame.
type postbox struct{ datagrams [][]byte }

func (p *postbox) Send(datagram []byte) { p.datagrams = append(p.datagrams, slices.Clone(datagram)) }
func (p *postbox) Close()               {}

func TestMessagesAndManyInputsKeepWithinWebKitsDatagrams(t *testing.T) {
	const room, walkers = 1024, 200
	received := 0
	game := labtest.Walkers(foretick.Message[labtest.Note]{
		Name: "note", Receive: func(_ *foretick.World, _ foretick.PlayerID, n labtest.Note) { received += len(n.Body) },
	})
	game.Join = func(w *foretick.World, p foretick.Player) {
		for range walkers {
			foretick.Spawn(w, walker{}, foretick.SpawnOptions{Owner: p.ID})
		}
	}
	s, err := server.New(game, server.Config{}, 0)
	must(t, err)
	c, err := client.New(game, client.Config{})
	must(t, err)
	var now time.Duration
	var down postbox
	conn, largest := s.Accept(now, &down), 0
	c.Connect(now, func(datagram []byte) {
		if largest = max(largest, len(datagram)); len(datagram) <= room {
			conn.Receive(now, datagram)
		}
	})

	for frame := range 120 {
		now += tick
		must(t, s.Update(now))
		for _, datagram := range down.datagrams {
			c.Receive(now, datagram)
		}
		down.datagrams = nil
		must(t, client.SetInput(c, input{X: wire.Axis(frame), Z: wire.Axis(-frame), Aim: wire.Aim{Yaw: uint16(frame * 7919)}}))
		must(t, c.Update(now))
		if frame == 60 {
			must(t, client.Send(c, labtest.Note{Body: make([]byte, 4096)}))
		}
	}
	if received != 4096 || largest > room || largest < room-32 {
		t.Errorf("%d bytes of the message arrived, and the largest datagram had %d", received, largest)
	}
}
