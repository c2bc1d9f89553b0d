package shrink

import (
	"bytes"
	"fmt"
	"slices"
)

// A segment's address stands between these: "memory 0, i32.const" and "end".
const addressStart, addressEnd = "\x00\x41", "\x0b"

// maxGap is the longest run of zeros that is written out to join two segments.
const maxGap = 4096

// segment is a part of the memory that a module starts with. The rest is zero.
type segment struct {
	address int
	data    []byte
}

// readMemory returns a copy of the data section's segments, joined where they lie
// close together. The linker leaves out every run of eight zeros, at the price of up
// to 100,000 segments whose addresses cost a compressor far more than the zeros do.
func readMemory(section []byte) ([]segment, error) {
	r := reader{rest: section}
	var segments []segment
	for range r.items() {
		segments = append(segments, segment{r.address(), r.sized()})
	}
	if err := r.end(); err != nil {
		return nil, fmt.Errorf("%w, in its data", err)
	}
	// The linker's never overlap, so their order does not matter.
	slices.SortStableFunc(segments, func(a, b segment) int { return a.address - b.address })
	var joined []segment
	end := 0
	for _, s := range segments {
		switch gap := s.address - end; {
		case gap < 0:
			return nil, fmt.Errorf("%w: its segments overlap", ErrLayout)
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

func writeSegments(segments []segment) []byte {
	out := appendNumber(nil, len(segments))
	for _, s := range segments {
		out = appendSized(appendAddress(out, s.address), s.data)
	}
	return out
}

func (r *reader) address() int {
	r.expect(addressStart)
	address := r.number()
	r.expect(addressEnd)
	return address
}

func appendAddress(out []byte, address int) []byte {
	return append(appendSigned(append(out, addressStart...), int64(address)), addressEnd...)
}
