package sim

import (
	"math/bits"

	"github.com/foretick/foretick/internal/engine/row"
)

// Snapshot is an entity at the end of a tick.
type Snapshot struct {
	Tick  Tick
	used  bool
	Alive bool
	Header
	State Value
	// Row holds State as its kind's layout packs it, once that has been needed.
	Row row.Cache
	// Outside is what each controller saved of the state that it keeps outside
	// the struct, or nil.
	Outside [][]byte
}

// History is a ring of an entity's snapshots, found by tick. It may have gaps.
type History struct {
	ring []Snapshot
	// earlier counts the ticks before its newest that a still history stands for. That is the
	// tick of clock, if it is set.
	earlier Ticks
	clock   *Tick
}

// RingSize rounds a number of ticks up to the size of a ring that holds them.
func RingSize(n Ticks) int { return 1 << bits.Len32(uint32(n-1)) }

// NewHistory makes room for size snapshots, a power of two.
func NewHistory(state *Type, size int) *History { return &History{ring: newRing(state, size)} }

func newRing(state *Type, size int) []Snapshot {
	ring := make([]Snapshot, size)
	for i, v := range state.Many(size) {
		ring[i].State = v
	}
	return ring
}

func (h *History) cell(t Tick) *Snapshot { return &h.ring[int(t)&(len(h.ring)-1)] }

// At returns the snapshot of tick t, or nil.
func (h *History) At(t Tick) *Snapshot {
	if s := h.cell(t); s.used && s.Tick == t || h.holds(t) {
		return s
	}
	return nil
}

// Accepts reports whether tick t can be stored without displacing a newer one.
func (h *History) Accepts(t Tick) bool {
	s := h.cell(t)
	return !s.used || !t.Before(s.Tick)
}

// Displaces reports whether storing one tick would overwrite another.
func (h *History) Displaces(t, other Tick) bool { return h.cell(t) == h.cell(other) }

// Put stores a living entity's state for tick t.
func (h *History) Put(t Tick, header Header, state Value) *Snapshot {
	s := h.cell(t)
	s.Tick, s.used, s.Alive, s.Header = t, true, true, header
	s.State.Set(state)
	s.Row.Clear()
	return s
}

// CopyFrom makes h the same as another history of its size, or a still one.
func (h *History) CopyFrom(other *History) {
	h.Clear()
	if other.earlier > 0 {
		s, newest := other.Newest(), other.newest()
		for back := range other.earlier + 1 {
			h.Put(newest.Add(-back), s.Header, s.State)
		}
		return
	}
	for i := range other.ring {
		if s := &other.ring[i]; s.used {
			h.Put(s.Tick, s.Header, s.State).Alive = s.Alive
		}
	}
}

// Clear forgets every snapshot.
func (h *History) Clear() {
	h.earlier = 0
	for i := range h.ring {
		h.ring[i].used = false
	}
}

// AtOrBefore returns the newest snapshot that is not after t, or nil.
func (h *History) AtOrBefore(t Tick) *Snapshot { return h.nearest(t, -1) }

// AtOrAfter returns the oldest snapshot that is not before t, or nil.
func (h *History) AtOrAfter(t Tick) *Snapshot { return h.nearest(t, 1) }

func (h *History) nearest(t Tick, direction Ticks) *Snapshot {
	if s := h.At(t); s != nil {
		return s
	}
	if h.earlier > 0 {
		if h.newest().Sub(t)*direction > 0 {
			return h.Newest()
		}
		return nil
	}
	var best *Snapshot
	for i := range h.ring {
		s := &h.ring[i]
		if s.used && s.Tick.Sub(t)*direction > 0 && (best == nil || s.Tick.Sub(best.Tick)*direction < 0) {
			best = s
		}
	}
	return best
}

// Span places a time between two snapshots.
type Span struct {
	From, To *Snapshot
	// Part is 0 at From and 1 at To. Past 1 it extrapolates.
	Part float64
}

// Current returns the snapshot whose unblended fields hold at the span's time.
func (s Span) Current() *Snapshot {
	if s.Part >= 1 {
		return s.To
	}
	return s.From
}

// Around finds the span that holds t. Past the newest snapshot it extrapolates
// for up to reach ticks and then holds. It never spans a teleport or a removal.
// It fails if the entity did not exist at t.
func (h *History) Around(t Time, reach Ticks) (Span, bool) {
	if h.earlier > 0 {
		return h.aroundStill(t, reach)
	}
	from := h.AtOrBefore(t.Tick)
	if from == nil || !from.Alive {
		return Span{}, false
	}
	to := h.AtOrAfter(t.Tick.Add(1))
	if to == nil {
		from, to = h.AtOrBefore(from.Tick.Add(-1)), from
		if !continuous(from, to) {
			return Span{From: to, To: to}, true
		}
	} else if !continuous(from, to) {
		return Span{From: from, To: from}, true
	}
	return spanOf(from, to, t, reach), true
}

func spanOf(from, to *Snapshot, t Time, reach Ticks) Span {
	return Span{From: from, To: to, Part: partOf(from.Tick, to.Tick, t, reach)}
}

func partOf(from, to Tick, t Time, reach Ticks) float64 {
	length := float64(to.Sub(from))
	return min(t.Since(from), length+float64(reach)) / length
}

func continuous(from, to *Snapshot) bool {
	return from != nil && from.Alive && to.Alive && from.Teleports == to.Teleports
}
