package link

import "time"

// baseLife is how long a measure of a path's own round trip lasts, at least.
const baseLife = 10 * time.Second

// path tells the round trip that a route has of itself from the time spent in its queues.
type path struct {
	// least holds the shortest round trip since the time since, and in the period before.
	least [2]time.Duration
	since time.Duration
	known bool
}

// add takes a round trip, and reports whether a new period has begun.
func (p *path) add(now, rtt time.Duration) (renewed bool) {
	switch {
	case !p.known:
		*p = path{[2]time.Duration{rtt, rtt}, now, true}
	case now-p.since > baseLife:
		p.least, p.since, renewed = [2]time.Duration{rtt, p.least[0]}, now, true
	default:
		p.least[0] = min(p.least[0], rtt)
	}
	return renewed
}

// Base returns the round trip with no queue, if one has been measured.
func (p *path) Base() (rtt time.Duration, ok bool) { return min(p.least[0], p.least[1]), p.known }

// Rebase says that the route has become longer.
func (p *path) Rebase(rtt time.Duration) { p.least = [2]time.Duration{rtt, rtt} }
