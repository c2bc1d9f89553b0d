package server

import (
	"cmp"
	"context"
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/session"
)

// Refusal is an error that tells a client why it may not join. Any other error gives
// the reason "denied".
type Refusal struct {
	// Reason is for the client's code: one of package client's, or a word of the game's
	// own of at most 32 bytes. Message is for the player, and is cut at 500 bytes.
	Reason, Message string
}

func (r *Refusal) Error() string { return r.Message }

// Admission is a request to join that waits for its answer. The world runs on meanwhile.
//
// Any goroutine may answer, and only the first answer counts. It takes effect in the
// next [Server.Update]. A client gives up after its Timeout, which is 10 s by default.
type Admission struct {
	Request
	// Confirm, if set before Accept, is called on the server's goroutine once the player
	// has a seat. It is the place to spend a token. Its error refuses the join.
	Confirm func() error

	pending *session.Admission
}

// Accept lets the client in, unless the server is full.
func (a *Admission) Accept(as Identity) {
	who := session.Identity{Name: as.Name, Account: as.Account, Claims: as.Claims, Payload: cmp.Or(as.Payload, a.Payload), Live: as.Live}
	if confirm := a.Confirm; confirm != nil {
		who.Confirm = func() error { return sessionError(confirm()) }
	}
	a.pending.Answer(who, nil)
}

// Refuse turns the client away, and shows it the error. See [Refusal].
func (a *Admission) Refuse(why error) { a.pending.Answer(session.Identity{}, refusalOf(why)) }

// Context ends when the answer has been taken, or the client has gone.
func (a *Admission) Context() context.Context { return a.pending.Context() }

// Loading is a player whose client is ready to play, and who waits for the game to fetch
// its data. The world runs on meanwhile, for up to the JoinTimeout.
//
// Any goroutine may answer, and only the first answer counts. It takes effect on the
// next tick.
type Loading struct {
	Player foretick.Player

	pending *session.Load
}

// Done has the game's Join hook run with the data in Player.Data. The data is recorded,
// so a playback fetches nothing.
//
// If it returns true, Join and later Leave will run, even if the client has gone. If
// it returns false neither will, and the game should let go of whatever it has claimed.
func (l *Loading) Done(data []byte) bool { return l.pending.Answer(string(data), nil) }

// Refuse turns the player away, and shows its client the error. See [Refusal].
func (l *Loading) Refuse(why error) { l.pending.Answer("", refusalOf(why)) }

// Context ends when the answer has been taken, or the player has gone for good.
func (l *Loading) Context() context.Context { return l.pending.Context() }

// refusalOf words a refusal as the sessions take it, even one that gives no error.
func refusalOf(why error) error { return sessionError(cmp.Or(why, error(&Refusal{}))) }

// sessionError passes the reason of a [Refusal] on to the sessions.
func sessionError(err error) error {
	if refusal := (*Refusal)(nil); errors.As(err, &refusal) {
		return &session.Refusal{Reason: refusal.Reason, Message: refusal.Message}
	}
	return err
}

// admit passes a Hello to whichever of Admission and Admit is set.
func (c Config) admit(pending *session.Admission) {
	hello := &pending.Hello
	a := &Admission{Request: Request{Link: pending.Link, Name: hello.Name, Token: hello.Token, Payload: hello.Payload}, pending: pending}
	a.World, a.Ticket, a.Guest, a.Spectate = hello.World, hello.Ticket, hello.Guest, hello.Spectate
	if c.Admission != nil {
		c.Admission(a)
	} else if identity, err := c.Admit(a.Request); err != nil {
		a.Refuse(err)
	} else {
		a.Accept(identity)
	}
}
