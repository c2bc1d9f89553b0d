package kit_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// flasks is the number of drinks that an adventurer starts with.
const flasks = 1000

// adventure returns content that uses every part of the kit. An adventurer knows
// all of it, wears an item in each slot and carries a spare of each.
func adventure() content.Definitions {
	mana := func(amount float64) []content.Cost { return []content.Cost{{Resource: content.Mana, Amount: amount}} }
	applying := func(buff string) content.Action { return content.Action{Do: content.ApplyBuff, Buff: buff} }
	hurting := content.Triggers{Hit: []content.Action{{Do: content.Damage, Amount: 5, Spread: 10, DamageType: "fire"}, applying("burn")}}
	d := content.Definitions{
		Attributes: []content.Attribute{
			{Name: "might"}, {Name: "ward", Formulas: []content.Formula{{Attribute: "might", Percent: 5}}},
			{Name: content.Mana, Initial: 100, Resource: true, Regeneration: 25, Formulas: []content.Formula{{Attribute: "might"}}},
		},
		DamageTypes: []content.DamageType{{Name: "fire", Resistance: "ward"}},
		Buffs: []content.Buff{
			{Name: "haste", Duration: time.Second, Stacks: 2, Bonuses: append(bonusOf(content.RunSpeed, 20), bonusOf(content.CastSpeed, 15)...)},
			{Name: "focus", Duration: 2 * time.Second, Interval: 300 * time.Millisecond, Hidden: true, Ramps: bonusOf("might", 1), Changes: changeOf(content.Mana, 0.7)},
			{Name: "burn", Duration: time.Second, Interval: 250 * time.Millisecond, Debuff: true, Changes: changeOf(content.Health, -3)},
			{Name: "stun", Duration: 300 * time.Millisecond, Debuff: true, Flags: []content.Flag{content.Stunned}},
			{Name: "barrier", Duration: 2 * time.Second, Shield: 12, Bonuses: bonusOf(content.Health, 20)},
			{Name: "blessing", Duration: time.Hour, Bonuses: bonusOf("might", 3)},
			{Name: "vigil", Permanent: true, Hidden: true, Interval: time.Second, Changes: changeOf(content.Stamina, 1)},
			{Name: "horse", Permanent: true, Bonuses: bonusOf(content.RunSpeed, 60)},
		},
		Items: []content.Item{{Name: "flask", Stack: flasks, Use: &content.Use{
			Time: 300 * time.Millisecond, Cooldown: time.Second, Actions: []content.Action{adding(content.Mana, 20), applying("haste")},
		}}},
		Abilities: []content.Ability{
			{Name: "bolt", CastTime: 400 * time.Millisecond, Cooldown: 500 * time.Millisecond, Costs: mana(8), Spawn: content.Eye, Speed: 10, Lifetime: time.Second, On: hurting},
			{Name: "beam", Variant: content.Channelled, CastTime: 500 * time.Millisecond, Costs: mana(0.4), Spawn: content.Eye, Reach: 20, On: hurting},
			{Name: "bow", Variant: content.Charged, CastTime: 300 * time.Millisecond, Cooldown: time.Second, Spawn: content.Eye, Reach: 20, On: hurting},
			{Name: "ride", CastTime: 500 * time.Millisecond, Mount: "horse"},
			onSelf("gamble", content.Action{Do: content.ApplyBuff, Buff: "haste", Chance: 0.5}, content.Action{Do: content.ChangeResource, Resource: content.Stamina, Spread: 9}),
			onSelf("prepare", applying("focus"), applying("barrier"), applying("haste"), content.Action{Do: content.Dispel}),
		},
	}
	hero := content.Creature{Name: "adventurer", Inventory: []content.Stack{{Item: "flask", Count: flasks}}, Capacity: 14}
	for _, slot := range content.Head.Choices() {
		d.Items = append(d.Items, content.Item{Name: string(slot), Slot: slot, Lines: []content.Line{
			{Attribute: "might", Min: 1, Max: 5}, {Attribute: content.Health, Min: 0, Max: 9},
		}})
		hero.Equipment, hero.Inventory = append(hero.Equipment, string(slot)), append(hero.Inventory, content.Stack{Item: string(slot)})
	}
	for _, a := range d.Abilities {
		hero.Abilities = append(hero.Abilities, content.Known{Ability: a.Name})
	}
	d.Creatures = []content.Creature{hero}
	return d
}

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatal(args ...any)
}

// realm is a lab in which players are adventurers.
type realm struct {
	*lab.Lab
	t       failer
	world   *foretick.World
	content *content.Content
}

func newRealm(t failer, config lab.Config, definitions content.Definitions, regions ...level.Region) *realm {
	t.Helper()
	r := &realm{t: t}
	var err error
	r.content, err = content.Compile(definitions)
	r.must(err)
	floor := kittest.Floor(-30, 30)
	floor.Regions = regions
	k, err := kit.New(kit.Config{Content: r.content, Level: floor})
	r.must(err)
	r.Lab, err = lab.New(&foretick.Game{
		Name: "realm", Declares: []foretick.Declaration{k.Declarations(), kit.Kinds[kit.State, kit.Input](k)}, Scenery: movement.Scenery,
	}, config)
	r.must(err)
	r.world = r.Server.World()
	return r
}

func (r *realm) must(err error) {
	if r.t.Helper(); err != nil {
		r.t.Fatal(err)
	}
}

func (r *realm) ticks(n foretick.Ticks) {
	end := r.world.Tick().Add(n)
	r.must(r.RunUntil(time.Hour, func() bool { return r.world.Tick() == end }))
}

// spawn adds an adventurer, which stands still if nobody owns it.
func (r *realm) spawn(owner foretick.PlayerID, z float64) kit.Character {
	options := creatureAt("adventurer", 0, z)
	options.Owner = owner
	c, err := kit.Spawn(r.world, kit.State{}, options)
	r.must(err)
	return c
}

// adventurer is a player and its character.
type adventurer struct {
	*lab.Player
	realm *realm
	id    foretick.EntityID
}

// enter returns as soon as a new player predicts its character.
func (r *realm) enter(config lab.PlayerConfig, z float64) adventurer {
	p, err := r.Join(config)
	r.must(err)
	r.must(r.RunUntil(time.Minute, func() bool { return p.Client.Status() == client.Synchronised }))
	a := adventurer{p, r, r.spawn(p.Client.Player(), z).ID}
	r.must(r.RunUntil(time.Minute, func() bool { return p.Client.World().Exists(a.id) }))
	return a
}

// truth returns the server's character.
func (a adventurer) truth() kit.Character {
	c, _ := kit.Find(a.realm.world, a.id)
	return c
}

func (a adventurer) press(in kit.Input) { a.realm.must(client.SetInput(a.Client, in)) }

// misprediction takes the client's newest prediction, waits for the server to reach
// that tick, and returns how the two differ.
func (a adventurer) misprediction() []wire.Difference {
	c, _ := kit.Find(a.Client.World(), a.id)
	predicted := *c.State
	a.realm.ticks(a.Client.World().Tick().Sub(a.realm.world.Tick()))
	return predicted.Codec().Diff(nil, &predicted, a.truth().State, wire.Owner)
}

// restless plays at random with all that an adventurer has.
func restless(b *lab.Bot) func() {
	var held kit.Input
	return func() {
		c, in := kit.ContentOf(b.Client.World()), held
		switch b.Rand.IntN(120) {
		case 0, 1:
			held.Forward, held.Sprint = wire.Axis(b.Rand.IntN(128)), b.Rand.IntN(2) == 0
			held.Aim = wire.AimFromAngles(b.Rand.Range(-math.Pi, math.Pi), 0)
		case 2, 3, 4:
			held.Held = !held.Held
		case 5, 6, 7, 8, 9, 10:
			in.Ability = content.Index(1 + b.Rand.IntN(c.Abilities.Len()))
		case 11, 12:
			in.Consume = c.Items.Index("flask")
		case 13:
			in.Equip = uint32(b.Rand.IntN(22))
		case 14:
			in.Unequip = uint32(b.Rand.IntN(22))
		case 15:
			in.Jump, in.Dismount = true, true
		}
		if err := client.SetInput(b.Client, in); err != nil {
			panic(err)
		}
	}
}

// completions counts the casts and uses that the server completes, by name.
func (r *realm) completions() map[string]int {
	counts := map[string]int{}
	r.must(server.On(r.Server, func(e server.Event[kit.Cast]) {
		if e.Value.Stage == kit.Completed {
			counts[r.content.Abilities.Name(e.Value.Ability)+r.content.Items.Name(e.Value.Item)]++
		}
	}))
	return counts
}

func cleanLink() lab.Link { return lab.Link{RTT: 200 * time.Millisecond} }

func expectNone[T any](t testing.TB, what string, list []T) {
	if t.Helper(); len(list) > 0 {
		t.Errorf("%s: %v", what, list)
	}
}
