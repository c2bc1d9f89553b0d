package kit

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/internal/cooldown"
)

// Refused tells a player why a cast did not start, or did not fire. It is predicted, so
// it comes on the tick of the press. It is raised for an ability that has a Target, and
// with [Config.Refusals] for any.
//
//foretick:gen
type Refused struct {
	Ability content.Index
	Reason  Refusal `foretick:"bits=5"`
}

// Refusal is a reason for which a cast is refused.
type Refusal uint8

// The reasons, in the order in which they are checked.
const (
	allowed Refusal = iota
	NotKnown
	// CannotAct is for the dead, the incapacitated and those who are teleporting.
	CannotAct
	Silenced
	// Rooted refuses an ability that would move its caster.
	Rooted
	Busy
	OnCooldown
	// WrongFooting is for an aerial cast on the ground, or a grounded one in the air.
	WrongFooting
	CannotAfford
	Moving
	// NoTarget is also the reason for one that the player may not know of.
	NoTarget
	WrongSide
	TargetDead
	TargetAlive
	OutOfRange
	OutOfSight
	ConditionUnmet
)

// String returns the reason in words that a player can be shown.
func (r Refusal) String() string {
	words := [...]string{
		allowed: "allowed", NotKnown: "not known", CannotAct: "cannot act", Silenced: "silenced", Rooted: "rooted",
		Busy: "busy", OnCooldown: "not ready", WrongFooting: "wrong footing", CannotAfford: "cannot afford it",
		Moving: "cannot cast while moving", NoTarget: "no target", WrongSide: "wrong side", TargetDead: "target is dead",
		TargetAlive: "target is alive", OutOfRange: "out of range", OutOfSight: "out of sight", ConditionUnmet: "conditions not met",
	}
	if int(r) >= len(words) {
		return "refused"
	}
	return words[r]
}

// hindrance returns what keeps the character from starting a spell, whatever its
// input, its target and its conditions.
func (c Character) hindrance(spell *ability.Spell) Refusal {
	switch {
	case !c.CanAct() || c.Has(content.Teleporting):
		return CannotAct
	case spell.Magic() && c.Has(content.Silenced):
		return Silenced
	case c.Has(content.Rooted) && c.rules.moves(spell):
		return Rooted
	case c.Busy():
		return Busy
	case c.cooling(spell) > 0:
		return OnCooldown
	case !spell.Suits(c.Motion.Grounded):
		return WrongFooting
	case !c.affords(c.price(spell)):
		return CannotAfford
	}
	return allowed
}

// cooling returns what is left of a spell's cooldown or of the global one.
func (c Character) cooling(spell *ability.Spell) foretick.Ticks {
	left := cooldown.Left(c.Cooldowns, spell.Ability, c.w.Tick())
	if spell.Definition.GlobalCooldown > 0 && c.GlobalCooldown.Length > 0 {
		left = max(left, c.GlobalCooldown.Remaining(c.w.Tick()))
	}
	return left
}

// judge returns what a press locks on to, or why it cannot start now.
func (t turn) judge(spell *ability.Spell, p press) (lock, Refusal) {
	if why := t.hindrance(spell); why != allowed {
		return lock{}, why
	}
	d := spell.Definition
	switch {
	case d.CancelOnMove && t.stirring():
		return lock{}, Moving
	case d.Pet != nil && t.step.Driver() == 0:
		return lock{}, ConditionUnmet
	}
	l, why := t.acquire(spell, p)
	if why != allowed || len(d.Conditions) == 0 {
		return l, why
	}
	rand := *t.step.Rand() // a refused cast draws nothing
	if !t.sceneOf(&rand, spell, l).holds(d.Conditions) {
		return l, ConditionUnmet
	}
	return l, allowed
}

// stirring reports whether the character is moving of its own will.
func (t turn) stirring() bool {
	return t.rush.active() || (t.in.Forward != 0 || t.in.Right != 0 || t.in.Jump) && !t.Has(content.Rooted)
}

func (t turn) refuse(i content.Index, why Refusal) {
	d := t.rules.Abilities.At(i)
	if t.step.Driver() != 0 && (t.rules.config.Refusals || d != nil && d.Target != "") {
		foretick.Emit(t.w, t.ID, Refused{Ability: i, Reason: why})
	}
}
