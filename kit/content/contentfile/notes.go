package contentfile

// note is what a field's type does not say about its key.
type note struct {
	description string
	// required keys must be given, unless the key named by unless is true.
	required bool
	unless   string
	// zero is what leaving a number out means, where a written 0 would read as
	// something else and is therefore refused.
	zero string
}

func optional(description string) note { return note{description: description} }
func required(description string) note { return note{description: description, required: true} }

func nonzero(description, absent string) note {
	return note{description: description + " Leave it out for " + absent + ".", zero: absent}
}

// notes returns the note of each field, by its name in Go.
func notes() map[string]note {
	name := required("The name by which other definitions, saved characters and Go code refer to it.")
	return map[string]note{
		"Definitions.Attributes":       optional("A whole number that every character has. One with a standard name changes only the keys that it gives."),
		"Definitions.DamageTypes":      optional("A sort of damage, such as fire."),
		"Definitions.Buffs":            optional("A passing effect on a character, multiplied by its number of stacks."),
		"Definitions.Items":            optional("Something to wear, use up or carry."),
		"Definitions.Abilities":        optional("Something that a character can cast."),
		"Definitions.Modules":          optional("A change to the ability that it is attached to."),
		"Definitions.Creatures":        optional("What a new player, monster or pet starts as."),
		"Definitions.CustomActions":    optional("An action that the game implements in Go."),
		"Definitions.CustomConditions": optional("A condition that the game implements in Go."),

		"Attribute.Name":         name,
		"Attribute.Initial":      optional("The base value, unless a creature has its own."),
		"Attribute.Min":          optional("The lowest final value. Needs clamp."),
		"Attribute.Max":          optional("The highest final value. Needs clamp."),
		"Attribute.Clamp":        optional("Keeps the final value between min and max."),
		"Attribute.Percentage":   optional("The value reads as a percentage."),
		"Attribute.Resource":     optional("The value is the maximum of something that is spent."),
		"Attribute.Regeneration": optional("How much of a resource returns in 5 seconds."),
		"Attribute.Formulas":     optional("Other attributes that add to this one."),
		"Formula.Attribute":      required("The attribute whose final value is added."),
		"Formula.Percent":        nonzero("The share to add, truncated toward zero.", "all of it"),

		"DamageType.Name":       name,
		"DamageType.Resistance": optional("The victim's attribute that is subtracted from each hit."),

		"Buff.Name":         name,
		"Buff.Duration":     {description: "How long each stack lasts. Every buff needs it, or permanent = true.", required: true, unless: "permanent"},
		"Buff.Interval":     optional("The time between pulses."),
		"Buff.Stacks":       optional("The most stacks that it can reach. The default is 1."),
		"Buff.Permanent":    optional("It never expires, and survives death and dispels."),
		"Buff.Debuff":       optional("It is harmful, which matters to dispels."),
		"Buff.Hidden":       optional("Other players are never told of it."),
		"Buff.Bonuses":      optional("What each stack adds to attributes."),
		"Buff.Ramps":        optional("Bonuses that grow by this much on each pulse."),
		"Buff.Flags":        optional("The states that it puts its bearer in."),
		"Buff.Shield":       optional("The damage that each application absorbs. The buff ends when that is used up."),
		"Buff.Changes":      optional("What each pulse does to resources."),
		"Buff.Pulse":        optional("Actions that run on each pulse, after the changes."),
		"Change.Resource":   required("The resource to change. A change to health is healing or damage."),
		"Change.Amount":     required("What each stack adds, or takes if negative."),
		"Change.DamageType": optional("The type of a loss of health."),

		"Item.Name":      name,
		"Item.Slot":      optional("Where it is worn."),
		"Item.Lines":     optional("Its bonuses while worn. Each item's seed rolls them once."),
		"Item.Stack":     nonzero("How many charges share a place in the inventory.", "1"),
		"Item.Use":       optional("Makes it a consumable."),
		"Line.Attribute": required("The attribute that gets the bonus."),
		"Line.Min":       required("The lowest roll."),
		"Line.Max":       required("The highest roll."),
		"Use.Time":       optional("How long using it takes."),
		"Use.Cooldown":   optional("The wait before another of its kind can be used."),
		"Use.Charges":    nonzero("How many charges each use takes.", "1"),
		"Use.Actions":    optional("What it does to its user."),

		"Ability.Name":        name,
		"Ability.Type":        optional("Physical casts use attack_speed and the rest cast_speed. The suffix says where the caster must be. The default is magic."),
		"Ability.Variant":     optional("It fires when the cast time is up (timed, the default), on release after it (charged), or on every held tick of it (channelled)."),
		"Ability.CastTime":    optional("How long the cast, charge or channel takes."),
		"Ability.Cooldown":    optional("The wait before it can be cast again."),
		"Ability.Costs":       optional("What a cast takes from resources. A channel pays on every tick."),
		"Ability.Conditions":  optional("What must hold for a cast to start."),
		"Ability.NeedsTarget": optional("It needs a selected target, and aims at it."),
		"Ability.ModuleSlots": optional("How many modules it takes."),
		"Ability.Spawn":       optional("Where its shot or object starts. The default, self, makes none and runs the hit actions on the caster."),
		"Ability.Shape":       optional("What it strikes with. The default is a ray."),
		"Ability.Reach":       optional("Sweeps the shape this many metres at once, and makes no object. With aimed_point it is the furthest that the point can be."),
		"Ability.Speed":       optional("The object's speed in metres a second."),
		"Ability.Lifetime":    optional("How long the object lasts. None, or zero, is for ever."),
		"Ability.Hits":        nonzero("How many bodies or walls end it.", "1"),
		"Ability.Affects":     optional("Whom it hits. It passes through the rest. The default is enemies."),
		"Ability.On":          optional("Its actions, by when they run."),
		"Ability.Mount":       optional("A buff that the cast grants until dismounting or death."),
		"Ability.Pet":         optional("A creature that the cast summons."),
		"Triggers.PreSpawn":   optional("Runs once for a cast, on the caster, before anything is made."),
		"Triggers.Spawn":      optional("Runs for each object or shot that the cast makes."),
		"Triggers.Tick":       optional("Runs on each tick of an object's life."),
		"Triggers.Hit":        optional("Runs for each body or wall that is struck."),
		"Triggers.Destroy":    optional("Runs once, where the object or shot ends."),
		"Shape.Kind":          optional("Its form. The default is ray."),
		"Shape.Radius":        optional("The radius of a sphere or capsule, in metres."),
		"Shape.Length":        optional("The distance between the centres of a capsule's ends, along the heading."),
		"Shape.Size":          optional("The width, height and depth of a box."),
		"Pet.Creature":        required("The creature to summon."),
		"Pet.Box":             optional("The size of the space around the caster in which it appears."),

		"Module.Name":     name,
		"Module.CastTime": optional("Added to the cast time. It may be negative."),
		"Module.Cooldown": optional("Added to the cooldown. It may be negative."),
		"Module.Lifetime": optional("Added to the lifetime. It may be negative."),
		"Module.Speed":    optional("Added to the speed. It may be negative."),
		"Module.Costs":    optional("Added to the costs. They may be negative."),
		"Module.Type":     optional("Replaces the ability's type. Only one module of an ability may."),
		"Module.Blood":    optional("Moves the sum of the costs to health."),
		"Module.On":       optional("Actions that run after the ability's own."),

		"Creature.Name":      name,
		"Creature.Team":      optional("Those who share a team are allies. Zero, the default, is no team."),
		"Creature.Bases":     optional("Replaces the initial values of attributes."),
		"Creature.Bonuses":   optional("Bonuses that it holds for life."),
		"Creature.Without":   optional("The resources that it lacks. Without health it cannot be hurt."),
		"Creature.Abilities": optional("The abilities that it knows, each a name or a table."),
		"Creature.Buffs":     optional("The buffs that it starts with."),
		"Creature.Equipment": optional("The items that it wears."),
		"Creature.Inventory": optional("The items that it carries, each a name or a table."),
		"Creature.Capacity":  nonzero("The number of places in its inventory.", "20"),
		"Creature.Sight":     optional("How near an enemy must come for a monster or pet to attack. With none it only fights back."),
		"Known.Ability":      required("The ability."),
		"Known.Modules":      optional("The modules attached to it."),
		"Stack.Item":         required("The item."),
		"Stack.Count":        nonzero("The number of charges.", "1"),

		"Action.Do":         required("What happens: one of the kit's actions, or a custom_action."),
		"Action.To":         optional("Whom it is done to. The default, target, is whoever was struck, bears the buff or uses the item."),
		"Action.If":         optional("Conditions that must all hold."),
		"Action.Chance":     nonzero("The probability that it happens, above 0 and up to 1.", "always"),
		"Action.Amount":     optional("The damage, healing, change or level speed of a push."),
		"Action.Spread":     optional("A random part of this is added to the amount."),
		"Action.Scaling":    optional("Multiples of the caster's attributes that are added to the amount."),
		"Action.DamageType": optional("The type of the damage. Untyped damage meets no resistance."),
		"Action.Resource":   optional("The resource to change."),
		"Action.Buff":       optional("The buff to apply or remove."),
		"Action.Dispel":     optional("What a dispel may pick. The default is both."),
		"Action.Count":      nonzero("The number of stacks, buffs, hits, objects or targets.", "1, or for everyone in an area"),
		"Action.Cone":       optional("The full angle within which objects scatter, in degrees."),
		"Action.Lift":       optional("The upward speed of a push."),
		"Action.Radius":     optional("The radius of an area, in metres."),
		"Action.Affects":    optional("Whom an area reaches. The default is enemies."),
		"Action.Actions":    optional("What an area does to each character in it."),
		"Action.Params":     optional("The arguments of a custom action."),

		"Condition.Is":        required("The question: one of the kit's conditions, or a custom_condition."),
		"Condition.Of":        optional("Whom it is about. The default is target, which in an ability's own conditions is the caster."),
		"Condition.Not":       optional("Turns the answer round."),
		"Condition.Attribute": optional("The attribute to compare."),
		"Condition.Resource":  optional("The resource to compare."),
		"Condition.Buff":      optional("The buff to look for."),
		"Condition.Item":      optional("The item that must be worn."),
		"Condition.Flag":      optional("The flag to look for."),
		"Condition.Value":     optional("The least number of stacks, value of the attribute, or percentage of the resource."),
		"Condition.Params":    optional("The arguments of a custom condition."),

		"Custom.Name":    name,
		"Custom.Numbers": optional("The names of its parameters that are numbers."),
		"Custom.Texts":   optional("The names of its parameters that are text."),
	}
}
