package kit

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/buff"
)

// ApplyBuff adds a stack of a buff, with the credit going to a caster, which may be
// zero. The dead accept none.
func (c Character) ApplyBuff(name string, caster foretick.EntityID) error {
	i, err := lookUp(&c.rules.Buffs, "buff", name)
	c.apply(i, caster)
	return err
}

// RemoveBuff ends a buff, even a permanent one.
func (c Character) RemoveBuff(name string) error {
	i, err := lookUp(&c.rules.Buffs, "buff", name)
	c.remove(i)
	return err
}

// Dispel ends up to count buffs that are not permanent, picked with the
// character's own generator. It returns how many it ended.
func (c Character) Dispel(kind content.DispelKind, count int) int {
	return c.dispel(kind, count, c.w.RandOf(c.ID))
}

func (c Character) apply(i content.Index, caster foretick.EntityID) {
	if i == 0 || !c.simulated() || !c.Alive() {
		return
	}
	add := func() {
		c.stack(i, caster)
		c.settle()
	}
	if caster == c.ID {
		add()
	} else {
		c.disturb(add)
	}
}

// stack adds a stack of a buff, and leaves it to the caller to settle.
func (c Character) stack(i content.Index, caster foretick.EntityID) {
	d := c.rules.Buffs.At(i)
	if d.Duration == 0 && !d.Permanent {
		return
	}
	b, had := keyed.Get(c.Buffs, i)
	b.Buff = i
	buff.Apply(&b, c.w, d, caster)
	c.store(b)
	if !had {
		c.announce(b, false)
	}
}

func (c Character) store(b Buff) {
	c.Buffs, c.Ledger = keyed.Put(c.Buffs, b), buff.Write(&b, c.Ledger, c.rules.Content)
}

func (c Character) remove(i content.Index) {
	if b, ok := keyed.Get(c.Buffs, i); ok && c.simulated() {
		c.strip(b)
		c.settle()
	}
}

// strip ends a buff, and leaves it to the caller to settle.
func (c Character) strip(b Buff) {
	c.Buffs, c.Ledger = keyed.Delete(c.Buffs, b.Buff), attribute.Erase(c.Ledger, buff.Source(&b))
	if b.Buff == c.mountBuff() {
		c.Mount = 0
	}
	c.announce(b, true)
}

func (c Character) announce(b Buff, lost bool) {
	if b.Secret {
		foretick.Emit(c.w, c.ID, HiddenBuffChange{Buff: b.Buff, Lost: lost})
	} else {
		foretick.Emit(c.w, c.ID, BuffChange{Buff: b.Buff, Lost: lost})
	}
}

func (c Character) mountBuff() content.Index {
	if d := c.rules.Abilities.At(c.Mount); d != nil {
		return c.rules.Buffs.Index(d.Mount)
	}
	return 0
}

// Dismount ends the buff that the character rides by, if any.
func (c Character) Dismount() { c.remove(c.mountBuff()) }

func (c Character) dispel(kind content.DispelKind, count int, rand *dmath.Rand) (ended int) {
	if !c.simulated() {
		return 0
	}
	var eligible []Buff
	for _, b := range c.Buffs {
		if buff.Dispellable(c.rules.Buffs.At(b.Buff), kind) {
			eligible = append(eligible, b)
		}
	}
	for ; ended < count && len(eligible) > 0; ended++ {
		pick := rand.IntN(len(eligible))
		c.strip(eligible[pick])
		eligible = append(eligible[:pick], eligible[pick+1:]...)
	}
	c.settle()
	return ended
}

// absorb spends shields on some damage, and returns what gets through.
func (c Character) absorb(damage float64) float64 {
	for _, listed := range c.Buffs {
		b, _ := keyed.Get(c.Buffs, listed.Buff)
		absorbed := min(b.Shield, damage)
		if absorbed <= 0 {
			continue
		}
		damage -= absorbed
		if b.Shield -= absorbed; b.Shield > 0.001 {
			c.store(b)
		} else {
			c.remove(b.Buff)
		}
	}
	return damage
}

// runBuffs ranges over the list as it stood, which no pulse can change in place.
func (t turn) runBuffs() {
	now, listed := t.w.Tick(), t.Buffs
	for i := range listed {
		b := &listed[i]
		if d := t.rules.Buffs.At(b.Buff); d != nil && (buff.PulseDue(b, d, now) || buff.Expired(b, d, now)) {
			t.catchUp(b.Buff, d)
		}
	}
}

// catchUp pays a buff's pulses and expiries in the order that they fell due.
func (t turn) catchUp(i content.Index, d *content.Buff) {
	for {
		b, ok := keyed.Get(t.Buffs, i)
		switch now := t.w.Tick(); {
		case ok && buff.PulseDue(&b, d, now):
			buff.Pulse(&b, t.w, d)
			t.store(b)
			t.settle()
			t.pulse(b, d)
		case ok && buff.Expired(&b, d, now) && b.Stacks > 1:
			buff.Expire(&b, t.w, d)
			t.store(b)
			t.settle()
		case ok && buff.Expired(&b, d, now):
			t.remove(i)
		default:
			return
		}
	}
}

func (t turn) pulse(b Buff, d *content.Buff) {
	if !t.Alive() {
		return
	}
	strength := float64(b.Stacks)
	for _, change := range d.Changes {
		t.change(t.rules.pool(change.Resource), blow{
			source: b.Caster, amount: float64(change.Amount * strength),
			damageType: t.rules.DamageTypes.Index(change.DamageType), periodic: true,
		})
	}
	if len(d.Pulse) == 0 {
		return
	}
	rand := dmath.NewRand(t.step.Rand().Uint64())
	s := t.scene(&rand)
	s.caster, s.strength, s.periodic = casterOf(t.w, b.Caster), strength, true
	s.run(d.Pulse)
}
