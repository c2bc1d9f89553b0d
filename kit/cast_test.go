package kit_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func costing(mana float64) []content.Cost {
	return []content.Cost{{Resource: content.Mana, Amount: mana}}
}

func dealing(amount float64) []content.Action {
	return []content.Action{{Do: content.Damage, Amount: amount}}
}

// onlyAbility returns content with one ability, named "it", and mana that does not
// come back.
func onlyAbility(a content.Ability) content.Definitions {
	a.Name = "it"
	return content.Definitions{
		Attributes: []content.Attribute{{Name: content.Mana, Initial: 100, Resource: true}},
		Abilities:  []content.Ability{a},
		Buffs: []content.Buff{
			{Name: "stun", Duration: time.Second, Flags: []content.Flag{content.Stunned}},
			{Name: "horse", Permanent: true, Bonuses: []content.Bonus{{Attribute: content.RunSpeed, Amount: 100}}},
		},
	}
}

// pressing presses "it" on some ticks, and holds it before tick held.
func pressing(held int, ticks ...int) func(*kittest.Scene, int, *kit.Input) {
	return func(s *kittest.Scene, tick int, in *kit.Input) {
		if in.Held = tick < held; slices.Contains(ticks, tick) {
			in.Ability = s.Ability("it")
		}
	}
}

// castTicks returns the ticks on which casts reached a stage.
func castTicks(s *kittest.Scene, stage kit.CastStage) (ticks []int) {
	for _, e := range kittest.Raised[kit.Cast](s) {
		if e.Value.Stage == stage {
			ticks = append(ticks, e.Tick)
		}
	}
	return ticks
}

func TestCasting(t *testing.T) {
	const third = time.Second / 3 // 10 ticks
	timed := content.Ability{CastTime: third, Cooldown: third, Costs: costing(10)}
	with := func(change func(*content.Ability)) content.Ability {
		a := timed
		change(&a)
		return a
	}
	charged := with(func(a *content.Ability) { a.Variant = content.Charged })
	channel := with(func(a *content.Ability) { a.Variant, a.Costs = content.Channelled, costing(2) })
	base := func(name string, value int) func(*kittest.Scene) {
		return func(s *kittest.Scene) { s.Must(s.Hero().SetBase(name, value)) }
	}
	also := func(on int, change func(*kit.Input), presses ...int) func(*kittest.Scene, int, *kit.Input) {
		return func(s *kittest.Scene, tick int, in *kit.Input) {
			if pressing(0, presses...)(s, tick, in); tick == on {
				change(in)
			}
		}
	}
	jump := func(in *kit.Input) { in.Jump = true }

	for name, c := range map[string]struct {
		ability              content.Ability
		setup                func(*kittest.Scene)
		input                func(*kittest.Scene, int, *kit.Input)
		atFive               func(*kittest.Scene)
		completed, cancelled []int
		mana                 float64
	}{
		"an instant cast ends on its tick":       {ability: content.Ability{Costs: costing(10)}, input: pressing(0, 3, 4), completed: []int{3, 4}, mana: 80},
		"presses wait for the cast and cooldown": {ability: timed, input: pressing(0, 0, 5, 19, 20), completed: []int{10, 30}, mana: 80},
		"an unknown ability does nothing":        {ability: timed, setup: func(s *kittest.Scene) { s.Must(s.Hero().Forget("it")) }, input: pressing(0, 0), mana: 100},
		"an unaffordable one does nothing":       {ability: with(func(a *content.Ability) { a.Costs = costing(101) }), input: pressing(0, 0), mana: 100},
		"a failed condition does nothing":        {ability: with(func(a *content.Ability) { a.Conditions = []content.Condition{{Is: content.Mounted}} }), input: pressing(0, 0), mana: 100},
		"cast speed shortens magic":              {ability: timed, setup: base(content.CastSpeed, 150), input: pressing(0, 0), completed: []int{5}, mana: 90},
		"speed removes at most nine tenths":      {ability: timed, setup: base(content.CastSpeed, 900), input: pressing(0, 0), completed: []int{1}, mana: 90},
		"cast speed leaves physical casts alone": {ability: with(func(a *content.Ability) { a.Type = content.Physical }), setup: base(content.CastSpeed, 150), input: pressing(0, 0), completed: []int{10}, mana: 90},
		"attack speed shortens physical casts":   {ability: with(func(a *content.Ability) { a.Type = content.Physical }), setup: base(content.AttackSpeed, 150), input: pressing(0, 0), completed: []int{5}, mana: 90},
		"cooldown reduction shortens the wait":   {ability: timed, setup: base(content.CooldownReduction, 150), input: pressing(0, 0, 14, 15), completed: []int{10, 25}, mana: 80},
		"the length is fixed at the start":       {ability: timed, atFive: base(content.CastSpeed, 190), input: pressing(0, 0), completed: []int{10}, mana: 90},
		"an interrupt costs nothing":             {ability: timed, input: also(4, func(in *kit.Input) { in.Interrupt = true }, 0, 5), cancelled: []int{4}, completed: []int{15}, mana: 90},
		"moving does not cancel":                 {ability: timed, input: also(4, func(in *kit.Input) { in.Forward = 127 }, 0), completed: []int{10}, mana: 90},
		"a stun cancels and refuses":             {ability: timed, atFive: func(s *kittest.Scene) { s.Must(s.Hero().ApplyBuff("stun", 0)) }, input: pressing(0, 0, 12), cancelled: []int{6}, mana: 100},
		"payment is checked again at the end":    {ability: timed, atFive: func(s *kittest.Scene) { s.Must(s.Hero().ChangeResource(content.Mana, -95)) }, input: pressing(0, 0), cancelled: []int{10}, mana: 5},
		"a grounded cast is refused in the air":  {ability: with(func(a *content.Ability) { a.Type = content.MagicGrounded }), input: also(0, jump, 3), mana: 100},
		"an aerial cast needs and holds the air": {ability: with(func(a *content.Ability) { a.Type, a.CastTime = content.MagicAerial, 4*third }), input: also(1, jump, 0, 5), completed: []int{45}, mana: 90},
		"a charge fires on release":              {ability: charged, input: pressing(17, 0), completed: []int{17}, mana: 90},
		"an early release starts the cooldown":   {ability: charged, input: pressing(9, 0, 18), cancelled: []int{9}, mana: 100},
		"a charge held too long is cancelled":    {ability: charged, input: pressing(99, 0), cancelled: []int{40}, mana: 100},
		"a channel pays each tick and once more": {ability: channel, input: pressing(99, 0, 19), completed: []int{10}, mana: 78},
		"a release stops a channel":              {ability: channel, input: pressing(4, 0, 13), completed: []int{4}, mana: 92},
		"running dry stops a channel":            {ability: channel, setup: base(content.Mana, 7), input: pressing(99, 0), completed: []int{3}, mana: 1},
		"a cast that needs a target needs one":   {ability: with(func(a *content.Ability) { a.NeedsTarget = true }), input: pressing(0, 0), mana: 100},
	} {
		t.Run(name, func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				Content: onlyAbility(c.ability), Ticks: 50, Setup: c.setup, Input: c.input, Surprises: c.atFive != nil,
				After: func(s *kittest.Scene, tick int) {
					if tick == 5 && c.atFive != nil {
						c.atFive(s)
					}
				},
				Check: func(s *kittest.Scene) {
					s.Resource(s.Hero(), content.Mana, c.mana)
					if done, cut := castTicks(s, kit.Completed), castTicks(s, kit.Cancelled); !slices.Equal(done, c.completed) || !slices.Equal(cut, c.cancelled) {
						s.Errorf("completed on %v and cancelled on %v, want %v and %v", done, cut, c.completed, c.cancelled)
					}
				},
			})
		})
	}
}

func TestModulesAddToAnAbility(t *testing.T) {
	d := onlyAbility(content.Ability{ModuleSlots: 2, Costs: costing(30)})
	d.Modules = []content.Module{
		{Name: "slow", CastTime: time.Second / 3, Costs: []content.Cost{{Resource: content.Stamina, Amount: 20}}, Type: content.Physical},
		{Name: "blood", Blood: true, On: content.Triggers{PreSpawn: []content.Action{{Do: content.ApplyBuff, Buff: "horse"}}}},
	}
	kittest.Run(t, kittest.Case{
		Content: d, Ticks: 40, Input: pressing(0, 0, 20),
		Setup: func(s *kittest.Scene) {
			if err := s.Hero().Grant("it", "blood", "blood", "slow"); !errors.Is(err, kit.ErrNoModuleSlot) {
				s.Errorf("three modules in two slots: %v", err)
			}
			if err := s.Hero().Grant("it", "slow", "slow"); !errors.Is(err, kit.ErrTwoTypes) {
				s.Errorf("two types: %v", err)
			}
			s.Must(s.Hero().Grant("it", "slow", "blood"))
		},
		Check: func(s *kittest.Scene) {
			s.Resource(s.Hero(), content.Health, 50) // a second cast would have left none
			s.Resource(s.Hero(), content.Mana, 100)
			if stacks, _ := s.Hero().Buff("horse"); stacks != 1 || !slices.Equal(castTicks(s, kit.Completed), []int{10}) {
				s.Errorf("%d stacks, completed on %v", stacks, castTicks(s, kit.Completed))
			}
		},
	})
}

func TestATargetMustBeInRangeAndItsLossStillCosts(t *testing.T) {
	kittest.Run(t, kittest.Case{
		Content: onlyAbility(content.Ability{
			NeedsTarget: true, CastTime: time.Second / 3, Costs: costing(10), Spawn: content.Eye, Speed: 20, Lifetime: time.Second / 2,
			On: content.Triggers{Hit: dealing(7)},
		}),
		Others: []kit.SpawnOptions{kittest.Dummy(0, 11), kittest.Dummy(-6, 0)}, Ticks: 60,
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			if pressing(0, 0, 2, 30)(s, tick, in); tick < 35 {
				in.Target = s.OtherID(min(tick, 1))
			}
		},
		Check: func(s *kittest.Scene) {
			s.Resource(s.Hero(), content.Mana, 80)
			s.Resource(s.Other(0), content.Health, 100)
			s.Resource(s.Other(1), content.Health, 93)
		},
	})
}

func TestAConsumableLocksTheLowestStackAndIsUsedOnce(t *testing.T) {
	d := onlyAbility(content.Ability{})
	d.Items = []content.Item{{Name: "flask", Stack: 2, Use: &content.Use{
		Time: time.Second / 3, Cooldown: time.Second / 3,
		Actions: []content.Action{{Do: content.ChangeResource, Resource: content.Mana, Amount: -5}},
	}}}
	kittest.Run(t, kittest.Case{
		Content: d, Ticks: 40,
		Setup: func(s *kittest.Scene) {
			_, err := s.Hero().Give("flask", 3)
			s.Must(err)
		},
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			if tick <= 20 {
				in.Consume = s.Content.Items.Index("flask")
			}
		},
		After: func(s *kittest.Scene, tick int) {
			if tick == 5 && !errors.Is(s.Hero().Take(s.Hero().Items.Inventory[0].ID, 1), kit.ErrLocked) {
				s.Error("the stack in use was not locked")
			}
		},
		Check: func(s *kittest.Scene) {
			s.Resource(s.Hero(), content.Mana, 90)
			if left := s.Hero().Items.Inventory; len(left) != 1 || left[0].Place != 1 || !slices.Equal(castTicks(s, kit.Completed), []int{10, 30}) {
				s.Errorf("left %+v, completed on %v", left, castTicks(s, kit.Completed))
			}
		},
	})
}

func TestAMountLastsUntilDismountingOrDeath(t *testing.T) {
	speeds := map[int]int{9: 100, 10: 200, 15: 100, 30: 200, 36: 100}
	kittest.Run(t, kittest.Case{
		Content: onlyAbility(content.Ability{CastTime: time.Second / 3, Mount: "horse"}), Ticks: 40, Surprises: true,
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			pressing(0, 0, 20)(s, tick, in)
			in.Dismount = tick == 15
		},
		After: func(s *kittest.Scene, tick int) {
			hero := s.Hero()
			if want, ok := speeds[tick]; ok && (hero.Attribute(content.RunSpeed) != want || (hero.Mount != 0) != (want == 200)) {
				s.Errorf("tick %d: speed %d, mount %d", tick, hero.Attribute(content.RunSpeed), hero.Mount)
			}
			if tick == 35 {
				s.Must(hero.ChangeResource(content.Health, -100))
			}
		},
	})
}

func TestAPetFightsForItsMasterAndLeavesWithIt(t *testing.T) {
	d := onlyAbility(content.Ability{Pet: &content.Pet{Creature: "wolf", Box: dmath.Vec3{X: 4, Y: 2, Z: 4}}})
	d.Abilities = append(d.Abilities, content.Ability{Name: "bite", Spawn: content.Eye, Reach: 2, Cooldown: time.Second / 3, On: content.Triggers{Hit: dealing(60)}})
	d.Creatures = []content.Creature{{Name: "wolf", Sight: 15, Abilities: []content.Known{{Ability: "bite"}}}}
	kittest.Run(t, kittest.Case{
		Content: d, Others: []kit.SpawnOptions{kittest.Dummy(0, 6)}, Ticks: 120, Input: pressing(0, 0), Surprises: true,
		Check: func(s *kittest.Scene) {
			hero, first := s.Hero(), s.Hero().Pet
			if deaths := kittest.Raised[kit.Death](s); len(deaths) != 1 || deaths[0].Value.Killer != hero.ID {
				s.Errorf("deaths: %+v", deaths)
			}
			second, err := hero.Summon("wolf", dmath.Vec3{})
			s.Must(err)
			if first == 0 || s.World.Exists(first) || hero.Pet != second.ID || s.World.DriverOf(second.ID) != 0 {
				s.Errorf("pet %d was not replaced by a server-driven %d", first, second.ID)
			}
			s.World.Remove(hero.ID)
			for id := range foretick.All[*kit.State](s.World) {
				if id == second.ID {
					s.Error("the pet outlived its master")
				}
			}
		},
	})
}
