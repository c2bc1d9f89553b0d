package server

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
	"github.com/foretick/foretick/wire"
)

// Link carries datagrams to one client. Neither method may wait.
type Link interface {
	// Send must copy the datagram if it keeps it. It may lose it.
	Send(datagram []byte)
	// Close is the last call. What was sent before it should still leave.
	Close()
}

// Conn is one client's connection.
type Conn struct {
	server  *Server
	out     Link
	session protocol.Session
	link    *link.Link[receipt] // nil until the client is admitted
	player  *player

	opened, heard time.Duration
	playing       bool // the client has loaded the game, and is sent frames
	explains      bool // the client has asked for accounts
	closed        bool
	// welcomeEnd is the position in the stream at which the assets end.
	welcomeEnd int
	// slowest is the first-sent of the datagrams that came since the last frame.
	slowest struct {
		valid bool
		seq   uint16
		at    time.Duration
	}

	view view
	// unsettled holds the events that the client may not have yet.
	unsettled []streamMark
	stats     ConnStats
}

// streamMark says where in the reliable stream a tick's events end.
type streamMark struct {
	tick sim.Tick
	end  int
}

// Accept takes a new connection, whose client has yet to ask to join.
func (s *Server) Accept(now time.Duration, out Link) *Conn {
	c := &Conn{server: s, out: out, opened: now, heard: now}
	if s.err != nil {
		c.Lost()
		return c
	}
	s.conns = append(s.conns, c)
	return c
}

// Lost tells the server that the transport has failed. The player stays for the
// grace period.
func (c *Conn) Lost() { c.drop(protocol.ReasonLost, "") }

// Receive takes a datagram that arrived at a time. One that makes no sense is
// dropped and counted.
func (c *Conn) Receive(at time.Duration, datagram []byte) {
	if c.closed {
		return
	}
	s := c.server
	s.stats.BytesIn += uint64(len(datagram))
	c.stats.BytesIn += uint64(len(datagram))
	if err := c.receive(at, datagram); err != nil && !errors.Is(err, link.ErrDuplicate) {
		s.stats.BadDatagrams++
	}
}

func (c *Conn) receive(at time.Duration, datagram []byte) error {
	r := &c.server.reader
	t, err := c.session.Open(r, datagram)
	if err != nil && c.link != nil {
		// A client repeats its Hello until it hears from the server.
		if t, err = protocol.Session(0).Open(r, datagram); t != protocol.TypeHello {
			return protocol.ErrForeign
		}
		return err
	}
	switch {
	case err != nil:
		return err
	case c.link == nil && t == protocol.TypeHello:
		return c.greet(r)
	case c.link != nil && t == protocol.TypeData:
		return c.readData(r, at)
	case c.link != nil && t == protocol.TypeGoodbye:
		c.player.leaving = true
		c.drop(protocol.ReasonLeft, "")
		return nil
	}
	return protocol.ErrForeign
}

func (c *Conn) readData(r *wire.Reader, at time.Duration) error {
	header, err := c.link.Read(r, at, c.view.acknowledge)
	if err != nil {
		return err
	}
	c.heard = max(c.heard, at)
	if slowest := &c.slowest; !slowest.valid || int16(header.Seq-slowest.seq) < 0 {
		slowest.valid, slowest.seq, slowest.at = true, header.Seq, at
	}
	if c.readInputs(r, at) {
		c.link.Accept(header.Seq)
	}
	return r.Err()
}

// serveConns handles what clients have sent reliably, and drops those that are
// closed or too slow.
func (s *Server) serveConns() {
	for _, c := range s.conns {
		if !c.closed && c.link != nil {
			c.readMessages()
		}
		switch {
		case c.closed:
		case s.now-c.heard > s.config.Timeout:
			s.stats.Timeouts++
			c.end(protocol.ReasonTimeout, fmt.Sprintf("the server heard nothing for %v", s.config.Timeout))
		case !c.playing && s.now-c.opened > s.config.JoinTimeout:
			s.stats.Timeouts++
			c.end(protocol.ReasonTimeout, fmt.Sprintf("joining took more than %v", s.config.JoinTimeout))
		case c.link != nil && c.link.Queued()-max(c.welcomeEnd-c.link.Delivered(), 0) > s.config.MaxQueued:
			s.stats.Overflows++
			c.end(protocol.ReasonTimeout, "the connection is too slow for what the server has to send")
		}
	}
	s.conns = slices.DeleteFunc(s.conns, func(c *Conn) bool { return c.closed })
}

func (c *Conn) readMessages() {
	for !c.closed {
		message, err := c.link.NextMessage()
		if message == nil && err == nil {
			return
		}
		if err == nil {
			err = c.handle(message)
		}
		if err != nil {
			c.server.stats.BadMessages++
			c.end(protocol.ReasonProtocol, "the client sent a bad message: "+err.Error())
		}
	}
}

func (c *Conn) handle(message []byte) error {
	s, r := c.server, &c.server.reader
	r.Reset(message)
	switch subject := protocol.Subject(r.Uint()); {
	case subject == protocol.SubjectReady && !c.playing:
		s.play(c)
	case subject == protocol.SubjectResync && c.playing:
		c.view.doubted = true
	case subject == protocol.SubjectExplain && c.playing:
		c.explains = r.Bool()
	case subject == protocol.SubjectGame && c.playing:
		m, v, err := protocol.ReadGameMessage(r, s.game)
		if err != nil {
			return err
		}
		if m.Receive == nil {
			return fmt.Errorf("message %q has no Receive, so only the server may send it", m.Name)
		}
		if s.playback == nil { // a spectator changes nothing
			s.deliver(c.player.ID, m, v)
		}
	default:
		return errors.New("it is of an unknown kind, or out of turn")
	}
	return nil
}

func (s *Server) deliver(from sim.PlayerID, m *sim.Message, v sim.Value) {
	s.recorder.visit(record.Visit{Act: record.Sent, Player: sim.Player{ID: from}, Message: m, Value: v})
	s.world.Call("message "+m.Name, func(w *sim.World) { m.Receive(w, from, v) })
}

// send seals the datagram in w and sends it.
func (c *Conn) send(w *wire.Writer) {
	s := c.server
	s.scratch = c.session.Seal(s.scratch[:0], w)
	s.stats.BytesOut += uint64(len(s.scratch))
	c.stats.BytesOut += uint64(len(s.scratch))
	c.out.Send(s.scratch)
}

// end tells the client why, and closes the connection.
func (c *Conn) end(reason, message string) {
	if !c.closed && c.session != 0 {
		w, goodbye := &c.server.writer, protocol.Goodbye{Reason: reason, Message: message}
		goodbye.Write(w)
		for range protocol.Farewells {
			c.send(w)
		}
	}
	c.drop(reason, message)
}

// drop closes the connection without a word to the client.
func (c *Conn) drop(reason, message string) {
	if c.closed {
		return
	}
	c.closed = true
	c.out.Close()
	if p, s := c.player, c.server; p != nil {
		p.conn, p.dropped = nil, s.now
		s.config.Logger.Info("connection ended", "player", p.ID, "reason", reason, "message", message)
	}
}
