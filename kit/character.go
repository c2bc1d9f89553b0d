package kit

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/buff"
	"github.com/foretick/foretick/kit/internal/resource"
)

// Character is a character in a world, to read or to change. It is good until the
// tick ends: keep its ID instead.
//
// A change counts on the server, and on a client in a step of the player's own
// character, where it is a prediction. A client's change to any other does nothing.
// Readers answer from what this machine is sent, and an unknown name reads as zero.
type Character struct {
	ID foretick.EntityID
	*State

	w     *foretick.World
	rules *rules
}

// Find returns the character with an id, if this machine knows one.
func Find(w *foretick.World, id foretick.EntityID) (Character, bool) {
	if state, ok := foretick.Get[StateHolder](w, id); ok {
		return Of(w, id, state), true
	}
	return Character{}, false
}

// Of returns the character whose state you have: a controller's, or one that a
// client's view has blended.
func Of(w *foretick.World, id foretick.EntityID, state StateHolder) Character {
	return Character{ID: id, State: state.KitState(), w: w, rules: rulesOf(w)}
}

// World returns the world that the character is in.
func (c Character) World() *foretick.World { return c.w }

// simulated reports whether this machine has the whole state, and runs it.
func (c Character) simulated() bool { return c.w.IsServer() || c.w.Simulates(c.ID) }

// Attribute returns the final value of an attribute.
func (c Character) Attribute(name string) int { return c.value(c.rules.Attributes.Index(name)) }

func (c Character) value(i content.Index) int { return attribute.Value(c.Attributes, i) }

// Resource returns the current value of a resource and its maximum. Those of
// another player's character are whole numbers, and up to 400 ms old.
func (c Character) Resource(name string) (current, maximum float64) {
	if pool := c.rules.pool(name); pool >= 0 {
		return c.level(pool)
	}
	return 0, 0
}

func (c Character) level(pool int) (current, maximum float64) {
	if p := &c.Resources[pool]; p.Max > 0 || c.w.IsServer() {
		return p.Current, float64(p.Max)
	}
	return float64(c.Gauges[pool].Current), float64(c.Gauges[pool].Max)
}

func (c Character) has(pool int) bool { return c.Lacks&(1<<pool) == 0 }

// Alive reports whether the character has health left, or has no need of any.
func (c Character) Alive() bool {
	health, _ := c.level(resource.Health)
	return health > 0 || !c.has(resource.Health)
}

// Has reports whether any buff supplies a flag.
func (c Character) Has(flag content.Flag) bool { return buff.Supplies(c.Buffs, c.rules.Content, flag) }

// Incapacitated reports whether the character is frozen, stunned or mesmerised.
func (c Character) Incapacitated() bool {
	return buff.Supplies(c.Buffs, c.rules.Content, content.Frozen, content.Stunned, content.Mesmerised)
}

// CanAct reports whether the character is alive and not incapacitated.
func (c Character) CanAct() bool { return c.Alive() && !c.Incapacitated() }

// Buff returns the stacks of a buff, and the time until it loses one. A permanent
// buff has no such time.
func (c Character) Buff(name string) (stacks int, remaining time.Duration) {
	b, ok := keyed.Get(c.Buffs, c.rules.Buffs.Index(name))
	if !ok || c.rules.Buffs.At(b.Buff).Permanent {
		return int(b.Stacks), 0
	}
	return int(b.Stacks), c.until(b.Expires)
}

func (c Character) until(t foretick.Tick) time.Duration {
	return c.w.Duration(max(t.Sub(c.w.Tick()), 0))
}

// Cooldown returns what remains of an ability's cooldown, and its whole length.
func (c Character) Cooldown(ability string) (remaining, length time.Duration) {
	return c.wait(c.Cooldowns, c.rules.Abilities.Index(ability))
}

// ItemCooldown is [Character.Cooldown] for a consumable.
func (c Character) ItemCooldown(item string) (remaining, length time.Duration) {
	return c.wait(c.ItemCooldowns, c.rules.Items.Index(item))
}

func (c Character) wait(list []Cooldown, of content.Index) (remaining, length time.Duration) {
	if wait, ok := keyed.Get(list, of); ok {
		return c.w.Duration(wait.Remaining(c.w.Tick())), c.w.Duration(wait.Length)
	}
	return 0, 0
}

// Busy reports whether the character is casting, or using a consumable.
func (c Character) Busy() bool { return c.Casting.Ability != 0 || c.Casting.Item != 0 }

// CastProgress returns how far the present cast or use has got at a time, from 0
// to 1. It is 0 while there is none.
func (c Character) CastProgress(at foretick.Time) float64 {
	if !c.Busy() {
		return 0
	}
	return min(max(at.Since(c.Casting.Start)/float64(max(c.Casting.Length, 1)), 0), 1)
}

// Knows reports whether the character has an ability.
func (c Character) Knows(ability string) bool {
	_, known := keyed.Get(c.Abilities, c.rules.Abilities.Index(ability))
	return known
}

// Worn returns the item in a slot.
func (c Character) Worn(slot content.Slot) (Item, bool) {
	for _, worn := range c.Items.Equipment {
		if d := c.rules.Items.At(worn.Item); d != nil && d.Slot == slot {
			return worn, true
		}
	}
	return Item{}, false
}

// Count returns the charges of an item in the inventory.
func (c Character) Count(item string) (charges int) {
	template := c.rules.Items.Index(item)
	for _, stack := range c.Items.Inventory {
		if stack.Item == template {
			charges += int(stack.Count)
		}
	}
	return charges
}

// AlliedWith reports whether two characters share a team, are the same, or are a
// master and its pet.
func (c Character) AlliedWith(other Character) bool { return c.side().allied(other.side()) }

// side is whom a character fights for.
type side struct {
	// leader is the character itself, or its master.
	leader foretick.EntityID
	team   uint8
}

func (c Character) side() side {
	if c.Master != 0 {
		return side{c.Master, c.Team}
	}
	return side{c.ID, c.Team}
}

func (s side) allied(other side) bool {
	return s.leader == other.leader || s.team != 0 && s.team == other.team
}

func (s side) affects(whom content.Affects, other side) bool {
	return whom == content.Everyone || s.allied(other) == (whom == content.Allies)
}
