package kit_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/internal/kittest"
)

func TestADoorHidesAnEnemyUntilThePlayerCouldOpenIt(t *testing.T) {
	for name, c := range map[string]struct {
		properties []level.Property
		opens      bool
	}{
		"swinging":  {[]level.Property{number("swing_degrees", -90)}, true},
		"sliding":   {[]level.Property{number("slide", 0, 3, 0)}, true},
		"vanishing": {nil, true},
		"locked":    {[]level.Property{number("locked", 1)}, false},
	} {
		t.Run(name, func(t *testing.T) {
			kittest.Run(t, kittest.Case{
				Config: kit.Config{Level: kittest.Yard(doorway("gate", 0, c.properties...))}, Ticks: 120,
				Others: []kit.SpawnOptions{kittest.Dummy(0, 9)},
				Game:   func(_ *kittest.Scene, game *foretick.Game) { game.Interest.Culling = kit.Culling() },
				Setup:  func(s *kittest.Scene) { s.Must(s.Hero().Teleport(kit.Place{Feet: dmath.Vec3{Z: -4}})) },
				Input: func(s *kittest.Scene, tick int, in *kit.Input) {
					if in.Door = doorID(s, tick == 90); tick < 60 {
						in.Forward = 127
					}
				},
				After: func(s *kittest.Scene, tick int) {
					// A client that predicts opens the door some ticks before the server does.
					drawn := s.Player.Client.View().Find(s.OtherID(0)) != nil
					due := c.opens && (tick >= 110 || tick >= 85 && s.Predicting)
					if (tick < 5 || !c.opens) && drawn || due && !drawn {
						s.Fatalf("tick %d: drawn is %t", tick, drawn)
					}
				},
			})
		})
	}
}
