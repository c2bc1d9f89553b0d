package native

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/foretick/foretick/transport"
)

// Conditions add delay and loss to a connection, inside the client's own process. They
// show on one machine how a game plays from far away.
type Conditions struct {
	// RTT is split evenly between the directions. Jitter moves each datagram's delay by
	// up to that much either way.
	RTT, Jitter time.Duration
	// Loss is a chance from 0 to 1, in each direction.
	Loss float64
}

func (c Conditions) check() error {
	if c.RTT < 0 || c.Jitter < 0 || !(c.Loss >= 0 && c.Loss <= 1) {
		return errors.New("the conditions need a round trip and a jitter that are not negative, and a loss from 0 to 1")
	}
	return nil
}

func (c Conditions) apply(socket transport.Client) transport.Client {
	if c == (Conditions{}) {
		return socket
	}
	return &conditioned{Client: socket, conditions: c}
}

// draw decides what becomes of one datagram.
func (c Conditions) draw() (delay time.Duration, lost bool) {
	return max(c.RTT/2-c.Jitter+rand.N(2*c.Jitter+1), 0), rand.Float64() < c.Loss
}

// conditioned is a socket under conditions. Its Receive only polls, as a Conn does.
type conditioned struct {
	transport.Client
	conditions Conditions

	// inbound holds what has come, by the time at which it is handed on.
	inbound []transport.Datagram
	// outbound counts the datagrams on timers, which take turns at the socket.
	outbound sync.WaitGroup
	turn     sync.Mutex
}

func (c *conditioned) Send(datagram []byte) error {
	delay, lost := c.conditions.draw()
	if lost {
		return nil
	}
	datagram = bytes.Clone(datagram)
	c.outbound.Add(1)
	time.AfterFunc(delay, func() {
		defer c.outbound.Done()
		c.turn.Lock()
		defer c.turn.Unlock()
		_ = c.Client.Send(datagram) // Receive reports a socket that has failed
	})
	return nil
}

func (c *conditioned) Receive(poll context.Context) (transport.Datagram, error) {
	d, err := c.Client.Receive(poll)
	for ; err == nil; d, err = c.Client.Receive(poll) {
		if delay, lost := c.conditions.draw(); !lost {
			d.At = d.At.Add(delay)
			i, _ := slices.BinarySearchFunc(c.inbound, d.At, func(other transport.Datagram, at time.Time) int { return other.At.Compare(at) })
			c.inbound = slices.Insert(c.inbound, i, d)
		}
	}
	switch {
	case len(c.inbound) == 0:
		return transport.Datagram{}, err
	case time.Until(c.inbound[0].At) > 0:
		return transport.Datagram{}, poll.Err() // a failure waits behind the server's last words
	}
	d, c.inbound = c.inbound[0], c.inbound[1:]
	return d, nil
}

// Close lets the delayed datagrams go first, since the goodbye is among them.
func (c *conditioned) Close() error {
	c.outbound.Wait()
	return c.Client.Close()
}
