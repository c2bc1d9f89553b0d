package server_test

import (
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/server"
)

// queue is the simplest of links.
type queue [][]byte

func (q *queue) Send(datagram []byte) { *q = append(*q, slices.Clone(datagram)) }
func (q *queue) Close()               {}

// This is all that a driver does: carry datagrams, and tell both sides the time.
func Example() {
	game := testgame.New(testgame.WalkerKind())
	s, err := server.New(game, server.Config{}, 0)
	check(err)
	c, err := client.New(game, client.Config{Name: "Ada"})
	check(err)

	var up, down queue
	conn := s.Accept(0, &down)
	c.Connect(0, up.Send)
	for now := time.Duration(0); now <= time.Second; now += 10 * time.Millisecond {
		for _, datagram := range up {
			conn.Receive(now, datagram)
		}
		check(s.Update(now))
		up = nil
		for _, datagram := range down {
			c.Receive(now, datagram)
		}
		down = nil
		check(c.Update(now))
	}

	for p := range s.World().Players() {
		fmt.Println(p.Name, "is", c.Status(), "on tick", s.World().Tick())
	}
	// Output: Ada is synchronised on tick 30
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
