package field

import (
	"math/bits"

	"github.com/foretick/foretick/wire"
)

// This file has the variable-length codes. In each, a large number costs only
// a few bits more than its width.

func width(u uint64) int { return bits.Len64(u) }

func zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }

func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

// writeSized writes how many bits u has beyond k, and then u without its leading 1.
func writeSized(w *wire.Writer, u uint64, k int) {
	extra := width(u >> k)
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

// changeOrder makes a change of 1 or 2 either way cost three bits.
const changeOrder = 2

// writeChange writes a difference that is not zero.
func writeChange(w *wire.Writer, d int64) { writeSized(w, zigzag(d)-1, changeOrder) }

func readChange(r *wire.Reader) int64 { return unzigzag(readSized(r, changeOrder) + 1) }

// writeBelow writes one of count equally likely numbers, in the truncated
// binary code: the lowest take a bit less.
func writeBelow(w *wire.Writer, u, count uint64) {
	k := width(count) - 1
	if short := 2<<k - count; u < short {
		w.Bits(u, k)
	} else {
		w.Bits((u+short)>>1, k)
		w.Bits(u+short, 1)
	}
}

func readBelow(r *wire.Reader, count uint64) uint64 {
	k := width(count) - 1
	u, short := r.Bits(k), 2<<k-count
	if u < short {
		return u
	}
	return (u<<1 | r.Bits(1)) - short
}

// riceEscape is the longest unary part of a Rice code.
const riceEscape = 4

// writeRice writes u>>k in unary and then the low k bits.
func writeRice(w *wire.Writer, u uint64, k int) {
	if high := u >> k; high < riceEscape {
		w.Bits((u<<1|1)<<high, int(high)+1+k)
		return
	}
	w.Bits(0, riceEscape)
	writeSized(w, u-riceEscape<<k, k)
}

func readRice(r *wire.Reader, k int) uint64 {
	for high := range uint64(riceEscape) {
		if r.Bool() {
			return high<<k | r.Bits(k)
		}
	}
	return readSized(r, k) + riceEscape<<k
}

const (
	aloneOrder = 4  // of the code for a number that has no others to share a width with
	wideEscape = 15 // the 4-bit width that is followed by 6 bits more
)

// writeTogether writes which numbers are not zero, and those in one width.
func writeTogether(w *wire.Writer, numbers []uint64) {
	if len(numbers) == 1 {
		writeSized(w, numbers[0], aloneOrder)
		return
	}
	var present uint64
	n := 0
	for i, u := range numbers {
		if u != 0 {
			present |= 1 << i
			n = max(n, width(u))
		}
	}
	all := present == 1<<len(numbers)-1
	if w.Bool(all); !all {
		w.Bits(present, len(numbers))
	}
	if w.Bits(uint64(min(n, wideEscape)), 4); n >= wideEscape {
		w.Bits(uint64(n-wideEscape), 6)
	}
	for _, u := range numbers {
		if u != 0 {
			w.Bits(u, n)
		}
	}
}

func readTogether(r *wire.Reader, numbers []uint64) {
	if len(numbers) == 1 {
		numbers[0] = readSized(r, aloneOrder)
		return
	}
	present := ^uint64(0)
	if all := r.Bool(); !all {
		present = r.Bits(len(numbers))
	}
	n := int(r.Bits(4))
	if n == wideEscape {
		n += int(r.Bits(6))
	}
	if n > 64 {
		r.Fail(errRange)
		return
	}
	for i := range numbers {
		if present>>i&1 != 0 {
			numbers[i] = r.Bits(n)
		}
	}
}
