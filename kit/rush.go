package kit

import (
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
)

// rush is a dash, charge, leap or blink that is under way.
type rush struct {
	// The character keeps a level Velocity for Left more ticks.
	Velocity dmath.Vec3 `foretick:"step=0.0009765625,blend=none"`
	Left     foretick.Ticks
	// Leaping makes it last until the character has landed.
	Leaping bool
	// Ability is the one whose arrive actions run at its end, on Target.
	Ability content.Index
	Target  foretick.EntityID
}

func (r *rush) active() bool { return r.Left > 0 || r.Leaping }

// Rushing reports whether the character is in a dash, charge or leap. Only its own
// player and the server know.
func (c Character) Rushing() bool { return c.rush.active() }

// moves reports a spell that moves its caster.
func (r *rules) moves(spell *ability.Spell) bool {
	rushes := func(a content.Action) bool {
		verbs := [...]content.Verb{content.Dash, content.Charge, content.Leap, content.Blink}
		return slices.Contains(verbs[:], a.Do) && r.CustomActions.Index(string(a.Do)) == 0
	}
	return slices.ContainsFunc(spell.Parts[:], func(on *content.Triggers) bool {
		return on != nil && (slices.ContainsFunc(on.PreSpawn, rushes) || slices.ContainsFunc(on.Hit, rushes))
	})
}

// startRush carries out an action that moves the caster.
func (s scene) startRush(a *content.Action) {
	// A body stops this far short of its target's.
	const gap = 0.2
	c, ok := Find(s.step.World, s.step.Entity())
	if !ok || s.in == nil || !c.CanAct() || c.Has(content.Rooted) {
		return
	}
	feet, body := c.feet(), c.Mover()
	offset := s.in.Direction().Scale(a.Distance)
	if a.Do != content.Dash && s.lock.aimed {
		offset = s.lock.feet.Sub(feet)
		if s.lock.target != 0 {
			offset = offset.Sub(flat(offset).ClampLen(body.Config().Radius + s.lock.radius + gap))
		}
	}
	c.forgetMomentum()
	c.rush = rush{Left: 1, Ability: s.ability, Target: s.lock.target}
	seconds := flat(offset).Len() / a.Speed
	switch a.Do {
	case content.Blink:
		// A place with no room could put the body on the other side of a wall.
		to, there := feet.Add(offset), c
		there.State = &State{Motion: body.Place(c.w, to, 0), Creature: c.Creature}
		if !s.lock.aimed || c.screened(to.Add(dmath.Vec3{Y: aboveGround}), there.middle()) {
			to = body.Walk(c.w, &c.Motion, offset)
		}
		yaw, _ := s.in.Aim.Angles()
		body.Teleport(c.w, c.ID, &c.Motion, to, yaw)
		return
	case content.Leap:
		seconds = c.takeOff(offset.Y, seconds)
	}
	c.rush.Left = foretick.Ticks(dmath.Clamp(math.Round(seconds/c.w.Dt()), 1, maxRushTicks))
	c.rush.Velocity = flat(offset).Scale(1 / float64(float64(c.rush.Left)*c.w.Dt()))
}

const maxRushTicks = 1 << 12

// takeOff throws the character up so that it comes down a rise higher, and returns how
// long that takes: at least some seconds, and enough to clear a ledge there.
func (c Character) takeOff(rise, seconds float64) float64 {
	const clearance = 1
	gravity := c.Mover().Config().Gravity * c.percent(c.rules.gravity)
	if gravity > 0 {
		top := max(rise, 0) + clearance
		seconds = max(seconds, math.Sqrt(2*top/gravity)+math.Sqrt(2*(top-rise)/gravity))
	}
	seconds = dmath.Clamp(seconds, c.w.Dt(), maxRushTicks*c.w.Dt())
	c.Motion.Velocity.Y = 0
	c.Motion.Push(c.w, dmath.Vec3{Y: rise/seconds + float64(gravity*(seconds+c.w.Dt())/2)})
	c.rush.Leaping = gravity > 0
	return seconds
}

// breakRush ends a rush, without its arrive actions, when something stops the character
// from walking.
func (c Character) breakRush() {
	if c.rush.active() {
		c.brake()
		c.rush = rush{}
	}
}

func (c Character) brake() { c.Motion.Velocity = dmath.Vec3{Y: c.Motion.Velocity.Y} }

// countRush runs after the move, and ends a rush that has arrived.
func (t turn) countRush() {
	r := &t.rush
	if !r.active() {
		return
	}
	if r.Left == 1 {
		t.brake()
	}
	r.Left = max(r.Left-1, 0)
	if r.Left > 0 || r.Leaping && !t.Motion.Grounded {
		return
	}
	spell, known := t.spell(r.Ability)
	target := r.Target
	*r = rush{}
	if known {
		t.arrive(&spell, target)
	}
}

func (t turn) arrive(spell *ability.Spell, target foretick.EntityID) {
	// A target is at hand within this distance of its body.
	const armsLength = 2.5
	rand := dmath.NewRand(t.step.Rand().Uint64())
	s := t.sceneOf(&rand, spell, lock{target: target})
	s.target = 0
	if l, ok := t.sighting(target); ok && spell.Definition.Target != "" && t.reaches(l, t.Mover().Config().Radius+armsLength) == allowed {
		s.target = target
	}
	s.trigger(spell, func(on *content.Triggers) []content.Action { return on.Arrive })
}
