// Package bus is how the nodes of a realm talk: chat, and nudges to look at the
// store sooner.
//
// Nothing that must last depends on it. A message may be lost, and while the bus
// is down only topics stop. The subpackage nats is a real bus, and bustest checks
// any other.
package bus

import (
	"context"
	"log/slog"
	"slices"
	"sync"
)

// MaxMessage is the size in bytes of the largest message.
const MaxMessage = 64 << 10

// Bus carries messages between the nodes of one realm. It is safe for concurrent use.
// A subject is made of lower-case ASCII letters, digits and '-'.
type Bus interface {
	// Publish sends a message to all who subscribe to a subject, this node too. It
	// never waits. Nobody changes the message afterwards.
	Publish(subject string, message []byte)
	// Subscribe has receive called with each message on a subject until the bus is
	// closed, in the order in which any one sender published them. Receive must not wait.
	Subscribe(subject string, receive func(message []byte)) error
	Close() error
}

// Driver opens one sort of bus.
type Driver struct {
	// Name appears in messages, such as "NATS".
	Name string
	// Takes reports whether a value of --bus is for this driver.
	Takes func(url string) bool
	// Open connects, and reconnects by itself from then on. Its errors are one line,
	// and hold no password.
	Open func(ctx context.Context, url string, options Options) (Bus, error)
}

// Options says what a bus is opened for.
type Options struct {
	// Realm is spelt like a subject. Buses of different realms do not hear each other.
	Realm string
	// Logger is told when the connection is lost and regained. It is not nil.
	Logger *slog.Logger
}

// Memory is a bus within one process. The zero value is ready.
type Memory struct {
	mu          sync.Mutex
	subscribers map[string][]func([]byte)
}

// Publish implements [Bus].
func (m *Memory) Publish(subject string, message []byte) {
	m.mu.Lock()
	subscribers := m.subscribers[subject]
	m.mu.Unlock()
	for _, receive := range subscribers {
		receive(message)
	}
}

// Subscribe implements [Bus].
func (m *Memory) Subscribe(subject string, receive func(message []byte)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.subscribers == nil {
		m.subscribers = map[string][]func([]byte){}
	}
	m.subscribers[subject] = append(slices.Clip(m.subscribers[subject]), receive)
	return nil
}

// Close ends every subscription.
func (m *Memory) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.subscribers = nil
	return nil
}
