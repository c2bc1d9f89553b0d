package kit

import (
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/internal/attribute"
	"github.com/foretick/foretick/kit/internal/resource"
)

// The least time between changes to what observers see of resources.
const (
	gaugeInterval       = 400 * time.Millisecond
	combatGaugeInterval = 200 * time.Millisecond
)

// maxBonuses is the size past which a game may not grow a ledger. The rest of the
// list's cap is kept for buffs and gear.
const maxBonuses = 1024

// SetBase replaces the base of an attribute. [Config.Warn] is told of one that is
// past the attribute's limits.
func (c Character) SetBase(name string, base int) error {
	i, err := lookUp(&c.rules.Attributes, "attribute", name)
	if err != nil || !c.simulated() {
		return err
	}
	if low, high := c.rules.Attributes.At(i).Limits(); base < low || base > high {
		c.warn(fmt.Errorf("SetBase was given a base for %q outside %d to %d, to which its value is clamped", name, low, high))
	}
	a := c.Attributes[i-1]
	a.Base = attribute.Limit(int64(base))
	c.Attributes = keyed.Put(c.Attributes, a)
	c.settle()
	return nil
}

// SetBonus holds a bonus of the game's own, such as one that scales difficulty,
// under a key. It replaces the key's last amount for that attribute.
func (c Character) SetBonus(key uint32, name string, amount int) error {
	i, err := lookUp(&c.rules.Attributes, "attribute", name)
	if err != nil || !c.simulated() {
		return err
	}
	ledger := attribute.Write(c.Ledger, attribute.Source{Kind: attribute.Difficulty, ID: key}, int(i), i, int64(amount))
	if len(ledger) > max(len(c.Ledger), maxBonuses) {
		return fmt.Errorf("the character holds %d bonuses already: clear some, or reuse their keys", len(c.Ledger))
	}
	c.Ledger = ledger
	c.settle()
	return nil
}

// ClearBonuses removes the bonuses that are held under a key.
func (c Character) ClearBonuses(key uint32) {
	if c.simulated() {
		c.Ledger = attribute.Erase(c.Ledger, attribute.Source{Kind: attribute.Difficulty, ID: key})
		c.settle()
	}
}

// settle brings attributes and maxima in line with the ledger. A change of several
// entries settles once, at its end, so that no passing maximum trims a resource.
func (c Character) settle() {
	before := c.Attributes
	after := c.rules.graph.Settle(before, c.Ledger)
	if &after[0] == &before[0] {
		return
	}
	c.Attributes = after
	c.resize()
	for i, a := range after {
		if was := before[i].Value; was != a.Value {
			c.notify(func(l Listener) {
				if l.AttributeChanged != nil {
					l.AttributeChanged(c, c.rules.Attributes.Name(a.Attribute), int(was), int(a.Value))
				}
			})
		}
	}
}

func (c Character) resize() {
	for pool, i := range c.rules.resources {
		if c.has(pool) {
			resource.Resize(&c.Resources[pool], c.w, c.value(i))
		}
	}
}

func (c Character) fill() {
	for i := range c.Resources {
		resource.Set(&c.Resources[i], float64(c.Resources[i].Max))
	}
}

// ChangeResource adds to a resource, or takes from it. A change to health is
// healing or untyped damage, by nobody.
func (c Character) ChangeResource(name string, amount float64) error {
	i, err := lookUp(&c.rules.Attributes, "resource", name)
	switch {
	case err != nil:
		return err
	case !c.rules.Attributes.At(i).Resource:
		return fmt.Errorf("attribute %q is not a resource", name)
	case !finite(amount):
		return fmt.Errorf("the amount %v is not finite", amount)
	}
	c.change(c.rules.pool(name), blow{amount: amount})
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// change adds a signed amount to a pool.
func (c Character) change(pool int, b blow) {
	switch {
	case pool == resource.Health && b.amount < 0:
		b.amount = -b.amount
		c.hurt(b)
	case pool == resource.Health:
		c.mend(b)
	case pool >= 0 && c.simulated():
		resource.Add(&c.Resources[pool], c.w, b.amount)
	}
}

func (t turn) recover() {
	t.coolOff()
	if !t.Alive() {
		return
	}
	for pool := range t.rules.resources {
		resource.Regenerate(&t.Resources[pool], t.w, t.rules.regeneration[pool])
	}
}

// publish tells observers what the tick did, once everything has had its step.
func (t turn) publish() {
	if !t.w.IsServer() {
		return
	}
	if !t.Alive() {
		t.kill(blow{}) // a maximum that has fallen to zero kills with no blow
	}
	t.sendReports()
	if t.backstage.gaugeWait = max(t.backstage.gaugeWait-1, 0); t.backstage.gaugeWait == 0 {
		t.pushGauges()
	}
	if t.Master != 0 && t.Dead {
		t.w.Remove(t.ID)
	}
}

func (c Character) pushGauges() {
	gauges := resource.Measure(&c.Resources)
	if !c.w.IsServer() || gauges == c.Gauges {
		return
	}
	c.Gauges, c.backstage.gaugeWait = gauges, c.w.Ticks(gaugeInterval)
	if c.InCombat {
		c.backstage.gaugeWait = c.w.Ticks(combatGaugeInterval)
	}
}
