package kit_test

import (
	"bytes"
	"errors"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/content/contentfile"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/server"
)

const bestiary = `
[[creature]]
name = "wolf"
team = 2
solid = true
brain = { leash = 20, respawn = "2s" }
abilities = ["howl", "bite"]

[[creature]]
name = "scout"
team = 2
sight = 8
brain = {}
abilities = ["bite"]

[[creature]]
name = "rat"
team = 2

[[creature]]
name = "friend"
team = 1
solid = true
bases = { health = 10000 }

[[ability]]
name = "bite"
cooldown = "1s"
spawn = "ahead"
reach = 1.2
on.hit = [{ do = "damage", amount = 1 }]

[[ability]]
name = "howl"
cooldown = "1h"
target = "enemy"
range = 1.2
on.hit = [{ do = "damage", amount = 100 }]
`

// wilds is a server alone, on [kittest.Yard].
type wilds struct {
	testing.TB
	game   *foretick.Game
	server *server.Server
	w      *foretick.World
}

func newWilds(t testing.TB, config kit.Config, toml string, markers ...level.Marker) wilds {
	t.Helper()
	s := wilds{TB: t}
	var err error
	config.Level = kittest.Yard(markers...)
	config.Content, err = contentfile.LoadFS(fstest.MapFS{"wilds.toml": {Data: []byte(toml)}})
	s.must(err)
	k, err := kit.New(config)
	s.must(err)
	s.game = &foretick.Game{
		Name: "wilds", Scenery: movement.Scenery, Start: kit.Start,
		Declares: []foretick.Declaration{k.Declarations(), kit.Kinds[kit.State, kit.Input](k), kit.LootKind[kit.Loot](k), movement.DoorKind()},
	}
	s.server, err = server.New(s.game, server.Config{}, 0)
	s.must(err)
	s.w = s.server.World()
	return s
}

func (s wilds) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s wilds) spawn(creature string, x, z float64) foretick.EntityID {
	s.Helper()
	c, err := kit.Spawn(s.w, kit.State{}, kit.SpawnOptions{Creature: creature, At: &kit.Place{Feet: dmath.Vec3{X: x, Z: z}}, Mindless: creature == "friend"})
	s.must(err)
	return c.ID
}

func (s wilds) find(id foretick.EntityID) kit.Character {
	c, _ := kit.Find(s.w, id)
	return c
}

func (s wilds) feet(id foretick.EntityID) dmath.Vec3 { return s.find(id).Motion.Position }

func (s wilds) health(id foretick.EntityID) float64 {
	health, _ := s.find(id).Resource(content.Health)
	return health
}

func (s wilds) hit(victim, by foretick.EntityID, amount float64) {
	_, err := s.find(victim).Damage(by, amount, "")
	s.must(err)
}

func (s wilds) run(seconds float64) {
	for range int(seconds * 30) {
		s.must(s.server.Update(s.server.Next()))
	}
}

// await runs until something is so, which must be within some seconds.
func (s wilds) await(seconds float64, what string, done func() bool) {
	s.Helper()
	for range int(seconds * 30) {
		if s.must(s.server.Update(s.server.Next())); done() {
			return
		}
	}
	s.Fatalf("not within %v s: %s", seconds, what)
}

func (s wilds) near(id foretick.EntityID, x, z, within float64) func() bool {
	return func() bool { return s.feet(id).Dist(dmath.Vec3{X: x, Z: z}) <= within }
}

func (s wilds) wantFoe(monster, foe foretick.EntityID) {
	s.Helper()
	if s.run(0.1); s.find(monster).Foe() != foe {
		s.Fatalf("monster %d fights %d, want %d", monster, s.find(monster).Foe(), foe)
	}
}

func TestAMonsterFindsTheDoorwayAndCastsInItsCreaturesOrder(t *testing.T) {
	s := newWilds(t, kit.Config{}, bestiary)
	wolf, hero := s.spawn("wolf", -6, 7), s.spawn("friend", -6, 3)
	s.hit(wolf, hero, 1)
	s.await(4, "the first attack", func() bool { return s.health(hero) < 10000 })
	if got := s.health(hero); got != 9900 {
		t.Errorf("the first attack left %v", got)
	}
}

func TestADoorThatClosesOnAPathReroutesIt(t *testing.T) {
	s := newWilds(t, kit.Config{}, bestiary, doorway("gate", 0, number("open", 1), number("slide", 0, 3, 0)))
	wolf, hero := s.spawn("wolf", 0, 14), s.spawn("friend", 0, 0)
	s.find(wolf).SetFoe(hero)
	s.run(0.5)
	_, door, _ := movement.FindDoor(s.w, "gate")
	door.SetOpen(s.w, false)
	s.await(1, "a turn to the other doorway", func() bool { return s.feet(wolf).X > 1 })
	s.await(8, "the arrival", s.near(wolf, 0, 0, 2))
}

func TestThreatChoosesTheFoe(t *testing.T) {
	s := newWilds(t, kit.Config{}, bestiary)
	wolf, tank, mage, healer := s.spawn("wolf", 0, 0), s.spawn("friend", 2, 0), s.spawn("friend", -5, 0), s.spawn("friend", 0, -5)
	s.hit(wolf, tank, 20)
	s.wantFoe(wolf, tank)
	s.hit(wolf, mage, 21)
	s.wantFoe(wolf, tank)
	s.hit(wolf, mage, 2)
	s.wantFoe(wolf, mage)

	s.find(wolf).Taunt(tank, s.w.Duration(30))
	s.hit(wolf, mage, 10)
	s.wantFoe(wolf, tank)
	s.run(1)
	s.wantFoe(wolf, mage)

	s.hit(tank, 0, 500)
	s.find(tank).Heal(healer, 100)
	if got := s.find(wolf).Threat(healer); got != 50 {
		t.Errorf("healing 100 made a threat of %v", got)
	}
	s.wantFoe(wolf, healer)
	s.find(wolf).SetFoe(tank)
	s.wantFoe(wolf, tank)
	s.find(wolf).SetFoe(0)
	s.hit(healer, 0, 10000)
	s.wantFoe(wolf, mage)
}

func TestHealingSomeoneWhoHasNotFoughtBackDrawsThreat(t *testing.T) {
	s := newWilds(t, kit.Config{}, bestiary)
	scout, victim, healer := s.spawn("scout", 0, 0), s.spawn("friend", 3, 0), s.spawn("friend", -14, 0)
	s.await(3, "the first bite", func() bool { return s.health(victim) < 10000 })
	s.find(victim).Heal(healer, 1000)
	if s.wantFoe(scout, healer); s.find(scout).Threat(healer) != 0.5 {
		t.Errorf("healing one point made a threat of %v", s.find(scout).Threat(healer))
	}
}

func TestAPetWithABrainFollowsAndDefendsItsMaster(t *testing.T) {
	var attacker foretick.EntityID
	kittest.Run(t, kittest.Case{
		TOML: bestiary, Config: kit.Config{Level: kittest.Yard()}, Others: []kit.SpawnOptions{kittest.Dummy(-6, 12)}, Ticks: 200, Surprises: true,
		Setup: func(s *kittest.Scene) {
			_, err := s.Hero().Summon("wolf", dmath.Vec3{})
			s.Must(err)
			s.Must(s.Hero().Teleport(kit.Place{Feet: dmath.Vec3{X: -5, Z: 7}}))
			attacker = s.OtherID(0)
		},
		After: func(s *kittest.Scene, tick int) {
			if tick != 100 {
				return
			}
			if pet, _ := s.World.PoseOf(s.Hero().Pet); pet.Position.Z < 5 || pet.Position.Dist(s.Hero().Motion.Position) > 2.6 {
				s.Errorf("the pet is at %v", pet.Position)
			}
			_, err := s.Hero().Damage(attacker, 1, "")
			s.Must(err)
		},
		Check: func(s *kittest.Scene) { s.Resource(s.Other(0), content.Health, 0) },
	})
}

func TestAMonsterGivesUpGoesBackAndIsWholeAgain(t *testing.T) {
	for name, c := range map[string]struct {
		z       float64
		markers []level.Marker
	}{
		"past its leash": {-12, nil},
		"with no way":    {0, []level.Marker{doorway("gate", 0), doorway("postern", 11)}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newWilds(t, kit.Config{}, bestiary, c.markers...)
			wolf, hero := s.spawn("wolf", 0, 12), s.spawn("friend", 0, 0)
			s.hit(wolf, hero, 50)
			s.await(2, "the chase", func() bool { return s.feet(wolf).Z < 8 })
			s.find(hero).Motion.Position.Z = c.z
			s.await(10, "giving up", func() bool { return s.health(wolf) == 100 })
			s.hit(wolf, hero, 50)
			s.await(5, "the return", s.near(wolf, 0, 12, 0.5))
			if s.wantFoe(wolf, 0); s.health(wolf) != 100 {
				t.Errorf("it came back with %v", s.health(wolf))
			}
		})
	}
}

func TestAMonsterComesBackAtItsHome(t *testing.T) {
	s := newWilds(t, kit.Config{RespawnAtHome: true}, bestiary)
	wolf, rat := s.spawn("wolf", 8, 8), s.spawn("rat", -8, -8)
	s.must(s.find(wolf).GoTo(dmath.Vec3{X: -5}))
	s.await(5, "the errand", s.near(wolf, -5, 0, 0.5))
	s.hit(wolf, 0, 100)
	s.run(1.9)
	if s.find(wolf).Alive() {
		t.Fatal("the wolf came back early")
	}
	s.await(0.2, "the respawn", s.near(wolf, 8, 8, 0.01))
	if s.find(rat).Respawn(); !s.near(rat, -8, -8, 0.01)() || s.health(wolf) != 100 {
		t.Errorf("the rat is at %v, and the wolf has %v", s.feet(rat), s.health(wolf))
	}
	if err := s.find(rat).GoTo(dmath.Vec3{}); !errors.Is(err, kit.ErrNoBrain) {
		t.Errorf("sending a rat gave %v", err)
	}
}

func (s wilds) members(camp string) (ids []foretick.EntityID) {
	for id := range foretick.All[*kit.State](s.w) {
		if m := s.find(id).Camp(); m != nil && m.Name == camp {
			ids = append(ids, id)
		}
	}
	return ids
}

func TestACampFightsTogetherAndSpreadsRoundItsFoe(t *testing.T) {
	for _, creature := range []string{"wolf", "scout"} {
		s := newWilds(t, kit.Config{}, bestiary,
			level.Marker{Name: "den", Kind: "camp", Position: dmath.Vec3{X: -10, Z: -10}, Properties: level.Properties{text("creature", creature), number("count", 6)}})
		pack, hero := s.members("den"), s.spawn("friend", 0, -2)
		s.hit(pack[0], hero, 1)
		s.run(10)
		for i, a := range pack {
			if !s.near(a, 0, -2, 1.6)() {
				t.Errorf("%s %d is at %v", creature, i, s.feet(a))
			}
			for _, b := range pack[:i] {
				if gap := s.feet(a).Dist(s.feet(b)); gap < 0.55 {
					t.Errorf("two of a %s's pack stand %.2f m apart", creature, gap)
				}
			}
		}
	}
}

func TestAPatrolGoesRoundAndAttacksWhatItSees(t *testing.T) {
	s := newWilds(t, kit.Config{}, bestiary,
		level.Marker{Name: "a", Position: dmath.Vec3{X: -4, Z: 8}}, level.Marker{Name: "b", Position: dmath.Vec3{X: -4, Z: 2}},
		level.Marker{Name: "watch", Kind: "camp", Properties: level.Properties{text("creature", "scout"), text("patrol", "a", "b")}})
	scout := s.members("watch")[0]
	for _, z := range []float64{8, 2, 8} {
		s.await(10, "the next stop", s.near(scout, -4, z, 1.5))
	}
	hero := s.spawn("friend", -4, 1)
	s.run(0.6)
	s.wantFoe(scout, 0)
	s.await(10, "the attack", func() bool { return s.health(hero) < 10000 })
}

func TestAGameReplacesTheChoiceOfFoeAndOfAbility(t *testing.T) {
	var favourite foretick.EntityID
	s := newWilds(t, kit.Config{
		ChooseFoe: func(foretick.Step, kit.Character, foretick.EntityID) foretick.EntityID { return favourite },
		ChooseAbility: func(_ foretick.Step, _, _ kit.Character, chosen string) string {
			return map[string]string{"howl": "bite"}[chosen]
		},
	}, bestiary)
	wolf, attacker := s.spawn("wolf", 0, 0), s.spawn("friend", 1, 0)
	favourite = s.spawn("friend", -6, 0)
	s.hit(wolf, attacker, 50)
	s.await(3, "the attack", func() bool { return s.health(favourite) < 10000 })
	if s.health(favourite) != 9999 || s.health(attacker) != 10000 {
		t.Errorf("the favourite has %v, and the attacker %v", s.health(favourite), s.health(attacker))
	}
}

func TestARecordingRepeatsPathsAndSeeksAmongThem(t *testing.T) {
	s := newWilds(t, kit.Config{}, bestiary, doorway("gate", 0),
		level.Marker{Name: "a", Position: dmath.Vec3{X: -4, Z: 8}}, level.Marker{Name: "b", Position: dmath.Vec3{X: -4, Z: 2}},
		level.Marker{Name: "watch", Kind: "camp", Properties: level.Properties{text("creature", "wolf"), number("count", 3), text("patrol", "a", "b")}})
	var file bytes.Buffer
	s.must(s.server.Record(&file, ""))
	s.run(65)
	wolf, late := s.members("watch")[0], s.w.Tick()
	want := s.feet(wolf)
	s.run(1)
	_ = s.server.Close("")

	p, err := server.NewPlayback(s.game, bytes.NewReader(file.Bytes()), server.Config{})
	s.must(err)
	s.must(p.Advance(p.Last()))
	s.must(p.Seek(late))
	if s.w = p.Server.World(); s.feet(wolf) != want {
		t.Errorf("after a seek the wolf is at %v, want %v", s.feet(wolf), want)
	}
}

// BenchmarkChase measures a server's whole tick while 500 monsters with brains chase a foe
// that keeps changing sides of a wall.
func BenchmarkChase(b *testing.B) {
	s := newWilds(b, kit.Config{}, bestiary)
	hero := s.spawn("friend", -8, 0)
	for i := range 500 {
		s.find(s.spawn("scout", float64(i%25)-12, float64(i/25)-14.5)).SetFoe(hero)
	}
	for tick := 0; b.Loop(); tick++ {
		if tick%90 == 0 {
			s.find(hero).Motion.Position.Z = float64(12 - 24*(tick/90%2))
			s.find(hero).Heal(0, 10000)
		}
		s.must(s.server.Update(s.server.Next()))
	}
}
