package replication

import (
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
)

const (
	// flowWindow is the time over which a link is judged. Taking the least delay in it
	// sees past jitter and random loss.
	flowWindow = 330 * time.Millisecond
	// longQueue is the delay, above the link's own, that counts as congestion. Jitter
	// can up to double it.
	longQueue = 100 * time.Millisecond
	// baseWindows is how many windows a measure of the link's own delay lasts, at least.
	baseWindows = 30
	// steadyWindows is how long a delay must ignore the least budget to be the link's own.
	steadyWindows = 3
	// leastBudget is in bytes a second.
	leastBudget = 4 << 10
)

// flow fits a client's budget to its link. It watches the age of the newest frame
// acknowledged, which grows with a queue and not with random loss.
type flow struct {
	// budget is in bytes a second, and before is what it was until the present trouble.
	budget, before int

	ticks, bits int // of this window
	// least is the lowest age in this window, and last that in the one before.
	least, last sim.Ticks
	// bases holds the lowest age in this run of windows, and in the one before.
	bases           [2]sim.Ticks
	windows, steady int
}

// watch takes the age of the newest acknowledged frame on one tick, and reports
// whether the budget was cut.
func (f *flow) watch(age sim.Ticks, jitter time.Duration, rate sim.Rate, most int) (cut bool) {
	if f.ticks == 0 || age < f.least {
		f.least = age
	}
	if f.ticks++; f.ticks < int(rate.Ticks(flowWindow)) {
		return false
	}
	f.learnBase()
	queue, floor := f.least-min(f.bases[0], f.bases[1]), min(leastBudget, most)
	switch {
	case queue < rate.Ticks(longQueue+min(2*jitter, longQueue)):
		f.recover(most)
	case f.budget > floor && f.least >= f.last:
		used := f.bits / 8 * int(rate) / f.ticks
		f.before, f.budget, cut = max(f.before, f.budget), max(min(f.budget, used)*2/3, floor), true
	case f.budget == floor:
		f.reconsider()
	}
	f.last, f.ticks, f.bits = f.least, 0, 0
	return cut
}

func (f *flow) learnBase() {
	switch {
	case f.windows == 0:
		f.bases = [2]sim.Ticks{f.least, f.least}
	case f.windows%baseWindows == 0:
		f.bases = [2]sim.Ticks{f.least, f.bases[0]}
	default:
		f.bases[0] = min(f.bases[0], f.least)
	}
	f.windows++
}

// recover raises the budget by about two fifths a second.
func (f *flow) recover(most int) {
	f.budget, f.before, f.steady = min(f.budget+f.budget/8+1, most), 0, 0
}

// reconsider undoes the cuts once the delay has neither grown nor shrunk under the least
// budget. The path has become longer, and there is no queue of the server's making.
func (f *flow) reconsider() {
	if f.steady++; f.least != f.last {
		f.steady = 0
	}
	if f.steady == steadyWindows {
		f.budget, f.bases = max(f.before, f.budget), [2]sim.Ticks{f.least, f.least}
	}
}

// budget returns the bits that a client's entities may take on this tick.
func (b *builder) budget(c *Client) int {
	v, most := &c.view, b.config.BytesPerSecond
	if v.flow.budget == 0 {
		v.flow.budget = most
	}
	if v.hasAcked && v.flow.watch(b.now.Sub(v.acked), c.Link.Jitter, b.rate, most) {
		b.counts.Backoffs++
	}
	return v.flow.budget * 8 / int(b.rate)
}
