package recording

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/foretick/foretick/internal/engine/sim"
)

// Reader reads a recording of any version. It counts ticks from 1.
type Reader struct {
	Header
	Version int
	// Index is set by [Reader.Prepare].
	Index

	chunks *chunks
	tick   Tick
	bits   bitSource

	// A file of version 1 has only old, and any other only the rest.
	old       *version1Reader
	coders    *coders
	ticks     *tickCoder
	nextInput int
	outcomes  outcomeCursor
}

// Index says what the sound part of a file holds.
type Index struct {
	// Ticks counts its ticks, and Outcomes those from the first on that have their states.
	Ticks, Outcomes int
	// Marks holds the start, which is no keyframe, and then each keyframe.
	Marks []Mark
	// Ended means that the file has its end mark.
	Ended bool
}

// Mark is a place from which a recording can be played.
type Mark struct {
	// Ticks counts those before it.
	Ticks int
	// offset is where its keyframe is, and states where the next ticks' states are.
	offset, states int64
}

// MarkAt returns the last mark that has at most some ticks before it.
func (x *Index) MarkAt(ticks int) Mark {
	after, _ := slices.BinarySearchFunc(x.Marks, ticks+1, func(m Mark, ticks int) int { return m.Ticks - ticks })
	return x.Marks[max(after-1, 0)]
}

// Open reads a file's header.
func Open(file io.ReaderAt) (*Reader, error) {
	start := make([]byte, len(signature)+2)
	n, err := file.ReadAt(start, 0)
	switch {
	case n < len(start) && !errors.Is(err, io.EOF):
		return nil, err
	case n < len(start) || string(start[:len(signature)]) != signature:
		return nil, errors.New("it is not a Foretick recording")
	}
	r := &Reader{Version: int(binary.LittleEndian.Uint16(start[len(signature):])), chunks: newChunks(file, int64(len(start)))}
	if r.Version < 1 || r.Version > Version {
		return nil, fmt.Errorf("it is a recording of version %d, and this program reads up to version %d", r.Version, Version)
	}
	t, payload, err := r.chunks.next()
	switch {
	case errors.Is(err, ErrBroken) || err == nil && t != headerChunk:
		return nil, fmt.Errorf("%w before its first tick", ErrBroken)
	case err != nil:
		return nil, err
	case r.Version == 1:
		r.old, err = openVersion1(&r.Header, payload)
	default:
		if r.outcomes.zstd, err = newDecoder(); err == nil {
			err = r.decode(payload, r.outcomes.zstd)
		}
	}
	if err == nil {
		err = sim.CheckRate(r.Rate)
	}
	if err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	return r, nil
}

// Prepare indexes the file, and readies it to be played by a game. It refuses another
// game's recording, and one of version 1 that has anything that the game now lacks.
func (r *Reader) Prepare(game *Header) error {
	if r.Game != game.Game {
		return fmt.Errorf("it was recorded with other rules: the game's name was %s and is now %s", Printable(r.Game), game.Game)
	}
	if r.old == nil {
		r.coders = newCoders(&r.Header)
		r.outcomes.chunks, r.outcomes.coder = newChunks(r.chunks.file, 0), newOutcomeCoder(r.coders)
	} else if err := r.old.complete(&r.Header, game); err != nil {
		return err
	}
	return r.scan()
}

func (r *Reader) scan() error {
	r.Marks = []Mark{{offset: r.chunks.offset}}
	for {
		offset, last := r.chunks.offset, &r.Marks[len(r.Marks)-1]
		t, payload, err := r.chunks.next()
		switch {
		case errors.Is(err, ErrBroken):
			return nil
		case err != nil:
			return err
		case t == endChunk || last.states != 0:
			r.Ended = t == endChunk
			return nil
		case t == tickChunk:
			r.Ticks++
			continue
		case t != keyframeChunk && t != statesChunk || r.Ticks == last.Ticks:
			return nil
		}
		if r.old == nil {
			held, _ := binary.Uvarint(payload)
			if since := uint64(r.Ticks - last.Ticks); held > since || held < since && t == keyframeChunk {
				return nil
			}
			last.states, r.Outcomes = offset, last.Ticks+int(held)
		}
		if t == keyframeChunk {
			r.Marks = append(r.Marks, Mark{Ticks: r.Ticks, offset: offset})
		}
	}
}

// MoveTo goes to a mark, and returns its keyframe, which is nil at the start.
func (r *Reader) MoveTo(at Mark) (*Keyframe, error) {
	r.chunks.moveTo(at.offset)
	r.forgetInputs()
	if at.Ticks == 0 {
		return nil, nil
	}
	_, payload, err := r.chunks.next()
	if err != nil {
		return nil, err
	}
	var k *Keyframe
	if r.old != nil {
		k, err = r.old.keyframe(payload)
	} else {
		k, err = r.outcomes.keyframe(payload, r.pastTicks())
	}
	return k, damaged(err)
}

func (r *Reader) forgetInputs() {
	if r.old != nil {
		clear(r.old.lastInputs)
	} else {
		r.ticks = newTickCoder(r.coders)
	}
}

func damaged(err error) error {
	if err != nil {
		return fmt.Errorf("the recording is damaged: %w", err)
	}
	return nil
}

// Next reads the next tick, which is good until the call after.
func (r *Reader) Next() (*Tick, error) {
	t, payload, err := r.chunks.next()
	if t == keyframeChunk {
		r.forgetInputs()
		_, payload, err = r.chunks.next()
	}
	if err != nil {
		return nil, err
	}
	r.tick.Reset()
	r.bits.Reset(payload)
	if r.old != nil {
		r.old.readTick(&r.bits.Reader, &r.tick)
	} else {
		r.nextInput = 0
		r.ticks.read(&r.bits, &r.tick)
	}
	return &r.tick, damaged(r.bits.Err())
}

// Input returns an entity's input on the tick that was read last, if it has one. In
// version 1 it must be asked for each entity that has, in running order.
func (r *Reader) Input(id sim.EntityID, kind int) (Input, bool) {
	if r.old != nil {
		return r.old.input(id, kind)
	}
	inputs := r.tick.Inputs
	for range inputs { // it is nearly always the next
		in := inputs[r.nextInput]
		r.nextInput = (r.nextInput + 1) % len(inputs)
		if in.Entity == id && in.Kind == kind {
			return in, true
		}
	}
	return Input{}, false
}

// Outcome returns the world as a tick left it, or nil if the file lacks that. The result
// is good until the reader is next used. Asking for each tick in turn is cheapest.
func (r *Reader) Outcome(tick int) (*Outcome, error) {
	if tick < 1 || tick > r.Outcomes {
		return nil, nil
	}
	o, err := r.outcomes.at(r.MarkAt(tick-1), tick)
	return o, damaged(err)
}
