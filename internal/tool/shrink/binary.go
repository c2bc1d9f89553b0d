package shrink

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
)

// reader reads WebAssembly's binary format, and nothing more after its first error.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) fail() { r.rest, r.err = nil, ErrLayout }

func (r *reader) expect(text string) {
	var found bool
	if r.rest, found = bytes.CutPrefix(r.rest, []byte(text)); !found {
		r.fail()
	}
}

// bytes returns the next n bytes, or none.
func (r *reader) bytes(n int) []byte {
	if n > len(r.rest) {
		r.fail()
		return nil
	}
	data := r.rest[:n]
	r.rest = r.rest[n:]
	return data
}

// sized reads a length, and that many bytes.
func (r *reader) sized() []byte { return r.bytes(r.number()) }

// number reads a LEB128 number that is not negative.
func (r *reader) number() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > math.MaxInt32 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// items reads a count, and yields that often unless the reader fails.
func (r *reader) items() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range r.number() {
			if r.err != nil || !yield(i) {
				return
			}
		}
	}
}

// end returns the reader's error, which bytes left over are too.
func (r *reader) end() error {
	if len(r.rest) > 0 {
		r.fail()
	}
	return r.err
}

func appendNumber(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSigned(out []byte, n int64) []byte {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n)&0x7f)
}

func appendSized(out, data []byte) []byte { return append(appendNumber(out, len(data)), data...) }
