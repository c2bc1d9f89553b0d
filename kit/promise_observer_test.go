package kit_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// overheard returns the datagrams that reach someone who watches a walker, whom the
// server changes along the way.
func overheard(t *testing.T, change func(r *realm, c kit.Character)) (datagrams [][]byte) {
	r := newRealm(t, lab.Config{Seed: 1, Link: cleanLink()}, adventure())
	tapped := cleanLink()
	tapped.Drop = func(toServer bool, datagram []byte) bool {
		if !toServer {
			datagrams = append(datagrams, bytes.Clone(datagram))
		}
		return false
	}
	walker := r.enter(lab.PlayerConfig{}, 0)
	r.must(walker.truth().ApplyBuff("blessing", 0))
	r.enter(lab.PlayerConfig{Link: &tapped}, 5)
	walker.press(kit.Input{Input: movement.Input{Right: 127}})
	r.ticks(20)
	change(r, walker.truth())
	r.ticks(70)
	// A newcomer is sent the whole state, and not a difference.
	r.enter(lab.PlayerConfig{Link: &tapped}, 10)
	return datagrams
}

func TestPrivateStateLeavesAnObserversBytesUnchanged(t *testing.T) {
	undisturbed := overheard(t, func(*realm, kit.Character) {})
	same := func(change func(*realm, kit.Character)) bool {
		return slices.EqualFunc(overheard(t, change), undisturbed, bytes.Equal)
	}
	for name, change := range map[string]func(r *realm, c kit.Character){
		"the generator":            func(r *realm, c kit.Character) { *r.world.RandOf(c.ID) = dmath.NewRand(7) },
		"the inventory":            func(r *realm, c kit.Character) { _, err := c.Give("head", 2); r.must(err) },
		"the abilities":            func(r *realm, c kit.Character) { r.must(c.Forget("bolt")) },
		"a hidden buff, pulsing":   func(r *realm, c kit.Character) { r.must(c.ApplyBuff("vigil", c.ID)) },
		"a fraction of a resource": func(r *realm, c kit.Character) { r.must(c.ChangeResource(content.Mana, -0.5)) },
		"cooldowns": func(r *realm, c kit.Character) {
			c.Cooldowns = []kit.Cooldown{{Of: 1, Start: r.world.Tick(), Length: 30}}
			c.ItemCooldowns = []kit.Cooldown{{Of: 1, Start: r.world.Tick(), Length: 3000}}
		},
		"the parts of a total": func(r *realm, c kit.Character) {
			r.must(c.SetBase(content.RunSpeed, 130))
			r.must(c.SetBonus(1, content.RunSpeed, -30))
		},
	} {
		if !same(change) {
			t.Errorf("a change to %s shows in an observer's bytes", name)
		}
	}
	if same(func(r *realm, c kit.Character) { r.must(c.ApplyBuff("blessing", 0)) }) {
		t.Error("a change to a visible buff does not show")
	}
}

func TestTheLastValueOfAResourceArrivesWhateverIsLost(t *testing.T) {
	r := newRealm(t, lab.Config{Link: cleanLink()}, adventure())
	cut := false
	link := lab.Link{RTT: 200 * time.Millisecond, Loss: 0.3, Drop: func(toServer bool, _ []byte) bool { return cut && !toServer }}
	watcher, victim := r.enter(lab.PlayerConfig{Link: &link}, 0), r.spawn(0, 5).ID
	r.must(r.Run(time.Second))
	cut = true
	var want float64
	for range 9 {
		c, _ := kit.Find(r.world, victim)
		r.must(c.ChangeResource(content.Health, -3))
		want, _ = c.Resource(content.Health)
		r.ticks(1)
	}
	r.must(r.Run(time.Second))
	cut = false
	r.must(r.Run(time.Second))
	seen, _ := kit.Find(watcher.Client.World(), victim)
	got, _ := seen.Resource(content.Health)
	expect(t, "the health seen", got, want)
}

func TestALateJoinerSeesWhatAnEarlierOneSees(t *testing.T) {
	var midCast, midBuff, midFlight int
	for seed := range uint64(3) {
		r := newRealm(t, lab.Config{Seed: seed, Link: cleanLink()}, adventure())
		actor, early := r.enter(lab.PlayerConfig{Script: restless}, 0), r.enter(lab.PlayerConfig{}, 20)
		rand := dmath.NewRand(seed)
		for range 8 {
			r.ticks(foretick.Ticks(rand.IntN(45)))
			late := r.enter(lab.PlayerConfig{}, -20)
			r.must(r.RunUntil(time.Second, func() bool {
				return late.Client.View().Find(actor.id) != nil && late.Client.Stats().Verified == early.Client.Stats().Verified
			}))

			want, got := verified[kit.State](t, early.Client, actor.id), verified[kit.State](t, late.Client, actor.id)
			expectNone(t, "the two see different actors", want.Codec().Diff(nil, want, got, wire.Server))
			if want.Casting.Ability != 0 {
				midCast++
			}
			if len(want.Buffs) > 0 {
				midBuff++
			}
			for id, o := range foretick.All[*kit.Object](r.world) {
				if r.world.Tick().Sub(o.Start) > 10 { // so that it has reached the view
					want, got := verified[kit.Object](t, early.Client, id), verified[kit.Object](t, late.Client, id)
					expectNone(t, "the two see different objects", want.Codec().Diff(nil, want, got, wire.Server))
					midFlight++
				}
			}
			late.Client.Close()
		}
	}
	if min(midCast, midBuff, midFlight) < 2 {
		t.Errorf("only %d joins were mid-cast, %d mid-buff and %d mid-flight", midCast, midBuff, midFlight)
	}
}

// verified returns the newest state that a client has of an entity in its view.
func verified[S any](t *testing.T, c *client.Client, id foretick.EntityID) *S {
	t.Helper()
	e := c.View().Find(id)
	if e == nil {
		t.Fatalf("player %d does not see entity %d", c.Player(), id)
	}
	return e.Verified.(*S)
}

func TestAnIdleCharacterCostsItsOwnerAtMost16BytesATick(t *testing.T) {
	const ticks = 900
	sent, link := 0, cleanLink()
	link.Drop = func(toServer bool, datagram []byte) bool {
		if !toServer {
			sent += len(datagram)
		}
		return false
	}
	r := newRealm(t, lab.Config{Link: link}, adventure())
	a := r.enter(lab.PlayerConfig{}, 0)
	for _, buff := range []string{"blessing", "vigil", "horse"} {
		r.must(a.truth().ApplyBuff(buff, a.id))
	}
	r.must(r.WarmUp())
	sent = 0
	r.ticks(ticks)
	expect(t, "items worn, and buffs", []int{len(a.truth().Items.Equipment), len(a.truth().Buffs)}, []int{10, 3})
	if t.Logf("%.2f bytes a tick", float64(sent)/ticks); sent > 16*ticks {
		t.Error("that is more than 16")
	}
}

func TestASteadyTickOfTheWholeKitAllocatesNothing(t *testing.T) {
	definitions := adventure()
	definitions.Abilities = append(definitions.Abilities,
		content.Ability{Name: "drift", Cooldown: time.Hour, Spawn: content.Eye, Speed: 0.1, Affects: content.Allies},
		content.Ability{Name: "gaze", Variant: content.Channelled, CastTime: time.Hour, Costs: []content.Cost{{Resource: content.Mana, Amount: 0.01}}, Spawn: content.Eye, Reach: 1},
	)
	definitions.Creatures = append(definitions.Creatures, content.Creature{Name: "rat", Sight: 1})
	field := level.Region{Name: "field", Volume: strip(-5, 5), Stay: []level.Action{holding("might", 1)}}
	for _, config := range []client.Config{{}, {ForceReplay: true}} {
		r := newRealm(t, lab.Config{Link: cleanLink(), Client: config}, definitions, field)
		a := r.enter(lab.PlayerConfig{}, 0)
		r.enter(lab.PlayerConfig{}, 10)
		_, err := kit.Spawn(r.world, kit.State{}, kit.SpawnOptions{Creature: "rat", At: &kit.Place{Feet: dmath.Vec3{Z: -15}}})
		r.must(err)
		r.must(a.truth().ApplyBuff("blessing", 0))
		for _, name := range []string{"drift", "gaze"} {
			r.must(a.truth().Grant(name))
			r.ticks(15)
			a.press(kit.Input{Input: movement.Input{Right: 20, Sprint: true}, Held: true, Ability: r.content.Abilities.Index(name)})
		}
		r.must(r.Run(36 * time.Second)) // for the lab to fill its own records

		if n := testing.AllocsPerRun(5, func() { r.must(r.Run(time.Second)) }); n > 0 {
			t.Errorf("with ForceReplay %v, a second allocates %v times", config.ForceReplay, n)
		}
		expect(t, "casting, in a region, with an object", []bool{a.truth().Busy(), a.truth().Region.Region != 0, countObjects(r.world) == 1}, []bool{true, true, true})
	}
}
