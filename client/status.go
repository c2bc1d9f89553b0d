package client

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Status is how far a client has got.
type Status uint8

const (
	// Disconnected is the status before Connect and after the connection's end.
	Disconnected Status = iota
	// Joining lasts until the server has admitted the client and sent the assets.
	Joining
	// Synchronising lasts until the client knows how far ahead to run.
	Synchronising
	// Synchronised is normal play.
	Synchronised
	// Reconciling is seen only by hooks and rules that run during a rollback.
	Reconciling
)

func (s Status) String() string {
	return [...]string{"disconnected", "joining", "synchronising", "synchronised", "reconciling", "unknown"}[min(s, Reconciling+1)]
}

// Status returns how far the client has got.
func (c *Client) Status() Status { return c.status }

// Reason says why a connection ended. Later versions may add more.
type Reason string

// The reasons.
const (
	ReasonVersion  Reason = protocol.ReasonVersion  // the server speaks another protocol
	ReasonSchema   Reason = protocol.ReasonSchema   // the server has other rules
	ReasonFull     Reason = protocol.ReasonFull     // the server is at its player limit
	ReasonDenied   Reason = protocol.ReasonDenied   // the token or guest was refused
	ReasonKicked   Reason = protocol.ReasonKicked   // the game removed the player
	ReasonReplaced Reason = protocol.ReasonReplaced // the player connected from elsewhere
	ReasonShutdown Reason = protocol.ReasonShutdown // the server stopped
	ReasonProtocol Reason = protocol.ReasonProtocol // one side sent nonsense
	ReasonTimeout  Reason = protocol.ReasonTimeout  // one side fell silent
	ReasonLeft     Reason = protocol.ReasonLeft     // the client was closed
	ReasonLost     Reason = protocol.ReasonLost     // the transport failed

	ReasonUnavailable Reason = protocol.ReasonUnavailable // the world cannot have the player at present
	ReasonRedirected  Reason = protocol.ReasonRedirected  // the player belongs in another world, and the driver cannot follow
	ReasonUnreachable Reason = "unreachable"              // no connection could be made
)

// Disconnect is the error that ends a connection. Its Message is for the player.
type Disconnect struct {
	Reason  Reason
	Message string
}

func (d *Disconnect) Error() string { return "disconnected (" + string(d.Reason) + "): " + d.Message }

// Resumable reports whether connecting again may get the player back.
func (d *Disconnect) Resumable() bool { return d.Reason == ReasonTimeout || d.Reason == ReasonLost }

// Stats describes the connection, and counts what the client has done over all
// its connections.
type Stats struct {
	// Predicted is the newest tick run, Verified the newest that the server has
	// described, and View the time at which other entities are drawn.
	Predicted, Verified foretick.Tick
	View                foretick.Time
	// Lead and InterpolationDelay are the ticks from Verified to the other two.
	Lead               foretick.Ticks
	InterpolationDelay float64

	RTT, Jitter time.Duration
	// LossUp and LossDown are from 0 to 1. CoverUp and CoverDown are the extra
	// ticks of lead and of interpolation delay that are spent on them.
	LossUp, LossDown   float64
	CoverUp, CoverDown foretick.Ticks

	// Ticks counts those predicted, and ReplayedTicks those run again.
	Ticks, ReplayedTicks uint64
	// Corrections counts verified ticks on which the player's own entities were not
	// as predicted. Rollbacks and SoftCorrections count how any entity was mended.
	Corrections, Rollbacks, SoftCorrections uint64
	// Resyncs counts the times that the client had to start afresh from the server's state.
	Resyncs uint64
	// DoubleTicks and Pauses count the ticks of lead gained and shed.
	DoubleTicks, Pauses uint64

	// Travels counts the moves to another world, and TravelPause is how long the last
	// left the player without control.
	Travels     uint64
	TravelPause time.Duration

	BytesIn, BytesOut uint64
	// BadDatagrams were damaged, too large or of another session. MissingBaselines
	// counts deltas that could not be decoded, and BadSpawns blocks that were skipped.
	BadDatagrams, MissingBaselines, BadSpawns uint64
	// Visible counts the entities that the server is sending, other than the player's own.
	Visible int
}

// Stats returns the present figures.
func (c *Client) Stats() Stats {
	s := c.stats
	s.BytesIn, s.BytesOut = c.traffic.In, c.traffic.Out
	if c.link == nil {
		return s
	}
	s.RTT, s.Jitter = c.link.RTT, c.link.Jitter
	s.LossUp, s.CoverUp = c.link.Out.Share(), sim.Ticks(c.link.Out.Cover())
	s.LossDown, s.CoverDown = c.link.In.Share(), sim.Ticks(c.link.In.Cover())
	if c.clock.started {
		s.Predicted, s.Verified, s.View = c.tick, c.frames.newest, c.clock.moment().view
		s.Lead, s.InterpolationDelay = s.Predicted.Sub(s.Verified), -s.View.Since(s.Verified)
	}
	for _, e := range c.entities {
		if e.confirmed() && !e.endedBy(c.frames.newest) && !c.owns(&e.latest().Header) {
			s.Visible++
		}
	}
	return s
}
