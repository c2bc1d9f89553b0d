package authority

import (
	"math"
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
)

const (
	// roam is how far from its centre an entity may have reached lately and still
	// be found through the grid. Faster and larger ones are tested one by one.
	roam = 10
	// slack covers the rounding of what observers are sent.
	slack = 0.05
)

// hitboxIndex finds the entities whose hitboxes were near a place at any time in
// the history, so that a query's cost follows its surroundings.
type hitboxIndex struct {
	grid grid.Grid
	wide []int
	// shelved and shelvedWide are the same for the shelved entities.
	shelved, shelvedWide *grid.Sparse
	// stale means that an entity has been shelved since the last index, and so is listed twice.
	stale bool
	// swept is by Entity.Index.
	swept  []sweep
	shapes []collide.Shape
	// removed holds the entities that have left the grid by being removed.
	removed graveyard
}

func nowhere() collide.Bounds {
	far := dmath.Vec3{X: math.Inf(1), Y: math.Inf(1), Z: math.Inf(1)}
	return collide.Bounds{Min: far, Max: far.Scale(-1)}
}

// sweep bounds an entity's hitboxes over this period of the history, and the one before.
type sweep [2]collide.Bounds

func (s *sweep) lately() collide.Bounds { return s[0].Union(s[1]) }

// narrow reports whether the grid can find an entity.
func (s *sweep) narrow() bool {
	b := s.lately()
	return b.Max.X-b.Min.X <= 2*roam && b.Max.Z-b.Min.Z <= 2*roam
}

func (s *sweep) point(e *sim.Entity) grid.Point {
	b := s.lately()
	return grid.Point{At: b.Min.Lerp(b.Max, 0.5), Index: e.Index}
}

func (x *hitboxIndex) init(s *scene.Scene) {
	x.shelved, x.shelvedWide = grid.NewSparse(2*roam), grid.NewSparse(2*roam)
	s.World.WatchShelf(func(e *sim.Entity, shelved bool) {
		t := s.Tracks[e.Index]
		if e.Kind.Hitboxes == nil || !t.Placed {
			return
		}
		if shelved { // it has been nowhere else within the history
			x.swept[e.Index] = sweep{x.bounds(t, s.World.Tick()), nowhere()}
		}
		x.file(e, shelved)
	})
}

// file follows an entity onto the shelf or off it.
func (x *hitboxIndex) file(e *sim.Entity, shelved bool) {
	swept, set := &x.swept[e.Index], x.shelved
	if !swept.narrow() {
		set = x.shelvedWide
	}
	if shelved {
		set.Add(swept.point(e))
		x.stale = true
	} else {
		set.Remove(swept.point(e))
		x.wide = append(x.wide, e.Index) // until the next index
	}
}

// start makes room for a new entity.
func (x *hitboxIndex) start(e *sim.Entity) {
	if e.Index == len(x.swept) {
		x.swept = append(x.swept, sweep{})
	}
	x.swept[e.Index] = sweep{nowhere(), nowhere()}
}

func (x *hitboxIndex) index(s *scene.Scene, depth int) {
	x.grid.Reset()
	x.wide, x.stale = x.wide[:0], false
	x.removed.expire(s.World)
	turn := s.Ticks%uint64(s.World.Setup().History+3) == 0
	for _, e := range s.World.Active() {
		t, swept := s.Tracks[e.Index], &x.swept[e.Index]
		if e.Kind.Hitboxes == nil || !t.Placed {
			continue
		}
		if !e.Alive {
			x.removed.bury(s.World, e, depth, swept.lately())
			continue
		}
		if turn {
			*swept = sweep{nowhere(), swept[0]}
		}
		swept[0] = swept[0].Union(x.bounds(t, s.World.Tick()))
		if swept.narrow() {
			x.grid.Add(swept.point(e))
		} else {
			x.wide = append(x.wide, e.Index)
		}
	}
	x.grid.Build(roam)
}

// bounds holds an entity's hitboxes on this tick.
func (x *hitboxIndex) bounds(t *scene.Track, now sim.Tick) collide.Bounds {
	return collide.Bounds{Min: t.Position, Max: t.Position}.Expand(x.reach(t.Entity, now))
}

// reach returns how far an entity's hitboxes extend from its position, however it
// is turned.
func (x *hitboxIndex) reach(e *sim.Entity, now sim.Tick) float64 {
	reach := 0.0
	x.shapes = e.Kind.Hitboxes(x.shapes[:0], e.State)
	for _, shape := range x.shapes {
		b := shape.Bounds()
		corner := dmath.Vec3{X: max(-b.Min.X, b.Max.X), Y: max(-b.Min.Y, b.Max.Y), Z: max(-b.Min.Z, b.Max.Z)}
		reach = max(reach, corner.Len())
	}
	// A rider is rewound to where it stood on its carrier, but the carrier may be
	// taken nearly as it is now. Anywhere on the carrier's recent path will do.
	if local := e.Kind.Pose(e.State, sim.Time{Tick: now}); local.Parent != 0 {
		reach += local.Position.Len() + roam
	}
	return reach + slack
}

func (x *hitboxIndex) near(dst []*sim.Entity, tracks []*scene.Track, bounds collide.Bounds) []*sim.Entity {
	start := len(dst)
	add := func(index int) {
		if x.swept[index].lately().Overlaps(bounds) {
			dst = append(dst, tracks[index].Entity)
		}
	}
	addAll := func(row []grid.Point) {
		for _, p := range row {
			add(p.Index)
		}
	}
	around := bounds.Expand(roam)
	for row := range x.grid.Rows(around.Min, around.Max) {
		addAll(row)
	}
	for _, index := range x.wide {
		add(index)
	}
	for row := range x.shelved.Rows(around.Min, around.Max) {
		addAll(row)
	}
	for row := range x.shelvedWide.All() {
		addAll(row)
	}
	if x.stale {
		found := dst[start:]
		slices.SortFunc(found, func(a, b *sim.Entity) int { return a.Index - b.Index })
		dst = dst[:start+len(slices.Compact(found))]
	}
	return x.removed.near(dst, bounds)
}
