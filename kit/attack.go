package kit

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

// reachOf returns how near a monster must be to use a spell on its foe. It is not ok for
// one that it uses at any distance.
func reachOf(spell *ability.Spell) (reach float64, ok bool) {
	switch d := spell.Definition; {
	case d.Target == content.AllyTarget || d.Target == content.DeadAllyTarget:
		return 0, false
	case d.Range > 0:
		return d.Range, true
	case spell.Range() > 0:
		return spell.Range(), !spell.OnSelf()
	}
	return closeRange, !spell.OnSelf()
}

// fightingRange is well within the shortest reach of the creature's abilities. It
// closes in while there is no room for a shot, or it would fire at cover for ever.
func (t turn) fightingRange(foe Character) float64 {
	const margin, room = 0.7, 0.5
	eye := t.eye()
	if _, blocked := t.rules.cover.Sweep(t.w, collide.Sphere(eye, room), foe.middle().Sub(eye)); blocked {
		return closeRange * margin
	}
	nearest := 0.0
	for _, known := range t.Abilities {
		spell, ok := ability.Resolve(known, t.rules.Content)
		if !ok {
			continue
		}
		if reach, limited := reachOf(&spell); limited && (nearest == 0 || reach < nearest) {
			nearest = reach
		}
	}
	return max(nearest*margin, closeRange*margin)
}

// attack aims a cast, or starts an ability. It reports whether it did either, and so has
// stopped the character's walk.
func (t turn) attack(foe Character) bool {
	path := foe.middle().Sub(t.eye())
	t.in.Target = foe.ID
	if spell, casting := t.spell(t.Casting.Ability); casting {
		full := t.w.Tick().Sub(t.Casting.Start) >= t.Casting.Length
		t.in.Held = spell.Definition.Variant != content.Charged || !full
		t.face(path)
		return true
	}
	walking := t.in.Input
	t.face(path)
	chosen := t.pickAbility(foe)
	if choose := t.rules.config.ChooseAbility; choose != nil {
		chosen = t.rules.Abilities.Index(choose(t.step, t.Character, foe, t.rules.Abilities.Name(chosen)))
	}
	p, ok := t.pressFor(chosen, foe)
	if !ok {
		t.in.Input = walking
		return false
	}
	t.in.Ability, t.in.Target, t.in.Point, t.in.Held = p.Ability, p.Target, p.Point, true
	return true
}

// pickAbility returns the first ability that could start. A brain tries them in the order
// in which its creature lists them, and then any that it was granted.
func (t turn) pickAbility(foe Character) content.Index {
	if t.breed().brain != nil {
		for _, listed := range t.rules.Creatures.At(t.Creature).Abilities {
			if p, ok := t.pressFor(t.rules.Abilities.Index(listed.Ability), foe); ok {
				return p.Ability
			}
		}
		if len(t.Abilities) <= len(t.rules.Creatures.At(t.Creature).Abilities) {
			return 0
		}
	}
	for _, known := range t.Abilities {
		if p, ok := t.pressFor(known.Ability, foe); ok {
			return p.Ability
		}
	}
	return 0
}

// pressFor returns the press that uses an ability in a fight, if it is ready and reaches a
// foe that is in sight. One for an ally goes to the caster.
func (t turn) pressFor(i content.Index, foe Character) (press, bool) {
	spell, ok := t.spell(i)
	if !ok {
		return press{}, false
	}
	if reach, limited := reachOf(&spell); limited && t.distanceTo(foe) > reach {
		return press{}, false
	}
	p := press{Ability: i, Target: foe.ID}
	switch spell.Definition.Target {
	case content.AllyTarget:
		p.Target = t.ID
	case content.GroundTarget:
		p.Point = foe.feet().Add(dmath.Vec3{Y: aboveGround})
	}
	_, why := t.judge(&spell, p)
	return p, why == allowed && !t.screened(t.eye(), foe.middle())
}

// distanceTo measures from the eye to a foe's middle or, for a brain, which allows for
// bodies of any size, from its own middle to the nearest part of the foe.
func (t turn) distanceTo(foe Character) float64 {
	if t.breed().brain == nil {
		return foe.middle().Sub(t.eye()).Len()
	}
	var room [1]collide.Shape
	from := t.middle().Sub(foe.feet())
	return foe.Mover().Hitboxes(room[:0], &foe.Motion)[0].ClosestPoint(from).Dist(from)
}

func (t turn) face(path dmath.Vec3) { t.in.Input = movement.Input{Aim: wire.NewAim(path)} }
