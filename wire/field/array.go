package field

import "github.com/foretick/foretick/wire"

// Array returns the codec of an array A, whose elements all returns as a slice.
func Array[A, E any](all func(*A) []E, element *wire.Codec[E]) *wire.Codec[A] {
	a := &array[A, E]{all: all, element: Field[E]{Codec: *element}, zero: new(A)}
	return &wire.Codec[A]{
		Schema:   wire.Schema{Kind: wire.KindArray, Len: len(all(a.zero)), Fields: []wire.Schema{element.Schema}},
		Quantize: a.quantize, Publish: a.publish, Conceal: concealing(element, a.conceal),
		Equal: a.equal, Near: a.near, Diff: a.diff,
		Encode: a.encode, Decode: a.decode,
		Blend: a.blend, Shift: a.shift,
		Strip: a.strip, Latch: a.latch,
		Flatten: a.flatten, Unflatten: a.unflatten,
	}
}

type array[A, E any] struct {
	all     func(*A) []E
	element Field[E]
	zero    *A
}

func (c *array[A, E]) allOrZero(v *A) []E {
	if v == nil {
		v = c.zero
	}
	return c.all(v)
}

func (c *array[A, E]) quantize(v, last *A) (first error) {
	x, before := c.all(v), c.allOrZero(last)
	for i := range x {
		if err := c.element.Quantize(&x[i], &before[i]); err != nil && first == nil {
			first = within(subscript(i), err)
		}
	}
	return first
}

func (c *array[A, E]) publish(dst, src, last *A) {
	out, x, before := c.all(dst), c.all(src), c.allOrZero(last)
	for i := range x {
		c.element.Publish(&out[i], &x[i], &before[i])
	}
}

func (c *array[A, E]) equal(a, b *A, to wire.Audience) bool {
	x, y := c.all(a), c.all(b)
	for i := range x {
		if !c.element.Equal(&x[i], &y[i], to) {
			return false
		}
	}
	return true
}

func (c *array[A, E]) near(a, b *A) bool {
	x, y := c.all(a), c.all(b)
	for i := range x {
		if !c.element.Near(&x[i], &y[i]) {
			return false
		}
	}
	return true
}

func (c *array[A, E]) diff(dst []wire.Difference, a, b *A, to wire.Audience) []wire.Difference {
	x, y := c.all(a), c.all(b)
	for i := range x {
		if !c.element.Equal(&x[i], &y[i], to) {
			dst = diffWithin(subscript(i), &c.element.Codec, dst, &x[i], &y[i], to)
		}
	}
	return dst
}

func (c *array[A, E]) encode(w *wire.Writer, v *A, base wire.Baseline[A], to wire.Audience) {
	x, last, older, d := c.all(v), c.all(base.Last), c.all(base.Older), Delta{base.Age, base.Span, to}
	for i := range x {
		changed := !c.element.Equal(&x[i], &last[i], to)
		w.Bool(changed)
		if changed {
			c.element.Write(w, &x[i], &last[i], &older[i], d)
		}
	}
}

func (c *array[A, E]) decode(r *wire.Reader, v *A, base wire.Baseline[A], to wire.Audience) {
	x, last, older, d := c.all(v), c.all(base.Last), c.all(base.Older), Delta{base.Age, base.Span, to}
	for i := range x {
		c.element.Read(r, r.Bool(), &x[i], &last[i], &older[i], d)
	}
}

func (c *array[A, E]) blend(dst, a, b *A, t float64) {
	out, x, y := c.all(dst), c.all(a), c.all(b)
	for i := range x {
		c.element.Blend(&out[i], &x[i], &y[i], t)
	}
}

func (c *array[A, E]) shift(v, from, to *A, k float64) {
	out, x, y := c.all(v), c.all(from), c.all(to)
	for i := range x {
		c.element.Shift(&out[i], &x[i], &y[i], k)
	}
}

func (c *array[A, E]) strip(v *A) (set bool) {
	x := c.all(v)
	for i := range x {
		set = c.element.Strip(&x[i]) || set
	}
	return set
}

func (c *array[A, E]) latch(dst, src *A) {
	out, x := c.all(dst), c.all(src)
	for i := range x {
		c.element.Latch(&out[i], &x[i])
	}
}

func (c *array[A, E]) flatten(dst []float64, v *A) []float64 {
	x := c.all(v)
	for i := range x {
		dst = c.element.Flatten(dst, &x[i])
	}
	return dst
}

func (c *array[A, E]) unflatten(v *A, src []float64) (rest []float64, err error) {
	x := c.all(v)
	for i := range x {
		if src, err = c.element.Unflatten(&x[i], src); err != nil {
			return nil, within(subscript(i), err)
		}
	}
	return src, nil
}
