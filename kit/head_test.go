package kit_test

import (
	"slices"
	"testing"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/wire"
)

const headShotContent = `
[[creature]]
name = "guard"
head = 0.15

[[creature]]
name = "blob"

[[buff]]
name = "dazed"
duration = "10s"

[[ability]]
name = "rifle"
spawn = "eye"
reach = 20
head_shot = 3
on.hit = [
  { do = "damage", amount = 10 },
  { do = "area", radius = 1, actions = [{ do = "damage", amount = 1 }] },
  { do = "apply_buff", buff = "dazed", if = [{ is = "head_shot" }] },
]

[[ability]]
name = "arrow"
spawn = "eye"
speed = 60
lifetime = "1s"
head_shot = 10
on.hit = [{ do = "damage", amount = 10 }]
`

func TestHeadShots(t *testing.T) {
	body := movement.DefaultConfig()
	for name, c := range map[string]struct {
		creature, ability string
		// below is how far under the top of the target the shot is aimed.
		below   float64
		head    bool
		amounts []uint32
	}{
		"the head":             {"guard", "rifle", 0.15, true, []uint32{30, 1}},
		"the chest":            {"guard", "rifle", 0.6, false, []uint32{10, 1}},
		"no head":              {"blob", "rifle", 0.15, false, []uint32{10, 1}},
		"a projectile's kill":  {"guard", "arrow", 0.15, true, []uint32{100}},
		"a projectile's wound": {"guard", "arrow", 0.6, false, []uint32{10}},
	} {
		t.Run(name, func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				TOML: headShotContent, Others: []kit.SpawnOptions{creatureAt(c.creature, 0, 5)}, Ticks: 12,
				Input: func(s *kittest.Scene, tick int, in *kit.Input) {
					in.Aim = wire.NewAim(dmath.Vec3{Y: body.AimDrop - c.below, Z: 5})
					if tick == 0 {
						in.Ability = s.Ability(c.ability)
					}
				},
				Check: func(s *kittest.Scene) {
					var amounts []uint32
					var heads []bool
					for _, e := range kittest.Raised[kit.Dealt](s) {
						amounts = append(amounts, e.Value.Amount)
					}
					heads = append(heads, kittest.Raised[kit.Dealt](s)[0].Value.Head)
					for _, e := range kittest.Raised[kit.Shot](s) {
						heads = append(heads, e.Value.Head)
					}
					for _, e := range kittest.Raised[kit.Impact](s) {
						heads = append(heads, e.Value.Head)
					}
					for _, e := range kittest.Raised[kit.Death](s) {
						heads = append(heads, e.Value.Head)
					}
					expect(s, "damage", amounts, c.amounts)
					expect(s, "what the events say of the head", heads, slices.Repeat([]bool{c.head}, 2+int(amounts[0]/100)))
					expect(s, "dazed", len(kittest.Raised[kit.BuffChange](s)) > 0, c.head && c.ability == "rifle")
				},
			})
		})
	}
}

func TestAGamesOwnConditionKeepsTheNameHeadShot(t *testing.T) {
	_, err := content.Compile(content.Definitions{
		CustomConditions: []content.Custom{{Name: "head_shot", Numbers: []string{"height"}}},
		Abilities: []content.Ability{{
			Name: "aim", Conditions: []content.Condition{{Is: content.HeadShot, Params: content.Params{{Name: "height", Number: 1}}}},
		}},
	})
	wilds{TB: t}.must(err)
}
