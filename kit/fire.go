package kit

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

// fire makes what a cast makes. It draws one seed from the caster, whatever comes
// of it, and everything else from that seed. So a hit that client and server
// judge differently leaves their generators alike.
func (t turn) fire(spell *ability.Spell, quiet bool) {
	seed := t.step.Rand().Uint64()
	f := borrowFlight(t.w, spell)
	defer f.release(t.w)
	f.rand, f.quiet = dmath.NewRand(seed), quiet
	s, d := t.scene(&f.rand), spell.Definition
	var target *dmath.Vec3
	if d.NeedsTarget {
		feet, ok := t.targetFeet()
		if !ok {
			return
		}
		feet.Y += float64(t.rules.mover.Height(&movement.State{}) / 2)
		target = &feet
	}
	s.trigger(spell, func(on *content.Triggers) []content.Action { return on.PreSpawn })
	t.mountAndSummon(spell)
	if spell.OnSelf() {
		s.trigger(spell, func(on *content.Triggers) []content.Action { return on.Hit })
		return
	}
	f.Serial, f.budget = uint32(seed), uint16(t.rules.config.MaxPerCast-1)
	f.prime(t.w, spell, s.caster)
	f.Origin, f.Heading = t.muzzle(spell, target)
	s.flight, s.target, s.point, s.heading = f, 0, f.Origin, f.Heading.Direction()
	s.trigger(spell, func(on *content.Triggers) []content.Action { return on.Spawn })
	s.launch(f.draft)
}

func (t turn) mountAndSummon(spell *ability.Spell) {
	d := spell.Definition
	if d.Mount != "" {
		t.Dismount()
		t.apply(t.rules.Buffs.Index(d.Mount), t.ID)
		if stacks, _ := t.Buff(d.Mount); stacks > 0 {
			t.Mount = spell.Ability
		}
	}
	if d.Pet != nil && t.w.IsServer() && t.step.Driver() != 0 {
		if _, err := t.Summon(d.Pet.Creature, d.Pet.Box); err != nil {
			t.warn(fmt.Errorf("ability %q summons nothing: %w", d.Name, err))
		}
	}
}

// muzzle returns where a spell starts and which way it heads: at the target, if it
// has one.
func (t turn) muzzle(spell *ability.Spell, target *dmath.Vec3) (origin dmath.Vec3, heading wire.Aim) {
	const (
		ahead     = 0.5
		clearance = 0.02
	)
	eye, _, _ := t.rules.mover.Aim(t.w, &t.Motion, &t.in.Input)
	d, level := spell.Definition, wire.Aim{Yaw: t.in.Aim.Yaw}
	weapon := dmath.Vec3{X: -0.15, Y: -0.15, Z: 0.3}
	switch d.Spawn {
	case content.AtFeet:
		origin, _ = t.Motion.Feet(t.w)
		origin.Y += d.Shape.Radius + float64(d.Shape.Size.Y/2) + clearance
		heading = level
	case content.AimedPoint:
		if target != nil {
			return *target, level
		}
		return t.aimedPoint(spell, eye), level
	case content.Ahead:
		origin, heading = t.offset(t.middle(), level.Direction().Scale(ahead)), level
	case content.Muzzle:
		origin, heading = t.offset(eye, ability.Rotation(level).Rotate(weapon)), level
	case content.MuzzleAimed:
		origin, heading = t.offset(eye, ability.Rotation(t.in.Aim).Rotate(weapon)), t.in.Aim
	default:
		origin, heading = eye, t.in.Aim
	}
	if target != nil {
		heading = wire.NewAim(target.Sub(origin))
	}
	return origin, heading
}

// offset moves a point of the caster's body, unless that takes it through a wall.
func (t turn) offset(from, by dmath.Vec3) dmath.Vec3 {
	if _, walled := movement.Scenery(t.w).Ray(from, by); walled {
		return from
	}
	return from.Add(by)
}

func (t turn) aimedPoint(spell *ability.Spell, eye dmath.Vec3) dmath.Vec3 {
	const defaultReach = 100
	path := t.in.Aim.Direction().Scale(cmp.Or(spell.Range(), defaultReach))
	if hit, ok := t.step.Rewind(t.ID).Ray(eye, path, foretick.Query{}); ok {
		return hit.Point
	}
	return eye.Add(path)
}
