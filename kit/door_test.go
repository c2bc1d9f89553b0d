package kit_test

import (
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/movement"
)

func number(name string, values ...float64) level.Property {
	return level.Property{Name: name, Numbers: values}
}

func text(name string, values ...string) level.Property {
	return level.Property{Name: name, Texts: values}
}

// doorway returns a door for one of the doorways of [kittest.Yard].
func doorway(name string, x float64, properties ...level.Property) level.Marker {
	return level.Marker{Name: name, Kind: "door", Position: dmath.Vec3{X: x, Z: 5}, Size: dmath.Vec3{X: 2, Y: 3, Z: 0.2}, Properties: properties}
}

// doorID returns the id of the door named gate, if it is wanted.
func doorID(s *kittest.Scene, wanted bool) (id foretick.EntityID) {
	if wanted {
		id, _, _ = movement.FindDoor(s.World, "gate")
	}
	return id
}

func TestAPlayerOpensADoorAndWalksThroughWithNoCorrection(t *testing.T) {
	for name, c := range map[string]struct {
		properties []level.Property
		key        bool
		passes     bool
	}{
		"swinging":     {properties: []level.Property{number("swing_degrees", -90)}, passes: true},
		"sliding":      {properties: []level.Property{number("slide", 0, 3, 0)}, passes: true},
		"vanishing":    {passes: true},
		"locked":       {properties: []level.Property{number("locked", 1), text("key", "key")}},
		"with its key": {properties: []level.Property{number("locked", 1), text("key", "key")}, key: true, passes: true},
	} {
		t.Run(name, func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				TOML: "[[item]]\nname = 'key'", Config: kit.Config{Level: kittest.Yard(doorway("gate", 0, c.properties...))}, Ticks: 90,
				Setup: func(s *kittest.Scene) {
					if c.key {
						_, err := s.Hero().Give("key", 1)
						s.Must(err)
					}
				},
				Input: func(s *kittest.Scene, tick int, in *kit.Input) {
					in.Forward, in.Door = 127, doorID(s, tick == 0 || tick == 45 || tick == 48)
				},
				After: func(s *kittest.Scene, tick int) {
					z := s.Hero().Motion.Position.Z
					if tick == 0 && s.Hero().NearestDoor() != 0 || tick == 44 && (z > 4.601 || s.Hero().NearestDoor() != doorID(s, true)) {
						s.Errorf("tick %d: at %v, the nearest door is %d", tick, z, s.Hero().NearestDoor())
					}
					if tick == 89 && z > 6 != c.passes {
						s.Errorf("the hero ended at %v", z)
					}
				},
			})
		})
	}
}

func TestADoorClosesByItselfAndPushesOutWhoeverStandsInIt(t *testing.T) {
	for _, how := range []level.Property{number("slide", 2, 0, 0), number("slide", 0, 3, 0), number("swing_degrees", 90), number("seconds", 0)} {
		var trail movement.Trail
		kittest.Run(t, kittest.Case{
			Config: kit.Config{Level: kittest.Yard(doorway("gate", 0, how, number("close_after_seconds", 0.5)))}, Ticks: 110,
			Input: func(s *kittest.Scene, tick int, in *kit.Input) {
				if in.Door = doorID(s, tick == 2); tick > 32 && tick < 42 {
					in.Forward = 127
				}
			},
			Setup: func(s *kittest.Scene) { s.Must(s.Hero().Teleport(kit.Place{Feet: dmath.Vec3{Z: 3.75}})) },
			After: func(s *kittest.Scene, tick int) {
				if found := s.Hero().Mover().Inspect(s.World, &s.Hero().Motion, &trail); found.Penetration > 0.011 || found.PassedThrough && tick > 0 {
					s.Fatalf("%v, tick %d: %+v", how, tick, found)
				}
			},
			Check: func(s *kittest.Scene) {
				if _, d, _ := movement.FindDoor(s.World, "gate"); d.Open {
					s.Error("the door stayed open")
				}
			},
		})
	}
}

func TestCoverStopsEveryKindOfAttack(t *testing.T) {
	const attacks = `
[[ability]]
name = "ray"
spawn = "eye"
reach = 20
hits = 5
on.hit = [{ do = "damage", amount = 1 }]

[[ability]]
name = "bolt"
spawn = "eye"
speed = 60
lifetime = "1s"
on.hit = [{ do = "damage", amount = 2 }]

[[ability]]
name = "nova"
on.hit = [{ do = "area", radius = 10, actions = [{ do = "damage", amount = 4 }] }]

[[ability]]
name = "hex"
target = "enemy"
range = 10
on.hit = [{ do = "damage", amount = 8 }]
`
	screen := kittest.Floor()
	screen.Platforms = []level.Platform{{Name: "screen", Position: dmath.Vec3{Y: 2, Z: 5}, HalfSize: dmath.Vec3{X: 2, Y: 2, Z: 0.1}}}
	for name, c := range map[string]struct {
		config kit.Config
		health float64
	}{
		"a closed door":          {kit.Config{Level: kittest.Yard(doorway("gate", 0))}, 100},
		"an open door":           {kit.Config{Level: kittest.Yard(doorway("gate", 0, number("open", 1), number("slide", 2, 0, 0)))}, 85},
		"a platform":             {kit.Config{Level: screen}, 85},
		"a platform, when asked": {kit.Config{Level: screen, PlatformsStopShots: true}, 100},
	} {
		t.Run(name, func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				TOML: attacks, Config: c.config, Ticks: 12, Others: []kit.SpawnOptions{kittest.Dummy(0, 7)},
				Input: func(s *kittest.Scene, tick int, in *kit.Input) {
					if tick < 4 {
						in.Ability, in.Target = content.Index(tick+1), s.OtherID(0)
					}
				},
				Check: func(s *kittest.Scene) { s.Resource(s.Other(0), content.Health, c.health) },
			})
		})
	}
}

func TestARewoundViewHasADoorWhereItWas(t *testing.T) {
	kittest.Run(t, kittest.Case{
		Config: kit.Config{Level: kittest.Yard(doorway("gate", 0, number("slide", 0, 3, 0), number("seconds", 0.1)))}, Ticks: 10, Surprises: true,
		After: func(s *kittest.Scene, tick int) {
			if _, d, _ := movement.FindDoor(s.World, "gate"); tick == 4 {
				d.SetOpen(s.World, true)
			}
		},
		Check: func(s *kittest.Scene) {
			for back, want := range map[foretick.Ticks]foretick.EntityID{1: 0, 7: doorID(s, true)} {
				view, err := s.World.RewindTo(foretick.Time{Tick: s.World.Tick().Add(-back)})
				s.Must(err)
				if hit, _ := view.Ray(dmath.Vec3{Y: 1, Z: 2}, dmath.Vec3{Z: 8}, foretick.Query{}); hit.Entity != want {
					s.Errorf("%d ticks ago a ray hit %d, want %d", back, hit.Entity, want)
				}
			}
		},
	})
}

func TestEveryFaultOfACampOrADoorIsReported(t *testing.T) {
	compiled, err := content.Compile(content.Definitions{Creatures: []content.Creature{{Name: "wolf"}}})
	if err != nil {
		t.Fatal(err)
	}
	_, err = kit.New(kit.Config{Content: compiled, Level: kittest.Yard(
		level.Marker{Name: "flat", Kind: "door", Properties: level.Properties{text("slide", "up"), number("seconds", -1), text("key", "bone")}},
		level.Marker{Name: "den", Kind: "camp", Properties: level.Properties{text("creature", "wolff"), number("count", 2.5)}},
		level.Marker{Name: "pack", Kind: "camp", Properties: level.Properties{text("creature", "wolf"), text("patrol", "den", "nowhere")}},
	)})
	for _, want := range []string{
		`door "flat"`, "needs a size", "slide must be", "seconds must be", "set locked", `item "bone"`,
		`did you mean "wolf"`, "count must be", "cannot patrol", `"nowhere"`,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q: %v", want, err)
		}
	}
}
