// Package mailbox holds a client's datagrams between two goroutines.
package mailbox

import (
	"bytes"
	"context"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/transport"
)

// A Mailbox is a bounded queue that drops its oldest datagram.
type Mailbox struct {
	queue   chan transport.Datagram
	dropped atomic.Uint64
	ctx     context.Context
	cancel  context.CancelCauseFunc
}

// New returns an open mailbox.
func New(capacity int) *Mailbox {
	ctx, cancel := context.WithCancelCause(context.Background())
	return &Mailbox{queue: make(chan transport.Datagram, capacity), ctx: ctx, cancel: cancel}
}

// Put adds a copy of data, stamped with the present time. It never waits.
func (m *Mailbox) Put(data []byte) {
	datagram := transport.Datagram{Data: bytes.Clone(data), At: time.Now()}
	for {
		select {
		case m.queue <- datagram:
			return
		default:
		}
		if _, ok := m.poll(); ok {
			m.dropped.Add(1)
		}
	}
}

// Get returns the oldest datagram. Only when there is none does it return the
// reason for closing, or else the context's error.
func (m *Mailbox) Get(ctx context.Context) (transport.Datagram, error) {
	select {
	case datagram := <-m.queue:
		return datagram, nil
	case <-m.ctx.Done():
	case <-ctx.Done():
	}
	// Reading the reason first means that nothing put before it is missed.
	err := m.Err()
	if datagram, ok := m.poll(); ok {
		return datagram, nil
	}
	if err == nil {
		err = ctx.Err()
	}
	return transport.Datagram{}, err
}

func (m *Mailbox) poll() (transport.Datagram, bool) {
	select {
	case datagram := <-m.queue:
		return datagram, true
	default:
		return transport.Datagram{}, false
	}
}

// Close records why nothing more will come. The first reason is kept.
func (m *Mailbox) Close(reason error) { m.cancel(reason) }

// Err returns the reason for closing, or nil.
func (m *Mailbox) Err() error { return context.Cause(m.ctx) }

// Dropped returns how many datagrams were dropped to make room.
func (m *Mailbox) Dropped() uint64 { return m.dropped.Load() }
