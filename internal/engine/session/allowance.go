package session

import (
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// What a client may have the server do on each tick. An honest one stays far below both.
const (
	// inputsPerTick counts blocks and the inputs in them. Each entity that the client
	// drives adds the most that a block holds.
	inputsPerTick   = 8
	messagesPerTick = 32
	// allowanceLasts is for how long an unused allowance adds up, for the bursts that
	// follow a stall.
	allowanceLasts = 2 * time.Second
)

// allowance bounds the work that one client causes. It counts what has been spent and not
// yet earned back. Past its limit, the client is not listened to.
type allowance struct{ spent, limit int }

// earn is called on each tick.
func (a *allowance) earn(perTick int, rate sim.Rate) {
	a.spent, a.limit = max(a.spent-perTick, 0), perTick*int(rate.Ticks(allowanceLasts))
}

func (a *allowance) exhausted() bool { return a.spent > a.limit }

// earn adds a tick's share to a connection's allowances.
func (c *Conn) earn() {
	rate, driven := c.table.world.Setup().Rate, 0
	if viewer := c.session.viewer; viewer != nil {
		driven = viewer.Driven()
	}
	c.inputs.earn(inputsPerTick+max(driven, 1)*(1+protocol.MaxInputs), rate)
	c.messages.earn(messagesPerTick, rate)
}

// resyncGap is the least time between two frames of whole states for one client. An
// honest client waits longer than that before it asks again.
const resyncGap = 500 * time.Millisecond

// resync is a client's request for whole states, which costs far more than deltas do.
type resync struct {
	wanted bool
	next   time.Duration // the earliest time for another
}

func (c *Conn) serveResync() {
	if now := c.table.clock.Now; c.resync.wanted && now >= c.resync.next {
		c.resync = resync{next: now + resyncGap}
		c.client.ForgetBaselines()
	}
}
