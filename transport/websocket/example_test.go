package websocket_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"time"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/websocket"
)

func Example() {
	hub, err := transport.NewHub(transport.Config{})
	check(err)
	endpoint, err := hub.Open("arena")
	check(err)
	handler := websocket.NewHandler(hub)
	server := httptest.NewServer(handler)
	defer server.Close()
	defer func() { check(handler.Close()) }()

	url := "ws://" + server.Listener.Addr().String() + "/arena"
	client, err := websocket.Dial(context.Background(), url, websocket.DialConfig{})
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
	// Output: hello over websocket
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
