package kit

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/kit/region"
)

// State is a character. Use it as it is, or embed it in a struct of your own. A
// game may change Motion, Team, Party and Guild, and changes the rest through a
// [Character].
//
//foretick:gen
type State struct {
	Motion   movement.State
	Creature content.Index
	// Team makes allies of those who share it. Zero is no team. While the entity is in a
	// [foretick.Team], the kit keeps that number here.
	Team uint8
	// Master is the character whose pet this is.
	Master foretick.EntityID
	// Dead is the server's mark. Rules ask [Character.Alive], which is predicted.
	Dead     bool
	InCombat bool
	// Mount is the ability that the character rides by, or zero.
	Mount      content.Index
	Casting    Casting
	Attributes []Attribute
	Buffs      []Buff
	Items      Belongings
	// Lacks has a bit for each resource that the character does not have.
	Lacks uint8
	// Size is that of a creature that has its own, or zero.
	Size Size `foretick:"added"`
	// Head is the radius of its head, or zero if it takes no head shots.
	Head float64 `foretick:"added,blend=none"`

	// Gauges stands in for Resources on other players' machines.
	Gauges    [content.MaxResources]Gauge `foretick:"observers"`
	Resources [content.MaxResources]Pool  `foretick:"owner"`

	Ledger        []LedgerEntry     `foretick:"owner"`
	Abilities     []Known           `foretick:"owner"`
	Cooldowns     []Cooldown        `foretick:"owner"`
	ItemCooldowns []Cooldown        `foretick:"owner"`
	CombatEnds    foretick.Tick     `foretick:"owner"`
	Pet           foretick.EntityID `foretick:"owner"`
	Region        region.State      `foretick:"owner"`
	// GlobalCooldown holds back the abilities that have one. It is zero while none runs.
	GlobalCooldown Cooldown `foretick:"owner,added"`
	queued         press    `foretick:"owner,added"`
	rush           rush     `foretick:"owner,added"`
	// favoured tells its client of [Config.FavourShooter].
	favoured bool `foretick:"owner,added"`

	// Party and Guild are ids of the game's own, or zero. See [Interest].
	Party, Guild uint64 `foretick:"server"`

	backstage backstage `foretick:"server"`
}

// backstage is what only the server knows of a character.
type backstage struct {
	// gaugeWait is the number of ticks until Gauges may change again.
	gaugeWait foretick.Ticks
	// trickles holds the fractions of damage and of healing still to be reported.
	trickles [2]float64
	// attackers and healers have had a hand in the present combat.
	attackers, healers []member
	mind               mind
	// target is the one that it has selected.
	target foretick.EntityID
	// hunters are the monsters that have had threat from it in the present combat.
	hunters []member `foretick:"added"`
	// ring holds the monsters that have taken a place round it.
	ring [ringPlaces]foretick.EntityID `foretick:"added"`
	// courses holds the courses that its player may still believe it to be on.
	courses []course `foretick:"added"`
}

// Size is the radius and the standing height of a body.
type Size struct {
	Radius, Height float64 `foretick:"blend=none"`
}

// member is an entry of a set of entities.
type member struct{ ID foretick.EntityID }

// Key orders a list.
func (m member) Key() foretick.EntityID { return m.ID }

// Casting is the ability or consumable that a character is busy with. While both
// are zero the other fields mean nothing.
type Casting struct {
	Ability, Item content.Index
	Start         foretick.Tick
	Length        foretick.Ticks
	// Stack is the id of the consumable, which is locked meanwhile.
	Stack uint32 `foretick:"owner"`
	// Target is the character that the cast has locked, and Point the place on the ground.
	Target foretick.EntityID `foretick:"added"`
	Point  dmath.Vec3        `foretick:"added,step=0.01,blend=none"`
}

// Input is what a character asks to do in one tick. Use it as it is, or embed it.
//
//foretick:gen
type Input struct {
	movement.Input
	// Ability is the one to start, and Consume the sort of item to start using.
	Ability content.Index `foretick:"once"`
	Consume content.Index `foretick:"once"`
	// Held keeps a charge or a channel going.
	Held      bool
	Interrupt bool `foretick:"once"`
	Dismount  bool `foretick:"once"`
	// Target is the selected one.
	Target foretick.EntityID
	// Point is where an ability that targets the ground is to go. If it is zero, that is
	// along the aim.
	Point dmath.Vec3 `foretick:"added,once,step=0.01"`
	// Door is the one to open or close. See [Character.NearestDoor].
	Door foretick.EntityID `foretick:"added,once"`
	// Equip and Unequip are ids of items.
	Equip   uint32 `foretick:"once"`
	Unequip uint32 `foretick:"once"`
	// PickUp is the [Loot] to take.
	PickUp foretick.EntityID `foretick:"added,once"`

	// feet is where a favoured character's client has it on a tick on which it may fire.
	feet dmath.Vec3 `foretick:"added,step=0.0009765625"`
}

// StateHolder is a pointer to a [State], or to a struct that embeds one.
type StateHolder interface{ KitState() *State }

// KitState returns s.
func (s *State) KitState() *State { return s }

func (in *Input) kitInput() *Input { return in }
