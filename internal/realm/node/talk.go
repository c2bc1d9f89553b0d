package node

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm/bus"
)

// The subjects of the bus, and what their messages hold.
const (
	nudgeSubject    = "nudge"    // a node's name
	expelledSubject = "expelled" // the id of a life, for a node that cannot read that in the store
	lettersSubject  = "letters"  // accounts that have new letters, each on a line
	topicsSubject   = "topics"   // a topic's name, a key and the data, with a zero byte between
)

// maxLetterNews is the most accounts in one message, so that it fits.
const maxLetterNews = bus.MaxMessage / (local.MaxAccount + 1)

func (n *Node) subscribe() error {
	b := n.config.Bus
	return errors.Join(
		b.Subscribe(nudgeSubject, func(name []byte) {
			if string(name) == n.config.Name {
				n.post(n.hurry)
			}
		}),
		b.Subscribe(expelledSubject, func(id []byte) {
			n.post(func() {
				if string(id) == n.life.ID.String() {
					n.expelled()
				}
			})
		}),
		b.Subscribe(lettersSubject, func(accounts []byte) {
			names := strings.Split(string(accounts), "\n")
			for _, w := range n.View().Worlds {
				w.queue(func() { w.expectLetters(names) })
			}
		}),
		b.Subscribe(topicsSubject, func(message []byte) {
			parts := bytes.SplitN(message, []byte{0}, 3)
			if len(parts) != 3 {
				return
			}
			subscription := local.Subscription{Topic: string(parts[0]), Key: string(parts[1])}
			for _, w := range n.View().Worlds {
				w.queue(func() { w.hear(subscription, parts[2]) })
			}
		}),
	)
}

// nudge asks a node to read its requests soon. It would within a second anyway.
func (n *Node) nudge(name string) {
	if name == n.config.Name {
		n.post(n.hurry)
	} else {
		n.config.Bus.Publish(nudgeSubject, []byte(name))
	}
}

// announceLetters tells all worlds that some accounts have new letters.
func (n *Node) announceLetters(accounts []string) {
	for some := range slices.Chunk(accounts, maxLetterNews) {
		n.config.Bus.Publish(lettersSubject, []byte(strings.Join(some, "\n")))
	}
}

func (n *Node) publish(topic, key string, data []byte) error {
	message := append([]byte(topic+"\x00"+key+"\x00"), data...)
	if len(message) > bus.MaxMessage {
		return fmt.Errorf("a message of topic %q has %d bytes, and the limit is %d", topic, len(message), bus.MaxMessage)
	}
	if key != "" {
		if err := local.CheckText("a topic's key", key, local.MaxKey); err != nil {
			return err
		}
	}
	n.config.Bus.Publish(topicsSubject, message)
	return nil
}
