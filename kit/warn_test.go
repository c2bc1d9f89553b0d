package kit_test

import (
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/wire"
)

func TestCheckWarnsOfWhatWillGoWrongLater(t *testing.T) {
	compiled, err := content.Compile(content.Definitions{
		Abilities: []content.Ability{{Name: "dart", Spawn: content.Eye, Speed: 9}, {Name: "call", Pet: &content.Pet{Creature: "hare"}}},
		Creatures: []content.Creature{{Name: "hare", Bases: []content.Base{{Attribute: content.RunSpeed, Value: 2000}}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	k, err := kit.New(kit.Config{Content: compiled, Level: kittest.Floor()})
	if err != nil {
		t.Fatal(err)
	}
	game := &foretick.Game{Name: "g", Declares: []foretick.Declaration{k.Declarations(), kit.Kind[kit.State, kit.Input](k, kit.PlayerKind)}}
	rules, err := game.Check()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"dart": lifetime: is missing`, `"call" summons a pet`, `"hare": bases.run_speed: is 2000`} {
		if got := strings.Join(rules.Warnings(), "\n"); !strings.Contains(got, want) {
			t.Errorf("the warnings lack %q:\n%s", want, got)
		}
	}
}

func TestMistakesAtRunTimeLeaveTheWorldRunning(t *testing.T) {
	var warnings []string
	kittest.Run(t, kittest.Case{
		Content: content.Definitions{
			Abilities: []content.Ability{{Name: "call", Pet: &content.Pet{Creature: "hare"}}},
			Creatures: []content.Creature{{Name: "hare"}},
		},
		Config: kit.Config{Warn: func(err error) { warnings = append(warnings, err.Error()) }},
		Game: func(_ *kittest.Scene, game *foretick.Game) {
			game.Declares[1] = game.Declares[1].(foretick.Group)[:1] // players alone
		},
		Ticks: 5,
		Setup: func(s *kittest.Scene) {
			warnings = nil
			if _, err := kit.Spawn(s.World, kit.State{}, kit.SpawnOptions{}); err == nil || !strings.Contains(err.Error(), `no kind named "monster"`) {
				s.Errorf("spawning a monster gave %v", err)
			}
			for _, base := range []int{1000, 5000, 5000} {
				s.Must(s.Hero().SetBase(content.CastSpeed, base))
			}
		},
		Input: func(s *kittest.Scene, _ int, in *kit.Input) { in.Ability = s.Ability("call") },
		Check: func(s *kittest.Scene) {
			if len(warnings) != 2 || !strings.Contains(warnings[0], "outside 0 to 1000") || !strings.Contains(warnings[1], "summons nothing") {
				s.Errorf("the warnings are %q", warnings)
			}
		},
	})
}

func TestAMissWithNoLifetimeEndsOnceItHasLeftTheLevel(t *testing.T) {
	aims := []wire.Aim{{}, wire.AimFromAngles(2, 0), wire.AimFromAngles(0, 1.5), wire.AimFromAngles(-1, 0.2)}
	kittest.Run(t, kittest.Case{
		Content: content.Definitions{Abilities: []content.Ability{{Name: "dart", Spawn: content.Eye, Speed: 300}}},
		Ticks:   45,
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			if tick < len(aims) {
				in.Ability, in.Aim = s.Ability("dart"), aims[tick]
			}
		},
		After: func(s *kittest.Scene, tick int) {
			if want, known := map[int]int{8: 4, 28: 3, 44: 0}[tick]; known && len(objectsIn(s.World)) != want {
				s.Errorf("tick %d has %d objects, want %d", tick, len(objectsIn(s.World)), want)
			}
		},
	})
}
