package field

import "github.com/foretick/foretick/wire"

// Fields tagged team are coded as public ones are. The server keeps them from other teams
// by blanking them first, with wire.Codec.Conceal.

// Hide blanks what is tagged team in the field. Last is as it left the field before.
func (f *Field[T]) Hide(v, last *T) {
	switch {
	case f.blank != nil:
		*v = *f.blank
	case f.Conceal != nil:
		f.Conceal(v, last)
	}
}

// blankOf returns what other teams get in place of a field: zero, or the nearest that its
// range allows. It is nil if they get any of it. A struct whose code is older than the team
// fields within it cannot conceal them, so it is blanked whole.
func blankOf[T any](c *wire.Codec[T]) *T {
	if c.Schema.Scope != wire.TeamOnly && (c.Conceal != nil || !c.Schema.Holds(wire.TeamOnly)) {
		return nil
	}
	rounded, blank := new(T), new(T)
	_ = c.Quantize(rounded, nil) // no zero value is past a cap
	c.Publish(blank, rounded, nil)
	return blank
}

// concealing returns the Conceal of an array or list, if its elements have one.
func concealing[T, E any](element *wire.Codec[E], conceal func(v, last *T)) func(v, last *T) {
	if element.Conceal == nil {
		return nil
	}
	return conceal
}

func (c *array[A, E]) conceal(v, last *A) {
	x, before := c.all(v), c.all(last)
	for i := range x {
		c.element.Conceal(&x[i], &before[i])
	}
}

// conceal keeps the last list while only secrets change, and then allocates nothing.
func (l *list[S, E, K]) conceal(v, last *S) {
	e := l.scratch.Get().(*E)
	defer l.scratch.Put(e)
	if l.every(*v, *last, func(x, before *E) bool {
		*e = *x
		l.entry.Conceal(e, before)
		return l.entry.Equal(e, before, wire.Server)
	}) {
		*v = *last
		return
	}
	*v = l.rewrite(*v, func(e *E) { l.entry.Conceal(e, nil) })
}
