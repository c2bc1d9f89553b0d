package field

import (
	"errors"
	"fmt"
	"slices"

	"github.com/foretick/foretick/wire"
)

// A changed list is sent whole, or as edits to its baseline. An edit is the
// number of baseline entries to keep, and then one of:
//
//	1    the next entry changes: its delta follows
//	0 1  an entry is inserted: it follows whole
//	0 0  the next entry is removed

var errEdit = errors.New("wire: a list edit is past the end of its baseline")

func (l *list[S, E, K]) encode(w *wire.Writer, v *S, base wire.Baseline[S], to wire.Audience) {
	edits, survivors := 0, 0
	l.pair(*base.Last, *v, func(last, e *E) {
		if last != nil && e != nil {
			survivors++
		}
		if !l.unchanged(last, e, to) {
			edits++
		}
	})
	whole := survivors == 0 || edits > 2*len(*v)
	w.Bool(whole)
	if whole {
		w.Uint(uint64(len(*v)))
		for i := range *v {
			l.entry.Encode(w, &(*v)[i], wire.Baseline[E]{}, to)
		}
		return
	}
	w.Uint(uint64(edits))
	l.encodeEdits(w, *v, base, to)
}

func (l *list[S, E, K]) unchanged(last, e *E, to wire.Audience) bool {
	return last != nil && e != nil && l.entry.Equal(last, e, to)
}

func (l *list[S, E, K]) encodeEdits(w *wire.Writer, v S, base wire.Baseline[S], to wire.Audience) {
	kept := 0
	l.pair(*base.Last, v, func(last, e *E) {
		if l.unchanged(last, e, to) {
			kept++
			return
		}
		w.Uint(uint64(kept))
		kept = 0
		changes := last != nil && e != nil
		w.Bool(changes)
		if changes {
			l.entry.Encode(w, e, l.entryBaseline(last, base), to)
			return
		}
		w.Bool(e != nil)
		if e != nil {
			l.entry.Encode(w, e, wire.Baseline[E]{}, to)
		}
	})
}

func (l *list[S, E, K]) entryBaseline(last *E, base wire.Baseline[S]) wire.Baseline[E] {
	if !l.moves || base.Span <= 0 {
		return wire.Baseline[E]{Last: last}
	}
	return wire.Baseline[E]{Last: last, Older: l.find(*base.Older, (*last).Key()), Age: base.Age, Span: base.Span}
}

func (l *list[S, E, K]) decode(r *wire.Reader, v *S, base wire.Baseline[S], to wire.Audience) {
	var s S
	if whole := r.Bool(); whole {
		s = make(S, r.Count(l.limit))
		for i := 0; i < len(s) && r.Err() == nil; i++ {
			l.entry.Decode(r, &s[i], wire.Baseline[E]{}, to)
		}
	} else {
		s = l.decodeEdits(r, base, to)
	}
	if err := l.validate(s); err != nil {
		r.Fail(fmt.Errorf("wire: a list is not valid: %w", err))
	}
	if len(s) == 0 || r.Err() != nil {
		s = nil
	}
	*v = slices.Clip(s)
}

func (l *list[S, E, K]) decodeEdits(r *wire.Reader, base wire.Baseline[S], to wire.Audience) S {
	rest := *base.Last
	edits := r.Count(len(rest) + l.limit)
	s := make(S, 0, len(rest)+edits)
	for ; edits > 0 && r.Err() == nil; edits-- {
		kept := r.Uint()
		changes := r.Bool()
		inserts := !changes && r.Bool()
		if kept > uint64(len(rest)) || kept == uint64(len(rest)) && !inserts {
			r.Fail(errEdit)
			return nil
		}
		s, rest = append(s, rest[:kept]...), rest[kept:]
		var from wire.Baseline[E]
		if !inserts {
			from, rest = l.entryBaseline(&rest[0], base), rest[1:]
		}
		if changes || inserts {
			s = s[:len(s)+1]
			l.entry.Decode(r, &s[len(s)-1], from, to)
		}
	}
	return append(s, rest...)
}
