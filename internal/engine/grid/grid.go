// Package grid finds the points near a place. It is rebuilt on every tick, which
// costs less than keeping a tree when everything moves.
package grid

import (
	"iter"
	"math"
	"slices"

	"github.com/foretick/foretick/dmath"
)

// Point is something at a place.
type Point struct {
	At    dmath.Vec3
	Index int
}

// Grid sorts points into square cells on the ground plane. The cells of a row lie
// side by side, so a query reads a slice or two for each row. The zero Grid is empty.
//
// Where the points are too far apart for every cell to be kept, the grid wraps round,
// and distant cells share their storage. Cells never grow, so one distant point does
// not crowd the others together.
type Grid struct {
	added, sorted []Point
	cells         []int32 // that of each point added
	starts        []int32 // where each cell begins in sorted
	x, z          axis
}

// axis divides one direction into steps of a cell.
type axis struct {
	origin, scale float64
	// last is the step of the furthest point, and kept the number of steps after which
	// the grid wraps.
	last, kept int64
}

// farthest bounds an origin and a step, so that no point costs the others their precision.
const farthest = 1 << 40

func newAxis(low, high, cell float64) axis {
	a := axis{origin: max(low, -farthest), scale: 1 / cell, last: 1 << 52}
	a.last = a.step(high)
	return a
}

func (a *axis) step(at float64) int64 {
	if steps := (at - a.origin) * a.scale; steps > 0 {
		return int64(min(steps, float64(a.last)))
	}
	return 0
}

func (a *axis) wrap(step int64) int {
	if step >= a.kept {
		step %= a.kept
	}
	return int(step)
}

// span returns the first of the kept steps that lie between two places, and their number.
func (a *axis) span(low, high float64) (first, n int) {
	from := a.step(low)
	if steps := a.step(high) - from + 1; steps < a.kept {
		return a.wrap(from), int(max(steps, 0))
	}
	return 0, int(a.kept)
}

// Reset forgets the points added. It gives back memory that is far more than they needed, as
// when most entities have fallen asleep.
func (g *Grid) Reset() {
	const small = 4096
	if g.added = g.added[:0]; cap(g.sorted) > 4*len(g.sorted)+small {
		*g = Grid{}
	}
}

// Add adds a point, unless it is not finite. Queries see it after Build.
func (g *Grid) Add(p Point) {
	if p.At.IsFinite() {
		g.added = append(g.added, p)
	}
}

// Build sorts the points into cells of a size.
func (g *Grid) Build(cell float64) {
	g.sorted = slices.Grow(g.sorted[:0], len(g.added))[:len(g.added)]
	if len(g.added) == 0 {
		return
	}
	g.layOut(cell)
	g.cells = g.cells[:0]
	for _, p := range g.added {
		cell := g.z.wrap(g.z.step(p.At.Z))*int(g.x.kept) + g.x.wrap(g.x.step(p.At.X))
		g.cells = append(g.cells, int32(cell))
		g.starts[cell+2]++
	}
	for i := 2; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	for i, p := range g.added {
		next := &g.starts[g.cells[i]+1]
		g.sorted[*next] = p
		*next++
	}
}

// layOut makes empty cells for the points added: at most about four for each.
func (g *Grid) layOut(cell float64) {
	low, high := g.added[0].At, g.added[0].At
	for _, p := range g.added {
		low.X, low.Z, high.X, high.Z = min(low.X, p.At.X), min(low.Z, p.At.Z), max(high.X, p.At.X), max(high.Z, p.At.Z)
	}
	g.x, g.z = newAxis(low.X, high.X, cell), newAxis(low.Z, high.Z, cell)
	// A narrow world leaves more cells for its length. The side is odd, so that places
	// that are a power of two apart do not share cells.
	side := 2*int64(math.Sqrt(float64(len(g.added)))) + 3
	g.x.kept = min(g.x.last+1, side*side/min(g.z.last+1, side))
	g.z.kept = min(g.z.last+1, side*side/g.x.kept)
	g.starts = slices.Grow(g.starts[:0], int(side*side+2))[:g.x.kept*g.z.kept+2]
	clear(g.starts)
}

// Sorted returns every point, cell by cell.
func (g *Grid) Sorted() []Point { return g.sorted }

// Rows returns runs of points that include all those between two corners, once each.
func (g *Grid) Rows(low, high dmath.Vec3) iter.Seq[[]Point] {
	return func(yield func([]Point) bool) {
		if len(g.sorted) == 0 {
			return
		}
		left, width := g.x.span(low.X, high.X)
		top, height := g.z.span(low.Z, high.Z)
		columns := int(g.x.kept)
		for i := range height {
			row := g.starts[g.z.wrap(int64(top+i))*columns:]
			if !yield(g.sorted[row[left]:row[min(left+width, columns)]]) {
				return
			}
			if wrapped := left + width - columns; wrapped > 0 && !yield(g.sorted[row[0]:row[wrapped]]) {
				return
			}
		}
	}
}
