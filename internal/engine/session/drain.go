package session

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
)

// drainLimit is the longest that a goodbye waits for the game's last messages to arrive.
const drainLimit = 2 * time.Second

// farewell is a goodbye that is being held back.
type farewell struct {
	protocol.Goodbye
	deadline time.Duration
}

// drain ends a connection once its client has the game's messages that were sent to it.
// Meanwhile it belongs to no player, and carries nothing else.
func (c *Conn) drain(reason, message string) {
	switch {
	case c.closed || c.farewell != nil:
	case c.delivered():
		c.end(reason, message)
	default:
		c.detach(reason, message)
		c.client.Stop()
		c.farewell = &farewell{protocol.Goodbye{Reason: reason, Message: message}, c.table.clock.Now + drainLimit}
	}
}

func (c *Conn) delivered() bool { return c.client == nil || c.client.Link.Before(c.messagesEnd) == 0 }

// serveFarewell says the goodbye when its time has come.
func (c *Conn) serveFarewell() {
	if c.delivered() || c.table.clock.Now >= c.farewell.deadline {
		c.end(c.farewell.Reason, c.farewell.Message)
	}
}

// DrainAll ends every connection once its client has the game's last messages.
func (t *Table) DrainAll(reason, message string) {
	for _, c := range t.conns {
		c.drain(reason, message)
	}
}

// ServeDrains stands in for Visit after DrainAll.
func (t *Table) ServeDrains() {
	for _, c := range t.conns {
		if !c.closed {
			c.serveFarewell()
		}
	}
	t.forgetClosed()
}

// Draining reports whether some goodbye is being held back.
func (t *Table) Draining() bool {
	return slices.ContainsFunc(t.conns, func(c *Conn) bool { return !c.closed && c.farewell != nil })
}
