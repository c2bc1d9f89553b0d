package row

import "math/bits"

// prior says what is usual for a symbol, in any game. It makes the whole of a code that has not
// been learnt, and keeps room in one that has for what the recording did not show.
type prior struct {
	family family
	// size is the bits of a mask, the cells of a shape, or the usual width of a number.
	size int
	// moving has a bit for each leaf of a mask, or cell of a shape or a miss, that was moving.
	moving int
	// whole means that there is no baseline, or for a value that it was zero.
	whole bool
	// sparse means that a mask is known not to be empty, and flagged that its first bit is a flag.
	sparse, flagged bool
	// ticks means that a value may be a tick.
	ticks bool
}

type family uint8

const (
	maskOfLeaves family = iota
	maskOfGroups
	shapeOfMove
	number
	miss
	value
)

// weights returns how likely each symbol is, in parts of any sum. It uses whole numbers, so
// that every CPU makes the same code of them.
func (p prior) weights() []uint64 {
	switch p.family {
	case maskOfLeaves, maskOfGroups:
		return p.ofMask()
	case shapeOfMove:
		return p.ofShape()
	case number:
		return appendNumbers(nil, p.size, 1)
	case miss:
		return appendNumbers(appendNumbers(nil, p.size, 1), p.size, uint64(1+p.moving))
	}
	shares := [origins]uint64{fromZero: 64, fromLast: 128}
	if p.whole {
		shares[fromLast] = 0
	}
	if p.ticks {
		shares[fromTick] = 64
	}
	var weights []uint64
	for _, share := range shares {
		weights = appendNumbers(weights, p.size, share)
	}
	return weights
}

// appendNumbers has the numbers up to a width equally likely, and each further width rarer.
func appendNumbers(weights []uint64, usual int, share uint64) []uint64 {
	for class := range classes {
		least, spare := leastOf(class)
		width := max(bits.Len64(least), usual)
		beyond := uint64(width - usual)
		weight := share << 32 >> max(width-spare, 0)
		weights = append(weights, weight*2/(2+beyond*beyond))
	}
	return weights
}

// ofMask mixes a calm struct with a busy one.
func (p prior) ofMask() []uint64 {
	weights := make([]uint64, 1<<p.size)
	for mask := range weights {
		calm, busy := uint64(7)<<32, uint64(1)<<32
		for i := range p.size {
			// The chances that the bit is set, in 32nds.
			inCalm, inBusy := uint64(2), uint64(12)
			switch {
			case p.flagged && i == 0:
				inCalm, inBusy = 1, 1
			case p.whole:
				inCalm, inBusy = 20, 10
			case p.moving>>i&1 != 0:
				inCalm, inBusy = 12, 24
			case p.family == maskOfGroups:
				inCalm = 5
			}
			if mask>>i&1 == 0 {
				inCalm, inBusy = 32-inCalm, 32-inBusy
			}
			calm, busy = calm*inCalm/32, busy*inBusy/32
		}
		weights[mask] = calm + busy
	}
	if p.sparse {
		weights[0] = 0
	}
	return weights
}

// ofShape favours a leaf whose moving cells all did the same.
func (p prior) ofShape() []uint64 {
	still, moving := [...]uint64{stayed: 10, wandered: 6}, [...]uint64{stayed: 1, onCourse: 3, veered: 8, wandered: 4}
	weights := make([]uint64, 1<<(p.size*shapeBits))
	for shape := range weights {
		weights[shape] = 1
		for i := range p.size {
			odds := &still
			if p.moving>>i&1 != 0 {
				odds = &moving
			}
			weights[shape] *= odds[shape>>(i*shapeBits)%(1<<shapeBits)]
		}
	}
	weights[stayed] = max(weights[stayed], 1<<(4*p.size)/8)
	weights[(&course{moving: p.moving}).expected()] = 0
	return weights
}
