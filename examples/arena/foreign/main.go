// Foreign is the arena's client for an engine, as a library or a child process.
package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/foreign"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/web"
)

func init() {
	foreign.Offer(func() (*foretick.Game, error) { return rules.New(rules.Config{}) }, web.Func("ability", abilityIndex))
}

func main() { foreign.Serve() }

// abilityIndex returns the number by which an input names an ability of the server's content.
func abilityIndex(c *client.Client, name string) ([]float64, error) {
	return []float64{float64(kit.ContentOf(c.World()).Abilities.Index(name))}, nil
}
