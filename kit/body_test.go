package kit_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

const bodies = rushes + `
[[creature]]
name = "hero"
solid = true
speed = 6
abilities = ["dash", "ray"]

[[creature]]
name = "ogre"
solid = true
radius = 1
height = 4

[[creature]]
name = "ghost"
radius = 1
height = 4

[[ability]]
name = "ray"
spawn = "eye"
reach = 20
on.hit = [{ do = "damage", amount = 1 }]
`

func standing(creature string, x, z float64) []kit.SpawnOptions {
	options := kittest.Dummy(x, z)
	options.Creature = creature
	return []kit.SpawnOptions{options}
}

// Each case fails on any correction.
func TestASolidBodyBlocksAPlayerWhoPredictsIt(t *testing.T) {
	for name, c := range map[string]struct {
		creature string
		x, yaw   float64
		dash     bool
		end      [2]float64 // the least and the most Z
	}{
		"head on":              {creature: "ogre", end: [2]float64{1.69, 1.71}},
		"in a dash":            {creature: "ogre", dash: true, end: [2]float64{1.69, 1.71}},
		"sliding round":        {creature: "ogre", x: 0.6, end: [2]float64{4.69, 4.71}},
		"not if it is a ghost": {creature: "ghost", end: [2]float64{4.69, 4.71}},
	} {
		t.Run(name, func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				TOML: bodies, Hero: "hero", Config: kit.Config{Level: kittest.Floor(5)}, Others: standing(c.creature, c.x, 3), Ticks: 60,
				Input: func(s *kittest.Scene, tick int, in *kit.Input) {
					if in.Forward, in.Jump = 127, tick == 20; c.dash && tick == 0 {
						in.Ability = s.Ability("dash")
					}
				},
				After: func(s *kittest.Scene, tick int) {
					feet := s.Hero().Motion.Position
					if apart := math.Hypot(feet.X-c.x, feet.Z-3); c.creature == "ogre" && apart < 1.295 {
						s.Fatalf("tick %d: the hero is %v m from the ogre's axis", tick, apart)
					}
				},
				Check: func(s *kittest.Scene) {
					if z := s.Hero().Motion.Position.Z; z < c.end[0] || z > c.end[1] {
						s.Errorf("the hero ended at %v", z)
					}
				},
			})
		})
	}
}

func TestNobodyCreepsBetweenABodyAndAWall(t *testing.T) {
	kittest.Run(t, kittest.Case{
		TOML: bodies, Hero: "hero", Config: kit.Config{Level: kittest.Floor(0.3)}, Others: standing("ogre", 3, -0.9), Ticks: 120,
		Input: func(_ *kittest.Scene, tick int, in *kit.Input) {
			in.Forward, in.Aim = 127, wire.AimFromAngles(0.6+float64(tick%9)/10, 0)
		},
		Check: func(s *kittest.Scene) {
			if feet := s.Hero().Motion.Position; feet.Dist(dmath.Vec3{X: 3, Z: -0.9}) < 1.29 || feet.X > 3 {
				s.Errorf("the hero got to %v", feet)
			}
		},
	})
}

func TestACreatureHasItsOwnSizeAndSpeed(t *testing.T) {
	kittest.Run(t, kittest.Case{
		TOML: bodies, Hero: "hero", Others: standing("ogre", 0.8, 10), Ticks: 30,
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			if in.Forward = 127; tick == 0 {
				in.Ability, in.Aim = s.Ability("ray"), wire.AimFromAngles(0, 0.15)
			}
		},
		Check: func(s *kittest.Scene) {
			s.Resource(s.Other(0), content.Health, 99)
			if z := s.Hero().Motion.Position.Z; math.Abs(z-6) > 0.02 {
				s.Errorf("the hero ran %v m in a second", z)
			}
		},
	})
}

func TestAPlayerPressingAgainstAMovingBodyIsDrawnSmoothly(t *testing.T) {
	pace := foretick.Controller[kit.State, kit.Input]{
		Gather: func(s foretick.Step, _ *kit.State, in *kit.Input) {
			if s.Driver() == 0 {
				*in = kit.Input{}
				in.Right = wire.Axis(60 - 120*int(s.Elapsed()/time.Second%2))
			}
		},
		Step: func(foretick.Step, *kit.State, *kit.Input) {},
	}
	for _, link := range []lab.Link{{RTT: 200 * time.Millisecond}, {RTT: 200 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}} {
		l, s := contest(t, bodies, "hero", lab.Config{Seed: 1, Link: link}, pace)
		ogre, touching := s.spawn("ogre", 0, 3), 0
		_, err := l.Join(lab.PlayerConfig{Script: func(b *lab.Bot) func() {
			return func() {
				var way dmath.Vec3
				for _, e := range b.Client.View().Entities {
					if e.ID == ogre {
						way = way.Add(e.Pose.Position)
					} else {
						way = way.Sub(e.Pose.Position)
					}
				}
				if way.Len() < 1.5 {
					touching++
				}
				in := aimed(wire.NewAim(way))
				in.Forward = 127
				s.must(client.SetInput(b.Client, in))
			}
		}})
		s.must(err)
		l.Watch(func(_ *lab.Player, e *client.Entity) bool { return e.ID != ogre })
		s.must(l.Run(20 * time.Second))
		report := l.Report()
		t.Logf("%+v: %d frames in contact, %d corrections, drawn jump p99 %.4f m", link, touching, report.Corrections, report.DrawnJumpP99)
		if touching < 500 || link.Loss == 0 && report.Corrections > 0 || report.DrawnJumpP99 > 0.15 {
			t.Error("the press was not smooth")
		}
	}
}
