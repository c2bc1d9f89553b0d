// Package ability combines an ability with its modules.
package ability

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/wire"
)

// The reasons for which modules are refused.
var (
	ErrNoSlot   = errors.New("the ability has too few module slots")
	ErrTwoTypes = errors.New("only one module may set the ability's type")
)

// Known is an ability that a character has learnt.
type Known struct {
	Ability content.Index
	Modules [content.MaxModules]content.Index
}

// Key orders a list.
func (k Known) Key() content.Index { return k.Ability }

// Learn attaches modules to an ability.
func Learn(c *content.Content, ability content.Index, modules []content.Index) (Known, error) {
	if len(modules) > c.Abilities.At(ability).ModuleSlots {
		return Known{}, ErrNoSlot
	}
	known, typed := Known{Ability: ability}, false
	for i, module := range modules {
		overrides := c.Modules.At(module).Type != ""
		if typed && overrides {
			return Known{}, ErrTwoTypes
		}
		known.Modules[i], typed = module, typed || overrides
	}
	return known, nil
}

// Spell is a known ability with its modules added in.
type Spell struct {
	Known
	Definition *content.Ability
	// Parts holds the triggers of the ability and then of its modules, or nil.
	Parts [1 + content.MaxModules]*content.Triggers

	Type                         content.AbilityType
	CastTime, Cooldown, Lifetime time.Duration
	Speed                        float64
	Blood                        bool
}

// Resolve works out a spell. It fails if the content has no such ability.
func Resolve(k Known, c *content.Content) (Spell, bool) {
	d := c.Abilities.At(k.Ability)
	if d == nil {
		return Spell{}, false
	}
	s := Spell{Known: k, Definition: d, Type: d.Type, CastTime: d.CastTime, Cooldown: d.Cooldown, Lifetime: d.Lifetime, Speed: d.Speed}
	s.Parts[0] = &d.On
	for i, index := range k.Modules {
		m := c.Modules.At(index)
		if m == nil {
			continue
		}
		s.Parts[1+i] = &m.On
		s.CastTime += m.CastTime
		s.Cooldown += m.Cooldown
		s.Lifetime += m.Lifetime
		s.Speed += m.Speed
		s.Blood = s.Blood || m.Blood
		if m.Type != "" {
			s.Type = m.Type
		}
	}
	s.Speed = max(s.Speed, 0)
	return s, true
}

// OnSelf reports a spell that makes nothing, and acts on its caster.
func (s *Spell) OnSelf() bool { return s.Definition.Spawn == "" || s.Definition.Spawn == content.Self }

// Instant reports a spell that strikes on the tick of its cast.
func (s *Spell) Instant() bool {
	return !s.OnSelf() && s.Definition.Reach > 0 && s.Definition.Spawn != content.AimedPoint
}

// Intangible reports a spell that is aimed at the ground and has nothing to do to a body
// that it strikes, so that none stops it.
func (s *Spell) Intangible() bool {
	hits := func(on *content.Triggers) bool { return on != nil && len(on.Hit) > 0 }
	return s.Definition.Target == content.GroundTarget && !slices.ContainsFunc(s.Parts[:], hits)
}

// Range returns how far away a target may be, or zero for any distance.
func (s *Spell) Range() float64 {
	if s.Definition.Target != "" {
		return s.Definition.Range
	}
	if s.Definition.Reach > 0 {
		return s.Definition.Reach
	}
	return s.Speed * max(s.Lifetime, 0).Seconds()
}

// Physical reports a spell that attack speed shortens.
func (s *Spell) Physical() bool {
	return s.Type == content.Physical || s.Type == content.PhysicalGrounded || s.Type == content.PhysicalAerial
}

// Magic reports a spell that silence forbids.
func (s *Spell) Magic() bool {
	return !s.Physical() && s.Type != content.Block && s.Type != content.Roll
}

// Aerial reports a spell that is cast only in the air.
func (s *Spell) Aerial() bool {
	return s.Type == content.MagicAerial || s.Type == content.PhysicalAerial
}

// Suits reports whether the spell can be cast with a footing.
func (s *Spell) Suits(grounded bool) bool {
	if grounded {
		return !s.Aerial()
	}
	return s.Type != content.MagicGrounded && s.Type != content.PhysicalGrounded
}

// Shape returns what the spell strikes with, at a place and along a heading.
func (s *Spell) Shape(at dmath.Vec3, heading wire.Aim) collide.Shape {
	switch shape := &s.Definition.Shape; shape.Kind {
	case content.Capsule:
		half := heading.Direction().Scale(shape.Length / 2)
		return collide.Capsule(at.Sub(half), at.Add(half), shape.Radius)
	case content.Box:
		return collide.Box(at, shape.Size.Scale(0.5), Rotation(heading))
	default:
		return collide.Sphere(at, shape.Radius)
	}
}

// Rotation returns the turn that takes +Z to a heading.
func Rotation(heading wire.Aim) dmath.Quat {
	yaw, pitch := heading.Angles()
	return dmath.Yaw(yaw).Mul(dmath.AxisAngle(dmath.Vec3{X: 1}, -pitch))
}

// Hasten shortens a duration by 1% for each point of a speed over 100, and by at
// most 90%. Each point under 100 lengthens it likewise, to at most double.
func Hasten(d time.Duration, speed int) time.Duration {
	return d * time.Duration(min(max(200-speed, 10), 200)) / 100
}
