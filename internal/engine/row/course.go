package row

import (
	"math/bits"

	"github.com/foretick/foretick/wire"
)

// FarSpan is the ticks from a delta's far baseline to its newest.
const FarSpan = 8

// course is where a straight line through its baselines would put a leaf. All its arithmetic
// wraps alike at both ends, so any baselines at all round-trip.
type course struct {
	// ahead is how far each cell is expected to go, and moving has a bit for each that moved.
	ahead  [4]int64
	moving int
	// noise is the most that the rounding of the rows can put each cell off its course.
	noise [4]uint64
	// reach is the most that a cell is expected to go.
	reach uint64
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
// Those have one for each width of the reach, and for whether the cell has most of that.
const (
	noiseClasses = 8
	reachWidths  = 9
	missClasses  = noiseClasses + 2*2*reachWidths
)

func (f *leaf) plot(c *course, base *Base) {
	if base.Older == nil {
		return
	}
	last, older, far := base.Last[f.at:][:f.n], base.Older[f.at:][:f.n], base.Far
	if f.sort == sortRotation && last[0] != older[0] {
		return // their cells are different components
	}
	age := int64(base.Age)
	for i := range last {
		moved, span := f.wrap(i, last[i]-older[i]), int64(base.Span)
		if moved == 0 {
			continue
		}
		// A longer line is truer, if the two differ by no more than their rounding.
		if far != nil {
			long := f.wrap(i, last[i]-far[f.at+i])
			if magnitude(long*span-moved*FarSpan) < uint64(span+FarSpan) {
				moved, span = long, FarSpan
			}
		}
		ahead := moved * age
		c.ahead[i], c.noise[i] = over(ahead+(ahead>>63|1)*(span/2), span), uint64(over(age+span/2, span))+1
		c.moving |= 1 << i
		c.reach = max(c.reach, magnitude(c.ahead[i]))
	}
}

// over divides by a span. It does so with shifts for the usual ones.
func over(v, span int64) int64 {
	switch span {
	case FarSpan:
		return v / FarSpan
	case 2:
		return v / 2
	}
	return v / span
}

func magnitude(v int64) uint64 { return uint64(max(v, -v)) }

// move is how a leaf is coded against its course.
type move struct {
	course
	shape  int
	misses [4]int64
}

// follow works out the move of a leaf to some cells into m, which is zero.
func (f *leaf) follow(m *move, cells []int64, base *Base) {
	f.plot(&m.course, base)
	for i, last := range base.Last[f.at:][:f.n] {
		went := f.wrap(i, cells[i]-last)
		way, miss := wandered, f.wrap(i, went-m.ahead[i])
		switch moving := m.moving>>i&1 != 0; {
		case moving && magnitude(miss) <= m.noise[i]:
			way = onCourse
		case went == 0:
			way = stayed
		case moving && magnitude(miss) < magnitude(went):
			way = veered
		default:
			miss = went
		}
		m.shape, m.misses[i] = m.shape|way<<(i*shapeBits), miss
	}
}

// expected returns the shape of a leaf that keeps its course.
func (c *course) expected() int { return c.moving&1 | c.moving&2<<1 | c.moving&4<<2 | c.moving&8<<3 }

// hasShape reports whether a leaf that left its course says how. A lone cell at rest can only wander.
func (f *leaf) hasShape(c *course) bool { return f.n > 1 || c.moving != 0 }

// missCode returns the code of a cell's miss, and the least size that the miss can have.
func (f *leaf) missCode(c *course, i, way int) (code *table, least uint64) {
	codes := f.misses[i*missClasses:]
	if way == onCourse {
		return codes[min(c.noise[i]-1, noiseClasses-1)], 0
	}
	kind, least := 0, c.noise[i]+1
	if way == wandered {
		kind, least = 2, 1
	}
	if magnitude(c.ahead[i]) > c.reach-c.reach/4 {
		kind++
	}
	return codes[noiseClasses+kind*reachWidths+min(bits.Len64(c.reach), reachWidths-1)], least
}

// A miss beyond the noise has one set of classes if it is forwards, the way that the cell was
// going, and another if it is backwards. Whatever turns or stops falls short.
const forwards, backwards = 0, 1

func (f *leaf) writeMove(w *wire.Writer, m *move, missed bool) {
	if missed && f.hasShape(&m.course) {
		f.shapes[m.moving].write(w, m.shape)
	}
	for i, shape := 0, m.shape; shape != 0; i, shape = i+1, shape>>shapeBits {
		way, miss := shape%(1<<shapeBits), m.misses[i]
		if way == stayed {
			continue
		}
		switch code, least := f.missCode(&m.course, i, way); {
		case way == onCourse:
			code.writeNumber(w, zigzag(miss))
		case (miss < 0) == (m.ahead[i] < 0):
			code.writeIn(w, forwards, magnitude(miss)-least)
		default:
			code.writeIn(w, backwards, magnitude(miss)-least)
		}
	}
}

// readMove changes cells, which hold the last value.
func (f *leaf) readMove(r *wire.Reader, cells []int64, base *Base, missed bool) {
	var c course
	f.plot(&c, base)
	shape := c.expected()
	if missed && f.hasShape(&c) {
		shape = f.shapes[c.moving].read(r)
	} else if missed {
		shape = wandered
	}
	for i := 0; shape != 0; i, shape = i+1, shape>>shapeBits {
		switch way := shape % (1 << shapeBits); way {
		case wandered:
			cells[i] = f.wrap(i, cells[i]+f.readMiss(r, &c, i, way))
		case onCourse, veered:
			cells[i] = f.wrap(i, cells[i]+c.ahead[i]+f.readMiss(r, &c, i, way))
		}
	}
}

func (f *leaf) readMiss(r *wire.Reader, c *course, i, way int) int64 {
	code, least := f.missCode(c, i, way)
	if way == onCourse {
		return unzigzag(code.readNumber(r))
	}
	symbol := code.read(r)
	miss := int64(readInClass(r, symbol%classes) + least)
	if (symbol/classes == backwards) != (c.ahead[i] < 0) {
		return -miss
	}
	return miss
}
