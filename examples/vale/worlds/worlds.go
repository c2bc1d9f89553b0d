// Package worlds lists the vale's types of world, and loads the game for each.
package worlds

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	valecontent "github.com/foretick/foretick/examples/vale/content"
	valelevel "github.com/foretick/foretick/examples/vale/level"
	"github.com/foretick/foretick/examples/vale/rules"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/realm"
)

// Config returns the realm, without its games.
func Config() realm.Config {
	return realm.Config{Types: []realm.Type{
		{Name: "town", Mode: realm.Permanent, Lasting: true},
		{Name: "wilds", Mode: realm.Channelled, Seats: 12, Linger: 15 * time.Second},
		{Name: "dungeon", Mode: realm.OnDemand, Seats: 5, Linger: 15 * time.Second},
	}}
}

// Game returns the rules of a type of world. Without monsters nothing is made or used up.
func Game(world string, monsters bool) (*foretick.Game, error) {
	l, _, levelErr := valelevel.Load(world)
	content, contentErr := valecontent.Load()
	if err := errors.Join(levelErr, contentErr); err != nil {
		return nil, err
	}
	if !monsters {
		l.Markers = slices.DeleteFunc(l.Markers, func(m level.Marker) bool { return m.Kind == kit.CampMarker })
		for _, creature := range content.Creatures.All() {
			creature.Brain = nil // so that no paths are built
		}
	}
	return rules.New(rules.Config{Level: l, Content: content})
}
