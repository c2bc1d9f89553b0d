package kit_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func withBuffs(buffs ...content.Buff) content.Definitions {
	return content.Definitions{Attributes: attributesNamed("might"), Buffs: buffs}
}

func pulsesOn(want ...int) func(*kittest.Scene) {
	return func(s *kittest.Scene) {
		expect(s, "pulses", ticksOf(s, func(r kit.Report) bool { return r.Kind == kit.PeriodicDamage }), want)
	}
}

func TestStacksGrowToTheLimitAndExpireOneByOne(t *testing.T) {
	strength := func(n int) func(*kittest.Scene) { return together(heroStacks("rage", n), heroAttribute("might", 10*n)) }
	plot{
		content: withBuffs(content.Buff{Name: "rage", Duration: tickTime(10), Stacks: 3, Bonuses: bonusOf("might", 10)}),
		press:   map[int]string{0: "rage", 1: "rage", 2: "rage", 8: "rage"},
		beats: beats{
			0: strength(1), 1: strength(2), 2: strength(3), 8: strength(3),
			17: strength(3), // since the application at the limit refreshed it
			18: strength(2), 27: strength(2), 28: strength(1), 37: strength(1), 38: strength(0),
			39: func(s *kittest.Scene) {
				expect(s, "announcements", ticksOf[kit.BuffChange](s, nil), []int{0, 38})
				expect(s, "the ledger", s.Hero().Ledger, nil)
			},
		},
	}.run(t)
}

func TestReapplyingRefreshesTheDurationAndNotThePulses(t *testing.T) {
	plot{
		content: withBuffs(content.Buff{Name: "burn", Duration: tickTime(20), Interval: tickTime(10), Changes: changeOf(content.Health, -1)}),
		press:   map[int]string{0: "burn", 13: "burn"},
		beats: beats{
			32: heroStacks("burn", 1),
			33: heroStacks("burn", 0),
			45: together(pulsesOn(10, 20, 30), heroHas(content.Health, 97)),
		},
	}.run(t)
}

func TestTenSecondsPulseTenTimes(t *testing.T) {
	plot{
		content: withBuffs(content.Buff{Name: "burn", Duration: 10 * time.Second, Interval: time.Second, Changes: changeOf(content.Health, -1)}),
		press:   map[int]string{0: "burn"},
		beats:   beats{300: together(heroStacks("burn", 0), pulsesOn(30, 60, 90, 120, 150, 180, 210, 240, 270, 300))},
	}.run(t)
}

func TestMissedPulsesCatchUpButNotPastExpiry(t *testing.T) {
	fallBehind := func(ticks foretick.Ticks) func(*kittest.Scene) {
		return func(s *kittest.Scene) {
			late := s.Hero().Buffs[0]
			late.Due, late.Expires = late.Due.Add(-ticks), late.Expires.Add(-ticks)
			s.Hero().Buffs = []kit.Buff{late}
		}
	}
	plot{
		content: withBuffs(content.Buff{Name: "burn", Duration: tickTime(50), Interval: tickTime(10), Changes: changeOf(content.Health, -1)}),
		press:   map[int]string{0: "burn"},
		beats: beats{
			0: fallBehind(30),
			1: together(heroHas(content.Health, 97), fallBehind(500)),
			2: together(heroHas(content.Health, 95), heroStacks("burn", 0)),
		},
		surprises: true,
	}.run(t)
}

func TestAPulseCanKillAndTheLatestCasterIsCredited(t *testing.T) {
	plot{
		content: withBuffs(content.Buff{Name: "venom", Duration: time.Second, Interval: tickTime(5), Stacks: 2, Changes: changeOf(content.Health, -30)}),
		others:  threeDummies(),
		beats: beats{
			0: func(s *kittest.Scene) { s.Must(s.Other(0).ApplyBuff("venom", s.OtherID(1))) },
			2: func(s *kittest.Scene) { s.Must(s.Other(0).ApplyBuff("venom", s.OtherID(2))) },
			5: func(s *kittest.Scene) { s.Resource(s.Other(0), content.Health, 40) },
			20: func(s *kittest.Scene) {
				want := []kittest.Event[kit.Death]{{Value: kit.Death{Killer: s.OtherID(2)}, Entity: s.OtherID(0), Tick: 10}}
				expect(s, "deaths", kittest.Raised[kit.Death](s), want)
			},
		},
	}.run(t)
}

func TestHealthPulsesGoThroughResistanceAndHealing(t *testing.T) {
	definitions := fireproofing(4)
	definitions.Buffs = []content.Buff{
		{Name: "burn", Duration: tickTime(2), Interval: tickTime(2), Changes: []content.Change{{Resource: content.Health, Amount: -10, DamageType: "fire"}}},
		{Name: "salve", Duration: tickTime(6), Interval: tickTime(2), Changes: changeOf(content.Health, 4)},
	}
	plot{
		content: definitions,
		press:   map[int]string{0: "burn", 3: "salve"},
		beats: beats{
			2: heroHas(content.Health, 2e6-6),
			9: func(s *kittest.Scene) {
				expect(s, "heals, of which the third found nothing to do", ticksOf(s, func(r kit.Report) bool { return r.Kind == kit.PeriodicHealing }), []int{5, 7})
			},
		},
	}.run(t)
}

func TestEffectsCombineAndARampSumsTheStrengthOfEachPulse(t *testing.T) {
	plot{
		content: withBuffs(content.Buff{
			Name: "frenzy", Duration: tickTime(10), Interval: tickTime(5), Stacks: 2,
			Bonuses: bonusOf("might", 100), Ramps: bonusOf("might", 1), Flags: []content.Flag{content.Immortal}, Changes: changeOf(content.Mana, -1),
		}),
		press: map[int]string{0: "frenzy", 6: "frenzy", 30: "frenzy"},
		beats: beats{
			5:  heroAttribute("might", 101),
			10: heroAttribute("might", 203),
			15: heroAttribute("might", 205),
			16: heroAttribute("might", 105),
			25: together(heroAttribute("might", 107), heroHas(content.Mana, 93), func(s *kittest.Scene) {
				expect(s, "immortal", s.Hero().Has(content.Immortal), true)
			}),
			26: heroAttribute("might", 0),
			35: heroAttribute("might", 101),
		},
	}.run(t)
}

func TestAFlagStaysWhileAnyBuffSuppliesIt(t *testing.T) {
	immortal := []content.Flag{content.Immortal}
	plot{
		content: withBuffs(content.Buff{Name: "long", Duration: tickTime(10), Flags: immortal}, content.Buff{Name: "short", Duration: tickTime(2), Flags: immortal}),
		press:   map[int]string{0: "long", 1: "short"},
		always: func(s *kittest.Scene, tick int) {
			expect(s, fmt.Sprint("immortal on tick ", tick), s.Hero().Has(content.Immortal), tick < 10)
		},
		beats: beats{10: heroStacks("long", 0)},
	}.run(t)
}

func TestZeroDurationIsNothingUnlessPermanent(t *testing.T) {
	definitions := withBuffs(content.Buff{Name: "flash", Bonuses: bonusOf("might", 1)}, content.Buff{Name: "gift", Permanent: true, Bonuses: bonusOf("might", 10)})
	definitions.Abilities = []content.Ability{onSelf("cleanse", content.Action{Do: content.Dispel, Count: 9})}
	plot{
		content: definitions,
		others:  threeDummies(),
		press:   map[int]string{0: "flash", 1: "gift", 2: "cleanse"},
		beats: beats{
			0: heroAttribute("might", 0),
			2: heroAttribute("might", 10),
			3: func(s *kittest.Scene) {
				s.Must(s.Other(0).ApplyBuff("gift", 0))
				strike(s, s.Other(0), 0, 100, "")
				expect(s, "might after death", s.Other(0).Attribute("might"), 10)
				s.World.Remove(s.OtherID(0))
			},
			60: together(heroAttribute("might", 10), func(s *kittest.Scene) {
				next, err := kit.Spawn(s.World, kit.State{}, kittest.Dummy(0, 9))
				s.Must(err)
				expect(s, "the buffs and bonuses of the next character", len(next.Buffs)+len(next.Ledger), 0)
			}),
		},
	}.run(t)
}

func TestADispelPicksAtRandomAmongTheEligible(t *testing.T) {
	for kind, eligible := range map[content.DispelKind][]string{
		content.Benefits: {"boon", "grace"},
		content.Debuffs:  {"bane", "curse"},
		content.AnyBuffs: {"bane", "boon", "curse", "grace"},
	} {
		definitions := withBuffs(
			content.Buff{Name: "boon", Duration: time.Minute}, content.Buff{Name: "grace", Duration: time.Minute},
			content.Buff{Name: "bane", Duration: time.Minute, Debuff: true}, content.Buff{Name: "curse", Duration: time.Minute, Debuff: true},
			content.Buff{Name: "fate", Permanent: true, Debuff: true},
		)
		var actions []content.Action
		for _, b := range definitions.Buffs {
			actions = append(actions, content.Action{Do: content.ApplyBuff, Buff: b.Name})
		}
		definitions.Abilities = []content.Ability{onSelf("gamble", append(actions, content.Action{Do: content.Dispel, Dispel: kind})...)}
		t.Run(string(kind), plot{
			content: definitions,
			input:   func(s *kittest.Scene, _ int, in *kit.Input) { in.Ability = s.Ability("gamble") },
			always:  func(s *kittest.Scene, _ int) { expect(s, "buffs left", len(s.Hero().Buffs), 4) },
			beats: beats{30: func(s *kittest.Scene) {
				var picked []string
				for _, e := range kittest.Raised[kit.BuffChange](s) {
					if e.Value.Lost {
						picked = append(picked, s.Content.Buffs.Name(e.Value.Buff))
					}
				}
				slices.Sort(picked)
				expect(s, "those picked", slices.Compact(picked), eligible)
			}},
		}.run)
	}
}

func TestTheDeadAcceptNoBuffsAndNobodyAnUnknownOne(t *testing.T) {
	plot{
		content: withBuffs(content.Buff{Name: "gift", Permanent: true}),
		others:  threeDummies(),
		beats: beats{0: func(s *kittest.Scene) {
			strike(s, s.Other(0), 0, 100, "")
			s.Must(s.Other(0).ApplyBuff("gift", 0))
			expectError(s, s.Other(1).ApplyBuff("graft", 0), kit.ErrUnknown)
			expect(s, "buffs", len(s.Other(0).Buffs)+len(s.Other(1).Buffs), 0)
		}},
	}.run(t)
}

func TestAPulseMayAddAndRemoveBuffs(t *testing.T) {
	// Whichever of two rivals pulses first ends both, and leaves a scar.
	rival := func(name, other string) content.Buff {
		return content.Buff{Name: name, Duration: time.Second, Interval: tickTime(5), Bonuses: bonusOf("might", 100), Pulse: []content.Action{
			{Do: content.RemoveBuff, Buff: other}, {Do: content.RemoveBuff, Buff: name}, {Do: content.ApplyBuff, Buff: "scar"},
		}}
	}
	definitions := withBuffs(rival("fire", "ice"), rival("ice", "fire"), content.Buff{Name: "scar", Duration: time.Second, Stacks: 9, Bonuses: bonusOf("might", 1)})
	definitions.Abilities = []content.Ability{onSelf("both", content.Action{Do: content.ApplyBuff, Buff: "fire"}, content.Action{Do: content.ApplyBuff, Buff: "ice"})}
	plot{
		content: definitions,
		press:   map[int]string{0: "both"},
		beats:   beats{4: heroAttribute("might", 200), 5: heroAttribute("might", 1), 20: heroAttribute("might", 1)},
	}.run(t)
}

func TestACorrectionAnnouncesOnlyDifferencesOnceItIsFinished(t *testing.T) {
	var heard []string
	plot{
		content: withBuffs(content.Buff{Name: "kept", Permanent: true}, content.Buff{Name: "old", Permanent: true}, content.Buff{Name: "new", Permanent: true}),
		press:   map[int]string{0: "kept", 1: "old"},
		beats: beats{
			15: func(s *kittest.Scene) {
				heard = nil
				s.Must(client.On(s.Player.Client, func(e client.Event[kit.BuffChange]) {
					heard = append(heard, fmt.Sprint(s.Content.Buffs.Name(e.Value.Buff), " lost: ", e.Value.Lost))
					if s.Predicting {
						expect(s, "the buffs that a listener sees", buffNames(s, asSent(s, e.Entity)), []string{"kept", "new"})
					}
				}))
				s.Must(s.Hero().RemoveBuff("old"))
				s.Must(s.Hero().ApplyBuff("new", 0))
			},
			35: func(s *kittest.Scene) {
				expect(s, "announcements", heard, []string{"old lost: true", "new lost: false"})
			},
		},
		surprises: true,
	}.run(t)
}

func TestHiddenBuffsReachOnlyTheirOwner(t *testing.T) {
	var heard []string
	plot{
		content: withBuffs(content.Buff{Name: "secret", Duration: time.Second, Hidden: true}, content.Buff{Name: "plain", Duration: time.Second}),
		others:  threeDummies(),
		setup: func(s *kittest.Scene) {
			heard = nil
			note := func(on foretick.EntityID, buff content.Index) {
				heard = append(heard, fmt.Sprint(s.Content.Buffs.Name(buff), " own: ", on == s.Hero().ID))
			}
			s.Must(client.On(s.Player.Client, func(e client.Event[kit.BuffChange]) { note(e.Entity, e.Value.Buff) }))
			s.Must(client.On(s.Player.Client, func(e client.Event[kit.HiddenBuffChange]) { note(e.Entity, e.Value.Buff) }))
		},
		press: map[int]string{0: "secret"},
		beats: beats{
			5: func(s *kittest.Scene) {
				s.Must(s.Other(0).ApplyBuff("secret", s.Hero().ID))
				s.Must(s.Other(0).ApplyBuff("plain", s.Hero().ID))
			},
			18: func(s *kittest.Scene) {
				expect(s, "its own buffs", buffNames(s, asSent(s, s.Hero().ID)), []string{"secret"})
				expect(s, "another's buffs", buffNames(s, asSent(s, s.OtherID(0))), []string{"plain"})
				expect(s, "announcements", heard, []string{"secret own: true", "plain own: false"})
			},
		},
	}.run(t)
}
