package row

import (
	"errors"
	"slices"

	"github.com/foretick/foretick/wire"
)

// A text that has changed is sent whole. A list is sent as edits to its baseline: each is a
// number that says how many entries to keep and what to do then, and zero ends them.
const (
	change = iota // the next entry's delta follows
	insert        // a new entry follows, coded against the one before it
	remove
	edits
)

var errEdit = errors.New("wire: a list edit is past the end of its baseline, or past the cap")

// editor goes through the entries of a list's baseline.
type editor struct {
	*leaf
	// The contents in base are those of the entries still to come.
	base Base
	// previous is the newest entry of the list being coded, or nil.
	previous []int64
}

func (f *leaf) editor(base *Base) editor {
	e := editor{leaf: f, base: *base}
	// Entries are known to have their places in the older list only if it is of the same form.
	if len(base.Older) != len(base.Last) || len(f.entry.sized) > 0 {
		e.base.Older = nil
	}
	return e
}

// take returns the baselines of the next entry.
func (e *editor) take() Base {
	taken := e.base
	taken.Last, e.base.Last = e.entry.cut(e.base.Last)
	if taken.Older != nil {
		taken.Older, e.base.Older = e.entry.cut(e.base.Older)
	}
	return taken
}

func (e *editor) baseFor(edit int) Base {
	switch {
	case edit != insert:
		return e.take()
	case len(e.entry.sized) > 0: // against the one before, a few bits could stand for megabytes
		return Base{Tick: e.base.Tick}
	}
	return Base{Last: e.previous, Tick: e.base.Tick}
}

func (f *leaf) writeContent(w *wire.Writer, content []int64, base *Base) {
	if f.sort == sortText {
		w.Uint(uint64(len(content)))
		for _, c := range content {
			w.Bits(uint64(c), 8)
		}
		return
	}
	e, key, kept := f.editor(base), f.entry.keyOf(content, base.Last), 0
	for len(content) > 0 || len(e.base.Last) > 0 {
		edit := change
		switch last := e.base.Last; {
		case len(content) == 0 || len(last) > 0 && key >= 0 && last[key] < content[key]:
			edit = remove
		case len(last) == 0 || key >= 0 && last[key] > content[key]:
			edit = insert
		}
		from := e.baseFor(edit)
		if edit != remove {
			e.previous, content = f.entry.cut(content)
		}
		if edit == change && slices.Equal(e.previous, from.Last) {
			kept++
			continue
		}
		f.edits.writeNumber(w, uint64(1+kept*edits+edit))
		kept = 0
		if edit != remove {
			f.entry.Write(w, e.previous, &from, false)
		}
	}
	f.edits.writeNumber(w, 0)
}

// keyOf returns the first cell by which two lists are both in order, or -1. The writer pairs
// entries by it. The reader only follows the edits, so it need not be the real key.
func (l *Layout) keyOf(a, b []int64) int {
	for cell := range l.fixed {
		if l.ascends(a, cell) && l.ascends(b, cell) {
			return cell
		}
	}
	return -1
}

func (l *Layout) ascends(list []int64, cell int) bool {
	for len(list) > 0 {
		var entry []int64
		entry, list = l.cut(list)
		if len(list) > 0 && list[cell] <= entry[cell] {
			return false
		}
	}
	return true
}

func (f *leaf) readContent(r *wire.Reader, dst []int64, base *Base, changed bool) []int64 {
	switch {
	case !changed:
		return append(dst, base.Last...)
	case f.sort == sortText:
		for range r.Count(f.limit) {
			dst = append(dst, int64(r.Bits(8)))
		}
		return dst
	}
	e, inserted := f.editor(base), 0
	for {
		u := f.edits.readNumber(r)
		if u == 0 || r.Err() != nil {
			return append(dst, e.base.Last...)
		}
		kept, edit := (u-1)/edits, int((u-1)%edits)
		for ; kept > 0 && len(e.base.Last) > 0; kept-- {
			e.previous = e.take().Last
			dst = append(dst, e.previous...)
		}
		if edit == insert {
			inserted++
		}
		if kept > 0 || edit != insert && len(e.base.Last) == 0 || inserted > f.limit {
			r.Fail(errEdit)
			return dst
		}
		if from, start := e.baseFor(edit), len(dst); edit != remove {
			dst, _ = f.entry.Read(r, dst, &from)
			e.previous = dst[start:]
		}
	}
}
