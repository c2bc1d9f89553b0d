package authority

import (
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/internal/engine/sim"
)

// graveyard keeps the past of the entities with hitboxes that were removed within the
// history, so that they still stop the shots of those who drew them. It keeps copies, since
// the entities themselves go back to the pool.
type graveyard struct {
	// graves is in the order of removal.
	graves []grave
	// spare holds remains that are no longer needed, by kind.
	spare map[*sim.Kind][]*sim.Entity
}

type grave struct {
	remains *sim.Entity
	removed sim.Tick
	bounds  collide.Bounds
}

// bury keeps what a rewind needs of an entity that was removed on this tick. Its history
// holds depth ticks, and its hitboxes had kept within bounds.
func (g *graveyard) bury(w *sim.World, e *sim.Entity, depth int, bounds collide.Bounds) {
	if w.HasRemains(e.ID) { // a playback saves a tick again if it differs
		return
	}
	var remains *sim.Entity
	if spare := g.spare[e.Kind]; len(spare) > 0 {
		remains, g.spare[e.Kind] = spare[len(spare)-1], spare[:len(spare)-1]
	} else {
		remains = &sim.Entity{Kind: e.Kind, Observed: sim.NewHistory(e.Kind.State, depth)}
	}
	remains.ID, remains.Header = e.ID, e.Header
	remains.Observed.CopyFrom(e.Observed)
	w.KeepRemains(remains)
	g.graves = append(g.graves, grave{remains, w.Tick(), bounds})
}

// expire forgets those that no rewind reaches any more.
func (g *graveyard) expire(w *sim.World) {
	old := 0
	for ; old < len(g.graves) && w.Tick().Sub(g.graves[old].removed) > w.Setup().History+2; old++ {
		if g.spare == nil {
			g.spare = map[*sim.Kind][]*sim.Entity{}
		}
		remains := g.graves[old].remains
		w.DropRemains(remains)
		g.spare[remains.Kind] = append(g.spare[remains.Kind], remains)
	}
	g.graves = slices.Delete(g.graves, 0, old)
}

// near appends the remains whose hitboxes may have been in bounds.
func (g *graveyard) near(dst []*sim.Entity, bounds collide.Bounds) []*sim.Entity {
	for i := range g.graves {
		if g.graves[i].bounds.Overlaps(bounds) {
			dst = append(dst, g.graves[i].remains)
		}
	}
	return dst
}
