//go:build !js

package kit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/buff"
	"github.com/foretick/foretick/kit/internal/item"
	"github.com/foretick/foretick/kit/internal/resource"
	"github.com/foretick/foretick/lasting"
)

// reset makes the character what its creature is for life, with no items, so that the
// sections need restore only the differences.
func (a *archive) reset() {
	a.Casting, a.Mount, a.Lacks = Casting{}, 0, 0
	a.Buffs, a.Abilities, a.Cooldowns, a.ItemCooldowns = nil, nil, nil, nil
	a.Items, a.Resources = Belongings{LastID: a.Items.LastID}, resource.Pools{}
	a.Ledger = slices.DeleteFunc(slices.Clone(a.Ledger), func(e LedgerEntry) bool { return e.Source.Kind != attribute.Region })
	a.takeNature(a.creature)
	for _, known := range a.creature.Abilities {
		a.Fail(a.Grant(known.Ability, known.Modules...))
	}
	for _, b := range a.innateBuffs() {
		a.store(b)
	}
}

func (a *archive) codeItems() {
	differing(a.Coder, "Capacity", &a.Items.Capacity, uint16(cmp.Or(a.creature.Capacity, content.DefaultCapacity)))
	a.Items.Capacity = min(a.Items.Capacity, content.MaxCapacity)
	last := a.Items.LastID
	field(a.Coder, "LastNumber", &last, lasting.CodeInt)
	// Unique ids are made from these numbers, so none that the entity has used comes again.
	a.Items.LastID = max(a.Items.LastID, last)

	entries := make([]itemEntry, 0, len(a.Items.Inventory)+len(a.Items.Equipment))
	for n, list := range [][]Item{a.Items.Inventory, a.Items.Equipment} {
		for _, i := range list {
			entries = append(entries, itemEntry{a.goodsOf(i), i.ID, i.Place, n == 1})
		}
	}
	entriesOf(a, "Items", entries, a.restoreItem)
}

func (a *archive) restoreItem(e itemEntry) error {
	template, err := lookUp(&a.rules.Items, "item", e.Item)
	if err != nil {
		return err
	}
	if e.Count == 0 {
		return fmt.Errorf("the stack of %q is empty", e.Item)
	}
	_, carried := item.Find(a.Items.Inventory, e.id)
	_, worn := item.Find(a.Items.Equipment, e.id)
	if carried || worn || e.id == 0 || e.id > a.Items.LastID || e.ID == (Goods{}).ID {
		a.Items.LastID++ // an operator has added it
		e.id = a.Items.LastID
	}
	i := Item{Place: e.place, Item: template, Seed: e.Seed, ID: e.id, Count: e.Count, Unique: e.ID}
	return a.place(item.WithRolls(i, a.rules.Items.At(template), e.Rolls), e.worn)
}

// innateBuffs returns the permanent buffs of the creature, as it gets them at birth.
func (a *archive) innateBuffs() (buffs []Buff) {
	for _, name := range a.creature.Buffs {
		if d := a.rules.Buffs.Named(name); d.Permanent {
			b, _ := keyed.Get(buffs, a.rules.Buffs.Index(name))
			b.Buff = a.rules.Buffs.Index(name)
			buff.Apply(&b, a.w, d, 0)
			buffs = keyed.Put(buffs, b)
		}
	}
	return buffs
}

func (a *archive) codeBuffs() {
	innate := a.innateBuffs()
	var lost, mount []string
	for _, b := range innate {
		if _, has := keyed.Get(a.Buffs, b.Buff); !has {
			lost = append(lost, a.rules.Buffs.Name(b.Buff))
		}
	}
	namesOf(a, "LostBuffs", lost, &a.rules.Buffs, "buff", func(i content.Index) error {
		b, ok := keyed.Get(innate, i)
		if !ok {
			return fmt.Errorf("buff %q is not the creature's", a.rules.Buffs.Name(i))
		}
		a.Buffs, a.Ledger = keyed.Delete(a.Buffs, i), attribute.Erase(a.Ledger, buff.Source(&b))
		return nil
	})
	var entries []buffEntry
	for _, b := range a.Buffs {
		if born, _ := keyed.Get(innate, b.Buff); b.Stacks != born.Stacks || b.Ramp != born.Ramp || b.Shield != born.Shield {
			entries = append(entries, buffEntry{a.rules.Buffs.Name(b.Buff), a.exportBuff(b)})
		}
	}
	entriesOf(a, "Buffs", entries, func(e buffEntry) error {
		i, err := lookUp(&a.rules.Buffs, "buff", e.name)
		if err == nil {
			a.restoreBuff(i, e.buffRecord)
		}
		return err
	})
	if a.Mount != 0 {
		mount = append(mount, a.rules.Abilities.Name(a.Mount))
	}
	namesOf(a, "Mount", mount, &a.rules.Abilities, "ability", func(i content.Index) error {
		a.restoreMount(i)
		return nil
	})
}

func (a *archive) codeAbilities() {
	var forgotten []string
	for _, known := range a.creature.Abilities {
		if !a.Knows(known.Ability) {
			forgotten = append(forgotten, known.Ability)
		}
	}
	namesOf(a, "Forgotten", forgotten, &a.rules.Abilities, "ability", func(i content.Index) error {
		if _, ok := keyed.Get(a.Abilities, i); !ok {
			return fmt.Errorf("ability %q is not the creature's", a.rules.Abilities.Name(i))
		}
		a.Abilities = keyed.Delete(a.Abilities, i)
		return nil
	})
	var learned []abilityEntry
	for _, known := range a.Abilities {
		if !slices.ContainsFunc(a.creature.Abilities, func(innate content.Known) bool { return a.learn(innate) == known }) {
			learned = append(learned, abilityEntry{a.rules.Abilities.Name(known.Ability), a.moduleNames(known)})
		}
	}
	entriesOf(a, "Learned", learned, func(e abilityEntry) error {
		err := a.Grant(e.name, e.modules...)
		if err != nil {
			_ = a.Grant(e.name) // if only a module is at fault, the ability serves without any meanwhile
		}
		return err
	})
}

// learn returns what one of a creature's abilities is in a character's state.
func (a *archive) learn(k content.Known) Known {
	modules := make([]content.Index, len(k.Modules))
	for n, name := range k.Modules {
		modules[n] = a.rules.Modules.Index(name)
	}
	known, _ := ability.Learn(a.rules.Content, a.rules.Abilities.Index(k.Ability), modules)
	return known
}

func (a *archive) moduleNames(known Known) (names []string) {
	for _, module := range known.Modules {
		if module != 0 {
			names = append(names, a.rules.Modules.Name(module))
		}
	}
	return names
}

func (a *archive) codeAttributes() {
	table, innate := &a.rules.Attributes, a.rules.basesOf(a.creature)
	var bases, bonuses []amountEntry
	for n, now := range a.Attributes {
		if now.Base != innate[n].Base {
			bases = append(bases, amountEntry{amountKey{attribute: table.Name(now.Attribute)}, now.Base})
		}
	}
	entriesOf(a, "Bases", bases, func(e amountEntry) error {
		i, err := lookUp(table, "attribute", e.attribute)
		if err == nil {
			a.Attributes[i-1].Base = attribute.Limit(int64(e.amount))
		}
		return err
	})
	for _, e := range a.Ledger {
		if e.Source.Kind == FromGame {
			bonuses = append(bonuses, amountEntry{amountKey{table.Name(e.Attribute), e.Source.ID}, e.Amount})
		}
	}
	entriesOf(a, "Bonuses", bonuses, func(e amountEntry) error {
		i, err := lookUp(table, "attribute", e.attribute)
		if err == nil {
			a.Ledger = attribute.Write(a.Ledger, Source{Kind: FromGame, ID: e.source}, int(i), i, int64(e.amount))
		}
		return err
	})
	if a.Reading() {
		a.Attributes = a.rules.graph.Settle(a.Attributes, a.Ledger)
	}
}

// codePools stores only those that are not full.
func (a *archive) codePools() {
	if a.Reading() {
		a.resize()
		a.fill()
	}
	var entries []poolEntry
	for n, i := range a.rules.resources {
		if pool := &a.Resources[n]; !resource.Full(pool) || n == resource.Health && !a.Alive() {
			entries = append(entries, poolEntry{a.rules.Attributes.Name(i), pool.Current, a.until(pool.Due)})
		}
	}
	entriesOf(a, "Resources", entries, func(e poolEntry) error {
		n := a.rules.pool(e.name)
		if n < 0 {
			return fmt.Errorf("resource %q is %w", e.name, ErrUnknown)
		}
		resource.Set(&a.Resources[n], e.current)
		a.Resources[n].Due = a.after(e.due, resource.Pulse)
		return nil
	})
	if a.Reading() {
		a.Gauges = resource.Measure(&a.Resources)
	}
}

func codeCooldowns[T any](a *archive, name string, list *[]Cooldown, table *content.Table[T], what string) {
	var entries []cooldownEntry
	for _, wait := range *list {
		if remaining, length := a.wait(*list, wait.Of); remaining > 0 {
			entries = append(entries, cooldownEntry{table.Name(wait.Of), remaining, length})
		}
	}
	entriesOf(a, name, entries, func(e cooldownEntry) error {
		i, err := lookUp(table, what, e.name)
		if err == nil {
			*list = a.withCooldown(*list, i, e.remaining, e.length)
		}
		return err
	})
}
