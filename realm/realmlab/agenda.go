package realmlab

import (
	"container/heap"
	"time"
)

// event is something due to happen. Those of one time keep the order in which they were made.
type event struct {
	at     time.Duration
	serial uint64
	run    func()
}

// agenda holds the events to come.
type agenda struct {
	events events
	serial uint64
}

func (a *agenda) push(at time.Duration, run func()) {
	a.serial++
	a.events = append(a.events, event{at, a.serial, run})
	heap.Fix(&a.events, len(a.events)-1)
}

func (a *agenda) pop() event {
	first, last := a.events[0], len(a.events)-1
	a.events[0], a.events[last] = a.events[last], event{}
	a.events = a.events[:last]
	if last > 0 {
		heap.Fix(&a.events, 0)
	}
	return first
}

// events is a heap, soonest first. The agenda uses only heap.Fix, which allocates nothing.
type events []event

func (h *events) Len() int      { return len(*h) }
func (h *events) Swap(i, j int) { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *events) Push(any)      { panic("use agenda.push") }
func (h *events) Pop() any      { panic("use agenda.pop") }

func (h *events) Less(i, j int) bool {
	a, b := &(*h)[i], &(*h)[j]
	return a.at < b.at || a.at == b.at && a.serial < b.serial
}
