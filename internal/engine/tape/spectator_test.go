package tape_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func watched(allowed foretick.Spectators, more ...foretick.Declaration) *foretick.Game {
	game := labtest.Walkers(more...)
	game.Spectators = &allowed
	return game
}

func wantEnd(t *testing.T, p *lab.Player, reason client.Reason, words string) {
	t.Helper()
	if end, ok := errors.AsType[*client.Disconnect](p.Err()); !ok || end.Reason != reason || !strings.Contains(end.Message, words) {
		t.Errorf("want an end for the reason %q that says %q, got %v", reason, words, p.Err())
	}
}

func TestSpectatorsAreOffUnlessTheGameAsks(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{})
	s := spectate(r, nil)
	r.Settle()
	wantEnd(t, s, client.ReasonDenied, "no spectators")
}

func TestSpectatorsHaveTheirOwnLimitAndAreNoPlayers(t *testing.T) {
	accounts := []string{"ann", "ann", "bea", "cy", "ann"}
	admit := func(server.Request) (who server.Identity, _ error) {
		who.Account, accounts = accounts[0], accounts[1:]
		return who, nil
	}
	r := labtest.Start(t, watched(foretick.Spectators{}, foretick.Message[labtest.Line]{Name: "line", Receive: func(*foretick.World, foretick.PlayerID, labtest.Line) {}}),
		lab.Config{Server: server.Config{MaxPlayers: 1, MaxSpectators: 2, Admit: admit}})
	a := spectate(r, nil)
	r.Play(time.Second)
	player := r.Add(nil)
	r.Play(time.Second)
	b := spectate(r, nil)
	r.Play(time.Second)
	late := spectate(r, nil)
	r.Play(time.Second)
	wantEnd(t, late, client.ReasonFull, "2 spectators")
	labtest.Must(t, errors.Join(a.Err(), b.Err(), player.Err()))
	if stats := r.Server.Stats(); stats.Players != 1 || stats.Spectators != 2 || stats.Entities != 1 || player.Client.Player() != 1 {
		t.Errorf("the player has the id %d, and the server %+v", player.Client.Player(), stats)
	}
	if client.Send(a.Client, labtest.Line{}) == nil || player.Client.Follow(1) == nil || a.Client.Roam(labtest.Along(0)) == nil {
		t.Error("a spectator sent a message, a player followed, or a camera roamed though the game has none")
	}

	a.Reconnect()
	r.Server.Kick(b.Client.Player(), "no peeking")
	r.Play(time.Second)
	wantEnd(t, b, client.ReasonKicked, "no peeking")
	want := []server.Spectator{{ID: a.Client.Player(), Name: "Spectator 1", Account: "ann", Following: 1}}
	if got := r.Server.Spectators(); !slices.Equal(got, want) || len(a.Client.View().Entities) != 1 {
		t.Errorf("the spectators are %+v, and the one that resumed sees %d entities", got, len(a.Client.View().Entities))
	}

	again := spectate(r, nil)
	r.Play(time.Second)
	wantEnd(t, a, client.ReasonReplaced, "somewhere else")
	if got := r.Server.Spectators(); !slices.Equal(got, want) || errors.Join(again.Err(), player.Err()) != nil {
		t.Errorf("an account watches a second time, and the spectators are %+v", got)
	}
}

func TestASpectatorSeesTheMatchSmoothly(t *testing.T) {
	for _, c := range []struct {
		link       lab.Link
		rate       int
		drift      float64
		mostBehind time.Duration
		mostStalls int
	}{
		{lab.Link{}, 30, 0, 250 * ms, 0},
		{lab.Link{RTT: 100 * ms, Jitter: 20 * ms}, 128, -0.01, 500 * ms, 0},
		{lab.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.1}, 30, 0, 1500 * ms, 60},
	} {
		t.Run(fmt.Sprint(c.link.RTT), func(t *testing.T) {
			r := labtest.Start(t, watched(foretick.Spectators{}), lab.Config{Link: c.link, Seed: 1, Server: server.Config{TickRate: c.rate}})
			truth := keepHistory(r)
			r.Add(circle)
			r.Add(circle)
			var worst float64
			var stalls int
			var last foretick.Time
			s := r.AddWith(lab.PlayerConfig{Client: &client.Config{Spectate: true}, Drift: c.drift, Script: labtest.Drawing(func(v *client.View) {
				worst = max(worst, truth.worstError(v))
				if v.Predicted == last {
					stalls++
				}
				last = v.Predicted
			})})
			r.Play(10 * time.Second)
			stalls = 0
			r.Play(30 * time.Second)
			behind := r.World().Duration(r.World().Tick().Sub(last.Tick))
			t.Logf("%d frames stalled, %v behind, worst error %.3f m", stalls, behind, worst)
			if v := s.Client.View(); len(v.Entities) != 2 || stalls > c.mostStalls || behind > c.mostBehind || worst > 0.02+3*c.link.Loss {
				t.Errorf("it sees %d entities", len(v.Entities))
			}
		})
	}
}

func TestASpectatorFollowsWhomItAsksFor(t *testing.T) {
	for _, private := range []bool{false, true} {
		game := watched(foretick.Spectators{Private: private}, labtest.PartKind("post", 20), foretick.Event[labtest.Impact]{Name: "whisper", Private: true})
		r := labtest.Start(t, game, lab.Config{Link: lab.Link{RTT: 50 * ms}})
		players, s := []*lab.Player{r.Add(nil), r.Add(nil)}, spectate(r, nil)
		whispers := labtest.Listen(t, s.Client, func(e client.Event[labtest.Impact]) foretick.EntityID { return e.Entity })
		r.Settle()
		var walkers, posts [2]foretick.EntityID
		for i, p := range players {
			id, w := r.Truth(p)
			w.Position, w.Secret = labtest.Along(100*float64(i)), 7
			walkers[i], posts[i] = id, place(r, "post", labtest.Part{Position: w.Position})
		}
		for _, i := range []int{1, 0, 1} {
			clear(whispers.Heard)
			labtest.Must(t, s.Client.Follow(players[i].Client.Player()))
			r.Play(time.Second)
			for _, id := range walkers {
				foretick.Emit(r.World(), id, labtest.Impact{})
			}
			r.Play(time.Second)
			v := s.Client.View()
			if v.Following != players[i].Client.Player() || v.Viewpoint != walkers[i] || v.Find(posts[i]) == nil || v.Find(posts[1-i]) != nil {
				t.Fatalf("following player %d, the view is %+v", i, v)
			}
			for j, id := range walkers {
				want := private && j == i
				if secret := v.Find(id).State.(*walker).Secret; (secret == 7) != want || (whispers.Heard[id] == 1) != want {
					t.Errorf("private is %v, and following %d, walker %d has the secret %d and %d whispers", private, i, j, secret, whispers.Heard[id])
				}
			}
		}
		players[1].Client.Close()
		r.Play(time.Second)
		if v := s.Client.View(); v.Following != players[0].Client.Player() {
			t.Errorf("its player has left, and it follows %d", v.Following)
		}
	}
}

func TestAFreeCameraSeesWhatIsInRangeAndAllowed(t *testing.T) {
	var hidden foretick.EntityID
	game := watched(foretick.Spectators{FreeCamera: true, Private: true, CanSee: func(_ *foretick.World, id foretick.EntityID) bool { return id != hidden }},
		labtest.PartKind("post", 20))
	r := labtest.Start(t, game, lab.Config{})
	player, s := r.Add(nil), spectate(r, nil)
	heard := labtest.Listen(t, s.Client, func(e client.Event[testgame.Tapped]) foretick.EntityID { return e.Entity })
	r.Settle()
	own, state := r.Truth(player)
	state.Secret = 7
	ship := place(r, "post", labtest.Part{Position: labtest.Along(1000)})
	rider := place(r, "post", labtest.Part{Position: labtest.Along(-495), Parent: ship})
	near, far := place(r, "post", labtest.Part{Position: labtest.Along(500)}), place(r, "post", labtest.Part{})
	hidden = place(r, "post", labtest.Part{Position: labtest.Along(500)})
	labtest.Must(t, s.Client.Roam(labtest.Along(490)))
	r.Play(time.Second)
	for _, id := range []foretick.EntityID{near, far, hidden} {
		foretick.Emit(r.World(), id, testgame.Tapped{})
	}
	r.Play(time.Second)
	v := s.Client.View()
	if v.Following != 0 || len(v.Entities) != 4 || v.Find(near) == nil || v.Find(rider).Pose.Position != labtest.Along(505) {
		t.Errorf("the view is %+v", v)
	}
	if len(heard.Heard) != 1 || heard.Heard[near] != 1 || v.Find(own).State.(*walker).Secret != 0 {
		t.Errorf("it heard %v, and sees %+v", heard.Heard, v.Find(own).State)
	}
}

func TestWhatNoPlayerSeesIsTapedOnlyForAFreeCameraThatMayLook(t *testing.T) {
	game := watched(foretick.Spectators{FreeCamera: true}, labtest.PartKind("post", 20))
	game.KillCams = &foretick.KillCams{Length: time.Second}
	r := labtest.Start(t, game, lab.Config{})
	r.Add(nil)
	for range 100 {
		place(r, "post", labtest.Part{Position: labtest.Along(500)})
	}
	r.Play(5 * time.Second)
	alone, s := r.Server.Stats().TapeBytes, spectate(r, nil)
	labtest.Must(t, s.Client.Roam(labtest.Along(500)))
	r.Play(5 * time.Second)
	if now, seen := r.Server.Stats().TapeBytes, len(s.Client.View().Entities); alone > now/2 || seen != 101 {
		t.Errorf("the tape has %d bytes unwatched and %d watched, and the spectator sees %d entities", alone, now, seen)
	}
}

func TestAFreeCameraMustBeToldWhatAGameHides(t *testing.T) {
	game := watched(foretick.Spectators{FreeCamera: true})
	game.CanSee = func(*foretick.World, foretick.PlayerID, foretick.EntityID) bool { return false }
	if _, err := game.Check(); err == nil || !strings.Contains(err.Error(), "Spectators.CanSee") {
		t.Errorf("got %v", err)
	}
}

func TestADelayHoldsEverythingBack(t *testing.T) {
	const delay = 2 * time.Minute
	admit := func(r server.Request) (server.Identity, error) {
		return server.Identity{Name: r.Name, Live: r.Name == "referee"}, nil
	}
	r := labtest.Start(t, watched(foretick.Spectators{}, foretick.Message[labtest.Line]{Name: "line"}),
		lab.Config{FrameRate: 30, Server: server.Config{SpectatorDelay: delay, Admit: admit}})
	truth := keepHistory(r)
	r.Add(circle)
	leaver := r.AddWith(lab.PlayerConfig{Client: &client.Config{Name: "leaver"}})
	early, referee := spectate(r, nil), r.AddWith(lab.PlayerConfig{Client: &client.Config{Name: "referee", Spectate: true}})
	var heardAt []time.Duration
	labtest.Must(t, client.On(early.Client, func(client.Event[testgame.Tapped]) { heardAt = append(heardAt, r.Now()) }))
	labtest.Must(t, client.OnMessage(early.Client, func(labtest.Line) { heardAt = append(heardAt, r.Now()) }))
	r.Play(10 * time.Second)
	tap(leaver)
	foretick.Send(r.World(), 0, labtest.Line{Text: "round one"})
	foretick.Send(r.World(), leaver.Client.Player(), labtest.Line{Text: "for you alone"})
	r.Play(10 * time.Second)
	leaver.Client.Close()
	r.Play(delay - 21*time.Second)
	terms, _ := early.Client.Spectating()
	if early.Client.Status() != client.Synchronising || terms.Delay != delay || len(slices.Collect(early.Client.World().Players())) > 0 {
		t.Fatalf("before the delay is over, a spectator is %v with %+v", early.Client.Status(), terms)
	}
	late := spectate(r, nil)
	r.Play(16 * time.Second)

	for _, s := range []*lab.Player{early, late} {
		v, w := s.Client.View(), s.Client.World()
		behind := w.Duration(r.World().Tick().Sub(v.Predicted.Tick))
		if who, _ := w.Player(2); behind < delay || behind > delay+time.Second || len(v.Entities) != 2 || truth.worstError(v) > 0.02 || who.Name == "" {
			t.Errorf("a spectator is %v behind, and has %+v and the player %+v", behind, v, who)
		}
	}
	if len(heardAt) != 2 || slices.Min(heardAt) < delay+10*time.Second || slices.Max(heardAt) > delay+11*time.Second {
		t.Errorf("the event and the message of 10 s were heard at %v", heardAt)
	}
	if behind := r.World().Tick().Sub(referee.Client.View().Predicted.Tick); behind > 10 {
		t.Errorf("the referee is %d ticks behind", behind)
	}
	full := r.Server.Stats().TapeBytes
	r.Play(30 * time.Second)
	if now := r.Server.Stats().TapeBytes; full == 0 || now > full*11/10 || len(slices.Collect(late.Client.World().Players())) != 1 {
		t.Errorf("the tape grew from %d bytes to %d, or the leaver is still listed", full, now)
	}
}

func TestADelayThatDoesNotFitIsNotShortened(t *testing.T) {
	const memory = 50_000
	r := labtest.Start(t, watched(foretick.Spectators{}), lab.Config{Server: server.Config{SpectatorDelay: time.Minute, TapeMemory: memory}})
	player, s := r.Add(circle), spectate(r, labtest.Drawing(func(*client.View) { t.Fatal("the spectator was shown something") }))
	r.OnTick(func() {
		if n := r.Server.Stats().TapeBytes; n > memory {
			t.Fatalf("the tape has %d bytes", n)
		}
	})
	r.Play(62 * time.Second)
	wantEnd(t, s, client.ReasonUnavailable, "no memory")
	labtest.Must(t, player.Err())
}

func TestASpectatorCatchesUpAfterAFreezeAndOnANarrowLink(t *testing.T) {
	r := labtest.Start(t, watched(foretick.Spectators{}, labtest.PartKind("mine", 0)), lab.Config{Link: lab.Link{RTT: 80 * ms}})
	player, s := r.Add(nil), spectate(r, nil)
	taps := labtest.Listen(t, s.Client, func(e client.Event[testgame.Tapped]) foretick.Tick { return e.Tick })
	swarm(r, 100)
	r.Settle()
	for i, trouble := range []func(){func() { s.Freeze(8 * time.Second) }, func() { labtest.Must(t, s.SetLink(narrow(t, 8))) }} {
		trouble()
		for range 15 {
			tap(player)
			r.Play(time.Second)
		}
		r.Play(3 * time.Second)
		v := s.Client.View()
		if behind := r.World().Tick().Sub(v.Predicted.Tick); behind > 75 || len(v.Entities) != 101 || len(taps.Heard) != 15*(i+1) {
			t.Errorf("trouble %d leaves it %d ticks behind, with %d entities and %d taps", i, behind, len(v.Entities), len(taps.Heard))
		}
	}
}

// Balls come and go, and the client's pool hands their places on.
func TestASpectatorSeesShortLivesWhole(t *testing.T) {
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		game := labtest.Shooting(func(serial uint32) foretick.Ticks { return foretick.Ticks(serial % 7 * 3) }, func(uint32) bool { return false })
		game.Spectators = &foretick.Spectators{FreeCamera: true, Private: seed == 2}
		r := labtest.Start(t, game, lab.Config{Seed: seed, Link: lab.Link{RTT: 60 * ms}})
		drawn := map[uint32]bool{}
		player, s := r.Add(nil), spectate(r, labtest.Drawing(func(v *client.View) {
			for _, e := range v.Entities {
				if ball, ok := e.State.(*labtest.Ball); ok {
					drawn[ball.Serial] = true
				}
			}
		}))
		impacts := labtest.Listen(t, s.Client, func(e client.Event[labtest.Impact]) uint32 { return e.Value.Serial })
		if seed == 3 {
			labtest.Must(t, s.Client.Roam(labtest.Along(0)))
		}
		r.Settle()
		for range 70 {
			tap(player)
			r.Play(100 * ms)
		}
		r.Play(2 * time.Second)
		if left := len(s.Client.View().Entities); len(drawn) != 60 || len(impacts.Heard) != 70 || left != 1 {
			t.Errorf("it drew %d of 60 balls, heard %d of 70 impacts, and is left with %d entities", len(drawn), len(impacts.Heard), left)
		}
	})
}
