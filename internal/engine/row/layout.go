// Package row codes what many clients are sent of a struct.
//
// A value is packed once into a row of whole numbers, which holds only what its audience
// gets. A delta is then coded from three short rows, whatever the struct around them holds
// and however many baselines clients have. Each of its symbols has a prefix code of its own,
// from a [Book]. All of it follows from the schema, so it needs nothing of generated code but
// Flatten and Unflatten.
package row

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/internal/format/lattice"
	"github.com/foretick/foretick/wire"
)

// Layout says where each field of a struct lies in its row.
//
// A row opens with the cells of each leaf, which is a field with no fields of its own. The one
// cell of a list or a text gives the size of its content. Those contents follow in order, and
// that of a list is the rows of its entries.
type Layout struct {
	leaves []leaf
	blocks []block
	// fixed counts the cells before the contents, and zero is the row of the zero value.
	fixed int
	zero  []int64
	// sized holds the cells that give the size of a content.
	sized []int
	// after holds the fields after the last leaf that the audience does not get.
	after hidden
}

// sort is how a leaf's numbers become cells.
type sort uint8

const (
	sortFlag sort = iota // no cells: only the bit of the mask that the caller sets
	sortBool
	sortInt
	sortInt64
	sortAxis
	sortStepped
	sortExact // the bits of each float
	sortAim
	sortRotation // the component that is dropped, and the other three
	sortText
	sortList
)

type leaf struct {
	sort sort
	// moves means that it is expected to go on in a straight line.
	moves bool
	// ticks means that it may hold a tick, and signed that it may be negative.
	ticks, signed bool
	// Its cells are the n from at, and the first wraps at a width in bits.
	at, n, width int

	// values is by cell, and by whether that was zero. Shapes is by the cells that were
	// moving, and misses by cell and by [course.class].
	values, shapes, misses []*table
	edits                  *table
	entry                  *Layout

	path string
	// before holds the fields since the last leaf that the audience does not get.
	before hidden
	// low and high bound an integer, and limit is the cap of a list or a text.
	low, high int64
	limit     int
	grid      lattice.Grid
	bits      int // of an aim or a rotation
}

// hidden is a run of flattened fields that have no cells.
type hidden struct {
	shapes []*flat.Shape
	// zeros counts the numbers of their zero values.
	zeros int
	grows bool
}

// mostLeaves bounds a layout, each of whose leaves has codes of its own.
const mostLeaves = 1024

// State returns the layout of what observers get of a kind, or nil if it can have none.
func (b *Book) State(name string, schema *wire.Schema) *Layout {
	p := planner{book: b, name: name, to: wire.Observers}
	return p.plan(flat.ShapeOf(schema), leaf{sort: sortFlag, path: "header"})
}

// Event returns the layout of an event, or nil if it can have none.
func (b *Book) Event(name string, schema *wire.Schema) *Layout {
	p := planner{book: b, name: name, to: wire.Owner}
	return p.plan(flat.ShapeOf(schema))
}

// planner makes one layout.
type planner struct {
	book *Book
	// name opens the names of the layout's codes.
	name string
	to   wire.Audience
	Layout
}

// plan returns nil for a struct with bytes, which may have a coding of the game's own.
func (p *planner) plan(shape *flat.Shape, first ...leaf) *Layout {
	p.leaves = first
	if !p.add(shape, "") {
		return nil
	}
	p.zero = make([]int64, p.fixed)
	for i := range p.leaves {
		f := &p.leaves[i]
		if f.sort == sortRotation {
			p.zero[f.at] = lattice.ZeroQuat
		}
		p.book.equip(f, p.name+"/"+f.path)
	}
	for leaves := range slices.Chunk(p.leaves, blockLeaves) {
		p.blocks = append(p.blocks, newBlock(p.book, p.name, leaves))
	}
	return &p.Layout
}

func (p *planner) add(s *flat.Shape, path string) bool {
	switch {
	case !s.Scope.Covers(p.to):
		p.after.shapes = append(p.after.shapes, s)
		p.after.zeros += len(s.Zero)
		p.after.grows = p.after.grows || !s.Fixed
		return true
	case s.Kind == wire.KindBytes || s.Custom != nil || len(p.leaves) == mostLeaves:
		return false
	case s.Kind == wire.KindStruct:
		return !slices.ContainsFunc(s.Parts, func(part *flat.Shape) bool { return !p.add(part, join(path, part.Name)) })
	case s.Kind == wire.KindArray:
		for i := range s.Len {
			if !p.add(s.Parts[0], path+"["+strconv.Itoa(i)+"]") {
				return false
			}
		}
		return true
	}
	f := p.leafOf(s)
	f.path, f.at, f.before, p.after = path, p.fixed, p.after, hidden{}
	if f.sort == sortList {
		entry := planner{book: p.book, name: p.name + "/" + path, to: p.to}
		if f.entry = entry.plan(s.Parts[0]); f.entry == nil || f.entry.fixed == 0 {
			return false
		}
	}
	if f.sort >= sortText {
		p.sized = append(p.sized, f.at)
	}
	p.leaves, p.fixed = append(p.leaves, f), p.fixed+f.n
	return true
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func (p *planner) leafOf(s *flat.Shape) leaf {
	f := leaf{n: 1, width: 64, moves: s.Blend, signed: true, bits: s.Bits, limit: s.Len}
	step := s.Step
	if p.to == wire.Observers {
		step, f.bits = cmp.Or(s.Coarse, step), cmp.Or(s.CoarseBits, f.bits)
	}
	switch {
	case s.Kind == wire.KindBool:
		f.sort, f.moves = sortBool, false
	case s.Kind == wire.KindText:
		f.sort, f.moves = sortText, false
	case s.Kind == wire.KindList:
		f.sort, f.moves = sortList, false
	case s.Kind == wire.KindAxis:
		f.sort, f.low, f.high = sortAxis, -math.MaxInt8, math.MaxInt8
	case s.Kind == wire.KindInt || s.Kind == wire.KindInt64:
		f.integer(s)
	case s.Kind == wire.KindAim:
		f.sort, f.n, f.bits = sortAim, 2, cmp.Or(f.bits, 16)
		f.width = f.bits
	case s.Kind == wire.KindRotation && f.bits > 0:
		f.sort, f.n = sortRotation, 4
	default:
		f.grid = lattice.NewGrid(&s.Precision, step, f.bits, s.Kind == wire.KindAngle, s.GoType == "float32")
		f.sort, f.n, f.width = sortStepped, len(s.Zero), f.grid.Width
		if f.grid.Exact() {
			f.sort, f.moves = sortExact, false
		}
	}
	return f
}

// integer makes f the leaf of an integer, with the range that rounding holds it to.
func (f *leaf) integer(s *flat.Shape) {
	width, signed := s.Integer()
	f.sort, f.signed, f.ticks = sortInt, signed, width == 32 && !signed
	if s.Kind == wire.KindInt64 {
		f.sort = sortInt64
	}
	if s.Bits > 0 && !s.HasMin {
		width = s.Bits
	}
	f.high = ^(-1 << width)
	if signed {
		f.low = -1 << (width - 1)
		f.high = ^f.low
	}
	bound := func(x float64) int64 {
		if signed {
			return int64(x)
		}
		return int64(uint64(x))
	}
	if s.HasMin {
		f.low = bound(s.Min)
	}
	if s.HasMax {
		f.high = bound(s.Max)
	}
	if most := uint64(1)<<s.Bits - 1; s.Bits > 0 && uint64(f.high-f.low) > most {
		f.high = f.low + int64(most)
	}
}

// size returns the length of the row at the start of some cells.
func (l *Layout) size(cells []int64) int {
	size := l.fixed
	for _, at := range l.sized {
		size += int(cells[at])
	}
	return size
}

// cut returns the row at the start of some cells, and the cells after it.
func (l *Layout) cut(cells []int64) (row, rest []int64) {
	size := l.size(cells)
	return cells[:size], cells[size:]
}
