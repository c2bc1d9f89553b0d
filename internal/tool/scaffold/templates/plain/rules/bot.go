package rules

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

// Chase is a bot that runs for the nearest star.
func Chase(b *lab.Bot) (frame func()) {
	return func() {
		w := b.Client.World()
		for id, r := range foretick.All[*Runner](w) {
			if w.OwnerOf(id) != b.Client.Player() {
				continue
			}
			way := nearestStar(w, r.Position).Sub(r.Position).Normalize()
			if err := client.SetInput(b.Client, Input{X: wire.NewAxis(way.X), Z: wire.NewAxis(way.Z)}); err != nil {
				panic(err) // New declares Input
			}
		}
	}
}

func nearestStar(w *foretick.World, from dmath.Vec3) dmath.Vec3 {
	nearest, least := from, math.Inf(1)
	for _, star := range foretick.All[*Star](w) {
		if distance := star.Position.Dist(from); distance < least {
			nearest, least = star.Position, distance
		}
	}
	return nearest
}
