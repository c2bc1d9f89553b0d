package session

import (
	"sync"

	"github.com/foretick/foretick/internal/engine/sim"
)

// results holds what the game's own I/O has delivered since the last tick.
type results struct {
	mu     sync.Mutex
	queued []result
}

type result struct {
	message *sim.Message
	value   sim.Value
}

// Deliver queues a result for the start of the next tick. Any goroutine may call it.
func (t *Table) Deliver(m *sim.Message, v sim.Value) {
	t.results.mu.Lock()
	defer t.results.mu.Unlock()
	t.results.queued = append(t.results.queued, result{m, v})
}

func (r *results) take() []result {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.queued
	r.queued = nil
	return taken
}
