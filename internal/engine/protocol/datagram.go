// Package protocol is the layout of what server and client send each other. Each
// structure's writer and reader stand side by side here. docs/wire-format.md
// describes the whole.
package protocol

import (
	"errors"
	"hash/crc32"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Version changes whenever the layout does. Hello and Goodbye keep theirs, so that
// peers of different versions can still refuse each other in words.
const Version = 3

const (
	// MaxDatagram leaves a transport room for its own header under 1,200 bytes.
	MaxDatagram = 1150
	// MaxBits is the room for content in one datagram.
	MaxBits = (MaxDatagram - checkBytes) * 8
	// UpDatagram is the most that WebKit sends over WebTransport. A client keeps within it,
	// unless its Hello or one input is itself larger.
	UpDatagram = 1024
	// UpBits is the room for content in that.
	UpBits = (UpDatagram - checkBytes) * 8

	checkBytes = 3
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Session tells one connection's datagrams from those of any other. The client
// picks it, and sends its Hello under session zero.
type Session uint32

// ErrForeign is returned for a datagram that is damaged, too large or not of this
// session.
var ErrForeign = errors.New("damaged or foreign datagram")

// Seal appends a datagram: the content of w, and a check that depends on the
// session. The check catches accidents. Forgery is the transport's concern.
func (s Session) Seal(dst []byte, w *wire.Writer) []byte {
	content := w.Bytes()
	sum := crc32.Update(uint32(s), castagnoli, content)
	return append(append(dst, content...), byte(sum), byte(sum>>8), byte(sum>>16))
}

// Open checks a datagram, points r at its content and reads its type.
func (s Session) Open(r *wire.Reader, datagram []byte) (Type, error) {
	n := len(datagram) - checkBytes
	if n < 1 || len(datagram) > MaxDatagram {
		return 0, ErrForeign
	}
	sum := crc32.Update(uint32(s), castagnoli, datagram[:n])
	if [checkBytes]byte(datagram[n:]) != [checkBytes]byte{byte(sum), byte(sum >> 8), byte(sum >> 16)} {
		return 0, ErrForeign
	}
	r.Reset(datagram[:n])
	return Type(r.Uint()), r.Err()
}

// Type is what a datagram holds.
type Type uint64

// The types of datagram.
const (
	TypeData Type = iota // a link header, then a frame or inputs
	TypeHello
	TypeGoodbye
	TypeRedirect // answers a Hello with the way to another world
	TypeWait     // answers a Hello that has yet to be decided
	TypeStandIns // see StandIn
)

// Start empties w and begins a datagram.
func Start(w *wire.Writer, t Type) {
	w.Reset()
	w.Uint(uint64(t))
}

// TickBits is how much of a tick routine packets carry.
const TickBits = 11

// WriteTick writes the low bits of a tick.
func WriteTick(w *wire.Writer, t sim.Tick, bits int) { w.Bits(uint64(t)&(1<<bits-1), bits) }

// ReadTick returns the tick nearest to near that has the low bits read.
func ReadTick(r *wire.Reader, near sim.Tick, bits int) sim.Tick {
	shift := 32 - bits
	return near.Add(sim.Ticks(int32((uint32(r.Bits(bits))-uint32(near))<<shift) >> shift))
}

// WriteID writes an entity's id.
func WriteID(w *wire.Writer, id sim.EntityID) {
	w.Bool(id&sim.Derived != 0)
	if id&sim.Derived != 0 {
		w.Bits(uint64(id&^sim.Derived), sim.IDBits-1)
	} else {
		writeNumber(w, uint64(id))
	}
}

// ReadID reads an entity's id.
func ReadID(r *wire.Reader) sim.EntityID {
	if r.Bool() {
		return sim.EntityID(r.Bits(sim.IDBits-1)) | sim.Derived
	}
	return sim.EntityID(readNumber(r)) % sim.Derived
}

// writeNumber suits ids, which are seldom tiny.
func writeNumber(w *wire.Writer, v uint64) {
	w.Uint(v >> 7)
	w.Bits(v&127, 7)
}

func readNumber(r *wire.Reader) uint64 { return r.Uint()<<7 | r.Bits(7) }

var errRange = errors.New("a number is out of range")

// ReadUpTo reads a number from 0 to limit.
func ReadUpTo(r *wire.Reader, limit int) int {
	v := r.Uint()
	if limit < 0 || v > uint64(limit) {
		r.Fail(errRange)
		return 0
	}
	return int(v)
}

// zeros reads a prefix code: up to most zeros, ended early by a one.
func zeros(r *wire.Reader, most int) (n int) {
	for n < most && !r.Bool() {
		n++
	}
	return n
}
