package content

import (
	"math"
	"slices"
)

// CustomKey declares a value that the game adds to definitions, such as a price. Each
// definition holds its own in its field Custom. The kit checks them, and reads none.
type CustomKey struct {
	Name string
	// Description is what an editor shows.
	Description string
	// On lists the sections whose definitions may have it.
	On   []Holder
	Type KeyType
	// Required makes it a fault for one of them to lack it.
	Required bool
}

// Holder is a section whose definitions can have a [CustomKey].
type Holder string

// The holders.
const (
	OnItem     = Holder(ItemSection)
	OnCreature = Holder(CreatureSection)
	OnAbility  = Holder(AbilitySection)
)

// Choices returns every holder.
func (Holder) Choices() []Holder { return []Holder{OnItem, OnCreature, OnAbility} }

// KeyType is the sort of value that a [CustomKey] has. An empty one is a number.
type KeyType string

// The types of key. Those after TextKey are texts that must name a definition.
const (
	NumberKey    KeyType = "number"
	IntegerKey   KeyType = "integer"
	TextKey      KeyType = "text"
	ItemKey      KeyType = "item"
	CreatureKey  KeyType = "creature"
	AbilityKey   KeyType = "ability"
	BuffKey      KeyType = "buff"
	DropTableKey KeyType = "drop_table"
)

// Choices returns every type of key.
func (KeyType) Choices() []KeyType {
	return []KeyType{NumberKey, IntegerKey, TextKey, ItemKey, CreatureKey, AbilityKey, BuffKey, DropTableKey}
}

// EquipmentSlot declares a [Slot] of the game's own.
type EquipmentSlot struct{ Name string }

// Slots returns the kit's slots and then the game's, in the order of their numbers.
func (c *Content) Slots() []Slot {
	slots := Slot("").Choices()
	for _, name := range c.EquipmentSlots.names {
		slots = append(slots, Slot(name))
	}
	return slots
}

func (s site) equipmentSlot(slot *EquipmentSlot) {
	own := words[Slot]()
	if slices.Contains(own, slot.Name) {
		s.at("name").fail("is one of the kit's own slots: remove it")
	}
	if len(own)+s.path.Position == maxSlots {
		s.at("name").fail("there can be at most %d slots, with the kit's %d", maxSlots, len(own))
	}
}

func (s site) slot(slot Slot) {
	if slot != "" && !slices.Contains(slot.Choices(), slot) && s.EquipmentSlots.Index(string(slot)) == 0 {
		s.unknown("choice", string(slot), append(words[Slot](), s.EquipmentSlots.names...))
	}
}

func (s site) customKey(k *CustomKey) {
	choose(s.at("type"), k.Type)
	if len(k.On) == 0 {
		s.at("on").fail(`is missing: list some of "item", "creature" and "ability"`)
	}
	each(s.at("on"), k.On, func(s site, h *Holder) { insist(s, "section", *h) })
}

// custom checks a definition's values of the game's own keys.
func (s site) custom(values Params) {
	if len(values) > maxEntries {
		s.at("custom").fail("has %d entries, and the most is %d", len(values), maxEntries)
		return
	}
	keys, given := s.keysOn[Holder(s.path.Section)], map[string]bool{}
	for _, v := range values {
		at := s.at("custom." + v.Name)
		at.distinct(given, v.Name)
		if slices.Contains(keys, v.Name) {
			at.customValue(s.CustomKeys.Named(v.Name).Type, v)
		} else {
			at.unknown("custom key", v.Name, keys)
		}
	}
	for _, name := range keys {
		if !given[name] && s.CustomKeys.Named(name).Required {
			s.at("custom." + name).fail("is missing")
		}
	}
}

func (s site) customValue(t KeyType, v Param) {
	switch number := t == "" || t == NumberKey || t == IntegerKey; {
	case number && v.Text != "":
		s.fail("must be a number")
	case !number && v.Number != 0:
		s.fail("must be text")
	case t == IntegerKey && v.Number != math.Trunc(v.Number):
		s.fail("must be a whole number")
	case number:
		s.number(v.Number)
	case t == ItemKey:
		refer(s, ItemSection, &s.Items, v.Text)
	case t == CreatureKey:
		refer(s, CreatureSection, &s.Creatures, v.Text)
	case t == AbilityKey:
		refer(s, AbilitySection, &s.Abilities, v.Text)
	case t == BuffKey:
		s.buffName(v.Text)
	case t == DropTableKey:
		refer(s, DropTableSection, &s.DropTables, v.Text)
	}
}

// keysByHolder returns the names of the keys that each section may have.
func keysByHolder(c *Content) map[Holder][]string {
	names := map[Holder][]string{}
	for _, k := range c.CustomKeys.All() {
		for _, h := range Holder("").Choices() {
			if k.Name != "" && slices.Contains(k.On, h) {
				names[h] = append(names[h], k.Name)
			}
		}
	}
	return names
}
