package nav

import (
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav/internal/survey"
)

// Status says what a route knows of the way to its goal.
type Status uint8

const (
	// Waiting means that the finder has yet to search. The walker should stand.
	Waiting Status = iota
	// Following means that the route leads to the goal, or to the ground next to it.
	Following
	// Unreachable means that there is no way. The route leads towards the goal as far as
	// it can.
	Unreachable
	// Lost means that the walker is not on the mesh, as on a moving platform. It is sent
	// straight at the goal.
	Lost
)

const (
	// looksPerSecond is how often a route looks for a short cut.
	looksPerSecond = 8
	// mostSkips is the most corners that one look cuts.
	mostSkips = 6
	// patienceLooks is for how many looks a walker may come no nearer to its corner.
	patienceLooks = 4
	// drift is how far a goal may move before a new search, as a part of its distance.
	drift = 0.2
)

// Route leads one walker to a goal that may move. The zero value is ready for use. A
// finder keeps its address while it waits for a path, so do not copy it.
type Route struct {
	status     Status
	feet, goal dmath.Vec3 // as last given
	waiting    bool

	// corners is the path, and next the index of the corner that the walker heads for.
	corners []dmath.Vec3
	next    int
	// aim is the goal that the path was made for, and changes is Finder.changes then.
	aim     dmath.Vec3
	changes int

	// looked is the update of the last look.
	looked int
	// nearest is how near the walker has come to its corner, and idle the looks since then.
	nearest float64
	idle    int
}

// Steer returns the point to walk straight at. Call it on each tick on which the walker
// moves. It asks the finder for a path when it needs one, and meanwhile follows the last.
func (r *Route) Steer(f *Finder, feet, goal dmath.Vec3) (dmath.Vec3, Status) {
	if !feet.IsFinite() || !goal.IsFinite() {
		return goal, Lost
	}
	stride := flatDistance(feet, r.feet)
	if stride > f.mesh.body.Height+1 { // it has been moved
		stride, r.status, r.corners, r.next = 0, Waiting, r.corners[:0], 0
	}
	r.feet, r.goal = feet, goal
	r.heedGates(f)
	// A corner that is nearer than half a stride would be overshot.
	for r.next < len(r.corners)-1 && r.isAt(f, r.corners[r.next], max(f.mesh.cell, stride/2)) {
		r.headFor(r.next + 1)
	}
	if r.status == Waiting && !r.waiting || (f.now-r.looked)*looksPerSecond >= f.rate {
		r.look(f)
	}
	switch r.status {
	case Waiting:
		return feet, Waiting
	case Lost:
		return goal, Lost
	}
	return r.corners[r.next], r.status
}

func flatDistance(a, b dmath.Vec3) float64 { return survey.Flat(a).Dist(survey.Flat(b)) }

func (r *Route) isAt(f *Finder, p dmath.Vec3, within float64) bool {
	return flatDistance(r.feet, p) <= within && math.Abs(r.feet.Y-p.Y) <= f.mesh.body.Height
}

func (r *Route) headFor(corner int) { r.next, r.nearest, r.idle = corner, math.Inf(1), 0 }

// look goes straight for the goal if it can. Otherwise it cuts corners, and asks for a
// new path if this one has stopped leading there.
func (r *Route) look(f *Finder) {
	r.looked = f.now
	here := f.locate(r.feet)
	if f.clear(here, r.goal) {
		r.status, r.corners, r.aim, r.changes = Following, append(r.corners[:0], r.goal), r.goal, f.changes
		r.headFor(0)
		return
	}
	if r.status == Waiting || r.status == Lost {
		r.ask(f)
		return
	}
	for skips := 0; skips < mostSkips && r.next+1 < len(r.corners) && f.clear(here, r.corners[r.next+1]); skips++ {
		r.headFor(r.next + 1)
	}
	r.idle++
	if distance := flatDistance(r.feet, r.corners[r.next]); distance < r.nearest-f.mesh.cell/4 {
		r.nearest, r.idle = distance, 0
	}
	moved := r.goal.Dist(r.aim) > max(f.mesh.body.Radius, drift*r.goal.Dist(r.feet))
	if moved || r.idle >= patienceLooks {
		r.ask(f)
	}
}

// heedGates drops a path through a gate that has closed, and tries again for a goal that
// could not be reached.
func (r *Route) heedGates(f *Finder) {
	if r.changes == f.changes {
		return
	}
	if r.status == Unreachable {
		r.ask(f)
	}
	for i, g := range f.gates {
		if g.closed && g.changed > r.changes && r.status != Lost && r.passes(f.mesh, f.mesh.gates[i]) {
			r.status = Waiting
		}
	}
	r.changes = f.changes
}

// passes reports whether the rest of the path may touch a shape. The ground between two
// corners may rise or dip, so the body is stretched.
func (r *Route) passes(m *Mesh, shape collide.Shape) bool {
	from, stretch := r.feet, dmath.Vec3{Y: m.body.Height}
	for _, to := range r.corners[r.next:] {
		body := collide.Capsule(from.Sub(stretch.Scale(0.5)), from.Add(stretch), m.body.Radius-m.cell)
		if _, hit := collide.Sweep(body, to.Sub(from), shape); hit {
			return true
		}
		from = to
	}
	return false
}

func (r *Route) ask(f *Finder) {
	if !r.waiting {
		r.waiting, f.waiting = true, append(f.waiting, r)
	}
}

// receive takes the path that the finder has just found, and returns the steps that it took.
func (r *Route) receive(f *Finder) int {
	s := &f.search
	r.waiting, r.corners, r.aim, r.changes = false, r.corners[:0], s.asked, s.changes
	r.headFor(0)
	switch s.best {
	case none:
		r.status = Lost
		return 0
	case s.goal.rect:
		r.status = Following
	default:
		r.status = Unreachable
	}
	r.corners = s.appendPath(r.corners, f.mesh)
	return len(s.passages)
}
