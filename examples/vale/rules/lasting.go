package rules

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/realm"
)

// join makes a new hero, which the realm turns into the saved one if there is one.
func join(w *foretick.World, p foretick.Player) {
	c := newHero(w, p)
	arrival, ok := realm.Keep(w, p, c.ID)
	if !ok {
		return
	}
	if arrival.Point == "" || c.Arrive(arrival.Point) != nil {
		must(c.Arrive(homePoint))
	}
	welcome(w, p.ID)
}

// portal is the action of a region that leads to another world. The party goes along.
func portal(c kit.Character, r *level.Region) {
	var to realm.Place
	to.Type, _ = r.Properties.Text("world")
	to.Point, _ = r.Properties.Text("point")
	if to.Type == "dungeon" {
		to.Key = partyKey(c)
	}
	realm.Travel(c.World(), to, companions(c)...)
}
