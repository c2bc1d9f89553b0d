package row

// Ring keeps the rows of one entity's recent ticks side by side, so that a delta reads a few
// lines of one page, and none of the entity's snapshots. The zero Ring is empty.
type Ring struct {
	// Each place takes stride cells: its tick plus one, or zero while it is empty, and then a row.
	cells        []int64
	stride, mask uint32
}

// Put stores the row of a tick. The ring has depth places, a power of two.
func (r *Ring) Put(tick uint32, depth int, row []int64) {
	if len(row) >= int(r.stride) {
		r.widen(depth, 1+len(row)+len(row)/8)
	}
	place := r.place(tick)
	place[0] = int64(tick) + 1
	copy(place[1:], row)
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
	if place := r.place(tick); len(place) > 0 && place[0] == int64(tick)+1 {
		return place[1:]
	}
	return nil
}

// Clear forgets the rows, and keeps their memory.
func (r *Ring) Clear() { clear(r.cells) }
