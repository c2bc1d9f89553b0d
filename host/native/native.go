// Package native connects a client in a Go program to a real server.
//
// [Dial] takes the URL that the server prints. From then on the game's own loop
// calls [Conn.Update] for each frame, in place of the client's Update. Nothing
// touches the client between those calls, so it needs no lock.
//
// When the connection drops, a Conn dials again by itself, on any transport that it
// may use, and the client gets its player back.
package native

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/transport"
)

// Transport is a way to reach a server.
type Transport string

// The transports, under the names that a server and a page report.
const (
	UDP          Transport = "udp"
	WebSocket    Transport = "websocket"
	WebTransport Transport = "webtransport"
)

// Config sets up a connection. A field left at zero takes the default in brackets.
type Config struct {
	// World names the one to join [the URL's ?world=, or else the server's first].
	World string
	// Transports are tried in order, for 3 s each but the last [UDP, WebSocket].
	Transports []Transport
	// Grace is how long to try to resume [30 s, as on the server]. A negative one
	// is none.
	Grace time.Duration
	// TLS is for a server whose certificate the system does not trust.
	TLS *tls.Config
	// Conditions make the network worse than it is [no worse].
	Conditions Conditions
}

// retryPause is the time between two attempts to resume.
const retryPause = 250 * time.Millisecond

// Conn drives a client with the real clock and a socket. Like the client, it belongs
// to one goroutine.
type Conn struct {
	client     *client.Client
	dialer     dialer
	grace      time.Duration
	conditions Conditions
	epoch      time.Time
	// poll is a context that has ended, with which Receive never waits.
	poll context.Context

	socket socket // the zero value while there is none
	err    error

	// dropped is why it is resuming, until the client plays again or giveUp comes.
	dropped *client.Disconnect
	giveUp  time.Time
	// redialled yields a new socket, or none if the time ran out. It is nil unless
	// a goroutine is dialling.
	redialled  chan socket
	stopRedial context.CancelFunc
}

// socket is an open connection of some transport.
type socket struct {
	transport.Client
	kind Transport
}

// Dial reaches the server at a URL such as "https://play.example.com", and has the
// client ask to join. The server's answer comes through [Conn.Update]. Only the
// dialling is bound to ctx.
func Dial(ctx context.Context, url string, c *client.Client, config Config) (*Conn, error) {
	if err := config.Conditions.check(); err != nil {
		return nil, err
	}
	d, err := newDialer(url, config)
	if err != nil {
		return nil, err
	}
	s, err := d.dial(ctx)
	if err != nil {
		return nil, err
	}
	poll, cancel := context.WithCancel(context.Background())
	cancel()
	conn := &Conn{client: c, dialer: d, grace: cmp.Or(config.Grace, 30*time.Second), epoch: time.Now(), poll: poll}
	conn.conditions = config.Conditions
	conn.connect(s)
	return conn, nil
}

func (c *Conn) connect(s socket) {
	s.Client = c.conditions.apply(s.Client)
	c.socket = s
	c.client.Connect(time.Since(c.epoch), func(datagram []byte) {
		_ = s.Send(datagram) // Receive reports a socket that has failed
	})
}

// Update hands the client what has arrived, and updates it. It never waits. An
// error is final: a [*client.Disconnect] that could not be resumed from, or a fault
// in the rules.
func (c *Conn) Update() error {
	if c.err != nil || c.redialled != nil && !c.takeRedialled() {
		return c.err
	}
	c.receive()
	err := c.client.Update(time.Since(c.epoch))
	if disconnect, ok := errors.AsType[*client.Disconnect](err); ok && disconnect.Resumable() && c.grace > 0 {
		c.resume(disconnect)
		return nil
	}
	if err != nil || c.client.Status() == client.Synchronised {
		c.dropped = nil
	}
	c.err = err
	return err
}

func (c *Conn) receive() {
	for {
		datagram, err := c.socket.Receive(c.poll)
		if err != nil {
			if !errors.Is(err, context.Canceled) {
				c.client.Lost(err)
			}
			return
		}
		c.client.Receive(datagram.At.Sub(c.epoch), datagram.Data)
	}
}

// resume starts to dial again in the background.
func (c *Conn) resume(cause *client.Disconnect) {
	pause := retryPause
	if c.dropped == nil {
		c.dropped, c.giveUp, pause = cause, time.Now().Add(c.grace), 0
	}
	ctx, cancel := context.WithDeadline(context.Background(), c.giveUp)
	old, result := c.socket, make(chan socket, 1)
	c.socket, c.redialled, c.stopRedial = socket{}, result, cancel
	go func() {
		defer cancel()
		_ = old.Close() // it has failed already
		result <- c.dialer.persist(ctx, pause)
	}()
}

// takeRedialled reports whether there is a socket again.
func (c *Conn) takeRedialled() bool {
	select {
	case s := <-c.redialled:
		c.redialled = nil
		if s.Client == nil {
			c.err, c.dropped = c.dropped, nil
			return false
		}
		c.connect(s)
		return true
	default:
		return false
	}
}

// Next returns the latest time for the next call of Update, for a loop that has no
// frame rate of its own.
func (c *Conn) Next() time.Time {
	if c.socket.Client == nil {
		return time.Now().Add(retryPause / 10)
	}
	return c.epoch.Add(c.client.Next())
}

// Transport returns the one in use, or nothing between two connections.
func (c *Conn) Transport() Transport { return c.socket.kind }

// Resuming returns why the connection dropped, until the client plays again. It is
// otherwise nil.
func (c *Conn) Resuming() *client.Disconnect { return c.dropped }

// Close leaves the game for good, and frees the socket. It is needed after an
// error too.
func (c *Conn) Close() error {
	c.client.Close()
	if c.redialled != nil {
		c.stopRedial()
		c.socket, c.redialled = <-c.redialled, nil
	}
	if c.err == nil {
		c.err = &client.Disconnect{Reason: client.ReasonLeft, Message: "the client was closed"}
	}
	s := c.socket
	c.socket, c.dropped = socket{}, nil
	if s.Client == nil {
		return nil
	}
	return s.Close()
}
