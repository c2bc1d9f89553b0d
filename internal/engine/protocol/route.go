package protocol

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick/wire"
)

// Limits on the parts of a [Redirect], in bytes.
const (
	MaxURL    = 200
	MaxWorld  = 200
	MaxTicket = 256

	maxEntrances = 16
)

// Route is the way into one world.
type Route struct {
	// URL is the server's, or empty for the one that sent the route.
	URL, World string
	// Name is what the game calls the world, where World is only an address.
	Name string
	// Ticket admits the client in place of a token.
	Ticket string
}

// WorldName returns what the game is told that the world is called.
func (r Route) WorldName() string { return cmp.Or(r.Name, r.World) }

// Redirect sends a client to a world. It answers a Hello, or tells a player to travel.
type Redirect struct {
	Route
	// Pass is a ticket for any of the Entrances, with which the client finds its world
	// again if it loses it. If they are empty, the client keeps those that it has.
	Pass      string
	Entrances []string
}

// Check reports a part that is too long.
func (d *Redirect) Check() error {
	switch {
	case len(d.URL) > MaxURL:
		return fmt.Errorf("the URL has %d bytes, and the limit is %d", len(d.URL), MaxURL)
	case len(d.World)+len(d.Name) > MaxWorld:
		return fmt.Errorf("the world's name has %d bytes, and the limit is %d", len(d.World)+len(d.Name), MaxWorld)
	case max(len(d.Ticket), len(d.Pass)) > MaxTicket:
		return fmt.Errorf("the ticket has %d bytes and the pass %d, and the limit is %d", len(d.Ticket), len(d.Pass), MaxTicket)
	}
	return nil
}

// Write adds the redirect to w, with as many of the entrances as a datagram has room for.
func (d *Redirect) Write(w *wire.Writer) {
	w.Text(d.URL)
	w.Text(d.World)
	w.Text(d.Name)
	w.Text(d.Ticket)
	w.Text(d.Pass)
	const overhead = 4 // bytes beside an entrance's text
	for _, url := range d.Entrances[:min(len(d.Entrances), maxEntrances)] {
		if len(url) <= MaxURL && w.Len()+8*(len(url)+overhead) <= MaxBits {
			w.Bool(true)
			w.Text(url)
		}
	}
	w.Bool(false)
}

func (d *Redirect) Read(r *wire.Reader) error {
	route := Route{URL: r.Text(MaxURL), World: r.Text(MaxWorld), Name: r.Text(MaxWorld), Ticket: r.Text(MaxTicket)}
	*d = Redirect{Route: route, Pass: r.Text(MaxTicket)}
	for r.Bool() && len(d.Entrances) < maxEntrances {
		d.Entrances = append(d.Entrances, r.Text(MaxURL))
	}
	return r.Err()
}

// WriteTravelFailed makes w the message that tells a server why its player has stayed.
func WriteTravelFailed(w *wire.Writer, reason string) {
	StartMessage(w, SubjectTravelFailed)
	w.Text(cutText(reason, maxMessage))
}

// ReadTravelFailed returns the reason.
func ReadTravelFailed(r *wire.Reader) string { return r.Text(maxMessage) }
