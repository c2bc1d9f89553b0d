package server

import (
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/grid"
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
	grid   grid.Grid
	wide   []*track
	shapes []collide.Shape
}

func nowhere() collide.Bounds {
	far := dmath.Vec3{X: math.Inf(1), Y: math.Inf(1), Z: math.Inf(1)}
	return collide.Bounds{Min: far, Max: far.Scale(-1)}
}

func (t *track) lately() collide.Bounds { return t.swept[0].Union(t.swept[1]) }

func (x *hitboxIndex) index(s *Server) {
	x.grid.Reset()
	x.wide = x.wide[:0]
	turn := s.stats.Ticks%uint64(s.world.Setup().History+3) == 0
	for _, e := range s.world.Entities() {
		t := s.tracks[e.Index]
		if e.Kind.Hitboxes == nil || !e.Alive || !t.placed {
			continue
		}
		if turn {
			t.swept = [2]collide.Bounds{nowhere(), t.swept[0]}
		}
		t.swept[0] = t.swept[0].Union(collide.Bounds{Min: t.position, Max: t.position}.Expand(x.reach(s, t)))
		if b := t.lately(); b.Max.X-b.Min.X <= 2*roam && b.Max.Z-b.Min.Z <= 2*roam {
			x.grid.Add(grid.Point{At: b.Min.Lerp(b.Max, 0.5), Index: e.Index})
		} else {
			x.wide = append(x.wide, t)
		}
	}
	x.grid.Build(roam)
}

// reach returns how far an entity's hitboxes extend from its position, however it
// is turned.
func (x *hitboxIndex) reach(s *Server, t *track) float64 {
	reach := 0.0
	x.shapes = t.Kind.Hitboxes(x.shapes[:0], t.State)
	for _, shape := range x.shapes {
		b := shape.Bounds()
		corner := dmath.Vec3{X: max(-b.Min.X, b.Max.X), Y: max(-b.Min.Y, b.Max.Y), Z: max(-b.Min.Z, b.Max.Z)}
		reach = max(reach, corner.Len())
	}
	// A rider is rewound to where it stood on its carrier, but the carrier may be
	// taken nearly as it is now. Anywhere on the carrier's recent path will do.
	if local := t.Kind.Pose(t.State, sim.Time{Tick: s.world.Tick()}); local.Parent != 0 {
		reach += local.Position.Len() + roam
	}
	return reach + slack
}

func (x *hitboxIndex) near(dst []*sim.Entity, tracks []*track, bounds collide.Bounds) []*sim.Entity {
	add := func(t *track) {
		if t.Alive && t.lately().Overlaps(bounds) {
			dst = append(dst, t.Entity)
		}
	}
	around := bounds.Expand(roam)
	for row := range x.grid.Rows(around.Min, around.Max) {
		for _, p := range row {
			add(tracks[p.Index])
		}
	}
	for _, t := range x.wide {
		add(t)
	}
	return dst
}
