package content

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

func (s site) attributeName(name string) { refer(s, AttributeSection, &s.Attributes, name) }
func (s site) buffName(name string)      { refer(s, BuffSection, &s.Buffs, name) }

func (s site) resourceName(name string) {
	if a := refer(s, AttributeSection, &s.Attributes, name); a != nil && !a.Resource {
		s.fail("attribute %q is not a resource", name)
	}
}

func (s site) damageTypeName(name string) {
	if name != "" {
		refer(s, DamageTypeSection, &s.DamageTypes, name)
	}
}

func (s site) attribute(a *Attribute) {
	s.at("initial").whole(a.Initial)
	s.at("min").whole(a.Min)
	s.at("max").whole(a.Max)
	s.at("regeneration").size(a.Regeneration)
	s.at("regeneration").refuse(a.Regeneration > 0 && !a.Resource, "set resource")
	s.at("min").refuse(a.Min != 0 && !a.Clamp, "set clamp")
	s.at("max").refuse(a.Max != 0 && !a.Clamp, "set clamp")
	if a.Clamp && a.Min >= a.Max {
		s.at("max").fail("is %d, and must be above min, which is %d", a.Max, a.Min)
	}
	if !a.Resource && (a.Name == Health || a.Name == Mana || a.Name == Stamina) {
		s.at("resource").fail("must be set, since the kit spends %s", a.Name)
	}
	seen := map[string]bool{}
	each(s.at("formulas"), a.Formulas, func(s site, f *Formula) {
		s.at("attribute").attributeName(f.Attribute)
		s.at("attribute").distinct(seen, f.Attribute)
		s.at("percent").between(float64(f.Percent), -1e6, 1e6)
	})
}

func (c *checker) resourceCount(attributes []Attribute) {
	room := MaxResources - 3
	for i, a := range attributes {
		if !a.Resource || a.Name == Health || a.Name == Mana || a.Name == Stamina {
			continue
		}
		if room--; room < 0 {
			c.definition(AttributeSection, a.Name, i).at("resource").fail("there can be at most %d resources, with health, mana and stamina", MaxResources)
		}
	}
}

// cycles reports each loop of formulas once, at the formula that closes it.
func (c *checker) cycles(attributes []Attribute) {
	positions, done := map[string]int{}, map[string]bool{}
	for i, a := range attributes {
		positions[a.Name] = i
	}
	var visit func(trail []string, name string)
	visit = func(trail []string, name string) {
		position, known := positions[name]
		if !known || done[name] {
			return
		}
		trail = append(trail, name)
		formulas := attributes[position].Formulas
		each(c.definition(AttributeSection, name, position).at("formulas"), formulas[:min(len(formulas), maxEntries)], func(s site, f *Formula) {
			if start := slices.Index(trail, f.Attribute); start >= 0 {
				s.at("attribute").fail("closes a cycle: %s needs %s", strings.Join(trail[start:], " needs "), f.Attribute)
				return
			}
			visit(trail, f.Attribute)
		})
		done[name] = true
	}
	for _, a := range attributes {
		visit(nil, a.Name)
	}
}

func (s site) damageType(d *DamageType) {
	if d.Resistance != "" {
		s.at("resistance").attributeName(d.Resistance)
	}
}

func (s site) bonus(b *Bonus) {
	s.at("attribute").attributeName(b.Attribute)
	s.at("amount").whole(b.Amount)
}

func (s site) flag(f *Flag) { insist(s, "flag", *f) }

func (s site) buff(b *Buff) {
	s.at("duration").duration(b.Duration)
	s.at("duration").refuse(b.Permanent && b.Duration > 0, "the buff is permanent")
	s.at("interval").duration(b.Interval)
	s.at("stacks").count(b.Stacks, maxStacks)
	s.at("shield").size(b.Shield)
	each(s.at("bonuses"), b.Bonuses, site.bonus)
	each(s.at("ramps"), b.Ramps, site.bonus)
	each(s.at("flags"), b.Flags, site.flag)
	each(s.at("changes"), b.Changes, func(s site, c *Change) {
		s.at("resource").resourceName(c.Resource)
		s.at("amount").number(c.Amount)
		s.at("damage_type").damageTypeName(c.DamageType)
		s.at("damage_type").refuse(c.DamageType != "" && (c.Resource != Health || c.Amount > 0), "only a loss of health is damage")
	})
	s.at("pulse").actions(b.Pulse, setting{})
	if b.Interval == 0 && len(b.Ramps)+len(b.Changes)+len(b.Pulse) > 0 {
		s.at("interval").fail("is missing, so the buff would never pulse")
	}
}

func (s site) item(item *Item) {
	s.at("slot").slot(item.Slot)
	s.custom(item.Custom)
	s.at("stack").count(item.Stack, maxCharges)
	s.at("lines").refuse(item.Slot == "" && len(item.Lines) > 0, "give the item a slot")
	if item.Slot != "" && (item.Stack > 1 || item.Use != nil) {
		s.at("slot").fail("an item that is worn can have neither a stack nor a use")
	}
	each(s.at("lines"), item.Lines, func(s site, l *Line) {
		s.at("attribute").attributeName(l.Attribute)
		s.at("min").whole(l.Min)
		s.at("max").between(float64(l.Max), float64(l.Min), MaxNumber)
	})
	if use := item.Use; use != nil {
		s.at("use.time").duration(use.Time)
		s.at("use.cooldown").duration(use.Cooldown)
		s.at("use.charges").count(use.Charges, max(item.Stack, 1))
		s.at("use.actions").actions(use.Actions, setting{moving: true})
	}
}

// DefaultCapacity is the size of an inventory whose creature states none.
const DefaultCapacity = 20

func (s site) creature(c *Creature) {
	s.at("team").count(c.Team, math.MaxUint8)
	s.at("capacity").count(c.Capacity, MaxCapacity)
	s.at("sight").between(c.Sight, 0, maxDistance)
	s.body(c)
	s.custom(c.Custom)
	each(s.at("drops"), c.Drops, func(s site, name *string) { refer(s, DropTableSection, &s.DropTables, *name) })
	if b := c.Brain; b != nil {
		s.at("brain.leash").between(b.Leash, 0, maxDistance)
		s.at("brain.wander").between(b.Wander, 0, maxDistance)
		s.at("brain.respawn").duration(b.Respawn)
	}
	bases, abilities := map[string]bool{}, map[string]bool{}
	each(s.at("bases"), c.Bases, func(s site, b *Base) {
		s.at("attribute").attributeName(b.Attribute)
		s.at("attribute").distinct(bases, b.Attribute)
		s.at("value").whole(b.Value)
	})
	each(s.at("bonuses"), c.Bonuses, site.bonus)
	each(s.at("without"), c.Without, func(s site, name *string) { s.resourceName(*name) })
	each(s.at("buffs"), c.Buffs, func(s site, name *string) { s.buffName(*name) })
	each(s.at("abilities"), c.Abilities, func(s site, k *Known) {
		s.at("ability").distinct(abilities, k.Ability)
		s.known(k)
	})
	s.belongings(c)
}

func (s site) body(c *Creature) {
	const leastRadius, mostRadius, mostHeight = 0.05, 20, 100
	if c.Radius != 0 {
		s.at("radius").between(c.Radius, leastRadius, mostRadius)
	}
	if c.Height != 0 {
		s.at("height").between(c.Height, 2*max(c.Radius, leastRadius), mostHeight)
	}
	s.at("head").between(c.Head, 0, cmp.Or(c.Height, mostHeight)/4)
	s.at("speed").between(c.Speed, 0, maxRush)
}

func (s site) known(k *Known) {
	a := refer(s.at("ability"), AbilitySection, &s.Abilities, k.Ability)
	if a != nil && len(k.Modules) > a.ModuleSlots {
		s.at("modules").fail("has %d modules, and %q has slots for %d", len(k.Modules), a.Name, a.ModuleSlots)
	}
	overridden := false
	each(s.at("modules"), k.Modules, func(s site, name *string) {
		if m := refer(s, ModuleSection, &s.Modules, *name); m != nil && m.Type != "" {
			if overridden {
				s.fail("is the second module to set the type: keep one")
			}
			overridden = true
		}
	})
}

func (s site) belongings(c *Creature) {
	worn := map[Slot]string{}
	each(s.at("equipment"), c.Equipment, func(s site, name *string) {
		switch item := refer(s, ItemSection, &s.Items, *name); {
		case item == nil:
		case item.Slot == "":
			s.fail("item %q has no slot, so it cannot be worn", *name)
		case worn[item.Slot] != "":
			s.fail("slot %s already holds %q", item.Slot, worn[item.Slot])
		default:
			worn[item.Slot] = *name
		}
	})
	places, capacity := 0, c.Capacity
	each(s.at("inventory"), c.Inventory, func(s site, stack *Stack) {
		s.at("count").count(stack.Count, maxCharges)
		if item := refer(s.at("item"), ItemSection, &s.Items, stack.Item); item != nil {
			places += (max(stack.Count, 1)-1)/max(item.Stack, 1) + 1
		}
	})
	if capacity == 0 {
		capacity = DefaultCapacity
	}
	if places > capacity {
		s.at("inventory").fail("needs %d places, and the capacity is %d", places, capacity)
	}
}
