package field

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick/wire"
)

// Slice returns the codec of at most limit elements in any order, for messages and events.
// They are sent whole. Its Quantize copies them, so that the sender may reuse its slice.
func Slice[S ~[]E, E any](limit int, element *wire.Codec[E]) *wire.Codec[S] {
	c := &slice[S, E]{limit: limit, element: Field[E]{Codec: *element}, zero: new(E)}
	return leaf(&wire.Codec[S]{
		Schema:   wire.Schema{Kind: wire.KindList, Len: limit, Fields: []wire.Schema{element.Schema}},
		Quantize: c.quantize, Equal: c.equal,
		Encode: c.encode, Decode: c.decode,
		Flatten: c.flatten, Unflatten: c.unflatten,
	})
}

type slice[S ~[]E, E any] struct {
	limit   int
	element Field[E]
	zero    *E
}

func (c *slice[S, E]) quantize(v, _ *S) (first error) {
	if len(*v) > c.limit {
		return fmt.Errorf("%d elements are past the cap of %d", len(*v), c.limit)
	}
	*v = slices.Clone(*v)
	for i := range *v {
		if err := c.element.Quantize(&(*v)[i], nil); err != nil && first == nil {
			first = within(subscript(i), err)
		}
	}
	return first
}

func (c *slice[S, E]) equal(a, b *S, to wire.Audience) bool {
	if len(*a) != len(*b) {
		return false
	}
	for i := range *a {
		if !c.element.Equal(&(*a)[i], &(*b)[i], to) {
			return false
		}
	}
	return true
}

// encode codes each element against zero. Against the one before, a few bits could stand
// for megabytes.
func (c *slice[S, E]) encode(w *wire.Writer, v *S, _ wire.Baseline[S], to wire.Audience) {
	w.Uint(uint64(len(*v)))
	for i := range *v {
		set := !c.element.Equal(&(*v)[i], c.zero, to)
		w.Bool(set)
		if set {
			c.element.Write(w, &(*v)[i], c.zero, c.zero, Delta{to: to})
		}
	}
}

func (c *slice[S, E]) decode(r *wire.Reader, v *S, _ wire.Baseline[S], to wire.Audience) {
	s := make(S, r.Count(c.limit))
	for i := 0; i < len(s) && r.Err() == nil; i++ {
		c.element.Read(r, r.Bool(), &s[i], c.zero, c.zero, Delta{to: to})
	}
	if len(s) == 0 || r.Err() != nil {
		s = nil
	}
	*v = s
}

func (c *slice[S, E]) flatten(dst []float64, v *S) []float64 {
	dst = append(dst, float64(len(*v)))
	for i := range *v {
		dst = c.element.Flatten(dst, &(*v)[i])
	}
	return dst
}

func (c *slice[S, E]) unflatten(v *S, src []float64) ([]float64, error) {
	n, src, err := unflattenLength(src, c.limit)
	if err != nil {
		return nil, err
	}
	*v = nil
	if n > 0 {
		*v = make(S, n)
	}
	for i := range *v {
		if src, err = c.element.Unflatten(&(*v)[i], src); err != nil {
			return nil, within(subscript(i), err)
		}
	}
	return src, nil
}
