package field

import (
	"cmp"

	"github.com/foretick/foretick/wire"
)

// This file has what recordings and state hashes need of a field beyond its schema.
// They hold values as the numbers that Flatten makes.

// Compare orders two flattened entries by key, for wire.Schema.Keys.
func (l *list[S, E, K]) Compare(a, b []float64) int {
	return cmp.Compare(unflattened(l.entry, a).Key(), unflattened(l.entry, b).Key())
}

// unflattened returns as much of a value as its numbers allow.
func unflattened[T any](c *wire.Codec[T], numbers []float64) (v T) {
	_, _ = c.Unflatten(&v, numbers) // whoever keeps the value unflattens it again, and reports the error
	return v
}

// flatCoder runs a game's own coding on flattened values, for wire.Schema.Custom.
type flatCoder[T any] struct{ codec *wire.Codec[T] }

func (f flatCoder[T]) Write(w *wire.Writer, numbers []float64) {
	v, zero := unflattened(f.codec, numbers), new(T)
	f.codec.Encode(w, &v, wire.Baseline[T]{Last: zero, Older: zero}, wire.Server)
}

func (f flatCoder[T]) Read(r *wire.Reader, dst, last []float64) []float64 {
	var v T
	before := unflattened(f.codec, last)
	f.codec.Decode(r, &v, wire.Baseline[T]{Last: &before, Older: &before}, wire.Server)
	return f.codec.Flatten(dst, &v)
}

// withOwnCoding marks a codec whose bits the game decides. They are stored, so unlike
// the rest of this package its Encode and Decode must never change.
func withOwnCoding[T any](c *wire.Codec[T]) *wire.Codec[T] {
	c.Schema.Custom = flatCoder[T]{c}
	return c
}
