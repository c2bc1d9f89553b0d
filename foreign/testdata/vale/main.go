// Vale's client, for Travel.cs.
package main

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/vale/rules"
	"github.com/foretick/foretick/foreign"
)

func init() { foreign.Offer(func() (*foretick.Game, error) { return rules.New(rules.Config{}) }) }

func main() { foreign.Serve() }
