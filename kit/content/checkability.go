package content

import (
	"math"
	"slices"
)

func (s site) ability(a *Ability) {
	choose(s.at("type"), a.Type)
	choose(s.at("variant"), a.Variant)
	choose(s.at("spawn"), a.Spawn)
	choose(s.at("affects"), a.Affects)
	s.at("cast_time").duration(a.CastTime)
	s.at("cooldown").duration(a.Cooldown)
	s.at("lifetime").duration(a.Lifetime)
	s.at("reach").between(a.Reach, 0, maxDistance)
	s.at("speed").between(a.Speed, 0, maxDistance)
	s.at("hits").count(a.Hits, math.MaxUint8)
	s.at("head_shot").between(a.HeadShot, 0, maxHeadShot)
	s.at("module_slots").count(a.ModuleSlots, MaxModules)
	s.at("costs").costs(a.Costs, 0)
	each(s.at("conditions"), a.Conditions, site.condition)
	s.at("shape").shape(&a.Shape)
	s.at("global_cooldown").duration(a.GlobalCooldown)
	s.at("tick_interval").duration(a.TickInterval)
	s.at("tick_interval").refuse(a.TickInterval > 0 && !a.makesObject(), "the ability makes no object")
	s.at("on.arrive").refuse(len(a.On.Arrive) > 0 && a.ModuleSlots == 0 && !moves(a.On.PreSpawn) && !moves(a.On.Hit), "the ability does not dash, charge, leap or blink")
	s.target(a)
	s.custom(a.Custom)
	in := s.delivery(a)
	in.target = a.Target
	s.at("on").triggers(&a.On, in)
	if a.Mount != "" {
		s.at("mount").buffName(a.Mount)
	}
	if a.Pet != nil {
		refer(s.at("pet.creature"), CreatureSection, &s.Creatures, a.Pet.Creature)
		s.at("pet.box").sizes(a.Pet.Box)
	}
}

func (s site) target(a *Ability) {
	choose(s.at("target"), a.Target)
	s.at("range").between(a.Range, 0, maxDistance)
	if a.Target == "" {
		return
	}
	s.at("range").missing(a.Range == 0)
	s.at("needs_target").refuse(a.NeedsTarget, "the ability has a target")
	s.at("reach").refuse(a.Reach > 0 && a.Spawn == AimedPoint, "range says how far the point can be")
	s.at("spawn").refuse(a.Target == DeadAllyTarget && !a.onSelf(), "nothing strikes the dead")
}

// maxHeadShot bounds the factor of a head shot.
const maxHeadShot = 1000

// maxDistance bounds a reach, and what an object covers in a second.
const maxDistance = 10_000

// delivery reports the fields that do not suit what an ability makes, and
// returns what its actions can work on.
func (s site) delivery(a *Ability) setting {
	self := a.onSelf()
	if a.makesObject() {
		return setting{shot: true, object: true}
	}
	why := "an ability with a reach strikes at once"
	if self {
		why = "set spawn, or the ability acts on its caster"
		s.at("reach").refuse(a.Reach > 0 && !a.NeedsTarget, why)
		s.at("shape").refuse(a.Shape != Shape{}, why)
		s.at("hits").refuse(a.Hits > 0, why)
		s.at("head_shot").refuse(a.HeadShot > 0, why)
		s.at("on.spawn").refuse(len(a.On.Spawn) > 0, why)
		s.at("on.destroy").refuse(len(a.On.Destroy) > 0, why)
	}
	s.at("speed").refuse(a.Speed > 0, why)
	s.at("lifetime").refuse(a.Lifetime > 0, why)
	s.at("on.tick").refuse(len(a.On.Tick) > 0, why)
	return setting{shot: !self}
}

func (s site) costs(costs []Cost, least float64) {
	each(s, costs, func(s site, c *Cost) {
		s.at("resource").resourceName(c.Resource)
		s.at("amount").between(c.Amount, least, MaxNumber)
	})
}

func (s site) shape(shape *Shape) {
	choose(s.at("kind"), shape.Kind)
	if shape.Kind != "" && !slices.Contains(shape.Kind.Choices(), shape.Kind) {
		return
	}
	round := shape.Kind == Sphere || shape.Kind == Capsule
	s.at("radius").between(shape.Radius, 0, maxDistance)
	s.at("length").between(shape.Length, 0, maxDistance)
	s.at("size").sizes(shape.Size)
	s.at("radius").refuse(shape.Radius > 0 && !round, "set kind to sphere or capsule")
	s.at("length").refuse(shape.Length > 0 && shape.Kind != Capsule, "set kind to capsule")
	s.at("size").refuse(shape.Size.LenSq() > 0 && shape.Kind != Box, "set kind to box")
	if round && shape.Radius == 0 {
		s.at("radius").fail("is missing")
	}
	if shape.Kind == Box && shape.Size.LenSq() == 0 {
		s.at("size").fail("is missing")
	}
}

func (s site) module(m *Module) {
	choose(s.at("type"), m.Type)
	s.at("cast_time").signedDuration(m.CastTime)
	s.at("cooldown").signedDuration(m.Cooldown)
	s.at("lifetime").signedDuration(m.Lifetime)
	s.at("speed").between(m.Speed, -maxDistance, maxDistance)
	s.at("costs").costs(m.Costs, -MaxNumber)
	s.at("on").triggers(&m.On, setting{shot: true, object: true})
}
