package protocol

import (
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// MaxParts is the most datagrams that one frame takes.
const MaxParts = 32

// HoldUnits is the number of parts of a tick in which Timing counts.
const HoldUnits = 16

// Frame heads each datagram that describes a tick.
type Frame struct {
	Tick sim.Tick
	// Absolute sends the whole tick, for a client that may have lost count.
	Absolute bool
	// Part numbers the datagrams of one frame. Only the first has the rest.
	Part int

	// Held means that a playback stands still on the tick. It needs Absolute.
	Held bool
	// Epoch changes when the server's clock has slipped, which voids all that a
	// client has measured of it.
	Epoch uint8
	// EventsAge says that the client has every event up to this many ticks ago.
	EventsAge sim.Ticks
	Timing    Timing
}

// Timing tells a client how early its inputs arrive.
type Timing struct {
	Valid bool
	// Behind picks one of the client's datagrams, counting back from the newest
	// acknowledged. It is the slowest since the last frame.
	Behind int
	// Early is how long before the frame's tick it arrived, in HoldUnits.
	Early int
}

func (f *Frame) Write(w *wire.Writer) {
	w.Bool(f.Absolute)
	WriteTick(w, f.Tick, f.tickBits())
	w.Uint(uint64(f.Part))
	if f.Part > 0 {
		return
	}
	if f.Absolute {
		w.Bool(f.Held)
	}
	w.Bits(uint64(f.Epoch%4), 2)
	w.Uint(uint64(f.EventsAge))
	w.Bool(f.Timing.Valid)
	if f.Timing.Valid {
		w.Uint(uint64(f.Timing.Behind))
		w.Int(int64(f.Timing.Early - HoldUnits/2))
	}
}

// Read restores the tick as the one nearest to near.
func (f *Frame) Read(r *wire.Reader, near sim.Tick) {
	*f = Frame{Absolute: r.Bool()}
	f.Tick, f.Part = ReadTick(r, near, f.tickBits()), ReadUpTo(r, MaxParts-1)
	if f.Part > 0 {
		return
	}
	f.Held = f.Absolute && r.Bool()
	f.Epoch, f.EventsAge, f.Timing.Valid = uint8(r.Bits(2)), sim.Ticks(ReadUpTo(r, 1<<30)), r.Bool()
	if f.Timing.Valid {
		f.Timing.Behind, f.Timing.Early = ReadUpTo(r, 64), int(int16(r.Int()))+HoldUnits/2
	}
}

func (f *Frame) tickBits() int {
	if f.Absolute {
		return 32
	}
	return TickBits
}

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
}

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
	Slot  int
	Basis Basis
}

// Entries codes the entries of one datagram, each against those before. An entry
// opens with:
//
//	1     a delta for the next slot, on the same basis as the last
//	01    the same after a gap in the slots
//	001   a delta on the basis before that one
//	0001  a delta on a new basis
//	0000  any other entry
type Entries struct {
	next         int
	basis, other Basis
}

// MaxEntryBits bounds what Entries.Write writes.
const MaxEntryBits = 104

func (c *Entries) Write(w *wire.Writer, entry Entry) {
	gap := entry.Slot - c.next
	c.next = entry.Slot + 1
	switch delta := entry.Op == OpDelta; {
	case delta && gap == 0 && entry.Basis == c.basis:
		w.Bits(1, 1)
	case delta && gap > 0 && entry.Basis == c.basis:
		w.Bits(1<<1, 2)
		w.Uint(uint64(gap - 1))
	case delta && gap >= 0 && entry.Basis == c.other:
		c.basis, c.other = c.other, c.basis
		w.Bits(1<<2, 3)
		w.Uint(uint64(gap))
	case delta:
		c.basis, c.other = entry.Basis, c.basis
		w.Bits(1<<3, 4)
		w.Uint(uint64(entry.Basis.Age - 1))
		w.Uint(uint64(entry.Basis.Span))
		w.Uint(uint64(entry.Basis.Trail))
		w.Int(int64(gap))
	default:
		w.Bits(0, 4)
		if w.Bits(uint64(entry.Op), 2); entry.Op != OpEnd {
			w.Int(int64(gap))
		}
	}
}

// Read returns OpEnd once r has failed.
func (c *Entries) Read(r *wire.Reader) Entry {
	entry, gap := Entry{Op: OpDelta}, int64(0)
	switch zeros(r, 4) {
	case 0:
	case 1:
		gap = int64(ReadUpTo(r, MaxSlots)) + 1
	case 2:
		c.basis, c.other = c.other, c.basis
		gap = int64(ReadUpTo(r, MaxSlots))
	case 3:
		c.other = c.basis
		c.basis = Basis{Age: uint16(ReadUpTo(r, MaxBasisAge)) + 1, Span: uint16(ReadUpTo(r, MaxBasisAge)), Trail: uint8(ReadUpTo(r, 255))}
		gap = r.Int()
	default:
		if entry.Op = Op(r.Bits(2)); entry.Op == OpEnd {
			return entry
		}
		gap = r.Int()
	}
	if gap < int64(-c.next) || gap >= int64(MaxSlots-c.next) {
		r.Fail(errRange)
	}
	if r.Err() != nil {
		return Entry{}
	}
	entry.Slot, entry.Basis = c.next+int(gap), c.basis
	c.next = entry.Slot + 1
	return entry
}
