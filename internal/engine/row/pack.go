package row

import (
	"errors"
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/format/lattice"
	"github.com/foretick/foretick/wire"
)

var errRange = errors.New("wire: a value is outside its declared range")

// Pack appends the row of a value, given the numbers that it flattens to. The value must be
// rounded for the layout's audience.
func (l *Layout) Pack(dst []int64, numbers []float64) []int64 {
	dst, _ = l.pack(dst, numbers)
	return dst
}

func (l *Layout) pack(dst []int64, numbers []float64) (_ []int64, rest []float64) {
	start := len(dst)
	dst = append(dst, l.zero...)
	for i := range l.leaves {
		f := &l.leaves[i]
		numbers = f.before.skip(numbers)
		if f.sort < sortText {
			numbers = f.pack(dst[start+f.at:][:f.n], numbers)
			continue
		}
		count, from := int(numbers[0]), len(dst)
		numbers = numbers[1:]
		for range count {
			if f.sort == sortList {
				dst, numbers = f.entry.pack(dst, numbers)
			} else {
				dst, numbers = append(dst, int64(numbers[0])), numbers[1:]
			}
		}
		dst[start+f.at] = int64(len(dst) - from)
	}
	return dst, l.after.skip(numbers)
}

func (h *hidden) skip(numbers []float64) []float64 {
	if !h.grows {
		return numbers[h.zeros:]
	}
	for _, shape := range h.shapes {
		_, numbers = shape.Cut(numbers)
	}
	return numbers
}

func (h *hidden) appendZeros(dst []float64) []float64 {
	return append(dst, make([]float64, h.zeros)...)
}

// pack fills a leaf's cells, and returns the numbers after its own.
func (f *leaf) pack(cells []int64, x []float64) (rest []float64) {
	switch f.sort {
	case sortBool, sortInt:
		cells[0] = int64(x[0])
	case sortInt64:
		cells[0] = int64(x[0])<<32 | int64(x[1])
		return x[2:]
	case sortAxis:
		cells[0] = int64(wire.NewAxis(x[0]))
	case sortStepped:
		for i := range cells {
			cells[i] = f.grid.Index(x[i])
		}
	case sortExact:
		for i := range cells {
			cells[i] = int64(math.Float64bits(x[i]))
		}
	case sortAim:
		p := lattice.Aims(f.bits).Point(wire.AimFromAngles(x[0], x[1]))
		copy(cells, p[:])
	case sortRotation:
		p := lattice.Rotations(f.bits).Pack(&dmath.Quat{X: x[0], Y: x[1], Z: x[2], W: x[3]})
		cells[0] = int64(p.Dropped)
		copy(cells[1:], p.Rest[:])
	}
	return x[len(cells):]
}

// Unpack appends the numbers that a row's value flattens to, with zeros for what the audience
// does not get. It fails if a field has a value that rounding would not leave.
func (l *Layout) Unpack(dst []float64, row []int64) (_ []float64, err error) {
	contents := row[l.fixed:]
	for i := 0; i < len(l.leaves) && err == nil; i++ {
		f := &l.leaves[i]
		dst = f.before.appendZeros(dst)
		if f.sort < sortText {
			dst, err = f.unpack(dst, row[f.at:][:f.n])
			continue
		}
		dst, err = f.unpackContent(dst, contents[:row[f.at]])
		contents = contents[row[f.at]:]
	}
	return l.after.appendZeros(dst), err
}

func (f *leaf) unpackContent(dst []float64, content []int64) (_ []float64, err error) {
	count := len(dst)
	dst = append(dst, 0)
	for ; len(content) > 0 && err == nil; dst[count]++ {
		if f.sort == sortText {
			dst, content = append(dst, float64(content[0])), content[1:]
			continue
		}
		dst, err = f.entry.Unpack(dst, content)
		_, content = f.entry.cut(content)
	}
	return dst, err
}

func (f *leaf) unpack(dst []float64, cells []int64) ([]float64, error) {
	sound := true
	switch f.sort {
	case sortBool:
		dst = append(dst, float64(cells[0]))
	case sortInt:
		dst, sound = append(dst, float64(cells[0])), f.holds(cells[0])
	case sortInt64:
		high := cells[0] >> 32
		if !f.signed {
			high = int64(uint32(high))
		}
		dst, sound = append(dst, float64(high), float64(uint32(cells[0]))), f.holds(cells[0])
	case sortAxis:
		dst, sound = append(dst, wire.Axis(cells[0]).Float()), f.holds(cells[0])
	case sortStepped:
		for _, index := range cells {
			x := f.grid.Value(index)
			if f.grid.Narrow {
				x = f.grid.Round(x)
			}
			dst, sound = append(dst, x), sound && index >= f.grid.Low && index <= f.grid.High
		}
	case sortExact:
		for _, bits := range cells {
			x := f.grid.Round(math.Float64frombits(uint64(bits)))
			dst, sound = append(dst, x), sound && math.Float64bits(x) == uint64(bits)
		}
	case sortAim:
		grid, p := lattice.Aims(f.bits), lattice.Point{cells[0], cells[1]}
		aim := grid.Value(p)
		yaw, pitch := aim.Angles()
		dst, sound = append(dst, yaw, pitch), grid.Point(aim) == p
	case sortRotation:
		dropped := int(min(uint64(cells[0]), lattice.ZeroQuat))
		q := lattice.Rotations(f.bits).Unpack(lattice.Packed{Dropped: dropped, Rest: lattice.Point{cells[1], cells[2], cells[3]}})
		dst, sound = append(dst, q.X, q.Y, q.Z, q.W), q != dmath.Quat{} || cells[0] == lattice.ZeroQuat
	}
	if !sound {
		return dst, errRange
	}
	return dst, nil
}

// holds reports whether an integer is in range, be it signed or not.
func (f *leaf) holds(v int64) bool { return uint64(v-f.low) <= uint64(f.high-f.low) }
