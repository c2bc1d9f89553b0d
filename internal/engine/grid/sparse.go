package grid

import (
	"iter"
	"math"

	"github.com/foretick/foretick/dmath"
)

// Sparse holds points that stay where they are. Unlike a [Grid] it is changed a point at a
// time, and costs nothing in between.
type Sparse struct {
	scale float64
	// cells holds those that have points, and find their places in it.
	cells []cell
	find  map[cellKey]int32
	// places is by Point.Index, and says where a point is in its cell.
	places []int32
}

type cellKey struct{ x, z int32 }

type cell struct {
	key    cellKey
	points []Point
}

// NewSparse returns an empty set with cells of a size.
func NewSparse(cell float64) *Sparse { return &Sparse{scale: 1 / cell, find: map[cellKey]int32{}} }

// keyOf puts what is too far away, or nowhere, in the outermost cells.
func (s *Sparse) keyOf(at dmath.Vec3) cellKey {
	step := func(x float64) int32 {
		const last = 1 << 29
		if steps := math.Floor(x * s.scale); steps > -last {
			return int32(min(steps, last))
		}
		return -last
	}
	return cellKey{step(at.X), step(at.Z)}
}

// Add adds a point whose index is not in the set.
func (s *Sparse) Add(p Point) {
	key := s.keyOf(p.At)
	i, ok := s.find[key]
	if !ok {
		i = int32(len(s.cells))
		s.cells, s.find[key] = append(s.cells, cell{key: key}), i
	}
	if lacking := p.Index + 1 - len(s.places); lacking > 0 {
		s.places = append(s.places, make([]int32, lacking)...)
	}
	c := &s.cells[i]
	s.places[p.Index], c.points = int32(len(c.points)), append(c.points, p)
}

// Remove removes a point that was added.
func (s *Sparse) Remove(p Point) {
	key := s.keyOf(p.At)
	i, place := s.find[key], s.places[p.Index]
	c := &s.cells[i]
	moved := c.points[len(c.points)-1]
	c.points[place], s.places[moved.Index] = moved, place
	if c.points = c.points[:len(c.points)-1]; len(c.points) > 0 {
		return
	}
	last := len(s.cells) - 1
	*c = s.cells[last]
	s.find[c.key] = i
	s.cells[last], s.cells = cell{}, s.cells[:last]
	delete(s.find, key)
}

// All returns every point, in runs.
func (s *Sparse) All() iter.Seq[[]Point] {
	return func(yield func([]Point) bool) {
		for i := range s.cells {
			if !yield(s.cells[i].points) {
				return
			}
		}
	}
}

// Rows returns runs of points that include all those between two corners, once each.
func (s *Sparse) Rows(low, high dmath.Vec3) iter.Seq[[]Point] {
	return func(yield func([]Point) bool) { s.visit(low, high, yield) }
}

func (s *Sparse) visit(low, high dmath.Vec3, yield func([]Point) bool) {
	if len(s.cells) == 0 {
		return
	}
	from, to := s.keyOf(low), s.keyOf(high)
	if int64(to.x-from.x+1)*int64(to.z-from.z+1) > int64(len(s.cells)) {
		for i := range s.cells {
			c := &s.cells[i]
			if k := c.key; from.x <= k.x && k.x <= to.x && from.z <= k.z && k.z <= to.z && !yield(c.points) {
				return
			}
		}
		return
	}
	for z := from.z; z <= to.z; z++ {
		for x := from.x; x <= to.x; x++ {
			if i, ok := s.find[cellKey{x, z}]; ok && !yield(s.cells[i].points) {
				return
			}
		}
	}
}
