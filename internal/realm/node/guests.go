package node

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/server"
)

const (
	// loadPatience is how long a client that is ready waits for its character.
	loadPatience = ledger.ClaimPatience + 5*time.Second
	// expectFor is how long a session is remembered whose client has not got the assets yet.
	expectFor = time.Hour
)

// stayStage is how far a character's stay in a world has got.
//
//	claiming ───▶ joining ───▶ present ───▶ left ───▶ releasing
//	   └───────── its player has gone ───────▲
type stayStage uint8

const (
	claiming  stayStage = iota
	joining             // Game.Join runs on the next tick
	present             // its player is in the world
	left                // the next cut releases it
	releasing           // a commit under way releases it
)

// stay is one claim of a character by this run. An account has one at a time.
type stay struct {
	ledger.Session
	stage  stayStage
	player foretick.PlayerID
	// loading waits for the claim, until deadline.
	loading  *server.Loading
	deadline time.Duration
	// next is a later join of the same account, which waits for this stay to end.
	next *stay

	held  *ledger.Held
	epoch int64
	// character is nil unless the rules keep one.
	character *local.Character
	// offered holds the ids of the letters that the rules have taken, or have yet to answer for.
	offered map[string]ledger.Letter
	trip    trip
}

// expected is a session that has been admitted, and not yet loaded.
type expected struct {
	ledger.Session
	since time.Duration
}

// guests is a world's sessions and stays.
type guests struct {
	expected  map[string]expected
	stays     []*stay // oldest first
	byAccount map[string]*stay
	byPlayer  map[foretick.PlayerID]*stay
}

func newGuests() guests {
	return guests{expected: map[string]expected{}, byAccount: map[string]*stay{}, byPlayer: map[foretick.PlayerID]*stay{}}
}

func (g *guests) inWorld() bool {
	return slices.ContainsFunc(g.stays, func(s *stay) bool { return s.stage == joining || s.stage == present })
}

// refusalOf words an error of the ledger for a client.
func refusalOf(err error) *server.Refusal {
	refusal, ok := errors.AsType[*ledger.Refusal](err)
	switch {
	case ok && refusal.Kind == ledger.Full:
		return &server.Refusal{Reason: protocol.ReasonFull, Message: refusal.Message}
	case ok && refusal.Kind != ledger.Busy:
		return &server.Refusal{Reason: protocol.ReasonDenied, Message: refusal.Message}
	case ok || errors.Is(err, ledger.ErrTicket):
		return unavailable(err.Error())
	case errors.Is(err, ledger.ErrUnreadable):
		return &server.Refusal{Reason: protocol.ReasonDenied, Message: "a record cannot be read, and has been left as it is"}
	}
	return unavailable("the realm cannot reach its store: try again soon")
}

// unavailable tells a client to ask an entrance again.
func unavailable(message string) *server.Refusal {
	return &server.Refusal{Reason: protocol.ReasonUnavailable, Message: message}
}

// complain logs an error that is not an answer of no.
func (w *World) complain(what string, err error, more ...any) {
	if _, refusal := errors.AsType[*ledger.Refusal](err); !refusal && !errors.Is(err, ledger.ErrTicket) {
		w.log.Error(what, append(more, "error", err)...)
	}
}

// admit lets in the holder of a ticket.
func (w *World) admit(a *server.Admission) {
	if a.Spectate {
		a.Refuse(errors.New("a world of a realm takes no spectators"))
		return
	}
	if a.Ticket == "" {
		a.Refuse(errors.New("a world of a realm is entered with a ticket from the entrance"))
		return
	}
	w.do(func(ctx context.Context) func() {
		session, err := w.node.ledger.Spend(ctx, w.tenure.Run, a.Ticket)
		return func() {
			switch {
			case err != nil:
				w.complain("cannot check a ticket", err)
				a.Refuse(refusalOf(err))
			case w.stage != playing:
				a.Refuse(unavailable("this world is ending"))
			default:
				w.expect(session)
				a.Confirm = func() error {
					w.lister.arrived = append(w.lister.arrived, session.Ticket)
					return nil
				}
				a.Accept(server.Identity{Name: session.Name, Account: session.Account, Claims: string(session.Claims), Payload: string(session.Payload)})
			}
		}
	})
}

// expect makes way for a session. If its character is here already, the server hands its player
// to the new client, and nothing is loaded.
func (w *World) expect(session ledger.Session) {
	g := &w.guests
	maps.DeleteFunc(g.expected, func(_ string, e expected) bool { return w.now-e.since > expectFor })
	g.expected[session.Account] = expected{session, w.now}
	for s := g.byAccount[session.Account]; s != nil; s = s.next {
		if s.Character == session.Character && (s.stage == joining || s.stage == present) {
			s.Session, s.trip = session, trip{}
		} else {
			w.server.Disconnect(s.player, protocol.ReasonReplaced, "this player has connected from somewhere else")
		}
	}
}

// load claims the character of a client that is ready.
func (w *World) load(l *server.Loading) {
	g, account := &w.guests, l.Player.Account
	e, ok := g.expected[account]
	if !ok || w.stage != playing {
		l.Refuse(unavailable("this world is ending"))
		return
	}
	delete(g.expected, account)
	s := &stay{Session: e.Session, player: l.Player.ID, loading: l, deadline: w.now + loadPatience}
	if earlier := g.byAccount[account]; earlier != nil {
		earlier.next = s
		return
	}
	w.claim(s)
}

func (w *World) claim(s *stay) {
	g, session := &w.guests, s.Session
	g.stays, g.byAccount[s.Account], g.byPlayer[s.player] = append(g.stays, s), s, s
	w.do(func(ctx context.Context) func() {
		held, err := w.node.ledger.Claim(ctx, w.tenure.Run, session)
		return func() {
			if err != nil {
				w.complain("cannot claim a character", err, "account", s.Account, "character", s.Character)
				s.loading.Refuse(refusalOf(err))
				w.forget(s)
				return
			}
			s.held, s.epoch, s.stage = held, held.Epoch(), left
			w.showDurable(s)
			arrival := local.Arrival{Character: s.Character, Point: held.Point(), From: local.Place(held.SavedIn()), Wall: w.driver.Wall(), Data: held.Data()}
			if w.stage == playing && s.loading.Done(arrival.Encode()) {
				s.stage = joining
			} else {
				s.loading.Refuse(unavailable("this world is ending"))
				w.saver.hurry = true
			}
		}
	})
}

// forget ends a stay that holds nothing any more.
func (w *World) forget(s *stay) {
	g := &w.guests
	g.stays = slices.DeleteFunc(g.stays, func(other *stay) bool { return other == s })
	delete(g.byAccount, s.Account)
	delete(g.byPlayer, s.player)
	if s.next != nil && w.stage == playing {
		w.claim(s.next)
	}
}

// saved runs at the end of each tick, while the entities that it removed still have their state.
func (w *World) saved() {
	world := w.server.World()
	for _, s := range w.guests.stays {
		if s.stage == joining {
			s.stage, s.character = present, w.rules.Characters[s.player]
			w.offer(s, s.held.Letters)
		}
		if s.stage != present {
			continue
		}
		if _, here := world.Player(s.player); !here {
			s.stage, w.saver.hurry = left, true
			delete(w.rules.Characters, s.player)
		}
		w.settle(s)
	}
}

// watchGuests gives up on what has taken too long, and looks for letters.
func (w *World) watchGuests() {
	for _, s := range w.guests.stays {
		for _, waiter := range [...]*stay{s, s.next} {
			if waiter != nil && waiter.stage == claiming && w.now > waiter.deadline {
				waiter.loading.Refuse(unavailable("the character is still being saved: try again soon"))
			}
		}
		if s.trip.stage == invited && w.now > s.trip.until {
			w.stay(s, "the way there took too long")
		}
	}
	if w.now >= w.lettersDue {
		w.lettersDue = w.now + lettersEvery
		w.fetchLetters(w.guests.stays)
	}
}
