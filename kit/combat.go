package kit

import (
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/report"
	"github.com/foretick/foretick/kit/internal/resource"
)

const (
	combatTime = 20 * time.Second
	maxDamage  = 999_999
	// maxMembers is the most entities that a set remembers.
	maxMembers = 4096
)

// blow is an amount of damage or healing on its way to a character.
type blow struct {
	source     foretick.EntityID
	amount     float64
	damageType content.Index
	periodic   bool
	// head marks a head shot.
	head bool
	// applied is by how much it changed the health, once it has.
	applied float64
	// trickle marks one tick's share of a steady flow.
	trickle bool
}

// Damage deals damage of a type, or untyped damage if that is empty. The source
// may be zero. It returns what got past resistance and shields.
func (c Character) Damage(source foretick.EntityID, amount float64, damageType string) (float64, error) {
	b := blow{source: source, amount: amount}
	if !finite(amount) {
		return 0, fmt.Errorf("the amount %v is not finite", amount)
	}
	if damageType != "" {
		var err error
		if b.damageType, err = lookUp(&c.rules.DamageTypes, "damage type", damageType); err != nil {
			return 0, err
		}
	}
	return c.hurt(b), nil
}

// Heal restores health, and reports whether that changed anything. It does not
// raise the dead.
func (c Character) Heal(source foretick.EntityID, amount float64) bool {
	return c.mend(blow{source: source, amount: amount})
}

// Revive brings a dead character back with some health, and reports whether it did.
func (c Character) Revive(source foretick.EntityID, health float64) bool {
	if c.Alive() || !c.simulated() {
		return false
	}
	if resource.Set(&c.Resources[resource.Health], health); !c.Alive() {
		return false
	}
	for i := range c.rules.resources {
		resource.Rest(&c.Resources[i], c.w)
	}
	c.Dead = false
	c.pushGauges()
	foretick.Emit(c.w, c.ID, Revival{Reviver: source})
	health = c.Resources[resource.Health].Current
	c.tell(blow{source: source, amount: health, applied: health}, nil, func(l Listener) func(Encounter) { return l.Revived })
	return true
}

// hurt runs on a client for any victim, so that the source's share is predicted,
// but changes only one that is simulated.
func (c Character) hurt(b blow) float64 {
	if !c.has(resource.Health) || !c.Alive() || c.Has(content.Immortal) {
		return 0
	}
	if d := c.rules.DamageTypes.At(b.damageType); d != nil {
		b.amount -= float64(c.Attribute(d.Resistance))
	}
	b.amount = min(max(b.amount, 0), maxDamage)
	source, sourced := Find(c.w, b.source)
	if c.enterCombat(); sourced {
		if !source.hides(c.ID) {
			source.enterCombat()
		}
		source.provoke(c)
	}
	c.foretell(b, DirectDamage)
	if !c.simulated() {
		return b.amount
	}
	if b.amount = c.absorb(b.amount); b.amount <= 0 {
		return 0
	}
	b.applied = -c.addHealth(-b.amount)
	if c.w.IsServer() {
		c.AddThreat(b.source, b.amount)
		c.backstage.attackers = enrol(c.backstage.attackers, c.leaderOf(b.source))
		c.report(b, DirectDamage, PeriodicDamage)
		c.tell(b, nil, func(l Listener) func(Encounter) { return l.Damaged })
		if !c.Alive() {
			c.kill(b)
		}
	}
	return b.amount
}

func (c Character) mend(b blow) bool {
	health, most := c.level(resource.Health)
	if !(b.amount > 0) || health <= 0 || health >= most {
		return false
	}
	b.damageType = 0
	if healer, ok := Find(c.w, b.source); ok && c.InCombat {
		healer.enterCombat()
		if c.w.IsServer() {
			c.backstage.healers = enrol(c.backstage.healers, healer.side().leader)
		}
	}
	c.enterCombat()
	c.foretell(b, DirectHealing)
	if c.simulated() {
		b.applied = c.addHealth(b.amount)
	}
	if c.w.IsServer() {
		c.shareThreat(b)
		c.report(b, DirectHealing, PeriodicHealing)
		c.tell(b, nil, func(l Listener) func(Encounter) { return l.Healed })
	}
	return true
}

// addHealth returns how much the health really changed.
func (c Character) addHealth(amount float64) float64 {
	health := &c.Resources[resource.Health]
	before := health.Current
	resource.Add(health, c.w, amount)
	return health.Current - before
}

// kill runs on the server, once for each death.
func (c Character) kill(b blow) {
	if c.Dead {
		return
	}
	c.Dead = true
	credited := c.credited()
	c.leaveCombat()
	c.pushGauges()
	b.source = c.leaderOf(b.source)
	foretick.Emit(c.w, c.ID, Death{Killer: b.source, Head: b.head})
	c.dropLoot()
	c.tell(b, credited, func(l Listener) func(Encounter) { return l.Killed })
	c.Interrupt()
	c.Dismount()
	for _, borne := range c.Buffs {
		if !c.rules.Buffs.At(borne.Buff).Permanent {
			c.strip(borne)
		}
	}
	c.settle()
}

// credited returns those who hurt the character in this combat, and their healers.
func (c Character) credited() []foretick.EntityID {
	all := c.backstage.attackers
	for _, attacker := range c.backstage.attackers {
		if a, ok := Find(c.w, attacker.ID); ok {
			for _, healer := range a.backstage.healers {
				all = enrol(all, healer.ID)
			}
		}
	}
	var ids []foretick.EntityID
	for _, m := range keyed.Delete(all, c.ID) {
		ids = append(ids, m.ID)
	}
	return ids
}

func (c Character) leaderOf(id foretick.EntityID) foretick.EntityID {
	if other, ok := Find(c.w, id); ok {
		return other.side().leader
	}
	return id
}

func enrol(set []member, id foretick.EntityID) []member {
	if id == 0 || len(set) == maxMembers {
		return set
	}
	return keyed.Put(set, member{id})
}

func (c Character) enterCombat() {
	if !c.simulated() || !c.Alive() {
		return
	}
	if !c.InCombat {
		c.backstage.gaugeWait = 0
	}
	c.InCombat, c.CombatEnds = true, c.w.Tick().Add(c.w.Ticks(combatTime))
}

func (c Character) leaveCombat() {
	c.InCombat, c.backstage.attackers, c.backstage.healers, c.backstage.hunters = false, nil, nil, nil
}

// coolOff ends combat when its time is up. More time left than it ever has means
// that the clock went back, and restarts it.
func (c Character) coolOff() {
	if !c.InCombat {
		return
	}
	switch left := c.CombatEnds.Sub(c.w.Tick()); {
	case left <= 0:
		c.leaveCombat()
	case left > c.w.Ticks(combatTime):
		c.enterCombat()
	}
}

// foretell tells a player of its own blow, unless the victim is a secret.
func (c Character) foretell(b blow, kind ReportKind) {
	player := c.w.DriverOf(b.source)
	if b.amount > 0 && !b.periodic && player != 0 && c.w.CanSee(player, c.ID) {
		foretick.Emit(c.w, b.source, Dealt{Target: c.ID, Kind: kind, DamageType: b.damageType, Amount: report.Whole(b.amount), Head: b.head})
	}
}

// unreported holds a server's hits until their victims' late step.
type unreported struct {
	byVictim map[foretick.EntityID][]report.Entry
	spare    [][]report.Entry
}

func (c Character) report(b blow, direct, periodic ReportKind) {
	if b.trickle {
		// Rounding each share alone would show a flow of 6 a second as 30.
		owed := &c.backstage.trickles[direct]
		*owed += b.amount
		b.amount = math.Round(*owed)
		*owed -= b.amount
	}
	u := foretick.Local[unreported](c.w)
	if u.byVictim == nil {
		u.byVictim = map[foretick.EntityID][]report.Entry{}
	}
	entries, begun := u.byVictim[c.ID]
	if last := len(u.spare) - 1; !begun && last >= 0 {
		entries, u.spare = u.spare[last], u.spare[:last]
	}
	key := report.Key{Source: b.source, Kind: uint8(direct), DamageType: b.damageType}
	if b.periodic {
		key.Kind = uint8(periodic)
	}
	u.byVictim[c.ID] = report.Add(entries, key, b.amount)
}

func (c Character) sendReports() {
	u := foretick.Local[unreported](c.w)
	entries, hit := u.byVictim[c.ID]
	if !hit {
		return
	}
	for _, e := range entries {
		foretick.Emit(c.w, c.ID, Report{
			Source: e.Source, Kind: ReportKind(e.Kind), DamageType: e.DamageType,
			Amount: report.Whole(e.Amount), Hits: uint16(min(e.Hits, math.MaxUint16)),
		})
	}
	delete(u.byVictim, c.ID)
	u.spare = append(u.spare, entries[:0])
}
