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
)

// Loss estimates the share of datagrams lost, over about the last 256.
type Loss struct {
	share   int64 // in lossUnits
	samples int64
	cover   int
}

func (l *Loss) add(lost bool) {
	sample := int64(0)
	if lost {
		sample = lossUnit
	}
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
	const tolerated, most = lossUnit * 3 / 1000, 5
	n := 0
	for run := share; run > tolerated && n < most; run = run * share / lossUnit {
		n++
	}
	return n
}
