package native_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/wire"
)

// A game's own loop sets the input, updates and draws, once for each frame.
func Example() {
	game := testgame.New(testgame.WalkerKind())
	url, stop := serve(game)
	defer stop()

	c, err := client.New(game, client.Config{Name: "Ann"})
	if err != nil {
		log.Panic(err)
	}
	conn, err := native.Dial(context.Background(), url, c, native.Config{})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = conn.Close() }()

	for range time.Tick(time.Second / 60) {
		if err := client.SetInput(c, testgame.Input{X: wire.NewAxis(1)}); err != nil {
			log.Panic(err)
		}
		if err := conn.Update(); err != nil {
			log.Panic(err)
		}
		for _, e := range c.View().Entities {
			if e.Pose.Position.X > 1 { // here a game would draw e
				fmt.Println("the", e.Kind, "has gone a metre over", conn.Transport())
				return
			}
		}
	}
	// Output: the walker has gone a metre over udp
}

// serve stands in for a server on another machine.
func serve(game *foretick.Game) (url string, stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	app := host.App{Name: "walkers", Game: func(host.Options) (*foretick.Game, error) { return game, nil }}
	go func() {
		stdout.CloseWithError(host.Run(ctx, app, []string{"--http", "127.0.0.1:0"}, stdout, io.Discard))
	}()
	line, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		log.Panic(err)
	}
	return strings.TrimSpace(strings.TrimPrefix(line, "walkers is running at")), stop
}
