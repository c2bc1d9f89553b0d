// Package record is the format of a recording: what a server needs in order to run
// the same ticks again.
//
// A file is a signature, a version, and then chunks. Each chunk is a type, a length,
// a payload and a CRC, so a file that was cut anywhere is good up to its last whole
// chunk. The first chunk is a [Header]. A [Tick] follows for each tick, a [Keyframe]
// after every few hundred, and an end mark if the server was closed.
package record

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"

	"github.com/foretick/foretick/wire"
)

// Version changes whenever the layout does.
const Version = 1

const signature = "foretick recording\n"

// Type is what a chunk holds.
type Type byte

// The types of chunk.
const (
	TypeHeader   Type = 'H'
	TypeTick     Type = 'T'
	TypeKeyframe Type = 'K'
	TypeEnd      Type = 'E'
)

// AppendStart appends what precedes the first chunk.
func AppendStart(dst []byte) []byte {
	return binary.LittleEndian.AppendUint16(append(dst, signature...), Version)
}

// AppendChunk appends a chunk.
func AppendChunk(dst []byte, t Type, payload []byte) []byte {
	start := len(dst)
	dst = append(binary.AppendUvarint(append(dst, byte(t)), uint64(len(payload))), payload...)
	return binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// ErrBroken is returned for a chunk that is incomplete or damaged.
var ErrBroken = errors.New("the recording is cut short or damaged")

// Reader reads chunks in turn.
type Reader struct {
	file   io.ReaderAt
	in     *bufio.Reader
	offset int64
	chunk  bytes.Buffer
}

// Open reads a file's header, and returns a reader at the chunk after it.
func Open(file io.ReaderAt) (*Reader, *Header, error) {
	r, err := openStart(file)
	if err != nil {
		return nil, nil, err
	}
	t, payload, err := r.Next()
	if errors.Is(err, ErrBroken) || err == nil && t != TypeHeader {
		return nil, nil, fmt.Errorf("%w before its first tick", ErrBroken)
	} else if err != nil {
		return nil, nil, err
	}
	var bits wire.Reader
	var header Header
	bits.Reset(payload)
	if err := header.Read(&bits); err != nil {
		return nil, nil, fmt.Errorf("its header is damaged: %w", err)
	}
	return r, &header, nil
}

func openStart(file io.ReaderAt) (*Reader, error) {
	start := make([]byte, len(signature)+2)
	n, err := file.ReadAt(start, 0)
	switch {
	case n < len(start) && !errors.Is(err, io.EOF):
		return nil, err
	case n < len(start) || string(start[:len(signature)]) != signature:
		return nil, errors.New("it is not a Foretick recording")
	}
	if version := binary.LittleEndian.Uint16(start[len(signature):]); version != Version {
		return nil, fmt.Errorf("it is a recording of version %d, and this program reads version %d", version, Version)
	}
	r := &Reader{file: file, in: bufio.NewReader(nil)}
	r.MoveTo(int64(len(start)))
	return r, nil
}

// Offset returns the position of the next chunk.
func (r *Reader) Offset() int64 { return r.offset }

// MoveTo goes to a position that Offset returned.
func (r *Reader) MoveTo(offset int64) {
	r.offset = offset
	r.in.Reset(io.NewSectionReader(r.file, offset, math.MaxInt64-offset))
}

// Next returns the next chunk, whose payload is good until the call after.
func (r *Reader) Next() (Type, []byte, error) {
	head, err := r.in.Peek(1 + binary.MaxVarintLen32)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, nil, err
	}
	length, width := binary.Uvarint(head[min(1, len(head)):])
	if width <= 0 {
		return 0, nil, ErrBroken
	}
	// The buffer grows only as data comes, so a false length costs no memory.
	r.chunk.Reset()
	size, err := io.CopyN(&r.chunk, r.in, int64(1+width)+int64(length)+crc32.Size)
	if errors.Is(err, io.EOF) {
		return 0, nil, ErrBroken
	} else if err != nil {
		return 0, nil, err
	}
	chunk, sum := r.chunk.Bytes()[:size-crc32.Size], r.chunk.Bytes()[size-crc32.Size:]
	if crc32.ChecksumIEEE(chunk) != binary.LittleEndian.Uint32(sum) {
		return 0, nil, ErrBroken
	}
	r.offset += size
	return Type(chunk[0]), chunk[1+width:], nil
}

// Index says what the sound part of a file holds.
type Index struct {
	Ticks int
	// Marks holds the start, which is no keyframe, and then each keyframe.
	Marks []Mark
	// Ended means that the file has its end mark.
	Ended bool
}

// Mark is a place from which a recording can be played.
type Mark struct {
	// Ticks counts those before it.
	Ticks  int
	Offset int64
}

// Scan reads the rest of a file.
func (r *Reader) Scan() (Index, error) {
	x := Index{Marks: []Mark{{Offset: r.offset}}}
	for {
		offset := r.offset
		switch t, _, err := r.Next(); {
		case errors.Is(err, ErrBroken):
			return x, nil
		case err != nil:
			return x, err
		case t == TypeTick:
			x.Ticks++
		case t == TypeKeyframe && x.Ticks > x.Marks[len(x.Marks)-1].Ticks:
			x.Marks = append(x.Marks, Mark{x.Ticks, offset})
		default:
			x.Ended = t == TypeEnd
			return x, nil
		}
	}
}
