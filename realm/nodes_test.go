//go:build !js

package realm_test

import (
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
)

// copies counts the nodes that think that they run a world.
func (r *rig) copies(world string) (n int) {
	for _, node := range r.Nodes() {
		if slices.Contains(node.Worlds(), realm.ParsePlace(world)) {
			n++
		}
	}
	return n
}

// settle lets the nodes be in touch for a whole lease, so that they may take over from each other.
func (r *rig) settle() { r.play(12 * time.Second) }

func TestANodeWhoseLeaseLapsedCannotOverwriteTheNewOwner(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3})
	ada, bo := r.join("ada"), r.join("bo")
	r.settle()
	old := r.owner("town")
	old.CutOff(40 * time.Second)
	r.BusDown(40 * time.Second)
	for range 5 {
		ada.do(realmgame.Give, "")
	}
	bo.hasGold(105)
	r.play(14 * time.Second)
	again := r.add(realmlab.PlayerConfig{Account: "ada", Entrance: r.other(old)})
	again.arrive(5*time.Second, "town")
	again.do(realmgame.Drop, "")
	if r.copies("town") != 2 {
		t.Fatal("the old town has stopped before it could try to commit")
	}
	r.play(40 * time.Second)
	if r.saved("ada") != 99 || r.saved("bo") != 100 || r.copies("town") != 1 || !old.Serving() {
		t.Errorf("the store has %d and %d gold, and there are %d towns", r.saved("ada"), r.saved("bo"), r.copies("town"))
	}
	bo.hasGold(100)
	ada.ends(client.ReasonDenied, "log in again")
}

func TestThePlayersOfANodeThatLosesTheStoreMoveToAnother(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3})
	ada := r.join("ada")
	r.settle()
	old, was := r.owner("town"), ada.Client.World()
	old.CutOff(time.Minute)
	r.until(20*time.Second, "it plays elsewhere", func() bool { return ada.Client.World() != was && ada.in("town") })
	if name := ada.Client.WorldName(); name != "town" {
		t.Errorf("the client calls its world %q", name)
	}
	if here := realm.Here(ada.Client.World()); here.Type != "town" {
		t.Errorf("the client's rules are told that they are in %q", here)
	}
	r.until(time.Minute, "the node serves again", old.Serving)
}

func (r *rig) other(than *realmlab.Node) *realmlab.Node {
	return r.Nodes()[(slices.Index(r.Nodes(), than)+1)%len(r.Nodes())]
}

func TestACrashLocksACharacterForUnderFifteenSeconds(t *testing.T) {
	for seed := range uint64(4) {
		r := start(t, realmlab.Config{Seed: seed, Nodes: 3, Link: lab.Link{RTT: 100 * time.Millisecond}})
		ada := r.join("ada")
		r.settle()
		r.play(time.Duration(seed) * 800 * time.Millisecond)
		r.owner("town").Crash()
		took := r.until(15*time.Second, "the client notices", func() bool { return !ada.Playing() })
		took += ada.arrive(15*time.Second-took, "town")
		t.Log(took)
	}
}

func TestWhatIsDroppedBeforeAHandOffOrACrashExistsOnce(t *testing.T) {
	for moment := time.Duration(0); moment < 300*time.Millisecond; moment += 25 * time.Millisecond {
		r := start(t, realmlab.Config{StoreDelay: 20 * time.Millisecond})
		ada := r.join("ada")
		ada.do(realmgame.Drop, "")
		must(t, client.Send(ada.Client, realmgame.Command{Verb: realmgame.Go, Text: "house/a"}))
		r.play(150*time.Millisecond + moment)
		r.Nodes()[0].Crash()
		r.Nodes()[0].Start()
		ada.LogIn()
		r.until(5*time.Second, "it is back", func() bool { return ada.hero() != nil })
		if !ada.in("town") {
			ada.travel("town")
		}
		ada.do(realmgame.PickUp, "")
		ada.do(realmgame.PickUp, "")
		ada.hasGold(100)
	}
}

func TestAClaimIsNeverForcedFromALivingNode(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3})
	r.join("bo")
	var bo *player
	far := ""
	for i := 0; far == ""; i++ {
		if bo = r.enter("bo", fmt.Sprint("match/", i)); r.owner(bo.hero().World) != r.owner("town") {
			far = bo.hero().World
		}
	}
	first := r.join("ada")
	r.settle()
	first.do(realmgame.Drop, "")
	r.owner("town").Pause(6500 * time.Millisecond)
	second := r.add(realmlab.PlayerConfig{Account: "ada", World: far, Entrance: r.owner(far)})
	if took := second.arrive(10*time.Second, far); took < 6*time.Second {
		t.Errorf("the claim took only %v", took)
	}
	second.hasGold(99)
}

func TestATradeThatCannotBeSavedIsUndoneForBoth(t *testing.T) {
	r := start(t, realmlab.Config{})
	ada, bo := r.join("ada"), r.join("bo")
	r.play(6 * time.Second)
	r.StoreDown(10 * time.Second)
	ada.do(realmgame.Give, "")
	ada.Leave()
	r.play(5 * time.Second)
	bo.hasGold(101)
	r.Nodes()[0].Crash()
	r.play(6 * time.Second)
	r.Nodes()[0].Start()
	r.play(time.Second)
	r.join("ada").hasGold(100)
	r.join("bo").hasGold(100)
}

func TestOneKeyIsOneWorldEvenWhenRepliesAreLost(t *testing.T) {
	for seed := range uint64(5) {
		r := start(t, realmlab.Config{Seed: seed, Nodes: 3})
		r.LoseReplies(0.5, 10*time.Second)
		var players []*player
		for i := range 2 {
			players = append(players, r.add(realmlab.PlayerConfig{World: "match/x", Entrance: r.Nodes()[i], Rejoin: true}))
		}
		r.until(time.Minute, "both are in the match", func() bool {
			if r.copies("match/x") > 1 {
				t.Fatalf("seed %d: there are two of the match", seed)
			}
			return players[0].in("match/x") && players[1].in("match/x")
		})
	}
}

func TestADeadNodesMatchesLeaveTheDirectory(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 2})
	ada := r.enter("ada", "match/x")
	r.settle()
	r.owner("match/x").Crash()
	ada.Leave()
	r.play(20 * time.Second)
	if rows := r.rows(store.Directory); len(rows) != 1 || r.owner("town") == nil {
		t.Errorf("the directory has %d rows", len(rows))
	}
}

func TestASeatThatNobodyTakesExpiresAndItsWorldEnds(t *testing.T) {
	r := start(t, realmlab.Config{Link: lab.Link{RTT: 200 * time.Millisecond}})
	for range 2 {
		p := r.add(realmlab.PlayerConfig{World: "match/x"})
		accounts := len(r.rows(store.Accounts))
		r.until(2*time.Second, "it has a seat", func() bool { return len(r.rows(store.Accounts)) > accounts })
		p.Unplug(true)
		p.Leave()
	}
	r.add(realmlab.PlayerConfig{World: "match/x"}).ends(client.ReasonFull, "")
	r.play(20 * time.Second)
	if r.owner("match/x") == nil {
		t.Error("the match ended with players on the way")
	}
	r.until(15*time.Second, "the match ends", func() bool { return len(r.rows(store.Directory)) == 1 })
}

func TestARollingRestartLosesNothingAndDisconnectsNobody(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3, Link: lab.Link{RTT: 100 * time.Millisecond}})
	players := []*player{r.join("ada"), r.enter("bo", "wilds"), r.join("cy")}
	players[2].travel("house/cy")
	var longest time.Duration
	for i, n := range r.Nodes() {
		for _, p := range players {
			p.do(realmgame.Drop, "")
		}
		n.Drain(time.Minute)
		r.until(2*time.Second, "the node stops", func() bool { return !n.Running() })
		must(t, n.Err())
		r.play(100 * time.Millisecond)
		longest = max(longest, 100*time.Millisecond+r.until(1900*time.Millisecond, "all play", func() bool {
			return players[0].in("town") && players[1].in("wilds/1") && players[2].in("house/cy")
		}))
		n.Start()
		r.play(2 * time.Second)
		for _, p := range players {
			p.hasGold(uint32(99 - i))
		}
	}
	t.Log("the longest pause was", longest)
}

func TestAClientOfTheLastBuildIsToldToUpdate(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 2})
	ada := r.join("ada")
	ada.do(realmgame.Drop, "")
	game := realmgame.New(30, realmgame.Witness{})
	game.Declares = append(game.Declares, foretick.Event[realmgame.News]{Name: "added"})
	next := realm.Config{Types: append(realmgame.Types(game), realm.Type{Name: "added", Game: game, Mode: realm.OnDemand, Public: true})}
	upgrade := func(n *realmlab.Node) {
		n.Drain(0)
		r.until(2*time.Second, "the node stops", func() bool { return !n.Running() })
		must(t, n.Upgrade(next))
		n.Start()
		r.play(3 * time.Second)
	}
	first, second := r.other(r.owner("town")), r.owner("town")
	upgrade(first)
	ada.travel("house/old") // the old build's worlds go to the node that still has it
	r.add(realmlab.PlayerConfig{Account: "bo", World: "added/1", Game: game, Entrance: first}).arrive(time.Second, "added/1")
	upgrade(second)
	ada.ends(client.ReasonSchema, "schema")
	again := r.add(realmlab.PlayerConfig{Account: "ada", Game: game})
	again.arrive(time.Second, "house/old")
	again.hasGold(99)
}

func TestADrainLetsAMatchGoOnUntilItsDeadline(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 2})
	ada := r.enter("ada", "match/x")
	n := r.owner("match/x")
	n.Drain(20 * time.Second)
	r.play(15 * time.Second)
	ada.do(realmgame.Drop, "")
	if !ada.in("match/x") || !n.Running() || r.owner("town") == n {
		t.Errorf("the node runs %v", n.Worlds())
	}
	r.add(realmlab.PlayerConfig{World: "match/x"}).ends(client.ReasonFull, "takes no more players")
	r.until(7*time.Second, "the node stops", func() bool { return !n.Running() })
	if r.saved("ada") != 99 {
		t.Errorf("the store has %d gold", r.saved("ada"))
	}
}

func TestANodeThatCannotCommitAsItStopsSaysSo(t *testing.T) {
	r := start(t, realmlab.Config{})
	r.join("ada")
	n := r.Nodes()[0]
	r.StoreDown(time.Hour)
	n.Drain(time.Minute)
	r.until(40*time.Second, "the node stops", func() bool { return !n.Running() })
	if err := n.Err(); err == nil || !strings.Contains(err.Error(), "last commits") {
		t.Errorf("got %v", err)
	}
}

func TestWorldsAreSpreadOverTheNodes(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3})
	for i := range 18 {
		r.enter(fmt.Sprint(i), fmt.Sprint("match/", i))
		r.play(500 * time.Millisecond)
	}
	for _, n := range r.Nodes() {
		if got := len(n.Worlds()); got < 3 || got > 10 {
			t.Errorf("%s has %d of 19 worlds", n.Name(), got)
		}
	}
}
