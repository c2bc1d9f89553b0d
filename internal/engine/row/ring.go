package row

import (
	"sync"
	"sync/atomic"
)

// Ring keeps the rows of one entity's recent ticks side by side, so that a delta reads a few
// lines of one page, and none of the entity's snapshots. The zero Ring is empty.
//
// Any number of goroutines may use it, if each calls [Ring.Add] for a round before it reads.
type Ring struct {
	// Each place takes stride cells: its tick plus one, or zero while it is empty, and then a row.
	cells        []int64
	stride, mask uint32
	// round is the last in which a row was added.
	round atomic.Uint32
	mu    sync.Mutex
}

// Add stores the row that pack returns as that of a tick, unless one has been stored in this
// round, which is not zero. The ring has depth places, a power of two.
func (r *Ring) Add(round, tick uint32, depth int, pack func() []int64) {
	if r.round.Load() == round {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.round.Load() == round {
		return
	}
	row := pack()
	if len(row) >= int(r.stride) {
		r.widen(depth, 1+len(row)+len(row)/8)
	}
	place := r.place(tick)
	place[0] = int64(tick) + 1
	copy(place[1:], row)
	r.round.Store(round)
}

func (r *Ring) widen(depth, stride int) {
	cells := make([]int64, depth*stride)
	for i := 0; i < depth && r.cells != nil; i++ {
		copy(cells[i*stride:], r.place(uint32(i)))
	}
	r.cells, r.stride, r.mask = cells, uint32(stride), uint32(depth-1)
}

func (r *Ring) place(tick uint32) []int64 { return r.cells[int(tick&r.mask)*int(r.stride):][:r.stride] }

// At returns cells that start with the row of a tick, or nil.
func (r *Ring) At(tick uint32) []int64 {
	if place := r.place(tick); place[0] == int64(tick)+1 {
		return place[1:]
	}
	return nil
}

// Clear forgets the rows, and keeps their memory. No other goroutine may be using r.
func (r *Ring) Clear() {
	clear(r.cells)
	r.round.Store(0)
}
