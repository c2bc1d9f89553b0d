package kit_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func withBase(attribute string, base int) func(*kittest.Scene) {
	return func(s *kittest.Scene) { s.Must(s.Hero().SetBase(attribute, base)) }
}

func expectMetres(s *kittest.Scene, what string, got, want float64) {
	if s.Helper(); math.Abs(got-want) > 0.03 {
		s.Errorf("%s is %.3f m, want %v", what, got, want)
	}
}

func TestAttributesScaleASecondOfRunningAndSprinting(t *testing.T) {
	for name, test := range map[string]struct {
		halved            string
		sprint            bool
		distance, stamina float64
	}{
		"a slow run":                  {content.RunSpeed, false, 2, 100},
		"a slow sprint":               {content.SprintSpeed, true, 3, 95},
		"a sprint by a slowed runner": {content.RunSpeed, true, 6, 95},
	} {
		t.Run(name, func(t *testing.T) {
			plot{
				setup: withBase(test.halved, 50),
				input: func(_ *kittest.Scene, _ int, in *kit.Input) { in.Forward, in.Sprint = 127, test.sprint },
				beats: beats{29: func(s *kittest.Scene) {
					expectMetres(s, "the distance", s.Hero().Motion.Position.Z, test.distance)
					s.Resource(s.Hero(), content.Stamina, test.stamina)
				}},
			}.run(t)
		})
	}
}

func TestAttributesScaleAJumpAndACastForbidsIt(t *testing.T) {
	for name, test := range map[string]struct {
		setup           func(*kittest.Scene)
		cast            string
		height, stamina float64
	}{
		"plain":   {height: 1.57, stamina: 95},
		"weak":    {setup: withBase(content.JumpSpeed, 50), height: 0.43, stamina: 95},
		"heavy":   {setup: withBase(content.Gravity, 200), height: 0.85, stamina: 95},
		"casting": {cast: "pray", stamina: 100},
	} {
		t.Run(name, func(t *testing.T) {
			var height float64
			plot{
				content: content.Definitions{Abilities: []content.Ability{{Name: "pray", CastTime: time.Second}}},
				setup:   test.setup,
				press:   map[int]string{0: test.cast},
				input:   func(_ *kittest.Scene, tick int, in *kit.Input) { in.Jump = tick == 1 },
				always:  func(s *kittest.Scene, _ int) { height = max(height, s.Hero().Motion.Position.Y) },
				beats: beats{
					0:  func(*kittest.Scene) { height = 0 },
					20: func(s *kittest.Scene) { expectMetres(s, "the jump", height, test.height) },
					25: heroHas(content.Stamina, test.stamina),
				},
			}.run(t)
		})
	}
}

func TestCharactersDoNotBlockEachOther(t *testing.T) {
	plot{
		others: []kit.SpawnOptions{kittest.Dummy(0, 2)},
		input:  runningAhead,
		beats: beats{29: func(s *kittest.Scene) {
			expectMetres(s, "the runner's place", s.Hero().Motion.Position.Z, 4)
			expectMetres(s, "the bystander's place", s.Other(0).Motion.Position.Z, 2)
		}},
	}.run(t)
}
