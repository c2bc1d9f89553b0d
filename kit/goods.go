package kit

import (
	"errors"
	"fmt"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/internal/item"
)

// Goods are an item, or some charges of one, that no character holds: on the ground, in a
// chest or in a letter. They name their content by text, so they last through any change
// to it. They are a value: whoever hands them on must not keep a copy.
//
//foretick:gen
type Goods struct {
	// ID stays with them from hand to hand, until they join another stack.
	ID    foretick.UniqueID `lasting:"" foretick:"server"`
	Item  string            `lasting:"" foretick:"cap=64"`
	Count uint16            `lasting:""`
	// Rolls holds the amounts of the item's random lines, as in "attack=74,armour=5". A
	// line that the content gains later is rolled from Seed.
	Rolls string `lasting:"" foretick:"cap=16384"`
	Seed  uint32 `lasting:""`
}

// UniqueID returns the id by which one of the character's items is known in every world.
// Only the server knows it.
func (c Character) UniqueID(i Item) foretick.UniqueID {
	if i.Unique != (foretick.UniqueID{}) {
		return i.Unique
	}
	return c.w.UniqueID(c.ID, i.ID)
}

func (c Character) goodsOf(i Item) Goods {
	d := c.rules.Items.At(i.Item)
	return Goods{ID: c.UniqueID(i), Item: d.Name, Count: i.Count, Rolls: item.RollsOf(i, d), Seed: i.Seed}
}

// Make returns new goods, such as a monster's drop, which the character's generator rolls.
// It works on the server alone.
func (c Character) Make(name string, count int) (Goods, error) {
	i, err := lookUp(&c.rules.Items, "item", name)
	switch {
	case err != nil:
		return Goods{}, err
	case !c.w.IsServer():
		return Goods{}, ErrNotServer
	case count < 1 || count > math.MaxUint16:
		return Goods{}, fmt.Errorf("cannot make %d of %q", count, name)
	}
	c.Items.LastID++
	return c.goodsOf(Item{Item: i, ID: c.Items.LastID, Count: uint16(count), Seed: c.w.RandOf(c.ID).Uint32()}), nil
}

// Remove takes count charges of the stack with an id out of the inventory, and returns
// them. Part of a stack gets a unique id of its own. It works on the server alone.
func (c Character) Remove(id uint32, count int) (Goods, error) {
	if !c.w.IsServer() {
		return Goods{}, ErrNotServer
	}
	stack, _ := item.Find(c.Items.Inventory, id)
	if err := c.Take(id, count); err != nil {
		return Goods{}, err
	}
	if count < int(stack.Count) {
		c.Items.LastID++
		stack.ID, stack.Unique, stack.Count = c.Items.LastID, foretick.UniqueID{}, uint16(count)
	}
	return c.goodsOf(stack), nil
}

// Receive puts goods in the inventory, all or none, and returns the id of the last stack
// that grew. It works on the server alone.
func (c Character) Receive(g Goods) (id uint32, err error) {
	template, err := lookUp(&c.rules.Items, "item", g.Item)
	switch {
	case err != nil:
		return 0, err
	case !c.w.IsServer():
		return 0, ErrNotServer
	case g.Count == 0 || len(g.Rolls) > item.MaxRolls:
		return 0, fmt.Errorf("the goods of %q are empty, or their rolls too long", g.Item)
	}
	d, firstNew := c.rules.Items.At(template), c.Items.LastID+1
	if id, err = item.Add(&c.Items, template, d, int(g.Count), g.Seed); err != nil {
		return 0, err
	}
	if stack, ok := item.Find(c.Items.Inventory, firstNew); ok {
		stack.Unique = g.ID
		c.Items.Inventory = keyed.Put(c.Items.Inventory, item.WithRolls(stack, d, g.Rolls))
	}
	return id, nil
}

// Offer is some charges of the stack with an ID in a character's inventory.
type Offer struct {
	ID    uint32
	Count int
}

// Exchange gives one character's offers to another, and the other's in return. All of
// them change hands, or after an error none does. Both inventories give before either
// receives, so two that are full can swap. It works on the server alone.
func Exchange(a Character, fromA []Offer, b Character, fromB []Offer) error {
	if a.ID == b.ID {
		return errors.New("a character cannot trade with itself")
	}
	beforeA, beforeB := a.Items, b.Items
	forB, errA := a.removeAll(fromA)
	forA, errB := b.removeAll(fromB)
	err := errors.Join(errA, errB)
	if err == nil {
		err = errors.Join(a.receiveAll(forA), b.receiveAll(forB))
	}
	if err != nil {
		a.Items, b.Items = beforeA, beforeB
	}
	return err
}

func (c Character) removeAll(offers []Offer) (goods []Goods, _ error) {
	for _, offer := range offers {
		g, err := c.Remove(offer.ID, offer.Count)
		if err != nil {
			return nil, err
		}
		goods = append(goods, g)
	}
	return goods, nil
}

func (c Character) receiveAll(goods []Goods) error {
	for _, g := range goods {
		if _, err := c.Receive(g); err != nil {
			return err
		}
	}
	return nil
}
