// Package link is one end of a connection over lossy datagrams. It numbers and
// acknowledges datagrams, measures the round trip and the loss, and carries reliable
// messages beside whatever its user writes.
package link

import (
	"errors"
	"math"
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
	// The bulk lane aims for a queue of playingQueue or loadingQueue. To that it adds half
	// a period, which its own bursts take, and the link's jitter up to mostJitter.
	playingQueue = 20 * time.Millisecond
	loadingQueue = 200 * time.Millisecond
	mostJitter   = 60 * time.Millisecond
	// bulkTimings is how many datagrams are timed after each of the peer's bulk segments.
	bulkTimings = 8
)

// ErrDuplicate is returned for a datagram seen before, or too old to tell.
var ErrDuplicate = errors.New("duplicate datagram")

// Link is one end of a connection. N is the note that its user keeps with each
// datagram, and gets back when that is acknowledged.
type Link[N any] struct {
	Meter
	lanes
	path

	period   time.Duration
	throttle throttle

	flights      []flight[N] // a ring, by sequence number
	oldest, next uint16      // the datagrams in flight
	// unanswered is the first datagram after the newest that the peer has seen, which was
	// sent at the time waitingSince.
	unanswered   uint16
	waitingSince time.Duration

	newest       uint16 // of those received
	newestAt     time.Duration
	seen, stored uint64 // bit i stands for newest-i
	received     int
	owed         int
	// timings is how many more datagrams are timed for the sake of the peer's bulk lane.
	timings int
}

type flight[N any] struct {
	at       time.Duration
	acked    bool
	segments []segmentID
	note     N
}

// New makes a link whose datagrams leave about once a period, and which takes
// messages of up to maxMessage bytes.
func New[N any](period time.Duration, maxMessage int) *Link[N] {
	return &Link[N]{
		lanes:      lanes{newStream(minWindow), newStream(maxWindow), maxMessage},
		throttle:   throttle{aim: playingQueue},
		unanswered: first,
		period:     period,
		flights:    make([]flight[N], 8),
		oldest:     first,
		next:       first,
		newest:     first - 1,
		seen:       ^uint64(0),
		stored:     ^uint64(0),
	}
}

// SetPeriod corrects the period given to New.
func (l *Link[N]) SetPeriod(period time.Duration) { l.period = period }

// SetLoading says whether play has yet to begin. Until it does the bulk lane has nothing
// to make way for, and goes for speed.
func (l *Link[N]) SetLoading(loading bool) {
	l.throttle = throttle{aim: playingQueue}
	if loading {
		l.throttle = throttle{window: lossyFlight, aim: loadingQueue}
	}
}

// Next returns the number that the next datagram will have.
func (l *Link[N]) Next() uint16 { return l.next }

// Newest returns the highest number received.
func (l *Link[N]) Newest() uint16 { return l.newest }

// Overdue reports that so many datagrams wait for an acknowledgement that it
// should not wait for the next tick.
func (l *Link[N]) Overdue() bool { return l.owed >= ackDepth/2 }

func (l *Link[N]) flight(seq uint16) *flight[N] { return &l.flights[int(seq)&(len(l.flights)-1)] }

// Begin writes the header of a datagram, which must then be sent, and up to room
// bytes of messages. The note is one used before, so that its buffers last.
func (l *Link[N]) Begin(w *wire.Writer, now time.Duration, room int) *N {
	l.makeRoom(now)
	seq := l.next
	l.next++
	f := l.flight(seq)
	f.at, f.acked = now, false
	if seq == l.unanswered {
		l.waitingSince = now
	}

	w.Bits(uint64(seq), seqBits)
	w.Bits(uint64(l.newest)%(1<<ackBits), ackBits)
	writeStored(w, uint32(l.stored))
	// Now and then, say how long the acknowledged datagram has waited here.
	hold := (now - l.newestAt + time.Millisecond/2) / time.Millisecond
	timed := (seq%4 == 0 || l.received < 16 || l.timings > 0) && l.received > 0 && hold >= 0 && hold < 1<<holdBits
	w.Bool(timed)
	if timed {
		w.Bits(uint64(hold), holdBits)
	}
	l.owed, l.timings = 0, max(l.timings-1, 0)

	c := cargo{w: w, datagram: seq, now: now, room: room, segments: f.segments[:0]}
	l.prompt.load(&c, false, l.patience(), math.MaxInt)
	if allowed := l.bulkAllowance(now); allowed > 0 {
		l.throttle.credit -= l.bulk.load(&c, true, never, allowed)
	}
	w.Bool(false)
	f.segments = c.segments
	return &f.note
}

// Backlog reports whether there is more of the messages to send now.
func (l *Link[N]) Backlog(now time.Duration) bool { return l.Need(now) > 0 }

// Need returns the least room in which Begin would send some of the messages now, or zero
// if it would send none.
func (l *Link[N]) Need(now time.Duration) int {
	if need := l.prompt.need(now, l.patience()); need > 0 || l.bulkAllowance(now) == 0 {
		return need
	}
	return l.bulk.need(now, never)
}

func (l *Link[N]) bulkAllowance(now time.Duration) int {
	if l.bulk.queued() == 0 {
		return 0
	}
	return l.throttle.allowance(now, l.bulk.inFlight(), l.cycle(), l.period)
}

// cycle is about the time from sending a datagram until its acknowledgement is acted on.
func (l *Link[N]) cycle() time.Duration { return l.RTT + l.period }

// Waiting returns the age of the oldest datagram that is newer than all the peer has seen.
func (l *Link[N]) Waiting(now time.Duration) time.Duration {
	if l.unanswered == l.next {
		return 0
	}
	return now - l.waitingSince
}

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

func (l *Link[N]) segmentsLost(ids []segmentID, datagram uint16) {
	for _, id := range ids {
		g := l.lane(id.bulk).unacknowledged(id.number)
		if g == nil || g.datagram != datagram {
			continue
		}
		g.lost = true
		if id.bulk {
			l.throttle.lost(g.size())
		} else {
			l.prompt.window = max(l.prompt.window*7/8, minWindow)
		}
	}
}

func (l *Link[N]) segmentsAcked(ids []segmentID) {
	for _, id := range ids {
		lane := l.lane(id.bulk)
		g := lane.unacknowledged(id.number)
		if g == nil {
			continue
		}
		g.acked = true
		if id.bulk {
			l.throttle.acked(g.size(), lane.queued(), l.cycle())
		} else {
			lane.window = min(lane.window+1, maxWindow)
		}
		lane.settle()
	}
}

// Header is what Read found.
type Header struct {
	Seq uint16
	// Ack is the newest of our datagrams that the peer had seen.
	Ack uint16
	// RoundTrip is that datagram's, if Answered, which is when it is first acknowledged. It
	// is up to a period too short if the peer did not say how long it took to answer.
	RoundTrip time.Duration
	Answered  bool
}

// Read takes the header and the messages' part of a datagram, and calls acked for
// each of ours that is newly acknowledged. The datagram is itself acknowledged
// only after [Link.Accept].
func (l *Link[N]) Read(r *wire.Reader, now time.Duration, acked func(*N)) (Header, error) {
	h := Header{Seq: uint16(r.Bits(seqBits))}
	last := l.next - 1
	h.Ack = last - (last-uint16(r.Bits(ackBits)))%(1<<ackBits)
	mask, hold := uint64(readStored(r)), time.Duration(-1)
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
		l.measure(&h, now, hold)
		l.acknowledge(h.Ack, mask, acked)
	}
	if l.readSegments(r) {
		l.timings = bulkTimings
	}
	return h, r.Err()
}

// measure learns from the acknowledgement of a datagram in flight. Hold is negative if the
// peer did not say how long that had waited.
func (l *Link[N]) measure(h *Header, now, hold time.Duration) {
	elapsed := now - l.flight(h.Ack).at
	h.RoundTrip = max(elapsed-l.period, 0)
	if hold >= 0 {
		h.RoundTrip = max(elapsed-hold, 0)
		l.addRTT(h.RoundTrip)
		if l.add(now, h.RoundTrip) {
			l.throttle.resting = true
		}
		base, _ := l.Base()
		l.throttle.steer(h.RoundTrip-base, l.period/2+min(l.Jitter, mostJitter))
	}
	if int16(h.Ack-l.unanswered) >= 0 {
		h.Answered, l.unanswered = true, h.Ack+1
		l.waitingSince = l.flight(l.unanswered).at // or else Begin sets it
	}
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
