package foretick_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// Walker and Input are structs marked //foretick:gen.
type (
	Walker = testgame.Walker
	Input  = testgame.Input
)

func Example() {
	walk := func(s foretick.Step, w *Walker, in *Input) {
		w.Position.X += float64(in.X.Float() * 6 * s.Dt())
	}
	game := &foretick.Game{
		Name: "stroll",
		Declares: []foretick.Declaration{foretick.Kind[Walker, Input]{
			Name:        "walker",
			Controllers: []foretick.Controller[Walker, Input]{{Order: 10, Step: walk}},
		}},
		Join: func(w *foretick.World, p foretick.Player) {
			foretick.Spawn(w, Walker{}, foretick.SpawnOptions{Owner: p.ID})
		},
	}

	l, err := lab.New(game, lab.Config{Link: lab.Link{RTT: 300 * time.Millisecond}})
	check(err)
	player, err := l.Join(lab.PlayerConfig{})
	check(err)
	check(l.WarmUp())
	check(client.SetInput(player.Client, Input{X: 127}))
	check(l.Run(100 * time.Millisecond))

	for _, w := range foretick.All[*Walker](player.Client.World()) {
		fmt.Println("the player has moved", w.Position.X)
	}
	for _, w := range foretick.All[*Walker](l.Server.World()) {
		fmt.Println("the server has yet to hear:", w.Position.X)
	}
	// Output:
	// the player has moved 0.6
	// the server has yet to hear: 0
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
