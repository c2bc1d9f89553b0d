package session

import (
	"crypto/subtle"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/replication"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Request is a client's wish to join.
type Request struct {
	Link        Link
	Name, Token string
}

// Identity is who a client is admitted as.
type Identity struct{ Name, Account string }

// greet answers a Hello.
func (c *Conn) greet(r *wire.Reader) error {
	var hello protocol.Hello
	if err := hello.Read(r); err != nil {
		return err
	}
	if hello.Session == 0 {
		return protocol.ErrForeign
	}
	t := c.table
	c.seal = hello.Session
	s, refusal := t.admit(c, &hello)
	if s == nil {
		t.Counts.Refusals++
		t.config.Logger.Info("join refused", "reason", refusal.Reason, "message", refusal.Message)
		c.end(refusal.Reason, refusal.Message)
		return nil
	}
	if s.conn != nil && s.conn != c {
		s.conn.end(protocol.ReasonReplaced, "this player has connected from somewhere else")
	}
	c.session, s.conn, s.state = s, c, loading
	c.client = replication.NewClient(c, t.world.Setup(), t.config.MaxMessage)
	c.welcome(&hello)
	return nil
}

func (c *Conn) welcome(hello *protocol.Hello) {
	t, setup := c.table, c.table.world.Setup()
	welcome := protocol.Welcome{
		Player: c.session.ID, Resume: c.session.key, Rate: setup.Rate,
		Start: setup.Start, Now: t.world.Tick(), AssetHash: t.game.AssetHash,
	}
	for _, a := range t.game.Assets {
		if hello.Assets != t.game.AssetHash {
			welcome.Assets = append(welcome.Assets, a.Data)
		}
	}
	var w wire.Writer // not the table's own, which would keep the size of the assets
	welcome.Write(&w)
	c.welcomeEnd = c.client.Link.Write(w.Bytes())
}

// admit finds the session that a Hello asks for, or makes a player of the connection's
// own, or says why not.
func (t *Table) admit(c *Conn, hello *protocol.Hello) (*session, protocol.Goodbye) {
	refuse := func(reason, format string, args ...any) (*session, protocol.Goodbye) {
		return nil, protocol.Goodbye{Reason: reason, Message: fmt.Sprintf(format, args...)}
	}
	if hello.Version != protocol.Version {
		return refuse(protocol.ReasonVersion, "the client speaks protocol version %d and the server version %d: update the older one", hello.Version, protocol.Version)
	}
	if hello.Schema != t.game.Hash {
		return refuse(protocol.ReasonSchema, "the client's schema (%016x) is not that of this server's %q (%016x): build both from the same rules", hello.Schema, t.game.Name, t.game.Hash)
	}
	if s := t.find(func(s *session) bool { return subtle.ConstantTimeCompare(s.key[:], hello.Resume[:]) == 1 }); s != nil {
		return s, protocol.Goodbye{}
	}
	identity, err := t.config.Admit(Request{Link: c.out, Name: hello.Name, Token: hello.Token})
	if err != nil {
		return refuse(protocol.ReasonDenied, "%v", err)
	}
	s := t.find(func(s *session) bool { return s.Account != "" && s.Account == identity.Account })
	if limit := t.config.MaxPlayers; s == nil && limit > 0 && len(t.sessions) >= limit {
		return refuse(protocol.ReasonFull, "the server is full: its limit is %d players", limit)
	}
	var key protocol.ResumeKey
	if _, err := io.ReadFull(t.config.Entropy, key[:]); err != nil {
		return refuse(protocol.ReasonDenied, "the server could not make a key: %v", err)
	}
	if s == nil {
		s = c.session
		t.LastPlayer++
		s.Player = sim.Player{ID: t.LastPlayer, Name: cleanName(identity.Name, t.LastPlayer), Account: identity.Account}
		t.sessions, t.byID[s.ID] = append(t.sessions, s), s
	}
	s.key = key
	return s, protocol.Goodbye{}
}

// find returns the first session that matches and is not leaving.
func (t *Table) find(match func(*session) bool) *session {
	for _, s := range t.sessions {
		if s.state != leaving && match(s) {
			return s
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
