package session

import (
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// awayGrace is how long a player is kept whose page has been unloaded. It may have been
// closed or be reloading, and cannot tell which.
const awayGrace = 5 * time.Second

// Redirect is the answer to an admission that sends the client to another world.
type Redirect protocol.Redirect

func (r *Redirect) Error() string { return "the client is sent to the world " + r.World }

// answerAgain answers a Hello that has not been admitted. A datagram may be lost, so the
// client repeats its Hello and each is answered.
func (c *Conn) answerAgain() {
	w := &c.table.writer
	if c.redirect == nil {
		protocol.Start(w, protocol.TypeWait)
	} else {
		protocol.Start(w, protocol.TypeRedirect)
		c.redirect.Write(w)
	}
	c.Send(w)
}

// readGoodbye takes a client's leave.
func (c *Conn) readGoodbye(r *wire.Reader) error {
	var goodbye protocol.Goodbye
	if err := goodbye.Read(r); err != nil {
		return err
	}
	s, t := c.session, c.table
	playing := c.client != nil && c.farewell == nil
	if playing && goodbye.Reason == protocol.ReasonAway {
		c.drop(protocol.ReasonAway, "")
		s.dropped -= max(t.graceOf(s)-awayGrace, 0)
		return nil
	}
	if playing {
		s.state = leaving
	}
	c.drop(protocol.ReasonLeft, "")
	return nil
}

// Travel tells a player's client to move to another world, and reports whether the
// player has a client to tell.
func (t *Table) Travel(id sim.PlayerID, to *protocol.Redirect) bool {
	protocol.StartMessage(&t.writer, protocol.SubjectTravel)
	to.Write(&t.writer)
	s := t.byID[id]
	ok := s.post(t.writer.Bytes())
	if ok {
		s.travelling = true
	}
	return ok
}

// readTravelFailed takes a client's word that it could not reach the world that it was sent to.
func (c *Conn) readTravelFailed(r *wire.Reader) error {
	reason := protocol.ReadTravelFailed(r)
	if r.Err() == nil {
		c.table.failTravel(c.session, reason)
	}
	return r.Err()
}

// failTravel tells the game that a player stays, if it was to travel.
func (t *Table) failTravel(s *session, reason string) {
	if s.travelling && t.config.TravelFailed != nil {
		s.travelling = false
		t.config.TravelFailed(s.ID, reason)
	}
}
