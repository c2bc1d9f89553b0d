package kit_test

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

func TestRandomPlayKeepsItemsAndModifiersAndEndsInAgreement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRealm(t, lab.Config{
			Seed: rapid.Uint64().Draw(t, "seed"), FrameRate: 30,
			Server: server.Config{StartTick: math.MaxUint32 - 40},
			Client: client.Config{ForceReplay: rapid.IntRange(0, 3).Draw(t, "replays") == 0},
		}, adventure())
		// The two face each other, so that shots hit.
		players := []adventurer{r.enter(lab.PlayerConfig{}, 0), r.enter(lab.PlayerConfig{}, 3)}
		aims := []wire.Aim{{}, wire.AimFromAngles(math.Pi, 0)}
		for _, a := range players {
			r.must(a.SetLink(anyLink().Draw(t, "link")))
			audit(t, a)
		}

		for range 20 {
			i := rapid.IntRange(0, 1).Draw(t, "player")
			in := anyInput(r.content).Draw(t, "input")
			in.Aim = aims[i]
			players[i].press(in)
			meddle(t, r, players[i].truth(), players[1-i].id)
			r.ticks(foretick.Ticks(rapid.IntRange(1, 6).Draw(t, "ticks")))
		}

		for _, a := range players {
			a.press(kit.Input{})
		}
		r.must(r.Run(time.Second))
		r.must(r.RunUntil(time.Minute, func() bool {
			return countObjects(r.world) == 0 && !players[0].truth().Busy() && !players[1].truth().Busy()
		}))
		r.must(r.Run(time.Second))
		for _, a := range players {
			if differences := a.misprediction(); len(differences) > 0 {
				t.Fatalf("at rest the client differs from the server: %v", differences)
			}
		}
		if n := r.Report().WrongStates; n > 0 {
			t.Fatalf("%d states were decoded wrongly", n)
		}
	})
}

func anyLink() *rapid.Generator[lab.Link] {
	return rapid.Custom(func(t *rapid.T) lab.Link {
		rtt := time.Duration(rapid.IntRange(0, 300).Draw(t, "rtt")) * time.Millisecond
		return lab.Link{
			RTT: rtt, Jitter: rtt / 8,
			Loss: rapid.Float64Range(0, 0.2).Draw(t, "loss"), Duplicate: rapid.Float64Range(0, 0.1).Draw(t, "duplicate"),
		}
	})
}

func anyInput(c *content.Content) *rapid.Generator[kit.Input] {
	return rapid.Custom(func(t *rapid.T) kit.Input {
		sometimes := func(label string) bool { return rapid.IntRange(0, 5).Draw(t, label) == 3 }
		in := kit.Input{
			Input: movement.Input{Jump: sometimes("jump")}, Held: rapid.Bool().Draw(t, "held"),
			Interrupt: sometimes("interrupt"), Dismount: sometimes("dismount"),
			Equip: rapid.Uint32Range(0, 22).Draw(t, "equip"), Unequip: rapid.Uint32Range(0, 22).Draw(t, "unequip"),
		}
		if in.Ability = content.Index(rapid.IntRange(0, c.Abilities.Len()).Draw(t, "ability")); in.Ability == 0 {
			in.Consume = c.Items.Index("flask")
		}
		return in
	})
}

// meddle has the server do something that the client cannot foresee, or nothing.
func meddle(t *rapid.T, r *realm, c kit.Character, rival foretick.EntityID) {
	switch rapid.IntRange(0, 9).Draw(t, "meddling") {
	case 1, 2:
		r.must(c.ApplyBuff(rapid.SampledFrom(r.content.Buffs.Names()).Draw(t, "buff"), rival))
	case 3:
		c.Dispel(content.AnyBuffs, 2)
	case 4:
		_, err := c.Damage(rival, rapid.SampledFrom([]float64{7.5, 40, 500}).Draw(t, "damage"), "fire")
		r.must(err)
	case 5, 6, 7:
		c.Revive(rival, 50)
	case 8:
		_ = c.Equip(rapid.Uint32Range(0, 22).Draw(t, "item")) // a refusal is as good a case
	case 9:
		saved, err := c.Export()
		r.must(err)
		_, err = c.Import(saved)
		r.must(err)
	}
}

// audit checks a character after every tick, on the server and as predicted.
func audit(t *rapid.T, a adventurer) {
	r, drunk := a.realm, 0
	r.must(server.On(r.Server, func(e server.Event[kit.Cast]) {
		if e.Entity == a.id && e.Value.Item != 0 && e.Value.Stage == kit.Completed {
			drunk++
		}
	}))
	owned := identities(a.truth())
	r.OnTick(func() {
		predicted, _ := kit.Find(a.Client.World(), a.id)
		for _, c := range []kit.Character{a.truth(), predicted} {
			if n := len(c.Items.Equipment) + len(c.Items.Inventory); n != len(owned) || !maps.Equal(identities(c), owned) {
				t.Fatalf("items were made or lost: %+v", c.Items)
			}
			if got, want := ledgerTotals(c), earnedTotals(r.content, c); !slices.Equal(got, want) {
				t.Fatalf("the ledger adds up to %v, and buffs and gear to %v: %+v", got, want, c.Ledger)
			}
			if got, want := c.Attribute("might"), ledgerTotals(c)[r.content.Attributes.Index("might")]; got != want {
				t.Fatalf("might is %d, and the ledger says %d", got, want)
			}
		}
		if left := a.truth().Count("flask"); left != flasks-drunk {
			t.Fatalf("%d flasks are left after %d drinks", left, drunk)
		}
	})
}

// identities returns what no move may change of each item, by id.
func identities(c kit.Character) map[uint32]kit.Item {
	items := make(map[uint32]kit.Item, 32)
	for _, item := range slices.Concat(c.Items.Equipment, c.Items.Inventory) {
		items[item.ID] = kit.Item{Item: item.Item, Seed: item.Seed}
	}
	return items
}

func ledgerTotals(c kit.Character) []int {
	totals := make([]int, len(c.Attributes)+1)
	for _, e := range c.Ledger {
		totals[e.Attribute] += int(e.Amount)
	}
	return totals
}

// earnedTotals works out afresh what a character's buffs and gear add to each attribute.
func earnedTotals(all *content.Content, c kit.Character) []int {
	totals := make([]int, len(c.Attributes)+1)
	for _, b := range c.Buffs {
		for _, bonus := range all.Buffs.At(b.Buff).Bonuses {
			totals[all.Attributes.Index(bonus.Attribute)] += bonus.Amount * int(b.Stacks)
		}
		for _, ramp := range all.Buffs.At(b.Buff).Ramps {
			totals[all.Attributes.Index(ramp.Attribute)] += ramp.Amount * int(b.Ramp)
		}
	}
	for _, worn := range c.Items.Equipment {
		for i, line := range all.Items.At(worn.Item).Lines {
			totals[all.Attributes.Index(line.Attribute)] += worn.Roll(all.Items.At(worn.Item), i)
		}
	}
	return totals
}
