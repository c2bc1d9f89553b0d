package nav

import (
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/nav/internal/survey"
)

const (
	// brinkCost is the cost of a metre next to a fall, and dropCost that of a drop, in metres.
	brinkCost, dropCost = 4, 1
	// haste weighs the distance left. Above 1, a search takes far fewer steps and its
	// path may be a little longer than the shortest.
	haste = 1.3
	// hopelessSteps is how long a search looks for the way that ends nearest to a goal
	// that it cannot reach.
	hopelessSteps = 4000
	// locateSteps is what finding a point on the mesh is charged.
	locateSteps = 30
)

// search is A* over rectangles, which can be left and taken up again. It enters each at
// the point of the portal that is most nearly on the way to the goal.
type search struct {
	running bool
	start   spot
	// goal has no rectangle if it cannot be reached.
	goal spot
	// asked is the goal as it was given, and changes is Finder.changes at the start.
	asked   dmath.Vec3
	changes int
	steps   int

	// visits has an entry for each rectangle, which counts if it bears this search's number.
	visits []visit
	number uint32
	open   frontier
	// best is the goal's rectangle, or else the one nearest to the goal so far.
	best     int32
	distance float64

	passages []passage
}

type visit struct {
	search uint32
	done   bool
	// from is the rectangle before, and portal the index of that one's portal to here.
	from, portal int32
	at           dmath.Vec3
	cost         float64
}

// begin returns the steps that it took.
func (s *search) begin(f *Finder, feet, goal dmath.Vec3) int {
	m := f.mesh
	s.start, s.asked, s.changes, s.best = f.locate(feet), goal, f.changes, none
	if s.start.rect == none {
		return locateSteps
	}
	steps := f.reach.mark(f, m.rects[s.start.rect].area)
	s.goal = f.nearestReachable(goal, m.body.Radius)
	if s.goal.rect == none { // the goal may be in the air, or on something
		s.goal = f.nearestReachable(goal, 2*m.body.Height)
	}
	if s.goal.rect == none {
		s.goal.at = goal
	}
	if s.number++; s.number == 1 {
		s.visits = make([]visit, len(m.rects))
	}
	s.running, s.steps, s.distance = true, 0, math.Inf(1)
	s.visits[s.start.rect] = visit{search: s.number, from: none, at: s.start.at}
	s.open = append(s.open[:0], candidate{rect: s.start.rect})
	return steps + 2*locateSteps
}

// advance searches until it has finished or spent a budget, and returns what it spent.
func (s *search) advance(f *Finder, budget int) int {
	before := s.steps
	for s.running && s.steps-before < budget {
		if len(s.open) == 0 || s.goal.rect == none && s.steps > hopelessSteps {
			s.running = false
			break
		}
		i := s.open.pop()
		s.steps++
		if i == s.goal.rect {
			s.running, s.best = false, i
		} else if !s.visits[i].done {
			s.expand(f, i)
		}
	}
	return s.steps - before
}

func (s *search) expand(f *Finder, i int32) {
	m, r, here := f.mesh, &f.mesh.rects[i], &s.visits[i]
	here.done = true
	if distance := m.clamp(r, survey.Flat(s.goal.at)).Dist(s.goal.at); distance < s.distance {
		s.best, s.distance = i, distance
	}
	rate := 1.0
	if r.Brink {
		rate = brinkCost
	}
	from, goal := m.inCells(here.at), m.inCells(s.goal.at)
	s.steps += len(r.portals)
	for n := range r.portals {
		p := &r.portals[n]
		next := &s.visits[p.to]
		seen := next.search == s.number
		if seen && next.done || !f.allOpen(m.rects[p.to].Gates) {
			continue
		}
		at := m.onPortal(r, p, crossing(r, p, from, goal))
		cost := here.cost + float64(at.Dist(here.at)*rate)
		if p.drop {
			cost += dropCost
		}
		left := at.Dist(s.goal.at)
		if seen && cost+left >= next.cost+next.at.Dist(s.goal.at) {
			continue
		}
		*next = visit{search: s.number, from: i, portal: int32(n), at: at, cost: cost}
		s.open.push(candidate{p.to, cost + float64(left*haste)})
	}
}

// crossing returns the cell of a portal that makes the way from a point to the goal shortest.
func crossing(r *rect, p *portal, from, goal [2]float64) float64 {
	axis, across := p.side.Axis(), 1-p.side.Axis()
	before, after := math.Abs(border(r, p.side)-from[axis]), math.Abs(border(r, p.side)-goal[axis])
	along := from[across]
	if before > 0 {
		along = dmath.Lerp(from[across], goal[across], before/(before+after))
	}
	return min(max(along, float64(p.first)), float64(p.last))
}

// appendPath appends the corners of the path that was found, and its end.
func (s *search) appendPath(path []dmath.Vec3, m *Mesh) []dmath.Vec3 {
	end := m.clamp(&m.rects[s.best], survey.Flat(s.goal.at))
	s.passages = append(s.passages[:0], passage{end, end})
	for v := &s.visits[s.best]; v.from != none; v = &s.visits[v.from] {
		r := &m.rects[v.from]
		s.passages = append(s.passages, m.passage(r, &r.portals[v.portal]))
	}
	slices.Reverse(s.passages)
	return appendTaut(path, s.start.at, s.passages)
}

type candidate struct {
	rect  int32
	guess float64 // the cost of a whole path through it
}

// frontier is a binary heap. That of container/heap would allocate for each push.
type frontier []candidate

func (f *frontier) push(c candidate) {
	heap := append(*f, c)
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2].guess > c.guess; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], *f = c, heap
}

func (f *frontier) pop() int32 {
	heap, size := *f, len(*f)-1
	top, last, i := heap[0], heap[size], 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && heap[child+1].guess < heap[child].guess {
			child++
		}
		if heap[child].guess >= last.guess {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *f = last, heap[:size]
	return top.rect
}
