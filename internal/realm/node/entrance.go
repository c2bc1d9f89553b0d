package node

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/server"
)

// EntranceName is the name of the endpoint at which clients log in. Those of runs start with it.
const EntranceName = "_"

// entrance is a server with no world to speak of, which sends each client on to its own.
type entrance struct {
	mailbox
	node   *Node
	server *server.Server
	closed bool
}

func newEntrance(n *Node) (*entrance, error) {
	e := &entrance{node: n}
	e.driver = n.driver
	first := n.ledger.Config.Types[0].Game
	game := &foretick.Game{Name: first.Name, TickRate: first.TickRate, Declares: first.Declares, Interest: first.Interest, PrivateRoster: first.PrivateRoster}
	config := server.Config{Admission: e.admit, Timeout: n.config.Server.Timeout, Entropy: n.config.Server.Entropy, Logger: n.log}
	var err error
	e.server, err = server.New(game, config, n.driver.Now())
	return e, err
}

func (e *entrance) Name() string           { return EntranceName }
func (e *entrance) Server() *server.Server { return e.server }

func (e *entrance) Update(now time.Duration) (next time.Duration, done bool) {
	e.serve()
	catchUp(e.server, now)
	_ = e.server.Update(now) // it has no rules to fail
	if e.server.Stats().Connections == 0 {
		return now + doze, e.closed
	}
	return e.server.Next(), e.closed
}

func (e *entrance) close() {
	e.closed = true
	_ = e.server.Close("the server is shutting down") // it has no rules to fail
}

func (e *entrance) admit(a *server.Admission) {
	n := e.node
	e.do(func(ctx context.Context) func() {
		route, pass, err := n.enter(ctx, a.Request)
		return func() {
			if err != nil {
				n.Counts.Refusals.Add(1)
				a.Refuse(err)
				return
			}
			n.Counts.Logins.Add(1)
			redirect := n.routeOf(route)
			redirect.Pass = pass
			for _, peer := range n.Peers() {
				if !n.config.Alone {
					redirect.Entrances = append(redirect.Entrances, peer.URL)
				}
			}
			a.Redirect(redirect)
		}
	})
}

// enter finds the way for a client that logs in, or that comes back with a pass.
func (n *Node) enter(ctx context.Context, r server.Request) (route ledger.Route, pass string, err error) {
	var panicked error
	defer func() {
		if panicked != nil {
			n.log.Error("a login failed", "error", panicked)
			err = errors.New("the login failed because of an error in the game")
		}
	}()
	defer recoverInto(&panicked)
	if r.Ticket != "" {
		pass = r.Ticket
		route, err = n.ledger.Return(ctx, pass)
	} else {
		login, refusal := n.config.Identify(ctx, r)
		if refusal != nil {
			return route, "", refusal
		}
		login.World, login.Name = r.World, printable(login.Name)
		route, pass, err = n.ledger.Enter(ctx, login)
	}
	if err == nil {
		return route, pass, nil
	}
	if _, refusal := errors.AsType[*ledger.Refusal](err); !refusal {
		n.log.Error("a login failed", "error", err)
	}
	return route, "", refusalOf(err)
}

// printable keeps what a server would keep of a name.
func printable(name string) string {
	name = strings.ToValidUTF8(name[:min(len(name), protocol.MaxName)], "")
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, name)
}

// GuestAccount returns the account of the guest who knows a secret.
func GuestAccount(secret string) string { return "guest-" + ledger.Hash(secret) }
