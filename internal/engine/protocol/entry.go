package protocol

import (
	"cmp"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// MaxSlots is the most entities that one client is shown.
const MaxSlots = 1 << 14

// Op is what an entry does.
type Op uint8

// The entries of a frame.
const (
	OpEnd    Op = iota // no more follow
	OpSpawn            // binds the slot to an entity
	OpWhole            // a state that needs no baseline
	OpRemove           // frees the slot
	OpDelta            // a state against a Basis
)

// Basis names the baselines of a delta, and when the entity is drawn.
type Basis struct {
	// Age counts back to the newer baseline, and Span from there to the older one.
	// Span is zero if there is only one.
	Age, Span uint16
	// Trail is how many ticks behind the view clock to draw an entity that is sent seldom.
	Trail uint8
	// Far means that there is a third baseline, row.FarSpan before the newest.
	Far bool
}

// UsualSpan is the ticks between the baselines of an observer's delta, if the client has such a
// pair. A shorter span magnifies their rounding, and a longer one is slow to see a turn.
const UsualSpan = 2

// MaxBasisAge bounds a basis's Age and Span.
const MaxBasisAge = 1 << 12

// BaselineRing returns how many states a client keeps of each entity. A state displaces
// the one whose tick is a multiple of this many before.
func BaselineRing(rate sim.Rate) int { return sim.RingSize(sim.Ticks(rate)) }

// TrailEase is the number of ticks that a client takes to add one to an entity's trail.
const TrailEase = 4

// Entry heads what a frame says about one entity. An entity has a slot for as
// long as it stays in a client's view, so only a spawn needs its id.
type Entry struct {
	Op    Op
	Basis Basis
	// Rested is how many ticks ago a state's entity was last at rest, if it was left out of
	// frames until then, so that the view knows when it set off. Otherwise it is zero.
	Rested sim.Ticks
	Slot   int
}

// Entries codes the entries of one datagram, in the order of their slots. Deltas for
// consecutive slots on one basis are a run, and share a head. A head opens with:
//
//	1    a run on the same basis as the last
//	01   a run on the basis before that one
//	001  a run on a new basis, or of an entity that has rested
//	000  any other entry
type Entries struct {
	next         int
	basis, other Basis
	// afterRun means that the last head was of a run. Another on its basis has a gap before it.
	afterRun bool
	// left counts the entries of the run that are still to be read.
	left int
}

// MaxEntryBits bounds a head.
const MaxEntryBits = 200

const mostRested = 1 << 30

// Write writes the head of one entry.
func (c *Entries) Write(w *wire.Writer, entry Entry) { c.WriteRun(w, entry, 1) }

// WriteRun writes the head of a number of entries. If there are several, all are deltas on
// the first one's basis, and the others have not rested.
func (c *Entries) WriteRun(w *wire.Writer, first Entry, length int) {
	gap, least := first.Slot-c.next, c.leastGap()
	c.next, c.afterRun = first.Slot+length, first.Op == OpDelta
	switch {
	case first.Op != OpDelta:
		if w.Bits(uint64(first.Op)<<3, 5); first.Op != OpEnd {
			w.Uint(uint64(gap))
		}
		if first.Op == OpWhole {
			w.Uint(uint64(first.Rested))
		}
		return
	case first.Rested == 0 && first.Basis == c.basis && gap >= least:
		w.Bits(1, 1)
		gap -= least
	case first.Rested == 0 && first.Basis == c.other:
		c.basis, c.other = c.other, c.basis
		w.Bits(1<<1, 2)
	default:
		w.Bits(1<<2, 3)
		w.Int(int64(first.Basis.Age) - c.expectedAge())
		w.Int(int64(first.Basis.Span) - UsualSpan)
		w.Uint(uint64(first.Basis.Trail))
		w.Bool(first.Basis.Far)
		w.Uint(uint64(first.Rested))
		c.basis, c.other = first.Basis, c.basis
	}
	w.Uint(uint64(gap))
	w.Uint(uint64(length - 1))
}

// expectedAge is what the age of a new basis is coded against.
func (c *Entries) expectedAge() int64 {
	const usual = 5
	return int64(cmp.Or(c.basis.Age, usual))
}

func (c *Entries) leastGap() int {
	if c.afterRun {
		return 1
	}
	return 0
}

// Read returns the next entry, which is an OpEnd once r has failed.
func (c *Entries) Read(r *wire.Reader) Entry {
	entry := Entry{Op: OpDelta}
	if c.left == 0 {
		c.readHead(r, &entry)
	}
	if r.Err() != nil || entry.Op == OpEnd {
		return Entry{}
	}
	if entry.Op == OpDelta {
		entry.Basis = c.basis
	}
	entry.Slot = c.next
	c.next, c.left = c.next+1, c.left-1
	return entry
}

// readHead moves on to the slot of the first entry, and fills in what only that one has.
func (c *Entries) readHead(r *wire.Reader, first *Entry) {
	switch zeros(r, 3) {
	case 0:
		c.next += c.leastGap()
	case 1:
		c.basis, c.other = c.other, c.basis
	case 2:
		age, span := c.expectedAge()+r.Int(), UsualSpan+r.Int()
		if uint64(age) > MaxBasisAge || uint64(span) > MaxBasisAge {
			r.Fail(errRange)
		}
		c.basis, c.other = Basis{Age: uint16(age), Span: uint16(span), Trail: uint8(ReadUpTo(r, 255)), Far: r.Bool()}, c.basis
		first.Rested = sim.Ticks(ReadUpTo(r, mostRested))
	default:
		if first.Op = Op(r.Bits(2)); first.Op == OpEnd {
			return
		}
	}
	c.next += ReadUpTo(r, MaxSlots-1-c.next)
	switch c.left, c.afterRun = 1, first.Op == OpDelta; {
	case first.Op == OpWhole:
		first.Rested = sim.Ticks(ReadUpTo(r, mostRested))
	case first.Op == OpDelta && c.basis.Age == 0:
		r.Fail(errRange)
	case first.Op == OpDelta:
		c.left += ReadUpTo(r, MaxSlots-1-c.next)
	}
}
