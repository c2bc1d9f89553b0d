package kit

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit/movement"
)

const (
	// lookInterval is the time between a monster's searches for a foe.
	lookInterval = 500 * time.Millisecond
	// leash is how far past its sight a foe may be from a monster's home, or from a
	// pet's master, before it is let go.
	leash       = 25
	wanderRange = 6
	heelRange   = 2.5
	// closeRange is how near a creature comes if none of its abilities says.
	closeRange = 1.5
)

// mind is what drives a monster or a pet.
type mind struct {
	off      bool
	foe      foretick.EntityID
	steering movement.Steering
	homeYaw  float64 `foretick:"added"`
	// brain stays zero in a creature that has none.
	brain brain `foretick:"added"`
}

// gather writes the input of a character that the server drives. On a client it
// withholds a summon while there is a pet, which the server would replace.
func (t turn) gather() {
	if !t.w.IsServer() {
		if d := t.rules.Abilities.At(t.in.Ability); d != nil && d.Pet != nil && t.Pet != 0 {
			t.in.Ability = 0
		}
		t.claimPlace()
		return
	}
	m := &t.backstage.mind
	if m.off || t.step.Driver() != 0 || t.dozeOff() {
		return
	}
	if d := t.breed().brain; d != nil {
		t.think(d)
		return
	}
	if !t.Alive() {
		m.foe = 0
		return
	}
	foe, fighting := t.pickFoe()
	switch s := &m.steering; {
	case fighting:
		s.Goal, s.Target, s.Range = movement.Chase, foe.ID, t.fightingRange(foe)
	case t.Master != 0:
		s.Goal, s.Target, s.Range = movement.Follow, t.Master, heelRange
	default:
		s.Goal, s.Target, s.Range = movement.Wander, 0, wanderRange
	}
	t.in.Input = t.Mover().Steer(t.step, &t.Motion, &m.steering)
	if fighting {
		t.attack(foe)
	}
}

// provoke sets a victim and its pet on an attacker, and the attacker's pet on the
// victim, unless they have a foe already.
func (c Character) provoke(victim Character) {
	if !c.w.IsServer() || c.AlliedWith(victim) {
		return
	}
	c.AddThreat(victim.ID, 0)
	for _, pair := range [...][2]foretick.EntityID{{victim.ID, c.ID}, {victim.Pet, c.ID}, {c.Pet, victim.ID}} {
		switch angry, ok := Find(c.w, pair[0]); {
		case !ok || c.w.DriverOf(angry.ID) != 0:
		case angry.breed().brain != nil:
			angry.AddThreat(pair[1], 0)
		case angry.backstage.mind.foe == 0:
			angry.backstage.mind.foe = pair[1]
		}
	}
}

func (t turn) pickFoe() (Character, bool) {
	m, sight := &t.backstage.mind, t.sight()
	if m.foe == 0 && t.looksRound() {
		m.foe = t.nearestEnemy(sight)
	}
	home := m.steering.Home
	if master, ok := Find(t.w, t.Master); ok {
		home = master.middle()
	}
	if foe, ok := t.enemy(m.foe); !ok || foe.middle().Dist(home) > sight+leash {
		m.foe = 0
	}
	return t.confirmFoe(m.foe)
}

func (c Character) sight() float64 {
	if d := c.rules.Creatures.At(c.Creature); d != nil {
		return d.Sight
	}
	return 0
}

// looksRound reports whether a search for a foe is due.
func (t turn) looksRound() bool { return t.sight() > 0 && t.onBeat() }

// onBeat is true once in each lookInterval. Ids stagger the beats of a crowd.
func (t turn) onBeat() bool {
	beat := uint32(t.w.Ticks(t.w.Elapsed())) + uint32(t.ID)
	return beat%uint32(t.w.Ticks(lookInterval)) == 0
}

// enemy returns a character that this one may fight.
func (c Character) enemy(id foretick.EntityID) (Character, bool) {
	other, ok := Find(c.w, id)
	return other, ok && other.Alive() && !c.AlliedWith(other) && !c.hides(id)
}

// confirmFoe lets the game overrule the kit's choice.
func (t turn) confirmFoe(chosen foretick.EntityID) (Character, bool) {
	if choose := t.rules.config.ChooseFoe; choose != nil {
		chosen = choose(t.step, t.Character, chosen)
	}
	foe, ok := Find(t.w, chosen)
	if !ok || !foe.Alive() || chosen == t.ID {
		t.backstage.mind.foe = 0
		return Character{}, false
	}
	t.backstage.mind.foe = chosen
	return foe, true
}
