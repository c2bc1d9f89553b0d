package wire

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
)

var errTruncated = fmt.Errorf("wire: the data ends early: %w", io.ErrUnexpectedEOF)

// Reader reads what a Writer wrote. The first error sticks and every later read
// returns zero, so a decoder checks Err once, at its end. The zero Reader is empty.
type Reader struct {
	data []byte
	at   int // in bits
	err  error
}

// Reset starts reading b, which it does not copy, and clears any error.
func (r *Reader) Reset(b []byte) { *r = Reader{data: b} }

// Remaining returns the number of unread bits, padding included. It is 0 after an error.
func (r *Reader) Remaining() int { return len(r.data)*8 - r.at }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Fail stops the reading with err, unless err is nil or r has already failed.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		*r = Reader{err: err}
	}
}

// Skip passes over n bits.
func (r *Reader) Skip(n int) {
	if n < 0 || n > r.Remaining() {
		r.Fail(errTruncated)
		return
	}
	r.at += n
}

// peekable is how many bits peek yields at the worst alignment.
const peekable = 57

// peek returns the next bits without consuming them, and zeros past the end.
func (r *Reader) peek() uint64 {
	rest := r.data[r.at>>3:]
	if len(rest) >= 8 {
		return binary.LittleEndian.Uint64(rest) >> (r.at & 7)
	}
	var word uint64
	for i, c := range rest {
		word |= uint64(c) << (8 * i)
	}
	return word >> (r.at & 7)
}

// Bits reads n bits, for n from 0 to 64.
func (r *Reader) Bits(n int) uint64 {
	if n > r.Remaining() {
		r.Fail(errTruncated)
		return 0
	}
	v := r.peek()
	if n > peekable {
		r.at += 32
		v = v&lowBits(32) | r.peek()<<32
		r.at -= 32
	}
	r.at += n
	return v & lowBits(n)
}

// Bool reads one bit.
func (r *Reader) Bool() bool {
	at := r.at
	if at>>3 >= len(r.data) {
		r.Fail(errTruncated)
		return false
	}
	r.at++
	return r.data[at>>3]>>(at&7)&1 != 0
}

// Uint reads what Writer.Uint wrote.
func (r *Reader) Uint() uint64 {
	n := bits.TrailingZeros64(r.peek())
	if 2*n+1 <= peekable {
		code := r.Bits(2*n + 1)
		if r.err != nil {
			return 0
		}
		return (1<<n | code>>(n+1)) - 1
	}
	for n = 0; n < 64 && !r.Bool(); {
		n++
	}
	v := uint64(math.MaxUint64)
	if n < 64 {
		v = (1<<n | r.Bits(n)) - 1
	}
	if r.err != nil {
		return 0
	}
	return v
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int() int64 { return unzigzag(r.Uint()) }

// Count reads a Uint that counts things of at least one bit each. It fails if
// the count is above limit or above the bits that remain, so the result is
// safe to allocate by.
func (r *Reader) Count(limit int) int {
	n := r.Uint()
	switch {
	case n > uint64(max(limit, 0)):
		r.Fail(fmt.Errorf("wire: a count of %d is above its limit of %d", n, limit))
		return 0
	case n > uint64(r.Remaining()):
		r.Fail(errTruncated)
		return 0
	}
	return int(n)
}

// Blob reads at most limit bytes into a new slice, which is nil if there are none.
func (r *Reader) Blob(limit int) []byte {
	n := r.Count(limit)
	if n > r.Remaining()/8 {
		r.Fail(errTruncated)
		return nil
	}
	if n == 0 {
		return nil
	}
	b := make([]byte, n)
	rest := b
	for ; len(rest) >= 8; rest = rest[8:] {
		binary.LittleEndian.PutUint64(rest, r.Bits(64))
	}
	for i := range rest {
		rest[i] = byte(r.Bits(8))
	}
	return b
}

// Text reads a string of at most limit bytes.
func (r *Reader) Text(limit int) string { return string(r.Blob(limit)) }
