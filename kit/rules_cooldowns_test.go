package kit_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func spamming(name string) func(*kittest.Scene, int, *kit.Input) {
	return func(s *kittest.Scene, _ int, in *kit.Input) { in.Ability = s.Ability(name) }
}

func castsOn(want ...int) func(*kittest.Scene) {
	return func(s *kittest.Scene) { expect(s, "casts", ticksOf[kit.Cast](s, nil), want) }
}

func TestACooldownIsReadyExactlyAtItsLength(t *testing.T) {
	plot{
		content: content.Definitions{Abilities: []content.Ability{{Name: "kick", Cooldown: tickTime(10)}}},
		input:   spamming("kick"),
		beats: beats{
			23: func(s *kittest.Scene) {
				remaining, length := s.Hero().Cooldown("kick")
				expect(s, "the ticks remaining, and in all", []int{int(s.World.Ticks(remaining)), int(s.World.Ticks(length))}, []int{7, 10})
				expect(s, "cooldowns kept", len(s.Hero().Cooldowns), 1)
			},
			30: castsOn(0, 10, 20, 30),
		},
	}.run(t)
}

func TestEachAbilityAndConsumableHasItsOwnCooldown(t *testing.T) {
	use := &content.Use{Cooldown: tickTime(10)}
	drinks := map[int]string{2: "ale", 3: "tea", 4: "ale", 11: "ale", 12: "ale"}
	plot{
		content: content.Definitions{
			Abilities: []content.Ability{{Name: "kick", Cooldown: time.Minute}, {Name: "punch", Cooldown: time.Minute}},
			Items:     []content.Item{{Name: "ale", Use: use}, {Name: "tea", Use: use}},
		},
		setup: giving("ale", "ale", "ale", "tea"), // a stack each, which share a cooldown
		press: map[int]string{0: "kick", 1: "punch", 5: "kick"},
		input: func(s *kittest.Scene, tick int, in *kit.Input) { in.Consume = s.Content.Items.Index(drinks[tick]) },
		beats: beats{15: castsOn(0, 1, 2, 3, 12)},
	}.run(t)
}

func TestACooldownRunsOnThroughDeath(t *testing.T) {
	plot{
		content: content.Definitions{Abilities: []content.Ability{{Name: "kick", Cooldown: tickTime(40)}}},
		input:   spamming("kick"),
		beats: beats{
			1:  killHero,
			20: func(s *kittest.Scene) { s.Hero().Revive(0, 1) },
			45: castsOn(0, 40),
		},
		surprises: true,
	}.run(t)
}

func TestACooldownOfZeroOrLessIsNone(t *testing.T) {
	for _, cut := range []time.Duration{time.Second, time.Hour} {
		t.Run(cut.String(), plot{
			content: content.Definitions{
				Abilities: []content.Ability{{Name: "kick", Cooldown: time.Second, ModuleSlots: 1}},
				Modules:   []content.Module{{Name: "quick", Cooldown: -cut}},
			},
			setup: func(s *kittest.Scene) { s.Must(s.Hero().Grant("kick", "quick")) },
			input: spamming("kick"),
			beats: beats{2: together(castsOn(0, 1, 2), func(s *kittest.Scene) { expect(s, "cooldowns", s.Hero().Cooldowns, nil) })},
		}.run)
	}
}

func TestOnlyTheOwnerIsSentCooldowns(t *testing.T) {
	plot{
		content: content.Definitions{Abilities: []content.Ability{{Name: "kick", Cooldown: time.Minute}}},
		others:  threeDummies(),
		press:   map[int]string{0: "kick"},
		beats: beats{
			0: func(s *kittest.Scene) {
				s.Other(0).Cooldowns, s.Other(0).ItemCooldowns = s.Hero().Cooldowns, s.Hero().Cooldowns
			},
			15: func(s *kittest.Scene) {
				other := asSent(s, s.OtherID(0))
				expect(s, "another's cooldowns", len(other.Cooldowns)+len(other.ItemCooldowns), 0)
				expect(s, "its own cooldowns", len(asSent(s, s.Hero().ID).Cooldowns), 1)
			},
		},
	}.run(t)
}

func TestRestartingACooldownOverwritesIt(t *testing.T) {
	plot{
		content: content.Definitions{Abilities: []content.Ability{{Name: "kick", CastTime: tickTime(20), Cooldown: tickTime(5)}}},
		press:   map[int]string{0: "kick"},
		beats: beats{
			1: func(s *kittest.Scene) {
				s.Hero().Cooldowns = []kit.Cooldown{{Of: s.Ability("kick"), Start: s.World.Tick(), Length: 1000}}
			},
			20: func(s *kittest.Scene) {
				expect(s, "cooldowns", s.Hero().Cooldowns, []kit.Cooldown{{Of: s.Ability("kick"), Start: s.World.Tick(), Length: 5}})
			},
		},
		surprises: true,
	}.run(t)
}
