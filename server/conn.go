package server

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/session"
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
	_    [0]func() // as with any handle, only its pointers compare
	conn *session.Conn
}

// Accept takes a new connection, whose client has yet to ask to join.
func (s *Server) Accept(now time.Duration, out Link) *Conn {
	if s.err != nil {
		return &Conn{conn: session.Closed(out)}
	}
	return &Conn{conn: s.sessions.Accept(now, out)}
}

// Lost tells the server that the transport has failed. The player stays for the
// grace period.
func (c *Conn) Lost() { c.conn.Lost() }

// Receive takes a datagram that arrived at a time. One that makes no sense is
// dropped and counted.
func (c *Conn) Receive(at time.Duration, datagram []byte) { c.conn.Receive(at, datagram) }

// Kick disconnects a player, who leaves on the next tick and cannot resume. The client
// is told once it has the game's messages that were sent to it, or after 2 s.
func (s *Server) Kick(id foretick.PlayerID, message string) { s.sessions.Kick(id, message) }

// Disconnect is Kick with another reason than "kicked". See [Refusal].
func (s *Server) Disconnect(id foretick.PlayerID, reason, message string) {
	s.sessions.Disconnect(id, reason, message)
}

// IgnorePlayers stops or starts listening to what players do. While they are ignored
// their inputs are neutral and their messages are dropped. The world runs on, and they
// go on seeing it.
func (s *Server) IgnorePlayers(ignore bool) { s.sessions.Ignoring = ignore }
