//go:build !js && !foreign

// Puck is air hockey for two, with a bot at each end that has no player. Both
// paddles and the puck are predicted. All of its rules are in rules.go.
package main

import (
	"embed"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/lab"
)

//go:embed page
var page embed.FS

func main() { host.Main(app()) }

func app() host.App {
	return host.App{
		Name:    "puck",
		Summary: "Air hockey for two, in a browser.",
		Game:    func(host.Options) (*foretick.Game, error) { return newGame(), nil },
		Scripts: []host.Script{{Name: "chase", Summary: "Hit the puck, and guard the goal in between.", Play: chase}},
		Page:    page,
	}
}

// chase plays as a person does, from what is on the screen.
func chase(b *lab.Bot) func() {
	return func() {
		var own, puck dmath.Vec2
		for _, e := range b.Client.View().Entities {
			switch state := e.State.(type) {
			case *Puck:
				puck = state.Position
			case *Paddle:
				if e.Owner == b.Client.Player() {
					own = state.Position
				}
			}
		}
		target := dmath.Vec2{X: math.Copysign(0.85, own.X), Y: puck.Y / 3}
		if puck.X*own.X > 0 && puck.X/own.X < 1 {
			target = puck.Add(dmath.Vec2{Y: b.Rand.Range(-0.05, 0.05)})
		}
		if err := client.SetInput(b.Client, Input{Target: own.Add(target.Sub(own).ClampLen(0.05)), Held: true}); err != nil {
			panic(err)
		}
	}
}
