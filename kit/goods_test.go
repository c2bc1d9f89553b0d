package kit_test

import (
	"errors"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/server"
)

func traderContent() content.Definitions {
	return content.Definitions{
		Attributes: []content.Attribute{{Name: "attack"}, {Name: "luck", Initial: 4}},
		Items: []content.Item{
			{Name: "sword", Slot: content.Primary, Lines: []content.Line{{Attribute: "attack", Min: 1, Max: 1e6}, {Attribute: "luck", Min: 2, Max: 2}}},
			{Name: "coin", Stack: 10},
		},
		Creatures: []content.Creature{{Name: "trader", Capacity: 3, Inventory: []content.Stack{{Item: "sword"}, {Item: "coin", Count: 8}}}},
	}
}

// lootWorld starts a world with loot and a wall across it at z = 1.
func lootWorld(tb rapid.TB) (*foretick.World, func()) {
	compiled, err := content.Compile(traderContent())
	if err != nil {
		tb.Fatal(err)
	}
	k, err := kit.New(kit.Config{Content: compiled, Level: kittest.Floor(1)})
	if err != nil {
		tb.Fatal(err)
	}
	declares := []foretick.Declaration{k.Declarations(), kit.Kinds[kit.State, kit.Input](k), kit.LootKind[kit.Loot](k)}
	s, err := server.New(&foretick.Game{Name: "loot", Declares: declares}, server.Config{}, 0)
	if err != nil {
		tb.Fatal(err)
	}
	return s.World(), func() {
		if err := s.Update(s.Next()); err != nil {
			tb.Fatal(err)
		}
	}
}

// stock is every sword in a world by its id, and the number of coins.
type stock struct {
	swords map[foretick.UniqueID]int
	coins  int
}

func stockOf(t *rapid.T, w *foretick.World, traders []kit.Character) stock {
	s, seen := stock{swords: map[foretick.UniqueID]int{}}, map[foretick.UniqueID]bool{}
	items := &kit.ContentOf(w).Items
	add := func(id foretick.UniqueID, i kit.Item) {
		if seen[id] {
			t.Fatalf("two stacks have the id %v", id)
		}
		seen[id] = true
		if d := items.At(i.Item); d.Name == "sword" {
			s.swords[id] = i.Roll(d, 0)
		} else {
			s.coins += int(i.Count)
		}
	}
	for _, c := range traders {
		for _, i := range c.Items.Inventory {
			add(c.UniqueID(i), i)
		}
	}
	for _, l := range foretick.All[*kit.Loot](w) {
		add(l.Goods.ID, kit.Item{Item: items.Index(l.Goods.Item), Count: l.Goods.Count, Rolls: l.Goods.Rolls})
	}
	return s
}

func TestItemsKeepTheirIDsAndRollsFromHandToHand(t *testing.T) {
	var traded, refused int
	rapid.Check(t, func(rt *rapid.T) {
		w, _ := lootWorld(rt)
		traders := []kit.Character{spawnStill(t, w, "trader", 0, 0), spawnStill(t, w, "trader", 0, 0), spawnStill(t, w, "trader", 0, 0)}
		want, trader := stockOf(rt, w, traders), rapid.SampledFrom(traders)
		offers := func(c kit.Character) (offers []kit.Offer) {
			for _, i := range c.Items.Inventory {
				if n := rapid.IntRange(0, int(i.Count)).Draw(rt, "count"); n > 0 {
					offers = append(offers, kit.Offer{ID: i.ID, Count: n})
				}
			}
			return offers
		}
		for range 10 {
			a, b := trader.Draw(rt, "a"), trader.Draw(rt, "b")
			before := [2]kit.Belongings{a.Items, b.Items}
			if err := kit.Exchange(a, offers(a), b, offers(b)); err == nil {
				traded++
			} else if refused++; !reflect.DeepEqual(before, [2]kit.Belongings{a.Items, b.Items}) {
				rt.Fatalf("%v, and yet the inventories changed", err)
			}
			for _, offer := range offers(a) {
				loot, err := a.Drop(offer.ID, offer.Count)
				if err != nil {
					rt.Fatal(err)
				}
				if err := b.PickUp(loot); err != nil && !errors.Is(err, kit.ErrNoRoom) {
					rt.Fatal(err)
				}
			}
			if got := stockOf(rt, w, traders); !reflect.DeepEqual(got, want) {
				rt.Fatalf("the stock was %v and is %v", want, got)
			}
		}
	})
	if traded == 0 || refused == 0 {
		t.Errorf("%d exchanges were made and %d refused", traded, refused)
	}
}

func TestLootGoesOnceToOneWhoCanReachIt(t *testing.T) {
	w, tick := lootWorld(t)
	first, second := spawnStill(t, w, "trader", 0, 0), spawnStill(t, w, "trader", 1, 0)
	far, walled := spawnStill(t, w, "trader", 5, 0), spawnStill(t, w, "trader", 0, 2)
	goods, err := first.Make("sword", 1)
	loot, err2 := kit.SpawnLoot(w, kit.Loot{Goods: goods})
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	got := []error{far.PickUp(loot), walled.PickUp(loot), first.PickUp(loot), second.PickUp(loot)}
	if want := []error{kit.ErrNoLoot, kit.ErrNoLoot, nil, kit.ErrNoLoot}; !reflect.DeepEqual(got, want) || first.Count("sword") != 2 {
		t.Errorf("got %v, and the first has %d swords", got, first.Count("sword"))
	}

	loot, _ = kit.SpawnLoot(w, kit.Loot{Position: dmath.Vec3{X: 9}, Expires: w.Tick().Add(2)})
	for _, want := range []bool{true, false} {
		if tick(); w.Exists(loot) != want {
			t.Errorf("tick %d: the loot's existing is not %v", w.Tick(), want)
		}
	}
}
