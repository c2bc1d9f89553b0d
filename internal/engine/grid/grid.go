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
// side by side, so a query reads one slice for each row. The zero Grid is empty.
type Grid struct {
	added, sorted []Point
	starts        []int32 // where each cell begins in sorted

	minX, minZ, scale float64
	columns, rows     int
}

// Reset forgets the points added.
func (g *Grid) Reset() { g.added = g.added[:0] }

// Add adds a point, unless it is not finite. Queries see it after Build.
func (g *Grid) Add(p Point) {
	if p.At.IsFinite() {
		g.added = append(g.added, p)
	}
}

// Build sorts the points into cells of at least the given size, and larger if that
// would make far more cells than points.
func (g *Grid) Build(cell float64) {
	g.sorted = slices.Grow(g.sorted[:0], len(g.added))[:len(g.added)]
	if g.rows = 0; len(g.added) == 0 {
		return
	}
	g.minX, g.minZ = math.Inf(1), math.Inf(1)
	maxX, maxZ := math.Inf(-1), math.Inf(-1)
	for _, p := range g.added {
		g.minX, g.minZ, maxX, maxZ = min(g.minX, p.At.X), min(g.minZ, p.At.Z), max(maxX, p.At.X), max(maxZ, p.At.Z)
	}
	most := 2*int(math.Sqrt(float64(len(g.added)))) + 1
	g.scale = 1 / max(cell, (maxX-g.minX)/float64(most), (maxZ-g.minZ)/float64(most))
	g.columns, g.rows = g.step(maxX-g.minX, most+1)+1, g.step(maxZ-g.minZ, most+1)+1

	g.starts = slices.Grow(g.starts[:0], (most+1)*(most+1)+2)[:g.columns*g.rows+2]
	clear(g.starts)
	for _, p := range g.added {
		g.starts[g.cell(p.At)+2]++
	}
	for i := 2; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	for _, p := range g.added {
		next := &g.starts[g.cell(p.At)+1]
		g.sorted[*next] = p
		*next++
	}
}

// step turns a distance from the grid's corner into one of n columns or rows.
func (g *Grid) step(distance float64, n int) int {
	if cells := distance * g.scale; cells > 0 {
		return int(min(cells, float64(n-1)))
	}
	return 0
}

func (g *Grid) cell(p dmath.Vec3) int {
	return g.step(p.Z-g.minZ, g.rows)*g.columns + g.step(p.X-g.minX, g.columns)
}

// Sorted returns every point, cell by cell.
func (g *Grid) Sorted() []Point { return g.sorted }

// Rows returns runs of points that include all those between two corners.
func (g *Grid) Rows(low, high dmath.Vec3) iter.Seq[[]Point] {
	return func(yield func([]Point) bool) {
		if g.rows == 0 {
			return
		}
		left, right := g.step(low.X-g.minX, g.columns), g.step(high.X-g.minX, g.columns)
		for row, last := g.step(low.Z-g.minZ, g.rows), g.step(high.Z-g.minZ, g.rows); row <= last; row++ {
			if !yield(g.sorted[g.starts[row*g.columns+left]:g.starts[row*g.columns+right+1]]) {
				return
			}
		}
	}
}
