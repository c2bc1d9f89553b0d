package server

import (
	"crypto/subtle"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
	"github.com/foretick/foretick/wire"
)

// player is someone admitted to the world. It outlives a dropped connection.
type player struct {
	sim.Member
	key  protocol.ResumeKey
	conn *Conn // nil while dropped

	joined  bool // the game's Join hook has run
	leaving bool // it will not be waited for
	dropped time.Duration

	// own holds the entities that it owns or drives.
	own []*track
	// viewer is the entity that it sees from, if any, and eye where that last was, if placed.
	viewer *track
	eye    dmath.Vec3
	placed bool
}

// greet answers a Hello.
func (c *Conn) greet(r *wire.Reader) error {
	var hello protocol.Hello
	if err := hello.Read(r); err != nil {
		return err
	}
	if hello.Session == 0 {
		return protocol.ErrForeign
	}
	s := c.server
	c.session = hello.Session
	p, refusal := s.admit(c, &hello)
	if p == nil {
		s.stats.Refusals++
		s.config.Logger.Info("join refused", "reason", refusal.Reason, "message", refusal.Message)
		c.end(refusal.Reason, refusal.Message)
		return nil
	}
	if p.conn != nil {
		p.conn.end(protocol.ReasonReplaced, "this player has connected from somewhere else")
	}
	c.player, p.conn = p, c
	c.link = link.New[receipt](s.rate.Period(), s.config.MaxMessage)

	welcome := protocol.Welcome{
		Player: p.ID, Resume: p.key, Rate: s.rate,
		Start: s.config.StartTick, Now: s.world.Tick(), AssetHash: s.game.AssetHash,
	}
	for _, a := range s.game.Assets {
		if hello.Assets != s.game.AssetHash {
			welcome.Assets = append(welcome.Assets, a.Data)
		}
	}
	var w wire.Writer // not the server's own, which would keep the size of the assets
	welcome.Write(&w)
	c.welcomeEnd = c.link.Write(w.Bytes())
	return nil
}

// admit finds or makes the player that a Hello asks for, or says why not.
func (s *Server) admit(c *Conn, hello *protocol.Hello) (*player, protocol.Goodbye) {
	refuse := func(reason, format string, args ...any) (*player, protocol.Goodbye) {
		return nil, protocol.Goodbye{Reason: reason, Message: fmt.Sprintf(format, args...)}
	}
	if hello.Version != protocol.Version {
		return refuse(protocol.ReasonVersion, "the client speaks protocol version %d and the server version %d: update the older one", hello.Version, protocol.Version)
	}
	if hello.Schema != s.game.Hash {
		return refuse(protocol.ReasonSchema, "the client's schema (%016x) is not that of this server's %q (%016x): build both from the same rules", hello.Schema, s.game.Name, s.game.Hash)
	}
	if p := s.find(func(p *player) bool { return subtle.ConstantTimeCompare(p.key[:], hello.Resume[:]) == 1 }); p != nil {
		return p, protocol.Goodbye{}
	}
	identity, err := s.config.Admit(Request{Link: c.out, Name: hello.Name, Token: hello.Token})
	if err != nil {
		return refuse(protocol.ReasonDenied, "%v", err)
	}
	p := s.find(func(p *player) bool { return p.Account != "" && p.Account == identity.Account })
	if limit := s.config.MaxPlayers; p == nil && limit > 0 && len(s.players) >= limit {
		return refuse(protocol.ReasonFull, "the server is full: its limit is %d players", limit)
	}
	var key protocol.ResumeKey
	if _, err := io.ReadFull(s.config.Entropy, key[:]); err != nil {
		return refuse(protocol.ReasonDenied, "the server could not make a key: %v", err)
	}
	if p == nil {
		s.lastPlayer++
		p = &player{}
		p.ID, p.Name, p.Account = s.lastPlayer, cleanName(identity.Name, s.lastPlayer), identity.Account
		s.players, s.byID[p.ID] = append(s.players, p), p
	}
	p.key = key
	return p, protocol.Goodbye{}
}

// find returns the first player that matches and is not on the way out.
func (s *Server) find(match func(*player) bool) *player {
	for _, p := range s.players {
		if !p.leaving && match(p) {
			return p
		}
	}
	return nil
}

// cleanName keeps the printable part of a name, within the protocol's limit.
func cleanName(name string, id sim.PlayerID) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, name)
	name = strings.TrimSpace(strings.ToValidUTF8(name[:min(len(name), protocol.MaxName)], ""))
	if name == "" {
		return fmt.Sprint("Player ", id)
	}
	return name
}

// play starts sending frames to a client that has loaded the game.
func (s *Server) play(c *Conn) {
	p, resumed := c.player, c.player.joined
	if s.playback != nil { // a spectator is not in the world
		c.playing = true
		protocol.WriteRoster(&s.writer, s.world.Roster()...)
		c.link.Write(s.writer.Bytes())
		return
	}
	if !resumed {
		p.joined, p.Joined = true, s.world.Tick()
		s.recorder.visit(record.Visit{Act: record.Joined, Player: p.Player})
		s.enrol(p)
	}
	c.playing = true
	if s.game.PrivateRoster {
		protocol.WriteRoster(&s.writer, p.Member)
	} else {
		protocol.WriteRoster(&s.writer, s.world.Roster()...)
	}
	c.link.Write(s.writer.Bytes())

	if resumed {
		s.stats.Resumes++
		s.config.Logger.Info("player resumed", "player", p.ID, "name", p.Name)
		for _, t := range p.own {
			t.inbox.reset()
		}
		return
	}
	s.stats.Joins++
	s.config.Logger.Info("player joined", "player", p.ID, "name", p.Name)
	s.callWith("Game.Join", s.game.Join, p)
}

// enrol puts a player's entry in the roster, and tells the clients.
func (s *Server) enrol(p *player) {
	s.world.Enrol(p.Member)
	if !s.game.PrivateRoster {
		protocol.WriteRoster(&s.writer, p.Member)
		s.post(0, s.writer.Bytes())
	}
}

// post queues a reliable message for a player, or for all if that is zero.
func (s *Server) post(to sim.PlayerID, message []byte) {
	if to != 0 {
		if p := s.byID[to]; p != nil && p.conn != nil && p.conn.playing {
			p.conn.link.Write(message)
		}
		return
	}
	for _, c := range s.conns {
		if c.playing && !c.closed {
			c.link.Write(message)
		}
	}
}

func (s *Server) callWith(name string, hook func(*sim.World, sim.Player), p *player) {
	if hook != nil {
		s.world.Call(name, func(w *sim.World) { hook(w, p.Player) })
	}
}

// servePlayers lets go of the players that are not coming back.
func (s *Server) servePlayers() {
	for i := len(s.players) - 1; i >= 0; i-- {
		if p := s.players[i]; p.conn == nil && (p.leaving || s.now-p.dropped > s.graceOf(p)) {
			s.leave(p)
		}
	}
}

// graceOf is short for a player that never joined: it only has to outlast a
// reconnection, since the token that admitted it is spent.
func (s *Server) graceOf(p *player) time.Duration {
	if !p.joined {
		return min(s.config.Grace, s.config.Timeout)
	}
	return s.config.Grace
}

func (s *Server) leave(p *player) {
	s.players = slices.DeleteFunc(s.players, func(other *player) bool { return other == p })
	delete(s.byID, p.ID)
	if p.joined {
		s.config.Logger.Info("player left", "player", p.ID, "name", p.Name)
		s.dismiss(p)
	}
}

// dismiss takes a player out of the world.
func (s *Server) dismiss(p *player) {
	s.recorder.visit(record.Visit{Act: record.Left, Player: sim.Player{ID: p.ID}})
	s.callWith("Game.Leave", s.game.Leave, p)
	s.world.Disown(p.ID)
	p.Gone, p.Left = true, s.world.Tick()
	s.enrol(p)
}

// Kick disconnects a player, who leaves on the next tick and cannot resume.
func (s *Server) Kick(id foretick.PlayerID, message string) {
	if p := s.byID[id]; p != nil {
		p.leaving = true
		if p.conn != nil {
			p.conn.end(protocol.ReasonKicked, message)
		}
	}
}
