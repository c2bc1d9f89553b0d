package server

import "github.com/foretick/foretick/internal/sim"

// longestGap is the most ticks between two records that a rewind blends across. After
// a longer silence the entity was at rest, and its whole history says the same.
const longestGap = 12

// drawn works out how the client drew an entity between tick t and the next, from the
// records that it was sent. Its view trails the newest frame by up to delay ticks.
func (v *view) drawn(id sim.EntityID, t sim.Tick, delay sim.Ticks) sim.Drawn {
	for i := range v.slots {
		if s := &v.slots[i]; s.id == id && s.track != nil && !t.Before(s.entered) {
			return records{s.entered, s.sent, s.told}.around(t, delay)
		}
	}
	for _, d := range v.departed {
		if d.id == id && !t.Before(d.entered) && t.Before(d.left) {
			return records{d.entered, d.sent, d.told}.around(t, delay)
		}
	}
	return sim.Drawn{Hidden: true}
}

// records is the ticks on which a client was lately sent an entity, as a slot has them.
type records struct {
	entered, newest sim.Tick
	told            uint32
}

// find returns the first tick with a record among n, going from t in a direction.
func (r records) find(t sim.Tick, direction, n sim.Ticks) (sim.Tick, bool) {
	for range n {
		if r.told>>uint32(r.newest.Sub(t))&1 == 1 {
			return t, true
		}
		t = t.Add(direction)
	}
	return t, false
}

func (r records) around(t sim.Tick, delay sim.Ticks) sim.Drawn {
	from, ok := r.find(t, -1, longestGap)
	if !ok {
		// A newcomer that is still waiting for room in the budget has not been drawn.
		return sim.Drawn{Hidden: t.Sub(r.entered) < longestGap && r.newest.Sub(r.entered) < 32}
	}
	to, ok := r.find(t.Add(1), 1, delay)
	if !ok {
		// The next had not come, so the client went on from the last two, or held the one.
		to = from
		if before, ok := r.find(to.Add(-1), -1, longestGap); ok {
			from = before
		}
	}
	return sim.Drawn{Back: int8(t.Sub(from)), On: int8(to.Sub(t) - 1)}
}
