package kit_test

import (
	"flag"
	"testing"
	"time"

	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/wire"
)

var loneSeconds = flag.Int("lone-seconds", 20, "simulated time for which a lone player uses every ability")

const rushes = `
[[ability]]
name = "dash"
type = "roll"
on.hit = [{ do = "dash", distance = 8, speed = 24 }]

[[ability]]
name = "charge"
target = "enemy"
range = 20
on.hit = [{ do = "charge", speed = 20 }]
on.arrive = [{ do = "damage", amount = 7 }]

[[ability]]
name = "leap"
target = "ground"
range = 20
on.hit = [{ do = "leap", speed = 12 }]
on.arrive = [{ do = "area", radius = 2, actions = [{ do = "damage", amount = 5 }] }]

[[ability]]
name = "blink"
on.hit = [{ do = "blink", distance = 8 }]

[[ability]]
name = "step"
target = "ground"
range = 20
on.hit = [{ do = "blink" }]
`

func TestARushEndsWhereItShould(t *testing.T) {
	right := aimed(wire.Aim{})
	right.Right = 127
	ledge := kittest.Floor()
	ledge.Platforms = []level.Platform{{Name: "ledge", Position: dmath.Vec3{Y: 0.6, Z: 9}, HalfSize: dmath.Vec3{X: 2, Y: 0.6, Z: 1}}}
	for name, c := range map[string]struct {
		ability string
		in      kit.Input
		level   *level.Level
		end     dmath.Vec3
		health  float64
	}{
		"a dash goes the way of the aim":  {ability: "dash", end: dmath.Vec3{Z: 8}, health: 100},
		"a dash goes the way of the walk": {ability: "dash", in: right, end: dmath.Vec3{X: -8 - 4.0/30}, health: 100},
		"a wall stops a dash":             {ability: "dash", level: kittest.Floor(5), end: dmath.Vec3{Z: 4.7}, health: 100},
		"a charge stops at its target":    {ability: "charge", end: dmath.Vec3{Z: 9.2}, health: 93},
		"a leap lands on its point":       {ability: "leap", in: kit.Input{Point: dmath.Vec3{X: 1, Z: 9}}, end: dmath.Vec3{X: 1, Z: 9}, health: 95},
		"a leap clears a ledge":           {ability: "leap", in: kit.Input{Point: dmath.Vec3{Y: 1.2, Z: 8.5}}, level: ledge, end: dmath.Vec3{Y: 1.2, Z: 8.5}, health: 95},
		"a blink goes its distance":       {ability: "blink", end: dmath.Vec3{Z: 8}, health: 100},
		"a wall stops a blink":            {ability: "blink", level: kittest.Floor(5), end: dmath.Vec3{Z: 4.7}, health: 100},
		"a blink goes to its point":       {ability: "step", in: kit.Input{Point: dmath.Vec3{X: -6, Z: 2}}, end: dmath.Vec3{X: -6, Z: 2}, health: 100},
		"no blink goes to a point unseen": {ability: "step", in: kit.Input{Point: dmath.Vec3{Z: 6}}, level: kittest.Floor(5), health: 100},
	} {
		t.Run(name, func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				TOML: rushes, Config: kit.Config{Level: c.level}, Ticks: 40, Others: []kit.SpawnOptions{kittest.Dummy(0, 10)},
				Input: func(s *kittest.Scene, tick int, in *kit.Input) {
					if tick == 0 {
						*in = c.in
						castAt(c.ability, 0)(s, tick, in)
					}
				},
				Check: func(s *kittest.Scene) {
					if feet, _ := s.Hero().Motion.Feet(s.World); feet.Dist(c.end) > 0.1 || s.Hero().Rushing() {
						s.Errorf("the hero is at %v, want %v", feet, c.end)
					}
					s.Resource(s.Other(0), content.Health, c.health)
				},
			})
		})
	}
}

// The case fails on any correction, or any event that is cancelled.
func TestALonePlayerUsesEveryAbilityWithNoCorrection(t *testing.T) {
	const herd = `
[[creature]]
name = "post"
solid = true
radius = 0.6
height = 2.4
bases = { health = 1000000 }

[[creature]]
name = "hero"
solid = true
team = 1
bases = { mana = 1000000 }
abilities = ["mend", "smite", "jab", "raise", "blizzard", "pray", "dash", "charge", "leap", "blink", "step", "hush", "snare"]

[[ability]]
name = "hush"
cooldown = "5s"
on.hit = [{ do = "apply_buff", buff = "hushed" }]

[[ability]]
name = "snare"
cooldown = "5s"
on.hit = [{ do = "apply_buff", buff = "snared" }]

[[buff]]
name = "hushed"
duration = "400ms"
flags = ["silenced"]

[[buff]]
name = "snared"
duration = "400ms"
flags = ["rooted"]
`
	post := func(x, z float64) kit.SpawnOptions {
		options := kittest.Dummy(x, z)
		options.Creature = "post"
		return options
	}
	yard := kittest.Yard(doorway("gate", 0, number("swing_degrees", 90)))
	yard.RespawnBelow = -2 // before a fall takes the others out of the hero's view
	kittest.Run(t, kittest.Case{
		TOML: spellbook + rushes + herd, Hero: "hero", Ticks: 30 * *loneSeconds,
		Config: kit.Config{Level: yard, CastQueue: 300 * time.Millisecond, Refusals: true},
		Others: []kit.SpawnOptions{post(4, 0), post(-5, -5), post(2, 9), friendAt(-3, 2)},
		Setup:  func(s *kittest.Scene) { wound(s, s.Other(3), 100) },
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			gait, choice := dmath.NewRand(uint64(tick/20)), dmath.NewRand(uint64(tick)<<32)
			in.Aim, in.Forward = wire.AimFromAngles(gait.Range(-3, 3), gait.Range(-0.6, 0.2)), wire.Axis(127*gait.IntN(2))
			in.Jump, in.Door, in.Target = choice.IntN(60) == 0, doorID(s, choice.IntN(10) == 0), s.OtherID(choice.IntN(5)-1)
			if choice.IntN(5) == 0 {
				in.Ability = content.Index(1 + choice.IntN(s.Content.Abilities.Len()))
				in.Point = dmath.Vec3{X: choice.Range(-9, 9), Z: choice.Range(-9, 9)}.Scale(float64(choice.IntN(2)))
			}
		},
		Check: func(s *kittest.Scene) {
			used := map[content.Index]bool{}
			for _, e := range kittest.Raised[kit.Cast](s) {
				used[e.Value.Ability] = true
			}
			s.Logf("%d casts of %d abilities, %d refusals", len(kittest.Raised[kit.Cast](s)), len(used), len(kittest.Raised[kit.Refused](s)))
			if len(used) < 8 {
				s.Errorf("only %d abilities were cast", len(used))
			}
		},
	})
}
