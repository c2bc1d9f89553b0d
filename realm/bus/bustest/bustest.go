// Package bustest checks that a bus keeps the contract of [bus.Bus].
package bustest

import (
	"bytes"
	"testing"
	"time"

	"github.com/foretick/foretick/realm/bus"
)

const (
	messages = 100
	// patience is how long a message may take.
	patience = 10 * time.Second
)

// Run checks the buses that open returns, and closes them. All of them share one server.
func Run(t *testing.T, open func(t *testing.T, realm string) bus.Bus) {
	sender, peer, stranger := open(t, "ours"), open(t, "ours"), open(t, "theirs")
	own, heard := listen(t, sender, "chat"), listen(t, peer, "chat")
	otherSubject, otherRealm := listen(t, peer, "node-1"), listen(t, stranger, "chat")

	var sent [][]byte
	for i := range messages {
		sent = append(sent, []byte{byte(i), 0, '\r', '\n'})
	}
	sent = append(sent, make([]byte, bus.MaxMessage))
	for _, message := range sent {
		sender.Publish("chat", message)
	}
	for _, message := range sent {
		expect(t, "the sender", own, message)
		expect(t, "its peer", heard, message)
	}

	// Anything that went astray would come before these.
	sender.Publish("node-1", []byte("last"))
	stranger.Publish("chat", []byte("last"))
	expect(t, "another subject", otherSubject, []byte("last"))
	expect(t, "another realm", otherRealm, []byte("last"))

	for _, b := range []bus.Bus{sender, peer, stranger} {
		if err := b.Close(); err != nil {
			t.Errorf("close: %v", err)
		}
	}
	sender.Publish("chat", []byte("a closed bus drops this"))
}

func listen(t *testing.T, b bus.Bus, subject string) <-chan []byte {
	t.Helper()
	received := make(chan []byte, 2*messages)
	if err := b.Subscribe(subject, func(message []byte) { received <- message }); err != nil {
		t.Fatalf("subscribe: %v", err)
	}
	return received
}

func expect(t *testing.T, who string, received <-chan []byte, want []byte) {
	t.Helper()
	select {
	case got := <-received:
		if !bytes.Equal(got, want) {
			t.Fatalf("%s got %.20q, want %.20q", who, got, want)
		}
	case <-time.After(patience):
		t.Fatalf("%s did not get %.20q", who, want)
	}
}
