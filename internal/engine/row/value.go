package row

import (
	"math"
	"slices"

	"github.com/foretick/foretick/wire"
)

// A cell that is not expected to move is coded from whichever of three origins is nearest. Each
// origin has a set of classes, and the symbols after those stand for the code's favourites.
const (
	fromZero = iota
	fromLast
	fromTick
	origins

	firstFavourite = origins * classes
	mostFavourites = 16
)

// writeCells codes a leaf that has changed.
func (f *leaf) writeCells(w *wire.Writer, cells, last []int64, tick uint32) {
	for i, v := range cells {
		switch f.sort {
		case sortBool:
		case sortExact:
			if len(cells) > 1 {
				w.Bool(v != last[i])
			}
			if v != last[i] {
				f.grid.WriteExact(w, math.Float64frombits(uint64(v)))
			}
		default:
			f.writeValue(w, i, v, last[i], tick)
		}
	}
}

func (f *leaf) writeValue(w *wire.Writer, i int, v, last int64, tick uint32) {
	code := f.valueCode(i, last)
	if at := slices.Index(code.favourites, v); at >= 0 {
		code.write(w, firstFavourite+at)
		return
	}
	origin, distance := f.nearest(i, v, last, tick)
	code.writeIn(w, origin, distance)
	if code.seen != nil {
		class, _ := classOf(distance)
		code.seen.addValue(v, origin*classes+class)
	}
}

func (f *leaf) nearest(i int, v, last int64, tick uint32) (origin int, distance uint64) {
	distance = uint64(v)
	if f.signed {
		distance = zigzag(v)
	}
	if u := zigzag(f.wrap(i, v-last)); u < distance && last != 0 {
		origin, distance = fromLast, u
	}
	if u := zigzag(int64(int32(uint32(v) - tick))); f.ticks && u < distance {
		origin, distance = fromTick, u
	}
	return origin, distance
}

// readCells changes cells, which hold the last value.
func (f *leaf) readCells(r *wire.Reader, cells []int64, tick uint32) {
	for i, last := range cells {
		switch f.sort {
		case sortBool:
			cells[i] ^= 1
		case sortExact:
			if len(cells) == 1 || r.Bool() {
				cells[i] = int64(math.Float64bits(f.grid.ReadExact(r)))
			}
		default:
			cells[i] = f.readValue(r, i, last, tick)
		}
	}
}

func (f *leaf) readValue(r *wire.Reader, i int, last int64, tick uint32) int64 {
	code := f.valueCode(i, last)
	symbol := code.read(r)
	if symbol >= firstFavourite {
		return f.wrap(i, code.favourites[symbol-firstFavourite])
	}
	switch origin, u := symbol/classes, readInClass(r, symbol%classes); {
	case origin == fromLast:
		return f.wrap(i, last+unzigzag(u))
	case origin == fromTick:
		return int64(tick + uint32(unzigzag(u)))
	case f.signed:
		return f.wrap(i, unzigzag(u))
	default:
		return int64(u)
	}
}

func (f *leaf) valueCode(i int, last int64) *table {
	if last == 0 {
		return f.values[2*i]
	}
	return f.values[2*i+1]
}
