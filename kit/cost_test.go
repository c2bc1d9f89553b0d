//go:build !race

// The race detector makes sync.Pool forget, which would count as allocating.

package kit_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/server"
)

const crowdSize = 300

// crowd stands equipped and buffed characters in rows, and returns their tick.
func crowd(tb testing.TB, drive foretick.StepFunc[kit.State, kit.Input]) func() {
	d := veteranContent()
	d.Buffs[0] = content.Buff{Name: "hardy", Duration: 500 * time.Hour, Bonuses: []content.Bonus{{Attribute: content.Health, Amount: 1e8}}}
	d.Abilities = append(d.Abilities, content.Ability{
		Name: "ray", Cooldown: 400 * time.Millisecond, Spawn: content.Eye, Reach: 50, Affects: content.Everyone, On: content.Triggers{Hit: dealing(1)},
	})
	d.Abilities = append(d.Abilities,
		content.Ability{Name: "beam", Variant: content.Channelled, CastTime: time.Hour, Spawn: content.Eye, Reach: 5, Affects: content.Everyone, On: content.Triggers{Hit: dealing(1)}},
		content.Ability{Name: "orb", Cooldown: time.Hour, Spawn: content.Eye, Speed: 0.1, Shape: content.Shape{Kind: content.Sphere, Radius: 0.2}},
	)
	d.Creatures[0].Abilities = []content.Known{{Ability: "ray"}, {Ability: "beam"}, {Ability: "orb"}}
	w, tick := bareWorld(tb, d, server.Config{}, drive)
	for i := range crowdSize {
		spawnStill(tb, w, "veteran", float64(i%20*4), float64(i/20*4))
	}
	for range 60 {
		tick()
	}
	return tick
}

func casting(name string) foretick.StepFunc[kit.State, kit.Input] {
	return func(s foretick.Step, _ *kit.State, in *kit.Input) {
		in.Ability, in.Held = kit.ContentOf(s.World).Abilities.Index(name), true
	}
}

func TestASteadyCrowdAllocatesNothing(t *testing.T) {
	for _, ability := range []string{"none", "beam", "orb"} {
		if n := testing.AllocsPerRun(20, crowd(t, casting(ability))); n > 0 {
			t.Errorf("casting %s: %v allocations a tick", ability, n)
		}
	}
}

// BenchmarkCrowd measures a server's whole tick, with no clients.
func BenchmarkCrowd(b *testing.B) {
	for name, drive := range map[string]foretick.StepFunc[kit.State, kit.Input]{
		"idle":     nil,
		"shooting": casting("ray"),
		"beaming":  casting("beam"),
	} {
		b.Run(name, func(b *testing.B) {
			tick := crowd(b, drive)
			b.ReportAllocs()
			for b.Loop() {
				tick()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*crowdSize), "ns/character")
		})
	}
}
