package client_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// The lab stands in for a driver here: it calls Receive and Update.
func Example() {
	l, err := lab.New(testgame.New(testgame.WalkerKind()), lab.Config{Link: lab.Link{RTT: 200 * time.Millisecond}})
	check(err)
	player, err := l.Join(lab.PlayerConfig{})
	check(err)
	check(l.WarmUp())

	c := player.Client
	check(client.On(c, func(e client.Event[testgame.Tapped]) { fmt.Println("tapped; predicted:", e.Predicted) }))
	check(client.OnConfirm(c, func(client.Event[testgame.Tapped]) { fmt.Println("the server agrees") }))
	check(client.SetInput(c, testgame.Input{Tap: true}))
	check(l.Run(time.Second))

	for _, e := range c.View().Entities {
		if walker, ok := e.State.(*testgame.Walker); ok {
			fmt.Println(e.Kind, e.Policy, "taps:", walker.Taps)
		}
	}
	// Output:
	// tapped; predicted: true
	// the server agrees
	// walker Full taps: 1
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
