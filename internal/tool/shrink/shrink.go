// Package shrink joins the data segments of a WebAssembly module, which takes a twelfth
// off what Go's linker writes once it is compressed.
//
// The module starts with the same memory, and its other sections stay byte for byte.
// That rests on the WebAssembly format alone, and not on how Go lays out a program.
package shrink

import (
	"errors"
	"fmt"
)

// ErrLayout is the cause of every error from Module.
var ErrLayout = errors.New("the WebAssembly is damaged, or has data that cannot be joined")

const header = "\x00asm\x01\x00\x00\x00"

const (
	dataSection = 11
	// dataCountSection is there when code refers to segments by their numbers.
	dataCountSection = 12
)

// Module returns the module with its segments joined.
func Module(module []byte) ([]byte, error) {
	r, out := reader{rest: module}, []byte(header)
	for r.expect(header); len(r.rest) > 0; {
		id, body := r.number(), r.sized()
		switch id {
		case dataCountSection:
			return nil, fmt.Errorf("%w: its segments are numbered", ErrLayout)
		case dataSection:
			memory, err := readMemory(body)
			if err != nil {
				return nil, err
			}
			body = writeSegments(memory)
		}
		out = appendSized(appendNumber(out, id), body)
	}
	return out, r.err
}
