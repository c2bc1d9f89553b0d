package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/interest"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// state is where a session is in its life.
//
//	          admitted          joined
//	admitting ────────▶ loading ─────▶ playing
//	                     ▲   │            │
//	         a new Hello │   ▼ dropped    │ dropped
//	                     grace ◀──────────┘
//	                       │ waited too long
//	                       ▼
//	                    leaving ◀── from any state: said goodbye, or kicked
//
// A new Hello for a session that is loading or playing first drops its connection.
type state uint8

const (
	admitting state = iota // it has a connection, and is not yet a player
	loading                // its client is getting the assets, or the game its data
	playing                // its client is sent frames
	grace                  // it has no connection, and waits for its client to come back
	leaving                // it leaves the world on the next tick
)

func (s state) String() string {
	return [...]string{"admitting", "loading", "playing", "grace", "leaving"}[s]
}

// session is one player's stay on the server. It outlives a dropped connection.
type session struct {
	sim.Player
	state state
	key   protocol.ResumeKey
	first firstHello // until the client shows that it has the key
	conn  *Conn      // nil in grace and leaving
	// dropped is when its grace began.
	dropped time.Duration
	// load is set while the game fetches its data.
	load *Load
	// travelling means that its client has been told to travel, and has not said that it failed.
	travelling bool
	// viewer is nil until the player has joined the world.
	viewer *interest.Viewer
	// A spectator never joins the world. One that is live is shown it with no delay.
	spectator, live bool
}

// post queues a message behind the game's others if the player is playing, and reports
// whether it is.
func (s *session) post(message []byte) bool {
	if s == nil || s.state != playing {
		return false
	}
	s.conn.messagesEnd = s.conn.client.Link.WriteBulk(message)
	return true
}

func (s *session) joined() bool { return s.viewer != nil }

// play moves a session from loading to playing, and sends its client the roster.
func (t *Table) play(s *session) {
	if s.state != loading || !s.conn.ready {
		return
	}
	s.state = playing
	s.conn.client.Play(s.viewer)
	if self, ok := t.world.Member(s.ID); ok && t.game.PrivateRoster {
		protocol.WriteRoster(&t.writer, self)
	} else {
		protocol.WriteRoster(&t.writer, t.world.Roster()...)
	}
	s.conn.client.Link.Write(t.writer.Bytes())
}

// Enrolled tells the clients of a change to the roster. A player who is joining starts
// to play at once, so that it gets what the game's Join hook sends it.
func (t *Table) Enrolled(m sim.Member) {
	protocol.WriteRoster(&t.writer, m)
	for _, s := range t.sessions {
		if s.state == playing && (s.ID == m.ID || !t.game.PrivateRoster) {
			s.conn.client.Link.Write(t.writer.Bytes())
		}
	}
	if s := t.byID[m.ID]; s != nil {
		t.play(s)
	}
}

// Disconnect ends a player's connection once the game's messages have arrived. The
// player leaves at the start of a tick, and cannot resume.
func (t *Table) Disconnect(id sim.PlayerID, reason, message string) {
	if s := cmp.Or(t.byID[id], t.findSpectator(func(s *session) bool { return s.ID == id })); s != nil {
		s.state = leaving
		if s.conn != nil {
			s.conn.drain(reason, message)
		}
	}
}

// serveSessions lets in the players that have been loaded, and lets go of those that
// are not coming back.
func (t *Table) serveSessions(v authority.Visitor) {
	for _, s := range t.sessions {
		t.finishLoad(s, v, false)
	}
	for _, s := range slices.Backward(t.sessions) {
		if t.isGone(s) {
			t.leave(s, v)
		}
	}
	t.spectators = slices.DeleteFunc(t.spectators, t.isGone)
}

func (t *Table) isGone(s *session) bool {
	return s.state == leaving || s.state == grace && t.clock.Now-s.dropped > t.graceOf(s)
}

// graceOf is short for a player that never joined: it only has to outlast a
// reconnection, since the token that admitted it is spent.
func (t *Table) graceOf(s *session) time.Duration {
	if !s.joined() {
		return min(t.config.Grace, t.config.Timeout)
	}
	return t.config.Grace
}

// LeaveFirst lets go of the player with the lowest id, whose connection has ended.
func (t *Table) LeaveFirst(v authority.Visitor) { t.leave(t.sessions[0], v) }

func (t *Table) leave(s *session, v authority.Visitor) {
	t.sessions = slices.DeleteFunc(t.sessions, func(other *session) bool { return other == s })
	delete(t.byID, s.ID)
	t.finishLoad(s, v, true)
	if s.joined() {
		t.config.Logger.Info("player left", "player", s.ID, "name", s.Name)
		t.interest.Remove(s.viewer)
		v.Leave(s.ID)
	}
}

// AnyPlaying reports whether any client is being sent frames.
func (t *Table) AnyPlaying() bool {
	for _, c := range t.conns {
		if !c.closed && c.session != nil && c.session.state == playing {
			return true
		}
	}
	return false
}
