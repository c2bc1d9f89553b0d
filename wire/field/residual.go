package field

import (
	"math/bits"

	"github.com/foretick/foretick/wire"
)

// point is a value of up to four components, each a whole number of steps.
type point [4]int64

// track is what both ends know about a point before it is coded.
type track struct {
	n           int // components in use
	width       int // bits at which the first component wraps
	last, older point
	age, span   int // span is 0 when there is no line to follow
}

func (t *track) wrap(i int, v int64) int64 {
	if i == 0 {
		return signExtend(v, t.width)
	}
	return v
}

func (t *track) predict(i int) int64 {
	if t.span <= 0 {
		return t.last[i]
	}
	return t.last[i] + t.wrap(i, t.last[i]-t.older[i])*int64(t.age)/int64(t.span)
}

func (t *track) write(w *wire.Writer, p *point) {
	for i := range t.n {
		writeSized(w, zigzag(t.wrap(i, p[i]-t.predict(i))), 1)
	}
}

func (t *track) read(r *wire.Reader) (p point) {
	for i := range t.n {
		p[i] = t.wrap(i, t.predict(i)+unzigzag(readSized(r, 1)))
	}
	return p
}

// writeChange writes a difference that is not zero.
func writeChange(w *wire.Writer, d int64) { writeSized(w, zigzag(d)-1, 2) }

func readChange(r *wire.Reader) int64 { return unzigzag(readSized(r, 2) + 1) }

// writeSized writes how many bits u has beyond k, and then those bits, so a
// large number costs little more than its width.
func writeSized(w *wire.Writer, u uint64, k int) {
	extra := bits.Len64(u >> k)
	w.Uint(uint64(extra))
	w.Bits(u, k+max(extra-1, 0))
}

func readSized(r *wire.Reader, k int) uint64 {
	extra := r.Uint()
	switch {
	case extra == 0:
		return r.Bits(k)
	case extra > uint64(64-k):
		r.Fail(errRange)
		return 0
	}
	n := k + int(extra) - 1
	return 1<<n | r.Bits(n)
}

func signExtend(v int64, width int) int64 { return v << (64 - width) >> (64 - width) }

func zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }

func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }
