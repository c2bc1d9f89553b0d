// Package rate limits how often something may happen.
package rate

import "time"

// A Bucket allows a steady rate, and a burst of one second's worth. The zero
// value is full. It holds neither its rate nor a lock, because a server keeps
// thousands under locks that it holds anyway.
type Bucket struct {
	fullAt time.Time
}

// Take spends n, and reports false and spends nothing if less is left.
func (b *Bucket) Take(now time.Time, n, perSecond int) bool {
	from := b.fullAt
	if from.Before(now) {
		from = now
	}
	fullAt := from.Add(time.Duration(n) * time.Second / time.Duration(perSecond))
	if fullAt.Sub(now) > time.Second {
		return false
	}
	b.fullAt = fullAt
	return true
}
