package scene

import (
	"sync/atomic"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/row"
)

// rowsLast is for how many ticks an entity's rows are packed after they were last wanted. An
// entity that is sent more seldom than that is coded from its snapshots, to the same bits.
const rowsLast = 16

// Rows holds what observers were lately sent of an entity. A row is packed when its state is
// saved, and so is still in the processor's cache, but only while somebody wants it.
type Rows struct {
	row.Ring
	Layout *row.Layout
	// until is the scene's count of ticks at which packing stops. It is the one part of a scene
	// that later stages write.
	until atomic.Uint64
}

func (r *Rows) reset() {
	r.Clear()
	r.until.Store(0)
}

// WantRows asks for a track's rows of the next ticks. Several goroutines may call it at once.
func (s *Scene) WantRows(t *Track) {
	if until := s.Ticks + rowsLast; t.Rows.until.Load() != until {
		t.Rows.until.Store(until)
	}
}

// pack adds the row of the tick that has just been published, if it is wanted.
func (s *Scene) pack(t *Track) {
	if r, now := &t.Rows, s.World.Tick(); s.Ticks < r.until.Load() {
		r.Put(uint32(now), protocol.BaselineRing(s.World.Setup().Rate), s.coder.Pack(r.Layout, t.Entity.Observed.At(now).State))
	}
}
