package server

import (
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/session"
)

// Route is the way into another world, which may be on another server. Pages and package
// host/native follow it by themselves.
type Route struct {
	// URL is that server's, such as "https://eu2.example.com", or empty for this one. It holds
	// up to 200 bytes, and so do World and Name together.
	URL, World string
	// Name is what the client calls the world. The default is World.
	Name string
	// Ticket is what the client shows there in place of its token. It and Pass hold up
	// to 256 bytes.
	Ticket string

	// Pass is the ticket that the client shows at one of the Entrances, which are URLs, if
	// it loses that world. With neither, the client keeps those that it has. Entrances
	// past the 16th, or that do not fit a datagram, are left out.
	Pass      string
	Entrances []string
}

func (r Route) redirect() *protocol.Redirect {
	route := protocol.Route{URL: r.URL, World: r.World, Name: r.Name, Ticket: r.Ticket}
	return &protocol.Redirect{Route: route, Pass: r.Pass, Entrances: r.Entrances}
}

// Redirect sends the client to another world without letting it in. A route that is too
// long refuses the client.
func (a *Admission) Redirect(to Route) {
	redirect := to.redirect()
	if err := redirect.Check(); err != nil {
		a.Refuse(err)
		return
	}
	a.pending.Answer(session.Identity{}, (*session.Redirect)(redirect))
}

// ErrNotPlaying is returned for a player who has left, or whose client is not connected.
var ErrNotPlaying = errors.New("the player's client is not playing")

// Travel tells a player's client to move to another world. The client plays on while it
// connects there and loads the assets, and then leaves this world. If it cannot get in,
// it stays, and [Config.TravelFailed] is called. A second call replaces the first.
func (s *Server) Travel(id foretick.PlayerID, to Route) error {
	redirect := to.redirect()
	if err := redirect.Check(); err != nil {
		return err
	}
	if !s.sessions.Travel(id, redirect) {
		return ErrNotPlaying
	}
	return nil
}
