//go:build !js

package realm_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/realmgame"
	"github.com/foretick/foretick/lasting"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/realmlab"
	"github.com/foretick/foretick/realm/store"
)

func TestACrashLosesOnlyWhatWasUncommitted(t *testing.T) {
	r := start(t, realmlab.Config{})
	ada, bo := r.join("ada"), r.join("bo")
	ada.do(realmgame.Give, "")
	ada.do(realmgame.Drop, "")
	r.until(5*time.Second, "the trade is saved", func() bool { return r.saved("ada") == 98 })
	ada.do(realmgame.Give, "")
	ada.hasGold(97)
	r.Nodes()[0].Crash()
	r.Nodes()[0].Start()
	r.until(15*time.Second, "the clients notice", func() bool { return !ada.Playing() && !bo.Playing() })
	ada.arrive(3*time.Second, "town")
	bo.arrive(3*time.Second, "town")
	ada.hasGold(98)
	bo.do(realmgame.PickUp, "")
	bo.hasGold(102)
}

func TestRulesHearWhenACommitIsDurable(t *testing.T) {
	r := start(t, realmlab.Config{})
	ada := r.join("ada")
	r.StoreDown(3 * time.Second)
	ada.do(realmgame.Deed, "")
	if took := ada.hear(10*time.Second, "durable: 1"); took < 2*time.Second {
		t.Errorf("it heard after %v, while the store was down", took)
	}
	ada.do(realmgame.Deed, "")
	if !ada.heard("durable: 2") {
		t.Error("a commit on request waited for the next regular one")
	}
}

func TestNothingIsWrittenWhileNothingChanges(t *testing.T) {
	r := start(t, realmlab.Config{})
	r.join("ada")
	r.play(6 * time.Second)
	before := r.Report().Commits
	if r.play(30 * time.Second); r.Report().Commits != before {
		t.Errorf("there were %d commits, and then %d", before, r.Report().Commits)
	}
}

func TestAPanicRestartsTheWorldFromItsLastCommit(t *testing.T) {
	r := start(t, realmlab.Config{})
	ada := r.join("ada")
	var rests []time.Duration
	for range 4 {
		ada.do(realmgame.Drop, "")
		ada.do(realmgame.Deed, "")
		ada.do(realmgame.Panic, "")
		rests = append(rests, ada.arrive(10*time.Second, "town"))
	}
	ada.hasGold(96)
	if rests[3] < rests[0]+2*time.Second || r.Report().WorldPanics != 4 {
		t.Errorf("the world rested for %v: %+v", rests, r.Report())
	}
}

func TestAnOutageIsRiddenOut(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 3})
	ada, bo := r.join("ada"), r.join("bo")
	town := r.owner("town")
	r.StoreDown(80 * time.Second)
	ada.do(realmgame.Give, "")
	bo.hasGold(101)
	ada.do(realmgame.Go, "wilds")
	ada.hear(10*time.Second, "stayed: the realm cannot reach its store")
	r.add(realmlab.PlayerConfig{Account: "cy"}).ends(client.ReasonUnavailable, "cannot reach its store")
	ada.hear(62*time.Second, "stalled: true")
	if r.Now() < 55*time.Second {
		t.Errorf("it stalled at %v", r.Now())
	}
	ada.do(realmgame.Give, "")
	bo.hasGold(101)

	ada.hear(40*time.Second, "stalled: false")
	ada.do(realmgame.Give, "")
	r.play(30 * time.Second)
	if r.saved("bo") != 102 || r.owner("town") != town || strings.Contains(r.log.String(), "lapsed") {
		t.Errorf("the store has %d gold for bo, and the town went from %s to %s", r.saved("bo"), town.Name(), r.owner("town").Name())
	}
}

func TestASlowStoreDelaysNoTick(t *testing.T) {
	r := start(t, realmlab.Config{})
	r.SetStoreDelay(time.Second)
	ada := r.join("ada")
	r.SetStoreDelay(2 * time.Second)
	town, _ := r.Server(realm.Place{Type: "town"})
	ticks, began := town.Stats().Ticks, r.Now()
	for range 20 {
		ada.do(realmgame.Deed, "")
	}
	ada.hear(10*time.Second, "durable: 20")
	if ran, due := town.Stats().Ticks-ticks, uint64((r.Now()-began)*30/time.Second); ran+1 < due || town.Stats().Slips > 0 {
		t.Errorf("%d of %d ticks ran", ran, due)
	}
}

func TestAMessageThatIsSentWhileACharacterLoadsWaitsForIt(t *testing.T) {
	r := start(t, realmlab.Config{})
	r.SetStoreDelay(500 * time.Millisecond)
	ada := r.add(realmlab.PlayerConfig{Account: "ada"})
	r.until(10*time.Second, "it can send", func() bool { return client.Send(ada.Client, realmgame.Command{Verb: realmgame.Drop}) == nil })
	if ada.Playing() {
		t.Fatal("it has loaded already")
	}
	ada.arrive(5*time.Second, "town")
	r.play(time.Second)
	ada.hasGold(99)
}

// rewrite changes the data of the store's first character.
func (r *rig) rewrite(data []byte) {
	row := r.rows(store.Characters)[0]
	must(r.t, r.store.Write(r.t.Context(), 1, []store.Change{{Table: row.Table, Group: row.Group, Key: row.Key, If: row.Stamp, Meta: row.Meta, Data: data}}))
}

func TestARecordThatCannotBeReadIsNeverOverwritten(t *testing.T) {
	for name, data := range map[string][]byte{
		"damaged":    []byte("not a character"),
		"wrong type": lasting.Document{Fields: lasting.Record{"Gold": lasting.Int(100), "Deeds": lasting.Text("many")}}.Encode(),
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, realmlab.Config{})
			r.join("ada").Leave()
			r.play(time.Second)
			r.rewrite(data)
			r.add(realmlab.PlayerConfig{Account: "ada"}).ends(client.ReasonKicked, "cannot be read")
			r.play(10 * time.Second)
			if got := r.rows(store.Characters)[0].Data; !bytes.Equal(got, data) || !strings.Contains(r.log.String(), "account=ada character=main") {
				t.Errorf("the store has %q, or the log does not name the character", got)
			}
		})
	}
}

func TestAFieldOfAnotherBuildIsCarriedAlong(t *testing.T) {
	r := start(t, realmlab.Config{})
	r.join("ada").Leave()
	r.play(time.Second)
	r.rewrite(lasting.Document{Fields: lasting.Record{"Gold": lasting.Int(100), "Title": lasting.Text("the Bold")}}.Encode())
	ada := r.join("ada")
	ada.do(realmgame.Drop, "")
	ada.travel("wilds/1")
	ada.do(realmgame.Drop, "")
	r.play(6 * time.Second)
	if data := r.rows(store.Characters)[0].Data; r.saved("ada") != 98 || !bytes.Contains(data, []byte("the Bold")) {
		t.Errorf("the store has %q", data)
	}
}

func TestEarlierVersionsAreFewAndSpacedOut(t *testing.T) {
	r := start(t, realmlab.Config{})
	ada := r.join("ada")
	for want := range 8 {
		ada.do(realmgame.Deed, "")
		ada.do(realmgame.Deed, "")
		if got := len(r.rows(store.Versions)); got != min(want+1, 5) {
			t.Fatalf("after %d hours there are %d versions", want, got)
		}
		r.Nodes()[0].JumpClock(time.Hour)
	}
}

func TestASecondLoginTakesTheCharacterOver(t *testing.T) {
	for _, world := range []string{"", "wilds"} {
		r := start(t, realmlab.Config{Nodes: 3})
		first := r.join("ada")
		first.do(realmgame.Drop, "")
		second := r.enter("ada", world)
		first.ends(client.ReasonReplaced, "somewhere else")
		r.play(5 * time.Second)
		second.hasGold(99)
	}
}

func TestAnAccountPlaysOneOfItsFewCharactersAtATime(t *testing.T) {
	r := start(t, realmlab.Config{}, func(c *realm.Config) {
		c.Characters = 2
		c.Login = func(_ context.Context, login realm.Login) (realm.Entry, error) {
			switch login.Payload {
			case "":
				return realm.Entry{}, errors.New("choose from " + strings.Join(login.Characters, ", "))
			case "panic":
				panic("in the game's code")
			}
			return realm.Entry{Character: login.Payload}, nil
		}
	})
	as := func(character string) *player {
		p := r.add(realmlab.PlayerConfig{Account: "ada", Client: client.Config{Payload: character}})
		r.play(2 * time.Second)
		return p
	}
	knight := as("knight")
	knight.do(realmgame.Drop, "")
	as("mage'; --").hasGold(100)
	knight.ends(client.ReasonReplaced, "")
	as("third").ends(client.ReasonDenied, "at most 2 characters")
	as("").ends(client.ReasonDenied, "choose from knight, mage'; --")
	as("panic").ends(client.ReasonDenied, "error in the game")
	as("knight").hasGold(99)
}

func TestATokenIsGoodOnceOnAnyNode(t *testing.T) {
	r := start(t, realmlab.Config{Nodes: 2})
	use := func(node int, account, token, world string) *player {
		p := r.add(realmlab.PlayerConfig{Account: account, World: world, Entrance: r.Nodes()[node], Client: client.Config{Token: token}})
		r.play(time.Second)
		return p
	}
	r.enter("bo", "match/1")
	r.enter("cy", "match/1")
	use(0, "ada", "t", "match/1").ends(client.ReasonFull, "match/1 is full")
	use(0, "ada", "t", "").hasGold(100) // a refusal spent nothing
	use(1, "ada", "t", "").ends(client.ReasonDenied, "already been used")
}

func TestAKickedPlayerStaysOut(t *testing.T) {
	r := start(t, realmlab.Config{})
	ada := r.join("ada")
	ada.do(realmgame.Drop, "")
	ada.do(realmgame.Ban, "")
	ada.ends(client.ReasonKicked, "banned")
	if meta := r.rows(store.Accounts)[0].Meta; r.saved("ada") != 99 || bytes.Contains(meta, []byte(`"pass"`)) {
		t.Errorf("the store has %d gold, and the account %s", r.saved("ada"), meta)
	}
}
