// Package handshake is a client's end of a connection, from its Hello until it has the
// assets and is ready to play. A client that travels has two at once.
package handshake

import (
	"fmt"
	"time"

	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

const (
	// helloEvery is how often an unanswered Hello is repeated.
	helloEvery = 100 * time.Millisecond
	// StreamShare is how many bytes of the reliable stream ride with the inputs.
	// The rest follows in at most streamBurst datagrams of its own, which keeps a
	// client within a server's usual limit on bytes.
	StreamShare = 300
	streamBurst = 2
	// streamRoom is what such a datagram has left after its headers.
	streamRoom = protocol.UpBits/8 - 24
)

// Receipt lists the newest input of each entity in one datagram.
type Receipt struct {
	Tick     sim.Tick
	Entities []sim.EntityID
}

// Traffic counts the bytes of all a client's connections.
type Traffic struct{ In, Out uint64 }

// Config sets up a [Conn].
type Config struct {
	Hello protocol.Hello
	// Game is the client's own, and Shelf holds the assets that it has loaded since.
	Game  *sim.Definition
	Shelf *Shelf
	// Timeout is how long the server, or a download, may be silent.
	Timeout time.Duration
	// HTTP means that the driver fetches the [Conn.Downloads].
	HTTP    bool
	Traffic *Traffic
	Send    func(datagram []byte)
}

// Conn is one connection to one world.
type Conn struct {
	// ReadStandIns takes datagrams of stand-ins, once the client plays.
	ReadStandIns func(*wire.Reader) error

	Link *link.Link[Receipt]
	// Writer holds the datagram being made.
	Writer wire.Writer
	// SentAt holds when each recent datagram left, by the low byte of its number.
	SentAt [256]time.Duration

	// Welcome or Redirect is the server's answer, once it has come. Ended is why the
	// connection is over, which it is after a redirect too.
	Welcome  *protocol.Welcome
	Redirect *protocol.Redirect
	Ended    *protocol.Goodbye
	// Heard means that the server has sent something, if only to say that it is deciding.
	Heard bool

	config Config
	period time.Duration
	// lastIn and lastOut are when the last datagram came and went.
	lastIn, lastOut time.Duration
	admitted        bool
	loading         loading

	reader   wire.Reader
	message  wire.Writer
	datagram []byte
}

// New starts a connection. The first call of [Conn.KeepAlive] sends the Hello.
func New(config Config, now time.Duration) *Conn {
	period := config.Game.Rate.Period()
	c := &Conn{Link: link.New[Receipt](period, protocol.MaxDownload), config: config, period: period, lastIn: now, lastOut: now - helloEvery}
	if err := config.Hello.Check(); err != nil {
		c.End(protocol.ReasonProtocol, err.Error())
	}
	return c
}

// Key returns the key with which another connection can take this one's player over.
func (c *Conn) Key() protocol.ResumeKey {
	if c.Welcome != nil {
		return c.Welcome.Resume
	}
	return c.config.Hello.Resume
}

// End ends the connection without a word to the server, unless it has ended already.
func (c *Conn) End(reason, message string) {
	if c.Ended == nil {
		c.Ended = &protocol.Goodbye{Reason: reason, Message: message}
	}
}

// Leave says goodbye, and ends the connection.
func (c *Conn) Leave(now time.Duration, reason, message string) {
	if c.Ended == nil || c.Redirect != nil {
		goodbye := protocol.Goodbye{Reason: reason}
		goodbye.Write(&c.Writer)
		for range protocol.Farewells {
			c.Transmit(now)
		}
	}
	c.End(reason, message)
}

// Read takes a datagram that arrived at a time. If that holds a frame, it calls readFrame,
// which may be nil before the client is ready. Acked is told of each datagram of the
// client's that has arrived.
func (c *Conn) Read(at time.Duration, datagram []byte, acked func(*Receipt), readFrame func(*wire.Reader, link.Header, time.Duration) error) error {
	c.config.Traffic.In += uint64(len(datagram))
	r := &c.reader
	t, err := c.config.Hello.Session.Open(r, datagram)
	if err != nil {
		return err
	}
	if t == protocol.TypeStandIns && c.ReadStandIns != nil {
		return c.ReadStandIns(r)
	}
	if t != protocol.TypeData {
		return c.readAnswer(t, r)
	}
	header, err := c.Link.Read(r, at, acked)
	if err != nil {
		return err
	}
	c.lastIn, c.Heard, c.admitted = max(c.lastIn, at), true, true
	if r.Bool() {
		if readFrame == nil {
			return protocol.ErrForeign
		}
		if err := readFrame(r, header, at); err != nil {
			return err
		}
	}
	c.Link.Accept(header.Seq)
	return r.Err()
}

// readAnswer reads a datagram that is not part of the link.
func (c *Conn) readAnswer(t protocol.Type, r *wire.Reader) error {
	switch {
	case t == protocol.TypeGoodbye:
		var goodbye protocol.Goodbye
		if err := goodbye.Read(r); err != nil {
			return err
		}
		c.End(goodbye.Reason, goodbye.Message)
	case t == protocol.TypeRedirect && !c.admitted:
		redirect := new(protocol.Redirect)
		if err := redirect.Read(r); err != nil {
			return err
		}
		c.Redirect = redirect
		c.End(protocol.ReasonRedirected, "the server has sent this client to another world: connect with host/native or from a page")
	case t != protocol.TypeWait:
		return protocol.ErrForeign
	}
	c.Heard = true // a Wait does not put the time-out off, or a stuck server would hold the client for ever
	return nil
}

// Receive is [Conn.Read] for a connection that nobody plays on yet.
func (c *Conn) Receive(at time.Duration, datagram []byte) error {
	if c.Ended != nil {
		return nil
	}
	err := c.Read(at, datagram, func(*Receipt) {}, nil)
	c.AcknowledgeIfOverdue(at)
	return err
}

// CheckTimeout ends the connection if the server has been silent for too long.
func (c *Conn) CheckTimeout(now time.Duration) {
	if now-c.lastIn > c.config.Timeout {
		c.End(protocol.ReasonTimeout, fmt.Sprintf("the server sent nothing for %v", c.config.Timeout))
	}
}

// KeepAlive repeats the Hello or sends a sign of life, if one is due. They are more
// frequent until the client plays.
func (c *Conn) KeepAlive(now time.Duration, playing bool) {
	switch silence := now - c.lastOut; {
	case c.Ended != nil:
	case !c.admitted:
		if silence >= helloEvery {
			c.sendHello(now)
		}
	case silence >= c.period*3/2 || !playing && silence >= c.period*3/4:
		c.Flush(now)
	}
}

// Flush sends a datagram without inputs, and what is due of the reliable stream.
func (c *Conn) Flush(now time.Duration) {
	c.sendBare(now, StreamShare)
	c.SendStream(now)
}

// AcknowledgeIfOverdue acknowledges a burst of datagrams without waiting for the next update.
func (c *Conn) AcknowledgeIfOverdue(now time.Duration) {
	if c.Ended == nil && c.Link.Overdue() {
		c.sendBare(now, StreamShare)
	}
}

func (c *Conn) sendHello(now time.Duration) {
	c.config.Hello.Write(&c.Writer)
	c.seal(now, 0)
}

// Begin starts a datagram with up to room bytes of the reliable stream.
func (c *Conn) Begin(now time.Duration, room int) *Receipt {
	protocol.Start(&c.Writer, protocol.TypeData)
	c.SentAt[uint8(c.Link.Next())] = now
	r := c.Link.Begin(&c.Writer, now, room)
	r.Entities = r.Entities[:0]
	return r
}

// Transmit sends the datagram in the Writer.
func (c *Conn) Transmit(now time.Duration) { c.seal(now, c.config.Hello.Session) }

func (c *Conn) seal(now time.Duration, session protocol.Session) {
	c.datagram = session.Seal(c.datagram[:0], &c.Writer)
	c.config.Traffic.Out += uint64(len(c.datagram))
	c.lastOut = now
	c.config.Send(c.datagram)
}

func (c *Conn) sendBare(now time.Duration, room int) {
	c.Begin(now, room)
	c.Writer.Bool(false)
	c.Transmit(now)
}

// SendStream sends what is due of the reliable stream, in datagrams of its own.
func (c *Conn) SendStream(now time.Duration) {
	for i := 0; i < streamBurst && c.Link.Backlog(now); i++ {
		c.sendBare(now, streamRoom)
	}
}
