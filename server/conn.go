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
type Conn struct{ conn *session.Conn }

// Accept takes a new connection, whose client has yet to ask to join.
func (s *Server) Accept(now time.Duration, out Link) *Conn {
	if s.err != nil {
		return &Conn{session.Closed(out)}
	}
	return &Conn{s.sessions.Accept(now, out)}
}

// Lost tells the server that the transport has failed. The player stays for the
// grace period.
func (c *Conn) Lost() { c.conn.Lost() }

// Receive takes a datagram that arrived at a time. One that makes no sense is
// dropped and counted.
func (c *Conn) Receive(at time.Duration, datagram []byte) { c.conn.Receive(at, datagram) }

// Kick disconnects a player, who leaves on the next tick and cannot resume.
func (s *Server) Kick(id foretick.PlayerID, message string) { s.sessions.Kick(id, message) }
