package lab

import (
	"math"
	"time"
)

// way is what a parcel is for.
type way uint8

const (
	up    way = iota // a datagram for the server
	down             // a datagram for a client
	frame            // a client's turn to draw
)

// parcel is something due to happen on a line.
type parcel struct {
	at   time.Duration
	seq  uint64
	way  way
	line *line
	data []byte
}

func (p *parcel) before(q *parcel) bool { return p.at < q.at || p.at == q.at && p.seq < q.seq }

// agenda is a heap of parcels, soonest first. It recycles their buffers and is not
// container/heap, so that a lab adds no allocations to those of the code under test.
type agenda struct {
	heap  []parcel
	seq   uint64
	spare [][]byte
}

func (a *agenda) next() time.Duration {
	if len(a.heap) == 0 {
		return math.MaxInt64
	}
	return a.heap[0].at
}

func (a *agenda) push(p parcel) {
	a.seq++
	p.seq = a.seq
	a.heap = append(a.heap, p)
	for h, i := a.heap, len(a.heap)-1; i > 0 && h[i].before(&h[(i-1)/2]); i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

func (a *agenda) pop() parcel {
	first, last := a.heap[0], len(a.heap)-1
	a.heap[0] = a.heap[last]
	a.heap = a.heap[:last]
	for h, i := a.heap, 0; 2*i+1 < last; {
		child := 2*i + 1
		if child+1 < last && h[child+1].before(&h[child]) {
			child++
		}
		if !h[child].before(&h[i]) {
			break
		}
		h[i], h[child] = h[child], h[i]
		i = child
	}
	return first
}

func (a *agenda) clone(data []byte) []byte {
	if len(a.spare) == 0 {
		return append(make([]byte, 0, 256), data...)
	}
	buffer := a.spare[len(a.spare)-1]
	a.spare = a.spare[:len(a.spare)-1]
	return append(buffer[:0], data...)
}

func (a *agenda) recycle(data []byte) { a.spare = append(a.spare, data) }
