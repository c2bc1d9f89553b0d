// Package rig holds a world and a relay for tests on real sockets.
package rig

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/foretick/foretick/transport"
)

// Patience is how long a test waits for what should happen at once.
const Patience = 20 * time.Second

// A World is an endpoint whose events a test takes one at a time.
type World struct {
	*transport.Endpoint
	t      testing.TB
	events []transport.Event
}

// Hub returns a new hub.
func Hub(t testing.TB, config transport.Config) *transport.Hub {
	t.Helper()
	hub, err := transport.NewHub(config)
	Check(t, err)
	return hub
}

// Open opens a world for the rest of the test.
func Open(t testing.TB, hub *transport.Hub, name string) *World {
	t.Helper()
	endpoint, err := hub.Open(name)
	Check(t, err)
	t.Cleanup(endpoint.Close)
	return &World{Endpoint: endpoint, t: t}
}

// Next waits for the next event, which must be of the given kind.
func (w *World) Next(kind transport.EventKind) transport.Event {
	w.t.Helper()
	Eventually(w.t, "an event", func() bool {
		if len(w.events) == 0 {
			w.events = w.Drain()
		}
		return len(w.events) > 0
	})
	event := w.events[0]
	w.events = w.events[1:]
	if event.Kind != kind {
		w.t.Fatalf("got event %+v, want kind %d", event, kind)
	}
	return event
}

// RoundTrip sends a datagram each way, and checks that it arrives unchanged.
func (w *World) RoundTrip(client transport.Client, datagram []byte) {
	w.t.Helper()
	Check(w.t, client.Send(datagram))
	event := w.Next(transport.Received)
	Check(w.t, event.Conn.Send(event.Data))
	w.Flush()
	echo, err := Receive(client)
	Check(w.t, err)
	if !bytes.Equal(echo, datagram) {
		w.t.Fatalf("sent %q and got back %q", datagram, echo)
	}
}

// Receive waits for a client's next datagram.
func Receive(client transport.Client) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	datagram, err := client.Receive(ctx)
	return datagram.Data, err
}

// Eventually polls for something that real sockets will bring about.
func Eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Check stops the test if err is not nil.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// CloseAfter closes c when the test ends.
func CloseAfter(t testing.TB, c interface{ Close() error }) {
	t.Cleanup(func() { _ = c.Close() })
}
