// Package field holds the parts from which `foretick gen` assembles codecs.
//
// Each kind of field has a constructor here that returns its [wire.Codec].
// Generated code names them with [New] and calls them one after another, so the
// rule for a kind is written once. A struct's mask says which fields changed,
// and these codecs rely on it: they encode only a value that differs from a
// baseline, and are always given one.
//
// A game needs this package only for a field tagged codec=Name, where Name is a
// function that returns the result of [Custom] or [Opaque].
package field

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick/wire"
)

var (
	errRange = errors.New("wire: a value is outside its declared range")
	errShort = errors.New("too few numbers")
)

// Field is a codec in its place in a struct. It adds its name to errors,
// differences and metered bits.
type Field[T any] struct {
	wire.Codec[T]
	// blank is what other teams get in its place, or nil.
	blank *T
}

// New places c in a struct, under a name. The other arguments go into its Schema.
func New[T any](name, typ, tag string, scope wire.Scope, c *wire.Codec[T]) *Field[T] {
	f := &Field[T]{Codec: *c}
	f.Schema.Name, f.Schema.Type, f.Schema.Tag, f.Schema.Scope = name, typ, tag, scope
	f.blank = blankOf(&f.Codec)
	return f
}

// Delta is what all the fields of one Encode or Decode have in common.
type Delta struct {
	age, span int
	to        wire.Audience
}

// Begin returns the two values to code against, neither of them nil. A whole
// value is coded as its difference from zero.
func Begin[T any](base wire.Baseline[T], zero *T, to wire.Audience) (last, older *T, d Delta) {
	switch {
	case base.Last == nil:
		return zero, zero, Delta{to: to}
	case base.Older == nil:
		return base.Last, base.Last, Delta{to: to}
	default:
		return base.Last, base.Older, Delta{base.Age, base.Span, to}
	}
}

// Predicts reports whether there is an older baseline. A struct's mask then
// starts with a bit which says that the same fields changed as between the two
// baselines, and if so ends there.
func (d Delta) Predicts() bool { return d.span > 0 }

// Write encodes a field that has changed.
func (f *Field[T]) Write(w *wire.Writer, v, last, older *T, d Delta) {
	w.Enter(f.Schema.Name)
	f.Encode(w, v, wire.Baseline[T]{Last: last, Older: older, Age: d.age, Span: d.span}, d.to)
	w.Leave()
}

// Read decodes a field if it has changed, and otherwise takes it from last.
func (f *Field[T]) Read(r *wire.Reader, changed bool, v, last, older *T, d Delta) {
	base := wire.Baseline[T]{Last: last, Older: older, Age: d.age, Span: d.span}
	switch s := &f.Schema; {
	case changed:
		f.Decode(r, v, base, d.to)
	case s.Kind == wire.KindStruct || s.Kind == wire.KindArray:
		// An empty reader yields a mask of zeros. Unlike a copy of last, that
		// leaves out the fields of other audiences and checks the rest.
		saved := *r
		r.Reset(nil)
		f.Decode(r, v, base, d.to)
		*r = saved
	case s.HasMin && s.Min > 0 || s.HasMax && s.Max < 0:
		// The baseline of a whole value is zero, which this range excludes.
		var zero T
		*v = zero
		if f.Equal(v, last, d.to) {
			r.Fail(f.Quantize(v, nil))
		} else {
			*v = *last
		}
	default:
		*v = *last
	}
}

// Round quantises the field. It returns earlier, the error of the fields
// before it, or else its own.
func (f *Field[T]) Round(earlier error, v, last *T) error {
	if err := f.Quantize(v, last); err != nil && earlier == nil {
		return within(f.Schema.Name, err)
	}
	return earlier
}

// Compare appends the field's differences, if it is coded for the audience.
func (f *Field[T]) Compare(dst []wire.Difference, a, b *T, to wire.Audience) []wire.Difference {
	if !f.Schema.Scope.Covers(to) {
		return dst
	}
	return diffWithin(f.Schema.Name, &f.Codec, dst, a, b, to)
}

// Take unflattens the field, unless an earlier field failed.
func (f *Field[T]) Take(earlier error, v *T, src []float64) ([]float64, error) {
	if earlier != nil {
		return nil, earlier
	}
	src, err := f.Unflatten(v, src)
	if err != nil {
		return nil, within(f.Schema.Name, err)
	}
	return src, nil
}

// Once makes the whole of a field one-shot.
func Once[T any](c *wire.Codec[T]) *wire.Codec[T] {
	once, zero := *c, new(T)
	once.Strip = func(v *T) bool {
		set := !c.Equal(v, zero, wire.Server)
		*v = *zero
		return set
	}
	once.Latch = func(dst, src *T) {
		if c.Equal(dst, zero, wire.Server) {
			*dst = *src
		}
	}
	return &once
}

// leaf completes the codec of a value that has no fields. What c leaves nil
// behaves as for a value that is copied, compared exactly and never blended.
func leaf[T any](c *wire.Codec[T]) *wire.Codec[T] {
	if c.Quantize == nil {
		c.Quantize = func(_, _ *T) error { return nil }
	}
	if c.Publish == nil {
		c.Publish = func(dst, src, _ *T) { *dst = *src }
	}
	if c.Near == nil || c.Schema.Tolerance == 0 {
		c.Near = func(a, b *T) bool { return c.Equal(a, b, wire.Owner) }
	}
	if !c.Schema.Blend {
		c.Blend = pick[T]
	}
	if !shifts(&c.Schema) {
		c.Shift = func(_, _, _ *T, _ float64) {}
	}
	c.Strip = func(*T) bool { return false }
	c.Latch = func(_, _ *T) {}
	c.Diff = func(dst []wire.Difference, a, b *T, to wire.Audience) []wire.Difference {
		if c.Equal(a, b, to) {
			return dst
		}
		return append(dst, wire.Difference{A: format(c, a), B: format(c, b)})
	}
	return c
}

func equal[T comparable](a, b *T, _ wire.Audience) bool { return *a == *b }

func pick[T any](dst, a, b *T, t float64) {
	if t >= 1 {
		a = b
	}
	*dst = *a
}

// shifts reports whether anything in s is blended or tolerant.
func shifts(s *wire.Schema) bool {
	for i := range s.Fields {
		if shifts(&s.Fields[i]) {
			return true
		}
	}
	return s.Blend || s.Tolerance > 0
}

func format[T any](c *wire.Codec[T], v *T) string {
	text, _, err := c.Schema.Format(c.Flatten(nil, v))
	if err != nil {
		return err.Error()
	}
	return text
}

// diffWithin appends differences with name at the start of their paths.
func diffWithin[T any](name string, c *wire.Codec[T], dst []wire.Difference, a, b *T, to wire.Audience) []wire.Difference {
	start := len(dst)
	dst = c.Diff(dst, a, b, to)
	for i := start; i < len(dst); i++ {
		dst[i].Field = joinPath(name, dst[i].Field)
	}
	return dst
}

// pathError is an error in the field at a path.
type pathError struct {
	path string
	err  error
}

func (e *pathError) Error() string { return e.path + ": " + e.err.Error() }
func (e *pathError) Unwrap() error { return e.err }

func within(name string, err error) error {
	if inner, ok := errors.AsType[*pathError](err); ok {
		return &pathError{joinPath(name, inner.path), inner.err}
	}
	return &pathError{name, err}
}

func joinPath(outer, inner string) string {
	if inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}

func subscript[K integer](key K) string { return fmt.Sprintf("[%d]", key) }
