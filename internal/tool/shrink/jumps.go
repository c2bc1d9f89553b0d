package shrink

import "slices"

// dispatcher is the loop and the br_table by which a function goes to a place.
// Its levels count the blocks that are open, from 1 for the outermost.
type dispatcher struct {
	loop, innermost int64
	depths          []int
}

// findDispatcher also returns how many instructions it has.
func findDispatcher(code []instruction) (d dispatcher, length int, ok bool) {
	for ; length < len(code) && code[length].n == void; length++ {
		switch op := code[length].op; {
		case op == opLoop && d.loop == 0:
			d.loop = int64(length + 1)
		case op != opBlock:
			return d, 0, false
		}
	}
	if d.loop == 0 || length+1 >= len(code) || code[length] != opLocalGet.with(placeLocal) || code[length+1].op != opBrTable {
		return d, 0, false
	}
	table := reader{rest: []byte(code[length+1].raw)}
	d.innermost, d.depths = int64(length), table.depths()
	return d, length + 2, true
}

// level returns the block whose end is a place.
func (d dispatcher) level(place int64) int64 {
	return d.innermost - int64(d.depths[min(uint64(place), uint64(len(d.depths)-1))])
}

// jumpDirectly turns each jump forwards into one branch. Go sets the place, and
// goes round the loop and through the table, which is longer and slower.
func jumpDirectly(code []instruction) []instruction {
	d, start, ok := findDispatcher(code)
	if !ok {
		return code
	}
	out := append(make([]instruction, 0, len(code)), code[:start]...)
	// The levels up to ahead are the dispatcher's blocks that have not ended.
	open, ahead := d.innermost, d.innermost
	for _, in := range code[start:] {
		switch {
		case in.op.opens():
			open++
		case in.op == opEnd:
			open--
			ahead = min(ahead, open)
			if n := len(out) - 2; out[n] == opIf.with(void) && out[n+1].op == opBr && out[n+1].n > 0 {
				out = append(out[:n], opBrIf.with(out[n+1].n-1))
				continue
			}
		case in == opBr.with(open-d.loop) && ahead >= d.loop:
			n := len(out) - 2
			if out[n].op != opI32Const || out[n+1] != opLocalSet.with(placeLocal) {
				return code
			}
			if level := d.level(out[n].n); d.loop < level && level <= ahead {
				out = append(out[:n], opBr.with(open-level))
				continue
			}
		case needsPlace(out, in, open-d.loop):
			return code
		}
		out = append(out, in)
	}
	return out
}

// needsPlace reports whether an instruction could notice that a jump did not set
// the place. A call through a value borrows the variable, but sets it first.
func needsPlace(before []instruction, in instruction, loopDepth int64) bool {
	if in == opLocalGet.with(placeLocal) {
		return !slices.Equal(before[len(before)-2:], []instruction{opLocalSet.with(placeLocal), opI32Const.with(0)})
	}
	return in.op == opBrTable || in == opBrIf.with(loopDepth)
}
