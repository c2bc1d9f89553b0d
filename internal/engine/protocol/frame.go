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
	w.Uint(uint64(f.Epoch % 4))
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
	f.Epoch, f.EventsAge, f.Timing.Valid = uint8(ReadUpTo(r, 3)), sim.Ticks(ReadUpTo(r, 1<<30)), r.Bool()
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
