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
func (t turn) fire(spell *ability.Spell, l lock, quiet bool) {
	seed := t.step.Rand().Uint64()
	f := borrowFlight(t.w, spell)
	defer f.release(t.w)
	f.rand, f.quiet = dmath.NewRand(seed), quiet
	s, d := t.sceneOf(&f.rand, spell, l), spell.Definition
	if d.NeedsTarget && !l.aimed {
		return
	}
	s.trigger(spell, func(on *content.Triggers) []content.Action { return on.PreSpawn })
	t.mountAndSummon(spell)
	if spell.OnSelf() {
		if d.Target != "" {
			s.target, s.point = l.target, l.middle()
			s.heading = cmp.Or(flat(l.feet.Sub(t.feet())).Normalize(), s.heading)
		}
		s.trigger(spell, func(on *content.Triggers) []content.Action { return on.Hit })
		return
	}
	f.Serial, f.budget = uint32(seed), uint16(t.rules.config.MaxPerCast-1)
	f.prime(t.w, spell, s.caster)
	f.Origin, f.Heading = t.muzzle(spell, l)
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
func (t turn) muzzle(spell *ability.Spell, l lock) (origin dmath.Vec3, heading wire.Aim) {
	const ahead, clearance = 0.5, 0.02
	eye := t.eye()
	d, level := spell.Definition, wire.Aim{Yaw: t.in.Aim.Yaw}
	weapon := dmath.Vec3{X: -0.15, Y: -0.15, Z: 0.3}
	resting := dmath.Vec3{Y: d.Shape.Radius + float64(d.Shape.Size.Y/2) + clearance}
	target := l.middle()
	if d.Target == content.GroundTarget {
		target = l.feet.Add(resting)
	}
	switch d.Spawn {
	case content.AtFeet:
		origin, heading = t.feet(), level
		origin.Y += resting.Y
	case content.AimedPoint:
		if l.aimed {
			return target, level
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
	if l.aimed {
		heading = wire.NewAim(target.Sub(origin))
	}
	return origin, heading
}

// offset moves a point of the caster's body, unless that takes it through a wall.
func (t turn) offset(from, by dmath.Vec3) dmath.Vec3 {
	if _, walled := t.rules.cover.Ray(t.w, from, by); walled {
		return from
	}
	return from.Add(by)
}

func (t turn) aimedPoint(spell *ability.Spell, eye dmath.Vec3) dmath.Vec3 {
	const defaultReach = 100
	path := t.in.Aim.Direction().Scale(cmp.Or(spell.Range(), defaultReach))
	if hit, ok := (t.rules.cover &^ movement.Triangles).Ray(t.w, eye, path); ok {
		path = hit.Point.Sub(eye)
	}
	if hit, ok := t.step.Rewind(t.ID).Ray(eye, path, foretick.Query{}); ok {
		return hit.Point
	}
	return eye.Add(path)
}
