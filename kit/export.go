package kit

import (
	"slices"
	"time"

	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/resource"
)

// Export returns the lasting part of a character, for [Character.Import] in this
// world or another. It leaves out the place, a cast under way, the pet and the
// bonuses of regions. Only the server has all that it needs.
//
// An export is a copy of the kit's numbers as they stand. To save a player's character
// use package lasting, which adds the game's own fields and follows changes to content.
func (c Character) Export() ([]byte, error) {
	if !c.w.IsServer() {
		return nil, ErrNotServer
	}
	r := record{
		creature: c.rules.Creatures.ID(c.Creature), mount: c.rules.Abilities.ID(c.Mount),
		team: c.lastingTeam(), capacity: c.Items.Capacity, lastItem: c.Items.LastID,
		cooldowns:     exportCooldowns(c, c.Cooldowns, &c.rules.Abilities),
		itemCooldowns: exportCooldowns(c, c.ItemCooldowns, &c.rules.Items),
		equipment:     c.exportItems(c.Items.Equipment),
		inventory:     c.exportItems(c.Items.Inventory),
	}
	if c.InCombat {
		r.combat = c.until(c.CombatEnds)
	}
	c.exportAttributes(&r)
	for _, b := range c.Buffs {
		r.buffs = append(r.buffs, c.exportBuff(b))
	}
	for _, known := range c.Abilities {
		a := abilityRecord{ability: c.rules.Abilities.ID(known.Ability)}
		for _, module := range known.Modules {
			if module != 0 {
				a.modules = append(a.modules, c.rules.Modules.ID(module))
			}
		}
		r.abilities = append(r.abilities, a)
	}
	format := recordFormat()
	if !slices.ContainsFunc(slices.Concat(r.equipment, r.inventory), func(i itemRecord) bool { return i.rolls != "" }) {
		format.Version = 1 // which earlier releases read too
	}
	return format.Encode(r.code), nil
}

// exportable reports a kind of bonus that nothing else in a record would bring back.
func exportable(kind attribute.Kind) bool {
	return kind == attribute.Difficulty || kind == attribute.Creature
}

func (c Character) exportAttributes(r *record) {
	id := c.rules.Attributes.ID
	for _, a := range c.Attributes {
		r.bases = append(r.bases, bonusRecord{attribute: id(a.Attribute), amount: a.Base})
	}
	for _, e := range c.Ledger {
		if exportable(e.Source.Kind) {
			r.bonuses = append(r.bonuses, bonusRecord{id(e.Attribute), e.Amount, uint8(e.Source.Kind), e.Source.ID, e.Line})
		}
	}
	for i, index := range c.rules.resources {
		pool, due := &c.Resources[i], time.Duration(0)
		if !resource.Full(pool) && c.rules.regeneration[i] > 0 {
			due = c.until(pool.Due)
		}
		r.pools = append(r.pools, poolRecord{id(index), !c.has(i), pool.Current, due})
	}
}

func (c Character) exportBuff(b Buff) buffRecord {
	d := c.rules.Buffs.At(b.Buff)
	saved := buffRecord{buff: c.rules.Buffs.ID(b.Buff), stacks: b.Stacks, ramp: b.Ramp, shield: b.Shield}
	if !d.Permanent {
		saved.expires = c.until(b.Expires)
	}
	if d.Interval > 0 {
		saved.due = c.until(b.Due)
	}
	return saved
}

func exportCooldowns[T any](c Character, list []Cooldown, table *content.Table[T]) (saved []cooldownRecord) {
	for _, wait := range list {
		remaining, length := c.wait(list, wait.Of)
		saved = append(saved, cooldownRecord{table.ID(wait.Of), remaining, length})
	}
	return saved
}

func (c Character) exportItems(list []Item) (saved []itemRecord) {
	for _, i := range list {
		saved = append(saved, itemRecord{c.rules.Items.ID(i.Item), i.ID, i.Seed, i.Place, i.Count, i.Rolls})
	}
	return saved
}
