package row

import "sync"

// Cache keeps the row of one value, so that it is packed only when first needed, and once
// however many goroutines need it. The zero Cache is empty.
type Cache struct {
	once  sync.Once
	cells []int64
}

// Clear forgets the row, and keeps its memory. No other goroutine may be using c.
func (c *Cache) Clear() { c.once, c.cells = sync.Once{}, c.cells[:0] }

// Get returns the row, which pack appends to an empty one if there is none yet.
func (c *Cache) Get(pack func(dst []int64) []int64) []int64 {
	c.once.Do(func() { c.cells = pack(c.cells) })
	return c.cells
}

// Copy gives an empty cache the row of another, if that has one.
func (c *Cache) Copy(from *Cache) {
	if len(from.cells) > 0 {
		c.Get(func(dst []int64) []int64 { return append(dst, from.cells...) })
	}
}
