package protocol

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// SummaryTicks is how far back a Summary looks.
const SummaryTicks = 254

// Summary is what the server saw of an entity's last ticks, for a client
// that explains its corrections. Its counts stop at SummaryTicks.
type Summary struct {
	// Watched counts the ticks up to this one that it covers. With none, the summary
	// is absent, which takes one bit.
	Watched sim.Ticks
	// Unmoved and Unaware count those since [sim.Watch] last said Moved and Looked.
	Unmoved, Unaware sim.Ticks
	// Inputs sums the checksums of the inputs that it has run with. The difference
	// between two summaries covers the ticks between them, however many frames were lost.
	Inputs uint32
}

// Add extends the summary by the tick that a watch has just observed.
func (s *Summary) Add(w *sim.Watch) {
	streak := func(n sim.Ticks, broken bool) sim.Ticks {
		if broken {
			return 0
		}
		return min(n+1, SummaryTicks)
	}
	s.Watched, s.Unmoved, s.Unaware = streak(s.Watched, false), streak(s.Unmoved, w.Moved), streak(s.Unaware, w.Looked)
	s.Inputs += w.Input
}

func (s *Summary) Write(w *wire.Writer) {
	if changed(w, s.Watched > 0) {
		w.Uint(uint64(SummaryTicks - s.Watched))
		w.Uint(uint64(s.Watched - s.Unmoved))
		w.Uint(uint64(s.Unaware))
		w.Bits(uint64(s.Inputs), 32)
	}
}

func (s *Summary) Read(r *wire.Reader) {
	if *s = (Summary{}); r.Bool() {
		s.Watched = SummaryTicks - sim.Ticks(ReadUpTo(r, SummaryTicks-1))
		s.Unmoved = s.Watched - sim.Ticks(ReadUpTo(r, int(s.Watched)))
		s.Unaware = sim.Ticks(ReadUpTo(r, int(s.Watched)))
		s.Inputs = uint32(r.Bits(32))
	}
}
