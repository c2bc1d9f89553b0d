package scene

import (
	"cmp"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/internal/engine/row"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// rangelessCell is the size of the shelf's cells for a kind that is seen from anywhere.
const rangelessCell = 32

// Init readies the scene of an empty world, whose histories hold depth ticks.
func (s *Scene) Init(w *sim.World, depth int) {
	s.World, s.depth = w, depth
	for _, k := range w.Game().Kinds {
		s.rings = append(s.rings, sim.Rings{State: k.State, Depth: depth})
		s.Shelf = append(s.Shelf, grid.NewSparse(cmp.Or(k.Range/2, rangelessCell)))
	}
	w.WatchShelf(s.file)
}

// histories calls f with each of an entity's histories, once.
func histories(e *sim.Entity, f func(*sim.History)) {
	f(e.Simulated)
	if e.Observed != e.Simulated {
		f(e.Observed)
	}
	if e.Allied != nil {
		f(e.Allied)
	}
}

// save stores a living entity's state. Its histories start still, and stay so while it sleeps.
func (s *Scene) save(t *Track) {
	e, now := t.Entity, s.World.Tick()
	if e.Simulated.Still() {
		switch last := e.Simulated.Newest(); {
		case last == nil:
		case e.Asleep && sleepsOn(e, last):
			t.quiet = min(t.quiet+now.Sub(last.Tick), sim.Ticks(s.depth))
			histories(e, func(h *sim.History) { h.Hold(now, s.depth) })
			return
		default:
			histories(e, s.rings[t.Kind].Grow)
		}
	}
	full := s.World.Save(e)
	t.publish(full)
	s.pack(t)
	t.quiet = min(t.quiet+1, sim.Ticks(s.depth))
	if !e.Asleep || !t.unchanged(full) {
		t.quiet = 0
	}
}

// sleepsOn reports whether a sleeper is as it was last saved, apart from its sleep, which it
// then brings up to date.
func sleepsOn(e *sim.Entity, last *sim.Snapshot) bool {
	last.Sleep = e.Sleep
	return e.Matches(last)
}

// unchanged reports whether all the snapshots that have just been stored are like those before.
func (t *Track) unchanged(full *sim.Snapshot) bool {
	last := t.Entity.Simulated.At(full.Tick.Add(-1))
	return last != nil && sim.Same(full, last, wire.Server) && t.Changed != full.Tick && (!t.Secretive || t.Allied.Changed != full.Tick)
}

// Shelve shelves the sleepers that no stage needs to look at any more.
func (s *Scene) Shelve() {
	s.World.Shelve(func(e *sim.Entity) bool {
		t := s.Tracks[e.Index]
		// An owner is sent its entities wherever they are, and the others follow what they belong to.
		if int(t.quiet) < s.depth || e.Owner != 0 || t.Tie.To != 0 || !s.stays(t) {
			return false
		}
		if !e.Simulated.Still() {
			histories(e, func(h *sim.History) { s.rings[t.Kind].Shrink(h, s.World.Tick()) })
		}
		t.Turn, t.Rows.Ring = -1, row.Ring{}
		return true
	})
}

// stays reports whether an entity keeps its pose for as long as it keeps its state: it has no
// parent, and its pose is not worked out from the time.
func (s *Scene) stays(t *Track) bool {
	e, now := t.Entity, s.World.Tick()
	if e.Kind.Pose == nil {
		return true
	}
	pose := e.Kind.Pose(e.State, sim.Time{Tick: now})
	if pose.Parent != 0 || t.moving {
		return false
	}
	for _, later := range [...]sim.Ticks{1, 37, 1009, 100_003} {
		if e.Kind.Pose(e.State, sim.Time{Tick: now.Add(later)}) != pose {
			return false
		}
	}
	return true
}

// file keeps Shelf up to date.
func (s *Scene) file(e *sim.Entity, shelved bool) {
	t := s.Tracks[e.Index]
	if !t.Placed && e.Kind.Range > 0 { // nobody can see it
		return
	}
	if p := (grid.Point{At: t.Position, Index: e.Index}); shelved {
		s.Shelf[t.Kind].Add(p)
	} else {
		s.Shelf[t.Kind].Remove(p)
	}
}

// SleepersNear appends the sleepers that the last tick left within a distance of a point.
func (s *Scene) SleepersNear(dst []*sim.Entity, centre dmath.Vec3, distance float64) []*sim.Entity {
	consider := func(t *Track) {
		if t.Entity.Asleep && t.Placed && t.Position.Dist(centre) <= distance {
			dst = append(dst, t.Entity)
		}
	}
	for _, entities := range [...][]*sim.Entity{s.World.Active(), s.World.Unshelved()} {
		for _, e := range entities {
			if e.Asleep {
				consider(s.Tracks[e.Index])
			}
		}
	}
	corner := dmath.Vec3{X: distance, Z: distance}
	for _, shelf := range s.Shelf {
		for row := range shelf.Rows(centre.Sub(corner), centre.Add(corner)) {
			for _, p := range row {
				consider(s.Tracks[p.Index])
			}
		}
	}
	return dst
}

// keepShelfRecent does for the sleepers, seldom, what saving does for the rest on each tick.
func (s *Scene) keepShelfRecent() {
	if s.Ticks%(1<<28) != 0 {
		return
	}
	for _, t := range s.Tracks {
		t.keepRecent(s.World.Tick())
		keepRecent(&t.Allied.Changed, s.World.Tick())
	}
}
