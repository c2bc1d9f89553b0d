package udp_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
)

func Example() {
	hub, err := transport.NewHub(transport.Config{})
	check(err)
	endpoint, err := hub.Open("arena")
	check(err)
	listener, err := udp.Listen(hub, "127.0.0.1:0", udp.GenerateKey())
	check(err)
	defer func() { check(listener.Close()) }()

	client, err := udp.Dial(context.Background(), listener.Addr().String(), listener.PublicKey(), "arena")
	check(err)
	check(client.Send([]byte("hello")))
	check(client.Close())

	for range time.Tick(time.Second / 30) {
		for _, event := range endpoint.Drain() {
			if event.Kind == transport.Received {
				fmt.Printf("%s over %s\n", event.Data, event.Conn.Transport())
				return
			}
		}
	}
	// Output: hello over udp
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
