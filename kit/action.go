package kit

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/internal/attribute"
)

// Effect is what a custom action or condition is given.
type Effect struct {
	// Step is that of the caster, of the object, or of the buff's bearer.
	Step foretick.Step
	// Caster may be zero, or gone. Party is whom the action or condition is about,
	// and is zero where scenery was struck.
	Caster, Party foretick.EntityID
	// Point is where it happens, and Heading the way that it was going.
	Point, Heading dmath.Vec3
	// Amount is the action's, with its spread and scaling.
	Amount float64
	// Rand is the effect's own generator.
	Rand dmath.Rand
	// Hitbox names the one of Party's that a shot or object has struck, in a hit action.
	Hitbox string
}

// caster is what effects need to know of whoever is behind them. An object keeps
// it, to outlive its caster.
type caster struct {
	id         foretick.EntityID
	side       side
	attributes []Attribute
	target     foretick.EntityID
}

func casterOf(w *foretick.World, id foretick.EntityID) caster {
	if c, ok := Find(w, id); ok {
		return caster{id, c.side(), c.Attributes, c.backstage.target}
	}
	return caster{id: id, side: side{leader: id}}
}

// scene is the setting in which a list of actions runs.
type scene struct {
	step   foretick.Step
	rules  *rules
	rand   *dmath.Rand
	caster caster
	// viewer is the character whose view is queried.
	viewer           foretick.EntityID
	target, selected foretick.EntityID
	point, heading   dmath.Vec3
	// hitbox names the one of the target's that the flight has struck.
	hitbox string
	// strength multiplies amounts.
	strength float64
	periodic bool
	// flight is the shot or object, if there is one.
	flight *flight

	// in is the caster's input, if this is its own step. The rest is of the cast, if any.
	in      *Input
	ability content.Index
	lock    lock
	// affects is what an ability that makes nothing has written as its own.
	affects content.Affects
}

// scene returns a character acting on itself.
func (t turn) scene(rand *dmath.Rand) scene {
	return scene{
		step: t.step, rules: t.rules, rand: rand, caster: caster{t.ID, t.side(), t.Attributes, t.in.Target},
		viewer: t.ID, target: t.ID, selected: t.in.Target,
		point: t.middle(), heading: t.in.Aim.Direction(), strength: 1, in: t.in,
	}
}

// sceneOf returns a character casting a spell.
func (t turn) sceneOf(rand *dmath.Rand, spell *ability.Spell, l lock) scene {
	s := t.scene(rand)
	s.ability, s.lock, s.selected, s.caster.target = spell.Ability, l, l.target, l.target
	if spell.OnSelf() {
		s.affects = spell.Definition.Affects
	}
	return s
}

// trigger runs one list of a spell's ability, and then that of each module.
func (s scene) trigger(spell *ability.Spell, list func(*content.Triggers) []content.Action) {
	for _, part := range spell.Parts {
		if part != nil {
			s.run(list(part))
		}
	}
}

// run draws an action's chance and amount before it asks the conditions, whose
// answers a client may not know.
func (s scene) run(actions []content.Action) {
	for i := range actions {
		a := &actions[i]
		lucky := a.Chance == 0 || s.rand.Float64() < a.Chance
		if amount := s.amount(a); lucky && s.holds(a.If) {
			s.do(a, amount)
		}
	}
}

func (s scene) amount(a *content.Action) float64 {
	amount := a.Amount
	if a.Spread > 0 {
		amount += float64(a.Spread * s.rand.Float64())
	}
	for _, scaling := range a.Scaling {
		value := attribute.Value(s.caster.attributes, s.rules.Attributes.Index(scaling.Attribute))
		amount += float64(scaling.Factor * float64(value))
	}
	return float64(amount * s.strength)
}

func (s scene) party(p content.Party) foretick.EntityID {
	switch p {
	case content.Caster:
		return s.caster.id
	case content.Selected:
		if c, ok := Find(s.step.World, s.selected); ok && s.affects != "" && !s.lock.aimed && !s.caster.side.affects(s.affects, c.side()) {
			return 0
		}
		return s.seen(s.selected)
	}
	return s.target
}

// seen returns an id that a client has chosen, or zero if its player may not know of
// that entity, or had not been sent it.
func (s scene) seen(id foretick.EntityID) foretick.EntityID {
	w := s.step.World
	player := w.DriverOf(s.viewer)
	if id == s.viewer || player == 0 {
		return id
	}
	if _, drawn := s.step.Rewind(s.viewer).PoseOf(id); !drawn || !w.CanSee(player, id) {
		return 0
	}
	return id
}

func (s scene) effect(party content.Party, amount float64) Effect {
	id := s.party(party)
	return Effect{
		Step: s.step, Caster: s.caster.id, Party: id, Point: s.point, Heading: s.heading,
		Amount: amount, Rand: dmath.NewRand(s.rand.Uint64()), Hitbox: s.struck(id),
	}
}

// struck names the hitbox of an entity that the flight has just struck, if any.
func (s scene) struck(id foretick.EntityID) string {
	if id != s.target {
		return ""
	}
	return s.hitbox
}

func (s scene) do(a *content.Action, amount float64) {
	if s.rules.CustomActions.Index(string(a.Do)) != 0 {
		s.rules.config.Actions[string(a.Do)](s.effect(a.To, amount), a)
		return
	}
	switch a.Do {
	case content.Area:
		s.area(a)
	case content.Pierce, content.Fork, content.Multiply:
		if s.flight != nil {
			s.steer(a)
		}
	case content.Dash, content.Charge, content.Leap, content.Blink:
		s.startRush(a)
	default:
		if c, ok := Find(s.step.World, s.party(a.To)); ok {
			s.doTo(c, a, amount)
		}
	}
}

func (s scene) doTo(c Character, a *content.Action, amount float64) {
	b := blow{source: s.caster.id, amount: amount, damageType: s.rules.DamageTypes.Index(a.DamageType), periodic: s.periodic}
	switch a.Do {
	case content.Damage:
		if s.struck(c.ID) == HeadHitbox {
			b.head, b.amount = true, float64(amount*cmp.Or(s.flight.spell.Definition.HeadShot, 1))
		}
		c.hurt(b)
	case content.Heal:
		c.mend(b)
	case content.Revive:
		c.Revive(b.source, amount)
	case content.ChangeResource:
		c.change(s.rules.pool(a.Resource), b)
	case content.ApplyBuff:
		for range max(a.Count, 1) {
			c.apply(s.rules.Buffs.Index(a.Buff), b.source)
		}
	case content.RemoveBuff:
		c.remove(s.rules.Buffs.Index(a.Buff))
	case content.Dispel:
		rand := dmath.NewRand(s.rand.Uint64())
		c.dispel(a.Dispel, max(a.Count, 1), &rand)
	case content.Interrupt:
		c.Interrupt()
	case content.Threat:
		c.AddThreat(b.source, amount)
	case content.Taunt:
		c.Taunt(b.source, a.Duration)
	case content.Push:
		c.push(flat(s.heading).Normalize().Scale(amount).Add(dmath.Vec3{Y: a.Lift}), b.source)
	}
}

// area finds all its targets in one view before it touches any.
func (s scene) area(a *content.Action) {
	w, centre := s.step.World, s.point
	affected := func(id foretick.EntityID) bool {
		c, ok := Find(w, id)
		return ok && s.caster.side.affects(cmp.Or(a.Affects, s.affects), c.side())
	}
	var room [16]foretick.Hit
	hits := s.step.Rewind(s.viewer).Overlap(room[:0], collide.Sphere(centre, a.Radius), foretick.Query{Area: true, Accept: affected})
	// The viewer is never in its own view, and counts where it is now.
	if viewer, ok := Find(w, s.viewer); ok && viewer.Alive() && affected(s.viewer) {
		if middle := viewer.middle(); middle.Dist(centre) <= a.Radius {
			hits = append(hits, foretick.Hit{Entity: s.viewer, Distance: middle.Dist(centre), Point: middle})
			slices.SortFunc(hits, func(a, b foretick.Hit) int {
				return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Entity, b.Entity))
			})
		}
	}
	hits = s.unscreened(centre, hits)
	if a.Count > 0 {
		hits = hits[:min(len(hits), a.Count)]
	}
	s.flight, s.hitbox = nil, ""
	for _, hit := range hits {
		s.target, s.point = hit.Entity, hit.Point
		if hit.Point != centre {
			s.heading = hit.Point.Sub(centre).Normalize()
		}
		s.run(a.Actions)
	}
}

func (s scene) holds(conditions []content.Condition) bool {
	for i := range conditions {
		q := &conditions[i]
		var answer bool
		if s.rules.CustomConditions.Index(string(q.Is)) != 0 {
			answer = s.rules.config.Conditions[string(q.Is)](s.effect(q.Of, 0), q)
		} else if c, ok := Find(s.step.World, s.party(q.Of)); !ok {
			return false
		} else if q.Is == content.HeadShot {
			answer = s.struck(c.ID) == HeadHitbox
		} else {
			answer = c.answers(q)
		}
		if answer == q.Not {
			return false
		}
	}
	return true
}

func (c Character) answers(q *content.Condition) bool {
	switch q.Is {
	case content.HasBuff:
		stacks, _ := c.Buff(q.Buff)
		return float64(stacks) >= max(q.Value, 1)
	case content.HasFlag:
		return c.Has(q.Flag)
	case content.Wearing:
		template := c.rules.Items.Index(q.Item)
		return slices.ContainsFunc(c.Items.Equipment, func(worn Item) bool { return worn.Item == template })
	case content.AttributeAtLeast:
		return float64(c.Attribute(q.Attribute)) >= q.Value
	case content.ResourceAtLeast:
		current, maximum := c.Resource(q.Resource)
		return maximum > 0 && current*100 >= q.Value*maximum
	case content.InCombat:
		return c.InCombat
	case content.Mounted:
		return c.Mount != 0
	}
	return false
}
