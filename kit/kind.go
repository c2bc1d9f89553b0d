package kit

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

// The names of the kinds that [Spawn] picks from, and of ability objects.
const (
	PlayerKind  = "player"
	MonsterKind = "monster"
	PetKind     = "pet"
	ObjectKind  = "ability object"
)

// The orders of the kit's controllers.
const (
	MovementOrder   = movement.Order
	BuffsOrder      = 85
	CooldownsOrder  = 90
	EquipmentOrder  = 93
	AttributesOrder = 95
	AbilitiesOrder  = 100
)

type statePointer[S any] interface {
	*S
	StateHolder
}

type inputPointer[I any] interface {
	*I
	kitInput() *Input
}

// Kinds declares players, monsters and pets with one state S, one input I, and the
// game's own controllers among the kit's. S is or embeds [State], and I [Input].
func Kinds[S wire.Coded[S], I wire.Coded[I], PS statePointer[S], PI inputPointer[I]](k *Kit, controllers ...foretick.Controller[S, I]) foretick.Group {
	var group foretick.Group
	for _, name := range []string{PlayerKind, MonsterKind, PetKind} {
		kind := Kind[S, I, PS, PI](k, name)
		kind.Controllers = append(kind.Controllers, controllers...)
		group = append(group, kind)
	}
	return group
}

// Kind returns one kind of character, for a game to adjust before it declares it.
// A [MonsterKind] is seen from 50 m, and any other from 100 m.
func Kind[S wire.Coded[S], I wire.Coded[I], PS statePointer[S], PI inputPointer[I]](k *Kit, name string) foretick.Kind[S, I] {
	kind := foretick.Kind[S, I]{
		Name:        name,
		Controllers: controllers[S, I, PS, PI](),
		Range:       100,
		Hysteresis:  0.1,
		Ranked:      true,
		Culled:      true,
		Pose:        func(state *S, _ foretick.Time) foretick.Pose { return PS(state).KitState().Motion.Pose() },
		Hitboxes: func(dst []collide.Shape, state *S) []collide.Shape {
			return k.hitboxes(dst, PS(state).KitState())
		},
		HitboxNames: []string{BodyHitbox, HeadHitbox},
		Sanitize:    func(input *I) { PI(input).kitInput().Sanitize() },
		// A charge outlasts missing input, since nobody has said that it was released.
		Neutral: func(input *I) {
			last := *PI(input).kitInput()
			*input = *new(I)
			*PI(input).kitInput() = Input{Input: movement.Input{Aim: last.Aim}, Held: last.Held, Target: last.Target}
		},
		OnRemove: func(s foretick.Step, state *S) { Of(s.World, s.Entity(), PS(state)).tearDown() },
		OnTeam:   func(s foretick.Step, state *S, _ foretick.Team) { Of(s.World, s.Entity(), PS(state)).changeSides() },
	}
	kind.Label = labelWithin
	if _, bare := any((*S)(nil)).(*State); bare {
		kind.Label = label
	}
	switch name {
	case MonsterKind:
		kind.Range, kind.Hysteresis = 50, 0.15
		k.spawnMonster = spawnZero[S, PS]
	case PetKind:
		k.spawnPet = spawnZero[S, PS]
	}
	return kind
}

// turn is a character's step.
type turn struct {
	Character
	step foretick.Step
	in   *Input
	// aside leads from where the character is to where it casts from.
	aside dmath.Vec3
}

func controllers[S, I any, PS statePointer[S], PI inputPointer[I]]() []foretick.Controller[S, I] {
	run := func(phase func(turn)) foretick.StepFunc[S, I] {
		return func(s foretick.Step, state *S, input *I) {
			phase(turn{Character: Of(s.World, s.Entity(), PS(state)), step: s, in: PI(input).kitInput()})
		}
	}
	return []foretick.Controller[S, I]{
		{Name: "movement", Order: MovementOrder, Step: run(turn.move), Gather: run(turn.gather)},
		{Name: "buffs", Order: BuffsOrder, Step: run(turn.runBuffs)},
		{Name: "cooldowns", Order: CooldownsOrder, Step: run(turn.pruneCooldowns)},
		{Name: "equipment", Order: EquipmentOrder, Step: run(turn.changeEquipment)},
		{Name: "attributes", Order: AttributesOrder, Step: run(turn.recover), Late: run(turn.publish)},
		{Name: "abilities", Order: AbilitiesOrder, Step: run(turn.cast)},
	}
}
