package survey

import (
	"math"
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// slack forgives a step or a drop that was modelled at exactly the body's limit.
const slack = 0.002

// brinkCells is the width of the brink: the body's overhang, and a cell more.
const brinkCells = CellsPerRadius + 1

// place is where the capsule comes to rest in a column.
type place struct {
	at     Point // the sample
	column int32
	// The capsule is free with its feet anywhere from feet to ceiling.
	feet, ceiling float64
	// ground is the height of what it stands on, and rise how much higher or lower the
	// ground of the next sample may be.
	ground, rise float64
	// next is where a step to each side ends, or none.
	next [Sides]int32
	// steep means that the body would slide off.
	steep bool
	// open has a bit for each side on which nothing stops the body.
	open uint8
	// brink counts down to zero with the samples between here and a fall.
	brink uint8
	// gates indexes field.gateSets.
	gates int32
}

// field is the places of a tile and its apron.
type field struct {
	grid
	body   Body
	places []place
	// starts holds each column's first place, and then their number.
	starts []int32
	// undersides holds the height below which each column is empty.
	undersides []float64
	gateSets   [][]int32
}

func (f *field) fill(c *columns, body Body) {
	f.grid, f.body, f.places, f.starts = c.grid, body, slices.Grow(f.places[:0], len(c.spans)), f.starts[:0]
	f.undersides, f.gateSets = f.undersides[:0], [][]int32{nil}
	for column, at := range c.lowest {
		f.starts = append(f.starts, int32(len(f.places)))
		f.undersides = append(f.undersides, math.Inf(1))
		if at != none {
			f.undersides[column] = c.spans[at].bottom
		}
		for ; at != none; at = c.spans[at].next {
			s := &c.spans[at]
			p := place{at: Point{int32(column) % f.width, int32(column) / f.width}, column: int32(column), feet: s.top.feet, ceiling: math.Inf(1)}
			if s.next != none {
				p.ceiling = c.spans[s.next].bottom
			}
			// Something steep that is no higher than a step counts as the floor under it.
			p.steep = s.top.contact > s.floor.contact+body.StepHeight+slack
			p.ground, p.rise = s.floor.contact, max(body.StepHeight, float64(s.slope*f.spacing()))+slack
			f.places = append(f.places, p)
		}
	}
	f.starts = append(f.starts, int32(len(f.places)))
	for i := range f.places {
		for side := range Sides {
			f.join(&f.places[i], side)
		}
	}
}

// join finds where a step to one side ends.
func (f *field) join(p *place, side Side) {
	p.next[side] = none
	if p.steep {
		return
	}
	// The body may slide down something steep on its way to a lower floor.
	for from := p; ; {
		if along := from.at[side.Axis()] + side.Sign(); along < 0 || along >= f.width {
			return
		}
		column := from.column + side.Sign()*(1+int32(side.Axis())*(f.width-1))
		i := f.landing(from, column)
		if i == none && f.undersides[column] > from.feet || i != none && f.places[i].feet < p.feet {
			p.open |= 1 << side
		}
		if i == none {
			return
		}
		to := &f.places[i]
		if !to.steep {
			climb := to.ground - p.ground
			if size := math.Abs(climb); size <= p.rise || size <= to.rise || climb < 0 && size <= f.body.MaxDrop+slack {
				p.next[side] = i
			}
			return
		}
		if to.feet >= from.feet {
			return
		}
		from = to
	}
}

// landing returns the highest place in a column that a capsule can move across to.
func (f *field) landing(from *place, column int32) int32 {
	for i := f.starts[column+1] - 1; i >= f.starts[column]; i-- {
		if to := &f.places[i]; to.feet <= from.ceiling && to.feet <= from.feet+f.body.Height && to.ceiling >= from.feet {
			return i
		}
	}
	return none
}

// beside returns the place to one side, if the body can walk there and back.
func (f *field) beside(i int32, side Side) int32 {
	if next := f.places[i].next[side]; next != none && f.places[next].next[side.Opposite()] == i {
		return next
	}
	return none
}

// isOpen reports whether the field is one floor with nothing on it.
func (f *field) isOpen() bool {
	for column := range f.width * f.width {
		if f.starts[column+1] != column+1 {
			return false
		}
	}
	for i := range f.places {
		for side := range Sides / 2 {
			if f.places[i].at[side.Axis()] < f.width-1 && f.beside(int32(i), side) == none {
				return false
			}
		}
	}
	return true
}

func (f *field) markBrinks() {
	var queue []int32
	for i := range f.places {
		p := &f.places[i]
		for side := range Sides {
			if p.open&(1<<side) != 0 && p.brink == 0 && f.beside(int32(i), side) == none {
				p.brink, queue = uint8(brinkCells/f.stride), append(queue, int32(i))
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		inner := f.places[queue[0]].brink - 1
		for side := range Sides {
			if next := f.beside(queue[0], side); next != none && f.places[next].brink < inner {
				f.places[next].brink, queue = inner, append(queue, next)
			}
		}
	}
}

// markGates gives each place the set of the gates that a body there would touch.
func (f *field) markGates(shapes []collide.Shape, near []int32) {
	for _, gate := range near {
		bounds := shapes[gate].Bounds().Expand(f.body.Radius)
		firstRow, lastRow := f.samples(1, bounds.Min.Z, bounds.Max.Z)
		first, last := f.samples(0, bounds.Min.X, bounds.Max.X)
		extended := map[int32]int32{} // each set, and that set with this gate
		for row := firstRow; row <= lastRow; row++ {
			for i := f.starts[f.index(first, row)]; i < f.starts[f.index(last+1, row)]; i++ {
				p := &f.places[i]
				if !collide.Overlaps(f.body.Capsule(f.feetOf(p)), shapes[gate]) {
					continue
				}
				if extended[p.gates] == 0 {
					extended[p.gates] = int32(len(f.gateSets))
					f.gateSets = append(f.gateSets, append(slices.Clone(f.gateSets[p.gates]), gate))
				}
				p.gates = extended[p.gates]
			}
		}
	}
}

func (f *field) feetOf(p *place) dmath.Vec3 {
	return dmath.Vec3{X: f.position(0, p.at[0]), Y: p.feet, Z: f.position(1, p.at[1])}
}
