//go:build !js

package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"

	"github.com/foretick/foretick/internal/tool/scaffold/templates/kit/rules"
)

// hunt is a bot that runs at whoever is nearest, and shoots.
func hunt(b *lab.Bot) (frame func()) {
	return func() {
		view := b.Client.View()
		for _, own := range view.Entities {
			if own.Kind != kit.PlayerKind || own.Owner != b.Client.Player() {
				continue
			}
			if err := client.SetInput(b.Client, attack(b.Client.World(), own.ID, pathToNearest(view, own))); err != nil {
				panic(err) // the rules declare kit.Input
			}
		}
	}
}

func attack(w *foretick.World, id foretick.EntityID, path dmath.Vec3) (in kit.Input) {
	in.Aim = wire.NewAim(path)
	if hero, ok := kit.Find(w, id); ok && hero.Ready("bolt") {
		in.Ability = kit.ContentOf(w).Abilities.Index("bolt")
	}
	if path.Len() > 4 {
		in.Forward = wire.NewAxis(1)
	}
	return in
}

func pathToNearest(view *client.View, from *client.Entity) (nearest dmath.Vec3) {
	for _, e := range view.Entities {
		if other, ok := e.State.(*rules.Fighter); !ok || other.Dead || e == from {
			continue
		}
		if path := e.Pose.Position.Sub(from.Pose.Position); nearest.Len() == 0 || path.Len() < nearest.Len() {
			nearest = path
		}
	}
	return nearest
}
