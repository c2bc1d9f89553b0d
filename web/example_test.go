package web_test

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/web"
)

// This is the whole of a game's main_js.go. Its page gets the number of players
// with client.call("players", "numbers").
func ExampleRun() {
	game := &foretick.Game{Name: "tag"}
	web.Run(game, web.Func("players", func(c *client.Client, _ string) ([]float64, error) {
		if c.World() == nil {
			return nil, client.ErrNotJoined
		}
		count := 0.0
		for range c.World().Players() {
			count++
		}
		return []float64{count}, nil
	}))
}
