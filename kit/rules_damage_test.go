package kit_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func fireproofing(resistance int) content.Definitions {
	return content.Definitions{
		Attributes:  []content.Attribute{{Name: "ward", Initial: resistance}, {Name: content.Health, Initial: 2_000_000, Resource: true}},
		DamageTypes: []content.DamageType{{Name: "fire", Resistance: "ward"}, {Name: "pure"}},
		Buffs: []content.Buff{
			{Name: "shield", Duration: time.Minute, Shield: 15},
			{Name: "immortal", Duration: time.Minute, Flags: []content.Flag{content.Immortal}},
		},
	}
}

func threeDummies() []kit.SpawnOptions {
	return []kit.SpawnOptions{kittest.Dummy(-3, 5), kittest.Dummy(0, 5), kittest.Dummy(3, 5)}
}

func TestDamageMeetsResistanceAndThenShields(t *testing.T) {
	for name, c := range map[string]struct {
		resistance       int
		buff, damageType string
		amount           float64
		// lost is the health lost after each of two hits.
		lost [2]float64
	}{
		"resistance is subtracted":       {resistance: 5, damageType: "fire", amount: 20, lost: [2]float64{15, 30}},
		"it never heals":                 {resistance: 50, damageType: "fire", amount: 20},
		"a negative one amplifies":       {resistance: -5, damageType: "fire", amount: 20, lost: [2]float64{25, 50}},
		"untyped damage skips it":        {resistance: 5, amount: 20, lost: [2]float64{20, 40}},
		"so does a type that names none": {resistance: 5, damageType: "pure", amount: 20, lost: [2]float64{20, 40}},
		"a hit is capped":                {amount: 5e8, lost: [2]float64{999_999, 1_999_998}},
		"a shield takes what is left":    {resistance: 10, buff: "shield", damageType: "fire", amount: 20, lost: [2]float64{0, 5}},
		"the immortal are unaffected":    {buff: "immortal", amount: 20},
	} {
		definitions := fireproofing(c.resistance)
		definitions.Abilities = []content.Ability{onSelf("hit", content.Action{Do: content.Damage, Amount: c.amount, DamageType: c.damageType})}
		t.Run(name, plot{
			content: definitions,
			press:   map[int]string{0: c.buff, 1: "hit", 2: "hit"},
			beats: beats{
				1: heroHas(content.Health, 2e6-c.lost[0]),
				2: together(heroHas(content.Health, 2e6-c.lost[1]), heroStacks("shield", 0)),
			},
		}.run)
	}
}

func TestBadAmountsAndNamesAreRefused(t *testing.T) {
	plot{content: fireproofing(0), beats: beats{0: func(s *kittest.Scene) {
		hero := s.Hero()
		_, err := hero.Damage(0, 1, "fier")
		if expectError(s, err, kit.ErrUnknown); err != nil && !strings.Contains(err.Error(), `did you mean "fire"`) {
			s.Errorf("the error %q suggests nothing", err)
		}
		for _, amount := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			if _, err := hero.Damage(0, amount, ""); err == nil || hero.ChangeResource(content.Mana, amount) == nil {
				s.Errorf("the amount %v was accepted", amount)
			}
		}
		expect(s, "ward is refused as a resource", hero.ChangeResource("ward", 1) != nil, true)
		s.Resource(hero, content.Health, 2e6)
		s.Resource(hero, content.Mana, 100)
	}}}.run(t)
}

func TestAHitOnTheImmortalDeadOrHealthlessIsNoHit(t *testing.T) {
	definitions := fireproofing(0)
	definitions.Creatures = []content.Creature{
		{Name: "god", Buffs: []string{"immortal"}},
		{Name: "ghost", Without: []string{content.Health}},
		{Name: "corpse", Bases: []content.Base{{Attribute: content.Health}}},
	}
	plot{
		content: definitions,
		others:  []kit.SpawnOptions{creatureAt("god", -3, 5), creatureAt("ghost", 0, 5), creatureAt("corpse", 3, 5)},
		beats: beats{
			0: func(s *kittest.Scene) {
				for i := range 3 {
					expect(s, "damage", strike(s, s.Other(i), s.Hero().ID, 10, ""), 0)
					expect(s, "combat", s.Other(i).InCombat || s.Hero().InCombat, false)
				}
			},
			2: func(s *kittest.Scene) { expect(s, "reports", kittest.Raised[kit.Report](s), nil) },
		},
	}.run(t)
}

func TestAHitOfNothingStillStartsCombatFor600Ticks(t *testing.T) {
	definitions := fireproofing(50)
	definitions.Abilities = []content.Ability{{
		Name: "spark", Spawn: content.Eye, Reach: 10,
		On: content.Triggers{Hit: []content.Action{{Do: content.Damage, Amount: 5, DamageType: "fire"}}},
	}}
	fighting := func(want bool) func(*kittest.Scene) {
		return func(s *kittest.Scene) {
			expect(s, fmt.Sprint("combat on tick ", s.Tick()), []bool{s.Hero().InCombat, s.Other(0).InCombat}, []bool{want, want})
		}
	}
	away := kit.Place{Feet: dmath.Vec3{X: 20}}
	plot{
		content: definitions,
		others:  []kit.SpawnOptions{kittest.Dummy(0, 3)},
		press:   map[int]string{1: "spark"},
		beats: beats{
			0: fighting(false),
			1: fighting(true),
			600: together(fighting(true), func(s *kittest.Scene) {
				expectError(s, s.Other(0).Teleport(away), kit.ErrInCombat)
				expect(s, "x", s.Other(0).Motion.Position.X, 0)
			}),
			601: together(fighting(false), func(s *kittest.Scene) {
				s.Must(s.Other(0).Teleport(away))
				expect(s, "x", s.Other(0).Motion.Position.X, 20)
				expect(s, "reports", kittest.Raised[kit.Report](s), nil)
			}),
		},
	}.run(t)
}

func TestAClockThatJumpsBackRestartsCombat(t *testing.T) {
	plot{
		others: threeDummies(),
		beats: beats{
			0: func(s *kittest.Scene) {
				strike(s, s.Other(0), 0, 1, "")
				s.Other(0).CombatEnds = s.Other(0).CombatEnds.Add(1_000_000)
			},
			1: func(s *kittest.Scene) {
				expect(s, "ticks of combat left", s.Other(0).CombatEnds.Sub(s.World.Tick()), 600)
			},
		},
	}.run(t)
}

func TestHealingThatChangesNothingRaisesNothing(t *testing.T) {
	plot{
		others: threeDummies(),
		setup: func(s *kittest.Scene) {
			strike(s, s.Other(1), 0, 100, "")
			strike(s, s.Other(2), 0, 10, "")
			kit.Listen(s.World, kit.Listener{Healed: func(e kit.Encounter) { s.Errorf("a listener heard of %v healing", e.Amount) }})
		},
		beats: beats{
			0: func(s *kittest.Scene) {
				full, dead, hurt, healer := s.Other(0), s.Other(1), s.Other(2), s.Hero().ID
				healed := full.Heal(healer, 5) || dead.Heal(healer, 5) || hurt.Heal(healer, 0) || hurt.Heal(healer, -5) || hurt.Heal(healer, math.NaN())
				expect(s, "any healing", healed, false)
				expect(s, "any combat", full.InCombat || dead.InCombat || s.Hero().InCombat, false)
			},
			2: func(s *kittest.Scene) {
				s.Resource(s.Other(1), content.Health, 0)
				s.Resource(s.Other(2), content.Health, 90)
				expect(s, "reports", kittest.Raised[kit.Report](s), nil)
			},
		},
	}.run(t)
}

func TestAHealerJoinsAndSharesCreditOnlyInAFight(t *testing.T) {
	const fighter, early, late, foe, weakling = 0, 1, 2, 3, 4
	var credited []foretick.EntityID
	plot{
		content: fireproofing(50),
		others:  append(threeDummies(), kittest.Dummy(0, 9), kittest.Dummy(3, 9)),
		setup: func(s *kittest.Scene) {
			kit.Listen(s.World, kit.Listener{Killed: func(e kit.Encounter) { credited = e.Credited }})
			s.Must(s.Other(foe).SetBase(content.Health, 10))
			s.Must(s.Other(fighter).SetBase(content.Health, 2_000_010)) // short of full, with no fight
		},
		beats: beats{
			0: func(s *kittest.Scene) {
				s.Other(fighter).Heal(s.OtherID(early), 1)
				expect(s, "the patient and the healer fight", []bool{s.Other(fighter).InCombat, s.Other(early).InCombat}, []bool{true, false})
			},
			2: func(s *kittest.Scene) {
				s.Other(fighter).Heal(s.OtherID(late), 500)
				expect(s, "the late healer fights", s.Other(late).InCombat, true)
			},
			4: func(s *kittest.Scene) {
				reports := kittest.Raised[kit.Report](s)
				expect(s, "the report", reports[len(reports)-1].Value, kit.Report{Source: s.OtherID(late), Kind: kit.DirectHealing, Amount: 500, Hits: 1})
				s.Resource(s.Other(fighter), content.Health, 2_000_010)

				strike(s, s.Other(foe), s.OtherID(weakling), 5, "fire")
				strike(s, s.Other(foe), s.OtherID(fighter), 10, "")
				expect(s, "credit", credited, []foretick.EntityID{s.OtherID(fighter), s.OtherID(late)})
			},
		},
	}.run(t)
}

func TestDeathRunsItsStepsOnceAndInOrder(t *testing.T) {
	var kills int
	plot{
		content: content.Definitions{
			Buffs:     []content.Buff{{Name: "passing", Duration: time.Minute, Bonuses: bonusOf(content.Mana, 5)}, {Name: "lasting", Permanent: true}},
			Abilities: []content.Ability{{Name: "ritual", CastTime: time.Minute}},
		},
		setup: func(s *kittest.Scene) {
			kills = 0
			kit.Listen(s.World, kit.Listener{Killed: func(e kit.Encounter) {
				kills++
				expect(s, "dead, in combat, casting", []bool{e.Target.Dead, e.Target.InCombat, e.Target.Busy()}, []bool{true, false, true})
				expect(s, "the buffs that the hook sees", buffNames(s, e.Target), []string{"lasting", "passing"})
				killHero(s) // which must not kill again
			}})
		},
		press: map[int]string{0: "passing", 1: "lasting", 2: "ritual"},
		beats: beats{
			15: together(killHero, killHero, func(s *kittest.Scene) {
				expect(s, "casting", s.Hero().Busy(), false)
				expect(s, "the buffs", buffNames(s, s.Hero()), []string{"lasting"})
				expect(s, "the ledger", s.Hero().Ledger, nil)
			}),
			30: func(s *kittest.Scene) {
				expect(s, "hooks and events", []int{kills, len(kittest.Raised[kit.Death](s))}, []int{1, 1})
			},
		},
		surprises: true,
	}.run(t)
}

func TestAFailingListenerBlocksNeitherTheOthersNorTheDeath(t *testing.T) {
	var log []string
	plot{
		content: content.Definitions{Buffs: []content.Buff{{Name: "passing", Duration: time.Minute}}},
		config: kit.Config{ListenerFailed: func(err error) {
			log = append(log, fmt.Sprint("told: ", strings.Contains(err.Error(), "no loot table")))
		}},
		others: threeDummies(),
		beats: beats{0: func(s *kittest.Scene) {
			log = nil
			kit.Listen(s.World, kit.Listener{Killed: func(kit.Encounter) { panic("no loot table") }})
			kit.Listen(s.World, kit.Listener{Killed: func(kit.Encounter) { log = append(log, "second") }})
			s.Must(s.Other(0).ApplyBuff("passing", 0))
			strike(s, s.Other(0), 0, 100, "")
			expect(s, "the log", log, []string{"second", "told: true"})
			expect(s, "the buffs", s.Other(0).Buffs, nil)
		}},
	}.run(t)
}

func TestOnlyRevivalLeavesZeroHealth(t *testing.T) {
	plot{
		content: content.Definitions{Buffs: []content.Buff{{Name: "mending", Permanent: true, Interval: tickTime(1), Changes: changeOf(content.Health, 5)}}},
		press:   map[int]string{0: "mending"},
		beats: beats{
			1: func(s *kittest.Scene) {
				hero := s.Hero()
				expect(s, "revived while alive", hero.Revive(0, 10), false)
				killHero(s)
				s.Must(hero.ChangeResource(content.Health, 50))
				s.Must(hero.SetBase(content.Health, 200))
				expect(s, "revived with nothing", hero.Revive(0, 0) || hero.Revive(0, -5) || hero.Revive(0, math.NaN()), false)
			},
			20: together(heroHas(content.Health, 0), func(s *kittest.Scene) {
				expect(s, "dead before", s.Hero().Dead, true)
				expect(s, "revived", s.Hero().Revive(0, 30), true)
				expect(s, "dead after", s.Hero().Dead, false)
			}, heroHas(content.Health, 30)),
			35: together(killHero, func(s *kittest.Scene) { expect(s, "dead again", s.Hero().Dead, true) }),
			40: func(s *kittest.Scene) {
				expect(s, "deaths and revivals", []int{len(kittest.Raised[kit.Death](s)), len(kittest.Raised[kit.Revival](s))}, []int{2, 1})
			},
		},
		surprises: true,
	}.run(t)
}

func TestHooksReachBothPartiesAndNobodyElse(t *testing.T) {
	plot{others: threeDummies(), beats: beats{0: func(s *kittest.Scene) {
		source, target := s.OtherID(0), s.Other(1)
		var logs [3][]string
		var stops [3]func()
		for i := range logs {
			note := func(what string) func(kit.Encounter) {
				return func(e kit.Encounter) {
					expect(s, "the parties", []foretick.EntityID{e.Source, e.Target.ID}, []foretick.EntityID{source, target.ID})
					logs[i] = append(logs[i], fmt.Sprint(what, " ", e.Amount))
				}
			}
			stops[i] = kit.Listen(s.World, kit.Listener{
				Only: s.OtherID(i), Damaged: note("damaged"), Healed: note("healed"), Killed: note("killed"), Revived: note("revived"),
			})
		}
		strike(s, target, source, 30, "")
		target.Heal(source, 10)
		strike(s, target, source, 80, "")
		target.Revive(source, 5)
		stops[0]()
		stops[1]()
		target.Heal(source, 1)
		story := []string{"damaged 30", "healed 10", "damaged 80", "killed 80", "revived 5"}
		expect(s, "the logs", logs, [3][]string{story, story, nil})
	}}}.run(t)
}
