package rules

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/realm"
)

// Pile is loot on the ground: an item, or gold.
//
//foretick:gen
type Pile struct {
	kit.Loot
	Gold uint32 `lasting:""`
	// Dropper gets it back if the world ends. A monster's loot has none, and is not saved.
	Dropper realm.Address `lasting:"" foretick:"server"`
}

// Drop puts a stack of the inventory on the ground, or else some gold.
//
//foretick:gen
type Drop struct{ Item, Gold uint32 }

// Parcel is the letter that returns a pile to whoever dropped it.
//
//foretick:gen
type Parcel struct {
	Goods kit.Goods `lasting:""`
	Gold  uint32    `lasting:""`
}

func drop(a actor, d Drop) {
	var id foretick.EntityID
	for _, i := range a.Items.Inventory {
		if i.ID == d.Item {
			id, _ = a.c.Drop(i.ID, int(i.Count)) // one that is in use stays
		}
	}
	var gold uint32
	if d.Item == 0 && d.Gold > 0 && d.Gold <= a.Gold {
		feet, _ := a.Motion.Feet(a.w)
		id, _ = kit.SpawnLoot(a.w, kit.Loot{Position: feet})
		gold = d.Gold
	}
	if pile, ok := foretick.Get[*Pile](a.w, id); ok {
		a.Gold, pile.Gold = a.Gold-gold, gold
		pile.Dropper, _ = realm.AddressOf(a.w, a.player)
		realm.KeepInWorld(a.w, id)
	}
}

// pocketGold gives a hero the gold of a pile that it has picked up. The kit has moved the item.
func pocketGold(c kit.Character, loot foretick.EntityID) {
	hero, _ := foretick.Get[*Hero](c.World(), c.ID)
	pile, _ := foretick.Get[*Pile](c.World(), loot)
	hero.earn(pile.Gold)
}

// returnPiles runs when a world ends.
func returnPiles(w *foretick.World) {
	for id, pile := range foretick.All[*Pile](w) {
		if realm.Post(w, pile.Dropper, Parcel{pile.Goods, pile.Gold}) {
			w.Remove(id)
		}
	}
}

// openParcel leaves a parcel in the post while the hero has no room for it.
func openParcel(w *foretick.World, to foretick.PlayerID, p Parcel) (taken bool) {
	a, ok := actorOf(w, to)
	if !ok {
		return false
	}
	if p.Goods.Count > 0 {
		if _, err := a.c.Receive(p.Goods); err != nil {
			return false
		}
	}
	a.earn(p.Gold)
	tell(w, to, "A courier brings back what you dropped.")
	return true
}
