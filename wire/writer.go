package wire

import (
	"encoding/binary"
	"math/bits"
)

// Writer builds a stream of bits, low bit first. The zero Writer is empty and
// ready to use, and it allocates nothing once it has grown.
//
// The bits that each method writes never change, since recordings hold them.
type Writer struct {
	words []byte // whole 64-bit words
	tail  uint64 // the bits after them; zero above used
	used  int    // below 64
	meter *meter
}

// Reset empties w and keeps its memory.
func (w *Writer) Reset() {
	w.words, w.tail, w.used = w.words[:0], 0, 0
	if w.meter != nil {
		w.meter.reset()
	}
}

// Len returns the number of bits written.
func (w *Writer) Len() int { return len(w.words)*8 + w.used }

// Bytes returns the stream, padded with zeros to a whole byte. The slice is
// valid until the next write, which continues from Len and not from the padding.
func (w *Writer) Bytes() []byte {
	whole := len(w.words)
	all := binary.LittleEndian.AppendUint64(w.words, w.tail)
	w.words = all[:whole]
	return all[:whole+(w.used+7)/8]
}

// Truncate goes back to an earlier Len. It does nothing if w is no longer than that.
func (w *Writer) Truncate(length int) {
	if length >= w.Len() {
		return
	}
	length = max(length, 0)
	if whole := length / 64 * 8; whole < len(w.words) {
		w.tail = binary.LittleEndian.Uint64(w.words[whole:])
		w.words = w.words[:whole]
	}
	w.used = length % 64
	w.tail &= lowBits(w.used)
	if w.meter != nil {
		w.meter.truncate(length)
	}
}

// Bits writes the low n bits of v, for n from 0 to 64.
func (w *Writer) Bits(v uint64, n int) {
	v &= lowBits(n)
	w.tail |= v << (w.used & 63)
	w.used += n
	if w.used >= 64 {
		w.words = binary.LittleEndian.AppendUint64(w.words, w.tail)
		w.used -= 64
		w.tail = v >> uint(n-w.used)
	}
}

// Bool writes one bit.
func (w *Writer) Bool(b bool) {
	var bit uint64
	if b {
		bit = 1
	}
	w.Bits(bit, 1)
}

// Uint writes v in the Exp-Golomb code of order 0: one bit for 0, three for
// 1 and 2, five for 3 to 6, and so on.
func (w *Writer) Uint(v uint64) {
	n := bits.Len64(v+1) - 1
	switch {
	case n < 0: // v+1 is 2^64, which its length alone identifies
		w.Bits(0, 64)
	case n < 32:
		w.Bits(((v+1)<<1|1)<<n, 2*n+1)
	default:
		w.Bits(1<<n, n+1)
		w.Bits(v+1, n)
	}
}

// Int writes v like Uint, in the order 0, -1, 1, -2, 2.
func (w *Writer) Int(v int64) { w.Uint(zigzag(v)) }

// Blob writes b and its length.
func (w *Writer) Blob(b []byte) {
	w.Uint(uint64(len(b)))
	for ; len(b) >= 8; b = b[8:] {
		w.Bits(binary.LittleEndian.Uint64(b), 64)
	}
	for _, c := range b {
		w.Bits(uint64(c), 8)
	}
}

// Text writes s and its length, in the same form as Blob.
func (w *Writer) Text(s string) {
	w.Uint(uint64(len(s)))
	for i := range len(s) {
		w.Bits(uint64(s[i]), 8)
	}
}

// Append copies the bits of another Writer.
func (w *Writer) Append(other *Writer) {
	if w.meter != nil && other.meter != nil {
		w.meter.include(other.meter, w.Len(), other.Len())
	}
	for words := other.words; len(words) >= 8; words = words[8:] {
		w.Bits(binary.LittleEndian.Uint64(words), 64)
	}
	w.Bits(other.tail, other.used)
}

// lowBits returns a mask of n bits, for n from 0 to 64.
func lowBits(n int) uint64 { return 1<<uint(n) - 1 }

func zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }

func unzigzag(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }
