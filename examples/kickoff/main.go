//go:build !js

// Kickoff is car football with loose crates, which shows package physics. Run it, and
// open the URL that it prints.
//
// Package rules is the game, scripts is what its bots do, and the page draws it.
package main

import (
	"embed"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/kickoff/rules"
	"github.com/foretick/foretick/examples/kickoff/scripts"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/realm"
)

// The page's files are listed so that a node_modules beside them is left out.
//
//go:embed page/*.html page/*.css page/*.ts page/package*.json
var page embed.FS

func main() { host.Main(app()) }

type flags struct {
	Crates int `default:"60" help:"How many loose crates lie on the pitch."`
}

func app() host.App {
	flags := new(flags)
	return host.App{
		Name:    "kickoff",
		Summary: "Car football with loose crates, in a browser.",
		Flags:   flags,
		Game: func(o host.Options) (*foretick.Game, error) {
			return rules.New(rules.Config{Crates: flags.Crates, Bots: o.NPCs, Lobby: o.World == rules.Lobby})
		},
		// The realm has no store, since nothing here outlasts a match.
		Realm: &host.Realm{Config: realm.Config{Types: []realm.Type{
			{Name: rules.Lobby, Mode: realm.Channelled, Seats: 12, Public: true},
			{Name: rules.OpenMatch, Mode: realm.Channelled, Seats: 6, Public: true},
			{Name: rules.PrivateMatch, Mode: realm.OnDemand, Seats: 6, Public: true},
		}}},
		NPCs: 4,
		Page: page,
		Scripts: []host.Script{
			{Name: "chase", Summary: "Chase the ball.", Play: scripts.Chase, Measure: scripts.Measure},
			{Name: "alone", Summary: "Drive one car into the ball and the crates.", Play: scripts.Alone, Measure: scripts.Measure},
			{Name: "idle", Summary: "Leave everything at rest.", Play: scripts.Idle, Measure: scripts.Measure},
		},
	}
}
