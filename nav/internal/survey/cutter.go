package survey

import (
	"math"
	"slices"
)

// cutter covers a field's tile with rectangles. It starts each as far from any border as
// it can and grows it on all sides, so that most ground is in a few large ones.
type cutter struct {
	*field
	// owners holds each place's rectangle, or none.
	owners []int32
	// alike holds, for each place and side, the place there if the two can share a rectangle.
	alike [][Sides]int32
	// inside holds the growing rectangle's places, by sample.
	inside []int32
	order  []int32
	row    []int32
	tile   Tile
}

func (c *cutter) cut(f *field) Tile {
	c.field, c.tile = f, Tile{}
	c.inside = slices.Grow(c.inside[:0], len(f.starts))[:len(f.starts)]
	c.pairAlike()
	c.sortByDepth()
	for _, seed := range slices.Backward(c.order) {
		if c.owners[seed] == none {
			c.grow(seed)
		}
	}
	// An exit held the place that it leads to, whose rectangle is now known.
	for i := range c.tile.Exits {
		c.tile.Exits[i].Within = c.owners[c.tile.Exits[i].Within]
	}
	return c.tile
}

func (c *cutter) pairAlike() {
	c.alike = c.alike[:0]
	for range c.places {
		c.alike = append(c.alike, [Sides]int32{none, none, none, none})
	}
	for i := range int32(len(c.places)) {
		for side := range Sides / 2 {
			next := c.beside(i, side)
			if next == none {
				continue
			}
			if p, q := &c.places[i], &c.places[next]; c.inTile(p) && c.inTile(q) && p.gates == q.gates && (p.brink > 0) == (q.brink > 0) {
				c.alike[i][side], c.alike[next][side.Opposite()] = next, i
			}
		}
	}
}

// sortByDepth lists the tile's walkable places from the borders inwards, and leaves them
// all without an owner.
func (c *cutter) sortByDepth() {
	const listed = 0
	c.order, c.owners = c.order[:0], c.owners[:0]
	for i := range int32(len(c.places)) {
		c.owners = append(c.owners, none)
		if p := &c.places[i]; p.steep || !c.inTile(p) {
			continue
		}
		if slices.Contains(c.alike[i][:], none) {
			c.order, c.owners[i] = append(c.order, i), listed
		}
	}
	for n := 0; n < len(c.order); n++ {
		for side := range Sides {
			if next := c.alike[c.order[n]][side]; next != none && c.owners[next] == none {
				c.order, c.owners[next] = append(c.order, next), listed
			}
		}
	}
	for _, i := range c.order {
		c.owners[i] = none
	}
}

// grow makes a rectangle round a place. Until it is finished, it is measured in samples.
func (c *cutter) grow(seed int32) {
	p, id := &c.places[seed], int32(len(c.tile.Rects))
	r := Rect{Min: p.at, Max: p.at, Brink: p.brink > 0, Gates: c.gateSets[p.gates]}
	c.inside[p.column], c.owners[seed] = seed, id
	c.measure(&r)
	for stopped := 0; stopped != 1<<Sides-1; {
		for side := range Sides {
			if stopped&(1<<side) == 0 && !c.extend(&r, side, id) {
				stopped |= 1 << side
			}
		}
	}
	for side := range Sides {
		c.listExits(&r, side, id)
	}
	for axis := range r.Min {
		r.Min[axis], r.Max[axis] = c.firstCell(axis, r.Min[axis]), c.firstCell(axis, r.Max[axis]+1)-1
	}
	c.tile.Rects = append(c.tile.Rects, r)
}

// edge returns the place of a rectangle that is on a side, at a sample along that side.
func (c *cutter) edge(r *Rect, side Side, along int32) int32 {
	if side.Axis() == 0 {
		return c.inside[c.index(r.Edge(side), along)]
	}
	return c.inside[c.index(along, r.Edge(side))]
}

// extend adds a row to one side, if all of it is free, joined up and even enough.
func (c *cutter) extend(r *Rect, side Side, id int32) bool {
	across := 1 - side.Axis()
	c.row = c.row[:0]
	for along := r.Min[across]; along <= r.Max[across]; along++ {
		next := c.alike[c.edge(r, side, along)][side]
		if next == none || c.owners[next] != none || len(c.row) > 0 && c.alike[c.row[len(c.row)-1]][across] != next {
			return false
		}
		c.row = append(c.row, next)
		c.inside[c.places[next].column] = next
	}
	larger := *r
	if side.Sign() > 0 {
		larger.Max[side.Axis()]++
	} else {
		larger.Min[side.Axis()]--
	}
	c.measure(&larger)
	if !c.isEven(&larger) {
		return false
	}
	for _, i := range c.row {
		c.owners[i] = id
	}
	*r = larger
	return true
}

func (c *cutter) groundAt(x, z int32) float64 { return c.places[c.inside[c.index(x, z)]].ground }

func (c *cutter) measure(r *Rect) {
	r.Heights = [4]float64{
		c.groundAt(r.Min[0], r.Min[1]), c.groundAt(r.Max[0], r.Min[1]),
		c.groundAt(r.Min[0], r.Max[1]), c.groundAt(r.Max[0], r.Max[1]),
	}
}

// isEven reports whether a rectangle's corners predict its ground well enough to tell it
// from a ledge or another floor. It tries a few rows and columns, evenly spaced.
func (c *cutter) isEven(r *Rect) bool {
	const parts = 4
	tolerance := c.body.Radius / 2 * float64(c.stride)
	for i := range int32(parts + 1) {
		x := r.Min[0] + (r.Max[0]-r.Min[0])*i/parts
		for j := range int32(parts + 1) {
			z := r.Min[1] + (r.Max[1]-r.Min[1])*j/parts
			if math.Abs(c.groundAt(x, z)-r.Height(float64(x), float64(z))) > tolerance {
				return false
			}
		}
	}
	return true
}

func (c *cutter) listExits(r *Rect, side Side, id int32) {
	axis, across := side.Axis(), 1-side.Axis()
	for along := r.Min[across]; along <= r.Max[across]; along++ {
		from := c.edge(r, side, along)
		next := c.places[from].next[side]
		if next == none {
			continue
		}
		to := &c.places[next]
		exit := Exit{From: id, Side: side, Height: to.ground, Within: next, Drop: c.beside(from, side) == none}
		exit.To[axis] = c.firstCell(axis, to.at[axis])
		if side.Sign() < 0 {
			exit.To[axis] += c.stride - 1
		}
		for cell := range c.stride {
			exit.To[across] = c.firstCell(across, along) + cell
			c.tile.Exits = append(c.tile.Exits, exit)
		}
	}
}
