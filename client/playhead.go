package client

import (
	"math"
	"time"
)

const (
	// leastReserve is the footage that a playhead keeps in hand, besides a round trip.
	leastReserve = 70 * time.Millisecond
	// reserveWindow is how long some of the reserve must go unused before it is spent.
	reserveWindow = 5 * time.Second
	// mostReserve is how far behind the footage a spectator may fall before it jumps.
	mostReserve = 3 * time.Second
)

// playhead decides which time of some footage is drawn. Footage comes in order, so a lost
// datagram holds up all behind it. The playhead keeps a reserve for that, which grows
// whenever it runs dry. Its times count from the start of the footage.
type playhead struct {
	// at is the time of the watched player's own entities, and the others are a lag behind.
	at, lag time.Duration
	// newest is the time of the newest picture, if there is any.
	newest       time.Duration
	any, started bool

	// least is the smallest reserve in the present window, which has some time left. Surplus
	// is what remains to be spent of the last window's.
	least, left, surplus time.Duration
}

// arrived notes a picture. Play starts where the first has all that is needed to draw it.
func (p *playhead) arrived(at, lag time.Duration) {
	if !p.any {
		p.at = at + lag
	}
	p.newest, p.any = at, true
}

// start reports whether play has begun, which it does once there is a reserve.
func (p *playhead) start(rtt time.Duration, whole bool) bool {
	p.started = p.started || p.any && (whole || p.newest-p.at >= leastReserve+rtt)
	return p.started
}

// advance moves on in real time, as far as there are pictures.
func (p *playhead) advance(elapsed time.Duration) { p.at = min(p.at+elapsed, p.newest) }

// keepUp plays a little faster while the reserve is larger than the link has needed.
func (p *playhead) keepUp(elapsed time.Duration) {
	if p.newest-p.at > mostReserve {
		p.at, p.surplus = p.newest-mostReserve/2, 0
	}
	gain := min(p.surplus, elapsed/16)
	p.advance(gain)
	p.surplus, p.least, p.left = p.surplus-gain, min(p.least, p.newest-p.at), p.left-elapsed
	if p.left <= 0 {
		p.surplus, p.least, p.left = max(p.least-leastReserve, 0), math.MaxInt64, reserveWindow
	}
}

// easeLag follows the watched player's lag smoothly, or after a cut at once.
func (p *playhead) easeLag(wanted, elapsed time.Duration, cut bool) {
	if cut {
		p.lag = wanted
	}
	p.lag += min(max(wanted-p.lag, -elapsed/16), elapsed/16)
}
