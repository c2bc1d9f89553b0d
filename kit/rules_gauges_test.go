package kit_test

import (
	"testing"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func TestWhenResourcesArePushedToObservers(t *testing.T) {
	drain := func(s *kittest.Scene, amount float64) { s.Must(s.Other(0).ChangeResource(content.Mana, -amount)) }
	for name, c := range map[string]struct {
		// change runs after each tick, so it shows on the next at the earliest.
		change func(s *kittest.Scene, tick int)
		pushes []int
	}{
		"every 12 ticks in peace": {func(s *kittest.Scene, _ int) { drain(s, 1) }, []int{1, 13, 25}},
		"every 6 ticks in combat": {func(s *kittest.Scene, _ int) { strike(s, s.Other(0), 0, 1, "") }, []int{1, 7, 13, 19, 25}},
		"only for a whole unit":   {func(s *kittest.Scene, _ int) { drain(s, 0.0625) }, []int{16}},
		"for a new maximum":       {func(s *kittest.Scene, _ int) { s.Must(s.Other(0).SetBase(content.Mana, 200)) }, []int{1}},
		"the last value follows": {func(s *kittest.Scene, tick int) {
			if tick < 3 {
				drain(s, 1)
			}
		}, []int{1, 13}},
		"entering combat lifts the wait": {func(s *kittest.Scene, tick int) {
			if drain(s, 1); tick == 3 {
				strike(s, s.Other(0), 0, 1, "")
			}
		}, []int{1, 4, 10, 16, 22, 28}},
	} {
		var last kit.State
		var pushes []int
		t.Run(name, plot{
			others: []kit.SpawnOptions{kittest.Dummy(0, 5)},
			setup:  func(s *kittest.Scene) { last, pushes = *s.Other(0).State, nil },
			always: func(s *kittest.Scene, tick int) {
				if s.Other(0).Gauges != last.Gauges {
					last, pushes = *s.Other(0).State, append(pushes, tick)
				}
				c.change(s, tick)
			},
			beats: beats{29: func(s *kittest.Scene) {
				expect(s, "pushes", pushes, c.pushes)
				expect(s, "the exact values that an observer has", asSent(s, s.OtherID(0)).Resources, kit.State{}.Resources)
			}},
		}.run)
	}
}
