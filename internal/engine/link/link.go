// Package link is one end of a connection over lossy datagrams. It numbers and
// acknowledges datagrams, measures the round trip and the loss, and carries a
// reliable stream of messages beside whatever its user writes.
package link

import (
	"errors"
	"time"

	"github.com/foretick/foretick/wire"
)

const (
	// first is the number of the first datagram and segment. It is just below the
	// wrap, so that every connection crosses it at once.
	first uint16 = 65500

	seqBits  = 16
	ackBits  = 12
	ackDepth = 32 // datagrams that one header can acknowledge
	holdBits = 7  // milliseconds

	maxFlights = 1024
	// forgetAfter is how long an acknowledgement is waited for.
	forgetAfter = 4 * time.Second
)

// ErrDuplicate is returned for a datagram seen before, or too old to tell.
var ErrDuplicate = errors.New("duplicate datagram")

// Link is one end of a connection. N is the note that its user keeps with each
// datagram, and gets back when that is acknowledged.
type Link[N any] struct {
	Meter
	Stream

	period time.Duration

	flights      []flight[N] // a ring, by sequence number
	oldest, next uint16      // the datagrams in flight

	newest       uint16 // of those received
	newestAt     time.Duration
	seen, stored uint64 // bit i stands for newest-i
	received     int
	owed         int
}

type flight[N any] struct {
	at       time.Duration
	acked    bool
	segments []uint16
	note     N
}

// New makes a link whose datagrams leave about once a period, and which takes
// messages of up to maxMessage bytes.
func New[N any](period time.Duration, maxMessage int) *Link[N] {
	return &Link[N]{
		Stream:  newStream(maxMessage),
		period:  period,
		flights: make([]flight[N], 8),
		oldest:  first,
		next:    first,
		newest:  first - 1,
		seen:    ^uint64(0),
		stored:  ^uint64(0),
	}
}

// SetPeriod corrects the period given to New.
func (l *Link[N]) SetPeriod(period time.Duration) { l.period = period }

// Next returns the number that the next datagram will have.
func (l *Link[N]) Next() uint16 { return l.next }

// Newest returns the highest number received.
func (l *Link[N]) Newest() uint16 { return l.newest }

// Overdue reports that so many datagrams wait for an acknowledgement that it
// should not wait for the next tick.
func (l *Link[N]) Overdue() bool { return l.owed >= ackDepth/2 }

func (l *Link[N]) flight(seq uint16) *flight[N] { return &l.flights[int(seq)&(len(l.flights)-1)] }

// Begin writes the header of a datagram, which must then be sent, and up to room
// bytes of the stream. The note is one used before, so that its buffers last.
func (l *Link[N]) Begin(w *wire.Writer, now time.Duration, room int) *N {
	l.makeRoom(now)
	seq := l.next
	l.next++
	f := l.flight(seq)
	f.at, f.acked = now, false

	w.Bits(uint64(seq), seqBits)
	w.Bits(uint64(l.newest)%(1<<ackBits), ackBits)
	all := uint32(l.stored) == 1<<ackDepth-1
	w.Bool(all)
	if !all {
		w.Bits(uint64(uint32(l.stored)), ackDepth)
	}
	// Now and then, say how long the acknowledged datagram has waited here.
	hold := (now - l.newestAt + time.Millisecond/2) / time.Millisecond
	timed := (seq%4 == 0 || l.received < 16) && l.received > 0 && hold >= 0 && hold < 1<<holdBits
	w.Bool(timed)
	if timed {
		w.Bits(uint64(hold), holdBits)
	}
	f.segments = l.writeSegments(w, f.segments[:0], seq, now, l.patience(), room)
	l.owed = 0
	return &f.note
}

// Backlog reports whether the stream has more to send now.
func (l *Link[N]) Backlog(now time.Duration) bool { return l.due(now, l.patience()) }

// patience is how long a segment waits before it is sent again unasked.
func (l *Link[N]) patience() time.Duration {
	if l.samples == 0 {
		return time.Second / 2
	}
	return l.RTT + 4*l.Jitter + 3*l.period
}

func (l *Link[N]) makeRoom(now time.Duration) {
	for l.oldest != l.next && (now-l.flight(l.oldest).at > forgetAfter || l.next-l.oldest == maxFlights) {
		l.retire()
	}
	if int(l.next-l.oldest) < len(l.flights) {
		return
	}
	grown := make([]flight[N], 2*len(l.flights))
	for seq := l.oldest; seq != l.next; seq++ {
		grown[int(seq)&(len(grown)-1)] = *l.flight(seq)
	}
	l.flights = grown
}

// retire stops waiting for the oldest datagram.
func (l *Link[N]) retire() {
	f := l.flight(l.oldest)
	l.Out.add(!f.acked)
	if !f.acked {
		l.segmentsLost(f.segments, l.oldest)
	}
	l.oldest++
}

// Header is what Read found.
type Header struct {
	Seq uint16
	// Ack is the newest of our datagrams that the peer had seen.
	Ack uint16
}

// Read takes the header and the stream's part of a datagram, and calls acked for
// each of ours that is newly acknowledged. The datagram is itself acknowledged
// only after [Link.Accept].
func (l *Link[N]) Read(r *wire.Reader, now time.Duration, acked func(*N)) (Header, error) {
	h := Header{Seq: uint16(r.Bits(seqBits))}
	last := l.next - 1
	h.Ack = last - (last-uint16(r.Bits(ackBits)))%(1<<ackBits)
	mask, hold := uint64(1<<ackDepth-1), time.Duration(-1)
	if !r.Bool() {
		mask = r.Bits(ackDepth)
	}
	if r.Bool() {
		hold = time.Duration(r.Bits(holdBits)) * time.Millisecond
	}
	if err := r.Err(); err != nil {
		return h, err
	}
	if !l.see(h.Seq, now) {
		return h, ErrDuplicate
	}
	if h.Ack-l.oldest < l.next-l.oldest {
		if hold >= 0 {
			l.addRTT(max(now-l.flight(h.Ack).at-hold, 0))
		}
		l.acknowledge(h.Ack, mask, acked)
	}
	l.readSegments(r)
	return h, r.Err()
}

// Accept marks a datagram as stored, so that it is acknowledged.
func (l *Link[N]) Accept(seq uint16) { l.stored |= 1 << (l.newest - seq) }

// see records a datagram's arrival, and reports whether it is new.
func (l *Link[N]) see(seq uint16, now time.Duration) bool {
	// A datagram counts as lost once this many newer ones have come.
	const settled = 8
	if ahead := int16(seq - l.newest); ahead > 0 {
		for i := range min(int(ahead), lossWindow) {
			if l.received+i >= settled {
				l.In.add(l.seen>>(settled-1)&1 == 0)
			}
			l.seen <<= 1
		}
		l.newest, l.newestAt, l.stored = seq, now, l.stored<<ahead
	}
	age := l.newest - seq
	if age >= 64 || l.seen>>age&1 == 1 {
		return false
	}
	l.seen |= 1 << age
	l.received++
	l.owed++
	return true
}

func (l *Link[N]) acknowledge(ack uint16, mask uint64, acked func(*N)) {
	for seq := l.oldest; seq != ack+1; seq++ {
		if f := l.flight(seq); !f.acked && mask>>(ack-seq)&1 == 1 {
			f.acked = true
			l.segmentsAcked(f.segments)
			acked(&f.note)
		}
	}
	// A datagram that a much later one has overtaken is lost.
	overtaken := l.flight(ack).at - 2*l.period - 2*l.Jitter
	for l.oldest != ack+1 && (l.flight(l.oldest).acked || l.flight(l.oldest).at < overtaken) {
		l.retire()
	}
}
