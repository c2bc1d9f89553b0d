package server_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func expectDisconnect(t *testing.T, err error, reason client.Reason, words string) {
	t.Helper()
	var d *client.Disconnect
	if !errors.As(err, &d) || d.Reason != reason || !strings.Contains(d.Message, words) {
		t.Errorf("got %v; want %s with %q", err, reason, words)
	}
}

func TestBadDatagramsAreDroppedAndCounted(t *testing.T) {
	var last [2][]byte
	record := func(up bool, datagram []byte) bool {
		if up {
			last[0] = slices.Clone(datagram)
		} else {
			last[1] = slices.Clone(datagram)
		}
		return false
	}
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 50 * time.Millisecond, Drop: record}})
	p := r.Add(testgame.Wander)
	r.Settle()
	random, sent := dmath.NewRand(1), uint64(0)
	for range 100 {
		for way, good := range last {
			noise, flipped := make([]byte, random.IntN(1200)), slices.Clone(good)
			for i := range noise {
				noise[i] = byte(random.Uint32())
			}
			flipped[random.IntN(len(good))] ^= 1 << random.IntN(8)
			for _, bad := range [][]byte{good[:random.IntN(len(good))], append(slices.Clone(good), make([]byte, 1200)...), noise, flipped} {
				p.Inject(way == 0, bad)
			}
		}
		sent += 4
		r.Play(time.Second / 30)
	}
	r.Play(time.Second)
	if s, c, got := r.Server.Stats(), p.Client.Stats(), r.Report(); s.BadDatagrams != sent || c.BadDatagrams != sent || got.Corrections+got.LateInputs > 0 {
		t.Errorf("of %d each way, the server counts %d and the client %d; %+v", sent, s.BadDatagrams, c.BadDatagrams, got)
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 50 * time.Millisecond}, Server: server.Config{
		MaxPlayers: 1,
		Admit: func(r server.Request) (server.Identity, error) {
			if r.Token != "good" {
				return server.Identity{}, errors.New("that token is no good")
			}
			return server.Identity{}, nil
		},
	}})
	join := func(token string, game *foretick.Game) *lab.Player {
		p := r.AddWith(lab.PlayerConfig{Client: &client.Config{Token: token}, Game: game})
		r.Play(time.Second)
		return p
	}
	expectDisconnect(t, join("good", labtest.Walkers(labtest.BallKind(foretick.Full))).Err(), client.ReasonSchema, "same rules")
	expectDisconnect(t, join("bad", nil).Err(), client.ReasonDenied, "no good")
	p := join("good", nil)
	labtest.Must(t, p.Err())
	expectDisconnect(t, join("good", nil).Err(), client.ReasonFull, "limit is 1")
	r.Server.Kick(p.Client.Player(), "no running")
	r.Play(time.Second)
	expectDisconnect(t, p.Err(), client.ReasonKicked, "no running")
	if got := r.Server.Stats(); got.Refusals != 3 || got.Entities != 0 || got.Connections != 0 {
		t.Errorf("%+v", got)
	}
}

func TestADroppedPlayerResumesWithinTheGrace(t *testing.T) {
	game, left := labtest.Walkers(), 0
	game.Leave = func(w *foretick.World, p foretick.Player) {
		if _, saved := testgame.Own(w, p.ID); saved != nil {
			left++
		}
	}
	link := lab.Link{RTT: 100 * time.Millisecond}
	r := labtest.Start(t, game, lab.Config{Link: link})
	p := r.Add(nil)
	labtest.Steer(p, testgame.Input{X: 127})
	r.Settle()
	id, _ := r.Truth(p)
	drop := func(d time.Duration) foretick.EntityID {
		labtest.Must(t, p.SetLink(lab.Link{Loss: 1}))
		r.Play(d)
		expectDisconnect(t, p.Err(), client.ReasonTimeout, "nothing")
		labtest.Must(t, p.SetLink(link))
		p.Reconnect()
		r.Settle()
		before := labtest.Predicted(p).Position.X
		r.Play(time.Second)
		if got := r.Report(); labtest.Predicted(p).Position.X-before < 5.5 || got.Corrections > 0 {
			t.Errorf("after %v the player is not in control: %+v", d, got)
		}
		now, _ := r.Truth(p)
		return now
	}
	if drop(20*time.Second) != id || left != 0 || r.Server.Stats().Resumes != 1 {
		t.Errorf("it did not get its walker back: %+v", r.Server.Stats())
	}
	if drop(45*time.Second) == id || left != 1 {
		t.Errorf("its walker outlasted the grace")
	}
	labtest.Must(t, r.Server.Close("back at noon"))
	if left != 2 {
		t.Errorf("the game was given %d walkers to save; want 2", left)
	}
}

func TestASecondJoinOfAnAccountTakesThePlayerOver(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Server: server.Config{
		Admit: func(server.Request) (server.Identity, error) { return server.Identity{Account: "ada"}, nil },
	}})
	first := r.Add(nil)
	r.Settle()
	again := r.Add(nil)
	r.Settle()
	expectDisconnect(t, first.Err(), client.ReasonReplaced, "somewhere else")
	if again.Client.Player() != first.Client.Player() || r.Server.Stats().Entities != 1 {
		t.Errorf("%+v", r.Server.Stats())
	}
}

// labtest.Pipe is a perfect link that a test drives by hand.
func TestPacketsFromAnotherServerAreIgnored(t *testing.T) {
	game := labtest.Walkers()
	c, err := client.New(game, client.Config{})
	labtest.Must(t, err)
	now := time.Duration(0)
	join := func(first foretick.Tick) (*server.Server, func()) {
		s, err := server.New(game, server.Config{StartTick: first}, now)
		labtest.Must(t, err)
		var up, down labtest.Pipe
		conn := s.Accept(now, &down)
		c.Connect(now, up.Send)
		return s, func() {
			up.Drain(func(datagram []byte) { conn.Receive(now, datagram) })
			labtest.Must(t, s.Update(now))
			down.Drain(func(datagram []byte) { c.Receive(now, datagram) })
		}
	}
	play := func(d time.Duration, servers ...func()) {
		for end := now + d; now < end; now += 10 * time.Millisecond {
			labtest.Must(t, c.Update(now))
			for _, serve := range servers {
				serve()
			}
		}
	}
	_, serveOld := join(100_000)
	testgame.Steer(c, testgame.Input{X: 127})
	play(3*time.Second, serveOld)
	testgame.Steer(c, testgame.Input{})
	s, serveNew := join(0)
	play(2*time.Second, serveOld, serveNew)

	before := c.Stats()
	_, truth := testgame.Own(s.World(), c.Player())
	truth.Position.Z = 4
	play(time.Second, serveOld, serveNew)
	after := c.Stats()
	if _, got := testgame.Own(c.World(), c.Player()); *got != *truth || after.Corrections != before.Corrections+1 || after.BadDatagrams < 30 || after.Predicted > 100 {
		t.Errorf("the client has %+v; %+v", got, after)
	}
}
