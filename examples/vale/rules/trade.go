package rules

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/realm"
)

// TradeRange is how near two heroes must stand to trade.
const TradeRange = 8

// Offer is a hero's side of a trade. It is made when two heroes offer to each other, and each
// accepts the other's offer as it stands.
type Offer struct {
	To    foretick.EntityID
	Gold  uint32
	Wares []Ware `foretick:"cap=6"`
	// Revision counts the changes to the offer, and Accepts is the revision of the other's
	// that the hero has agreed to. So nobody can swap an item at the last moment.
	Revision, Accepts uint32
}

// Ware is a stack of the inventory that is on offer.
type Ware struct {
	ID    uint32
	Item  content.Index
	Count uint16
	Seed  uint32
	Rolls string `foretick:"cap=16384"`
}

// Key orders a list.
func (w Ware) Key() uint32 { return w.ID }

// Propose replaces a hero's offer. With nobody to offer to, it withdraws it.
//
//foretick:gen
type Propose struct {
	To    foretick.EntityID
	Gold  uint32
	Items [6]uint32
}

// Accept agrees to a revision of the other hero's offer.
//
//foretick:gen
type Accept struct{ Revision uint32 }

// Traded is raised on both heroes of a trade.
//
//foretick:gen
type Traded struct{ With foretick.EntityID }

func propose(a actor, p Propose) {
	// The other's consent was to a trade with the old offer, which the new revision voids.
	a.Offer = Offer{To: p.To, Gold: min(p.Gold, a.Gold), Revision: a.Offer.Revision + 1}
	for _, i := range a.Items.Inventory {
		for _, id := range p.Items {
			if i.ID == id {
				a.Offer.Wares = keyed.Put(a.Offer.Wares, Ware{i.ID, i.Item, i.Count, i.Seed, i.Rolls})
			}
		}
	}
}

func accept(a actor, agreed Accept) {
	b, ok := actorOf(a.w, a.w.OwnerOf(a.Offer.To))
	if !ok || b.Offer.To != a.c.ID || agreed.Revision != b.Offer.Revision {
		return
	}
	a.Offer.Accepts = agreed.Revision
	if b.Offer.Accepts != a.Offer.Revision {
		return
	}
	refusal := settle(a, b)
	for _, pair := range [][2]actor{{a, b}, {b, a}} {
		one, other := pair[0], pair[1]
		one.Offer = Offer{Revision: one.Offer.Revision + 1}
		if refusal != "" {
			tell(one.w, one.player, "No trade: "+refusal+".")
		} else {
			foretick.Emit(one.w, one.c.ID, Traded{With: other.c.ID})
		}
	}
}

// settle makes the trade whole, or says why it cannot be. Both heroes are in the same commit.
func settle(a, b actor) (refusal string) {
	switch {
	case !within(a.c, b.c, TradeRange):
		return "you are too far apart"
	case a.Gold < a.Offer.Gold || b.Gold < b.Offer.Gold:
		return "the gold has been spent"
	case uint64(a.Gold)+uint64(b.Gold) > math.MaxUint32:
		return "no purse holds so much"
	}
	if err := kit.Exchange(a.c, a.Offer.items(), b.c, b.Offer.items()); err != nil {
		return err.Error()
	}
	a.Gold, b.Gold = a.Gold-a.Offer.Gold+b.Offer.Gold, b.Gold-b.Offer.Gold+a.Offer.Gold
	realm.Commit(a.w, 0)
	return ""
}

func (o Offer) items() (items []kit.Offer) {
	for _, ware := range o.Wares {
		items = append(items, kit.Offer{ID: ware.ID, Count: int(ware.Count)})
	}
	return items
}
