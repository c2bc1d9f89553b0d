package nav

import (
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav/internal/survey"
)

// Finder finds the paths of one world, and belongs to that world's goroutine.
type Finder struct {
	// Budget is the most steps that one [Finder.Update] takes. A step looks through one
	// portal between two of the mesh's polygons. The default takes about a millisecond.
	Budget int

	mesh *Mesh
	rate int // ticks a second
	// now counts the updates.
	now int

	gates []gate
	// changes counts the times that a gate has opened or closed.
	changes int

	// waiting holds the routes that want a path. The search is for the first, if it has begun.
	waiting []*Route
	search  search
	reach   reach
}

type gate struct {
	closed bool
	// changed is the value of Finder.changes after its last change.
	changed int
}

const defaultBudget = 15_000

// NewFinder returns a finder that is to be updated tickRate times a second.
func NewFinder(m *Mesh, tickRate int) *Finder {
	return &Finder{
		Budget: defaultBudget,
		mesh:   m,
		rate:   max(tickRate, 1),
		gates:  make([]gate, len(m.gates)),
		reach:  reach{from: none, has: make([]bool, len(m.areas))},
	}
}

// Update searches for the routes that are waiting, in the order in which they asked,
// until the budget is spent. A long search goes on in the next update.
func (f *Finder) Update() {
	f.now++
	served := 0
	for left := f.Budget; left > 0 && served < len(f.waiting); {
		route := f.waiting[served]
		if !f.search.running {
			left -= f.search.begin(f, route.feet, route.goal)
		}
		left -= f.search.advance(f, left)
		if !f.search.running {
			left -= route.receive(f)
			served++
		}
	}
	f.waiting = slices.Delete(f.waiting, 0, served)
}

// SetClosed opens or closes one of [Config.Gates]. Routes through a gate that closes
// look for another way. A number that names no gate is ignored.
func (f *Finder) SetClosed(gate int, closed bool) {
	if gate < 0 || gate >= len(f.gates) || f.gates[gate].closed == closed {
		return
	}
	f.changes++
	f.gates[gate].closed, f.gates[gate].changed = closed, f.changes
	f.reach.from = none
}

func (f *Finder) allOpen(gates []int32) bool {
	for _, i := range gates {
		if f.gates[i].closed {
			return false
		}
	}
	return true
}

// Clear reports whether the body can walk straight from one place to another, and keep
// away from falls.
func (f *Finder) Clear(from, to dmath.Vec3) bool {
	return to.IsFinite() && f.clear(f.locate(from), to)
}

// Reaches reports whether there is any way from one place to another, or to within a
// distance of it. It searches for no path, and is quick.
func (f *Finder) Reaches(from, to dmath.Vec3, within float64) bool {
	start := f.locate(from)
	if start.rect == none {
		return false
	}
	f.reach.mark(f, f.mesh.rects[start.rect].area)
	return f.nearestReachable(to, min(within, 100)).rect != none
}

// locate returns the open ground that feet are on or over.
func (f *Finder) locate(feet dmath.Vec3) spot {
	isOpen := func(r *rect) bool { return f.allOpen(r.Gates) }
	if near := f.mesh.nearest(feet, f.mesh.body.Radius, isOpen); near.rect != none {
		return near
	}
	return f.mesh.nearest(feet, f.mesh.body.Height, isOpen)
}

// nearestReachable looks in the areas that have been marked.
func (f *Finder) nearestReachable(p dmath.Vec3, within float64) spot {
	return f.mesh.nearest(p, within, func(r *rect) bool { return f.reach.has[r.area] })
}

// clear follows a straight line from rectangle to rectangle. The line may start on a
// brink, if it leaves that at once.
func (f *Finder) clear(from spot, to dmath.Vec3) bool {
	if from.rect == none {
		return false
	}
	m := f.mesh
	start, end := m.inCells(from.at), m.inCells(to)
	way := [2]float64{end[0] - start[0], end[1] - start[1]}
	length := dmath.Vec2{X: way[0], Y: way[1]}.Len()
	const margin = 2 * survey.CellsPerRadius // in cells, as is the length
	r := &m.rects[from.rect]
	for entered, leavingBrink := 0.0, true; ; {
		side, left := exit(r, start, way)
		leavingBrink = leavingBrink && r.Brink && left*length <= margin
		if r.Brink && !leavingBrink && (1-entered)*length > 1 {
			return false
		}
		if left == 1 {
			return math.Abs(r.Height(end[0], end[1])-to.Y) <= m.body.Height/2
		}
		across := 1 - side.Axis()
		cell := min(max(int32(math.Round(start[across]+float64(way[across]*left))), r.Min[across]), r.Max[across])
		through := slices.IndexFunc(r.portals, func(p portal) bool { return p.side == side && p.first <= cell && cell <= p.last })
		if through < 0 || r.portals[through].drop {
			return false
		}
		r, entered = &m.rects[r.portals[through].to], left
		if !f.allOpen(r.Gates) {
			return false
		}
	}
}

// exit returns the side by which a line leaves a rectangle, and the part of the line
// that lies before that. The part is 1 if the line ends inside.
func exit(r *rect, start, way [2]float64) (side survey.Side, part float64) {
	part = 1
	for s := range survey.Sides {
		if axis := s.Axis(); way[axis]*float64(s.Sign()) > 0 {
			if t := (border(r, s) - start[axis]) / way[axis]; t < part {
				side, part = s, t
			}
		}
	}
	return side, part
}
