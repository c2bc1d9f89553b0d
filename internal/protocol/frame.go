package protocol

import (
	"github.com/foretick/foretick/internal/sim"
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

// Op is what a record does.
type Op uint8

// The records of a frame.
const (
	OpEnd    Op = iota // no more follow
	OpSpawn            // binds the slot to an entity
	OpWhole            // a state that needs no baseline
	OpRemove           // frees the slot
	OpDelta            // a state against a Basis
)

// Basis names the baselines of a delta, and how often the entity is sent.
type Basis struct {
	// Age counts back to the newer baseline, and Span from there to the older one.
	// Span is zero if there is only one.
	Age, Span uint16
	// Skip is the number of ticks left out between updates.
	Skip uint8
}

// Record heads what a frame says about one entity. An entity has a slot for as
// long as it stays in a client's view, so only a spawn needs its id.
type Record struct {
	Op    Op
	Slot  int
	Basis Basis
}

// Records codes the records of one datagram, each against the one before. The
// usual case, a delta for the next slot on the same basis, takes one bit.
type Records struct {
	next  int
	basis Basis
}

// MaxRecordBits bounds what Records.Write writes.
const MaxRecordBits = 96

func (c *Records) Write(w *wire.Writer, rec Record) {
	gap, same := rec.Slot-c.next, rec.Op == OpDelta && rec.Basis == c.basis
	c.next = rec.Slot + 1
	if w.Bool(same && gap == 0); same && gap == 0 {
		return
	}
	if w.Bool(same && gap > 0); same && gap > 0 {
		w.Uint(uint64(gap - 1))
		return
	}
	if w.Bool(rec.Op == OpDelta); rec.Op == OpDelta {
		c.basis = rec.Basis
		w.Uint(uint64(rec.Basis.Age - 1))
		w.Uint(uint64(rec.Basis.Span))
		w.Uint(uint64(rec.Basis.Skip))
	} else {
		w.Bits(uint64(rec.Op), 2)
	}
	if rec.Op != OpEnd {
		w.Int(int64(gap))
	}
}

// Read returns OpEnd once r has failed.
func (c *Records) Read(r *wire.Reader) Record {
	rec, gap := Record{Op: OpDelta}, int64(0)
	switch {
	case r.Bool():
	case r.Bool():
		gap = int64(ReadUpTo(r, MaxSlots)) + 1
	case r.Bool():
		const oldest = 1 << 12
		c.basis = Basis{Age: uint16(ReadUpTo(r, oldest)) + 1, Span: uint16(ReadUpTo(r, oldest)), Skip: uint8(ReadUpTo(r, 255))}
		gap = r.Int()
	default:
		if rec.Op = Op(r.Bits(2)); rec.Op == OpEnd {
			return rec
		}
		gap = r.Int()
	}
	if gap < int64(-c.next) || gap >= int64(MaxSlots-c.next) {
		r.Fail(errRange)
	}
	if r.Err() != nil {
		return Record{}
	}
	rec.Slot, rec.Basis = c.next+int(gap), c.basis
	c.next = rec.Slot + 1
	return rec
}
