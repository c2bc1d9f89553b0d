package content

// Each type in this file is a word from a fixed list, which its Choices method
// returns. An empty word is the first of the list, except where noted.

// Flag is a state that a character is in while any of its buffs says so.
type Flag string

// The flags. Frozen, Stunned and Mesmerised incapacitate. Immortal characters
// take no damage, and Teleporting ones start no casts. Silenced ones cast nothing of
// a magic type, and Rooted ones can turn and cast but not move.
const (
	Frozen      Flag = "frozen"
	Stunned     Flag = "stunned"
	Mesmerised  Flag = "mesmerised"
	Immortal    Flag = "immortal"
	Teleporting Flag = "teleporting"
	Silenced    Flag = "silenced"
	Rooted      Flag = "rooted"
)

// Choices returns every flag.
func (Flag) Choices() []Flag {
	return []Flag{Frozen, Stunned, Mesmerised, Immortal, Teleporting, Silenced, Rooted}
}

// Slot is where an item is worn: one of the constants, or an [EquipmentSlot]. An
// empty Slot is nowhere.
type Slot string

// The slots.
const (
	Head      Slot = "head"
	Chest     Slot = "chest"
	Shoulders Slot = "shoulders"
	Hands     Slot = "hands"
	Legs      Slot = "legs"
	Feet      Slot = "feet"
	Back      Slot = "back"
	Primary   Slot = "primary"
	Secondary Slot = "secondary"
	Accessory Slot = "accessory"
)

// Choices returns the kit's own slots, in the order in which they are numbered.
func (Slot) Choices() []Slot {
	return []Slot{Head, Chest, Shoulders, Hands, Legs, Feet, Back, Primary, Secondary, Accessory}
}

// AbilityType says which speed shortens a cast, and where the caster must be.
// Physical casts use attack speed, and the others cast speed. An aerial cast
// holds the caster at its height.
type AbilityType string

// The types of ability.
const (
	Magic            AbilityType = "magic"
	MagicGrounded    AbilityType = "magic_grounded"
	MagicAerial      AbilityType = "magic_aerial"
	Physical         AbilityType = "physical"
	PhysicalGrounded AbilityType = "physical_grounded"
	PhysicalAerial   AbilityType = "physical_aerial"
	Block            AbilityType = "block"
	Roll             AbilityType = "roll"
)

// Choices returns every type of ability.
func (AbilityType) Choices() []AbilityType {
	return []AbilityType{Magic, MagicGrounded, MagicAerial, Physical, PhysicalGrounded, PhysicalAerial, Block, Roll}
}

// Variant says how the button drives a cast.
type Variant string

const (
	// Timed fires when the cast time is up, which may be at once.
	Timed Variant = "timed"
	// Charged fires when it is released after the cast time.
	Charged Variant = "charged"
	// Channelled fires and pays on every tick that it is held, for the cast time.
	Channelled Variant = "channelled"
)

// Choices returns every variant.
func (Variant) Choices() []Variant { return []Variant{Timed, Charged, Channelled} }

// TargetKind says what a cast locks on to. An empty one is nothing.
type TargetKind string

const (
	// EnemyTarget is the selected character, who must be a living enemy.
	EnemyTarget TargetKind = "enemy"
	// AllyTarget is a living ally, or the caster if nobody is selected.
	AllyTarget TargetKind = "ally"
	// AnyTarget is any living character, or the caster if nobody is selected.
	AnyTarget TargetKind = "any"
	// DeadAllyTarget is an ally who can be revived.
	DeadAllyTarget TargetKind = "dead_ally"
	// GroundTarget is a point of the ground, which bodies do not intercept.
	GroundTarget TargetKind = "ground"
)

// Choices returns everything that a cast can lock on to.
func (TargetKind) Choices() []TargetKind {
	return []TargetKind{EnemyTarget, AllyTarget, AnyTarget, DeadAllyTarget, GroundTarget}
}

// SpawnMode says where an object or shot starts, and which way it heads.
type SpawnMode string

const (
	// Self makes nothing, and runs the hit actions on the caster.
	Self SpawnMode = "self"
	// AtFeet starts on the ground under the caster, heading level.
	AtFeet SpawnMode = "feet"
	// AimedPoint starts at the first thing along the aim, or at the target.
	AimedPoint SpawnMode = "aimed_point"
	// Ahead starts just in front of the caster's middle, heading level.
	Ahead SpawnMode = "ahead"
	// Eye starts at the eye, along the aim.
	Eye SpawnMode = "eye"
	// Muzzle starts at the weapon, heading level.
	Muzzle SpawnMode = "muzzle"
	// MuzzleAimed starts at the weapon, along the aim.
	MuzzleAimed SpawnMode = "muzzle_aimed"
)

// Choices returns every spawn mode.
func (SpawnMode) Choices() []SpawnMode {
	return []SpawnMode{Self, AtFeet, AimedPoint, Ahead, Eye, Muzzle, MuzzleAimed}
}

// ShapeKind is the form of a [Shape].
type ShapeKind string

// The forms of shape.
const (
	Ray     ShapeKind = "ray"
	Sphere  ShapeKind = "sphere"
	Capsule ShapeKind = "capsule"
	Box     ShapeKind = "box"
)

// Choices returns every form of shape.
func (ShapeKind) Choices() []ShapeKind { return []ShapeKind{Ray, Sphere, Capsule, Box} }

// Affects picks characters by their side. Allies share a team, or are a player
// and its pet.
type Affects string

// The sides. An area that affects Allies or Everyone reaches the caster too.
const (
	Enemies  Affects = "enemies"
	Allies   Affects = "allies"
	Everyone Affects = "everyone"
)

// Choices returns every side.
func (Affects) Choices() []Affects { return []Affects{Enemies, Allies, Everyone} }

// Party says whom an action or condition is about.
type Party string

const (
	// Target is whoever was struck, or bears the buff, or uses the item. In an
	// ability's own conditions and pre-spawn actions it is the caster.
	Target Party = "target"
	// Caster is whoever cast the ability or applied the buff.
	Caster Party = "caster"
	// Selected is the target that the cast has locked, or else the caster's selected one.
	Selected Party = "selected"
)

// Choices returns every party.
func (Party) Choices() []Party { return []Party{Target, Caster, Selected} }

// DispelKind says which buffs a dispel may pick.
type DispelKind string

// What a dispel may pick.
const (
	AnyBuffs DispelKind = "both"
	Benefits DispelKind = "buffs"
	Debuffs  DispelKind = "debuffs"
)

// Choices returns everything that a dispel may pick.
func (DispelKind) Choices() []DispelKind { return []DispelKind{AnyBuffs, Benefits, Debuffs} }
