package node

import (
	"context"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/server"
)

const (
	// tripPatience is how long a client may take to fetch the next world's assets.
	tripPatience = 2 * time.Minute
	// tripRest is how long a player who was turned back cannot try again.
	tripRest = time.Second
)

// tripStage is how far a player has got with travelling. The client takes the last step, by
// leaving this world as it tells the next that it is ready.
type tripStage uint8

const (
	staying tripStage = iota
	placing           // a seat is being found
	invited           // the client has its ticket
)

type trip struct {
	stage tripStage
	to    realm.Place
	// until ends the wait for an invited client, or the rest of one that stayed.
	until time.Duration
}

func (g *guests) travelling() bool {
	return slices.ContainsFunc(g.stays, func(s *stay) bool { return s.stage == present && s.trip.stage != staying })
}

func (w *World) travel(to realm.Place, players []foretick.PlayerID) {
	var group []*stay
	var sessions []ledger.Session
	for _, id := range players {
		if s := w.guests.byPlayer[id]; s != nil && s.stage == present && s.trip.stage == staying && w.now >= s.trip.until {
			s.trip.stage = placing
			group, sessions = append(group, s), append(sessions, s.Session)
		}
	}
	if len(group) == 0 || w.stage != playing {
		return
	}
	w.do(func(ctx context.Context) func() {
		routes, err := w.node.ledger.Travel(ctx, w.tenure.Run, sessions, to)
		return func() {
			for i, s := range group {
				switch {
				case s.stage != present || s.trip.stage != placing:
				case err != nil:
					w.complain("cannot find a seat for a traveller", err)
					w.stay(s, refusalOf(err).Message)
				case routes[i].Run == w.tenure.Run:
					w.stay(s, "the player is in that world already")
				case w.server.Travel(s.player, w.node.routeOf(routes[i])) != nil:
					w.stay(s, "the player's connection is down")
				default:
					s.trip = trip{invited, realm.Place{Type: to.Type, Key: routes[i].Run.Key, Point: to.Point}, w.now + tripPatience}
				}
			}
		}
	})
}

// routeOf words a route for a client of this node.
func (n *Node) routeOf(r ledger.Route) server.Route {
	route := server.Route{World: NameOf(r.Run), Name: r.Run.World().String(), Ticket: r.Ticket}
	if r.Node != n.config.Name {
		route.URL = r.URL
	}
	return route
}

// travelFailed takes a client's word that it could not reach the next world.
func (w *World) travelFailed(player foretick.PlayerID, reason string) {
	if s := w.guests.byPlayer[player]; s != nil && s.trip.stage == invited {
		w.stay(s, reason)
	}
}

// stay ends a trip that has failed, and tells the rules.
func (w *World) stay(s *stay, reason string) {
	s.trip = trip{until: w.now + tripRest}
	w.node.Counts.Stays.Add(1)
	w.tell(local.Notice{Act: local.Travel, Player: s.player, Data: []byte(reason)})
}
