//go:build !js

// Vale is a small role-playing game that shows the realm: heroes who last, a town, wilds in
// channels and a dungeon for each party. Run it, and open the URL that it prints.
//
// Package rules is the game, level and content are its data, and worlds puts them together.
// Package scripts is what its bots do, and audit counts what they hold.
package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/vale/audit"
	"github.com/foretick/foretick/examples/vale/scripts"
	"github.com/foretick/foretick/examples/vale/worlds"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/bus"
	"github.com/foretick/foretick/realm/bus/nats"
	"github.com/foretick/foretick/realm/store"
	"github.com/foretick/foretick/realm/store/postgres"
	"github.com/foretick/foretick/realm/store/sqlite"
)

func main() { host.Main(app()) }

func app() host.App {
	return host.App{
		Name:    "vale",
		Summary: "A small role-playing game that shows Foretick's realm.",
		Game:    game,
		NPCs:    1,
		Page:    page(),
		Realm: &host.Realm{
			Config: worlds.Config(),
			Stores: []store.Driver{sqlite.Driver, postgres.Driver},
			Buses:  []bus.Driver{nats.Driver},
			Audit:  func(c realm.Contents) (any, error) { return audit.Of(c) },
		},
		Scripts: []host.Script{
			{Name: "trade", Summary: "trade, drop, pick up and travel, with no monsters", Play: scripts.Trade, Judge: scripts.JudgeTrade},
			{Name: "raid", Summary: "clear the dungeon in parties of three", Play: scripts.Raid},
		},
	}
}

// game leaves out the monsters for --npcs 0, and for bots whose gold is to be counted.
func game(o host.Options) (*foretick.Game, error) {
	return worlds.Game(o.World, o.Script == "raid" || o.NPCs > 0 && o.Script != "trade")
}
