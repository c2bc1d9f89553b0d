// Package shrink rewrites the WebAssembly that Go's linker writes, so that it
// does the same and compresses to three quarters of the size.
//
// gzip pays for every number that it has not just seen, and Go's code is full of
// them: return addresses, branch depths and block numbers. The rewrites trade
// those for instructions that repeat, and then put similar functions side by side.
// Each one checks the shape that it relies on, and leaves other code alone.
package shrink

import (
	"errors"
	"fmt"
)

// Version changes whenever the same module would be rewritten in another way.
const Version = 2

// ErrLayout is the cause of every error from Module.
var ErrLayout = errors.New("the WebAssembly is not laid out as Go's linker writes it")

const header = "\x00asm\x01\x00\x00\x00"

// The sections, in the order that a module has them.
const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	sectionCount
)

// sections holds the contents of each section, or nil if the module has none.
type sections [sectionCount][]byte

// Module returns the module rewritten. In its stack traces, the functions of the
// packages in lineless keep their names, and lose their files and lines.
func Module(module []byte, lineless map[string]bool) ([]byte, error) {
	s, err := readSections(module)
	if err != nil {
		return nil, err
	}
	p, err := readProgram(s)
	if err != nil {
		return nil, err
	}
	for slot, f := range p.functions {
		f.rewrite(int64(p.firstSlot+slot) << resumeBits)
	}
	p.gather()
	p.write(s)

	memory, err := readMemory(s[dataSection])
	if err != nil {
		return nil, err
	}
	for _, part := range memory {
		dropLines(part.data, len(p.functions), lineless)
	}
	s[dataSection] = writeSegments(memory)
	return s.module(), nil
}

// readSections leaves out the custom ones, which only describe the others.
func readSections(module []byte) (*sections, error) {
	r := reader{rest: module}
	r.expect(header)
	var s sections
	for len(r.rest) > 0 {
		switch id, body := r.number(), r.sized(); {
		case id >= sectionCount || id == startSection:
			return nil, fmt.Errorf("%w: it has a section of type %d", ErrLayout, id)
		case id != customSection:
			s[id] = body
		}
	}
	return &s, r.err
}

func (s *sections) module() []byte {
	out := []byte(header)
	for id, body := range s {
		if body != nil {
			out = appendSized(append(out, byte(id)), body)
		}
	}
	return out
}
