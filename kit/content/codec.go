package content

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/stored"
)

func format() stored.Format {
	return stored.Format{Name: "compiled content", Magic: "FTCN", Version: 3}
}

// Encode returns the binary form of the content, for [Decode]. It does not depend
// on the order in which the definitions were written.
func (c *Content) Encode() []byte {
	d := Definitions{
		Attributes: c.Attributes.entries, DamageTypes: c.DamageTypes.entries, Buffs: c.Buffs.entries,
		Items: c.Items.entries, Abilities: c.Abilities.entries, Modules: c.Modules.entries, Creatures: c.Creatures.entries,
		CustomActions: c.CustomActions.entries, CustomConditions: c.CustomConditions.entries,
		DropTables: c.DropTables.entries, EquipmentSlots: c.EquipmentSlots.entries, CustomKeys: c.CustomKeys.entries,
	}
	return format().Encode(d.code)
}

// Decode returns the content that [Content.Encode] wrote. The data need not be
// trusted: it is checked as [Compile] would.
func Decode(data []byte) (*Content, error) {
	var d Definitions
	if err := format().Decode(data, d.code); err != nil {
		return nil, fmt.Errorf("decode content: %w", err)
	}
	c, err := Compile(d)
	if err != nil {
		return nil, fmt.Errorf("decode content: %w", err)
	}
	return c, nil
}

func (d *Definitions) code(c *stored.Coder) {
	stored.List(c, &d.Attributes, codeAttribute)
	stored.List(c, &d.DamageTypes, func(c *stored.Coder, t *DamageType) { codeTexts(c, &t.Name, &t.Resistance) })
	stored.List(c, &d.Buffs, codeBuff)
	stored.List(c, &d.Items, codeItem)
	stored.List(c, &d.Abilities, codeAbility)
	stored.List(c, &d.Modules, codeModule)
	stored.List(c, &d.Creatures, codeCreature)
	stored.List(c, &d.CustomActions, codeCustom)
	stored.List(c, &d.CustomConditions, codeCustom)
	if c.Version() < 2 {
		return
	}
	stored.List(c, &d.DropTables, func(c *stored.Coder, t *DropTable) {
		codeTexts(c, &t.Name)
		stored.List(c, &t.Each, codeDrop)
		stored.List(c, &t.OneOf, codeDrop)
	})
	stored.List(c, &d.EquipmentSlots, func(c *stored.Coder, s *EquipmentSlot) { codeTexts(c, &s.Name) })
	stored.List(c, &d.CustomKeys, func(c *stored.Coder, k *CustomKey) {
		codeTexts(c, &k.Name, &k.Description)
		stored.List(c, &k.On, stored.Text)
		stored.Text(c, &k.Type)
		codeBools(c, &k.Required)
	})
}

func codeDrop(c *stored.Coder, d *Drop) {
	codeTexts(c, &d.Item)
	codeFloats(c, &d.Chance)
	codeInts(c, &d.Min, &d.Max)
}

func codeTexts(c *stored.Coder, texts ...*string) {
	for _, text := range texts {
		stored.Text(c, text)
	}
}

func codeInts[T ~int | ~int64](c *stored.Coder, ints ...*T) {
	for _, n := range ints {
		stored.Int(c, n)
	}
}

func codeFloats(c *stored.Coder, floats ...*float64) {
	for _, x := range floats {
		c.Float(x)
	}
}

func codeBools(c *stored.Coder, bools ...*bool) {
	for _, b := range bools {
		c.Bool(b)
	}
}

func codeVector(c *stored.Coder, v *dmath.Vec3) { codeFloats(c, &v.X, &v.Y, &v.Z) }

func codeAttribute(c *stored.Coder, a *Attribute) {
	codeTexts(c, &a.Name)
	codeInts(c, &a.Initial, &a.Min, &a.Max)
	codeBools(c, &a.Clamp, &a.Percentage, &a.Resource)
	codeFloats(c, &a.Regeneration)
	stored.List(c, &a.Formulas, func(c *stored.Coder, f *Formula) {
		codeTexts(c, &f.Attribute)
		codeInts(c, &f.Percent)
	})
}

func codeBonus(c *stored.Coder, b *Bonus) {
	codeTexts(c, &b.Attribute)
	codeInts(c, &b.Amount)
}

func codeBuff(c *stored.Coder, b *Buff) {
	codeTexts(c, &b.Name)
	codeInts(c, &b.Duration, &b.Interval)
	codeInts(c, &b.Stacks)
	codeBools(c, &b.Permanent, &b.Debuff, &b.Hidden)
	stored.List(c, &b.Bonuses, codeBonus)
	stored.List(c, &b.Ramps, codeBonus)
	stored.List(c, &b.Flags, stored.Text)
	codeFloats(c, &b.Shield)
	stored.List(c, &b.Changes, func(c *stored.Coder, change *Change) {
		codeTexts(c, &change.Resource, &change.DamageType)
		codeFloats(c, &change.Amount)
	})
	codeActions(c, &b.Pulse, 0)
}

func codeItem(c *stored.Coder, item *Item) {
	codeTexts(c, &item.Name)
	stored.Text(c, &item.Slot)
	stored.List(c, &item.Lines, func(c *stored.Coder, l *Line) {
		codeTexts(c, &l.Attribute)
		codeInts(c, &l.Min, &l.Max)
	})
	codeInts(c, &item.Stack)
	stored.Optional(c, &item.Use, func(c *stored.Coder, use *Use) {
		codeInts(c, &use.Time, &use.Cooldown)
		codeInts(c, &use.Charges)
		codeActions(c, &use.Actions, 0)
	})
	if c.Version() >= 2 {
		stored.List(c, &item.Custom, codeParam)
	}
}

func codeAbility(c *stored.Coder, a *Ability) {
	codeTexts(c, &a.Name, &a.Mount)
	stored.Text(c, &a.Type)
	stored.Text(c, &a.Variant)
	stored.Text(c, &a.Spawn)
	stored.Text(c, &a.Affects)
	stored.Text(c, &a.Shape.Kind)
	codeInts(c, &a.CastTime, &a.Cooldown, &a.Lifetime)
	codeInts(c, &a.ModuleSlots, &a.Hits)
	codeBools(c, &a.NeedsTarget)
	codeFloats(c, &a.Reach, &a.Speed, &a.Shape.Radius, &a.Shape.Length)
	codeVector(c, &a.Shape.Size)
	stored.List(c, &a.Costs, codeCost)
	stored.List(c, &a.Conditions, codeCondition)
	codeTriggers(c, &a.On)
	stored.Optional(c, &a.Pet, func(c *stored.Coder, p *Pet) {
		codeTexts(c, &p.Creature)
		codeVector(c, &p.Box)
	})
	if c.Version() >= 2 {
		stored.Text(c, &a.Target)
		codeFloats(c, &a.Range)
		codeInts(c, &a.GlobalCooldown, &a.TickInterval)
		codeBools(c, &a.CancelOnMove)
		stored.List(c, &a.Custom, codeParam)
	}
	if c.Version() >= 3 {
		codeFloats(c, &a.HeadShot)
	}
}

func codeCost(c *stored.Coder, cost *Cost) {
	codeTexts(c, &cost.Resource)
	codeFloats(c, &cost.Amount)
}

func codeTriggers(c *stored.Coder, t *Triggers) {
	for _, list := range []*[]Action{&t.PreSpawn, &t.Spawn, &t.Tick, &t.Hit, &t.Destroy} {
		codeActions(c, list, 0)
	}
	if c.Version() >= 2 {
		codeActions(c, &t.Arrive, 0)
	}
}

func codeModule(c *stored.Coder, m *Module) {
	codeTexts(c, &m.Name)
	codeInts(c, &m.CastTime, &m.Cooldown, &m.Lifetime)
	codeFloats(c, &m.Speed)
	stored.List(c, &m.Costs, codeCost)
	stored.Text(c, &m.Type)
	codeBools(c, &m.Blood)
	codeTriggers(c, &m.On)
}

func codeCreature(c *stored.Coder, creature *Creature) {
	codeTexts(c, &creature.Name)
	codeInts(c, &creature.Team, &creature.Capacity)
	codeFloats(c, &creature.Sight)
	stored.List(c, &creature.Bases, func(c *stored.Coder, b *Base) {
		codeTexts(c, &b.Attribute)
		codeInts(c, &b.Value)
	})
	stored.List(c, &creature.Bonuses, codeBonus)
	stored.List(c, &creature.Without, stored.Text)
	stored.List(c, &creature.Abilities, func(c *stored.Coder, k *Known) {
		codeTexts(c, &k.Ability)
		stored.List(c, &k.Modules, stored.Text)
	})
	stored.List(c, &creature.Buffs, stored.Text)
	stored.List(c, &creature.Equipment, stored.Text)
	stored.List(c, &creature.Inventory, func(c *stored.Coder, s *Stack) {
		codeTexts(c, &s.Item)
		codeInts(c, &s.Count)
	})
	if c.Version() < 2 {
		return
	}
	codeFloats(c, &creature.Radius, &creature.Height, &creature.Speed)
	codeBools(c, &creature.Solid)
	stored.Optional(c, &creature.Brain, func(c *stored.Coder, b *Brain) {
		codeFloats(c, &b.Leash, &b.Wander)
		codeInts(c, &b.Respawn)
	})
	stored.List(c, &creature.Drops, stored.Text)
	stored.List(c, &creature.Custom, codeParam)
	if c.Version() >= 3 {
		codeFloats(c, &creature.Head)
	}
}

func codeActions(c *stored.Coder, list *[]Action, nesting int) {
	stored.List(c, list, func(c *stored.Coder, a *Action) {
		if nesting > maxNesting {
			c.Fail(errors.New("areas nest too deep"))
			return
		}
		stored.Text(c, &a.Do)
		stored.Text(c, &a.To)
		stored.Text(c, &a.Dispel)
		stored.Text(c, &a.Affects)
		codeTexts(c, &a.DamageType, &a.Resource, &a.Buff)
		codeFloats(c, &a.Chance, &a.Amount, &a.Spread, &a.Cone, &a.Lift, &a.Radius)
		codeInts(c, &a.Count)
		stored.List(c, &a.If, codeCondition)
		stored.List(c, &a.Scaling, func(c *stored.Coder, s *Scaling) {
			codeTexts(c, &s.Attribute)
			codeFloats(c, &s.Factor)
		})
		stored.List(c, &a.Params, codeParam)
		codeActions(c, &a.Actions, nesting+1)
		if c.Version() >= 2 {
			codeFloats(c, &a.Distance, &a.Speed)
			codeInts(c, &a.Duration)
		}
	})
}

func codeCondition(c *stored.Coder, condition *Condition) {
	stored.Text(c, &condition.Is)
	stored.Text(c, &condition.Of)
	stored.Text(c, &condition.Flag)
	codeBools(c, &condition.Not)
	codeTexts(c, &condition.Attribute, &condition.Resource, &condition.Buff, &condition.Item)
	codeFloats(c, &condition.Value)
	stored.List(c, &condition.Params, codeParam)
}

func codeParam(c *stored.Coder, p *Param) {
	codeTexts(c, &p.Name, &p.Text)
	codeFloats(c, &p.Number)
}

func codeCustom(c *stored.Coder, custom *Custom) {
	codeTexts(c, &custom.Name)
	stored.List(c, &custom.Numbers, stored.Text)
	stored.List(c, &custom.Texts, stored.Text)
}
