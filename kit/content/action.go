package content

import "time"

// Action is one thing that an ability, buff or item does. Do says what, and
// which other fields apply: see [Verb.Fields]. Setting any other is a fault.
type Action struct {
	Do Verb
	// To says whom it is done to.
	To Party
	// If lists conditions that must all hold.
	If []Condition
	// Chance is the probability that it happens, up to 1. Zero is always.
	Chance float64

	// Amount grows by a random part of Spread, and by each Scaling.
	Amount, Spread float64
	Scaling        []Scaling
	DamageType     string
	Resource       string
	Buff           string
	Dispel         DispelKind
	// Count is a number of stacks, buffs, hits, objects or targets.
	Count int
	// Cone is the full angle within which objects scatter, in degrees.
	Cone float64
	// Lift is the upward speed of a push.
	Lift    float64
	Radius  float64
	Affects Affects
	Actions []Action
	// Distance and Speed are those of the caster's own move.
	Distance, Speed float64
	// Duration is how long a taunt holds.
	Duration time.Duration
	// Params belong to a custom action.
	Params Params
}

// Scaling adds a multiple of one of the caster's attributes to an amount.
type Scaling struct {
	Attribute string
	Factor    float64
}

// Verb names an action: one of the constants, or one of the game's own. A game's own
// may take the name of any from [Dash] on, and then replaces it.
type Verb string

// The kit's own actions. A Count of zero is 1, except in an Area.
const (
	// Damage deals Amount of DamageType.
	Damage Verb = "damage"
	// Heal restores Amount of health.
	Heal Verb = "heal"
	// Revive brings a dead character back with Amount of health.
	Revive Verb = "revive"
	// ChangeResource adds Amount to Resource.
	ChangeResource Verb = "change_resource"
	// ApplyBuff applies Buff, Count times.
	ApplyBuff Verb = "apply_buff"
	// RemoveBuff ends Buff.
	RemoveBuff Verb = "remove_buff"
	// Dispel ends Count buffs, picked at random.
	Dispel Verb = "dispel"
	// Interrupt cancels a cast.
	Interrupt Verb = "interrupt"
	// Push adds a level speed of Amount along the heading, or away from the centre
	// of an area, and an upward speed of Lift.
	Push Verb = "push"
	// Area runs Actions on the nearest Count characters within Radius, or on all.
	Area Verb = "area"
	// Pierce lets an object or shot strike Count more bodies.
	Pierce Verb = "pierce"
	// Fork turns an object to a random heading within Cone, and makes Count more
	// that do likewise, with the lifetime and hits that it has left.
	Fork Verb = "fork"
	// Multiply makes Count more of an object or shot, fanned out evenly over Cone.
	Multiply Verb = "multiply"
	// Dash runs the caster Distance at Speed, the way that it is walking or else facing.
	Dash Verb = "dash"
	// Charge runs the caster at Speed to where its target was when the cast fired.
	Charge Verb = "charge"
	// Leap throws the caster in an arc, at Speed over the ground. It goes to the cast's
	// target, or with none for Distance as a dash would.
	Leap Verb = "leap"
	// Blink puts the caster at once at the cast's target, or with none where a dash of
	// Distance would end.
	Blink Verb = "blink"
	// Threat adds Amount to a monster's threat from the caster, or takes it away.
	Threat Verb = "threat"
	// Taunt raises the caster's threat to a monster's highest, and makes the monster
	// fight the caster for Duration.
	Taunt Verb = "taunt"
)

// Choices returns the kit's own actions.
func (Verb) Choices() []Verb {
	return append(reservedVerbs(), Dash, Charge, Leap, Blink, Threat, Taunt)
}

// reservedVerbs returns those whose names a custom action may not take.
func reservedVerbs() []Verb {
	return []Verb{Damage, Heal, Revive, ChangeResource, ApplyBuff, RemoveBuff, Dispel, Interrupt, Push, Area, Pierce, Fork, Multiply}
}

// Fields names the fields of [Action] that a verb reads besides do, if and
// chance, as a [Fault] spells them.
func (v Verb) Fields() []string {
	switch v {
	case Damage:
		return []string{"to", "amount", "spread", "scaling", "damage_type"}
	case Heal, Revive:
		return []string{"to", "amount", "spread", "scaling"}
	case ChangeResource:
		return []string{"to", "resource", "amount", "spread", "scaling"}
	case ApplyBuff:
		return []string{"to", "buff", "count"}
	case RemoveBuff:
		return []string{"to", "buff"}
	case Dispel:
		return []string{"to", "dispel", "count"}
	case Interrupt:
		return []string{"to"}
	case Push:
		return []string{"to", "amount", "spread", "scaling", "lift"}
	case Area:
		return []string{"radius", "count", "affects", "actions"}
	case Pierce:
		return []string{"count"}
	case Fork, Multiply:
		return []string{"count", "cone"}
	case Dash, Leap:
		return []string{"distance", "speed"}
	case Charge:
		return []string{"speed"}
	case Blink:
		return []string{"distance"}
	case Threat:
		return []string{"to", "amount", "spread", "scaling"}
	case Taunt:
		return []string{"to", "duration"}
	}
	return []string{"to", "amount", "spread", "scaling", "params"}
}

// Condition is a question about a character. Is says which, and which other
// fields apply: see [Test.Fields]. It never holds of a party that is missing.
type Condition struct {
	Is Test
	// Of says whom it is about.
	Of Party
	// Not turns the answer round.
	Not bool

	Attribute string
	Resource  string
	Buff      string
	Item      string
	Flag      Flag
	Value     float64
	// Params belong to a custom condition.
	Params Params
}

// Test names a condition: one of the constants, or one of the game's own. A game's own
// may take the name of [HeadShot], and then replaces it.
type Test string

// The kit's own conditions.
const (
	// HasBuff holds with at least Value stacks of Buff, and at least one.
	HasBuff Test = "has_buff"
	// HasFlag holds while a buff supplies Flag.
	HasFlag Test = "has_flag"
	// Wearing holds while Item is equipped.
	Wearing Test = "wearing"
	// AttributeAtLeast holds if Attribute is Value or more.
	AttributeAtLeast Test = "attribute_at_least"
	// ResourceAtLeast holds if Resource is at Value percent of its maximum, or more.
	ResourceAtLeast Test = "resource_at_least"
	// InCombat holds for a while after giving or taking a hit.
	InCombat Test = "in_combat"
	// Mounted holds while riding.
	Mounted Test = "mounted"
	// HeadShot holds of the target of a hit action, if its head was struck.
	HeadShot Test = "head_shot"
)

// Choices returns the kit's own conditions.
func (Test) Choices() []Test { return append(reservedTests(), HeadShot) }

// reservedTests returns those whose names a custom condition may not take.
func reservedTests() []Test {
	return []Test{HasBuff, HasFlag, Wearing, AttributeAtLeast, ResourceAtLeast, InCombat, Mounted}
}

// Fields names the fields of [Condition] that a test reads besides is, of and
// not, as a [Fault] spells them.
func (t Test) Fields() []string {
	switch t {
	case HasBuff:
		return []string{"buff", "value"}
	case HasFlag:
		return []string{"flag"}
	case Wearing:
		return []string{"item"}
	case AttributeAtLeast:
		return []string{"attribute", "value"}
	case ResourceAtLeast:
		return []string{"resource", "value"}
	case InCombat, Mounted, HeadShot:
		return nil
	}
	return []string{"params"}
}

// Custom declares an action or condition that the game implements in Go.
type Custom struct {
	Name string
	// Numbers and Texts name the parameters that content may give it.
	Numbers, Texts []string
}

// Param is a named number or text.
type Param struct {
	Name   string
	Number float64
	Text   string
}

// Params are the arguments of a custom action or condition, or a definition's values
// of the game's own keys.
type Params []Param

// Number returns a parameter, or zero if it was not given.
func (p Params) Number(name string) float64 { return p.find(name).Number }

// Text returns a parameter, or nothing if it was not given.
func (p Params) Text(name string) string { return p.find(name).Text }

func (p Params) find(name string) Param {
	for _, param := range p {
		if param.Name == name {
			return param
		}
	}
	return Param{}
}
