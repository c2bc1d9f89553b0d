package kit_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/kit/region"
	"github.com/foretick/foretick/lab"
)

func TestTenMinutesAloneNeedNoCorrection(t *testing.T) {
	r := newRealm(t, lab.Config{Seed: 1, Link: cleanLink(), FrameRate: 30}, adventure())
	a := r.enter(lab.PlayerConfig{Script: restless}, 0)
	r.must(r.WarmUp())
	a.Client.SetExplain(func(x client.Explanation) { t.Error(x) })
	done, stamina := r.completions(), 0.0
	r.OnTick(func() {
		now, _ := a.truth().Resource(content.Stamina)
		if math.Abs(stamina-now-5.0/30) < 0.001 {
			done["a tick of sprinting"]++
		}
		stamina = now
	})
	r.must(r.Run(10 * time.Minute))
	expect(t, "corrections and rollbacks", []uint64{r.Report().Corrections, r.Report().Rollbacks}, []uint64{0, 0})
	for _, what := range append(r.content.Abilities.Names(), "flask", "a tick of sprinting") {
		if done[what] < 10 {
			t.Errorf("the player did %q only %d times", what, done[what])
		}
	}
}

func TestAWrongSeedCostsOneCorrection(t *testing.T) {
	for seed := range uint64(3) {
		r := newRealm(t, lab.Config{Seed: seed, Link: cleanLink()}, adventure())
		a := r.enter(lab.PlayerConfig{Script: restless}, 0)
		r.must(r.WarmUp())
		done := r.completions()
		*r.world.RandOf(a.id) = dmath.NewRand(12345)
		r.must(r.Run(15 * time.Second))
		expect(t, "corrections", r.Report().Corrections, 1)
		if done["gamble"]+done["prepare"] == 0 {
			t.Errorf("seed %d: nothing was drawn afterwards", seed)
		}
	}
}

func TestARefusedAbilityGivesNothingAndIsWithdrawn(t *testing.T) {
	for name, forbid := range map[string]func(r *realm, c kit.Character){
		"unknown":      func(r *realm, c kit.Character) { r.must(c.Forget("dart")) },
		"unaffordable": func(r *realm, c kit.Character) { r.must(c.ChangeResource(content.Mana, -1000)) },
		"on cooldown": func(r *realm, c kit.Character) {
			c.Cooldowns = []kit.Cooldown{{Of: r.content.Abilities.Index("dart"), Start: r.world.Tick(), Length: 20}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			definitions := adventure()
			definitions.Abilities = append(definitions.Abilities, content.Ability{
				Name: "dart", Cooldown: time.Minute, Costs: []content.Cost{{Resource: content.Mana, Amount: 50}}, Spawn: content.Eye, Speed: 1,
			})
			r := newRealm(t, lab.Config{Link: cleanLink()}, definitions)
			a := r.enter(lab.PlayerConfig{}, 0)
			r.must(a.truth().Grant("dart"))
			r.must(r.WarmUp())
			done, cancelled := r.completions(), 0
			r.must(client.OnCancel(a.Client, func(client.Event[kit.Cast]) { cancelled++ }))

			forbid(r, a.truth())
			a.press(kit.Input{Ability: r.content.Abilities.Index("dart")})
			r.ticks(2)
			expect(t, "darts predicted", countObjects(a.Client.World()), 1)
			r.must(r.Run(time.Second))

			expect(t, "darts on the client and the server", []int{countObjects(a.Client.World()), countObjects(r.world)}, []int{0, 0})
			expect(t, "casts made, and withdrawn", []int{len(done), cancelled}, []int{0, 1})
			expectNone(t, "cooldowns", a.truth().Cooldowns)
			expectNone(t, "the client differs", a.misprediction())
		})
	}
}

func countObjects(w *foretick.World) (n int) {
	for range foretick.All[*kit.Object](w) {
		n++
	}
	return n
}

func TestAskingForWhatDoesNotExistChangesNothing(t *testing.T) {
	r := newRealm(t, lab.Config{Link: cleanLink()}, adventure())
	a := r.enter(lab.PlayerConfig{}, 0)
	r.must(r.WarmUp())
	before, done := a.truth().Items, r.completions()
	a.press(kit.Input{Ability: math.MaxUint16, Consume: math.MaxUint16, Equip: math.MaxUint32, Unequip: math.MaxUint32, Target: 12345})
	r.ticks(2)
	a.press(kit.Input{Consume: r.content.Items.Index("head")})
	r.must(r.Run(time.Second))
	expect(t, "items", a.truth().Items, before)
	expect(t, "casts and corrections", len(done)+int(r.Report().Corrections), 0)
}

func TestStandingInADamagingRegionEntersAndExitsOnce(t *testing.T) {
	lava := level.Region{
		Name: "lava", Volume: strip(1, 9),
		Enter: []level.Action{changing(content.Health, -10)},
		Stay:  []level.Action{changing(content.Health, -6), holding("might", 7)},
		Exit:  []level.Action{changing(content.Health, -1)},
	}
	for seed, rtt := range []time.Duration{50 * time.Millisecond, 300 * time.Millisecond, 800 * time.Millisecond} {
		t.Run(fmt.Sprint(rtt), func(t *testing.T) {
			config := lab.Config{Seed: uint64(seed), Link: lab.Link{RTT: rtt, Jitter: rtt / 20}, Client: client.Config{ForceReplay: true}}
			r := newRealm(t, config, adventure(), lava)
			a := r.enter(lab.PlayerConfig{}, 0)
			r.must(r.WarmUp())
			var heard []region.Crossing
			r.must(client.On(a.Client, func(e client.Event[region.Crossing]) { heard = append(heard, e.Value) }))
			full, _ := a.truth().Resource(content.Health)
			might, inside := a.truth().Attribute("might"), 0.0
			r.OnTick(func() {
				if a.truth().Region.Region != 0 {
					inside += r.world.Dt()
					expect(t, "might inside", a.truth().Attribute("might"), might+7)
				}
			})

			for _, leg := range []struct {
				input movement.Input
				time  time.Duration
			}{{movement.Input{Forward: 127}, time.Second / 2}, {time: 5 * time.Second}, {movement.Input{Forward: -127}, time.Second / 2}, {time: 2 * time.Second}} {
				a.press(kit.Input{Input: leg.input})
				r.must(r.Run(leg.time))
			}

			expect(t, "crossings", heard, []region.Crossing{{Entered: 1}, {Exited: 1}})
			if left, _ := a.truth().Resource(content.Health); inside < 5 || math.Abs(full-left-(11+6*inside)) > 0.01 {
				t.Errorf("lost %v health in %v s", full-left, inside)
			}
			expect(t, "might outside", a.truth().Attribute("might"), might)
			expectNone(t, "the client differs", a.misprediction())
		})
	}
}
