package session

import (
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/replication"
	"github.com/foretick/foretick/internal/engine/tape"
	"github.com/foretick/foretick/wire"
)

// Link carries datagrams to one client. See the server's Link.
type Link interface {
	Send(datagram []byte)
	Close()
}

// Conn is one client's connection.
type Conn struct {
	// BytesIn, BytesOut and LateInputs are its share of the table's counts.
	BytesIn, BytesOut, LateInputs uint64

	table *Table
	out   Link
	// seal marks its datagrams, and is zero until its Hello has come.
	seal    protocol.Session
	session *session
	// admission is set from its Hello until the answer, and client from then on.
	admission *Admission
	client    *replication.Client
	// sendRate is what its Hello asked for.
	sendRate int
	// farewell is set while it drains.
	farewell *farewell
	claim    claim
	// projector is set while it is shown a match or a kill cam.
	projector *tape.Projector

	// redirect is set if the answer was to go elsewhere.
	redirect *protocol.Redirect
	download download

	inputs, messages allowance
	resync           resync

	// progressed is when it opened or last got on with the assets.
	progressed, heard time.Duration
	// ready means that the client has the assets.
	ready, closed bool
	// messagesEnd marks the last of the game's messages.
	messagesEnd link.Mark
}

// Accept takes a new connection, whose client has yet to ask to join.
func (t *Table) Accept(now time.Duration, out Link) *Conn {
	c := &Conn{table: t, out: out, progressed: now, heard: now}
	c.session = &session{state: admitting, conn: c}
	t.conns = append(t.conns, c)
	return c
}

// Closed closes a link, and returns a connection that ignores every call.
func Closed(out Link) *Conn {
	out.Close()
	return &Conn{closed: true}
}

// Client returns what has been sent over the connection, or nil if it is not admitted.
func (c *Conn) Client() *replication.Client { return c.client }

// Lost closes a connection whose transport has failed.
func (c *Conn) Lost() { c.drop(protocol.ReasonLost, "") }

// Receive takes a datagram that arrived at a time. One that makes no sense is
// dropped and counted.
func (c *Conn) Receive(at time.Duration, datagram []byte) {
	if c.closed {
		return
	}
	counts := &c.table.Counts
	counts.BytesIn += uint64(len(datagram))
	c.BytesIn += uint64(len(datagram))
	if err := c.receive(at, datagram); err != nil && !errors.Is(err, link.ErrDuplicate) {
		counts.BadDatagrams++
	}
}

func (c *Conn) receive(at time.Duration, datagram []byte) error {
	r, admitted := &c.table.reader, c.session.state != admitting
	t, err := c.seal.Open(r, datagram)
	switch {
	case err != nil && c.seal != 0:
		// A client repeats its Hello until it hears from the server.
		t, err = protocol.Session(0).Open(r, datagram)
		if t == protocol.TypeHello {
			if !admitted {
				c.heard = max(c.heard, at)
				c.answerAgain()
			}
			return err
		}
	case err != nil:
		return err
	case t == protocol.TypeHello && c.seal == 0:
		return c.greet(r)
	case t == protocol.TypeData && admitted:
		return c.readData(r, at)
	case t == protocol.TypeGoodbye && c.seal != 0:
		return c.readGoodbye(r)
	}
	return protocol.ErrForeign
}

func (c *Conn) readData(r *wire.Reader, at time.Duration) error {
	if c.messages.exhausted() {
		c.table.Counts.Throttled++ // unacknowledged, so its messages come again
		return nil
	}
	seq, err := c.client.Read(r, at)
	if err != nil {
		return err
	}
	c.heard = max(c.heard, at)
	if c.farewell != nil || c.readInputs(r, at) {
		c.client.Link.Accept(seq)
	}
	return r.Err()
}

// serve handles what the client has sent reliably, and ends the connection if it is too slow.
func (c *Conn) serve(v authority.Visitor) {
	if c.client != nil {
		c.earn()
		c.readMessages(v)
		c.serveResync()
	}
	t, now := c.table, c.table.clock.Now
	switch {
	case c.closed:
	case c.farewell != nil:
		c.serveFarewell()
	case now-c.heard > t.config.Timeout:
		t.Counts.Timeouts++
		c.end(protocol.ReasonTimeout, fmt.Sprintf("the server heard nothing for %v", t.config.Timeout))
	case c.session.state != playing && now-c.progressed > t.config.JoinTimeout:
		t.Counts.Timeouts++
		c.end(protocol.ReasonTimeout, fmt.Sprintf("joining was stalled for %v", t.config.JoinTimeout))
	case c.ready && c.client.Link.Queued() > t.config.MaxQueued:
		t.Counts.Overflows++
		c.end(protocol.ReasonTimeout, "the connection is too slow for what the server has to send")
	}
}

func (c *Conn) readMessages(v authority.Visitor) {
	// What a client sends while its player is being loaded waits until the player has joined.
	for !c.closed && c.farewell == nil && (!c.ready || c.session.load == nil) {
		message, err := c.client.Link.NextMessage()
		if message == nil && err == nil {
			return
		}
		c.messages.spent++
		if err == nil {
			err = c.handle(message, v)
		}
		if err != nil {
			c.table.Counts.BadMessages++
			c.end(protocol.ReasonProtocol, "the client sent a bad message: "+err.Error())
		}
	}
}

func (c *Conn) handle(message []byte, v authority.Visitor) error {
	t, s, r := c.table, c.session, &c.table.reader
	r.Reset(message)
	switch subject := protocol.Subject(r.Uint()); {
	case subject == protocol.SubjectReady && !c.ready:
		t.ready(s, v)
	case subject == protocol.SubjectFetch && !c.ready:
		return c.readFetch(r)
	case subject == protocol.SubjectProgress && !c.ready:
		c.progressed = t.clock.Now
	case subject == protocol.SubjectTravelFailed && s.state == playing:
		return c.readTravelFailed(r)
	case subject == protocol.SubjectResync && s.state == playing:
		c.resync.wanted = true
	case subject == protocol.SubjectExplain && s.state == playing:
		c.client.Explains = r.Bool() && !s.spectator // which predicts nothing
		delete(t.explainers, s.ID)
		if c.client.Explains {
			t.explainers[s.ID] = true
		}
	case subject == protocol.SubjectCamera && s.state == playing && s.spectator:
		return c.readCamera(r)
	case subject == protocol.SubjectSkip && s.state == playing && !s.spectator:
		return c.readSkip(r)
	case subject == protocol.SubjectGame && s.state == playing && !s.spectator:
		m, value, err := protocol.ReadGameMessage(r, t.game)
		if err != nil {
			return err
		}
		if err := m.FromClient(); err != nil {
			return err
		}
		if !t.Ignoring {
			v.Deliver(s.ID, m, value)
		}
	default:
		return errors.New("it is of an unknown kind, or out of turn")
	}
	return nil
}

// Send seals the datagram in w and sends it.
func (c *Conn) Send(w *wire.Writer) {
	t := c.table
	t.sealed = c.seal.Seal(t.sealed[:0], w)
	t.Counts.BytesOut += uint64(len(t.sealed))
	c.BytesOut += uint64(len(t.sealed))
	c.out.Send(t.sealed)
}

// end tells the client why, and closes the connection.
func (c *Conn) end(reason, message string) {
	if !c.closed && c.seal != 0 {
		w, goodbye := &c.table.writer, protocol.Goodbye{Reason: reason, Message: message}
		goodbye.Write(w)
		for range protocol.Farewells {
			c.Send(w)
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
	if c.admission != nil {
		c.admission.take(true)
		c.admission = nil
	}
	if c.client != nil && c.farewell == nil {
		c.detach(reason, message)
	}
}

// detach takes the connection from its session, whose grace begins unless it is leaving.
func (c *Conn) detach(reason, message string) {
	t, s := c.table, c.session
	if s.state != leaving {
		s.state, s.dropped = grace, t.clock.Now
	}
	s.conn = nil
	c.stopProjector()
	delete(t.explainers, s.ID)
	t.config.Logger.Info("connection ended", "player", s.ID, "reason", reason, "message", message)
}
