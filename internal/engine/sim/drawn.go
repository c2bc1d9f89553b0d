package sim

const (
	// ViewInterval is the longest interval between an entity's states that the view
	// clock's own delay covers.
	ViewInterval = 2
	// LongestGap is the most ticks between two states that a rewind blends across. After
	// a longer silence the entity was at rest, and its whole history says the same.
	LongestGap = 12
)

// Drawn names the two states from which a client drew an entity between a tick and
// the next. For the zero value they are those very ticks. They are others if the
// client was not sent every tick.
type Drawn struct {
	// Hidden means that it did not draw the entity at all.
	Hidden bool
	// Back moves the first state to an earlier tick, and On the second to a later one,
	// or to an earlier one if the client had to extrapolate.
	Back, On int8
}

// DrawnFrom works out how a client drew an entity between tick t and the next, from
// the ticks of which it has a state. Cover is the number of lost frames that its view
// allows for. States that came after the drawing do not count, so on a link without
// loss the server, the client's prediction and each replay of it get the same answer.
// It is not ok if the client had no recent state.
func DrawnFrom(has func(Tick) bool, t Tick, cover int) (d Drawn, ok bool) {
	find := func(t Tick, direction, n Ticks) (Tick, bool) {
		for ; n > 0 && !has(t); n-- {
			t = t.Add(direction)
		}
		return t, n > 0
	}
	from, ok := find(t, -1, LongestGap)
	if !ok {
		return Drawn{}, false
	}
	to, ok := find(t.Add(1), 1, ViewInterval+Ticks(cover))
	if !ok {
		// The next had not come, so the client went on from the last two, or held the one.
		to = from
		if before, ok := find(to.Add(-1), -1, LongestGap); ok {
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
	from, to := h.At(t.Tick.Add(-Ticks(d.Back))), h.At(t.Tick.Add(1+Ticks(d.On)))
	switch {
	case from == nil || to == nil:
		return h.Around(t, reach)
	case from != to && continuous(from, to):
		return spanOf(from, to, t, reach), true
	case to.Tick.After(t.Tick):
		return Span{From: from, To: from}, from.Alive
	}
	return Span{From: to, To: to}, to.Alive
}
