//go:build !js

// Mygame is a race for stars. Run it, and open the URL that it prints.
package main

import (
	"embed"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/host"

	"github.com/foretick/foretick/internal/tool/scaffold/templates/plain/rules"
)

//go:embed page
var page embed.FS

func main() {
	host.Main(host.App{
		Name:    "mygame",
		Summary: "A race for stars.",
		Game:    func(host.Options) (*foretick.Game, error) { return rules.New(), nil },
		Scripts: []host.Script{{Name: "chase", Summary: "Run for the nearest star.", Play: rules.Chase}},
		Page:    page,
	})
}
