package pump

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/internal/mailbox"
)

// The limits of a client, on every transport.
const (
	DialTimeout  = 10 * time.Second
	IdleTimeout  = time.Minute
	ReceiveQueue = 256

	writeTimeout = 10 * time.Second
	sendQueue    = 64
)

type client struct {
	guard    *guard
	in, out  *mailbox.Mailbox
	rejected atomic.Uint64
	running  sync.WaitGroup
}

// NewClient runs a dialled socket until either side closes it.
func NewClient(socket Socket) transport.Client {
	c := &client{
		guard: newGuard(socket, IdleTimeout, writeTimeout),
		in:    mailbox.New(ReceiveQueue),
		out:   mailbox.New(sendQueue),
	}
	c.running.Go(c.readAll)
	c.running.Go(c.writeAll)
	return c
}

func (c *client) readAll() {
	err := c.guard.readAll(func(message []byte) {
		if len(message) > transport.MaxDatagram {
			c.rejected.Add(1)
			return
		}
		c.in.Put(message)
	})
	if errors.Is(err, transport.ErrTooLarge) {
		c.rejected.Add(1)
	}
	c.out.Close(err)
	c.in.Close(err)
}

func (c *client) writeAll() {
	defer c.guard.hangUp()
	for {
		datagram, err := c.out.Get(context.Background())
		if err != nil || !c.guard.send(datagram.Data) {
			return
		}
	}
}

func (c *client) Send(datagram []byte) error {
	if len(datagram) > transport.MaxDatagram {
		return transport.ErrTooLarge
	}
	if err := c.out.Err(); err != nil {
		return err
	}
	c.out.Put(datagram)
	return nil
}

func (c *client) Receive(ctx context.Context) (transport.Datagram, error) { return c.in.Get(ctx) }

func (c *client) Close() error {
	deadline := time.AfterFunc(closeTimeout, c.guard.timeOut)
	defer deadline.Stop()
	c.in.Close(transport.ErrClosed)
	c.out.Close(transport.ErrClosed)
	c.running.Wait()
	return nil
}

func (c *client) Stats() transport.ClientStats {
	return transport.ClientStats{Rejected: c.rejected.Load(), DroppedIn: c.in.Dropped(), DroppedOut: c.out.Dropped()}
}
