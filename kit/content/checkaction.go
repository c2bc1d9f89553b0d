package content

import (
	"math"
	"slices"
)

// maxNesting bounds areas within areas.
const maxNesting = 3

// setting says what the actions of a list have to work on.
type setting struct {
	shot     bool // an object, or an instant shot
	object   bool
	spawning bool
	nesting  int
	// moving means that they run in the caster's own step, and so can move it.
	moving bool
	// target is what the cast has locked.
	target TargetKind
}

func (s site) triggers(t *Triggers, in setting) {
	cast, hit := setting{moving: true, target: in.target}, in
	hit.moving = !in.shot
	spawning := in
	spawning.spawning = true
	s.at("pre_spawn").actions(t.PreSpawn, cast)
	s.at("spawn").actions(t.Spawn, spawning)
	s.at("tick").actions(t.Tick, in)
	s.at("hit").actions(t.Hit, hit)
	s.at("destroy").actions(t.Destroy, in)
	s.at("arrive").actions(t.Arrive, setting{})
}

func (s site) actions(list []Action, in setting) {
	each(s, list, func(s site, a *Action) { s.action(a, in) })
}

// given says whether a field of an action or condition is set.
type given struct {
	field string
	set   bool
}

func (s site) onlyFields(what string, read []string, fields []given) {
	for _, f := range fields {
		s.at(f.field).refuse(f.set && !slices.Contains(read, f.field), what+" does not read it")
	}
}

func (s site) action(a *Action, in setting) {
	custom := s.CustomActions.Named(string(a.Do))
	if custom == nil && !slices.Contains(a.Do.Choices(), a.Do) {
		s.at("do").unknown("action", string(a.Do), append(words[Verb](), s.CustomActions.names...))
		return
	}
	verb := a.Do
	if custom != nil {
		verb = "" // which reads what every custom action does
	}
	s.onlyFields(string(a.Do), verb.Fields(), []given{
		{"distance", a.Distance != 0}, {"speed", a.Speed != 0}, {"duration", a.Duration != 0},
		{"to", a.To != ""}, {"amount", a.Amount != 0}, {"spread", a.Spread != 0}, {"scaling", len(a.Scaling) > 0},
		{"damage_type", a.DamageType != ""}, {"resource", a.Resource != ""}, {"buff", a.Buff != ""},
		{"dispel", a.Dispel != ""}, {"count", a.Count != 0}, {"cone", a.Cone != 0}, {"lift", a.Lift != 0},
		{"radius", a.Radius != 0}, {"affects", a.Affects != ""}, {"actions", len(a.Actions) > 0}, {"params", len(a.Params) > 0},
	})
	choose(s.at("to"), a.To)
	choose(s.at("dispel"), a.Dispel)
	choose(s.at("affects"), a.Affects)
	each(s.at("if"), a.If, site.condition)
	s.at("chance").between(a.Chance, 0, 1)
	s.at("amount").number(a.Amount)
	s.at("spread").size(a.Spread)
	s.at("lift").number(a.Lift)
	s.at("count").count(a.Count, math.MaxUint8)
	s.at("cone").between(a.Cone, 0, 360)
	s.at("radius").between(a.Radius, 0, maxDistance)
	s.at("damage_type").damageTypeName(a.DamageType)
	each(s.at("scaling"), a.Scaling, func(s site, scaling *Scaling) {
		s.at("attribute").attributeName(scaling.Attribute)
		s.at("factor").number(scaling.Factor)
	})
	s.at("distance").between(a.Distance, 0, maxRush)
	s.at("speed").between(a.Speed, 0, maxRush)
	s.at("duration").duration(a.Duration)
	if custom == nil {
		s.verb(a, in)
	}
	s.params(custom, a.Params)
}

// verb checks what each of the kit's own actions requires.
func (s site) verb(a *Action, in setting) {
	switch a.Do {
	case Damage, Heal, Revive:
		if a.Amount <= 0 && a.Spread == 0 && len(a.Scaling) == 0 {
			s.at("amount").fail("must be above zero")
		}
	case ChangeResource:
		s.at("resource").resourceName(a.Resource)
	case ApplyBuff, RemoveBuff:
		s.at("buff").buffName(a.Buff)
	case Pierce:
		s.at("do").refuse(!in.shot, "there is no object or shot here")
	case Fork:
		s.at("do").refuse(!in.object, "there is no object here")
	case Multiply:
		s.at("do").refuse(!in.object && (!in.shot || !in.spawning), "only an object can multiply, or a shot as it spawns")
	case Area:
		s.area(a, in.nesting)
	case Dash, Charge, Leap, Blink:
		s.move(a, in)
	case Threat:
		s.at("amount").missing(a.Amount == 0 && a.Spread == 0 && len(a.Scaling) == 0)
	}
}

// maxRush bounds the distance and the speed of a caster's own move.
const maxRush = 100

func (s site) move(a *Action, in setting) {
	s.at("do").refuse(!in.moving, "only the caster moves, in on.pre_spawn, in the on.hit of an ability with no spawn, or in an item's use")
	s.at("speed").missing(a.Speed == 0 && a.Do != Blink)
	if a.Do == Charge {
		s.at("do").refuse(in.moving && in.target == "", "give the ability a target")
		return
	}
	aimed := in.target != "" && a.Do != Dash
	s.at("distance").missing(a.Distance == 0 && !aimed)
	s.at("distance").refuse(a.Distance > 0 && aimed, "it goes to the ability's target")
}

func moves(actions []Action) bool {
	return slices.ContainsFunc(actions, func(a Action) bool { return a.Do == Dash || a.Do == Charge || a.Do == Leap || a.Do == Blink })
}

func (s site) area(a *Action, nesting int) {
	if a.Radius == 0 {
		s.at("radius").fail("is missing")
	}
	switch {
	case len(a.Actions) == 0:
		s.at("actions").fail("is missing")
	case nesting == maxNesting:
		s.at("actions").fail("areas nest at most %d deep", maxNesting)
	default:
		s.at("actions").actions(a.Actions, setting{nesting: nesting + 1})
	}
}

func (s site) condition(c *Condition) {
	custom := s.CustomConditions.Named(string(c.Is))
	if custom == nil && !slices.Contains(c.Is.Choices(), c.Is) {
		s.at("is").unknown("condition", string(c.Is), append(words[Test](), s.CustomConditions.names...))
		return
	}
	test := c.Is
	if custom != nil {
		test = "" // which reads what every custom condition does
	}
	s.onlyFields(string(c.Is), test.Fields(), []given{
		{"attribute", c.Attribute != ""}, {"resource", c.Resource != ""}, {"buff", c.Buff != ""},
		{"item", c.Item != ""}, {"flag", c.Flag != ""}, {"value", c.Value != 0}, {"params", len(c.Params) > 0},
	})
	choose(s.at("of"), c.Of)
	s.at("value").number(c.Value)
	switch c.Is {
	case HasBuff:
		s.at("buff").buffName(c.Buff)
	case HasFlag:
		s.at("flag").flag(&c.Flag)
	case Wearing:
		refer(s.at("item"), ItemSection, &s.Items, c.Item)
	case AttributeAtLeast:
		s.at("attribute").attributeName(c.Attribute)
	case ResourceAtLeast:
		s.at("resource").resourceName(c.Resource)
	}
	s.params(custom, c.Params)
}

func (s site) params(custom *Custom, params Params) {
	if custom == nil {
		return
	}
	seen := map[string]bool{}
	for _, p := range params {
		at := s.at("params." + p.Name)
		at.distinct(seen, p.Name)
		at.number(p.Number)
		switch number, text := slices.Contains(custom.Numbers, p.Name), slices.Contains(custom.Texts, p.Name); {
		case !number && !text:
			at.unknown("parameter", p.Name, slices.Concat(custom.Numbers, custom.Texts))
		case !text && p.Text != "":
			at.fail("must be a number")
		case !number && p.Number != 0:
			at.fail("must be text")
		}
	}
}

func (s site) customAction(c *Custom) {
	if slices.Contains(reservedVerbs(), Verb(c.Name)) {
		s.at("name").fail("is one of the kit's own actions: rename it")
	}
}

func (s site) customCondition(c *Custom) {
	if slices.Contains(reservedTests(), Test(c.Name)) {
		s.at("name").fail("is one of the kit's own conditions: rename it")
	}
}
