package field

import (
	"fmt"
	"slices"
	"sort"
	"sync"

	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/wire"
)

// List returns the codec of a keyed list of at most limit entries.
func List[S ~[]E, E keyed.Entry[K], K keyed.Key](limit int, entry *wire.Codec[E]) *wire.Codec[S] {
	l := &list[S, E, K]{limit: limit, entry: entry, moves: shifts(&entry.Schema)}
	l.scratch.New = func() any { return new(E) }
	return &wire.Codec[S]{
		Schema:   wire.Schema{Kind: wire.KindList, Len: limit, Fields: []wire.Schema{entry.Schema}, Keys: l},
		Quantize: l.quantize, Publish: l.publish, Conceal: concealing(entry, l.conceal),
		Equal: l.equal, Near: l.near, Diff: l.diff,
		Encode: l.encode, Decode: l.decode,
		Blend: l.blend, Shift: l.shift,
		Strip: l.strip, Latch: l.latch,
		Flatten: l.flatten, Unflatten: l.unflatten,
	}
}

type list[S ~[]E, E keyed.Entry[K], K keyed.Key] struct {
	limit   int
	entry   *wire.Codec[E]
	moves   bool      // entries have blended or tolerant fields
	scratch sync.Pool // of *E, since a local passed to the entry's codec would escape
}

// find returns the entry with a key, or nil.
func (l *list[S, E, K]) find(s S, key K) *E {
	i := sort.Search(len(s), func(i int) bool { return s[i].Key() >= key })
	if i < len(s) && s[i].Key() == key {
		return &s[i]
	}
	return nil
}

// rewrite returns s with change applied to each entry. Saved states share s,
// so the first entry that really changes causes a copy.
func (l *list[S, E, K]) rewrite(s S, change func(*E)) S {
	if len(s) == 0 {
		return s
	}
	e := l.scratch.Get().(*E)
	defer l.scratch.Put(e)
	out := s
	for i := range s {
		*e = s[i]
		change(e)
		if !l.entry.Equal(e, &s[i], wire.Server) {
			if identical(out, s) {
				out = slices.Clone(s)
			}
			out[i] = *e
		}
	}
	return out
}

// pair visits each key of a and b in order. The entry that a list lacks is nil.
func (l *list[S, E, K]) pair(a, b S, visit func(x, y *E)) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Key() < b[0].Key():
			visit(&a[0], nil)
			a = a[1:]
		case len(a) == 0 || b[0].Key() < a[0].Key():
			visit(nil, &b[0])
			b = b[1:]
		default:
			visit(&a[0], &b[0])
			a, b = a[1:], b[1:]
		}
	}
}

func (l *list[S, E, K]) validate(s S) error {
	if len(s) > l.limit {
		return fmt.Errorf("%d entries are past the cap of %d", len(s), l.limit)
	}
	for i := 1; i < len(s); i++ {
		if s[i].Key() <= s[i-1].Key() {
			return fmt.Errorf("key %d is out of order after key %d: edit lists with package keyed", s[i].Key(), s[i-1].Key())
		}
	}
	return nil
}

func (l *list[S, E, K]) quantize(v, last *S) (first error) {
	if last != nil && identical(*v, *last) {
		return nil
	}
	*v = l.rewrite(*v, func(e *E) {
		if err := l.entry.Quantize(e, nil); err != nil && first == nil {
			first = within(subscript((*e).Key()), err)
		}
	})
	if first != nil {
		return first
	}
	return l.validate(*v)
}

func hidden[E any](e *E) bool {
	h, ok := any(e).(interface{ Hidden() bool })
	return ok && h.Hidden()
}

func (l *list[S, E, K]) publish(dst, src, last *S) {
	s := *src
	if len(s) == 0 {
		*dst = nil
		return
	}
	if last != nil && identical(s, *last) || l.isPublished(*dst, s) {
		return
	}
	out := make(S, 0, len(s))
	for i := range s {
		if !hidden(&s[i]) {
			out = out[:len(out)+1]
			l.entry.Publish(&out[len(out)-1], &s[i], nil)
		}
	}
	*dst = slices.Clip(out)
}

// isPublished reports whether public is already the observers' form of s. It
// stays so while only private fields change, and keeping it keeps it cheap to compare.
func (l *list[S, E, K]) isPublished(public, s S) bool {
	e := l.scratch.Get().(*E)
	defer l.scratch.Put(e)
	for i := range s {
		if hidden(&s[i]) {
			continue
		}
		if len(public) == 0 {
			return false
		}
		*e = public[0]
		l.entry.Publish(e, &s[i], nil)
		if !l.entry.Equal(e, &public[0], wire.Server) {
			return false
		}
		public = public[1:]
	}
	return len(public) == 0
}

// every reports whether the lists have the same length and match entry by entry.
func (l *list[S, E, K]) every(a, b S, match func(x, y *E) bool) bool {
	if identical(a, b) {
		return true
	}
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if !match(&a[i], &b[i]) {
			return false
		}
	}
	return true
}

func (l *list[S, E, K]) equal(a, b *S, to wire.Audience) bool {
	return l.every(*a, *b, func(x, y *E) bool { return l.entry.Equal(x, y, to) })
}

func (l *list[S, E, K]) near(a, b *S) bool { return l.every(*a, *b, l.entry.Near) }

func (l *list[S, E, K]) diff(dst []wire.Difference, a, b *S, to wire.Audience) []wire.Difference {
	const absent = "absent"
	l.pair(*a, *b, func(x, y *E) {
		switch {
		case x == nil:
			dst = append(dst, wire.Difference{Field: subscript((*y).Key()), A: absent, B: format(l.entry, y)})
		case y == nil:
			dst = append(dst, wire.Difference{Field: subscript((*x).Key()), A: format(l.entry, x), B: absent})
		case !l.entry.Equal(x, y, to):
			dst = diffWithin(subscript((*x).Key()), l.entry, dst, x, y, to)
		}
	})
	return dst
}

func (l *list[S, E, K]) blend(dst, a, b *S, t float64) {
	from, to := *a, *b
	pick(dst, a, b, t)
	if !l.moves || identical(from, to) {
		return
	}
	*dst = l.rewrite(*dst, func(e *E) {
		if x, y := l.find(from, (*e).Key()), l.find(to, (*e).Key()); x != nil && y != nil {
			l.entry.Blend(e, x, y, t)
		}
	})
}

func (l *list[S, E, K]) shift(v, from, to *S, k float64) {
	if !l.moves || identical(*from, *to) {
		return
	}
	*v = l.rewrite(*v, func(e *E) {
		if x, y := l.find(*from, (*e).Key()), l.find(*to, (*e).Key()); x != nil && y != nil {
			l.entry.Shift(e, x, y, k)
		}
	})
}

func (l *list[S, E, K]) strip(v *S) (set bool) {
	*v = l.rewrite(*v, func(e *E) { set = l.entry.Strip(e) || set })
	return set
}

func (l *list[S, E, K]) latch(dst, src *S) {
	*dst = l.rewrite(*dst, func(e *E) {
		if x := l.find(*src, (*e).Key()); x != nil {
			l.entry.Latch(e, x)
		}
	})
}

func (l *list[S, E, K]) flatten(dst []float64, v *S) []float64 {
	dst = append(dst, float64(len(*v)))
	for i := range *v {
		dst = l.entry.Flatten(dst, &(*v)[i])
	}
	return dst
}

func (l *list[S, E, K]) unflatten(v *S, src []float64) ([]float64, error) {
	n, src, err := unflattenLength(src, l.limit)
	if err != nil {
		return nil, err
	}
	if n == 0 {
		*v = nil
	} else if n != len(*v) {
		*v = make(S, n)
	}
	*v = l.rewrite(*v, func(e *E) {
		if err == nil {
			src, err = l.entry.Unflatten(e, src)
		}
	})
	if err != nil {
		return nil, err
	}
	return src, l.validate(*v)
}
