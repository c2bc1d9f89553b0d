// Package item keeps what a character carries and wears.
package item

import (
	"errors"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/attribute"
)

// The reasons for which a request is refused.
var (
	ErrMissing    = errors.New("the character has no such item there")
	ErrUnwearable = errors.New("the item has no slot")
	ErrNoRoom     = errors.New("the inventory has no room")
)

// Item is one item, or one stack of charges.
type Item struct {
	// Place is its place in the inventory, or the number of its slot.
	Place uint16
	Item  content.Index
	// Seed fixes its rolls, but for those that Rolls keeps from earlier content.
	Seed  uint32
	Rolls string `foretick:"added,cap=16384"`
	// ID names it among the character's items, wherever it is moved.
	ID    uint32 `foretick:"owner"`
	Count uint16 `foretick:"owner"`
	// Unique is the id that it came with, from a store or from another holder.
	Unique foretick.UniqueID `foretick:"added,server"`
}

// Key orders a list.
func (i Item) Key() uint16 { return i.Place }

// Source returns the key of the item's bonuses.
func Source(i Item) attribute.Source { return attribute.Source{Kind: attribute.Item, ID: i.ID} }

// Write returns a ledger with the item's bonuses.
func Write(i Item, ledger []attribute.Entry, c *content.Content) []attribute.Entry {
	d := c.Items.At(i.Item)
	for n, line := range d.Lines {
		ledger = attribute.Write(ledger, Source(i), n, c.Attributes.Index(line.Attribute), int64(i.Roll(d, n)))
	}
	return ledger
}

// Belongings are a character's items. A function that fails changes nothing.
type Belongings struct {
	Equipment []Item `foretick:"cap=64"`
	Inventory []Item `foretick:"owner,cap=1024"`
	Capacity  uint16 `foretick:"owner"`
	// LastID is the id of the newest item.
	LastID uint32 `foretick:"owner"`
}

// Find returns the item of a list that has an id.
func Find(list []Item, id uint32) (Item, bool) {
	for _, item := range list {
		if item.ID == id {
			return item, true
		}
	}
	return Item{}, false
}

// SlotOf returns the number of the slot in which an item is worn.
func SlotOf(c *content.Content, d *content.Item) (uint16, bool) {
	slot := slices.Index(c.Slots(), d.Slot)
	return uint16(max(slot, 0)), slot >= 0
}

// FreePlace returns the lowest empty place of the inventory.
func FreePlace(b *Belongings) (uint16, bool) {
	var place uint16
	for int(place) < len(b.Inventory) && b.Inventory[place].Place == place {
		place++
	}
	return place, place < b.Capacity
}

// Add tops up the stacks of an item, and then starts new ones. It returns the id
// of the last that it touched.
func Add(b *Belongings, template content.Index, d *content.Item, count int, seed uint32) (id uint32, err error) {
	next, size := *b, max(d.Stack, 1)
	for _, stack := range b.Inventory {
		if n := min(count, size-int(stack.Count)); stack.Item == template && n > 0 {
			stack.Count += uint16(n)
			next.Inventory, count, id = keyed.Put(next.Inventory, stack), count-n, stack.ID
		}
	}
	for ; count > 0; count, seed = count-size, seed+1 {
		place, ok := FreePlace(&next)
		if !ok {
			return 0, ErrNoRoom
		}
		next.LastID++
		id = next.LastID
		next.Inventory = keyed.Put(next.Inventory, Item{Place: place, Item: template, Seed: seed, ID: id, Count: uint16(min(count, size))})
	}
	*b = next
	return id, nil
}

// Take removes charges from a stack of the inventory. The last deletes it.
func Take(b *Belongings, id uint32, count int) error {
	stack, ok := Find(b.Inventory, id)
	switch {
	case !ok || count < 1 || count > int(stack.Count):
		return ErrMissing
	case count == int(stack.Count):
		b.Inventory = keyed.Delete(b.Inventory, stack.Place)
	default:
		stack.Count -= uint16(count)
		b.Inventory = keyed.Put(b.Inventory, stack)
	}
	return nil
}

// Equip moves an item from the inventory to its slot. What it displaces, which
// has no id if there was nothing, takes its former place.
func Equip(b *Belongings, c *content.Content, id uint32) (worn, displaced Item, err error) {
	worn, ok := Find(b.Inventory, id)
	if !ok {
		return Item{}, Item{}, ErrMissing
	}
	slot, ok := SlotOf(c, c.Items.At(worn.Item))
	if !ok {
		return Item{}, Item{}, ErrUnwearable
	}
	if displaced, ok = keyed.Get(b.Equipment, slot); ok {
		displaced.Place = worn.Place
		b.Inventory = keyed.Put(b.Inventory, displaced)
	} else {
		b.Inventory = keyed.Delete(b.Inventory, worn.Place)
	}
	worn.Place = slot
	b.Equipment = keyed.Put(b.Equipment, worn)
	return worn, displaced, nil
}

// Unequip moves a worn item to the lowest empty place of the inventory.
func Unequip(b *Belongings, id uint32) (Item, error) {
	item, ok := Find(b.Equipment, id)
	if !ok {
		return Item{}, ErrMissing
	}
	place, ok := FreePlace(b)
	if !ok {
		return Item{}, ErrNoRoom
	}
	b.Equipment = keyed.Delete(b.Equipment, item.Place)
	item.Place = place
	b.Inventory = keyed.Put(b.Inventory, item)
	return item, nil
}
