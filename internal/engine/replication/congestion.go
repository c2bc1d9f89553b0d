package replication

import (
	"math"
	"time"

	"github.com/foretick/foretick/internal/engine/link"
)

const (
	// flowWindow is the time over which a link is judged. Taking the least delay in it
	// sees past jitter and random loss.
	flowWindow = 330 * time.Millisecond
	// longQueue is the delay, above the link's own, that counts as congestion. Jitter
	// can up to double it.
	longQueue = 100 * time.Millisecond
	// outage is the delay, above the link's own, past which only probes are sent, one in
	// each probeInterval. Anything more would only wait in a queue until it was stale.
	outage        = 500 * time.Millisecond
	probeInterval = 100 * time.Millisecond
	// steadyWindows is how long a delay must ignore the cuts to be the link's own, and
	// steadyDelay how much it may wander meanwhile. A queue would shrink by more in each.
	steadyWindows = 3
	steadyDelay   = 50 * time.Millisecond

	// leastLimit is in bytes a second.
	leastLimit = 4 << 10
	// packetOverhead is what the check, encryption, UDP and IP add to a datagram, in bytes.
	packetOverhead = 63
	// leastRoom is the fewest bytes that are worth a datagram. A narrow link gets fewer
	// frames, and not frames that are all header.
	leastRoom = 160
	// unlimited is more room than any frame takes.
	unlimited = math.MaxInt32 / 8
)

// recovery holds the sixteenths by which a limit rises in each window without a queue. It
// is careful near the rate that the link was seen to carry, and then quick. After the last
// there is no limit.
var recovery = [...]int{1, 1, 2, 2, 2, 4, 8, 16, 16, 32}

// flow fits all that a client is sent to its link. It sets no limit until round trips show a
// queue. Then it holds the client to less than what the link was seen to carry, so that the
// queue drains, and lets go by degrees. Random loss makes no queue, and so sets no limit.
type flow struct {
	// limit is in bytes a second, or zero for none. Credit is the bytes that it allows at
	// the time filled, and may be overdrawn.
	limit, credit int
	filled        time.Duration
	// lastSent is when the last datagram left.
	lastSent time.Duration

	window flowSample
	// calm counts the windows without a queue since the last cut.
	calm int
	// steady counts the windows with a queue whose round trip was near steadyAt.
	steady   int
	steadyAt time.Duration
}

// flowSample is what acknowledgements have shown since the time start.
type flowSample struct {
	open         bool
	start, least time.Duration
	delivered    int
}

// answered takes the round trip of a datagram. The first after a silence opens a window,
// so that the silence does not count against the link's capacity.
func (f *flow) answered(at, roundTrip time.Duration) {
	if !f.window.open {
		f.window = flowSample{open: true, start: at, least: roundTrip}
	}
	f.window.least = min(f.window.least, roundTrip)
}

// spend charges a datagram that is leaving.
func (f *flow) spend(now time.Duration, bytes int) {
	f.lastSent = now
	if f.limit > 0 {
		f.credit -= bytes
	}
}

// room returns the bytes that the limit allows now.
func (f *flow) room() int {
	if f.limit == 0 {
		return unlimited
	}
	return f.credit
}

// advance brings the flow up to a tick, and reports whether the limit was cut.
func (f *flow) advance(now, period time.Duration, l *link.Link[receipt]) (cut bool) {
	if base, ok := l.Base(); ok && f.window.open && now-f.window.start >= flowWindow {
		cut = f.judge(now, f.window.least-base, l)
		f.window.open = false
	}
	if f.limit > 0 {
		f.credit = min(f.credit+bytesIn(now-f.filled, f.limit), bytesIn(period, f.limit)+2*leastRoom)
	}
	f.filled = now
	return cut
}

func bytesIn(d time.Duration, rate int) int {
	return int(int64(rate) * int64(min(d, time.Second)) / int64(time.Second))
}

// judge sets the limit from a window whose least queue was some time.
func (f *flow) judge(now, queue time.Duration, l *link.Link[receipt]) (cut bool) {
	f.steady++
	if f.limit == 0 || queue < longQueue || (f.window.least-f.steadyAt).Abs() > steadyDelay {
		f.steady, f.steadyAt = 0, f.window.least
	}
	switch {
	case f.steady >= steadyWindows:
		// Sending less has changed nothing. The route is longer, or the queue is another's.
		l.Rebase(f.window.least)
		f.limit = 0
		return false
	case queue < longQueue+min(2*l.Jitter, longQueue):
		f.recover()
		return false
	}
	carried := int(int64(f.window.delivered) * int64(time.Second) / int64(now-f.window.start))
	before := f.limit
	f.limit, f.calm = max(carried*3/4, leastLimit), 0
	return before == 0 || f.limit < before
}

func (f *flow) recover() {
	if f.calm == len(recovery) {
		f.limit = 0
		return
	}
	f.limit += f.limit * recovery[f.calm] / 16
	f.calm++
}

// interrupted reports whether nothing seems to be getting through.
func interrupted(now, period time.Duration, l *link.Link[receipt]) bool {
	base, ok := l.Base()
	return ok && l.Waiting(now) > base+outage+2*period
}
