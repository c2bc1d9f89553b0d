package kit

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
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
}

// gather writes the input of a character that the server drives. On a client it
// withholds a summon while there is a pet, which the server would replace.
func (t turn) gather() {
	if !t.w.IsServer() {
		if d := t.rules.Abilities.At(t.in.Ability); d != nil && d.Pet != nil && t.Pet != 0 {
			t.in.Ability = 0
		}
		return
	}
	m := &t.backstage.mind
	if m.off || t.step.Driver() != 0 {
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
	t.in.Input = t.rules.mover.Steer(t.step, &t.Motion, &m.steering)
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
	for _, pair := range [...][2]foretick.EntityID{{victim.ID, c.ID}, {victim.Pet, c.ID}, {c.Pet, victim.ID}} {
		if angry, ok := Find(c.w, pair[0]); ok && angry.backstage.mind.foe == 0 && c.w.DriverOf(angry.ID) == 0 {
			angry.backstage.mind.foe = pair[1]
		}
	}
}

func (t turn) pickFoe() (Character, bool) {
	m, sight := &t.backstage.mind, 0.0
	if d := t.rules.Creatures.At(t.Creature); d != nil {
		sight = d.Sight
	}
	// Ids stagger the searches of a crowd.
	beat := uint32(t.w.Ticks(t.w.Elapsed())) + uint32(t.ID)
	if m.foe == 0 && sight > 0 && beat%uint32(t.w.Ticks(lookInterval)) == 0 {
		m.foe = t.nearestEnemy(sight)
	}
	home := m.steering.Home
	if master, ok := Find(t.w, t.Master); ok {
		home = master.middle()
	}
	foe, ok := Find(t.w, m.foe)
	if !ok || !foe.Alive() || t.AlliedWith(foe) || t.hides(foe.ID) || foe.middle().Dist(home) > sight+leash {
		m.foe = 0
		return Character{}, false
	}
	return foe, true
}

func reachOf(spell *ability.Spell) float64 {
	if reach := spell.Range(); reach > 0 {
		return reach
	}
	return closeRange
}

// fightingRange is well within the shortest reach of the creature's abilities. It
// closes in while there is no room for a shot, or it would fire at cover for ever.
func (t turn) fightingRange(foe Character) float64 {
	const margin, room = 0.7, 0.5
	eye, _, _ := t.rules.mover.Aim(t.w, &t.Motion, &t.in.Input)
	if _, blocked := movement.Scenery(t.w).Sweep(collide.Sphere(eye, room), foe.middle().Sub(eye)); blocked {
		return closeRange * margin
	}
	nearest := 0.0
	for _, known := range t.Abilities {
		if spell, ok := ability.Resolve(known, t.rules.Content); ok && !spell.OnSelf() && (nearest == 0 || reachOf(&spell) < nearest) {
			nearest = reachOf(&spell)
		}
	}
	return max(nearest*margin, closeRange*margin)
}

// attack aims a cast, or starts the first ability that is ready and reaches.
func (t turn) attack(foe Character) {
	eye, _, _ := t.rules.mover.Aim(t.w, &t.Motion, &t.in.Input)
	path := foe.middle().Sub(eye)
	t.in.Target = foe.ID
	if spell, casting := t.spell(t.Casting.Ability); casting {
		full := t.w.Tick().Sub(t.Casting.Start) >= t.Casting.Length
		t.in.Held = spell.Definition.Variant != content.Charged || !full
		t.face(path)
		return
	}
	for _, known := range t.Abilities {
		spell, ok := ability.Resolve(known, t.rules.Content)
		if !ok || !spell.OnSelf() && path.Len() > reachOf(&spell) || !t.ready(&spell) || !t.permits(&spell) {
			continue
		}
		if _, hidden := movement.Scenery(t.w).Ray(eye, path); !hidden {
			t.in.Ability, t.in.Held = known.Ability, true
			t.face(path)
		}
		return
	}
}

func (t turn) face(path dmath.Vec3) { t.in.Input = movement.Input{Aim: wire.NewAim(path)} }
