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
	// MaxSegment is the most that one piece of a stream holds.
	MaxSegment = 1100
	// segmentOverhead bounds what is written beside a segment's bytes.
	segmentOverhead = 5
	numberBits      = 15

	minWindow = 32
	maxWindow = 256 // segments in flight, and so the most that a receiver holds back
)

// ErrTooLarge is wrapped by the error for a message past the limit.
var ErrTooLarge = errors.New("message too large")

// stream carries messages reliably and in order. It cuts them into numbered
// segments, and sends each again until a datagram with it is acknowledged.
type stream struct {
	out      []byte // from position base
	base     int
	acked    int // the position up to which the peer has everything
	cut      int // the position up to which segments have been made
	segments []segment
	firstOut uint16 // the number of segments[0]
	window   int

	in []byte
	// read is how much of in has been handed on, and taken how much of the whole stream.
	read, taken int
	nextIn      uint16
	early       map[uint16][]byte
}

type segment struct {
	from, to    int
	sent        time.Duration
	datagram    uint16
	acked, lost bool
}

func (g *segment) size() int { return g.to - g.from }

func newStream(window int) stream { return stream{firstOut: first, nextIn: first, window: window} }

// write queues a message that is made of two parts, and returns the position of its end.
func (s *stream) write(head, body []byte) int {
	s.out = append(append(binary.AppendUvarint(s.out, uint64(len(head)+len(body))), head...), body...)
	return s.written()
}

func (s *stream) written() int { return s.base + len(s.out) }

func (s *stream) queued() int { return s.written() - s.acked }

func (g *segment) due(now, patience time.Duration) bool {
	return !g.acked && (g.lost || now-g.sent > patience)
}

func (s *stream) canCut() bool { return s.cut < s.written() && len(s.segments) < s.window }

// need returns the least room in which something could be sent, or zero if nothing is due.
func (s *stream) need(now, patience time.Duration) int {
	for i := range s.segments {
		if g := &s.segments[i]; g.due(now, patience) {
			return g.size() + segmentOverhead
		}
	}
	if s.canCut() {
		return 1 + segmentOverhead
	}
	return 0
}

// inFlight returns the bytes that have been sent, and are not known to be there or lost.
func (s *stream) inFlight() (bytes int) {
	for i := range s.segments {
		if g := &s.segments[i]; !g.acked && !g.lost {
			bytes += g.size()
		}
	}
	return bytes
}

// cargo is the room for segments in one datagram, and those that have been put in it.
type cargo struct {
	w        *wire.Writer
	datagram uint16
	now      time.Duration
	room     int
	segments []segmentID
}

// segmentID names a segment of either lane.
type segmentID struct {
	bulk   bool
	number uint16
}

// load writes the segments that are due and fit, until it has sent some bytes. The last
// may go over if it is sent again, since it keeps its size. It returns the bytes sent.
func (s *stream) load(c *cargo, bulk bool, patience time.Duration, most int) (sent int) {
	for i := 0; c.room > segmentOverhead && sent < most; i++ {
		if i == len(s.segments) {
			if !s.canCut() {
				break
			}
			end := min(s.written(), s.cut+min(c.room-segmentOverhead, most-sent, MaxSegment))
			s.segments = append(s.segments, segment{from: s.cut, to: end, lost: true})
			s.cut = end
		}
		g, number := &s.segments[i], s.firstOut+uint16(i)
		if !g.due(c.now, patience) || g.size()+segmentOverhead > c.room {
			continue
		}
		sent += g.size()
		c.room -= g.size() + segmentOverhead
		g.sent, g.datagram, g.lost = c.now, c.datagram, false
		c.segments = append(c.segments, segmentID{bulk, number})
		c.w.Bool(true)
		c.w.Bool(bulk)
		c.w.Bits(uint64(number)%(1<<numberBits), numberBits)
		c.w.Blob(s.out[g.from-s.base : g.to-s.base])
	}
	return sent
}

// unacknowledged returns the segment with a number, or nil if the peer is known to have it.
func (s *stream) unacknowledged(number uint16) *segment {
	if i := int(number - s.firstOut); i < len(s.segments) && !s.segments[i].acked {
		return &s.segments[i]
	}
	return nil
}

// settle lets go of the acknowledged segments at the front.
func (s *stream) settle() {
	done := 0
	for ; done < len(s.segments) && s.segments[done].acked; done++ {
		s.acked = s.segments[done].to
	}
	s.segments, s.firstOut = slices.Delete(s.segments, 0, done), s.firstOut+uint16(done)
	if spent := s.acked - s.base; spent > len(s.out)/2 {
		s.out, s.base = dropFront(s.out, spent), s.acked
	}
}

// dropFront removes n bytes, and lets go of a buffer that a large message grew.
func dropFront(b []byte, n int) []byte {
	if cap(b) > 16<<10 && len(b)-n < cap(b)/8 {
		return slices.Clone(b[n:])
	}
	return b[:copy(b, b[n:])]
}

// readSegment reads one, from its number on.
func (s *stream) readSegment(r *wire.Reader) {
	const unused = 16 - numberBits
	ahead := int16((uint16(r.Bits(numberBits))-s.nextIn)<<unused) >> unused
	switch size := r.Count(MaxSegment); {
	case size*8 > r.Remaining() || ahead >= maxWindow:
		r.Fail(errors.New("a segment is cut short or outside the window"))
	case ahead < 0:
		r.Skip(size * 8)
	case ahead > 0:
		if s.early == nil {
			s.early = map[uint16][]byte{}
		}
		s.early[s.nextIn+uint16(ahead)] = appendBytes(nil, r, size)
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

func appendBytes(dst []byte, r *wire.Reader, n int) []byte {
	for range n {
		dst = append(dst, byte(r.Bits(8)))
	}
	return dst
}

// peek returns the next whole message, or nil, and the bytes that it takes of the stream.
// The limit is on what follows its head.
func (s *stream) peek(head, limit int) (message []byte, length int, err error) {
	size, n := binary.Uvarint(s.in[s.read:])
	if n < 0 || size > uint64(head+limit) {
		return nil, 0, fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size-uint64(head), limit)
	}
	end := s.read + n + int(size)
	if n == 0 || end > len(s.in) {
		if s.read > 0 {
			s.in, s.read = dropFront(s.in, s.read), 0
		}
		return nil, 0, nil
	}
	return s.in[s.read+n : end], n + int(size), nil
}

// take moves past a message that peek has returned.
func (s *stream) take(length int) { s.read, s.taken = s.read+length, s.taken+length }
