package kit_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/kittest"
	"github.com/foretick/foretick/wire"
)

const spellbook = `
[[creature]]
name = "friend"
team = 1

[[ability]]
name = "mend"
target = "ally"
range = 10
cast_time = "300ms"
costs = { mana = 10 }
on.hit = [{ do = "heal", amount = 20 }]

[[ability]]
name = "smite"
target = "enemy"
range = 10
cast_time = "300ms"
global_cooldown = "1s"
on.hit = [{ do = "damage", amount = 10 }]

[[ability]]
name = "jab"
type = "physical"
target = "enemy"
range = 10
global_cooldown = "1s"
on.hit = [{ do = "damage", amount = 1 }]

[[ability]]
name = "raise"
target = "dead_ally"
range = 10
on.hit = [{ do = "revive", amount = 30 }]

[[ability]]
name = "blizzard"
target = "ground"
range = 12
cast_time = "100ms"
spawn = "aimed_point"
shape = { kind = "sphere", radius = 0.3 }
lifetime = "1s"
tick_interval = "300ms"
on.tick = [{ do = "area", radius = 1.5, actions = [{ do = "damage", amount = 1 }] }]

[[ability]]
name = "pray"
cast_time = "300ms"
cancel_on_move = true

[[buff]]
name = "gagged"
permanent = true
flags = ["silenced"]

[[buff]]
name = "tangled"
permanent = true
flags = ["rooted"]
`

func friendAt(x, z float64) kit.SpawnOptions {
	options := kittest.Dummy(x, z)
	options.Creature = "friend"
	return options
}

func castAt(name string, target int) func(*kittest.Scene, int, *kit.Input) {
	return func(s *kittest.Scene, tick int, in *kit.Input) {
		if tick == 0 {
			in.Ability, in.Target = s.Ability(name), s.OtherID(target)
		}
	}
}

func wantRefusals(s *kittest.Scene, want ...kit.Refusal) {
	s.Helper()
	var got []kit.Refusal
	for _, e := range kittest.Raised[kit.Refused](s) {
		got = append(got, e.Value.Reason)
	}
	if !slices.Equal(got, want) {
		s.Errorf("refused for %v, want %v", got, want)
	}
}

func wound(s *kittest.Scene, c kit.Character, amount float64) {
	_, err := c.Damage(0, amount, "")
	s.Must(err)
}

func TestARefusedCastSaysWhyOnTheTickOfItsPress(t *testing.T) {
	const friend, foe, farFoe, hiddenFoe, deadFriend = 0, 1, 2, 3, 4
	presses := []struct {
		ability string
		target  int
		why     kit.Refusal
	}{
		{"mend", foe, kit.WrongSide}, {"smite", friend, kit.WrongSide}, {"smite", -1, kit.WrongSide},
		{"smite", farFoe, kit.OutOfRange}, {"smite", hiddenFoe, kit.OutOfSight},
		{"mend", deadFriend, kit.TargetDead}, {"raise", friend, kit.TargetAlive},
	}
	kittest.Run(t, kittest.Case{
		TOML: spellbook, Config: kit.Config{Level: kittest.Floor(5)}, Ticks: len(presses) + 1,
		Others: []kit.SpawnOptions{friendAt(1, 1), kittest.Dummy(2, 0), kittest.Dummy(10.5, 0), kittest.Dummy(0, 7), friendAt(-2, 0)},
		Setup: func(s *kittest.Scene) {
			s.Hero().Team = 1
			wound(s, s.Other(deadFriend), 100)
		},
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			in.Ability = s.Ability("smite")
			if tick < len(presses) {
				in.Ability, in.Target = s.Ability(presses[tick].ability), s.OtherID(presses[tick].target)
			}
		},
		Check: func(s *kittest.Scene) {
			var want []kit.Refusal
			for _, p := range presses {
				want = append(want, p.why)
			}
			wantRefusals(s, append(want, kit.NoTarget)...)
			s.Resource(s.Hero(), content.Mana, 100)
		},
	})
}

func TestACastKeepsTheTargetThatItLocked(t *testing.T) {
	kittest.Run(t, kittest.Case{
		TOML: spellbook, Ticks: 26, Others: []kit.SpawnOptions{friendAt(0, 9), kittest.Dummy(0, 3), friendAt(3, 0)},
		Setup: func(s *kittest.Scene) {
			s.Hero().Team = 1
			for i, amount := range []float64{50, 50, 50, 100} {
				wound(s, s.Other(i-1), amount)
			}
		},
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			switch in.Target = s.OtherID(1); tick {
			case 0:
				in.Ability, in.Target = s.Ability("mend"), s.OtherID(0)
			case 12:
				in.Ability, in.Target = s.Ability("mend"), 0
			case 24:
				in.Ability, in.Target = s.Ability("raise"), s.OtherID(2)
			}
		},
		Check: func(s *kittest.Scene) {
			for i, want := range []float64{70, 70, 50, 30} {
				s.Resource(s.Other(i-1), content.Health, want)
			}
		},
	})
}

func TestATargetIsCheckedAgainWhenTheCastEnds(t *testing.T) {
	kittest.Run(t, kittest.Case{
		TOML: spellbook, Ticks: 12, Others: []kit.SpawnOptions{friendAt(0, 9.8)},
		Setup: func(s *kittest.Scene) { s.Hero().Team = 1 },
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			castAt("mend", 0)(s, tick, in)
			in.Forward = -127
		},
		Check: func(s *kittest.Scene) {
			wantRefusals(s, kit.OutOfRange)
			s.Resource(s.Hero(), content.Mana, 100)
		},
	})
}

func TestAGroundSpellPassesBodiesAndPulsesAtItsInterval(t *testing.T) {
	for name, c := range map[string]struct {
		in kit.Input
		at float64
	}{
		"a point":          {kit.Input{Point: dmath.Vec3{Y: 0.2, Z: 8}}, 8},
		"along the aim":    {aimed(wire.NewAim(dmath.Vec3{Y: -1.45, Z: 8})), 8},
		"aimed at the sky": {aimed(wire.AimFromAngles(0, 0.2)), 12},
	} {
		t.Run(name, func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				TOML: spellbook, Ticks: 40, Others: []kit.SpawnOptions{kittest.Dummy(0, 2), kittest.Dummy(0, c.at)},
				Input: func(s *kittest.Scene, tick int, in *kit.Input) {
					if tick == 0 {
						*in = c.in
						in.Ability = s.Ability("blizzard")
					}
				},
				Check: func(s *kittest.Scene) {
					s.Resource(s.Other(0), content.Health, 100)
					s.Resource(s.Other(1), content.Health, 97)
				},
			})
		})
	}
}

func TestAPointThatIsNowhereIsRefused(t *testing.T) {
	points := []dmath.Vec3{{X: 1e300}, {Y: -1e9, Z: 1}, {X: math.Inf(1), Y: math.NaN(), Z: 500}, {Z: 150}}
	kittest.Run(t, kittest.Case{
		TOML: spellbook, Ticks: len(points),
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			in.Ability, in.Point = s.Ability("blizzard"), points[tick]
		},
		Check: func(s *kittest.Scene) { wantRefusals(s, kit.NoTarget, kit.NoTarget, kit.NoTarget, kit.OutOfRange) },
	})
}

func aimed(aim wire.Aim) (in kit.Input) {
	in.Aim = aim
	return in
}

func TestTheGlobalCooldownHoldsPressesThatTheQueueThenStarts(t *testing.T) {
	kittest.Run(t, kittest.Case{
		TOML: spellbook, Config: kit.Config{CastQueue: 200 * time.Millisecond}, Ticks: 35,
		Others: []kit.SpawnOptions{kittest.Dummy(0, 3), kittest.Dummy(3, 0)},
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			if name := map[int]string{0: "smite", 1: "jab", 6: "pray", 22: "jab", 25: "jab"}[tick]; name != "" {
				in.Ability, in.Target = s.Ability(name), s.OtherID(min(tick, 1))
			}
		},
		Check: func(s *kittest.Scene) {
			wantRefusals(s, kit.Busy, kit.OnCooldown)
			var ends []int
			for _, e := range kittest.Raised[kit.Cast](s) {
				if e.Value.Stage == kit.Completed {
					ends = append(ends, e.Tick)
				}
			}
			if want := []int{9, 19, 30}; !slices.Equal(ends, want) {
				s.Errorf("casts ended on ticks %v, want %v", ends, want)
			}
			s.Resource(s.Other(1), content.Health, 99)
		},
	})
}

func TestMovingRefusesOrCancelsACastThatAsksForIt(t *testing.T) {
	kittest.Run(t, kittest.Case{
		TOML: spellbook, Config: kit.Config{Refusals: true}, Ticks: 20,
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			if tick == 0 || tick == 1 || tick == 6 {
				in.Ability = s.Ability("pray")
			}
			if tick == 0 || tick == 5 {
				in.Right = 127
			}
		},
		Check: func(s *kittest.Scene) {
			wantRefusals(s, kit.Moving, kit.Moving)
			if casts := kittest.Raised[kit.Cast](s); len(casts) != 4 || casts[1].Value.Stage != kit.Cancelled || casts[3].Value.Stage != kit.Completed {
				s.Errorf("the casts were %+v", casts)
			}
		},
	})
}

func TestSilenceStopsMagicAndARootStopsMovement(t *testing.T) {
	kittest.Run(t, kittest.Case{
		TOML: spellbook + rushes, Config: kit.Config{Refusals: true}, Ticks: 10, Others: []kit.SpawnOptions{kittest.Dummy(0, 3)},
		Setup: func(s *kittest.Scene) {
			s.Must(s.Hero().ApplyBuff("gagged", 0))
			s.Must(s.Hero().ApplyBuff("tangled", 0))
		},
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			in.Ability, in.Target = s.Ability(map[int]string{0: "smite", 1: "jab", 2: "dash"}[tick]), s.OtherID(0)
			in.Forward, in.Jump, in.Aim = 127, true, wire.AimFromAngles(1, 0)
		},
		Check: func(s *kittest.Scene) {
			wantRefusals(s, kit.Silenced, kit.Rooted)
			s.Resource(s.Other(0), content.Health, 99)
			if m := s.Hero().Motion; m.Position != (dmath.Vec3{}) || m.Yaw < 0.99 {
				s.Errorf("the rooted hero is at %v, facing %v", m.Position, m.Yaw)
			}
		},
	})
}

func TestAWrittenAffectsAppliesWithoutASpawn(t *testing.T) {
	const book = spellbook + `
[[ability]]
name = "needing"
needs_target = true
affects = "allies"
on.hit = [{ do = "heal", to = "selected", amount = 1 }]

[[ability]]
name = "selecting"
affects = "allies"
on.hit = [{ do = "heal", to = "selected", amount = 2 }]

[[ability]]
name = "around"
affects = "allies"
on.hit = [{ do = "area", radius = 9, actions = [{ do = "heal", amount = 4 }] }]
`
	kittest.Run(t, kittest.Case{
		TOML: book, Ticks: 6, Others: []kit.SpawnOptions{friendAt(0, 3), kittest.Dummy(3, 0)},
		Setup: func(s *kittest.Scene) {
			s.Hero().Team = 1
			wound(s, s.Other(0), 50)
			wound(s, s.Other(1), 50)
		},
		Input: func(s *kittest.Scene, tick int, in *kit.Input) {
			in.Ability, in.Target = s.Ability([]string{"needing", "selecting", "around"}[tick/2]), s.OtherID(tick%2)
		},
		Check: func(s *kittest.Scene) {
			s.Resource(s.Other(0), content.Health, 50+1+2+2*4)
			s.Resource(s.Other(1), content.Health, 50)
		},
	})
}

func TestListenersHearHowMuchHealthReallyChanged(t *testing.T) {
	kittest.Run(t, kittest.Case{Setup: func(s *kittest.Scene) {
		var heard [][2]float64
		hear := func(e kit.Encounter) { heard = append(heard, [2]float64{e.Amount, e.Applied}) }
		kit.Listen(s.World, kit.Listener{Healed: hear, Damaged: hear})
		wound(s, s.Hero(), 5)
		s.Hero().Heal(0, 1000)
		wound(s, s.Hero(), 300)
		if want := [][2]float64{{5, 5}, {1000, 5}, {300, 100}}; !slices.Equal(heard, want) {
			s.Errorf("heard %v, want %v", heard, want)
		}
	}})
}
