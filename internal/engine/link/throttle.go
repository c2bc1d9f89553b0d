package link

import "time"

// The bulk lane's window, in bytes.
const (
	leastFlight = 400
	// lossyFlight is as far as loss alone shrinks it, since loss may be random.
	lossyFlight = 32 * MaxSegment
	mostFlight  = maxWindow * MaxSegment
)

const (
	// firstRate is the bytes a second that a transfer starts at, during play.
	firstRate = 28_000
	// staleAfter is the pause after which a window says nothing of the path any more.
	staleAfter = 2 * time.Second
)

// throttle gives the bulk lane what a path has to spare. It opens a window while the queue
// on the path is shorter than its aim, and closes it while that is longer. In one round
// trip the window changes by what the path carries in the difference, so the queue does not
// overshoot by much however long the round trip is.
type throttle struct {
	window int // zero until the first transfer
	// aim is the length of queue that it aims for, on top of what the link itself adds.
	aim  time.Duration
	used bool
	// credit spreads the window over a round trip. It is in bytes, and was topped up at
	// the time filled.
	credit int
	filled time.Duration
	// slack is the aim less the queue, as last measured.
	slack time.Duration
	// resting stops the lane until nothing is in flight. A transfer would otherwise never
	// let the queue empty, and the queue would come to pass for the path's own delay.
	resting bool
}

// allowance returns how many bytes may be sent now. A cycle is the time from sending a
// byte until its place in the window can be used again.
func (t *throttle) allowance(now time.Duration, inFlight int, cycle, period time.Duration) int {
	share := func(d time.Duration) int { return int(int64(t.window) * 5 / 4 * int64(d) / int64(cycle)) }
	if t.window == 0 || t.used && now-t.filled > staleAfter {
		t.window = max(int(firstRate*cycle/time.Second), 2*MaxSegment)
	}
	t.used = true
	if elapsed := min(now-t.filled, cycle); elapsed > 0 {
		t.credit, t.filled = min(t.credit+share(elapsed), share(max(elapsed, period))+leastFlight), now
	}
	t.resting = t.resting && inFlight > 0
	if allowed := min(t.window-inFlight, t.credit); !t.resting && allowed >= leastFlight/2 {
		return allowed
	}
	return 0
}

// steer takes a measure of the queue, and how much of that the link itself may add. An
// empty queue counts double, or a distant peer would take long to get up to speed.
func (t *throttle) steer(queue, noise time.Duration) {
	t.slack = t.aim + noise - queue
	if queue < t.aim/2 {
		t.slack += t.aim + min(noise, t.aim)
	}
}

// acked takes note of bytes that have arrived. A window grows only while it is needed.
func (t *throttle) acked(bytes, queued int, cycle time.Duration) {
	change := min(max(int(int64(bytes)*int64(t.slack)/int64(cycle)), -bytes/2), bytes)
	if change < 0 || queued > t.window {
		t.window = min(max(t.window+change, leastFlight), mostFlight)
	}
}

// lost is for a path whose queue is too short to show in the delay.
func (t *throttle) lost(bytes int) { t.window = max(t.window-2*bytes, min(t.window, lossyFlight)) }
