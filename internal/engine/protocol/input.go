package protocol

import (
	"errors"
	"math/bits"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

const (
	// MaxInputs is the most inputs for one entity in one datagram.
	MaxInputs = 24
	// Lateness is how long after its tick a one-shot action may still run.
	Lateness = 100 * time.Millisecond
	// MaxPredictedOffset bounds Sight.Predicted, at eight ticks.
	MaxPredictedOffset = 1<<11 - 1
)

// ErrNoBaseline is returned for a delta whose baseline the reader lacks.
var ErrNoBaseline = errors.New("the baseline of a delta is missing")

// A client's datagram holds a block for each entity that it drives. Each opens with
// a one, its slot, and a bit for whether it is the last. Any but the last gives its
// length, so that the server can skip one that it refuses. No blocks is a zero.

// WriteBlock writes one entity's inputs, which WriteInputs has put in block.
func WriteBlock(w *wire.Writer, slot int, block *wire.Writer, last bool) {
	w.Uint(uint64(slot))
	w.Bool(last)
	if !last {
		w.Uint(uint64(block.Len()))
	}
	w.Append(block)
}

// ReadBlock reads what precedes an entity's inputs. End is what Remaining will be
// after them, or zero if no block follows.
func ReadBlock(r *wire.Reader) (slot, end int) {
	slot = ReadUpTo(r, MaxSlots-1)
	if r.Bool() {
		return slot, 0
	}
	length := r.Count(MaxBits)
	return slot, r.Remaining() - length
}

// Run is some consecutive inputs.
type Run struct {
	First sim.Tick
	Count int
	// BaseAge counts back from First to the acknowledged input that it is coded
	// against. With zero it is whole.
	BaseAge sim.Ticks
}

// WriteInputs writes a run of inputs from a log that holds them all.
func WriteInputs(w *wire.Writer, run Run, log *sim.InputLog) {
	WriteTick(w, run.First, TickBits)
	w.Uint(uint64(run.Count - 1))
	w.Uint(uint64(run.BaseAge))
	var chain inputChain
	if run.BaseAge > 0 {
		chain.push(log.At(run.First.Add(-run.BaseAge)))
	}
	for i := range run.Count {
		in := log.At(run.First.Add(sim.Ticks(i)))
		writeSight(w, in.Sight, chain.sight())
		in.Value.Encode(w, chain.baseline(in.Tick), wire.Owner)
		chain.push(in)
	}
}

// ReadRun reads the head of a run whose ticks lie near to near.
func ReadRun(r *wire.Reader, near sim.Tick) Run {
	return Run{First: ReadTick(r, near, TickBits), Count: ReadUpTo(r, MaxInputs-1) + 1, BaseAge: sim.Ticks(ReadUpTo(r, 1<<TickBits))}
}

// ReadInputs decodes a run into room, which has MaxInputs entries of the right
// type, and returns those that it filled. The log supplies the baseline.
func ReadInputs(r *wire.Reader, run Run, log *sim.InputLog, room []sim.Input) ([]sim.Input, error) {
	var chain inputChain
	if run.BaseAge > 0 {
		base := log.At(run.First.Add(-run.BaseAge))
		if base == nil {
			return nil, ErrNoBaseline
		}
		chain.push(base)
	}
	for i := range run.Count {
		in := &room[i]
		in.Tick = run.First.Add(sim.Ticks(i))
		in.Sight = readSight(r, chain.sight())
		in.Value.Decode(r, chain.baseline(in.Tick), wire.Owner)
		chain.push(in)
	}
	return room[:run.Count], r.Err()
}

// writeSight codes a sight against that of the input before. It lists the bits that differ
// among the lost frames.
func writeSight(w *wire.Writer, s, last sim.Sight) {
	w.Int(int64(int16(s.View - last.View)))
	if changed(w, s.Predicted != sim.Present().Predicted) {
		w.Bits(uint64(min(s.Predicted, MaxPredictedOffset)), 11)
	}
	if !changed(w, s.Received != last.Received) {
		return
	}
	w.Int(int64(int8(s.Received.Behind - last.Received.Behind)))
	flipped := s.Received.Lost ^ last.Received.Lost
	w.Uint(uint64(bits.OnesCount64(flipped)))
	for ; flipped != 0; flipped &= flipped - 1 {
		w.Bits(uint64(bits.TrailingZeros64(flipped)), 6)
	}
}

func readSight(r *wire.Reader, last sim.Sight) sim.Sight {
	s := sim.Sight{View: last.View + sim.Offset(r.Int()), Predicted: sim.Present().Predicted, Received: last.Received}
	if r.Bool() {
		s.Predicted = sim.Offset(r.Bits(11))
	}
	if r.Bool() {
		s.Received.Behind += uint8(r.Int())
		for range ReadUpTo(r, 64) {
			s.Received.Lost ^= 1 << r.Bits(6)
		}
	}
	return s
}

// inputChain holds the two inputs before the one being coded.
type inputChain struct{ last, older *sim.Input }

func (c *inputChain) push(in *sim.Input) { c.last, c.older = in, c.last }

func (c *inputChain) sight() sim.Sight {
	if c.last == nil {
		return sim.Sight{}
	}
	return c.last.Sight
}

func (c *inputChain) baseline(t sim.Tick) (base sim.Baseline) {
	if c.last != nil {
		base.Last, base.Age = c.last.Value, int(t.Sub(c.last.Tick))
	}
	if c.older != nil && c.last.Tick.Sub(c.older.Tick) == 1 {
		base.Older, base.Span = c.older.Value, 1
	}
	return base
}
