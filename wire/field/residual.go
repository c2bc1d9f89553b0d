package field

import (
	"github.com/foretick/foretick/internal/format/lattice"
	"github.com/foretick/foretick/wire"
)

type point = lattice.Point

// track is what both ends know about a point before it is coded: where it was,
// and so where a straight line would put it. What is sent is the residual, the
// point less that prediction, in one of three forms:
//
//   - With no motion to go by, the components share one width.
//   - A point that kept its course is off only by the rounding of its two
//     baselines, which has a known bound.
//   - A point that turned or stopped is off by a part of the distance that it
//     was expected to go, so that distance sizes a Rice code.
//
// All arithmetic wraps alike at both ends, so any baselines at all round-trip.
type track struct {
	n     int // components in use
	width int // bits at which the first component wraps

	guess  point
	moving [4]bool
	reach  uint64 // the most that a component is expected to move
	noise  uint64 // the most that rounding usually adds to a component
}

// follow moves the guess, which starts at the last point, along the line from older.
func (t *track) follow(older *point, age, span int) {
	for i := range t.n {
		moved := t.wrap(i, t.guess[i]-older[i])
		ahead := moved * int64(age)
		if span > 1 {
			ahead = (ahead + (ahead>>63|1)*int64(span/2)) / int64(span)
		}
		t.guess[i] += ahead
		t.moving[i] = moved != 0
		t.reach = max(t.reach, uint64(max(ahead, -ahead)))
	}
	t.noise = uint64(max(age/span, 1))
}

func (t *track) wrap(i int, v int64) int64 {
	if i == 0 {
		return lattice.SignExtend(v, t.width)
	}
	return v
}

// riceOrder suits residuals of about a quarter of the reach.
func (t *track) riceOrder() int { return min(max(width(t.reach)-2, 0), 56) }

func (t *track) write(w *wire.Writer, p *point) {
	var residual [4]uint64
	steady := true
	for i := range t.n {
		residual[i] = zigzag(t.wrap(i, p[i]-t.guess[i]))
		steady = steady && (residual[i] == 0 || t.moving[i] && residual[i] <= 2*t.noise)
	}
	if t.reach == 0 {
		writeTogether(w, residual[:t.n])
		return
	}
	w.Bool(steady)
	for i, u := range residual[:t.n] {
		switch {
		case steady && t.moving[i]:
			writeBelow(w, u, 2*t.noise+1)
		case steady:
		case t.moving[i]:
			writeRice(w, u, t.riceOrder())
		default:
			if w.Bool(u != 0); u != 0 {
				writeRice(w, u-1, t.riceOrder())
			}
		}
	}
}

func (t *track) read(r *wire.Reader) (p point) {
	var residual [4]uint64
	if t.reach == 0 {
		readTogether(r, residual[:t.n])
	} else {
		t.readMoving(r, residual[:t.n])
	}
	for i := range t.n {
		p[i] = t.wrap(i, t.guess[i]+unzigzag(residual[i]))
	}
	return p
}

func (t *track) readMoving(r *wire.Reader, residual []uint64) {
	steady := r.Bool()
	for i := range residual {
		switch {
		case steady && t.moving[i]:
			residual[i] = readBelow(r, 2*t.noise+1)
		case steady:
		case t.moving[i]:
			residual[i] = readRice(r, t.riceOrder())
		case r.Bool():
			residual[i] = readRice(r, t.riceOrder()) + 1
		}
	}
}
