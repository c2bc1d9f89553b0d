package shrink

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// program is a module's functions, and all that refers to them by index.
type program struct {
	// imports is the index of the first function: those before it are the host's.
	imports   int
	functions []*function
	// table holds a function's index for each slot from firstSlot on. Go knows a
	// function by its slot, so the indexes are free to change.
	table     []int
	firstSlot int
	exports   []export
}

type function struct {
	signature int
	locals    []locals
	code      []instruction
}

// locals declares a run of variables of one type.
type locals struct{ count, valueType int }

type export struct {
	name        []byte
	kind, index int
}

// functionKind marks the imports and exports that are functions.
const functionKind = 0

func readProgram(s *sections) (*program, error) {
	var p program
	read := func(id int, from func(*reader)) error {
		r := reader{rest: s[id]}
		from(&r)
		if err := r.end(); err != nil {
			return fmt.Errorf("%w, in its section of type %d", err, id)
		}
		return nil
	}
	return &p, errors.Join(
		read(importSection, p.readImports), read(functionSection, p.readSignatures),
		read(codeSection, p.readCode), read(elementSection, p.readTable), read(exportSection, p.readExports))
}

func (p *program) readImports(r *reader) {
	for range r.items() {
		r.sized()
		r.sized()
		if r.number() != functionKind {
			r.fail()
		}
		r.number()
		p.imports++
	}
}

func (p *program) readSignatures(r *reader) {
	for range r.items() {
		p.functions = append(p.functions, &function{signature: r.number()})
	}
}

func (p *program) readCode(r *reader) {
	if r.number() != len(p.functions) {
		r.fail()
	}
	var code []instruction
	for _, f := range p.functions {
		body := reader{rest: r.sized()}
		for range body.items() {
			f.locals = append(f.locals, locals{body.number(), body.number()})
		}
		for code = code[:0]; len(body.rest) > 0; {
			in := body.instruction()
			if in.op == opCall && in.n >= int64(p.imports+len(p.functions)) {
				body.fail()
			}
			code = append(code, in)
		}
		if f.code = slices.Clone(code); body.err != nil {
			r.fail()
		}
	}
}

// readTable expects one segment, which has every function once and in order.
func (p *program) readTable(r *reader) {
	r.expect("\x01")
	p.firstSlot = r.address()
	if r.number() != len(p.functions) {
		r.fail()
	}
	for slot := range p.functions {
		if p.table = append(p.table, r.number()); p.table[slot] != p.imports+slot {
			r.fail()
		}
	}
}

func (p *program) readExports(r *reader) {
	for range r.items() {
		e := export{r.sized(), r.number(), r.number()}
		if e.kind == functionKind && e.index >= p.imports+len(p.functions) {
			r.fail()
		}
		p.exports = append(p.exports, e)
	}
}

func (p *program) write(s *sections) {
	signatures, code := appendNumber(nil, len(p.functions)), appendNumber(nil, len(p.functions))
	var body []byte
	for _, f := range p.functions {
		signatures = appendNumber(signatures, f.signature)
		body = appendNumber(body[:0], len(f.locals))
		for _, l := range f.locals {
			body = appendNumber(appendNumber(body, l.count), l.valueType)
		}
		for _, in := range f.code {
			body = in.append(body)
		}
		code = appendSized(code, body)
	}
	table := appendNumber(appendAddress([]byte{1}, p.firstSlot), len(p.table))
	for _, index := range p.table {
		table = appendNumber(table, index)
	}
	exports := appendNumber(nil, len(p.exports))
	for _, e := range p.exports {
		exports = appendNumber(appendNumber(appendSized(exports, e.name), e.kind), e.index)
	}
	s[functionSection], s[codeSection], s[elementSection], s[exportSection] = signatures, code, table, exports
}

// gather puts similar functions side by side, since gzip looks back only 32 KB.
// The copies of a generic function differ most in how they start, so functions
// are compared from their ends.
func (p *program) gather() {
	shapes, order := make([][]byte, len(p.functions)), make([]int, len(p.functions))
	for i, f := range p.functions {
		order[i] = i
		for _, in := range slices.Backward(f.code) {
			if in.op != opBlock {
				shapes[i] = append(shapes[i], byte(in.op))
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return bytes.Compare(shapes[a], shapes[b]) })

	old, moved := slices.Clone(p.functions), make([]int, len(order))
	for to, from := range order {
		p.functions[to], moved[from] = old[from], to
	}
	p.renumber(func(index int) int {
		if index < p.imports {
			return index
		}
		return p.imports + moved[index-p.imports]
	})
}

func (p *program) renumber(to func(index int) int) {
	for _, f := range p.functions {
		for i, in := range f.code {
			if in.op == opCall {
				f.code[i].n = int64(to(int(in.n)))
			}
		}
	}
	for slot, index := range p.table {
		p.table[slot] = to(index)
	}
	for i, e := range p.exports {
		if e.kind == functionKind {
			p.exports[i].index = to(e.index)
		}
	}
}
