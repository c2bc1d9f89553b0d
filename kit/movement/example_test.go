package movement_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	arena "github.com/foretick/foretick/examples/arena/level"
	"github.com/foretick/foretick/kit/movement"
	"github.com/foretick/foretick/lab"
)

// A character that the server drives runs up the arena's stairs.
func Example() {
	level, _, err := arena.Load()
	if err != nil {
		log.Fatal(err)
	}
	mover, err := movement.New(movement.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}
	walk := movement.Controller(mover, func(st *movement.State, in *movement.Input) (*movement.State, *movement.Input) {
		return st, in
	})
	walk.Gather = func(_ foretick.Step, _ *movement.State, in *movement.Input) { in.Forward = 127 }

	l, err := lab.New(&foretick.Game{
		Name:  "stairs",
		Start: movement.SpawnPlatforms,
		Declares: []foretick.Declaration{
			movement.LevelAsset(level),
			movement.PlatformKind(),
			foretick.Kind[movement.State, movement.Input]{
				Name:        "runner",
				Controllers: []foretick.Controller[movement.State, movement.Input]{walk},
			},
		},
	}, lab.Config{})
	if err != nil {
		log.Fatal(err)
	}
	w := l.Server.World()
	id := foretick.Spawn(w, mover.Place(w, dmath.Vec3{Z: 20}, 0), foretick.SpawnOptions{})
	if err := l.Run(2 * time.Second); err != nil {
		log.Fatal(err)
	}
	runner, _ := foretick.Get[*movement.State](w, id)
	fmt.Printf("%.0f m up, %.0f m along\n", runner.Position.Y, runner.Position.Z)
	// Output: 2 m up, 28 m along
}
