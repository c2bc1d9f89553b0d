package protocol

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

const (
	// MinSendRate is the fewest frames a second that a client is sent.
	MinSendRate = 10
	// MaxSendInterval is the most ticks from one frame to the next. A state forwards the
	// inputs of two such intervals, which bridges a lost frame.
	MaxSendInterval = MaxForwarded / 2
)

// Schedule says on which ticks a client is sent a frame. The zero value is every tick.
type Schedule struct {
	// skipped counts the ticks between two frames. Phase spreads the clients over them.
	skipped, phase uint8
}

// NewSchedule returns a player's schedule. Of the send rates that are not zero, it takes
// the lowest. If that does not divide the tick rate, frames come a little more often.
func NewSchedule(rate sim.Rate, player sim.PlayerID, sendRates ...int) Schedule {
	interval := 1
	for _, sendRate := range sendRates {
		if sendRate > 0 {
			interval = max(interval, min(int(rate)/max(sendRate, MinSendRate), MaxSendInterval))
		}
	}
	return Every(sim.Ticks(interval), player)
}

// Every returns the schedule of a player who is sent a frame once in an interval.
func Every(interval sim.Ticks, player sim.PlayerID) Schedule {
	return Schedule{skipped: uint8(interval - 1), phase: uint8(player % sim.PlayerID(interval))}
}

// Interval returns the ticks from one frame to the next.
func (s Schedule) Interval() sim.Ticks { return sim.Ticks(s.skipped) + 1 }

// Due reports whether tick t has a frame.
func (s Schedule) Due(t sim.Tick) bool { return uint32(t)%uint32(s.Interval()) == uint32(s.phase) }

// Turn reports whether something that is due on each multiple of a period has come due
// since the last frame, given the count at this one.
func (s Schedule) Turn(count, period uint64) bool { return count%period <= uint64(s.skipped) }

func (s Schedule) write(w *wire.Writer) {
	w.Uint(uint64(s.skipped))
	w.Uint(uint64(s.phase))
}

func (s *Schedule) read(r *wire.Reader) {
	s.skipped = uint8(ReadUpTo(r, MaxSendInterval-1))
	s.phase = uint8(ReadUpTo(r, int(s.skipped)))
}
