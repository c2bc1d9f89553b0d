package session

import (
	"context"
	"sync"
)

// promise is an answer that the server waits for without blocking. Any goroutine may
// give it, and the server's own takes it.
type promise[T any] struct {
	ctx    context.Context
	cancel context.CancelFunc

	mu       sync.Mutex
	answered bool
	value    T
	err      error
}

func (p *promise[T]) init() { p.ctx, p.cancel = context.WithCancel(context.Background()) }

// Context ends when the answer has been taken, or is no longer wanted.
func (p *promise[T]) Context() context.Context { return p.ctx }

// Answer reports whether this answer counts: it is the first, and is still wanted.
func (p *promise[T]) Answer(value T, err error) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.answered || p.ctx.Err() != nil {
		return false
	}
	p.answered, p.value, p.err = true, value, err
	return true
}

// take reports whether the answer has come, after which value and err may be read.
// With last set, no later answer counts.
func (p *promise[T]) take(last bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.answered || last {
		p.cancel()
	}
	return p.answered
}
