package sim

import (
	"reflect"

	"github.com/foretick/foretick/wire"
)

// Value holds one of a game's structs together with its codec. The methods are
// those of [wire.Codec]; every Value passed to one holds the same type.
type Value interface {
	// Pointer returns the struct as a *T.
	Pointer() any
	Set(src Value)
	Zero()
	Quantize(last Value) error
	Publish(src, last Value)
	// Conceal is only for a type with fields tagged team.
	Conceal(last Value)
	Equal(other Value, to wire.Audience) bool
	Near(other Value) bool
	Diff(dst []wire.Difference, other Value, to wire.Audience) []wire.Difference
	Encode(w *wire.Writer, base Baseline, to wire.Audience)
	Decode(r *wire.Reader, base Baseline, to wire.Audience)
	Blend(a, b Value, t float64)
	Shift(from, to Value, k float64)
	Strip() bool
	Latch(src Value)
	Flatten(dst []float64) []float64
	Unflatten(src []float64) ([]float64, error)
}

// Baseline is [wire.Baseline] for Values.
type Baseline struct {
	Last, Older Value
	Age, Span   int
}

// Type describes a struct that has a codec.
type Type struct {
	// Name is the struct's Go name, with its package.
	Name   string
	Schema *wire.Schema
	// Empty marks a struct with no fields.
	Empty bool
	// Check reports generated code that is out of date.
	Check func() error
	// Many makes n zero values that lie side by side in memory.
	Many func(n int) []Value

	sample any // a nil *T
}

// TypeOf describes T.
func TypeOf[T wire.Coded[T]]() *Type {
	var zero T
	codec, goType := zero.Codec(), reflect.TypeFor[T]()
	return &Type{
		Name:   goType.String(),
		Schema: &codec.Schema,
		Empty:  goType.Size() == 0,
		Check:  func() error { return wire.Check(codec) },
		Many: func(n int) []Value {
			boxes, values := make([]box[T], n), make([]Value, n)
			for i := range boxes {
				boxes[i].codec = codec
				values[i] = &boxes[i]
			}
			return values
		},
		sample: (*T)(nil),
	}
}

// New makes one zero value.
func (t *Type) New() Value { return t.Many(1)[0] }

// Same reports whether two descriptions are of one struct. Two structs may have one name.
func (t *Type) Same(other *Type) bool { return t.sample == other.sample }

// Is reports whether a pointer to t's struct is a P, which may be an interface.
func Is[P any](t *Type) bool {
	_, ok := t.sample.(P)
	return ok
}

// As returns the struct in v, or nil if v is nil.
func As[T any](v Value) *T {
	if v == nil {
		return nil
	}
	return &v.(*box[T]).value
}

type box[T any] struct {
	codec *wire.Codec[T]
	value T
}

func (b *box[T]) Pointer() any              { return &b.value }
func (b *box[T]) Set(src Value)             { b.value = *As[T](src) }
func (b *box[T]) Zero()                     { b.value = *new(T) }
func (b *box[T]) Quantize(last Value) error { return b.codec.Quantize(&b.value, As[T](last)) }
func (b *box[T]) Publish(src, last Value)   { b.codec.Publish(&b.value, As[T](src), As[T](last)) }
func (b *box[T]) Conceal(last Value)        { b.codec.Conceal(&b.value, As[T](last)) }
func (b *box[T]) Near(other Value) bool     { return b.codec.Near(&b.value, As[T](other)) }
func (b *box[T]) Strip() bool               { return b.codec.Strip(&b.value) }
func (b *box[T]) Latch(src Value)           { b.codec.Latch(&b.value, As[T](src)) }

func (b *box[T]) Equal(other Value, to wire.Audience) bool {
	return b.codec.Equal(&b.value, As[T](other), to)
}

func (b *box[T]) Diff(dst []wire.Difference, other Value, to wire.Audience) []wire.Difference {
	return b.codec.Diff(dst, &b.value, As[T](other), to)
}

func (b *box[T]) Encode(w *wire.Writer, base Baseline, to wire.Audience) {
	b.codec.Encode(w, &b.value, typed[T](base), to)
}

func (b *box[T]) Decode(r *wire.Reader, base Baseline, to wire.Audience) {
	b.codec.Decode(r, &b.value, typed[T](base), to)
}

func (b *box[T]) Blend(from, to Value, t float64) {
	b.codec.Blend(&b.value, As[T](from), As[T](to), t)
}

func (b *box[T]) Shift(from, to Value, k float64) {
	b.codec.Shift(&b.value, As[T](from), As[T](to), k)
}

func (b *box[T]) Flatten(dst []float64) []float64 { return b.codec.Flatten(dst, &b.value) }

func (b *box[T]) Unflatten(src []float64) ([]float64, error) {
	return b.codec.Unflatten(&b.value, src)
}

func typed[T any](b Baseline) wire.Baseline[T] {
	return wire.Baseline[T]{Last: As[T](b.Last), Older: As[T](b.Older), Age: b.Age, Span: b.Span}
}
