package shrink

type opcode byte

const (
	opBlock        opcode = 0x02
	opLoop         opcode = 0x03
	opIf           opcode = 0x04
	opElse         opcode = 0x05
	opEnd          opcode = 0x0b
	opBr           opcode = 0x0c
	opBrIf         opcode = 0x0d
	opBrTable      opcode = 0x0e
	opReturn       opcode = 0x0f
	opCall         opcode = 0x10
	opCallIndirect opcode = 0x11
	opDrop         opcode = 0x1a
	opSelect       opcode = 0x1b
	opLocalGet     opcode = 0x20
	opLocalSet     opcode = 0x21
	opLocalTee     opcode = 0x22
	opGlobalGet    opcode = 0x23
	opGlobalSet    opcode = 0x24
	opFirstLoad    opcode = 0x28
	opLastLoad     opcode = 0x35
	opLastStore    opcode = 0x3e
	opMemorySize   opcode = 0x3f
	opMemoryGrow   opcode = 0x40
	opI32Const     opcode = 0x41
	opI64Const     opcode = 0x42
	opF32Const     opcode = 0x43
	opF64Const     opcode = 0x44
	opLastNumeric  opcode = 0xc4
	opI32Add       opcode = 0x6a
	opI64Add       opcode = 0x7c
	opI64Or        opcode = 0x84
	opI32WrapI64   opcode = 0xa7
	opI64ExtendU   opcode = 0xad
	opExtended     opcode = 0xfc
)

// The numbers that follow opExtended. Those up to lastTruncation convert a float.
const lastTruncation, memoryCopy, memoryFill = 7, 10, 11

// void is the type of a block that leaves no value.
const void = -0x40

func (op opcode) within(first, last opcode) bool { return first <= op && op <= last }

func (op opcode) opens() bool   { return op.within(opBlock, opIf) }
func (op opcode) isLoad() bool  { return op.within(opFirstLoad, opLastLoad) }
func (op opcode) isStore() bool { return op.within(opLastLoad+1, opLastStore) }

// takes returns how many values an instruction turns into one. It is not ok for
// one that does anything else.
func (op opcode) takes() (n int, ok bool) {
	switch {
	case op == opLocalGet, op == opGlobalGet, op.within(opI32Const, opF64Const):
		return 0, true
	case op.isLoad(), op == 0x45, op == 0x50, // tests for zero
		op.within(0x67, 0x69), op.within(0x79, 0x7b), // bit counts
		op.within(0x8b, 0x91), op.within(0x99, 0x9f), // signs, roundings and roots
		op.within(opI32WrapI64, opLastNumeric): // conversions
		return 1, true
	}
	return 2, op.within(opF64Const+1, opLastNumeric)
}

// instruction is an opcode and its operands: first raw, and then n.
type instruction struct {
	op  opcode
	raw string
	// n is a constant, an index, a depth, a memory offset or the type of a block.
	n int64
}

func (op opcode) with(n int64) instruction { return instruction{op: op, n: n} }
func (op opcode) alone() instruction       { return instruction{op: op} }

func (op opcode) hasSigned() bool { return op.opens() || op == opI32Const || op == opI64Const }

func (op opcode) hasNumber() bool {
	return op == opBr || op == opBrIf || op == opCall || op.within(opLocalGet, opGlobalSet) || op.within(opFirstLoad, opMemoryGrow)
}

func (r *reader) instruction() instruction {
	in := instruction{op: opcode(r.rest[0])}
	r.rest = r.rest[1:]
	start := r.rest
	r.skipRaw(in.op)
	in.raw = string(start[:len(start)-len(r.rest)])
	switch {
	case in.op.hasSigned():
		in.n = r.signed()
	case in.op.hasNumber():
		in.n = int64(r.number())
	}
	return in
}

// skipRaw passes the operands that are kept as they are, and fails on an
// instruction that Go's assembler does not have.
func (r *reader) skipRaw(op opcode) {
	switch {
	case op.isLoad(), op.isStore():
		r.number()
	case op == opF32Const:
		r.bytes(4)
	case op == opF64Const:
		r.bytes(8)
	case op == opCallIndirect:
		r.number()
		r.number()
	case op == opBrTable:
		r.depths()
	case op == opExtended:
		switch n := r.number(); {
		case n == memoryCopy:
			r.bytes(2)
		case n == memoryFill:
			r.bytes(1)
		case n > lastTruncation:
			r.fail()
		}
	case op <= opElse, op.within(opEnd, opCall), op.within(opDrop, opSelect),
		op.within(opLocalGet, opGlobalSet), op.within(opMemorySize, opLastNumeric):
	default:
		r.fail()
	}
}

// depths reads the targets of a br_table. The last is for every larger index too.
func (r *reader) depths() []int {
	var depths []int
	for range r.items() {
		depths = append(depths, r.number())
	}
	return append(depths, r.number())
}

func (in instruction) append(out []byte) []byte {
	out = append(append(out, byte(in.op)), in.raw...)
	switch {
	case in.op.hasSigned():
		return appendSigned(out, in.n)
	case in.op.hasNumber():
		return appendNumber(out, int(in.n))
	}
	return out
}
