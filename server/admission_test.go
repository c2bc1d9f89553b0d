package server_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

var slowLink = lab.Link{RTT: 100 * time.Millisecond}

// ending returns how a player's connection ended.
func ending(p *lab.Player) client.Disconnect {
	var d *client.Disconnect
	if errors.As(p.Err(), &d) {
		return *d
	}
	return client.Disconnect{}
}

// guestbook is a game that notes who joins and who leaves.
func guestbook(more ...foretick.Declaration) (game *foretick.Game, joined, left *[]foretick.Player) {
	game, joined, left = labtest.Walkers(more...), new([]foretick.Player), new([]foretick.Player)
	spawn := game.Join
	game.Join = func(w *foretick.World, p foretick.Player) {
		*joined = append(*joined, p)
		spawn(w, p)
	}
	game.Leave = func(_ *foretick.World, p foretick.Player) { *left = append(*left, p) }
	return game, joined, left
}

func playing(p *lab.Player) func() bool {
	return func() bool { return p.Client.Status() == client.Synchronised }
}

func TestSlowAdmissionAndLoadingStopNobodyElse(t *testing.T) {
	game, joined, _ := guestbook()
	var admission *server.Admission
	var loading *server.Loading
	r := labtest.Start(t, game, lab.Config{Link: slowLink, Server: server.Config{
		Timeout: 2 * time.Second,
		Admission: func(a *server.Admission) {
			if a.Name == "quick" {
				a.Accept(server.Identity{Name: a.Name})
			} else {
				admission = a
			}
		},
		Load: func(l *server.Loading) {
			if l.Player.Name == "quick" {
				l.Done(nil)
			} else {
				loading = l
			}
		},
	}})
	r.AddWith(lab.PlayerConfig{Script: testgame.Wander, Client: &client.Config{Name: "quick"}})
	r.Settle()
	settled, _ := r.Server.ConnStats(1)

	slow := r.AddWith(lab.PlayerConfig{Client: &client.Config{Token: "t", Payload: "mage"}})
	r.Play(8 * time.Second)
	if admission.Token != "t" || admission.Payload != "mage" || loading != nil {
		t.Fatalf("the request is %+v, and loading is %v", admission.Request, loading)
	}
	var answering sync.WaitGroup
	answering.Add(1)
	go func() {
		defer answering.Done()
		admission.Accept(server.Identity{Name: "Ada", Account: "a1", Claims: `{"vip":true}`})
		admission.Refuse(errors.New("a second answer"))
	}()
	answering.Wait()
	r.Play(20 * time.Second)
	if len(*joined) != 1 || !loading.Done([]byte("level 9")) {
		t.Fatalf("before its data came, %v had joined and the client had %v", *joined, slow.Err())
	}
	r.Until(2*time.Second, "it plays", playing(slow))

	want := foretick.Player{ID: 2, Name: "Ada", Account: "a1", Claims: `{"vip":true}`, Payload: "mage", Data: "level 9"}
	if (*joined)[1] != want {
		t.Errorf("Join got %+v", (*joined)[1])
	}
	want.Data = ""
	if got, _ := r.World().Player(2); got != want {
		t.Errorf("the server has %+v", got)
	}
	if got, _ := slow.Client.World().Player(2); got != (foretick.Player{ID: 2, Name: "Ada"}) {
		t.Errorf("a client has %+v", got)
	}
	if stats, _ := r.Server.ConnStats(1); stats.LateInputs > settled.LateInputs || r.Server.Stats().Slips > 0 {
		t.Errorf("play suffered: %+v", stats)
	}
}

func TestRefusalsCarryTheirReason(t *testing.T) {
	banned := fmt.Errorf("checking: %w", &server.Refusal{Reason: "banned", Message: "until Friday"})
	for name, config := range map[string]server.Config{
		"Admit":     {Admit: func(server.Request) (server.Identity, error) { return server.Identity{}, banned }},
		"Admission": {Admission: func(a *server.Admission) { a.Refuse(banned) }},
		"Load":      {Load: func(l *server.Loading) { l.Refuse(banned) }},
		"Confirm": {Admission: func(a *server.Admission) {
			a.Confirm = func() error { return banned }
			a.Accept(server.Identity{})
		}},
	} {
		game, joined, left := guestbook()
		r := labtest.Start(t, game, lab.Config{Server: config})
		p := r.Add(nil)
		r.Play(time.Second)
		if got := ending(p); got != (client.Disconnect{Reason: "banned", Message: "until Friday"}) {
			t.Errorf("%s: the client got %+v", name, got)
		}
		if stats := r.Server.Stats(); len(*joined)+len(*left)+stats.Players > 0 || stats.Refusals != 1 {
			t.Errorf("%s: %v joined, %v left, and the counts are %+v", name, *joined, *left, stats)
		}
	}
}

func TestALongRefusalIsCutBetweenCharacters(t *testing.T) {
	refusal := &server.Refusal{Reason: strings.Repeat("r", 40), Message: "x" + strings.Repeat("é", 400)}
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Server: server.Config{Admission: func(a *server.Admission) { a.Refuse(refusal) }}})
	p := r.Add(nil)
	r.Play(time.Second)
	if got := ending(p); string(got.Reason) != refusal.Reason[:32] || got.Message != refusal.Message[:499] {
		t.Errorf("the client got %+v", got)
	}
}

func TestAFullServerConfirmsOnlyThoseThatItSeats(t *testing.T) {
	var spent []string
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Server: server.Config{MaxPlayers: 1, Admission: func(a *server.Admission) {
		a.Confirm = func() error {
			spent = append(spent, a.Token)
			return nil
		}
		a.Accept(server.Identity{Account: a.Token[:1]})
	}}})
	var players []*lab.Player
	for _, token := range []string{"a1", "b1", "a2"} {
		players = append(players, r.AddWith(lab.PlayerConfig{Client: &client.Config{Token: token}}))
		r.Play(time.Second)
	}
	if !slices.Equal(spent, []string{"a1", "a2"}) || ending(players[1]).Reason != client.ReasonFull {
		t.Errorf("%v were spent, and the second player got %v", spent, players[1].Err())
	}
}

func TestAHelloWhoseAnswerIsLostSpendsNothingMore(t *testing.T) {
	for _, answered := range []bool{true, false} {
		var asked []*server.Admission
		r := labtest.Start(t, labtest.Walkers(), lab.Config{Server: server.Config{Admission: func(a *server.Admission) {
			asked = append(asked, a)
			if answered {
				a.Accept(server.Identity{})
			}
		}}})
		deaf := lab.Link{Drop: func(toServer bool, _ []byte) bool { return !toServer }}
		p := r.AddWith(lab.PlayerConfig{Link: &deaf, Client: &client.Config{Token: "once"}})
		r.Play(2 * time.Second)
		labtest.Must(t, p.SetLink(slowLink))
		p.Reconnect()
		r.Play(time.Second)
		asked[0].Accept(server.Identity{})
		r.Until(2*time.Second, "it plays over the second connection", playing(p))
		if len(asked) != 1 {
			t.Errorf("the token was presented %d times", len(asked))
		}

		r.AddWith(lab.PlayerConfig{Client: &client.Config{Token: "once"}})
		r.Play(time.Second)
		if len(asked) != 2 {
			t.Error("another client got in on the first one's admission")
		}
	}
}

// Whenever the client goes, the game either hears that its answer is not wanted, or
// sees the player join and leave.
func TestLoadedDataIsNeverDroppedInSilence(t *testing.T) {
	for name, c := range map[string]struct {
		before, after func(labtest.Rig, *lab.Player)
		wanted        bool
	}{
		"left long before": {before: func(r labtest.Rig, p *lab.Player) { p.Client.Close(); r.Play(time.Second) }},
		"closed before":    {before: func(r labtest.Rig, _ *lab.Player) { labtest.Must(t, r.Server.Close("")) }},
		"kicked before":    {before: func(r labtest.Rig, _ *lab.Player) { r.Server.Kick(1, "") }, wanted: true},
		"silent before":    {before: func(r labtest.Rig, p *lab.Player) { p.Freeze(time.Hour); r.Play(11 * time.Second) }, wanted: true},
		"closed after":     {after: func(r labtest.Rig, _ *lab.Player) { labtest.Must(t, r.Server.Close("")) }, wanted: true},
	} {
		game, joined, left := guestbook()
		var loading *server.Loading
		r := labtest.Start(t, game, lab.Config{Server: server.Config{Load: func(l *server.Loading) { loading = l }}})
		p := r.Add(nil)
		r.Play(time.Second)
		if c.before != nil {
			c.before(r, p)
		}
		live, wanted := loading.Context().Err() == nil, loading.Done(nil)
		if c.after != nil {
			c.after(r, p)
		}
		r.Play(time.Minute)
		if live != c.wanted || wanted != c.wanted || (len(*joined) == 1) != c.wanted || len(*left) != len(*joined) {
			t.Errorf("%s: the context lived: %t, Done gave %t, %v joined and %v left", name, live, wanted, *joined, *left)
		}
	}
}

func TestAPayloadThatCannotFitIsRefusedAtOnce(t *testing.T) {
	largest := client.Config{Name: strings.Repeat("n", 64), Token: strings.Repeat("t", 770), Payload: strings.Repeat("p", 256)}
	r := labtest.Start(t, labtest.Walkers(), lab.Config{})
	r.Until(time.Second, "the largest Hello is answered", playing(r.AddWith(lab.PlayerConfig{Client: &largest})))

	largest.Token += "t"
	if _, err := client.New(labtest.Walkers(), largest); err == nil || !strings.Contains(err.Error(), "payload") {
		t.Errorf("a larger one gave %v", err)
	}
}
