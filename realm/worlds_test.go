//go:build !js

package realm_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/realmgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/server"
)

func TestTravelPausesControlBriefly(t *testing.T) {
	for nodes, limit := range map[int]float64{1: 400, 3: 600} {
		r := start(t, realmlab.Config{Nodes: nodes, FrameRate: 60, Link: lab.Link{RTT: 100 * time.Millisecond}})
		ada := r.join("ada")
		for i := range 8 {
			ada.do(realmgame.Drop, "")
			ada.travel(fmt.Sprint("house/", i))
		}
		ada.hasGold(92)
		report := r.Report()
		t.Logf("%d nodes: %+v", nodes, report)
		if report.Travels != 8 || report.TravelPauseP50 > limit || report.Disconnects > 0 || ada.hero().Point != "gate" {
			t.Errorf("the hero is %+v", ada.hero())
		}
	}
}

func TestTravelThatFailsLeavesThePlayerWhereItIs(t *testing.T) {
	r := start(t, realmlab.Config{}, func(c *realm.Config) { c.WorldsPerMinute = 2 })
	r.enter("bo", "match/full")
	r.enter("cy", "match/full")
	ada := r.join("ada")
	ada.travel("dungeon/1")
	ada.travel("dungeon/2")
	for to, why := range map[string]string{
		"nowhere": `no world type "nowhere"`, "match/full": "is full", "dungeon": "the key of a world", "town/2": "takes no key",
		"dungeon/2": "in that world already", "dungeon/3": "at most 2 worlds a minute",
	} {
		ada.do(realmgame.Go, to)
		ada.hear(time.Second, why)
		r.play(time.Second)
	}
	if !ada.in("dungeon/2") {
		t.Errorf("the hero is %+v", ada.hero())
	}
}

func TestTravelToANodeThatHasDiedLeavesThePlayerWhereItIs(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3})
	bo, far := r.join("bo"), ""
	for i := 0; far == ""; i++ {
		if bo.travel(fmt.Sprint("dungeon/", i)); r.owner(bo.hero().World) != r.owner("town") {
			far = bo.hero().World
		}
	}
	ada := r.join("ada")
	r.owner(far).Crash()
	ada.do(realmgame.Go, far)
	ada.hear(5*time.Second, "stayed")
	ada.do(realmgame.Drop, "")
	ada.hasGold(99)
}

func TestATravelThatIsLostWithItsConnectionCanBeAskedForAgain(t *testing.T) {
	r := start(t, realmlab.Config{})
	ada := r.join("ada")
	town, _ := r.Server(realm.Place{Type: "town"})
	ada.Unplug(true)
	realm.Travel(town.World(), realm.Place{Type: "wilds"}, ada.Client.Player())
	r.play(9900 * time.Millisecond)
	r.Nodes()[0].Pause(time.Second)
	ada.Unplug(false)
	r.until(10*time.Second, "it resumes", func() bool { return town.Stats().Resumes == 1 && ada.Playing() })
	r.play(time.Second)
	ada.travel("wilds/1")
}

func TestChannelsFillUpAndKeepAPartyTogether(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 2})
	r.enter("a", "wilds")
	r.enter("b", "wilds")
	party := []*player{r.join("c"), r.join("d")}
	party[0].do(realmgame.GoAll, "wilds")
	for _, p := range party {
		p.arrive(3*time.Second, "wilds/2")
	}
	for account, want := range map[string]string{"e": "wilds/2", "f": "wilds/1"} {
		if p := r.enter(account, want); !p.in(want) {
			t.Errorf("%s is in %s, want %s", account, p.hero().World, want)
		}
	}
	if p := r.enter("g", "wilds/1"); !p.in("wilds/3") {
		t.Errorf("the seventh is in %s", p.hero().World)
	}
}

func TestAMatchIsJoinedOrCreatedAndHasItsSeats(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3})
	var players []*player
	for i := range 6 {
		players = append(players, r.add(realmlab.PlayerConfig{World: "match/x", Entrance: r.Nodes()[i%3]}))
	}
	r.play(3 * time.Second)
	seated := slices.DeleteFunc(slices.Clone(players), func(p *player) bool { return !p.in("match/x") })
	if len(seated) != 2 {
		t.Fatalf("%d have seats", len(seated))
	}
	for _, p := range players {
		if !slices.Contains(seated, p) {
			p.ends(client.ReasonFull, "match/x is full")
		}
	}
	seated[0].do(realmgame.Lock, "")
	seated[1].Leave()
	r.play(2 * time.Second)
	r.add(realmlab.PlayerConfig{World: "match/x"}).ends(client.ReasonFull, "takes no more players")
	r.enter(seated[0].Account(), "match/x")
	r.add(realmlab.PlayerConfig{World: "dungeon/x"}).ends(client.ReasonDenied, "that a client may ask for")
}

func TestAWorldThatEndsSendsItsPlayersHomeAndItsGroundBack(t *testing.T) {
	r := start(t, realmlab.Config{})
	ada := r.join("ada")
	ada.travel("wilds/1")
	ada.travel("dungeon/x")
	ada.do(realmgame.Drop, "")
	ada.do(realmgame.End, "")
	ada.arrive(3*time.Second, "wilds/1")
	r.play(time.Second)
	ada.hasGold(100)
	if r.owner("dungeon/x") != nil || len(r.rows(store.Worlds)) != 2 || len(r.rows(store.Directory)) != 2 {
		t.Errorf("the dungeon is left in %v", r.rows(store.Worlds))
	}
}

func TestALastingWorldHasItsEntitiesAgain(t *testing.T) {
	r := start(t, realmlab.Config{})
	ada := r.join("ada")
	ada.travel("house/ada")
	ada.do(realmgame.Drop, "")
	ada.travel("town")
	r.until(5*time.Second, "the house ends", func() bool { return r.owner("house/ada") == nil })
	ada.travel("house/ada")
	ada.do(realmgame.PickUp, "")
	ada.hasGold(100)
}

func TestEndedMatchesLeaveNothingBehind(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 2}, func(c *realm.Config) {
		game := realmgame.New(10, realmgame.Witness{})
		game.Join = nil // it saves nothing
		c.Types = []realm.Type{{Name: "match", Game: game, Mode: realm.OnDemand, Public: true, Linger: time.Second}}
	})
	for i := range 10 {
		p := r.add(realmlab.PlayerConfig{World: fmt.Sprint("match/", i), Client: client.Config{Token: fmt.Sprint(i)}})
		r.until(3*time.Second, "it plays", p.Playing)
		p.Leave()
	}
	r.add(realmlab.PlayerConfig{}).ends(client.ReasonDenied, "ask for one by name")
	r.play(5 * time.Second)
	r.JumpStoreClock(2 * time.Hour)
	r.play(time.Minute)
	for _, table := range store.Tables() {
		if rows := r.rows(table); len(rows) > 0 && table != store.Nodes {
			t.Errorf("%s has %d rows, such as %s", table, len(rows), rows[0].Meta)
		}
	}
}

func TestLettersArriveOnceWhereverTheCharacterIs(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3})
	ada, bo := r.join("ada"), r.enter("bo", "wilds")
	ada.do(realmgame.Post, "cy")
	ada.do(realmgame.Post, "bo")
	ada.do(realmgame.Post, "no\nbody")
	ada.do(realmgame.Deed, "")
	bo.hasGold(101)
	r.BusDown(time.Minute)
	ada.do(realmgame.Post, "bo")
	cy := r.join("cy")
	r.play(25 * time.Second)
	ada.hasGold(97)
	bo.hasGold(102)
	cy.hasGold(101)
	if left := r.rows(store.Letters); len(left) > 0 {
		t.Errorf("%d letters are left", len(left))
	}
}

func TestTalkCrossesWorldsAndIsAllThatNeedsTheBus(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3})
	ada, bo, cy := r.join("ada"), r.enter("bo", "wilds"), r.enter("cy", "match/1")
	bo.do(realmgame.Listen, "")
	ada.do(realmgame.Say, "<b>hello</b>")
	ada.do(realmgame.Whisper, "psst")
	ada.do(realmgame.Who, "")
	if !ada.heard("<b>hello</b>") || !cy.heard("hello") || !bo.heard("psst") || cy.heard("psst") || !ada.heard("cy is in match/1") {
		t.Errorf("they heard %q, %q and %q", ada.news, bo.news, cy.news)
	}
	r.BusDown(time.Hour)
	ada.do(realmgame.Say, "anyone?")
	for i := range 4 {
		ada.travel(fmt.Sprint("dungeon/", i))
	}
	r.enter("bo", "match/1")
	if cy.heard("anyone?") {
		t.Error("chat crossed a bus that is down")
	}
}

func TestARecordingOfARealmsWorldPlaysWithoutTheRealm(t *testing.T) {
	first, recording := start(t, realmlab.Config{}), new(bytes.Buffer)
	ada := first.join("ada")
	ada.do(realmgame.Drop, "")
	ada.do(realmgame.Post, "bo")
	first.Nodes()[0].Drain(0)
	first.play(time.Second)

	r := start(t, realmlab.Config{Store: first.store, Seed: 2, Setup: func(world realm.Place, s *server.Server) error {
		if world.Type != "town" {
			return nil
		}
		return s.Record(recording, "")
	}})
	ada, bo := r.join("ada"), r.join("bo")
	bo.do(realmgame.PickUp, "")
	bo.do(realmgame.Say, "hello")
	ada.travel("wilds/1")
	bo.hasGold(102)
	r.play(12 * time.Second)
	bo.do(realmgame.Drop, "")
	ada.do(realmgame.Post, "bo")
	ada.travel("town")
	r.play(3 * time.Second)

	playback, err := server.NewPlayback(realmgame.New(30, realmgame.Witness{}), bytes.NewReader(recording.Bytes()), server.Config{})
	must(t, err)
	for _, from := range []foretick.Tick{playback.First().Add(370), playback.First()} {
		must(t, playback.Seek(from))
		must(t, playback.Advance(playback.Last()))
		if _, hero := realmgame.HeroOf(playback.Server.World(), bo.Client.Player()); hero == nil || hero.Gold != 102 {
			t.Errorf("from tick %d the playback has %+v", from, hero)
		}
	}
}

func TestOutsideARealmTheRulesStillRun(t *testing.T) {
	l, err := lab.New(realmgame.New(30, realmgame.Witness{}), lab.Config{})
	must(t, err)
	p, err := l.Join(lab.PlayerConfig{Script: realmgame.Trade})
	must(t, err)
	must(t, l.Run(20*time.Second))
	if _, hero := realmgame.HeroOf(l.Server.World(), p.Client.Player()); hero == nil || hero.Deeds == 0 {
		t.Errorf("the hero is %+v", hero)
	}
}

func TestMistakesInAConfigAreNamed(t *testing.T) {
	game := realmgame.New(30, realmgame.Witness{})
	other := &foretick.Game{Name: "other", Declares: game.Declares[1:]}
	for want, types := range map[string][]realm.Type{
		"at least one world type": nil,
		"listed twice":            {{Name: "a", Game: game}, {Name: "a", Game: game}},
		"ASCII letters":           {{Name: "a/b", Game: game}},
		"number of Seats":         {{Name: "a", Game: game, Mode: realm.Channelled}},
		"no Game":                 {{Name: "a"}},
		"realm.Declare":           {{Name: "a", Game: &foretick.Game{Name: "a", Declares: game.Declares[:1]}}},
		"not those of the first":  {{Name: "a", Game: game}, {Name: "b", Game: other}},
	} {
		if _, err := realmlab.New(realm.Config{Types: types}, realmlab.Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
