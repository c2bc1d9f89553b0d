// Crowd is Foretick's benchmark game: players who run about a field, each in sight of
// about fifty others.
//
//	crowd lab --players 500 --rtt 100ms
//	crowd serve --players 1000
//	crowd bots --count 1000
package main

import (
	"cmp"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/crowd/rules"
	"github.com/foretick/foretick/host"
)

const defaultPlayers = 100

func main() {
	host.Main(host.App{
		Name:    "crowd",
		Summary: "A crowd on a field, for measuring what each player costs.",
		Game: func(o host.Options) (*foretick.Game, error) {
			return rules.New(cmp.Or(o.Players, defaultPlayers)), nil
		},
		Scripts: []host.Script{{Name: "roam", Summary: "Run, turn, stand and jump at random.", Play: rules.Roam}},
	})
}
