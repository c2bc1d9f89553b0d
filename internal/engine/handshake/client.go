package handshake

import (
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
)

// Client is the part of a client that package journey needs beyond the public API.
type Client interface {
	// Greet starts a new connection, and leaves the present one as it is.
	Greet(now time.Duration, r Request, send func([]byte)) *Conn
	// Use leaves the present connection, and joins over another.
	Use(now time.Duration, c *Conn, route protocol.Route)
	// Key returns the key that gets the present player back.
	Key() protocol.ResumeKey
	// NewKey makes up a resume key. Until the server has given the real one, it lets a
	// Hello on another transport carry on the join that the first began.
	NewKey() protocol.ResumeKey
	// Away leaves in such a way that the player can be got back for a few seconds.
	Away()

	// TakeTravel returns, once, where the server has told the client to go, or nil.
	TakeTravel() *protocol.Redirect
	// Depart, Stay and Arrive tell the game how a travel is going. Ahead is the connection
	// to the next world, or nil while that is being dialled.
	Depart(world string)
	SetAhead(ahead *Conn)
	Stay(world, reason string)
	Arrive(pause time.Duration)
}

// Request is what differs between one Hello of a client and the next.
type Request struct {
	Key           protocol.ResumeKey
	World, Ticket string
	// HTTP is [Config.HTTP].
	HTTP bool
}

// Access is embedded in a client under an unexported name, where it adds nothing to the
// public API.
type Access struct{ client Client }

// Grant returns the access to c.
func Grant(c Client) Access { return Access{c} }

func (a Access) traveller() Client { return a.client }

// Of returns a client as a [Client].
func Of(c interface{ traveller() Client }) Client { return c.traveller() }
