package link

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/wire"
)

const (
	// MaxSegment is the most that one piece of the stream holds.
	MaxSegment = 1100
	// segmentOverhead bounds what is written beside a segment's bytes.
	segmentOverhead = 5

	minWindow = 32
	maxWindow = 256 // segments in flight, and so the most that a receiver holds back
)

// ErrTooLarge is wrapped by the error for a message past the limit.
var ErrTooLarge = errors.New("message too large")

// Stream carries messages reliably and in order. It cuts them into numbered
// segments, and sends each again until a datagram with it is acknowledged.
type Stream struct {
	out      []byte // from position base
	base     int
	acked    int // the position up to which the peer has everything
	cut      int // the position up to which segments have been made
	segments []segment
	firstOut uint16 // the number of segments[0]
	window   int

	in         []byte
	read       int
	nextIn     uint16
	early      map[uint16][]byte
	maxMessage int
}

type segment struct {
	from, to    int
	sent        time.Duration
	datagram    uint16
	acked, lost bool
}

func newStream(maxMessage int) Stream {
	return Stream{firstOut: first, nextIn: first, window: minWindow, maxMessage: maxMessage, early: map[uint16][]byte{}}
}

// Write queues a message, and returns the position of its end.
func (s *Stream) Write(message []byte) int {
	s.out = append(binary.AppendUvarint(s.out, uint64(len(message))), message...)
	return s.written()
}

func (s *Stream) written() int { return s.base + len(s.out) }

// Delivered returns the position up to which the peer has the stream.
func (s *Stream) Delivered() int { return s.acked }

// Queued returns how many bytes the peer does not have yet.
func (s *Stream) Queued() int { return s.written() - s.acked }

func (g *segment) due(now, patience time.Duration) bool {
	return !g.acked && (g.lost || now-g.sent > patience)
}

func (s *Stream) canCut() bool { return s.cut < s.written() && len(s.segments) < s.window }

func (s *Stream) due(now, patience time.Duration) bool {
	return s.canCut() || slices.ContainsFunc(s.segments, func(g segment) bool { return g.due(now, patience) })
}

// writeSegments writes what is due and fits, and appends the segments' numbers.
func (s *Stream) writeSegments(w *wire.Writer, numbers []uint16, datagram uint16, now, patience time.Duration, room int) []uint16 {
	for i := 0; room > segmentOverhead; i++ {
		if i == len(s.segments) {
			if !s.canCut() {
				break
			}
			end := min(s.written(), s.cut+min(room-segmentOverhead, MaxSegment))
			s.segments = append(s.segments, segment{from: s.cut, to: end, lost: true})
			s.cut = end
		}
		g := &s.segments[i]
		if size := g.to - g.from + segmentOverhead; g.due(now, patience) && size <= room {
			room -= size
			g.sent, g.datagram, g.lost = now, datagram, false
			numbers = append(numbers, s.firstOut+uint16(i))
			w.Bool(true)
			w.Bits(uint64(s.firstOut+uint16(i)), seqBits)
			w.Blob(s.out[g.from-s.base : g.to-s.base])
		}
	}
	w.Bool(false)
	return numbers
}

func (s *Stream) segment(number uint16) *segment {
	if i := int(number - s.firstOut); i < len(s.segments) {
		return &s.segments[i]
	}
	return nil
}

func (s *Stream) segmentsAcked(numbers []uint16) {
	if len(numbers) == 0 {
		return
	}
	for _, number := range numbers {
		if g := s.segment(number); g != nil {
			g.acked, s.window = true, min(s.window+1, maxWindow)
		}
	}
	done := 0
	for ; done < len(s.segments) && s.segments[done].acked; done++ {
		s.acked = s.segments[done].to
	}
	s.segments, s.firstOut = slices.Delete(s.segments, 0, done), s.firstOut+uint16(done)
	if spent := s.acked - s.base; spent > len(s.out)/2 {
		s.out, s.base = dropFront(s.out, spent), s.acked
	}
}

func (s *Stream) segmentsLost(numbers []uint16, datagram uint16) {
	for _, number := range numbers {
		if g := s.segment(number); g != nil && g.datagram == datagram {
			g.lost, s.window = true, max(s.window*7/8, minWindow)
		}
	}
}

// dropFront removes n bytes, and lets go of a buffer that a large message grew.
func dropFront(b []byte, n int) []byte {
	if cap(b) > 16<<10 && len(b)-n < cap(b)/8 {
		return slices.Clone(b[n:])
	}
	return b[:copy(b, b[n:])]
}

func (s *Stream) readSegments(r *wire.Reader) {
	for r.Bool() {
		number, size := uint16(r.Bits(seqBits)), r.Count(MaxSegment)
		switch ahead := int16(number - s.nextIn); {
		case size*8 > r.Remaining() || ahead >= maxWindow:
			r.Fail(errors.New("a segment is cut short or outside the window"))
		case ahead < 0:
			r.Skip(size * 8)
		case ahead > 0:
			s.early[number] = appendBytes(nil, r, size)
		default:
			s.in = appendBytes(s.in, r, size)
			for s.nextIn++; len(s.early) > 0; s.nextIn++ {
				data, ok := s.early[s.nextIn]
				if !ok {
					break
				}
				s.in = append(s.in, data...)
				delete(s.early, s.nextIn)
			}
		}
	}
}

func appendBytes(dst []byte, r *wire.Reader, n int) []byte {
	for range n {
		dst = append(dst, byte(r.Bits(8)))
	}
	return dst
}

// NextMessage returns the next whole message, or nil. It is good until the next call.
func (s *Stream) NextMessage() ([]byte, error) {
	size, n := binary.Uvarint(s.in[s.read:])
	if n < 0 || size > uint64(s.maxMessage) {
		return nil, fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, s.maxMessage)
	}
	end := s.read + n + int(size)
	if n == 0 || end > len(s.in) {
		if s.read > 0 {
			s.in, s.read = dropFront(s.in, s.read), 0
		}
		return nil, nil
	}
	message := s.in[s.read+n : end]
	s.read = end
	return message, nil
}
