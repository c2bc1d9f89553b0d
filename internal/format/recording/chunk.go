package recording

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math"
)

// chunkType is what a chunk holds.
type chunkType byte

const (
	headerChunk chunkType = 'H'
	tickChunk   chunkType = 'T'
	// keyframeChunk lets a playback start at the tick before it. From version 2 it also
	// holds the states of each tick since the last such chunk.
	keyframeChunk chunkType = 'K'
	// statesChunk holds the states of the last ticks of a file.
	statesChunk chunkType = 'S'
	endChunk    chunkType = 'E'
)

func appendChunk(dst []byte, t chunkType, payload []byte) []byte {
	start := len(dst)
	dst = append(binary.AppendUvarint(append(dst, byte(t)), uint64(len(payload))), payload...)
	return binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// ErrBroken is returned for a chunk that is incomplete or damaged.
var ErrBroken = errors.New("the recording is cut short or damaged")

// chunks reads a file's chunks in turn.
type chunks struct {
	file io.ReaderAt
	in   *bufio.Reader
	// offset is where the next chunk starts.
	offset int64
	chunk  bytes.Buffer
}

func newChunks(file io.ReaderAt, offset int64) *chunks {
	r := &chunks{file: file, in: bufio.NewReaderSize(nil, 64<<10)}
	r.moveTo(offset)
	return r
}

// moveTo goes to the start of a chunk.
func (r *chunks) moveTo(offset int64) {
	r.offset = offset
	r.in.Reset(io.NewSectionReader(r.file, offset, math.MaxInt64-offset))
}

// next returns the next chunk, whose payload is good until the call after.
func (r *chunks) next() (chunkType, []byte, error) {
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
	return chunkType(chunk[0]), chunk[1+width:], nil
}
