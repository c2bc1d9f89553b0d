package kit

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/item"
)

// The reasons for which a change to a character's items is refused. A refusal
// changes nothing.
var (
	ErrNoItem     = item.ErrMissing
	ErrUnwearable = item.ErrUnwearable
	ErrNoRoom     = item.ErrNoRoom
	ErrLocked     = errors.New("the item is in use")
	ErrDead       = errors.New("the character is dead")
)

// Give puts count of an item in the inventory, all or none. The character's
// generator seeds its rolls. It returns the id of the last stack that grew.
func (c Character) Give(name string, count int) (id uint32, err error) {
	i, err := lookUp(&c.rules.Items, "item", name)
	switch {
	case err != nil || !c.simulated():
		return 0, err
	case count < 1:
		return 0, fmt.Errorf("cannot give %d of %q", count, name)
	}
	d, rand, seed := c.rules.Items.At(i), *c.w.RandOf(c.ID), uint32(0)
	if len(d.Lines) > 0 {
		seed = rand.Uint32()
	}
	if id, err = item.Add(&c.Items, i, d, count, seed); err == nil {
		*c.w.RandOf(c.ID) = rand
	}
	return id, err
}

// Take removes count charges of the stack with an id from the inventory.
func (c Character) Take(id uint32, count int) error {
	if c.locked(id) {
		return ErrLocked
	}
	return item.Take(&c.Items, id, count)
}

func (c Character) locked(id uint32) bool { return c.Casting.Item != 0 && c.Casting.Stack == id }

// Equip wears an item of the inventory. What was in its slot takes its place.
func (c Character) Equip(id uint32) error {
	switch {
	case !c.Alive():
		return ErrDead
	case c.locked(id):
		return ErrLocked
	}
	worn, displaced, err := item.Equip(&c.Items, c.rules.Content, id)
	if err != nil {
		return err
	}
	c.Ledger = item.Write(worn, attribute.Erase(c.Ledger, item.Source(displaced)), c.rules.Content)
	c.settle()
	return nil
}

// Unequip moves a worn item to the lowest empty place of the inventory.
func (c Character) Unequip(id uint32) error {
	if !c.Alive() {
		return ErrDead
	}
	removed, err := item.Unequip(&c.Items, id)
	if err != nil {
		return err
	}
	c.Ledger = attribute.Erase(c.Ledger, item.Source(removed))
	c.settle()
	return nil
}

// changeEquipment drops a refusal: it changes nothing, and the player's client
// has predicted as much. Picking up is left to the server, since another may be first.
func (t turn) changeEquipment() {
	if t.in.Unequip != 0 {
		_ = t.Unequip(t.in.Unequip)
	}
	if t.in.Equip != 0 {
		_ = t.Equip(t.in.Equip)
	}
	if t.in.PickUp != 0 {
		_ = t.PickUp(t.in.PickUp)
	}
}
