package contentfile_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick/kit/content/contentfile"
)

const declarations = `
[[custom_key]]
name = "price"
description = "In gold."
on = ["item"]
type = "integer"
required = true

[[custom_key]]
name = "teaches"
on = ["item", "creature"]
type = "ability"

[[equipment_slot]]
name = "finger"

[[ability]]
name = "zap"

[[item]]
name = "ring"
slot = "finger"
custom = { price = 25, teaches = "zap" }
`

func TestKeysOfTheGamesOwnAreReadAndInTheSchema(t *testing.T) {
	c, err := contentfile.LoadFS(folder("a.toml", declarations))
	if err != nil {
		t.Fatal(err)
	}
	if own := c.Items.Named("ring").Custom; own.Number("price") != 25 || own.Text("teaches") != "zap" {
		t.Errorf("the ring has %v", own)
	}
	type node struct {
		Type, Description       string
		Enum, Required          []string
		Properties, Definitions map[string]node
	}
	var root node
	if err := json.Unmarshal(contentfile.SchemaOf(c), &root); err != nil {
		t.Fatal(err)
	}
	item := root.Definitions["item"].Properties
	price := item["custom"].Properties["price"]
	if price.Type != "integer" || price.Description != "In gold." || !slices.Equal(item["custom"].Required, []string{"price"}) {
		t.Errorf("an item's custom is %+v", item["custom"])
	}
	if onCreature := root.Definitions["creature"].Properties["custom"].Properties; len(onCreature) != 1 || !slices.Contains(item["slot"].Enum, "finger") {
		t.Errorf("a creature has %+v, and the slots are %v", onCreature, item["slot"].Enum)
	}
}

func TestMistakesInTheKeysOfAnRPGAreReportedAtTheirLine(t *testing.T) {
	const item, ability, table = "[[item]]\nname = 'x'\n", "[[ability]]\nname = 'x'\n", "[[drop_table]]\nname = 'x'\n"
	for text, want := range map[string]string{
		item + "custom.price = 1.5":                            `b.toml:3: item "x": custom.price: must be a whole number`,
		item + "custom.price = 'dear'":                         "must be a number",
		item + "custom = { price = 1, prize = 2 }":             `there is no custom key "prize"; did you mean "price"?`,
		item + "custom = { price = 1, teaches = 'zip' }":       `there is no ability "zip"`,
		item + "slot = 'fingr'":                                `did you mean "finger"?`,
		item:                                                   `b.toml:1: item "x": custom.price: is missing`,
		ability + "custom.price = 1":                           `there is no custom key "price"`,
		ability + "target = 'ally'":                            "range: is missing",
		ability + "tick_interval = '1s'":                       "makes no object",
		ability + "on.hit = [{ do = 'charge', speed = 9 }]":    "give the ability a target",
		ability + "on.hit = [{ do = 'dash', distance = 9 }]":   "speed: is missing",
		ability + "on.arrive = [{ do = 'heal', amount = 1 }]":  "does not dash",
		ability + "spawn = 'eye'\non.hit = [{ do = 'blink' }]": "only the caster moves",
		table + "each = [{ item = 'ring', max = 2 }]":          `a stack of "ring" holds 1`,
		table + "one_of = [{ item = 'ring', chance = 0.7 }, { item = 'ring', chance = 0.7 }]": "add up to 1.4",
		"[[creature]]\nname = 'x'\nradius = 1\nheight = 1":                                    "height: is 1, and must be from 2",
		"[[creature]]\nname = 'x'\ndrops = ['hoard']":                                         `there is no drop table "hoard"`,
		"[[equipment_slot]]\nname = 'head'":                                                   "one of the kit's own slots",
	} {
		if _, err := contentfile.LoadFS(folder("a.toml", declarations, "b.toml", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
