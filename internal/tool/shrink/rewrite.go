package shrink

import (
	"math"
	"slices"
)

// A function that Go compiled takes one argument, the place to resume at, and
// returns 1 to unwind the stack when its goroutine must wait:
//
//	global.get 0; local.set 1    the stack pointer, copied
//	block                        left in order to unwind
//	  loop                       repeated in order to jump
//	    block ... block          one for each place
//	      local.get 0; br_table
//	    end; first place
//	    ...
//	    end; last place
//	  end; unreachable
//	end; i32.const 1
//
// An address in it is the function's slot in the table, and then the place.
const (
	placeLocal, stackLocal, addressLocal = 0, 1, 2

	resumeBits  = 16
	goSignature = 0
	i32, i64    = 0x7f, 0x7e
)

var prologue = []instruction{opGlobalGet.with(0), opLocalSet.with(stackLocal)}

func startsWith(code []instruction, want ...instruction) bool {
	return len(code) >= len(want) && slices.Equal(code[:len(want)], want)
}

// rewrite rewrites the function at an address, unless it is written in assembly
// with conventions of its own.
func (f *function) rewrite(address int64) {
	if f.signature != goSignature || len(f.locals) == 0 || f.locals[0] != (locals{1, i32}) || !startsWith(f.code, prologue...) {
		return
	}
	body := f.code[len(prologue):]
	body = returnToUnwind(foldOffsets(jumpDirectly(body)))
	f.locals = slices.Insert(f.locals, 1, locals{1, i64})
	f.code = slices.Concat(prologue, shareAddress(body, address))
}

// shareAddress makes room for addressLocal, and builds each return address from it.
// Every call stores one, and no two of them are alike.
func shareAddress(code []instruction, address int64) []instruction {
	isReturn := func(in instruction) bool { return in.op == opI64Const && in.n>>resumeBits == address>>resumeBits }
	out := make([]instruction, 0, len(code)+len(code)/8)
	if slices.ContainsFunc(code, isReturn) {
		out = append(out, opI64Const.with(address), opLocalSet.with(addressLocal))
	}
	for _, in := range code {
		switch {
		case isReturn(in):
			out = append(out, opI64Const.with(in.n-address), opLocalGet.with(addressLocal), opI64Or.alone())
		case in.op.within(opLocalGet, opLocalTee) && in.n >= addressLocal:
			out = append(out, in.op.with(in.n+1))
		default:
			out = append(out, in)
		}
	}
	return out
}

// returnToUnwind returns 1 on the spot, in place of a branch to where that is done.
// The branch follows every call, each time from another depth.
func returnToUnwind(code []instruction) []instruction {
	last := len(code) - 3
	if last < 1 || code[0] != opBlock.with(void) || !startsWith(code[last:], opEnd.alone(), opI32Const.with(1), opEnd.alone()) {
		return code
	}
	out := make([]instruction, 0, len(code)+len(code)/8)
	open := int64(0)
	for i, in := range code {
		switch {
		case in.op.opens():
			open++
		case in.op == opEnd:
			if open--; open == 0 && i != last {
				return code
			}
		case in == opBrIf.with(open-1):
			out = append(out, opIf.with(void), opI32Const.with(1), opReturn.alone(), opEnd.alone())
			continue
		}
		out = append(out, in)
	}
	return out
}

// foldOffsets moves an offset from the stack pointer, which Go adds in 64 bits,
// into the load or store that uses the sum.
func foldOffsets(code []instruction) []instruction {
	out := code[:0]
	for i := 0; i < len(code); i++ {
		out = append(out, code[i])
		if code[i] != opLocalGet.with(stackLocal) || i+2 >= len(code) {
			continue
		}
		offset := code[i+2].n
		sum := []instruction{opI64ExtendU.alone(), opI64Const.with(offset), opI64Add.alone(), opI32WrapI64.alone()}
		if offset < 0 || offset > math.MaxUint16 || !startsWith(code[i+1:], sum...) {
			continue
		}
		i += len(sum)
		if access := accessOf(code[i+1:]); access != nil {
			access.n += offset
		} else {
			out = append(out, opI32Const.with(offset), opI32Add.alone())
		}
	}
	return out
}

// accessOf finds the load or store whose address is the value on top of the stack.
func accessOf(code []instruction) *instruction {
	above := 0
	for i, in := range code {
		if in.op.isLoad() && above == 0 || in.op.isStore() && above == 1 {
			return &code[i]
		}
		takes, ok := in.op.takes()
		if !ok || takes > above {
			break
		}
		above += 1 - takes
	}
	return nil
}
