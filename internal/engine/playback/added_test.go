package playback_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// Chest is a state as it first was.
//
//foretick:gen
type Chest struct{ Coins []Coin }

type Coin struct{ ID uint8 }

func (c Coin) Key() uint8 { return c.ID }

// LaterChest is a chest that has gained fields.
//
//foretick:gen
type LaterChest struct {
	Lock  struct{ Pins [2]uint8 } `foretick:"added"`
	Coins []LaterCoin
	Gems  []Coin `foretick:"added"`
}

type LaterCoin struct {
	Worn bool `foretick:"added"`
	ID   uint8
}

func (c LaterCoin) Key() uint8 { return c.ID }

func hashOf[S wire.Coded[S]](t *testing.T, state S) string {
	l, err := lab.New(&foretick.Game{
		Name:     "chests",
		Declares: []foretick.Declaration{foretick.Kind[S, foretick.NoInput]{Name: "chest"}},
		Start:    func(w *foretick.World) { foretick.Spawn(w, state, foretick.SpawnOptions{}) },
	}, lab.Config{})
	must(t, err)
	must(t, l.Run(100*time.Millisecond))
	return l.Report().StateHash
}

func TestAnAddedFieldCountsInTheHashUnlessItIsZero(t *testing.T) {
	before := hashOf(t, Chest{Coins: []Coin{{1}, {2}}})
	seen := map[string]int{}
	for i, change := range []func(*LaterChest){
		func(*LaterChest) {},
		func(c *LaterChest) { c.Lock.Pins[0] = 1 },
		func(c *LaterChest) { c.Lock.Pins[1] = 1 },
		func(c *LaterChest) { c.Lock.Pins[1] = 2 },
		func(c *LaterChest) { c.Coins[0].Worn = true },
		func(c *LaterChest) { c.Coins[1].Worn = true },
		func(c *LaterChest) { c.Gems = []Coin{{}} },
		func(c *LaterChest) { c.Gems = []Coin{{1}} },
	} {
		chest := LaterChest{Coins: []LaterCoin{{ID: 1}, {ID: 2}}}
		change(&chest)
		hash := hashOf(t, chest)
		if other, same := seen[hash]; same || (hash == before) != (i == 0) {
			t.Errorf("change %d gives %s, where the old struct gave %s (as change %d does: %t)", i, hash, before, other, same)
		}
		seen[hash] = i
	}
}
