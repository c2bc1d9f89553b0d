package row

import (
	"math/bits"

	"github.com/foretick/foretick/wire"
)

// course is where a straight line through its two baselines would put a leaf. All its
// arithmetic wraps alike at both ends, so any baselines at all round-trip.
type course struct {
	// ahead is how far each cell is expected to go, and moving has a bit for each that moved.
	ahead  [4]int64
	moving int
	// reach is the most that a cell is expected to go, and noise the most that the rounding
	// of the three rows can put one off its course.
	reach, noise uint64
}

// A leaf that has left its course has a shape, which says one of these of each cell.
const (
	stayed   = iota // where it was
	onCourse        // but for the noise
	veered          // it is coded from where it was expected
	wandered        // it is coded from where it was, which is nearer

	shapeBits = 2
)

// How many codes a cell has for what is within the noise, and for each of the other two ways.
const (
	noiseClasses = 8
	reachClasses = 9
	missClasses  = noiseClasses + 2*reachClasses
)

func (f *leaf) plot(c *course, base *Base) {
	if base.Older == nil {
		return
	}
	last, older := base.Last[f.at:][:f.n], base.Older[f.at:][:f.n]
	if f.sort == sortRotation && last[0] != older[0] {
		return // their cells are different components
	}
	age, span := int64(base.Age), int64(base.Span)
	for i := range last {
		moved := f.wrap(i, last[i]-older[i])
		if moved == 0 {
			continue
		}
		ahead := moved * age
		if span > 1 {
			ahead = (ahead + (ahead>>63|1)*(span/2)) / span
		}
		c.ahead[i] = ahead
		c.moving |= 1 << i
		c.reach = max(c.reach, uint64(max(ahead, -ahead)))
	}
	c.noise = uint64(uint32(base.Age)/uint32(base.Span)) + 1
}

// way says how a cell that went some distance is coded, and gives its miss.
func (f *leaf) way(c *course, i int, went int64) (way int, miss uint64) {
	went = f.wrap(i, went)
	miss = zigzag(f.wrap(i, went-c.ahead[i]))
	switch moving := c.moving>>i&1 != 0; {
	case moving && miss <= 2*c.noise:
		return onCourse, miss
	case went == 0:
		return stayed, 0
	case moving && miss < zigzag(went):
		return veered, miss - 2*c.noise - 1
	}
	return wandered, zigzag(went) - 1
}

// expected returns the shape of a leaf that keeps its course.
func (c *course) expected() int { return c.moving&1 | c.moving&2<<1 | c.moving&4<<2 | c.moving&8<<3 }

// class picks among a cell's codes for a way.
func (c *course) class(way int) int {
	if way == onCourse {
		return int(min(c.noise-1, noiseClasses-1))
	}
	return noiseClasses + (way-veered)*reachClasses + min(bits.Len64(c.reach), reachClasses-1)
}

func (f *leaf) shape(c *course, misses *[4]uint64, cells []int64, base *Base) (shape int) {
	for i, last := range base.Last[f.at:][:f.n] {
		way, miss := f.way(c, i, cells[i]-last)
		shape, misses[i] = shape|way<<(i*shapeBits), miss
	}
	return shape
}

func (f *leaf) keepsCourse(cells []int64, base *Base) bool {
	var c course
	var misses [4]uint64
	f.plot(&c, base)
	return f.shape(&c, &misses, cells, base) == c.expected()
}

func (f *leaf) writeMove(w *wire.Writer, cells []int64, base *Base, missed bool) {
	var c course
	var misses [4]uint64
	f.plot(&c, base)
	shape := f.shape(&c, &misses, cells, base)
	if missed && (f.n > 1 || c.moving != 0) {
		f.shapes[c.moving].write(w, shape)
	}
	for i := 0; shape != 0; i, shape = i+1, shape>>shapeBits {
		if way := shape % (1 << shapeBits); way != stayed {
			f.misses[i*missClasses+c.class(way)].writeNumber(w, 0, misses[i])
		}
	}
}

// readMove changes cells, which hold the last value.
func (f *leaf) readMove(r *wire.Reader, cells []int64, base *Base, missed bool) {
	var c course
	f.plot(&c, base)
	shape := c.expected()
	if missed && (f.n > 1 || c.moving != 0) {
		shape = f.shapes[c.moving].read(r)
	} else if missed {
		shape = wandered
	}
	for i := 0; shape != 0; i, shape = i+1, shape>>shapeBits {
		way := shape % (1 << shapeBits)
		if way == stayed {
			continue
		}
		_, miss := f.misses[i*missClasses+c.class(way)].readNumber(r)
		switch way {
		case onCourse:
			cells[i] += c.ahead[i] + unzigzag(miss)
		case veered:
			cells[i] += c.ahead[i] + unzigzag(miss+2*c.noise+1)
		default:
			cells[i] += unzigzag(miss + 1)
		}
		cells[i] = f.wrap(i, cells[i])
	}
}
