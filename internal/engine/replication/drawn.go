package replication

import "github.com/foretick/foretick/internal/engine/sim"

// sends is the ticks on which a client was lately sent an entity.
type sends struct {
	// entered is the tick on which the entity came into view.
	entered sim.Tick
	// sent is the tick of the last update, or else the one before the slot's phase began.
	sent sim.Tick
	// told has a bit for each recent update: bit i stands for the tick i before sent.
	told uint32
}

// departure is an entity that has left a view.
type departure struct {
	id   sim.EntityID
	left sim.Tick
	sends
}

// drawn works out how the client drew an entity between tick t and the next.
func (v *view) drawn(id sim.EntityID, t sim.Tick, cover int) sim.Drawn {
	if at, ok := v.find(id); ok {
		if s := &v.slots[at]; s.track != nil && !t.Before(s.entered) {
			return s.around(t, cover)
		}
	}
	for _, d := range v.departed {
		if d.id == id && !t.Before(d.entered) && t.Before(d.left) {
			return d.around(t, cover)
		}
	}
	return sim.Drawn{Hidden: true}
}

func (r sends) has(t sim.Tick) bool { return r.told>>uint32(r.sent.Sub(t))&1 == 1 }

func (r sends) around(t sim.Tick, cover int) sim.Drawn {
	drawn, ok := sim.DrawnFrom(r.has, t, cover)
	// A newcomer that is still waiting for room in the budget has not been drawn.
	drawn.Hidden = !ok && t.Sub(r.entered) < sim.LongestGap && r.sent.Sub(r.entered) < 32
	return drawn
}
