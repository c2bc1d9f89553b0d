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
			return rules.New(rules.Config{Crates: flags.Crates, Bots: o.NPCs})
		},
		NPCs: 4,
		Page: page,
		Scripts: []host.Script{
			{Name: "chase", Summary: "Chase the ball.", Play: scripts.Chase, Measure: scripts.Measure},
			{Name: "alone", Summary: "Drive one car into the ball and the crates.", Play: scripts.Alone, Measure: scripts.Measure},
			{Name: "idle", Summary: "Leave everything at rest.", Play: scripts.Idle, Measure: scripts.Measure},
		},
	}
}
