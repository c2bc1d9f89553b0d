package wire

import "slices"

// StartMeter makes w remember which field wrote each bit, for Tally. A metered
// Writer is slow and allocates, so this is for tools.
func (w *Writer) StartMeter() {
	if w.meter == nil {
		w.meter = new(meter)
	}
}

// Enter charges what is written until the matching Leave to the named field.
// Calls nest, and do nothing unless the meter was started.
func (w *Writer) Enter(field string) {
	if w.meter != nil {
		w.meter.enter(field, w)
	}
}

// Leave ends the field that the last Enter began.
func (w *Writer) Leave() {
	if w.meter != nil {
		w.meter.leave(w)
	}
}

// Tally adds the bits now in w to totals, by a path such as "Motor.Position".
// Each bit counts once: a struct's path has its mask and not its fields, and
// the empty path has what was written outside any field.
func (w *Writer) Tally(totals map[string]int) {
	last := mark{}
	charge := func(next mark) {
		if next.at > last.at {
			totals[last.path] += next.at - last.at
		}
		last = next
	}
	if w.meter != nil {
		for _, next := range w.meter.marks {
			charge(next)
		}
	}
	charge(mark{at: w.Len()})
}

// meter keeps positions rather than totals, so that truncated bits are not counted.
type meter struct {
	open  []string // the paths of the fields entered and not left
	marks []mark
}

// mark charges the bits from a position onwards to a path.
type mark struct {
	at   int
	path string
}

func (m *meter) reset() { m.open, m.marks = m.open[:0], m.marks[:0] }

func (m *meter) path() string {
	if len(m.open) == 0 {
		return ""
	}
	return m.open[len(m.open)-1]
}

func (m *meter) resume(at int) { m.marks = append(m.marks, mark{at, m.path()}) }

func (m *meter) enter(field string, w *Writer) {
	m.open = append(m.open, joinPath(m.path(), field))
	m.resume(w.Len())
}

func (m *meter) leave(w *Writer) {
	m.open = m.open[:max(len(m.open)-1, 0)]
	m.resume(w.Len())
}

func (m *meter) truncate(length int) {
	m.marks = slices.DeleteFunc(m.marks, func(k mark) bool { return k.at >= length })
	m.resume(length)
}

func (m *meter) include(other *meter, at, length int) {
	for _, k := range other.marks {
		m.marks = append(m.marks, mark{at + k.at, joinPath(m.path(), k.path)})
	}
	m.resume(at + length)
}

func joinPath(outer, inner string) string {
	if outer == "" || inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}
