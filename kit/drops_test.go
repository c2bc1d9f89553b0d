package kit_test

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/content/contentfile"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
)

const spoils = `
[[equipment_slot]]
name = "finger"

[[item]]
name = "ring"
slot = "finger"
lines = [{ attribute = "health", min = 5, max = 5 }]

[[item]]
name = "helm"
slot = "head"

[[drop_table]]
name = "hoard"
each = [{ item = "ring" }]

[[creature]]
name = "imp"
equipment = ["helm"]
drops = ["hoard"]
`

// contest is a lab whose players each start as a creature, at the origin of a floor.
func contest(t *testing.T, toml, creature string, config lab.Config, controllers ...foretick.Controller[kit.State, kit.Input]) (*lab.Lab, wilds) {
	t.Helper()
	s := wilds{TB: t}
	compiled, err := contentfile.LoadFS(fstest.MapFS{"contest.toml": {Data: []byte(toml)}})
	s.must(err)
	k, err := kit.New(kit.Config{Content: compiled, Level: kittest.Floor()})
	s.must(err)
	l, err := lab.New(&foretick.Game{
		Name: "contest", Scenery: movement.Scenery,
		Declares: []foretick.Declaration{k.Declarations(), kit.Kinds(k, controllers...), kit.LootKind[kit.Loot](k)},
		Join: func(w *foretick.World, p foretick.Player) {
			_, err := kit.Spawn(w, kit.State{}, kit.SpawnOptions{Creature: creature, Owner: p.ID, At: &kit.Place{}})
			s.must(err)
		},
	}, config)
	s.must(err)
	s.w = l.Server.World()
	return l, s
}

func (s wilds) loot() (ids []foretick.EntityID) {
	for id := range foretick.All[*kit.Loot](s.w) {
		ids = append(ids, id)
	}
	return ids
}

func TestOfTwoWhoGrabADropOnOneTickUnderLossOneGetsIt(t *testing.T) {
	const rounds = 15
	var drop foretick.EntityID
	var on foretick.Tick
	asked := map[foretick.Tick]int{}
	grab := foretick.Controller[kit.State, kit.Input]{
		Gather: func(s foretick.Step, _ *kit.State, in *kit.Input) {
			if !s.IsServer() && s.Tick() == on {
				in.PickUp = drop
			}
		},
		Step: func(s foretick.Step, _ *kit.State, in *kit.Input) {
			if s.IsServer() && in.PickUp != 0 {
				asked[s.Tick()]++
			}
		},
	}
	l, s := contest(t, spoils, "", lab.Config{Seed: 1, Link: lab.Link{RTT: 150 * time.Millisecond, Loss: 0.2}}, grab)
	var players []*lab.Player
	for range 2 {
		p, err := l.Join(lab.PlayerConfig{})
		s.must(err)
		players = append(players, p)
	}
	s.must(l.Run(5 * time.Second))
	rings := func(w *foretick.World, player foretick.PlayerID) (n int) {
		for id := range foretick.Owned[*kit.State](w, player) {
			c, _ := kit.Find(w, id)
			n += c.Count("ring")
		}
		return n
	}
	contested, held := 0, 0
	for range rounds {
		imp := s.spawn("imp", 1, 0)
		s.hit(imp, 0, 100)
		s.w.Remove(imp)
		drop, on = s.loot()[0], s.w.Tick().Add(20)
		s.must(l.Run(1500 * time.Millisecond))
		held += min(asked[on], 1)
		contested += asked[on] / 2
		s.w.Remove(drop)
		total := 0
		for _, p := range players {
			n := rings(s.w, p.Client.Player())
			if seen := rings(p.Client.World(), p.Client.Player()); seen != n {
				t.Fatalf("a client holds %d rings, and the server gives it %d", seen, n)
			}
			total += n
		}
		if total != held {
			t.Fatalf("%d drops were grabbed, and the players hold %d", held, total)
		}
	}
	if t.Logf("%d of %d drops were grabbed by both on one tick", contested, rounds); contested < rounds/2 {
		t.Error("too few were contested")
	}
}

func TestADropIsWornInASlotOfTheGamesOwnOrElseExpires(t *testing.T) {
	s := newWilds(t, kit.Config{DropLifetime: time.Second}, spoils)
	hero := s.spawn("imp", 0, 4)
	for range 8 {
		s.hit(s.spawn("imp", 2, 4.69), hero, 100)
	}
	for _, id := range s.loot() {
		if at, _ := s.w.PoseOf(id); at.Position.Y != 0 || at.Position.Z >= 5 {
			t.Errorf("a drop fell at %v, beyond the wall or off the ground", at.Position)
		}
	}
	c := s.find(hero)
	s.must(c.PickUp(s.loot()[0]))
	s.must(c.Equip(c.Items.Inventory[0].ID))
	if _, worn := c.Worn("finger"); !worn || len(c.Items.Equipment) != 2 || c.Attribute(content.Health) != 105 {
		t.Errorf("the hero wears %+v", c.Items.Equipment)
	}
	if s.run(1.1); len(s.loot()) != 0 {
		t.Errorf("%d drops are left", len(s.loot()))
	}
}
