package kit_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func TestEachControllerSeesTheWorkOfThoseBefore(t *testing.T) {
	// The feat needs a stun to expire, a sword to be drawn and mana to regenerate,
	// all of which happen on tick 30.
	feat := content.Ability{
		Name: "feat", Costs: []content.Cost{{Resource: content.Mana, Amount: 10}},
		Conditions: []content.Condition{{Is: content.Wearing, Item: "sword"}},
	}
	plot{
		content: content.Definitions{
			Attributes: []content.Attribute{{Name: content.Mana, Initial: 100, Resource: true, Regeneration: 50}},
			Buffs:      []content.Buff{{Name: "stun", Duration: time.Second, Flags: []content.Flag{content.Stunned}}},
			Items:      []content.Item{{Name: "sword", Slot: content.Primary}},
			Abilities:  []content.Ability{feat, onSelf("faint", adding(content.Mana, -100), content.Action{Do: content.ApplyBuff, Buff: "stun"})},
		},
		setup: giving("sword"),
		press: map[int]string{0: "faint", 30: "feat"},
		input: func(_ *kittest.Scene, tick int, in *kit.Input) {
			if tick == 30 {
				in.Equip = 1
			}
			if tick > 0 {
				in.Forward = 127
			}
		},
		beats: beats{
			30: func(s *kittest.Scene) {
				expect(s, "casts", ticksOf[kit.Cast](s, nil), []int{0, 30})
				expect(s, "the way gone, since movement came before the stun's end", s.Hero().Motion.Position.Z, 0)
			},
			31: func(s *kittest.Scene) { expect(s, "the way gone", s.Hero().Motion.Position.Z, 4.0/30) },
		},
	}.run(t)
}

func TestDurationsRoundUpToWholeTicks(t *testing.T) {
	plot{
		content: content.Definitions{
			Buffs: []content.Buff{{Name: "blink", Duration: tickTime(2) + time.Millisecond, Interval: time.Nanosecond, Changes: changeOf(content.Mana, -1)}},
		},
		press: map[int]string{3: "blink"}, // and so across the wrap
		beats: beats{5: heroStacks("blink", 1), 6: together(heroStacks("blink", 0), heroHas(content.Mana, 97))},
	}.run(t)
}

func TestBuffsRunByAscendingID(t *testing.T) {
	first, second := "burn", "bleed"
	if content.IDOf(second) < content.IDOf(first) {
		first, second = second, first
	}
	var amounts []float64
	plot{
		content: content.Definitions{Buffs: []content.Buff{
			{Name: second, Duration: tickTime(4), Interval: tickTime(4), Changes: changeOf(content.Health, -2)},
			{Name: first, Duration: tickTime(3), Interval: tickTime(3), Changes: changeOf(content.Health, -1)},
		}},
		setup: func(s *kittest.Scene) {
			amounts = nil
			kit.Listen(s.World, kit.Listener{Damaged: func(e kit.Encounter) { amounts = append(amounts, e.Amount) }})
		},
		press: map[int]string{0: second, 1: first},
		beats: beats{4: func(s *kittest.Scene) { expect(s, "the pulses", amounts, []float64{1, 2}) }},
	}.run(t)
}

func TestAPredictedKillIsRewardedOnceAndOnTheServer(t *testing.T) {
	var onServer, onClient int
	plot{
		content: content.Definitions{Abilities: []content.Ability{{
			Name: "shot", Spawn: content.Eye, Reach: 10, On: content.Triggers{Hit: []content.Action{{Do: content.Damage, Amount: 500}}},
		}}},
		others: []kit.SpawnOptions{kittest.Dummy(0, 3)},
		setup: func(s *kittest.Scene) {
			onServer, onClient = 0, 0
			kit.Listen(s.World, kit.Listener{Killed: func(kit.Encounter) { onServer++ }})
			count := func(kit.Encounter) { onClient++ }
			kit.Listen(s.Player.Client.World(), kit.Listener{Killed: count, Damaged: count})
		},
		press: map[int]string{0: "shot"},
		beats: beats{20: func(s *kittest.Scene) {
			expect(s, "hooks on the server and on the client", []int{onServer, onClient}, []int{1, 0})
			expect(s, "deaths", ticksOf[kit.Death](s, nil), []int{0})
		}},
	}.run(t)
}

func TestAClientIsDeadAtZeroHealthBeforeTheServerSaysSo(t *testing.T) {
	plot{
		content: content.Definitions{Abilities: []content.Ability{onSelf("doom", adding(content.Health, -100)), onSelf("wave")}},
		press:   map[int]string{10: "doom", 11: "wave"},
		beats: beats{
			9: func(s *kittest.Scene) {
				if hero := asSent(s, s.Hero().ID); s.Predicting && (hero.Alive() || hero.Dead || hero.CanAct()) {
					s.Errorf("the client has alive %v and the dead mark %v, want neither", hero.Alive(), hero.Dead)
				}
			},
			20: func(s *kittest.Scene) { expect(s, "casts", ticksOf[kit.Cast](s, nil), []int{10}) },
		},
		surprises: true,
	}.run(t)
}

func TestHavingNoHealthIsNotDeath(t *testing.T) {
	kittest.Run(t, kittest.Case{
		Content: content.Definitions{
			Abilities: []content.Ability{onSelf("doom", adding(content.Health, -100))},
			Creatures: []content.Creature{{Name: "ghost", Without: []string{content.Health}, Abilities: []content.Known{{Ability: "doom"}}}},
		},
		Hero: "ghost", Ticks: 3,
		Input: func(s *kittest.Scene, _ int, in *kit.Input) { in.Ability = s.Ability("doom") },
		Check: func(s *kittest.Scene) {
			expect(s, "casts", ticksOf[kit.Cast](s, nil), []int{0, 1, 2})
			expect(s, "alive, marked dead, in combat", []bool{s.Hero().Alive(), s.Hero().Dead, s.Hero().InCombat}, []bool{true, false, false})
		},
	})
}

func TestOnlyThreeFlagsIncapacitate(t *testing.T) {
	for flag, want := range map[content.Flag]bool{
		content.Frozen: true, content.Stunned: true, content.Mesmerised: true, content.Immortal: false, content.Teleporting: false,
	} {
		t.Run(string(flag), plot{
			content: content.Definitions{Buffs: []content.Buff{{Name: "hex", Duration: time.Second, Flags: []content.Flag{flag}}}},
			press:   map[int]string{0: "hex"},
			input: func(_ *kittest.Scene, tick int, in *kit.Input) {
				if tick > 0 {
					in.Forward = 127
				}
			},
			beats: beats{9: func(s *kittest.Scene) {
				expect(s, "incapacitated", s.Hero().Incapacitated(), want)
				expect(s, "rooted", s.Hero().Motion.Position.Z == 0, want)
			}},
		}.run)
	}
}
