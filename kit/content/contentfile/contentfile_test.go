package contentfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/content/contentfile"
)

// folder takes each file's name and then its text.
func folder(namesAndTexts ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = &fstest.MapFile{Data: []byte(namesAndTexts[i+1])}
	}
	return files
}

func mustLoad(t rapid.TB, files fstest.MapFS, inGo ...content.Definitions) *content.Content {
	t.Helper()
	c, err := contentfile.LoadFS(files, inGo...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

const everyForm = `version = 1
[[ability]]
name = "slam"
cast_time = "1.5s"
needs_target = true
costs = { mana = 20, stamina = 2.5 }
spawn = "ahead"
shape = { kind = "box", size = [1, 2, 3.5] }
module_slots = 1
pet = { creature = "imp" }
[[ability.on.hit]]
do = "shout"
params = { volume = 11, word = "ho" }
if = [{ is = "in_combat", not = true }]

[[module]]
name = "quick"
cooldown = "-250ms"

[[item]]
name = "key"

[[creature]]
name = "imp"
bases = { health = 40 }
abilities = [{ ability = "slam", modules = ["quick"] }]
inventory = ["key"]
`

func shout() content.Definitions {
	return content.Definitions{CustomActions: []content.Custom{{Name: "shout", Numbers: []string{"volume"}, Texts: []string{"word"}}}}
}

func TestFilesGiveWhatGoWould(t *testing.T) {
	d := shout()
	d.Abilities = []content.Ability{{
		Name: "slam", CastTime: 1500 * time.Millisecond, NeedsTarget: true, Spawn: content.Ahead, ModuleSlots: 1,
		Costs: []content.Cost{{Resource: "mana", Amount: 20}, {Resource: "stamina", Amount: 2.5}},
		Shape: content.Shape{Kind: content.Box, Size: dmath.Vec3{X: 1, Y: 2, Z: 3.5}},
		Pet:   &content.Pet{Creature: "imp"},
		On: content.Triggers{Hit: []content.Action{{
			Do:     "shout",
			Params: content.Params{{Name: "volume", Number: 11}, {Name: "word", Text: "ho"}},
			If:     []content.Condition{{Is: content.InCombat, Not: true}},
		}}},
	}}
	d.Modules = []content.Module{{Name: "quick", Cooldown: -250 * time.Millisecond}}
	d.Items = []content.Item{{Name: "key"}}
	d.Creatures = []content.Creature{{
		Name: "imp", Bases: []content.Base{{Attribute: "health", Value: 40}},
		Abilities: []content.Known{{Ability: "slam", Modules: []string{"quick"}}},
		Inventory: []content.Stack{{Item: "key"}},
	}}
	want, err := content.Compile(d)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{everyForm, "\uFEFF" + strings.ReplaceAll(everyForm, "\n", "\r\n")} {
		if got := mustLoad(t, folder("a.toml", text), shout()); !bytes.Equal(got.Encode(), want.Encode()) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestDefinitionsMadeInGoOutliveTheirCaller(t *testing.T) {
	var loaded []*content.Content
	for _, name := range []string{"first", "second"} {
		inGo := content.Definitions{CustomActions: []content.Custom{{Name: "shout", Numbers: []string{name}}}}
		loaded = append(loaded, mustLoad(t, folder("a.toml", "version = 1"), inGo))
	}
	if got := loaded[0].CustomActions.Named("shout").Numbers[0]; got != "first" {
		t.Errorf("the first content now has %.20q", got)
	}
}

func TestEverySectionCanBeMadeInGo(t *testing.T) {
	var nameless content.Definitions
	sections := reflect.ValueOf(&nameless).Elem()
	for _, list := range sections.Fields() {
		list.Set(reflect.MakeSlice(list.Type(), 1, 1))
	}
	_, err := contentfile.LoadFS(folder("a.toml", "version = 1"), nameless)
	if err == nil || strings.Count(err.Error(), "name: is missing") != sections.NumField() {
		t.Errorf("got %v, want a missing name in each section", err)
	}
}

func TestStandardAttributeKeepsWhatIsNotGiven(t *testing.T) {
	c := mustLoad(t, folder("a.toml", "[[attribute]]\nname = 'mana'\nregeneration = 50"))
	want := &content.Attribute{Name: "mana", Initial: 100, Resource: true, Regeneration: 50}
	if diff := cmp.Diff(want, c.Attributes.Named("mana")); diff != "" {
		t.Error(diff)
	}
}

func TestAccentsMayBeSeparateCharacters(t *testing.T) {
	c := mustLoad(t, folder("a.toml", "[[item]]\nname = 'e\u0301pe\u0301e'"))
	if c.Items.Named("épée") == nil {
		t.Errorf("got %+q", c.Items.Names())
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"1.5s": 1500 * time.Millisecond, "250ms": 250 * time.Millisecond, "2m": 2 * time.Minute, "0s": 0,
		"1m30s": 90 * time.Second, "1 min 30 s": 90 * time.Second, " 2 Hours ": 2 * time.Hour, ".5s": time.Second / 2,
	} {
		c := mustLoad(t, folder("a.toml", fmt.Sprintf("[[buff]]\nname = 'b'\nduration = %q", text)))
		if got := c.Buffs.Named("b").Duration; got != want {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}

// Each slip gives one fault, at its line, and no echoes of it.
func TestFaults(t *testing.T) {
	const ability, buff = "[[ability]]\nname = 'a'\n", "[[buff]]\nname = 'b'\n"
	for _, c := range []struct{ text, want string }{
		{ability + "cooldown = 2", `3: ability "a": cooldown: 2 needs a unit: write "2s" for seconds or "2ms"`},
		{ability + "cooldown = '1.5'", `3: ability "a": cooldown: 1.5 needs a unit`},
		{ability + "cooldown = 1.5s", `; names and durations go in quotes: write "1.5s"`},
		{ability + "cooldown = '1,5s'", `3: ability "a": cooldown: "1,5s" has a comma`},
		{ability + "cooldown = '1m30'", `"1m30" is not a duration`},
		{ability + "cooldown = '1 5s'", `"1 5s" is not a duration`},
		{ability + "cooldown = ''", `"" is not a duration`},
		{ability + "cooldown = 00:01:30", `must be a duration such as "1.5s", not a date or time`},
		{ability + "cooldown = '-1s'", `3: ability "a": cooldown: is -1s, and must not be negative`},
		{ability + "cooldwon = '1s'", `3: ability "a": unknown key "cooldwon"; did you mean "cooldown"?`},
		{ability + "version = 1", `3: ability "a": unknown key "version"; move it to the top`},
		{ability + "[[ability.on.hit]]\ndo = 'interrupt'\ncooldown = '1s'", `5: ability "a": on.hit[0]: unknown key "cooldown"; if it belongs to an enclosing table`},
		{ability + "[ability.costs]\nstamina = 1\nmanna = 5", `5: ability "a": costs.manna: there is no attribute "manna"; did you mean "mana"?`},
		{ability + "costs = { mana = '5' }", `costs.mana: must be a number without quotes or units, not the text "5"`},
		{ability + "costs = { mana = nan }", `costs.mana: is NaN`},
		{ability + "costs = [5]", `costs: must be a table written { RESOURCE = AMOUNT }, not a list`},
		{ability + "on.hit = { do = 'interrupt' }", `on.hit: must be a list, written [{ ... }]`},
		{ability + "on.hit = [\n{ do = 'interrupt' },\n{ do = 'heel' }]", `5: ability "a": on.hit[1].do: there is no action "heel"; did you mean "heal"?`},
		{ability + "on.hit = ['heal']", `on.hit[0]: must be a table such as { do = ... }`},
		{ability + "on.hit = [{ do = 'interrupt', chance = 0 }]", `chance: cannot be 0; leave it out for always`},
		{ability + "on.hit = [{ do = 'interrupt', chance = 50% }]", `leave out the % sign`},
		{ability + "needs_target = 'yes'", `needs_target: must be true or false`},
		{ability + "needs_target = True", `write true or false, in lower case`},
		{ability + "module_slots = 1.5", `module_slots: must be a whole number, not 1.5`},
		{ability + "module_slots = 1e300", `no number may be further from zero`},
		{ability + "spawn = “eye”", `use straight quotes`},
		{ability + "spawn = 'eye'\nshape = { kind = 'box', size = [1, 2] }", `4: ability "a": shape.size: must be a list of three numbers`},
		{ability + "# caf\xe9", `save the file as UTF-8`},
		{buff, `1: buff "b": duration: is missing: give it, or set permanent = true`},
		{buff + "permanant = true", `did you mean "permanent"?`},
		{buff + "duration = '1s'\ninterval = '1s'\nchanges = [{ resource = 'mana' }]", `5: buff "b": changes[0].amount: is missing`},
		{"[[item]]\nnmae = 'a'", `2: item: unknown key "nmae"; did you mean "name"?`},
		{"[[item]]\nname = 'a '", `has a space at one end`},
		{"[[item]]", `1: item: name: is missing`},
		{"[[creature]]\nname = 'c'\nabilities = [\n'zap']", `4: creature "c": abilities[0]: there is no ability "zap"`},
		{"[[attribute]]\nname = 'a'\nformulas = [{ attribute = 'b' }]\n[[attribute]]\nname = 'b'\nformulas = [{ attribute = 'a' }]", `6: attribute "b": formulas[0].attribute: closes a cycle: a needs b needs a`},
		{"[[abilities]]\nname = 'a'", `1: unknown section "abilities"; did you mean "ability"?`},
		{"[ability.ray]", `1: start each ability with [[ability]]`},
		{"name = 'a'", `goes under a header such as [[ability]]`},
		{"version = 2\n[[spell]]", `1: the file is in format version 2, and this build reads up to version 1`},
		{"version = '1'", `write version = 1`},
		{"\n", `the file is empty`},
	} {
		_, err := contentfile.LoadFS(folder("a.toml", c.text))
		if faults, _ := errors.AsType[contentfile.Faults](err); len(faults) != 1 || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot:  %v\nwant: %s", c.text, err, c.want)
		}
	}
}

func TestEveryFaultIsReportedAtOnce(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, folder(
		"a.toml", "[[item]]\nname = 'key'\nstack = 'many'\nslot = 'haed'",
		"deep/er/B.TOML", "\n[[item]]\nname = 'key'",
		".git/c.toml", "not TOML", "._a.toml", "not TOML", "notes.md", "not TOML",
	)); err != nil {
		t.Fatal(err)
	}
	a, b := filepath.Join(dir, "a.toml"), filepath.Join(dir, "deep/er/B.TOML")
	want := contentfile.Faults{
		{File: a, Line: 3, Message: `item "key": stack: must be a number, not the text "many"`},
		{File: a, Line: 4, Message: `item "key": slot: there is no choice "haed"; did you mean "head"?`},
		{File: b, Line: 3, Message: `item "key": name: is defined twice: rename or remove one; the first is at ` + a + ":2"},
	}
	for name, want := range map[string]contentfile.Faults{dir: want, a: want[:2]} {
		_, err := contentfile.Load(name)
		got, _ := errors.AsType[contentfile.Faults](err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestUnreadableFileDoesNotCondemnReferencesToIt(t *testing.T) {
	_, err := contentfile.LoadFS(folder(
		"a.toml", "[[item]]\nname = 'key",
		"b.toml", "[[creature]]\nname = 'c'\ninventory = ['key']\nsight = -1",
	))
	faults, _ := errors.AsType[contentfile.Faults](err)
	if len(faults) != 2 || faults[0].File != "a.toml" || faults[1].Line != 4 {
		t.Errorf("got %v, want the open quote and the sight", err)
	}
}

func TestFilesThatWouldBeMissedAreRefused(t *testing.T) {
	linked := folder("a.toml", "version = 1", ".shared/b.toml", "version = 1")
	linked["link"] = &fstest.MapFile{Mode: os.ModeSymlink, Data: []byte(".shared")}
	for want, files := range map[string]fstest.MapFS{
		"holds no .toml files": folder("a.json", "{}"),
		"take .txt off":        folder("a.toml", "version = 1", "b.toml.txt", "version = 1"),
		"link to a folder":     linked,
	} {
		if _, err := contentfile.LoadFS(files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := contentfile.Load(filepath.Join(t.TempDir(), "absent")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v for a missing folder", err)
	}
}

func TestContentDoesNotDependOnHowItIsFiled(t *testing.T) {
	want := mustLoad(t, folder("a.toml", everyForm), shout()).Encode()
	definitions := strings.Split(strings.TrimPrefix(everyForm, "version = 1\n"), "\n\n")
	rapid.Check(t, func(t *rapid.T) {
		files := fstest.MapFS{}
		for _, text := range rapid.Permutation(definitions).Draw(t, "order") {
			name := rapid.SampledFrom([]string{"a.toml", "b/c.toml", "z.toml"}).Draw(t, "file")
			if files[name] == nil {
				files[name] = new(fstest.MapFile)
			}
			files[name].Data = append(files[name].Data, text+"\n"...)
		}
		if !bytes.Equal(mustLoad(t, files, shout()).Encode(), want) {
			t.Error("the content differs")
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(everyForm)
	f.Add("[[buff]]\nname = 'b'\nduration = '1m 2s'\ninterval = '1s'\nflags = ['frozen']\npulse = [{ do = 'area', radius = 1, actions = [{ do = 'heal', amount = 1 }] }]")
	f.Add("attribute = [{ name = 'a', formulas = [{ attribute = 'mana', percent = 5 }] }]")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := contentfile.LoadFS(folder("a.toml", text), shout())
		if err == nil {
			if _, err := content.Decode(c.Encode()); err != nil {
				t.Fatalf("a client would refuse what loaded: %v", err)
			}
			return
		}
		faults, _ := errors.AsType[contentfile.Faults](err)
		if len(faults) == 0 {
			t.Fatalf("%v is not a list of faults", err)
		}
		for _, fault := range faults {
			if fault.Message == "" || fault.Line > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
				t.Fatalf("%+v is not in the file", fault)
			}
		}
	})
}
