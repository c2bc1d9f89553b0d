package journey

import (
	"fmt"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/protocol"
)

const (
	// patience is how long a step of dialling gets when there is nothing to fall back on.
	// A client with a pass has the other entrances, and waits only passPatience.
	patience     = 10 * time.Second
	passPatience = 3 * time.Second
)

// purpose is what a leg shows the server.
type purpose uint8

const (
	login    purpose = iota // the client's token
	enter                   // a route's ticket
	resume                  // the key of a player that the server may still hold
	comeBack                // the pass
)

// leg is one try at reaching one world, over one transport after another.
type leg struct {
	purpose   purpose
	route     protocol.Route
	key       protocol.ResumeKey
	redirects int

	transport int
	line      *Line
	// conn is nil until the line has opened, at openedAt.
	conn     *handshake.Conn
	openedAt time.Duration
	// failures says why each transport so far has failed. Refused means that trying again
	// will not help.
	failures string
	refused  bool
}

// heard reports whether the server has answered on a leg, which may be nil.
func (l *leg) heard() bool { return l != nil && l.conn != nil && l.conn.Heard }

// start dials a leg with the transport that last worked.
func (j *Journey) start(l *leg) {
	l.transport = j.transport
	j.dial(l)
}

func (j *Journey) dial(l *leg) {
	j.lines++
	line := &Line{
		Serial: j.lines, URL: l.route.URL, World: l.route.World, Transport: j.config.Transports[l.transport],
		NeedsToken: l.route.Ticket == "", AskWithin: patience,
	}
	if j.pass != "" {
		line.AskWithin = passPatience
	}
	line.OpenWithin = line.AskWithin
	if j.canFallBack(l) {
		line.OpenWithin = j.config.FallbackAfter
	}
	l.line, l.conn = line, nil
	j.network.Dial(line)
}

func (j *Journey) canFallBack(l *leg) bool { return l.transport+1 < len(j.config.Transports) }

// connect gets a leg as far as a connection on which the server answers. It returns why
// that cannot be done, or nil.
func (j *Journey) connect(l *leg) *client.Disconnect {
	line := l.line
	if line.send != nil && l.conn == nil {
		j.greet(l)
	}
	switch {
	case l.heard():
		j.transport = l.transport
		if l.transport == 0 {
			j.fallback = ""
		}
	case line.failure != nil && line.kind != TransportFailed:
		l.refused = line.kind == Refused
		return &client.Disconnect{Reason: client.ReasonUnreachable, Message: line.failure.Error()}
	case line.failure != nil:
		return j.fallBack(l, line.failure.Error())
	case l.conn != nil && j.canFallBack(l) && j.now-l.openedAt > j.config.FallbackAfter:
		// Some networks let a handshake through and then drop the datagrams.
		return j.fallBack(l, "it connected, but nothing arrived")
	}
	return nil
}

func (j *Journey) greet(l *leg) {
	j.opened = true
	request := handshake.Request{Key: l.key, World: l.route.World, Ticket: l.route.Ticket, HTTP: l.line.http}
	conn := j.traveller.Greet(j.now, request, l.line.send)
	l.conn, l.openedAt = conn, j.now
	if l == j.main {
		j.use(l)
	} else {
		l.line.receive = func(at time.Duration, datagram []byte) { _ = conn.Receive(at, datagram) } // a bad one is dropped
		j.traveller.SetAhead(conn)
	}
	conn.KeepAlive(j.now, false)
}

// use has the client join over a leg's connection.
func (j *Journey) use(l *leg) {
	l.line.receive = j.client.Receive
	j.traveller.Use(j.now, l.conn, l.route)
}

// fallBack moves a leg on to the next transport, or returns why none has worked.
func (j *Journey) fallBack(l *leg, why string) *client.Disconnect {
	name := l.line.Transport
	if l.failures == "" {
		l.failures = fmt.Sprintf("cannot connect over %s: %s", name, why)
	} else {
		l.failures += fmt.Sprintf("; nor over %s: %s", name, why)
	}
	if !j.canFallBack(l) {
		j.transport, j.fallback = 0, ""
		return &client.Disconnect{Reason: client.ReasonUnreachable, Message: l.failures}
	}
	j.network.Hangup(l.line.close())
	j.fallback = why
	l.transport++
	j.dial(l)
	return nil
}

// fetch hands the network the assets that a leg has found it lacks.
func (j *Journey) fetch(l *leg) {
	for _, d := range l.conn.Downloads() {
		j.network.Fetch(l.line, d)
	}
}

// hangUp closes a leg, which may be nil. A player that it holds is left to the server's grace,
// unless the client never played there.
func (j *Journey) hangUp(l *leg) {
	if l == nil || l.line.closed {
		return
	}
	if l.conn != nil && (l == j.ahead || l.conn.Redirect != nil) {
		l.conn.Leave(j.now, protocol.ReasonLeft, "")
	}
	j.network.Hangup(l.line.close())
}
