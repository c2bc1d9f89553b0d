//go:build !js

package kit_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/lasting"
	"github.com/foretick/foretick/server"
)

func saved(tb testing.TB, c kit.Character, rest *lasting.Rest) []byte {
	tb.Helper()
	data, err := lasting.Encode(c.State, rest, lasting.Context{World: c.World(), Entity: c.ID})
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

// loaded returns a saved character in a new world, which has another seed and tick rate.
func loaded(tb testing.TB, d content.Definitions, data []byte) (kit.Character, *lasting.Rest) {
	tb.Helper()
	w, _ := bareWorld(tb, d, server.Config{TickRate: 60, StartTick: 1 << 31, Seed: uint64(len(data))}, nil)
	c := spawnStill(tb, w, "", 0, 0)
	rest, err := lasting.Decode(data, c.State, lasting.Context{World: w, Entity: c.ID})
	if err != nil {
		tb.Fatal(err)
	}
	return c, rest
}

func knightContent() content.Definitions {
	d := traderContent()
	d.Abilities = []content.Ability{{Name: "slash"}, {Name: "kick"}, {Name: "shout", ModuleSlots: 1}, {Name: "leap"}}
	d.Modules = []content.Module{{Name: "loud"}}
	d.Buffs = []content.Buff{{Name: "oath", Permanent: true}, {Name: "vow", Permanent: true}, {Name: "haste", Duration: time.Minute}}
	d.Creatures = []content.Creature{{
		Name: "knight", Capacity: 4, Bases: []content.Base{{Attribute: content.Health, Value: 200}},
		Abilities: []content.Known{{Ability: "slash"}, {Ability: "kick"}}, Buffs: []string{"oath"},
		Equipment: []string{"sword"}, Inventory: []content.Stack{{Item: "coin", Count: 25}},
	}}
	return d
}

// knight has changed in each way that lasts. It is what testdata/knight-v1.lasting holds.
func knight(tb testing.TB) kit.Character {
	w, _ := bareWorld(tb, knightContent(), server.Config{}, nil)
	c := spawnStill(tb, w, "knight", 0, 0)
	c.Party, c.Guild = 7, 1<<63
	err := errors.Join(c.SetBase("luck", 9), c.SetBonus(3, content.Mana, 50), c.Grant("shout", "loud"), c.Forget("kick"), c.ApplyBuff("haste", 0))
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func sampleKnight(tb testing.TB) []byte {
	data, err := os.ReadFile("testdata/knight-v1.lasting")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestLastingDataKeepsTimersAtAnotherTickRate(t *testing.T) {
	c, rest := loaded(t, veteranContent(), saved(t, veteran(t), nil))
	health, most := c.Resource(content.Health)
	_, buffLeft := c.Buff("hardy")
	wait, _ := c.Cooldown("shout")
	if health != 155 || most != 180 || buffLeft != 8*time.Second || wait.Round(time.Millisecond) != 6033*time.Millisecond {
		t.Errorf("health %v of %v, buff %v, cooldown %v", health, most, buffLeft, wait)
	}
	if rest != nil || c.Count("coin") != 120 || c.Team != 2 || !c.InCombat || c.Abilities[0].Modules[0] == 0 {
		t.Errorf("got %+v, and the notes %q", *c.State, rest.Notes())
	}
}

func TestABalancePatchReachesASavedCharacterButNotItsRolls(t *testing.T) {
	old, d := knight(t), knightContent()
	patched := &d.Creatures[0]
	patched.Capacity, patched.Bases[0].Value, patched.Bonuses = 30, 300, []content.Bonus{{Attribute: content.Stamina, Amount: 5}}
	patched.Abilities, patched.Buffs = []content.Known{{Ability: "leap"}, {Ability: "kick"}}, []string{"vow"}
	d.Items[0].Lines = []content.Line{{Attribute: content.Gravity, Min: 1, Max: 9}, {Attribute: "luck", Min: 3, Max: 3}, {Attribute: "attack", Min: 1, Max: 2}}

	for name, data := range map[string][]byte{"fresh": saved(t, old, nil), "sample": sampleKnight(t)} {
		c, _ := loaded(t, d, data)
		health, _ := c.Resource(content.Health)
		oath, _ := c.Buff("oath")
		vow, _ := c.Buff("vow")
		for what, holds := range map[string]bool{
			"the new capacity, base and bonus": c.Items.Capacity == 30 && health == 300 && c.Attribute(content.Stamina) == 105,
			"the new abilities and buffs":      c.Knows("leap") && !c.Knows("slash") && oath == 0 && vow == 1,
			"the new and the fixed line":       c.Attribute(content.Gravity) > 100 && c.Attribute("luck") == 9+3,
			"its roll and its id":              c.Attribute("attack") == old.Attribute("attack") && c.UniqueID(c.Items.Equipment[0]) == old.UniqueID(old.Items.Equipment[0]),
			"its own changes":                  c.Knows("shout") && !c.Knows("kick") && c.Attribute(content.Mana) == 150 && c.Party == 7 && c.Guild == 1<<63,
		} {
			if !holds {
				t.Errorf("%s: it lacks %s: %+v", name, what, *c.State)
			}
		}
	}
}

func TestAnExportKeepsRollsFromEarlierContent(t *testing.T) {
	d := knightContent()
	d.Items[0].Lines[0].Max = 2
	c, _ := loaded(t, d, sampleKnight(t))
	sample, err := os.ReadFile("testdata/character-v2.bin")
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{exported(t, c), sample} {
		twin := spawnStill(t, c.World(), "", 0, 0)
		if _, err := twin.Import(data); err != nil || twin.Attribute("attack") != knight(t).Attribute("attack") {
			t.Errorf("attack %d, error %v", twin.Attribute("attack"), err)
		}
	}
}

func TestWhatContentLacksIsSetAsideUntilItReturns(t *testing.T) {
	original := saved(t, knight(t), nil)
	without := func(change func(*content.Definitions)) content.Definitions {
		d := knightContent()
		change(&d)
		return d
	}
	for want, d := range map[string]content.Definitions{
		`item "sword" is not in the content`:    without(func(d *content.Definitions) { d.Items, d.Creatures[0].Equipment = d.Items[1:], nil }),
		`item "coin": the inventory has no`:     without(func(d *content.Definitions) { d.Creatures[0].Capacity, d.Creatures[0].Inventory = 1, nil }),
		`module "loud" is not in the content`:   without(func(d *content.Definitions) { d.Modules = nil }),
		`buff "haste" is not in the content`:    without(func(d *content.Definitions) { d.Buffs = d.Buffs[:2] }),
		`attribute "luck" is not in the`:        without(func(d *content.Definitions) { d.Attributes, d.Items[0].Lines = d.Attributes[:1], nil }),
		`creature "knight" is not in the conte`: without(func(d *content.Definitions) { d.Creatures = nil }),
	} {
		c, rest := loaded(t, d, original)
		if notes := strings.Join(rest.Notes(), "\n"); !strings.Contains(notes, want) {
			t.Errorf("the notes are %q, want %s", notes, want)
		}
		c, rest = loaded(t, d, saved(t, c, rest))
		c, rest = loaded(t, knightContent(), saved(t, c, rest))
		if again := saved(t, c, rest); rest != nil || !bytes.Equal(again, original) {
			t.Errorf("after %s it came back as\n%s\nand was\n%s", want, asJSON(again), asJSON(original))
		}
	}
}

func asJSON(data []byte) []byte {
	doc, _ := lasting.Parse(data)
	text, _ := json.Marshal(doc)
	return text
}

// FuzzLasting edits a character as an operator would. What loads must play and save.
func FuzzLasting(f *testing.F) {
	f.Add(asJSON(sampleKnight(f)))
	f.Add([]byte(`{"version": 0, "fields": {"Kit": {"Items": [{"Item": "sword", "Worn": true}, {"Item": "sword", "Worn": true}]}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var doc lasting.Document
		if json.Unmarshal(text, &doc) != nil {
			return
		}
		w, tick := bareWorld(t, knightContent(), server.Config{}, nil)
		c := spawnStill(t, w, "knight", 0, 0)
		before := saved(t, c, nil)
		rest, err := lasting.Decode(doc.Encode(), c.State, lasting.Context{World: w, Entity: c.ID})
		if err != nil && !bytes.Equal(before, saved(t, c, nil)) {
			t.Fatal("a refused load changed the character")
		}
		tick()
		c, _ = kit.Find(w, c.ID)
		loaded(t, knightContent(), saved(t, c, rest))
	})
}

func BenchmarkSaveCharacter(b *testing.B) {
	c := knight(b)
	for b.Loop() {
		saved(b, c, nil)
	}
}
