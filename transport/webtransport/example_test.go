package webtransport_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/webtransport"
)

func Example() {
	hub, err := transport.NewHub(transport.Config{})
	check(err)
	endpoint, err := hub.Open("arena")
	check(err)
	var certificate webtransport.DevCertificate
	listener, err := webtransport.Listen(hub, "127.0.0.1:0", webtransport.Config{GetCertificate: certificate.GetCertificate})
	check(err)
	defer func() { check(listener.Close()) }()

	hashes, err := certificate.Hashes()
	check(err)
	url := "https://" + listener.Addr().String() + "/arena"
	client, err := webtransport.Dial(context.Background(), url, webtransport.DialConfig{Hashes: hashes})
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
	// Output: hello over webtransport
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
