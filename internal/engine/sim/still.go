package sim

// A server's history of a sleeper is still: its ring has one snapshot, which stands for
// several ticks. So the Tick of a snapshot from such a history is not to be trusted. See
// [Snapshot.Dated].

// Still reports whether a history has room for only one state.
func (h *History) Still() bool { return len(h.ring) == 1 }

// Newest returns the one snapshot of a still history, or nil if it is empty.
func (h *History) Newest() *Snapshot {
	if s := &h.ring[0]; s.used {
		return s
	}
	return nil
}

// newest returns the last tick that a still history stands for.
func (h *History) newest() Tick {
	if h.clock != nil {
		return *h.clock
	}
	return h.ring[0].Tick
}

// holds reports whether a history stands for several ticks, of which t is one.
func (h *History) holds(t Tick) bool {
	return h.earlier > 0 && uint32(h.newest().Sub(t)) <= uint32(h.earlier)
}

// Hold has a still history's state stand for the ticks up to t too, and for depth ticks at most.
func (h *History) Hold(t Tick, depth int) {
	s := &h.ring[0]
	h.earlier, s.Tick = min(h.earlier+t.Sub(s.Tick), Ticks(depth-1)), t
}

func (h *History) follow(clock *Tick) { h.ring[0].Tick, h.clock = h.newest(), clock }

// aroundStill is [History.Around] for a history that stands for several ticks. It gives the
// very part that a full ring would, since blending a rotation with itself can round it.
func (h *History) aroundStill(t Time, reach Ticks) (Span, bool) {
	from := Earlier(t.Tick, h.newest().Add(-1))
	s := h.At(from)
	return Span{From: s, To: s, Part: partOf(from, from.Add(1), t, reach)}, s != nil
}

// Dated returns s as the snapshot of tick t, which it stands for. It may use scratch.
func (s *Snapshot) Dated(t Tick, scratch *Snapshot) *Snapshot {
	if s == nil || s.Tick == t {
		return s
	}
	scratch.Tick, scratch.Alive, scratch.Header, scratch.State = t, s.Alive, s.Header, s.State
	scratch.Row.Clear()
	return scratch
}

// mostSpare bounds what is kept for reuse of each kind, so that the memory of many entities
// that fall asleep together is given back.
const mostSpare = 256

// Rings changes the sizes of one kind's histories, and recycles their memory.
type Rings struct {
	State *Type
	// Depth is the size of a full ring.
	Depth int

	full, still [][]Snapshot
}

// NewStill returns an empty, still history.
func (r *Rings) NewStill() *History { return &History{ring: r.take(&r.still, 1)} }

// Grow gives a still history a full ring, with the same ticks.
func (r *Rings) Grow(h *History) {
	old := *h
	*h = History{ring: r.take(&r.full, r.Depth)}
	h.CopyFrom(&old)
	give(&r.still, old.ring)
}

// Shrink makes a history still whose ring is full of one state, up to tick t.
func (r *Rings) Shrink(h *History, t Tick) {
	old, s := h.ring, h.At(t)
	*h = History{ring: r.take(&r.still, 1)}
	h.Put(t, s.Header, s.State)
	h.earlier = Ticks(r.Depth - 1)
	give(&r.full, old)
}

func (r *Rings) take(spare *[][]Snapshot, size int) []Snapshot {
	n := len(*spare)
	if n == 0 {
		return newRing(r.State, size)
	}
	h := History{ring: (*spare)[n-1]}
	(*spare)[n-1], *spare = nil, (*spare)[:n-1]
	h.Clear()
	return h.ring
}

func give(spare *[][]Snapshot, ring []Snapshot) {
	if len(*spare) < mostSpare {
		*spare = append(*spare, ring)
	}
}
