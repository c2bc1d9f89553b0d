package page

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
)

// The parts of WebAssembly's binary format that joinData needs.
const (
	wasmHeader       = "\x00asm\x01\x00\x00\x00"
	dataSection      = 11
	dataCountSection = 12
	// A segment's address stands between these: "memory 0, i32.const" and "end".
	addressStart, addressEnd = "\x00\x41", "\x0b"
)

// maxGap is the longest run of zeros that is written out to join two segments.
const maxGap = 4096

var errWasm = errors.New("the WebAssembly is not laid out as Go's linker writes it")

// segment is a part of the memory that a module starts with. The rest is zero.
type segment struct {
	address int
	data    []byte
}

// joinData returns a module that starts with the same memory, and compresses
// better. The linker leaves out every run of eight zeros, at the price of up to
// 100,000 segments whose addresses cost gzip far more than the zeros do.
func joinData(module []byte) ([]byte, error) {
	r := wasmReader{rest: module}
	r.expect(wasmHeader)
	out := []byte(wasmHeader)
	for len(r.rest) > 0 {
		id, body := r.number(), r.sized()
		switch id {
		case dataCountSection:
			return nil, fmt.Errorf("%w: its code refers to segments", errWasm)
		case dataSection:
			segments, err := readSegments(body)
			if err != nil {
				return nil, err
			}
			if segments, err = join(segments); err != nil {
				return nil, err
			}
			body = writeSegments(segments)
		}
		out = appendSized(append(out, byte(id)), body)
	}
	return out, r.err
}

// join merges segments that lie close together. The linker's never overlap, so
// their order does not matter.
func join(segments []segment) ([]segment, error) {
	slices.SortStableFunc(segments, func(a, b segment) int { return a.address - b.address })
	var joined []segment
	end := 0
	for _, s := range segments {
		switch gap := s.address - end; {
		case gap < 0:
			return nil, fmt.Errorf("%w: its segments overlap", errWasm)
		case gap > maxGap || joined == nil:
			joined = append(joined, segment{s.address, bytes.Clone(s.data)})
		default:
			last := &joined[len(joined)-1]
			last.data = append(append(last.data, make([]byte, gap)...), s.data...)
		}
		end = s.address + len(s.data)
	}
	return joined, nil
}

func readSegments(section []byte) ([]segment, error) {
	r := wasmReader{rest: section}
	var segments []segment
	for n := r.number(); n > 0 && r.err == nil; n-- {
		r.expect(addressStart)
		address := r.number()
		r.expect(addressEnd)
		segments = append(segments, segment{address, r.sized()})
	}
	return segments, r.err
}

func writeSegments(segments []segment) []byte {
	out := binary.AppendUvarint(nil, uint64(len(segments)))
	for _, s := range segments {
		out = appendAddress(append(out, addressStart...), s.address)
		out = appendSized(append(out, addressEnd...), s.data)
	}
	return out
}

// appendAddress writes a signed LEB128 number, whose last byte's bit 6 is the sign.
func appendAddress(out []byte, address int) []byte {
	for ; address >= 0x40; address >>= 7 {
		out = append(out, byte(address)|0x80)
	}
	return append(out, byte(address))
}

func appendSized(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}

// wasmReader reads nothing more after its first error.
type wasmReader struct {
	rest []byte
	err  error
}

func (r *wasmReader) fail() { r.rest, r.err = nil, errWasm }

func (r *wasmReader) expect(text string) {
	var found bool
	if r.rest, found = bytes.CutPrefix(r.rest, []byte(text)); !found {
		r.fail()
	}
}

// number reads a LEB128 number that is not negative.
func (r *wasmReader) number() int {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 || n > math.MaxInt32 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return int(n)
}

// sized reads a length, and that many bytes.
func (r *wasmReader) sized() []byte {
	n := r.number()
	if n > len(r.rest) {
		r.fail()
		return nil
	}
	data := r.rest[:n]
	r.rest = r.rest[n:]
	return data
}
