package wire

// Audience selects the fields of a struct that an operation covers.
type Audience uint8

const (
	// Server covers every field, at the precision of the simulation.
	Server Audience = iota
	// Owner covers what a machine needs to predict the entity: all fields but
	// those tagged server or observers, at the precision of the simulation.
	Owner
	// Observers covers what Codec.Publish keeps: all fields but those tagged
	// server or owner, at their coarse precision.
	Observers
)

// Coded is a type for which `foretick gen` has written a codec.
type Coded[T any] interface {
	Codec() *Codec[T]
}

// Baseline is what both ends already know when a value is coded. The zero
// Baseline codes the value whole.
type Baseline[T any] struct {
	// Last is the newest value that both ends hold, or nil.
	Last *T
	// Older is an earlier value, or nil. With it, blended fields are coded as
	// the error of a straight line through the two.
	Older *T
	// Age counts ticks from Last to the value, and Span from Older to Last.
	Age, Span int
}

// Difference is one field on which two values disagree.
type Difference struct {
	// Field is a path such as "Motor.Position" or "Buffs[7].Stacks", where 7 is a key.
	Field string
	// A and B are the two values, as text.
	A, B string
}

// Codec holds everything that Foretick does with a game's struct. It is written
// by `foretick gen`, and a game has no need to call it.
type Codec[T any] struct {
	// Schema describes the fields.
	Schema Schema

	// Quantize rounds and clamps v to what the wire carries. Lists that v shares
	// with last, which may be nil, are known to be done. A list or string past
	// its cap, or a list out of order, is an error that names the field.
	Quantize func(v, last *T) error
	// Publish makes dst the observers' form of src. If last is not nil, dst
	// already holds the observers' form of last, and shared lists are kept.
	Publish func(dst, src, last *T)
	// Conceal blanks the fields tagged team in v, which is published. Last is what it made
	// of an earlier value, or nil. A type with no such fields has no Conceal.
	Conceal func(v, last *T)
	// Equal compares bit for bit.
	Equal func(a, b *T, to Audience) bool
	// Near reports whether each of the owner's fields is equal or within its tolerance.
	Near func(a, b *T) bool
	// Diff appends the fields that differ.
	Diff func(dst []Difference, a, b *T, to Audience) []Difference

	// Encode writes v, which is quantised, and published if to is Observers.
	Encode func(w *Writer, v *T, base Baseline[T], to Audience)
	// Decode overwrites all of v, which aliases no baseline. Fields outside the
	// audience become zero. Errors are left in r.
	Decode func(r *Reader, v *T, base Baseline[T], to Audience)

	// Blend sets dst to the value at t between a and b. Past 1 it extrapolates.
	// Fields that do not blend come from a until t reaches 1.
	Blend func(dst, a, b *T, t float64)
	// Shift adds k times the change between from and to onto v's blended and
	// tolerant fields, and leaves the others alone.
	Shift func(v, from, to *T, k float64)

	// Strip clears the fields tagged once, and reports whether any was set.
	Strip func(v *T) bool
	// Latch sets each of dst's clear fields tagged once from src.
	Latch func(dst, src *T)

	// Flatten appends v as numbers, in the layout that generated TypeScript reads.
	Flatten func(dst []float64, v *T) []float64
	// Unflatten reverses Flatten, and returns the numbers that are left.
	Unflatten func(v *T, src []float64) ([]float64, error)
}
