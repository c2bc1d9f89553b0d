package link

import (
	"math/bits"

	"github.com/foretick/foretick/wire"
)

// A header says which of the last datagrams were stored by listing those that were not. Past
// mostListed of them, it has the mask itself.
const mostListed, placeBits = 5, 5

func writeStored(w *wire.Writer, stored uint32) {
	missing := bits.OnesCount32(^stored)
	if missing > mostListed {
		w.Uint(mostListed + 1)
		w.Bits(uint64(stored), ackDepth)
		return
	}
	w.Uint(uint64(missing))
	for rest := ^stored; rest != 0; rest &= rest - 1 {
		w.Bits(uint64(bits.TrailingZeros32(rest)), placeBits)
	}
}

func readStored(r *wire.Reader) uint32 {
	missing := r.Uint()
	if missing > mostListed {
		return uint32(r.Bits(ackDepth))
	}
	stored := ^uint32(0)
	for range missing {
		stored &^= 1 << r.Bits(placeBits)
	}
	return stored
}
