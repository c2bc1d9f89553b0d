package kit_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func TestInterestRanksByCombatPartyGuildAndTarget(t *testing.T) {
	const stranger, fighter, friend, fellow, target = 0, 1, 2, 3, 4
	var others []kit.SpawnOptions
	for i := range 5 {
		others = append(others, kittest.Dummy(float64(2*i), 5))
	}
	kittest.Run(t, kittest.Case{
		Content: onlyAbility(content.Ability{}), Others: others, Ticks: 5,
		Input: func(s *kittest.Scene, _ int, in *kit.Input) { in.Target = s.OtherID(target) },
		Check: func(s *kittest.Scene) {
			hero := s.Hero()
			hero.Party, hero.Guild = 1, 2
			s.Other(stranger).Party, s.Other(stranger).Guild = 2, 1
			s.Other(friend).Party, s.Other(fellow).Guild, s.Other(fighter).InCombat = 1, 2, true
			for i, want := range []struct {
				score  float64
				pinned bool
			}{stranger: {0, false}, fighter: {120, false}, friend: {60, true}, fellow: {30, false}, target: {0, true}} {
				if score, pinned := kit.Interest().Streaming.Rank(s.World, hero.ID, s.OtherID(i)); score != want.score || pinned != want.pinned {
					s.Errorf("character %d scores %v and %v, want %v", i, score, pinned, want)
				}
			}
			if score, pinned := kit.Interest().Streaming.Rank(s.World, s.OtherID(target), s.OtherID(fellow)); score != 0 || pinned {
				s.Errorf("two without a party score %v and %v", score, pinned)
			}
		},
	})
}

func TestEngagementFollowsTheLongestAbility(t *testing.T) {
	for want, ability := range map[float64]content.Ability{
		40:  {Spawn: content.Eye, Reach: 2},
		55:  {Spawn: content.Eye, Reach: 45},
		70:  {Spawn: content.Eye, Speed: 30, Lifetime: 2 * time.Second},
		100: {Spawn: content.Eye, Reach: 200},
	} {
		kittest.Run(t, kittest.Case{Content: onlyAbility(ability), Ticks: 1, Check: func(s *kittest.Scene) {
			if got := kit.Interest().Engagement(s.World, s.Hero().ID); got != want {
				s.Errorf("the radius is %v, want %v", got, want)
			}
		}})
	}
}
