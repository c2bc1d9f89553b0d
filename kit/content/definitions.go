package content

import (
	"time"

	"github.com/foretick/foretick/dmath"
)

// Definitions is a game's content as its author wrote it, in any order.
type Definitions struct {
	// Attributes adds to the [StandardAttributes], or replaces them by name.
	Attributes  []Attribute
	DamageTypes []DamageType
	Buffs       []Buff
	Items       []Item
	Abilities   []Ability
	Modules     []Module
	Creatures   []Creature
	DropTables  []DropTable
	// EquipmentSlots adds to the kit's own ten.
	EquipmentSlots []EquipmentSlot

	// CustomActions and CustomConditions declare what the game implements in Go.
	CustomActions, CustomConditions []Custom
	// CustomKeys declare what the game adds to items, creatures and abilities.
	CustomKeys []CustomKey
}

// Attribute is a whole number that every character has. Its value is its base,
// plus its formulas, plus the bonuses of items, buffs and the like.
type Attribute struct {
	Name string
	// Initial is the base, unless a creature says otherwise.
	Initial int
	// Min and Max bound the value if Clamp is set.
	Min, Max int
	Clamp    bool
	// Percentage says that the value reads as a percentage.
	Percentage bool
	// Resource makes the value the maximum of something that is spent.
	Resource bool
	// Regeneration is how much of a resource returns in 5 seconds.
	Regeneration float64
	Formulas     []Formula
}

// Formula adds the final value of another attribute.
type Formula struct {
	Attribute string
	// Percent takes only a share, truncated toward zero. Zero takes all of it.
	Percent int
}

// DamageType is a sort of damage, such as fire.
type DamageType struct {
	Name string
	// Resistance names the attribute that is subtracted from each hit, if any.
	Resistance string
}

// Buff is a passing effect on a character. Its effects are multiplied by its
// strength, which is the number of its stacks.
type Buff struct {
	Name string
	// Duration is how long each stack lasts.
	Duration time.Duration
	// Interval is the time between pulses. Zero is no pulses.
	Interval time.Duration
	// Stacks is the most that the strength can reach. Zero is 1.
	Stacks int
	// Permanent buffs do not expire, and survive death and dispels.
	Permanent bool
	Debuff    bool
	// Hidden buffs are never sent to other players.
	Hidden bool

	Bonuses []Bonus
	// Ramps are bonuses that grow by their amount on each pulse.
	Ramps []Bonus
	Flags []Flag
	// Shield is the damage that each application absorbs. The buff ends when its
	// shield is used up.
	Shield float64
	// Changes happen on each pulse, and then the Pulse actions.
	Changes []Change
	Pulse   []Action
}

// Bonus adds to an attribute.
type Bonus struct {
	Attribute string
	Amount    int
}

// Change adds to a resource, or takes from it. A change to health is healing or
// damage, of DamageType if that is set.
type Change struct {
	Resource   string
	Amount     float64
	DamageType string
}

// Item is something to wear, to use up or merely to carry.
type Item struct {
	Name string
	// Slot is where it is worn, if it can be.
	Slot  Slot
	Lines []Line
	// Stack is how many charges share a place in the inventory. Zero is 1.
	Stack int
	// Use makes the item a consumable.
	Use *Use
	// Custom holds its values of the game's own keys. See [CustomKey].
	Custom Params
}

// Line is a bonus of a worn item. The item's seed picks its amount.
type Line struct {
	Attribute string
	Min, Max  int
}

// Use is what a consumable does to the player who uses it.
type Use struct {
	Time, Cooldown time.Duration
	// Charges is how many each use takes. Zero is 1.
	Charges int
	Actions []Action
}

// Ability is something that a character can cast. What a cast makes depends on
// Spawn and Reach: an effect on the caster, an instant shot, or an object.
type Ability struct {
	Name               string
	Type               AbilityType
	Variant            Variant
	CastTime, Cooldown time.Duration
	Costs              []Cost
	Conditions         []Condition
	// NeedsTarget refuses a cast without a selected target, and aims at it.
	NeedsTarget bool
	// Target, if set, is what a cast locks on to when it starts. That must be within
	// Range and in sight both then and when it fires. With no Spawn, the hit actions
	// run on it.
	Target TargetKind
	// Range is the furthest that the Target can be. With no Target it only says how
	// near a monster comes before it casts.
	Range float64
	// GlobalCooldown, if set, is a wait that starts with the cast, and holds back
	// every ability that has one.
	GlobalCooldown time.Duration
	// CancelOnMove refuses or cancels a cast while the caster walks or jumps.
	CancelOnMove bool
	// ModuleSlots is how many modules it takes, up to [MaxModules].
	ModuleSlots int

	Spawn SpawnMode
	Shape Shape
	// Reach, if positive, sweeps the shape that far on the tick of the cast, and
	// makes no object. Use it for rays, beams and melee. With [AimedPoint] it is
	// instead the furthest that the point can be.
	Reach float64
	// Speed and Lifetime are those of an object. No lifetime is an unlimited one.
	Speed    float64
	Lifetime time.Duration
	// Hits is how many bodies or walls end it. Zero is 1.
	Hits int
	// HeadShot multiplies the damage that its hit actions deal to one whose head it has
	// struck. Zero is 1.
	HeadShot float64
	// Affects says whom it hits. It passes through the rest. With no Spawn, one that
	// is set applies to the selected character, and to areas that do not say.
	Affects Affects
	On      Triggers
	// TickInterval is the time between runs of On.Tick. Zero is every tick.
	TickInterval time.Duration

	// Mount names a buff that the cast grants until dismounting or death.
	Mount string
	// Pet is a creature that the cast summons.
	Pet *Pet
	// Custom holds its values of the game's own keys. See [CustomKey].
	Custom Params
}

// Triggers holds the actions of an ability or a module, by when they run.
type Triggers struct {
	// PreSpawn runs once for a cast, on the caster, before anything is made.
	PreSpawn []Action
	// Spawn runs for each object or shot that the cast itself makes.
	Spawn []Action
	// Tick runs on each tick of an object's life.
	Tick []Action
	// Hit runs for each body or wall that is struck.
	Hit []Action
	// Destroy runs once, where the object or shot ends.
	Destroy []Action
	// Arrive runs where the cast's dash, charge, leap or blink ends. Its target is
	// the one that the cast locked, if that is at hand.
	Arrive []Action
}

// Cost is what a cast takes from a resource.
type Cost struct {
	Resource string
	Amount   float64
}

// Shape is what an object or shot strikes with. The zero Shape is a ray.
type Shape struct {
	Kind ShapeKind
	// Radius is that of a sphere or a capsule.
	Radius float64
	// Length is that of a capsule, which lies along the heading, between the
	// centres of its ends.
	Length float64
	// Size is the width, height and depth of a box.
	Size dmath.Vec3
}

// Pet is a creature that a player summons.
type Pet struct {
	Creature string
	// Box is the size of the space around the caster in which it appears.
	Box dmath.Vec3
}

// Module changes the ability that it is attached to. Its numbers are added to the
// ability's and may be negative, and its actions run after the ability's.
type Module struct {
	Name                         string
	CastTime, Cooldown, Lifetime time.Duration
	Speed                        float64
	Costs                        []Cost
	// Type, if set, replaces the ability's. Only one module of an ability may.
	Type AbilityType
	// Blood moves the sum of the costs to health.
	Blood bool
	On    Triggers
}

// Creature is what a new character starts as, be it a player, monster or pet.
type Creature struct {
	Name string
	// Team makes allies of those who share it. Zero is no team.
	Team int
	// Bases replaces the initial values of attributes.
	Bases []Base
	// Bonuses are held for life.
	Bonuses []Bonus
	// Without names resources that it lacks. Without health it cannot be hurt.
	Without   []string
	Abilities []Known
	Buffs     []string
	// Equipment names the items that it wears.
	Equipment []string
	Inventory []Stack
	// Capacity is the number of places in its inventory. Zero is 20.
	Capacity int
	// Sight is how near an enemy must come for a monster or pet to attack it. With
	// none it only fights back.
	Sight float64

	// Radius and Height size its body, and Speed is that at which it runs. Zero leaves
	// each to the kit's measures of movement.
	Radius, Height, Speed float64
	// Head is the radius of a hitbox at the top of its body. With none it takes no head shots.
	Head float64
	// Solid characters cannot walk through each other.
	Solid bool
	// Brain makes a monster or pet find paths, weigh threat and keep to a home.
	Brain *Brain
	// Drops names the drop tables that are rolled when it dies as a monster.
	Drops []string
	// Custom holds its values of the game's own keys. See [CustomKey].
	Custom Params
}

// Brain says how a monster behaves outside a fight, and when it gives one up.
type Brain struct {
	// Leash is how far from where a fight began it follows a foe. Zero is 40.
	Leash float64
	// Wander is how far from home it strolls. With none it stands.
	Wander float64
	// Respawn is how long it stays dead. Zero is for ever.
	Respawn time.Duration
}

// Base is the value of an attribute before formulas and bonuses.
type Base struct {
	Attribute string
	Value     int
}

// Known is an ability with the modules that are attached to it.
type Known struct {
	Ability string
	Modules []string
}

// Stack is some of an item.
type Stack struct {
	Item string
	// Count is the number of charges. Zero is 1.
	Count int
}

// The attributes that the kit itself reads.
const (
	Health  = "health"
	Mana    = "mana"
	Stamina = "stamina"

	RunSpeed    = "run_speed"
	SprintSpeed = "sprint_speed"
	JumpSpeed   = "jump_speed"
	Gravity     = "gravity"

	AttackSpeed       = "attack_speed"
	CastSpeed         = "cast_speed"
	CooldownReduction = "cooldown_reduction"
)

// StandardAttributes returns the attributes that all content has, unless it
// defines its own with the same names.
func StandardAttributes() []Attribute {
	attributes := []Attribute{
		{Name: Health, Initial: 100, Resource: true},
		{Name: Mana, Initial: 100, Resource: true, Regeneration: 1},
		{Name: Stamina, Initial: 100, Resource: true, Regeneration: 20},
	}
	for _, name := range []string{RunSpeed, SprintSpeed, JumpSpeed, Gravity, AttackSpeed, CastSpeed, CooldownReduction} {
		attributes = append(attributes, Attribute{Name: name, Initial: 100, Percentage: true, Clamp: true, Max: 1000})
	}
	return attributes
}

// The limits of content.
const (
	// MaxResources counts health, mana and stamina too.
	MaxResources = 6
	// MaxModules is the most modules that one ability can have.
	MaxModules = 4
	// MaxCapacity is the most places that an inventory can have.
	MaxCapacity = 1024
	// MaxNumber bounds, on both sides of zero, each number that has no tighter limit.
	MaxNumber = 1_000_000_000

	maxDefinitions = 4095  // in a section
	maxSlots       = 64    // in which items are worn
	maxStacks      = 255   // of a buff
	maxCharges     = 65535 // in a stack of items
	maxEntries     = 100   // in a list inside a definition
	maxDuration    = 30 * 24 * time.Hour
)
