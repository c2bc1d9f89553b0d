package host_test

import (
	"context"
	"log"
	"os"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/internal/test/testgame"
)

// A game's main function passes its App to host.Main. A test passes it to Run.
func Example() {
	var flags struct {
		Level string `default:"meadow" help:"The level to play on."`
	}
	app := host.App{
		Name:  "walkers",
		Flags: &flags,
		Game: func(host.Options) (*foretick.Game, error) {
			return testgame.New(testgame.WalkerKind()), nil
		},
		Scripts: []host.Script{{Name: "wander", Play: testgame.Wander}},
		Version: "v1.0.0",
	}
	if err := host.Run(context.Background(), app, []string{"--version"}, os.Stdout, os.Stderr); err != nil {
		log.Fatal(err)
	}
	// Output: walkers v1.0.0
}
