package server

import (
	"time"

	"github.com/foretick/foretick"
)

// Stats counts what a server has done since it started.
type Stats struct {
	Ticks uint64
	// Slips counts the times that the server fell too far behind to catch up.
	Slips uint64
	// Players includes those within their grace. Connections and Entities are
	// present figures too.
	Players, Connections, Entities int
	// Spectators is their present number, and TapeBytes the size of the past that is kept
	// for them and for kill cams.
	Spectators, TapeBytes int

	Joins, Resumes, Refusals, Timeouts uint64
	BytesIn, BytesOut                  uint64

	// BadDatagrams were damaged, too large or of another session.
	BadDatagrams uint64
	// FalseInputs were for another's entity, for a tick far from the present, or a
	// second and different input for one tick.
	FalseInputs uint64
	// BadMessages were too large, malformed or not allowed. Each ends its connection.
	BadMessages uint64
	// Overflows counts clients dropped for letting reliable data pile up.
	Overflows uint64
	// Throttled counts datagrams that were not read to their end, because their client
	// had sent far more inputs or messages than an honest one does.
	Throttled uint64
	// Misfits counts the values that rules put in a field too small for them. Text is
	// cut, and any other event or message is not sent. The first of each type is logged.
	Misfits uint64

	// Inputs counts those that ran on their tick, and InputWait sums the time from
	// their arrival until then.
	Inputs    uint64
	InputWait time.Duration
	// LateInputs counts ticks that an entity ran without its driver's real input.
	LateInputs uint64
	// Deferred counts updates that had to wait for room in a client's budget.
	Deferred uint64
	// Backoffs counts the times that a budget was cut because of a congested link.
	Backoffs uint64
	// Slowed counts updates left out because of their entity's distance or rank.
	Slowed uint64

	// Shedding is 0 while the server keeps up. At 1 to 3 it slows more and more of the
	// distant entities, and at 3 it also sends only every second frame.
	Shedding int
	// SheddingTicks counts the ticks run at any of those levels, and SkippedFrames the
	// frames not sent.
	SheddingTicks, SkippedFrames uint64
}

// Stats returns the counts so far.
func (s *Server) Stats() Stats {
	in, out := &s.sessions.Counts, &s.replication.Counts
	players, conns := s.sessions.Len()
	return Stats{
		Ticks: s.authority.Scene.Ticks, Slips: s.slips,
		Players: players, Connections: conns, Entities: len(s.world().Entities()),
		Spectators: s.sessions.CountSpectators(), TapeBytes: s.sessions.Tape.Size(),
		Joins: in.Joins, Resumes: in.Resumes, Refusals: in.Refusals, Timeouts: in.Timeouts,
		BytesIn: in.BytesIn, BytesOut: in.BytesOut,
		BadDatagrams: in.BadDatagrams, FalseInputs: in.FalseInputs, BadMessages: in.BadMessages, Overflows: in.Overflows,
		Throttled: in.Throttled, Misfits: s.misfits,
		Inputs: in.Inputs, InputWait: in.InputWait, LateInputs: in.LateInputs,
		Deferred: out.Deferred, Backoffs: out.Backoffs, Slowed: out.Slowed,
		Shedding: s.clock.Shedding, SheddingTicks: s.sheddingTicks, SkippedFrames: out.Skipped,
	}
}

// ConnStats describes one player's connection.
type ConnStats struct {
	RTT, Jitter time.Duration
	// LossUp and LossDown are from 0 to 1. CoverUp and CoverDown are the extra
	// ticks of lead, and frames of interpolation delay, that the client spends on them.
	LossUp, LossDown   float64
	CoverUp, CoverDown foretick.Ticks

	BytesIn, BytesOut uint64
	LateInputs        uint64
	// Visible counts the entities in the client's view, other than its own.
	Visible int
	// LeftOut counts those that it is not sent because a view holds at most 16,384.
	LeftOut int
	// Budget is the bytes a second that its entities may take at present.
	Budget int
	// SendInterval is the number of ticks from one of its frames to the next.
	SendInterval foretick.Ticks
}

// ConnStats describes a player's connection, if it has one.
func (s *Server) ConnStats(id foretick.PlayerID) (ConnStats, bool) {
	c := s.sessions.Conn(id)
	if c == nil {
		return ConnStats{}, false
	}
	sent := c.Client()
	meter := &sent.Link.Meter
	return ConnStats{
		RTT: meter.RTT, Jitter: meter.Jitter,
		LossUp: meter.In.Share(), CoverUp: foretick.Ticks(meter.In.Cover()),
		LossDown: meter.Out.Share(), CoverDown: foretick.Ticks(meter.Out.Cover()),
		BytesIn: c.BytesIn, BytesOut: c.BytesOut, LateInputs: c.LateInputs,
		Visible: sent.Visible(), LeftOut: sent.LeftOut(), Budget: sent.Budget(s.config.BytesPerSecond),
		SendInterval: sent.Schedule.Interval(),
	}, true
}
