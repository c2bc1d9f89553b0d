package kit_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func TestNoRequestRevealsAHiddenCharacter(t *testing.T) {
	hasHealth := content.Condition{Is: content.ResourceAtLeast, Of: content.Selected, Resource: content.Health}
	for name, c := range map[string]struct {
		ability content.Ability
		// told counts what the player learns from.
		told func(s *kittest.Scene) int
	}{
		"a shot that is aimed at it": {content.Ability{NeedsTarget: true, Spawn: content.Eye, Reach: 30}, raised[kit.Shot]},
		"a condition on it":          {content.Ability{Conditions: []content.Condition{hasHealth}}, raised[kit.Cast]},
		"an action on it":            {content.Ability{On: content.Triggers{Hit: []content.Action{{Do: content.Damage, To: content.Selected, Amount: 1}}}}, raised[kit.Report]},
		"an area that holds it":      {content.Ability{On: content.Triggers{Hit: []content.Action{{Do: content.Area, Radius: 20, Actions: dealing(1)}}}}, raised[kit.Dealt]},
		"a verdict on a miss": {content.Ability{Spawn: content.Eye, Reach: 30}, func(s *kittest.Scene) int {
			return min(int(kittest.Raised[kit.Verdict](s)[0].Value.Seen), 1)
		}},
		"a pet that would hunt it": {content.Ability{Pet: &content.Pet{Creature: "hound"}}, func(s *kittest.Scene) int {
			pet, _ := s.World.PoseOf(s.Hero().Pet)
			return min(int(pet.Position.X/2), 1)
		}},
	} {
		c.ability.Name = "probe"
		for want, state := range []string{"hidden", "shown"} {
			t.Run(name+"/"+state, func(t *testing.T) {
				kittest.Run(t, kittest.Case{
					Content: content.Definitions{Abilities: []content.Ability{c.ability}, Creatures: []content.Creature{{Name: "hound", Sight: 20}}},
					Config:  kit.Config{Verdicts: true},
					Others:  []kit.SpawnOptions{kittest.Dummy(8, 3)},
					Ticks:   50, Surprises: c.ability.Pet != nil,
					Game: func(_ *kittest.Scene, game *foretick.Game) {
						game.CanSee = func(*foretick.World, foretick.PlayerID, foretick.EntityID) bool { return state == "shown" }
					},
					Input: func(s *kittest.Scene, tick int, in *kit.Input) {
						if in.Target = s.OtherID(0); tick == 0 {
							in.Ability = s.Ability("probe")
						}
					},
					Check: func(s *kittest.Scene) {
						if got := c.told(s); got != want {
							s.Errorf("the player was told %d times, want %d", got, want)
						}
					},
				})
			})
		}
	}
}

func raised[T any](s *kittest.Scene) int { return len(kittest.Raised[T](s)) }

func TestTheRewoundViewLacksWhatTheShooterWasNotSent(t *testing.T) {
	asked := 0
	kittest.Run(t, kittest.Case{
		Content: content.Definitions{
			CustomActions: []content.Custom{{Name: "peek"}},
			Abilities:     []content.Ability{{Name: "peek", Cooldown: time.Hour, On: content.Triggers{Hit: []content.Action{{Do: "peek"}}}}},
		},
		Config: kit.Config{Actions: map[string]func(kit.Effect, *content.Action){"peek": func(e kit.Effect, _ *content.Action) {
			asked++
			if pose, ok := e.Step.Rewind(e.Caster).PoseOf(e.Caster + 1); ok {
				t.Errorf("the view has the hidden character at %v", pose.Position)
			}
		}}},
		Others: []kit.SpawnOptions{kittest.Dummy(8, 3)},
		Ticks:  2,
		Game: func(_ *kittest.Scene, game *foretick.Game) {
			game.CanSee = func(*foretick.World, foretick.PlayerID, foretick.EntityID) bool { return false }
		},
		Input: func(s *kittest.Scene, _ int, in *kit.Input) { in.Ability = s.Ability("peek") },
	})
	if asked == 0 {
		t.Error("the action never ran")
	}
}
