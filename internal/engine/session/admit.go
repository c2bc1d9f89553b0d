package session

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/replication"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Admission is a Hello that waits for the game's answer.
type Admission struct {
	Link  Link
	Hello protocol.Hello
	promise[Identity]
}

// Identity is who a client is admitted as. The server's Identity describes the strings.
type Identity struct {
	Name, Account, Claims, Payload string
	Live                           bool
	// Confirm, if set, has the last word once there is a seat.
	Confirm func() error
}

// Refusal is an error that gives the reason of a goodbye.
type Refusal protocol.Goodbye

func (r *Refusal) Error() string { return r.Message }

func refuse(reason, format string, args ...any) error {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// refusal counts a join that is refused, and words it.
func (t *Table) refusal(err error) protocol.Goodbye {
	refusal := &Refusal{Message: err.Error()}
	errors.As(err, &refusal)
	goodbye := protocol.Goodbye{Reason: cmp.Or(refusal.Reason, protocol.ReasonDenied), Message: refusal.Message}
	t.Counts.Refusals++
	t.config.Logger.Info("join refused", "reason", goodbye.Reason, "message", goodbye.Message)
	return goodbye
}

func (c *Conn) refuse(err error) {
	goodbye := c.table.refusal(err)
	c.end(goodbye.Reason, goodbye.Message)
}

// greet takes a Hello.
func (c *Conn) greet(r *wire.Reader) error {
	var hello protocol.Hello
	if err := hello.Read(r); err != nil {
		return err
	}
	if hello.Session == 0 {
		return protocol.ErrForeign
	}
	t := c.table
	c.seal, c.sendRate = hello.Session, int(hello.SendRate)
	if err := t.compatible(&hello); err != nil {
		c.refuse(err)
		return nil
	}
	c.session.spectator = hello.Spectate
	find := t.find
	if hello.Spectate {
		find = t.findSpectator
	}
	if s := find(func(s *session) bool { return s.opensTo(&hello) }); s != nil {
		c.attach(s)
		return nil
	}
	c.session.first = firstHello{hello.Resume, hello.Token, hello.Ticket}
	if !c.inherit(&hello) {
		c.admission = &Admission{Link: c.out, Hello: hello}
		c.admission.init()
		t.config.Admit(c.admission)
	}
	t.admitting = append(t.admitting, c)
	c.finishAdmission()
	return nil
}

func (t *Table) compatible(hello *protocol.Hello) error {
	switch {
	case hello.Version != protocol.Version:
		return refuse(protocol.ReasonVersion, "the client speaks protocol version %d and the server version %d: update the older one", hello.Version, protocol.Version)
	case hello.Schema != t.game.Hash:
		return refuse(protocol.ReasonSchema, "the client's schema (%016x) is not that of this server's %q (%016x): build both from the same rules", hello.Schema, t.game.Name, t.game.Hash)
	case hello.Spectate && t.game.Spectators == nil:
		return refuse(protocol.ReasonDenied, "this server takes no spectators")
	}
	return nil
}

// firstHello identifies a client that has not yet been given its resume key. The client
// makes a key up, and so can try another transport without spending its token again.
type firstHello struct {
	key           protocol.ResumeKey
	token, ticket string
}

func (f firstHello) repeatedBy(hello *protocol.Hello) bool {
	spends := f.token != "" || f.ticket != ""
	return spends && f.key != protocol.ResumeKey{} && sameKey(f.key, hello.Resume) && f.token == hello.Token && f.ticket == hello.Ticket
}

func sameKey(a, b protocol.ResumeKey) bool { return subtle.ConstantTimeCompare(a[:], b[:]) == 1 }

// opensTo reports whether a Hello comes from the session's own client.
func (s *session) opensTo(hello *protocol.Hello) bool {
	return sameKey(s.key, hello.Resume) || s.first.repeatedBy(hello)
}

// inherit takes over the admission that the same client has begun on another connection.
func (c *Conn) inherit(hello *protocol.Hello) bool {
	for _, earlier := range c.table.admitting {
		if earlier.admission != nil && earlier.session.spectator == hello.Spectate && earlier.session.first.repeatedBy(hello) {
			c.admission, earlier.admission = earlier.admission, nil
			earlier.drop(protocol.ReasonReplaced, "")
			return true
		}
	}
	return false
}

// FinishAdmissions acts on the answers that have come since the last call.
func (t *Table) FinishAdmissions() {
	for _, c := range t.admitting {
		c.finishAdmission()
	}
	t.admitting = slices.DeleteFunc(t.admitting, func(c *Conn) bool { return c.admission == nil })
}

func (c *Conn) finishAdmission() {
	a := c.admission
	if a == nil || !a.take(false) {
		return
	}
	c.admission = nil
	if redirect, ok := errors.AsType[*Redirect](a.err); ok {
		c.redirect = (*protocol.Redirect)(redirect)
		c.answerAgain()
	} else if a.err != nil {
		c.refuse(a.err)
	} else if s, err := c.table.seat(c.session, a.value); err != nil {
		c.refuse(err)
	} else {
		c.attach(s)
	}
}

// seat makes a player of a session that is being admitted, or returns the session that
// has its account.
func (t *Table) seat(newcomer *session, who Identity) (*session, error) {
	if newcomer.spectator {
		return t.seatSpectator(newcomer, who)
	}
	s := t.find(func(s *session) bool { return s.Account != "" && s.Account == who.Account })
	if limit := t.config.MaxPlayers; s == nil && limit > 0 && len(t.sessions) >= limit {
		return nil, refuse(protocol.ReasonFull, "the server is full: its limit is %d players", limit)
	}
	key, err := t.confirm(who)
	if err != nil {
		return nil, err
	}
	if s == nil {
		t.LastPlayer++
		s = newcomer
		s.Player = sim.Player{ID: t.LastPlayer, Name: cleanName(who.Name, t.LastPlayer), Account: who.Account, Claims: who.Claims, Payload: who.Payload}
		t.sessions, t.byID[s.ID] = append(t.sessions, s), s
	}
	s.key, s.first = key, newcomer.first
	return s, nil
}

// confirm makes the resume key of a client that has a seat, and gives the game the last word.
func (t *Table) confirm(who Identity) (key protocol.ResumeKey, err error) {
	if _, err := io.ReadFull(t.config.Entropy, key[:]); err != nil {
		return key, fmt.Errorf("the server could not make a key: %w", err)
	}
	if who.Confirm != nil {
		err = who.Confirm()
	}
	return key, err
}

// attach makes this a session's connection, in place of any other.
func (c *Conn) attach(s *session) {
	if s.conn != nil && s.conn != c {
		s.conn.end(protocol.ReasonReplaced, "this player has connected from somewhere else")
	}
	c.table.failTravel(s, "the connection dropped") // a new connection knows nothing of the route
	c.session, s.conn, s.state = s, c, loading
	c.client = replication.NewClient(c, c.table.world.Setup(), c.table.config.MaxMessage)
	c.client.Schedule = protocol.NewSchedule(c.table.world.Setup().Rate, s.ID, c.table.config.SendRate, c.sendRate)
	c.welcome()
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
