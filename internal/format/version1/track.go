package version1

import (
	"math/bits"

	"github.com/foretick/foretick/wire"
)

// point is a value of up to four components, each a whole number of steps.
type point [4]int64

// track codes a point as its distance from where its last move would take it.
type track struct {
	n     int // the components in use
	width int // the bits at which the first one wraps
	last  point
	moved point
	reach uint64 // the longest move of a component
}

func (t *track) follow(older point) {
	for i := range t.n {
		t.moved[i] = t.wrap(i, t.last[i]-older[i])
		t.reach = max(t.reach, uint64(max(t.moved[i], -t.moved[i])))
	}
}

func (t track) wrap(i int, v int64) int64 {
	if i == 0 {
		return signExtend(v, t.width)
	}
	return v
}

const (
	aloneOrder = 4  // of the code for a point with one component
	wideEscape = 15 // the 4-bit width that is followed by 6 bits more
	riceEscape = 4  // the longest unary part of a Rice code
)

// write codes a point that was at rest: which components differ, and those in one width.
func (t track) write(w *wire.Writer, p point) {
	var residuals [4]uint64
	var present uint64
	width := 0
	for i := range t.n {
		if residuals[i] = zigzag(t.wrap(i, p[i]-t.last[i])); residuals[i] != 0 {
			present, width = present|1<<i, max(width, bits.Len64(residuals[i]))
		}
	}
	if t.n == 1 {
		writeSized(w, residuals[0], aloneOrder)
		return
	}
	all := present == 1<<t.n-1
	w.Bool(all)
	if !all {
		w.Bits(present, t.n)
	}
	w.Bits(uint64(min(width, wideEscape)), 4)
	if width >= wideEscape {
		w.Bits(uint64(width-wideEscape), 6)
	}
	for _, u := range residuals {
		if u != 0 {
			w.Bits(u, width)
		}
	}
}

func (t track) read(r *wire.Reader) (p point) {
	var residuals [4]uint64
	switch {
	case t.reach > 0:
		t.readMoving(r, residuals[:t.n])
	case t.n == 1:
		residuals[0] = readSized(r, aloneOrder)
	default:
		readTogether(r, residuals[:t.n])
	}
	for i := range t.n {
		p[i] = t.wrap(i, t.last[i]+t.moved[i]+unzigzag(residuals[i]))
	}
	return p
}

func readTogether(r *wire.Reader, residuals []uint64) {
	present := ^uint64(0)
	if all := r.Bool(); !all {
		present = r.Bits(len(residuals))
	}
	width := int(r.Bits(4))
	if width == wideEscape {
		width += int(r.Bits(6))
	}
	if width > 64 {
		r.Fail(errRange)
		return
	}
	for i := range residuals {
		if present>>i&1 != 0 {
			residuals[i] = r.Bits(width)
		}
	}
}

// readMoving reads residuals of at most one step if the point kept its course, and
// otherwise Rice codes that its reach sizes.
func (t track) readMoving(r *wire.Reader, residuals []uint64) {
	steady, order := r.Bool(), min(max(bits.Len64(t.reach)-2, 0), 56)
	for i := range residuals {
		switch moving := t.moved[i] != 0; {
		case steady:
			if moving && r.Bool() {
				residuals[i] = 1 + r.Bits(1)
			}
		case moving:
			residuals[i] = readRice(r, order)
		case r.Bool():
			residuals[i] = readRice(r, order) + 1
		}
	}
}

func readRice(r *wire.Reader, order int) uint64 {
	for high := range uint64(riceEscape) {
		if r.Bool() {
			return high<<order | r.Bits(order)
		}
	}
	return readSized(r, order) + riceEscape<<order
}

// writeSized writes how many bits u has beyond order, and then u without its leading 1.
func writeSized(w *wire.Writer, u uint64, order int) {
	extra := bits.Len64(u >> order)
	w.Uint(uint64(extra))
	w.Bits(u, order+max(extra-1, 0))
}

func readSized(r *wire.Reader, order int) uint64 {
	extra := r.Uint()
	switch {
	case extra == 0:
		return r.Bits(order)
	case extra > uint64(64-order):
		r.Fail(errRange)
		return 0
	}
	n := order + int(extra) - 1
	return 1<<n | r.Bits(n)
}

// signExtend wraps v to a signed number of 1 to 64 bits.
func signExtend(v int64, width int) int64 {
	spare := (64 - width) & 63
	return v << spare >> spare
}

func zigzag(v int64) uint64   { return uint64(v<<1) ^ uint64(v>>63) }
func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }
