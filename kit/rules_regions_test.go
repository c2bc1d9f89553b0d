package kit_test

import (
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/region"
)

// strip returns a volume that lies across the floor between two values of Z.
func strip(from, to float64) level.Volume {
	return level.Volume{Center: dmath.Vec3{Z: (from + to) / 2}, HalfSize: dmath.Vec3{X: 50, Y: 5, Z: (to - from) / 2}}
}

func floorWith(regions ...level.Region) *level.Level {
	l := kittest.Floor()
	l.Regions = regions
	return l
}

func holding(attribute string, amount float64) level.Action {
	return level.Action{Kind: level.HoldBonus, Name: attribute, Amount: amount}
}

func changing(resource string, amount float64) level.Action {
	return level.Action{Kind: level.ChangeResource, Name: resource, Amount: amount}
}

func runningAhead(_ *kittest.Scene, _ int, in *kit.Input) { in.Forward = 127 }

func TestARegionRunsItsActionsOnPlayersOnly(t *testing.T) {
	// At 4 m/s the hero is inside on ticks 7 to 36.
	bog := level.Region{
		Name: "bog", Volume: strip(1, 5),
		Enter: []level.Action{changing(content.Health, -10), holding("might", 1)},
		Stay:  []level.Action{changing(content.Health, -6), changing(content.Mana, -30), holding("might", 10)},
		Exit:  []level.Action{{Kind: level.ApplyBuff, Name: "muddy"}},
	}
	plot{
		content: withBuffs(content.Buff{Name: "muddy", Duration: time.Minute, Stacks: 9}),
		config:  kit.Config{Level: floorWith(bog)},
		others:  []kit.SpawnOptions{kittest.Dummy(5, 3)},
		input:   runningAhead,
		beats: beats{
			6:  heroHas(content.Health, 100),
			7:  together(heroHas(content.Health, 89.8), heroAttribute("might", 11)),
			36: together(heroAttribute("might", 11), heroStacks("muddy", 0)),
			50: together(heroHas(content.Health, 84), heroHas(content.Mana, 70), heroStacks("muddy", 1), func(s *kittest.Scene) {
				expect(s, "the ledger", s.Hero().Ledger, nil)
				s.Resource(s.Other(0), content.Health, 100)
			}),
		},
		surprises: true,
	}.run(t)
}

func TestTheInnermostRegionAloneHoldsItsBonus(t *testing.T) {
	plot{
		content: withBuffs(),
		config: kit.Config{Level: floorWith(
			level.Region{Name: "temple", Volume: strip(1, 9), Enter: []level.Action{holding("might", 1)}},
			level.Region{Name: "altar", Parent: "temple", Volume: strip(2, 3), Stay: []level.Action{holding("might", 10)}},
		)},
		input: runningAhead,
		beats: beats{
			10: heroAttribute("might", 1),
			18: heroAttribute("might", 10),
			30: together(heroAttribute("might", 1), func(s *kittest.Scene) { s.Must(region.SetEnabled(s.World, "temple", false)) }),
			32: heroAttribute("might", 0),
		},
		surprises: true,
	}.run(t)
}

func TestCrossingBetweenEqualBonusesTrimsNothing(t *testing.T) {
	hale := []level.Action{holding(content.Health, 20), holding(content.Health, 30)}
	plot{
		config: kit.Config{Level: floorWith(
			level.Region{Name: "temple", Volume: strip(1, 9), Enter: append(hale, changing(content.Health, 50))},
			level.Region{Name: "altar", Parent: "temple", Volume: strip(2, 3), Stay: hale},
		)},
		input:     runningAhead,
		beats:     beats{10: heroHas(content.Health, 150), 18: heroHas(content.Health, 150)},
		surprises: true,
	}.run(t)
}

func TestReportsOfAStayAddUpToWhatItDid(t *testing.T) {
	reported := func(kind kit.ReportKind, want uint32) func(*kittest.Scene) {
		return func(s *kittest.Scene) {
			var sum uint32
			for _, e := range kittest.Raised[kit.Report](s) {
				if e.Value.Kind == kind {
					sum += e.Value.Amount
				}
			}
			expect(s, "the sum reported", sum, want)
		}
	}
	plot{
		config: kit.Config{Level: floorWith(
			level.Region{Name: "embers", Volume: strip(1, 5), Stay: []level.Action{changing(content.Health, -42)}},
			level.Region{Name: "spring", Volume: strip(5, 9), Stay: []level.Action{changing(content.Health, 6)}},
		)},
		input:     runningAhead,
		beats:     beats{70: together(heroHas(content.Health, 64), reported(kit.PeriodicDamage, 42), reported(kit.PeriodicHealing, 6))},
		surprises: true,
	}.run(t)
}

func TestRegionActionsMustNameTheContent(t *testing.T) {
	compiled, err := content.Compile(withBuffs())
	if err != nil {
		t.Fatal(err)
	}
	_, err = kit.New(kit.Config{Content: compiled, Level: floorWith(level.Region{
		Name: "bog", Volume: strip(1, 5), Stay: []level.Action{holding("mihgt", 1), changing("might", 1), {Kind: level.ApplyBuff, Name: "muddy"}},
	})})
	for _, want := range []string{`region "bog"`, `did you mean "might"`, `"might" is not a resource`, `buff "muddy"`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error %q does not say %s", err, want)
		}
	}
}

func TestARegionRunsTheGamesOwnActionOnce(t *testing.T) {
	l := floorWith(level.Region{
		Name: "gate", Volume: strip(1, 5), Enter: []level.Action{{Kind: level.RunCustom, Name: "portal"}},
		Properties: level.Properties{{Name: "point", Texts: []string{"far side"}}},
	})
	l.Spawns = []level.Spawn{{}, {Name: "far side", Position: dmath.Vec3{X: 90}}}
	var runs int
	portal := func(c kit.Character, r *level.Region) {
		runs++
		point, _ := r.Properties.Text("point")
		if err := c.Arrive(point); err != nil {
			t.Error(err)
		}
	}
	plot{
		content: withBuffs(),
		config:  kit.Config{Level: l, RegionActions: map[string]func(kit.Character, *level.Region){"portal": portal}},
		input:   runningAhead,
		beats: beats{40: func(s *kittest.Scene) {
			feet, _ := s.Hero().Motion.Feet(s.World)
			expect(s, "the runs and the place", []float64{float64(runs), feet.X}, []float64{1, 90})
			runs = 0
		}},
		surprises: true,
	}.run(t)

	compiled, _ := content.Compile(withBuffs())
	if _, err := kit.New(kit.Config{Content: compiled, Level: l}); err == nil || !strings.Contains(err.Error(), "Config.RegionActions") {
		t.Errorf("with no code for the action, New returned %v", err)
	}
}
