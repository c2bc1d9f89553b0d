package sim

import (
	"math"
	"time"
)

// ViewInterval is the longest interval between an entity's states that the view
// clock's own delay covers.
const ViewInterval = 2

// LongestGap returns the most ticks between two states that a rewind blends across. After
// a longer silence the entity was at rest, and its whole history says the same.
func (r Rate) LongestGap() Ticks { return max(r.Ticks(400*time.Millisecond), 12) }

// Past returns how many ticks of states it takes to rewind through a history.
func (r Rate) Past(history Ticks) Ticks { return history + 3 + r.LongestGap() }

// Received says which frames a client had when it drew. The zero value is all of them.
type Received struct {
	// Behind counts back from the tick on which the input runs to the newest frame.
	Behind uint8
	// Lost marks the frames, among the 64 ticks up to the newest, that were due and had
	// not come. See [LostBit].
	Lost uint64
}

// LostBit returns a tick's bit of [Received.Lost]. Since the bits stay in place from one
// tick to the next, an input differs from the last in few of them.
func LostBit(t Tick) uint64 { return 1 << (t % 64) }

// Late adjusts r to an input that runs n ticks after its stamp.
func (r Received) Late(n Ticks) Received {
	if r.Behind > 0 {
		r.Behind = uint8(min(Ticks(r.Behind)+n, math.MaxUint8))
	}
	return r
}

// Had reports whether the author of one of this tick's inputs had the frame of tick t. The
// server takes nobody's word for the end of its history, or a client could reach past it.
func (w *World) Had(r Received, t Tick) bool {
	if r.Behind == 0 || w.setup.Self == 0 && !t.After(w.oldest()) {
		return true
	}
	age := w.tick.Sub(t) - Ticks(r.Behind)
	return age >= 64 || age >= 0 && r.Lost&LostBit(t) == 0
}

// Drawn names the two states from which a client drew an entity between a tick and
// the next. For the zero value they are those very ticks. They are others if the
// client did not have every tick.
type Drawn struct {
	// Hidden means that it did not draw the entity at all.
	Hidden bool
	// Back moves the first state to an earlier tick, and On the second to a later one,
	// or to an earlier one if the client had to extrapolate.
	Back, On int8
	// Removed means that it drew an entity which the server has since removed. Without it
	// such an entity is not hit, as it never is in a recording of the first release.
	Removed bool
}

// DrawnFrom works out how a client drew an entity between tick t and the next, from
// the ticks of which it had a state when it drew. The server, the client's prediction and
// each replay of it get the same answer. It is not ok if the client had no recent state.
func DrawnFrom(had func(Tick) bool, t Tick, rate Rate) (d Drawn, ok bool) {
	gap := rate.LongestGap()
	find := func(t Tick, direction Ticks) (Tick, bool) {
		n := gap
		for ; n > 0 && !had(t); n-- {
			t = t.Add(direction)
		}
		return t, n > 0
	}
	from, ok := find(t, -1)
	if !ok {
		return Drawn{}, false
	}
	to, ok := find(t.Add(1), 1)
	if !ok {
		// The next had not come, so the client went on from the last two, or held the one.
		to = from
		if before, ok := find(to.Add(-1), -1); ok {
			from = before
		}
	}
	return Drawn{Back: int8(t.Sub(from)), On: int8(to.Sub(t) - 1)}, true
}

// AsDrawn is [History.Around] for a client that had only some of the snapshots.
func (h *History) AsDrawn(t Time, d Drawn, reach Ticks) (Span, bool) {
	if d.Back == 0 && d.On == 0 {
		return h.Around(t, reach)
	}
	first, second := t.Tick.Add(-Ticks(d.Back)), t.Tick.Add(1+Ticks(d.On))
	from, to := h.At(first), h.At(second)
	switch {
	case from == nil || to == nil:
		return h.Around(t, reach)
	case first != second && continuous(from, to):
		return Span{From: from, To: to, Part: partOf(first, second, t, reach)}, true
	case second.After(t.Tick):
		return Span{From: from, To: from}, from.Alive
	}
	return Span{From: to, To: to}, to.Alive
}
