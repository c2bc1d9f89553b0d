package kit_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// seasoned returns an adventurer with every sort of timer running, and its export.
func seasoned(t *testing.T) (adventurer, []byte) {
	r := newRealm(t, lab.Config{}, adventure())
	a := r.enter(lab.PlayerConfig{}, 0)
	r.ticks(30)
	for _, in := range []kit.Input{
		{Ability: r.content.Abilities.Index("ride")}, {Consume: r.content.Items.Index("flask")}, {Ability: r.content.Abilities.Index("bolt"), Unequip: 1},
	} {
		a.press(in)
		r.ticks(17)
	}
	c := a.truth()
	r.must(c.SetBonus(3, "might", 11))
	r.must(c.SetBase(content.JumpSpeed, 120))
	for _, buff := range []string{"focus", "barrier", "haste", "vigil"} {
		r.must(c.ApplyBuff(buff, 0))
	}
	c.Heal(0, 1000)
	_, err := c.Damage(0, 4.5, "")
	r.must(err)
	r.ticks(2)
	saved, err := a.truth().Export()
	r.must(err)
	return a, saved
}

// sheet lists what a character has, with each timer as time remaining.
func sheet(all *content.Content, c kit.Character) []string {
	lines := []string{fmt.Sprint(c.Items, c.Attributes, c.Ledger, c.Abilities, c.Mount, c.InCombat, c.Dead)}
	for _, name := range []string{content.Health, content.Mana, content.Stamina} {
		lines = append(lines, name+fmt.Sprint(c.Resource(name)))
	}
	for _, name := range all.Buffs.Names() {
		lines = append(lines, name+fmt.Sprint(c.Buff(name)))
	}
	for _, b := range c.Buffs {
		lines = append(lines, fmt.Sprint(b.Shield, b.Ramp, b.Secret))
	}
	return append(lines, fmt.Sprint(c.Cooldown("bolt")), fmt.Sprint(c.ItemCooldown("flask")))
}

func TestAnImportedCharacterLivesOnAsTheOriginalDoes(t *testing.T) {
	original, saved := seasoned(t)
	if c := original.truth(); len(c.Cooldowns) == 0 || len(c.ItemCooldowns) == 0 || c.Mount == 0 || !c.InCombat {
		t.Fatalf("not every timer is running: %+v", *c.State)
	}
	far := newRealm(t, lab.Config{Server: server.Config{StartTick: math.MaxUint32 - 10}}, adventure())
	blank, err := kit.Spawn(far.world, kit.State{}, creatureAt("", 0, 0))
	far.must(err)
	blank.Party, blank.Guild = 4, 5
	dropped, err := blank.Import(saved)
	far.must(err)
	expectNone(t, "dropped", dropped)
	expect(t, "the party and guild, which are this world's", []uint64{blank.Party, blank.Guild}, []uint64{4, 5})
	for tick := range 610 {
		twin, _ := kit.Find(far.world, blank.ID)
		if got, want := sheet(far.content, twin), sheet(far.content, original.truth()); !slices.Equal(got, want) {
			t.Fatalf("after %d ticks:\n got %q\nwant %q", tick, got, want)
		}
		far.ticks(1)
		original.realm.ticks(1)
	}
}
