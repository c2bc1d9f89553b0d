package server_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// lastWords starts a game whose only player listens for notes.
func lastWords(t *testing.T, config lab.Config) (labtest.Rig, *lab.Player, *[]uint32) {
	r := labtest.Start(t, labtest.Walkers(foretick.Message[labtest.Note]{Name: "note"}), config)
	p, heard := r.Add(testgame.Wander), new([]uint32)
	labtest.Must(t, client.OnMessage(p.Client, func(n labtest.Note) { *heard = append(*heard, n.Number) }))
	r.Settle()
	return r, p, heard
}

func TestMessagesArriveBeforeTheGoodbye(t *testing.T) {
	endings := map[client.Reason]func(labtest.Rig){
		client.ReasonKicked:   func(r labtest.Rig) { r.Server.Kick(1, "bye") },
		client.ReasonShutdown: func(r labtest.Rig) { labtest.Must(t, r.Server.Close("bye")) },
	}
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		for reason, end := range endings {
			r, p, heard := lastWords(t, lab.Config{Seed: seed, Link: lab.Link{RTT: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1}})
			for number := range uint32(3) {
				foretick.Send(r.World(), 1, labtest.Note{Number: number, Body: make([]byte, 4000)})
			}
			end(r)
			r.Play(100 * time.Millisecond)
			if players := r.Server.Stats().Players; players != 0 {
				t.Errorf("%s: the player waited for its connection to drain", reason)
			}
			r.Play(2 * time.Second)
			if !slices.Equal(*heard, []uint32{0, 1, 2}) || ending(p) != (client.Disconnect{Reason: reason, Message: "bye"}) {
				t.Errorf("%s: the client heard %v, and then %v", reason, *heard, p.Err())
			}
		}
	})
}

func TestDrainingGivesUpOnASilentClient(t *testing.T) {
	r, p, heard := lastWords(t, lab.Config{Link: slowLink})
	p.Freeze(5 * time.Second)
	foretick.Send(r.World(), 0, labtest.Note{Number: 7})
	labtest.Must(t, r.Server.Close("bye"))
	r.Play(1900 * time.Millisecond)
	if !r.Server.Draining() {
		t.Error("it gave up early")
	}
	r.Play(200 * time.Millisecond)
	if r.Server.Draining() {
		t.Error("it still drains")
	}
	// The message and the goodbye reach the client together.
	r.Play(4 * time.Second)
	if !slices.Equal(*heard, []uint32{7}) || ending(p).Reason != client.ReasonShutdown {
		t.Errorf("the client heard %v, and then %v", *heard, p.Err())
	}
}

func TestRulesCanKick(t *testing.T) {
	var refused []foretick.PlayerID
	game, _, left := guestbook(foretick.Message[labtest.Note]{Name: "note", Receive: func(w *foretick.World, from foretick.PlayerID, n labtest.Note) {
		refused = append(refused, from)
		foretick.Send(w, from, n)
		w.Kick(from, "no notes")
	}})
	r := labtest.Start(t, game, lab.Config{Link: slowLink})
	p, other, echoes := r.Add(nil), r.Add(nil), 0
	labtest.Must(t, client.OnMessage(p.Client, func(labtest.Note) { echoes++ }))
	r.Settle()
	other.Client.World().Kick(p.Client.Player(), "a client cannot")
	for range 3 {
		labtest.Must(t, client.Send(p.Client, labtest.Note{}))
	}
	r.Play(time.Second)
	if ending(p) != (client.Disconnect{Reason: client.ReasonKicked, Message: "no notes"}) || len(refused) != 1 || echoes != 1 || len(*left) != 1 || other.Err() != nil {
		t.Errorf("the client got %d echoes and %v, after %d notes were read; %v left", echoes, p.Err(), len(refused), *left)
	}
}

func TestIgnoredPlayersChangeNothing(t *testing.T) {
	notes := 0
	r := labtest.Start(t, labtest.Walkers(foretick.Message[labtest.Note]{Name: "note", Receive: func(*foretick.World, foretick.PlayerID, labtest.Note) { notes++ }}), lab.Config{})
	p := r.Add(nil)
	r.Settle()
	for _, ignored := range []bool{true, false} {
		r.Server.IgnorePlayers(ignored)
		labtest.Steer(p, testgame.Input{X: wire.NewAxis(1), Tap: true})
		labtest.Must(t, client.Send(p.Client, labtest.Note{}))
		r.Play(time.Second)
		if _, w := r.Truth(p); (w.Position.X == 0) != ignored || (w.Taps == 0) != ignored || (notes == 0) != ignored {
			t.Errorf("ignored is %t, %d notes were read, and the walker is %+v", ignored, notes, w)
		}
	}
}
