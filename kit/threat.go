package kit

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
)

const (
	// healingThreat is the threat of a point of healing, which the monsters that fight the
	// healed character share. That of a point of damage is 1.
	healingThreat = 0.5
	// overtake is the factor by which threat must pass the present foe's to take its place.
	overtake = 1.1
	// maxThreats is the most characters that a monster remembers.
	maxThreats = 256
)

// threat is how much a monster wants to fight a character.
type threat struct {
	ID     foretick.EntityID
	Amount float64
}

// Key orders a list.
func (t threat) Key() foretick.EntityID { return t.ID }

// thinks reports a living monster or pet with a brain, on the server.
func (c Character) thinks() bool {
	return c.breed().brain != nil && c.w.IsServer() && c.w.DriverOf(c.ID) == 0 && c.Alive()
}

// Threat returns a monster's threat from a character. Only the server knows it.
func (c Character) Threat(from foretick.EntityID) float64 {
	entry, _ := keyed.Get(c.backstage.mind.brain.threats, from)
	return entry.Amount
}

// AddThreat adds to a monster's threat from an enemy, or takes from it, and starts a fight
// with the monster and its camp. It does nothing to one that has no brain, or is on its way
// back from a fight.
func (c Character) AddThreat(from foretick.EntityID, amount float64) {
	if !c.thinks() {
		return
	}
	wasCalm := c.backstage.mind.brain.stage == calm
	if c.resent(from, amount) && wasCalm {
		c.alarmCamp(from)
	}
}

// resent is AddThreat for this monster alone. It reports whether it took offence.
func (c Character) resent(from foretick.EntityID, amount float64) bool {
	b := &c.backstage.mind.brain
	enemy, ok := c.enemy(from)
	entry, listed := keyed.Get(b.threats, from)
	if !ok || !finite(amount) || b.stage == returning || !listed && (amount < 0 || len(b.threats) == maxThreats) {
		return false
	}
	if b.stage == calm {
		b.stage, b.anchor, b.waited = fighting, c.feet(), 0
	}
	b.threats = keyed.Put(b.threats, threat{from, min(max(entry.Amount+amount, 0), content.MaxNumber)})
	if hunters := &enemy.backstage.hunters; enemy.InCombat {
		if _, known := keyed.Get(*hunters, c.ID); !known {
			*hunters = enrol(*hunters, c.ID)
		}
	}
	return true
}

// shareThreat turns the monsters that fight a healed character on its healer.
func (c Character) shareThreat(heal blow) {
	var hunters []Character
	for _, h := range c.backstage.hunters {
		if hunter, ok := Find(c.w, h.ID); ok {
			if _, fights := keyed.Get(hunter.backstage.mind.brain.threats, c.ID); fights {
				hunters = append(hunters, hunter)
			}
		}
	}
	for _, hunter := range hunters {
		hunter.AddThreat(heal.source, healingThreat*heal.applied/float64(len(hunters)))
	}
}

// Taunt raises a character's threat to a monster's highest, and makes the monster fight it
// for a while whatever the threat. One with no brain just turns on it.
func (c Character) Taunt(by foretick.EntityID, hold time.Duration) {
	if _, ok := c.enemy(by); !ok || !c.w.IsServer() || c.w.DriverOf(c.ID) != 0 {
		return
	}
	m, highest := &c.backstage.mind, 0.0
	for _, entry := range m.brain.threats {
		highest = max(highest, entry.Amount)
	}
	c.AddThreat(by, highest-c.Threat(by))
	if m.brain.stage != returning {
		m.foe = by
	}
	if m.brain.stage == fighting {
		m.brain.taunter, m.brain.taunted = by, c.w.Ticks(hold)
	}
}

// Foe returns whom a monster or a pet is fighting, or zero. Only the server knows.
func (c Character) Foe() foretick.EntityID { return c.backstage.mind.foe }

// SetFoe makes a monster or a pet fight an enemy. One with a brain keeps to it, whatever
// its threat, taunts and leash, until that dies or SetFoe is given zero.
func (c Character) SetFoe(id foretick.EntityID) {
	m := &c.backstage.mind
	if !c.w.IsServer() || c.w.DriverOf(c.ID) != 0 {
		return
	}
	m.foe = id
	if !c.thinks() {
		return
	}
	if m.brain.stage == returning && id != 0 {
		m.brain.stage = fighting
	}
	m.brain.ordered = id
	c.AddThreat(id, 0)
}

// forgive drops the threat of those that the monster can no longer fight, or that are past
// its leash.
func (t turn) forgive(leash float64) {
	b := &t.backstage.mind.brain
	if _, ok := t.enemy(b.ordered); !ok {
		b.ordered = 0
	}
	gone := func(entry threat) bool {
		enemy, ok := t.enemy(entry.ID)
		return !ok || entry.ID != b.ordered && enemy.feet().Dist(b.anchor) > leash
	}
	if slices.ContainsFunc(b.threats, gone) {
		b.threats = slices.DeleteFunc(slices.Clone(b.threats), gone)
	}
}

// greatestThreat returns whom the monster should fight, or zero.
func (t turn) greatestThreat() foretick.EntityID {
	m := &t.backstage.mind
	b := &m.brain
	b.taunted = max(b.taunted-1, 0)
	if b.ordered != 0 {
		return b.ordered
	}
	if _, listed := keyed.Get(b.threats, b.taunter); listed && b.taunted > 0 {
		return b.taunter
	}
	best, _ := keyed.Get(b.threats, m.foe)
	best.Amount *= overtake
	for _, entry := range b.threats {
		if best.ID == 0 || entry.Amount > best.Amount {
			best = entry
		}
	}
	return best.ID
}
