package kit_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/lab"
)

func TestAnAttributeIsBasePlusFormulasPlusLedger(t *testing.T) {
	values := func(want ...int) func(*kittest.Scene) {
		return func(s *kittest.Scene) {
			hero := s.Hero()
			expect(s, "might, power and luck", []int{hero.Attribute("might"), hero.Attribute("power"), hero.Attribute("luck")}, want)
		}
	}
	plot{
		content: content.Definitions{
			Attributes: []content.Attribute{
				{Name: "luck", Clamp: true, Min: -5, Max: 20, Formulas: []content.Formula{{Attribute: "power"}}},
				{Name: "power", Initial: 10, Formulas: []content.Formula{{Attribute: "might", Percent: 50}}},
				{Name: "might", Initial: 7},
			},
			Buffs: []content.Buff{
				{Name: "weak", Duration: tickTime(5), Bonuses: bonusOf("might", -14)},
				{Name: "strong", Duration: tickTime(5), Bonuses: bonusOf("power", 100)},
				{Name: "broken", Duration: tickTime(5), Bonuses: bonusOf("power", -100)},
			},
		},
		press: map[int]string{1: "weak", 6: "strong", 11: "broken"},
		beats: beats{
			0:  values(7, 13, 13),
			1:  values(-7, 7, 7), // half of -7 is -3
			6:  values(7, 113, 20),
			11: values(7, -87, -5),
			16: values(7, 13, 13), // which undoing a clamped bonus by subtraction would miss
		},
	}.run(t)
}

func TestACycleOfFormulasIsRejectedAtLoad(t *testing.T) {
	_, err := content.Compile(content.Definitions{Attributes: []content.Attribute{
		{Name: "egg", Formulas: []content.Formula{{Attribute: "hen"}}},
		{Name: "hen", Formulas: []content.Formula{{Attribute: "egg"}}},
	}})
	if err == nil || !strings.Contains(err.Error(), "egg needs hen needs egg") {
		t.Errorf("got the error %v, want one that spells out the cycle", err)
	}
}

func TestListenersHearOnlySettledValues(t *testing.T) {
	var heard []string
	plot{
		content: content.Definitions{
			Attributes: append(attributesNamed("might"), content.Attribute{Name: "power", Formulas: []content.Formula{{Attribute: "might"}}}),
			Buffs:      []content.Buff{{Name: "trade", Duration: tickTime(2), Bonuses: append(bonusOf("might", 50), bonusOf("might", -45)...)}},
		},
		setup: func(s *kittest.Scene) {
			heard = nil
			kit.Listen(s.World, kit.Listener{AttributeChanged: func(c kit.Character, name string, before, after int) {
				if expect(s, "power, seen by a listener", c.Attribute("power"), after); name == "might" {
					heard = append(heard, fmt.Sprint(before, " to ", after))
				}
			}})
		},
		press: map[int]string{0: "trade"},
		beats: beats{9: func(s *kittest.Scene) { expect(s, "changes", heard, []string{"0 to 5", "5 to 0"}) }},
	}.run(t)
}

func TestLedgerKeysKeepSourcesAndLinesApart(t *testing.T) {
	// The buff, the item and the game's key all have the id 1.
	setBonus := func(key uint32, amount int) func(*kittest.Scene) {
		return func(s *kittest.Scene) { s.Must(s.Hero().SetBonus(key, "might", amount)) }
	}
	plot{
		content: content.Definitions{
			Attributes: attributesNamed("might"),
			Buffs:      []content.Buff{{Name: "twice", Duration: tickTime(20), Bonuses: append(bonusOf("might", 1), bonusOf("might", 2)...)}},
			Items:      []content.Item{{Name: "ring", Slot: content.Accessory, Lines: []content.Line{{Attribute: "might", Min: 10, Max: 10}, {Attribute: "might", Min: 20, Max: 20}}}},
		},
		setup: giving("ring"),
		press: map[int]string{0: "twice"},
		input: inputs(map[int]kit.Input{1: {Equip: 1}, 21: {Unequip: 1}}),
		beats: beats{
			0:  heroAttribute("might", 3),
			1:  together(heroAttribute("might", 33), setBonus(1, 100), setBonus(2, 1000)),
			2:  together(heroAttribute("might", 1133), setBonus(1, -200), setBonus(1, -200)),
			3:  heroAttribute("might", 833),
			20: heroAttribute("might", 830),
			21: together(heroAttribute("might", 800), func(s *kittest.Scene) { s.Hero().ClearBonuses(2) }),
			22: heroAttribute("might", -200),
			40: func(s *kittest.Scene) {
				expect(s, "entries left", len(s.Hero().Ledger), 1)
				expect(s, "the client's might", asSent(s, s.Hero().ID).Attribute("might"), -200)
			},
		},
		surprises: true,
	}.run(t)
}

func TestEndlessBonusesAreRefusedBeforeTheyStopTheWorld(t *testing.T) {
	r := newRealm(t, lab.Config{}, adventure())
	c := r.spawn(0, 0)
	var err error
	for key := uint32(0); key < 5000 && err == nil; key++ {
		err = c.SetBonus(key, "might", 1)
	}
	if err == nil {
		t.Error("5,000 keys were accepted")
	}
	r.must(c.SetBonus(0, "might", 2))
	r.must(c.ApplyBuff("blessing", 0))
	r.ticks(1)
}

func TestAClientPredictsOnTopOfBonusesThatItDidNotMake(t *testing.T) {
	plot{
		content: content.Definitions{
			Attributes: attributesNamed("might"),
			Buffs:      []content.Buff{{Name: "roar", Duration: tickTime(5), Bonuses: bonusOf("might", 5)}},
		},
		setup: func(s *kittest.Scene) {
			s.Must(s.Hero().SetBase("might", 10))
			s.Must(s.Hero().SetBonus(7, "might", -30))
		},
		press: map[int]string{0: "roar"},
		beats: beats{0: heroAttribute("might", -15), 5: heroAttribute("might", -20)},
	}.run(t)
}

func TestObserversHoldTotalsAndApplyNothing(t *testing.T) {
	plot{
		content: content.Definitions{
			Attributes: []content.Attribute{{Name: "might", Initial: 10}},
			Buffs:      []content.Buff{{Name: "roar", Duration: time.Minute, Bonuses: bonusOf("might", 5)}},
			Creatures:  []content.Creature{{Name: "ogre", Bonuses: bonusOf("might", 100), Buffs: []string{"roar"}}},
		},
		others: []kit.SpawnOptions{creatureAt("ogre", 0, 5)},
		beats: beats{0: func(s *kittest.Scene) {
			ogre := asSent(s, s.OtherID(0))
			s.Must(ogre.RemoveBuff("roar"))
			s.Must(ogre.SetBonus(1, "might", 1))
			expect(s, "might", ogre.Attribute("might"), 115)
			expect(s, "the ledger", ogre.Ledger, nil)
			for _, a := range ogre.Attributes {
				expect(s, "a base", a.Base, 0)
			}
		}},
	}.run(t)
}

func TestAResourceStaysWithinItsBounds(t *testing.T) {
	plot{
		content: content.Definitions{Abilities: []content.Ability{
			onSelf("sip", adding(content.Mana, -0.25)), onSelf("flood", adding(content.Mana, 500)), onSelf("drain", adding(content.Mana, -500)),
			onSelf("leave a little", adding(content.Mana, -99.998)), onSelf("leave a crumb", adding(content.Mana, -0.0012)),
		}},
		press: map[int]string{1: "sip", 2: "drain", 3: "flood", 4: "leave a little", 5: "leave a crumb"},
		beats: beats{
			0: together(heroHas(content.Health, 100), heroHas(content.Mana, 100), heroHas(content.Stamina, 100)),
			1: heroHas(content.Mana, 99.75),
			2: heroHas(content.Mana, 0),
			3: heroHas(content.Mana, 100),
			4: func(s *kittest.Scene) { expect(s, "0.002 counts", s.Hero().Resources[1].Current > 0, true) },
			5: func(s *kittest.Scene) { expect(s, "0.0008 counts", s.Hero().Resources[1].Current > 0, false) },
		},
	}.run(t)
}

func TestAFallingMaximumTrimsAndARisingOneGrantsNothing(t *testing.T) {
	health := func(current, maximum float64) func(*kittest.Scene) {
		return together(heroHas(content.Health, current), heroAttribute(content.Health, int(maximum)))
	}
	plot{
		content: content.Definitions{Buffs: []content.Buff{
			{Name: "hale", Duration: tickTime(3), Bonuses: bonusOf(content.Health, 50)},
			{Name: "frail", Duration: tickTime(3), Bonuses: bonusOf(content.Health, -40)},
		}},
		press: map[int]string{0: "hale", 4: "frail"},
		beats: beats{0: health(100, 150), 3: health(100, 100), 4: health(60, 60), 7: health(60, 100)},
	}.run(t)
}

func TestRegenerationIsPaidEachSecondUnlessThatResourceFalls(t *testing.T) {
	levels := func(mana, stamina float64) func(*kittest.Scene) {
		return together(heroHas(content.Health, 50), heroHas(content.Mana, mana), heroHas(content.Stamina, stamina))
	}
	plot{
		content: content.Definitions{Abilities: []content.Ability{
			onSelf("tire", adding(content.Health, -50), adding(content.Mana, -50), adding(content.Stamina, -50)),
			onSelf("pant", adding(content.Stamina, -1)), onSelf("rest", adding(content.Stamina, 1)),
		}},
		press: map[int]string{0: "tire", 50: "pant", 70: "rest"},
		beats: beats{
			29: levels(50, 50),
			30: levels(50.2, 54),
			60: levels(50.4, 53), // only stamina is suspended
			79: levels(50.4, 54),
			80: levels(50.4, 58), // and the gain on tick 70 delayed nothing
			90: levels(50.6, 58),
		},
	}.run(t)
}

func TestTheDeadRegenerateNothingAndAreOwedNothing(t *testing.T) {
	plot{
		content: content.Definitions{
			Attributes: []content.Attribute{{Name: content.Health, Initial: 100, Resource: true, Regeneration: 5}},
			Abilities:  []content.Ability{onSelf("tire", adding(content.Stamina, -50))},
		},
		press: map[int]string{0: "tire"},
		beats: beats{
			1: killHero,
			100: together(heroHas(content.Health, 0), heroHas(content.Stamina, 50), func(s *kittest.Scene) {
				s.Hero().Revive(0, 10)
			}),
			129: together(heroHas(content.Health, 10), heroHas(content.Stamina, 50)),
			130: together(heroHas(content.Health, 11), heroHas(content.Stamina, 54)),
		},
		surprises: true,
	}.run(t)
}

func TestASuspensionByTheServerIsCorrectedAndReplayed(t *testing.T) {
	plot{
		content: content.Definitions{Abilities: []content.Ability{onSelf("tire", adding(content.Stamina, -50))}},
		press:   map[int]string{0: "tire"},
		beats: beats{
			28: func(s *kittest.Scene) { s.Must(s.Hero().ChangeResource(content.Stamina, -10)) },
			57: heroHas(content.Stamina, 40),
			58: heroHas(content.Stamina, 44),
			70: func(s *kittest.Scene) {
				expect(s, "the client's pools", asSent(s, s.Hero().ID).Resources, s.Hero().Resources)
			},
		},
		surprises: true,
	}.run(t)
}
