package content_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
)

func ExampleCompile() {
	_, err := content.Compile(content.Definitions{
		Buffs: []content.Buff{{Name: "burning", Duration: -time.Second}},
		Abilities: []content.Ability{{
			Name: "torch", Spawn: content.Eye, Reach: 5,
			On: content.Triggers{Hit: []content.Action{{Do: content.ApplyBuff, Buff: "buning"}}},
		}},
	})
	fmt.Println(err)
	// Output:
	// buff "burning": duration: is -1s, and must not be negative
	// ability "torch": on.hit[0].buff: there is no buff "buning"; did you mean "burning"?
}

// everything sets each field of each definition somewhere.
func everything() content.Definitions {
	bonus, size := []content.Bonus{{Attribute: "ward", Amount: -2}}, dmath.Vec3{X: 1, Y: 2, Z: 3}
	costs := []content.Cost{{Resource: "rage", Amount: 1.5}}
	conditions := []content.Condition{
		{Is: content.HasBuff, Of: content.Caster, Not: true, Buff: "burning", Value: 2}, {Is: content.HasFlag, Flag: content.Frozen},
		{Is: content.Wearing, Item: "helm"}, {Is: content.AttributeAtLeast, Attribute: "ward"}, {Is: content.ResourceAtLeast, Resource: "rage"},
		{Is: "night", Params: content.Params{{Name: "moon", Text: "full"}}},
	}
	actions := []content.Action{
		{Do: content.Damage, To: content.Target, If: conditions, Chance: 0.5, Amount: 3, Spread: 1, Scaling: []content.Scaling{{Attribute: "ward", Factor: 0.1}}, DamageType: "fire"},
		{Do: content.ChangeResource, Resource: "rage", Amount: 1}, {Do: content.Dispel, Dispel: content.Debuffs, Count: 2},
		{Do: content.Area, Radius: 2, Affects: content.Allies, Actions: []content.Action{{Do: content.Push, Lift: 4}, {Do: content.ApplyBuff, Buff: "burning"}}},
		{Do: "blink", Params: content.Params{{Name: "far", Number: 7}}},
	}
	on := content.Triggers{PreSpawn: actions[:1], Spawn: []content.Action{{Do: content.Fork, Cone: 30}}, Tick: actions[1:2], Hit: actions, Destroy: actions[2:]}
	return content.Definitions{
		Attributes: []content.Attribute{
			{Name: "ward", Initial: 1, Min: -5, Max: 5, Clamp: true, Percentage: true},
			{Name: "rage", Resource: true, Regeneration: 2, Formulas: []content.Formula{{Attribute: "ward", Percent: 50}}},
		},
		DamageTypes: []content.DamageType{{Name: "fire", Resistance: "ward"}},
		Buffs: []content.Buff{{Name: "horse", Permanent: true}, {
			Name: "burning", Duration: 3, Interval: 1, Stacks: 2, Debuff: true, Hidden: true, Bonuses: bonus, Ramps: bonus, Flags: []content.Flag{content.Stunned},
			Shield: 4, Changes: []content.Change{{Resource: content.Health, Amount: -1, DamageType: "fire"}}, Pulse: actions,
		}},
		Items: []content.Item{
			{Name: "helm", Slot: content.Head, Lines: []content.Line{{Attribute: "ward", Min: 1, Max: 2}}},
			{Name: "flask", Stack: 5, Use: &content.Use{Time: 1, Cooldown: 2, Charges: 3, Actions: actions}},
		},
		Abilities: []content.Ability{{
			Name: "bolt", Type: content.Roll, Variant: content.Charged, CastTime: 1, Cooldown: 2, Costs: costs, Conditions: conditions, NeedsTarget: true, ModuleSlots: 1,
			Spawn: content.AimedPoint, Shape: content.Shape{Kind: content.Capsule, Radius: 1, Length: 2}, Reach: 3, Speed: 4, Lifetime: 5, Hits: 6, Affects: content.Everyone,
			On: on, Mount: "horse", Pet: &content.Pet{Creature: "imp", Box: size},
		}, {Name: "swing", Spawn: content.Ahead, Shape: content.Shape{Kind: content.Box, Size: size}}},
		Modules: []content.Module{{Name: "cruel", CastTime: -1, Cooldown: 2, Lifetime: 3, Speed: 4, Costs: costs, Type: content.Block, Blood: true, On: on}},
		Creatures: []content.Creature{{
			Name: "imp", Team: 1, Bases: []content.Base{{Attribute: "ward", Value: 3}}, Bonuses: bonus, Without: []string{content.Mana},
			Abilities: []content.Known{{Ability: "bolt", Modules: []string{"cruel"}}}, Buffs: []string{"horse"}, Equipment: []string{"helm"},
			Inventory: []content.Stack{{Item: "flask", Count: 7}}, Capacity: 2, Sight: 9,
		}},
		CustomActions:    []content.Custom{{Name: "blink", Numbers: []string{"far"}}},
		CustomConditions: []content.Custom{{Name: "night", Texts: []string{"moon"}}},
	}
}

// everythingOfVersion2 adds each field that came with that version of the binary form.
func everythingOfVersion2() content.Definitions {
	d, price := everything(), content.Params{{Name: "price", Number: 3}}
	d.CustomKeys = []content.CustomKey{
		{Name: "price", Description: "In gold.", On: content.Holder("").Choices(), Type: content.IntegerKey},
		{Name: "tier", On: []content.Holder{content.OnCreature}, Type: content.TextKey, Required: true},
	}
	d.EquipmentSlots = []content.EquipmentSlot{{Name: "finger"}}
	d.Items = append(d.Items, content.Item{Name: "ring", Slot: "finger", Custom: price})
	d.DropTables = []content.DropTable{{Name: "hoard", Each: []content.Drop{{Item: "flask", Chance: 0.5, Min: 2, Max: 4}}, OneOf: []content.Drop{{Item: "ring"}}}}
	d.Abilities = append(d.Abilities, content.Ability{
		Name: "pounce", Target: content.EnemyTarget, Range: 9, GlobalCooldown: 1, CancelOnMove: true, Spawn: content.Eye, TickInterval: 2, Custom: price,
		On: content.Triggers{PreSpawn: []content.Action{{Do: content.Dash, Distance: 3, Speed: 4}}, Arrive: []content.Action{{Do: content.Taunt, Duration: 5}}},
	})
	imp := &d.Creatures[0]
	imp.Radius, imp.Height, imp.Speed, imp.Solid, imp.Drops = 1, 2, 3, true, []string{"hoard"}
	imp.Brain, imp.Custom = &content.Brain{Leash: 4, Wander: 5, Respawn: 6}, content.Params{{Name: "tier", Text: "elite"}}
	return d
}

// everythingOfVersion3 adds heads.
func everythingOfVersion3() content.Definitions {
	d := everythingOfVersion2()
	d.Creatures[0].Head, d.Abilities[0].HeadShot = 0.25, 3
	return d
}

func compile(tb testing.TB, d content.Definitions) *content.Content {
	tb.Helper()
	c, err := content.Compile(d)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func TestTheBinaryFormKeepsEverything(t *testing.T) {
	for file, d := range map[string]content.Definitions{
		"content-v1.bin": everything(), "content-v2.bin": everythingOfVersion2(), "content-v3.bin": everythingOfVersion3(),
	} {
		want := compile(t, d)
		sample, err := os.ReadFile("testdata/" + file)
		if err != nil {
			t.Fatal(err)
		}
		for name, data := range map[string][]byte{"fresh": want.Encode(), "stored": sample} {
			if got, err := content.Decode(data); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %s: error %v, got %+v", file, name, err, got)
			}
		}
		for i := range sample {
			if _, err := content.Decode(sample[:i]); err == nil {
				t.Fatalf("the first %d bytes of %s were accepted", i, file)
			}
		}
	}
}

func TestADropTableKeepsItsOdds(t *testing.T) {
	const rolls = 20_000
	table := content.DropTable{
		Each:  []content.Drop{{Item: "always", Min: 2, Max: 4}, {Item: "rare", Chance: 0.1}},
		OneOf: []content.Drop{{Item: "a"}, {Item: "b", Chance: 0.2}, {Item: "c"}},
	}
	rand, got := dmath.NewRand(1), map[string]float64{}
	for range rolls {
		for _, stack := range table.Roll(&rand) {
			got[stack.Item] += float64(stack.Count)
		}
	}
	for item, want := range map[string]float64{"always": 3, "rare": 0.1, "a": 0.4, "b": 0.2, "c": 0.4} {
		if mean := got[item] / rolls; math.Abs(mean-want) > 0.015 {
			t.Errorf("a roll gives %.3f of %s, want %v", mean, item, want)
		}
	}
	if n := got["a"] + got["b"] + got["c"]; n != rolls {
		t.Errorf("one_of gave %v in %d rolls", n, rolls)
	}
}

func TestIDsSurviveReorderingAndAdding(t *testing.T) {
	before, d := compile(t, everything()), everything()
	slices.Reverse(d.Buffs)
	if !bytes.Equal(compile(t, d).Encode(), before.Encode()) {
		t.Error("the order of definitions changed the binary form")
	}
	d.Buffs = append(d.Buffs, content.Buff{Name: "a"}, content.Buff{Name: "b"}, content.Buff{Name: "c"})
	after := compile(t, d)
	for i, buff := range before.Buffs.All() {
		if got := after.Buffs.Name(after.Buffs.Find(before.Buffs.ID(i))); got != buff.Name {
			t.Errorf("the id of %q now names %q", buff.Name, got)
		}
	}
}

func TestEveryFaultIsReportedAtItsField(t *testing.T) {
	d := everything()
	d.Attributes[0].Formulas = []content.Formula{{Attribute: "rage"}}
	d.Buffs = append(d.Buffs, content.Buff{Name: "horse"}, content.Buff{Name: "costarring"}, content.Buff{Name: "liquid"}) // the last two share a hash
	d.Items[0].Slot = "haed"
	d.Abilities[1].On.Hit = []content.Action{{Do: content.Heal, Amount: 1, Radius: 2}, {Do: "blink", Params: content.Params{{Name: "fra"}}}}
	d.Creatures[0].Capacity = 1
	_, err := content.Compile(d)
	faults, _ := errors.AsType[content.Faults](err)
	var got []string
	for _, f := range faults {
		got = append(got, fmt.Sprintf("%s/%s/%d/%s/%s", f.Section, f.Name, f.Position, f.Field, f.Suggestion))
	}
	want := []string{
		"buff/horse/2/name/", "buff/liquid/4/name/", "item/helm/0/slot/head", "ability/swing/1/on.hit[0].radius/",
		"ability/swing/1/on.hit[1].params.fra/far", "creature/imp/0/inventory/", "attribute/rage/1/formulas[0].attribute/",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func FuzzDecode(f *testing.F) {
	sample := compile(f, everythingOfVersion2()).Encode()
	f.Add(sample[:len(sample)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		c, err := content.Decode(binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.ChecksumIEEE(body)))
		if err != nil {
			return
		}
		if again, err := content.Decode(c.Encode()); err != nil || !bytes.Equal(again.Encode(), c.Encode()) {
			t.Fatalf("accepted content does not survive a round trip: %v", err)
		}
	})
}
