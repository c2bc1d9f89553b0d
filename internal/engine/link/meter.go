package link

import "time"

// Meter holds what is known of a link's quality. It uses whole numbers, so that a
// simulated run is the same on every CPU.
type Meter struct {
	// RTT is the smoothed round trip, and Jitter its mean deviation.
	RTT, Jitter time.Duration
	// In is the loss of datagrams coming here, and Out of those that leave.
	In, Out Loss

	samples int
}

func (m *Meter) addRTT(rtt time.Duration) {
	m.samples = min(m.samples+1, 8)
	if m.samples > 1 {
		m.Jitter += ((rtt - m.RTT).Abs() - m.Jitter) / time.Duration(m.samples)
	}
	m.RTT += (rtt - m.RTT) / time.Duration(m.samples)
}

const (
	lossWindow = 256
	lossUnit   = 1 << 24
	maxCover   = 5
)

// Loss estimates the share of datagrams lost, over about the last 256. It leaves
// out runs too long to cover, so that an outage or a stall costs no lead afterwards.
type Loss struct {
	run     int   // lost since the last that arrived
	share   int64 // in lossUnits
	samples int64
	cover   int
}

func (l *Loss) add(lost bool) {
	if lost {
		l.run++
		return
	}
	for i := 0; i < l.run && l.run <= maxCover; i++ {
		l.sample(lossUnit)
	}
	l.run = 0
	l.sample(0)
}

func (l *Loss) sample(sample int64) {
	l.samples = min(l.samples+1, lossWindow)
	l.share += (sample - l.share) / max(l.samples, 32)
	// Cover rises at once, and falls only when the loss is well under the bar.
	l.cover = min(max(l.cover, cover(l.share)), cover(l.share*4/3))
}

// Share returns the loss, from 0 to 1.
func (l *Loss) Share() float64 { return float64(l.share) / lossUnit }

// Cover returns how many datagrams in a row must be allowed to go missing for
// about 997 in 1,000 to be made good in time.
func (l *Loss) Cover() int { return l.cover }

func cover(share int64) int {
	const tolerated = lossUnit * 3 / 1000
	n := 0
	for run := share; run > tolerated && n < maxCover; run = run * share / lossUnit {
		n++
	}
	return n
}
