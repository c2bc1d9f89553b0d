package replication

import (
	"math/bits"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/row"
	"github.com/foretick/foretick/internal/engine/sim"
)

// hasBaseline reports whether the client is known to hold a state of the last depth ticks.
func (s *slot) hasBaseline(now sim.Tick, depth int) bool {
	return s.stored != 0 && int(now.Sub(s.acked)) < depth
}

// holdsTwoSince reports whether the two newest states that the client is known to hold are
// both of tick t or later, and close enough to be in its ring together.
func (s *slot) holdsTwoSince(t sim.Tick, depth int) bool {
	span := bits.TrailingZeros32(s.stored &^ 1)
	return span < min(32, depth-1) && !s.acked.Add(-sim.Ticks(span)).Before(t)
}

// basis picks the baselines for a delta at tick now, for a slot that has one.
func (s *slot) basis(now sim.Tick, depth int) protocol.Basis {
	age, stored := int(now.Sub(s.acked)), s.stored
	basis := protocol.Basis{Age: uint16(age), Trail: s.Trail}
	if span := bits.TrailingZeros32(stored &^ (1<<protocol.UsualSpan - 1)); span < 32 && age+span < depth {
		basis.Span = uint16(span)
		basis.Far = span < row.FarSpan && stored&(1<<row.FarSpan) != 0 && age < depth/2
	} else if stored&2 != 0 && age+1 < depth {
		basis.Span = 1
	}
	return basis
}
