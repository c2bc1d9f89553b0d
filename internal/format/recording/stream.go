package recording

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick/internal/format/flat"
	"github.com/foretick/foretick/wire"
)

var errRange = errors.New("a number is out of range")

// readIndex reads a place in a list of some length.
func readIndex(from flat.Source, column, length int) int {
	v := from.Uint(column)
	if v >= uint64(length) {
		from.Fail(errRange)
		return 0
	}
	return int(v)
}

// readEach reads a count and calls visit that many times, or until there is an error.
// Visit must read something, so that the data bounds the work.
func readEach(from flat.Source, column int, visit func()) {
	for n := from.Uint(column); n > 0 && from.Err() == nil; n-- {
		visit()
	}
}

// bitSink packs bits and ignores columns, which suits one tick by itself.
type bitSink struct{ wire.Writer }

func (w *bitSink) Bits(_ int, u uint64, n int) { w.Writer.Bits(u, n) }

// Uint writes a count of nibbles, and those.
func (w *bitSink) Uint(_ int, u uint64) {
	nibbles := (bits.Len64(u) + 3) / 4
	w.Writer.Uint(uint64(nibbles))
	w.Writer.Bits(u, 4*nibbles)
}

type bitSource struct{ wire.Reader }

func (r *bitSource) Bits(_, n int) uint64 { return r.Reader.Bits(n) }

func (r *bitSource) Uint(int) uint64 { return r.Reader.Bits(4 * r.Count(16)) }

// columnSink keeps each column's bytes together, which suits a compressor.
type columnSink [][]byte

func (c columnSink) Uint(column int, u uint64) { c[column] = binary.AppendUvarint(c[column], u) }

func (c columnSink) Bits(column int, u uint64, n int) {
	for ; n > 0; n, u = n-8, u>>8 {
		c[column] = append(c[column], byte(u))
	}
}

func (c columnSink) size() (bytes int) {
	for _, column := range c {
		bytes += len(column)
	}
	return bytes
}

// drain appends the columns' lengths and then their bytes, compressed, and empties them.
// A long column ends a Zstandard frame, so that it has entropy tables of its own.
func (c columnSink) drain(dst []byte, z *zstd.Encoder) []byte {
	const long = 1 << 10
	var frame []byte
	for _, column := range c {
		frame = binary.AppendUvarint(frame, uint64(len(column)))
	}
	for i, column := range c {
		if len(column) >= long {
			dst, frame = z.EncodeAll(column, z.EncodeAll(frame, dst)), frame[:0]
		} else {
			frame = append(frame, column...)
		}
		c[i] = column[:0]
	}
	return z.EncodeAll(frame, dst)
}

type columnSource struct {
	columns [][]byte
	err     error
}

// openColumns reverses [columnSink.drain].
func openColumns(payload []byte, count int, z *zstd.Decoder) (*columnSource, error) {
	data, err := z.DecodeAll(payload, nil)
	if err != nil {
		return nil, err
	}
	head, lengths := columnSource{columns: [][]byte{data}}, make([]int, count)
	for i := range lengths {
		lengths[i] = readIndex(&head, 0, len(data))
	}
	c, data := &columnSource{columns: make([][]byte, count)}, head.columns[0]
	for i, length := range lengths {
		if length > len(data) {
			return nil, io.ErrUnexpectedEOF
		}
		c.columns[i], data = data[:length], data[length:]
	}
	return c, head.err
}

func (c *columnSource) Err() error { return c.err }

func (c *columnSource) Fail(err error) {
	if c.err == nil {
		c.err = err
		clear(c.columns)
	}
}

func (c *columnSource) Uint(column int) uint64 {
	u, n := binary.Uvarint(c.columns[column])
	if n <= 0 {
		c.Fail(io.ErrUnexpectedEOF)
		return 0
	}
	c.columns[column] = c.columns[column][n:]
	return u
}

func (c *columnSource) Bits(column, n int) (u uint64) {
	data, size := c.columns[column], (n+7)/8
	if len(data) < size {
		c.Fail(io.ErrUnexpectedEOF)
		return 0
	}
	for i, b := range data[:size] {
		u |= uint64(b) << (8 * i)
	}
	c.columns[column] = data[size:]
	return u
}

// maxExpanded bounds what one chunk may decompress to. The assets in a header may take 256 MB.
const maxExpanded = 512 << 20

// Each writer and reader has its own encoder or decoder. A shared one would have channels
// that outlive a test's synctest bubble. Neither starts a goroutine.

func newEncoder() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(false),
		zstd.WithAllLitEntropyCompression(true), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
}

func newDecoder() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxExpanded))
}
