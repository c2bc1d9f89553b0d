package transport_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
)

// A world that echoes each datagram on its next tick, here over UDP.
func Example() {
	hub, err := transport.NewHub(transport.Config{})
	check(err)
	endpoint, err := hub.Open("arena")
	check(err)
	listener, err := udp.Listen(hub, "127.0.0.1:0", udp.GenerateKey())
	check(err)
	defer func() { check(listener.Close()) }()

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go func() {
		for ticks := time.Tick(time.Second / 30); ctx.Err() == nil; <-ticks {
			for _, event := range endpoint.Drain() {
				if event.Kind == transport.Received {
					_ = event.Conn.Send(event.Data) // if it has closed, an event will say so
				}
			}
			endpoint.Flush()
		}
	}()

	client, err := udp.Dial(ctx, listener.Addr().String(), listener.PublicKey(), "arena")
	check(err)
	check(client.Send([]byte("hello")))
	echo, err := client.Receive(ctx)
	check(err)
	check(client.Close())
	fmt.Printf("%s\n", echo.Data)
	// Output: hello
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
