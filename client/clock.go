package client

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

const (
	// delayWindow is how long a measured delay counts.
	delayWindow = 2 * time.Second
	// outage is how much worse than the best a delay can be and still be planned
	// for. Anything slower is a gap in the link, which no lead would cover.
	outage = 400 * time.Millisecond
	// loneFrame bounds how much lead one slow frame can ask for. Slow frames that
	// come again and again are planned for in full, up to the length of a hitch.
	loneFrame = 100 * time.Millisecond
	// viewJump is how wrong the view clock may be before it jumps rather than eases.
	viewJump = 300 * time.Millisecond
)

// delays remembers recent delays. Each is a difference between the two machines'
// clocks, so it has an unknown constant in it, which cancels out in use.
type delays struct {
	samples     []delay
	best, worst time.Duration
}

type delay struct{ at, length time.Duration }

func (d *delays) add(at, length time.Duration) {
	expired := 0
	for expired < len(d.samples) && at-d.samples[expired].at > delayWindow {
		expired++
	}
	d.samples = append(slices.Delete(d.samples, 0, expired), delay{at, length})

	d.best = length
	for _, s := range d.samples {
		d.best = min(d.best, s.length)
	}
	d.worst = d.best
	for _, s := range d.samples {
		if s.length <= d.best+outage {
			d.worst = max(d.worst, s.length)
		}
	}
}

// secondWorst returns the longest delay but one, or zero.
func (d *delays) secondWorst() time.Duration {
	var worst, second time.Duration
	for _, s := range d.samples {
		worst, second = max(worst, s.length), max(second, min(worst, s.length))
	}
	return second
}

// moment is what a frame shows: one time for interpolated entities, and a later
// one for predicted entities.
type moment struct{ view, predicted sim.Time }

// clock decides when ticks run and what time is drawn. It measures the server's
// timeline as a duration since the tick zero, and uses only whole numbers.
type clock struct {
	period  time.Duration
	zero    sim.Tick
	started bool
	// followed means that the driver has asked when the next update is due.
	followed bool
	// held means that a playback stands still on the newest tick, which is then drawn exactly.
	held bool
	// schedule says which ticks have a frame, and delay by how many of those the view
	// trails at least.
	schedule protocol.Schedule
	delay    sim.Ticks

	// up holds the server's time of arrival less the local time of sending, down
	// the local time of arrival less the frame's time, and lateness how long a tick
	// that is due may wait for the driver's next update.
	up, down, lateness delays

	// origin is the local time at which the tick zero was due to be predicted.
	origin time.Duration
	// view and predicted are the times to draw. Lag is the part of a double tick
	// that the latter has yet to make up.
	view, predicted, lag time.Duration
}

func (k *clock) timeOf(t sim.Tick) time.Duration { return time.Duration(t.Sub(k.zero)) * k.period }

// dueAt returns the local time at which tick t should be predicted.
func (k *clock) dueAt(t sim.Tick) time.Duration { return k.origin + k.timeOf(t) }

func (k *clock) at(d time.Duration) sim.Time {
	whole := sim.Time{Tick: k.zero.Add(sim.Ticks(d / k.period))}
	return sim.Shift(whole, int64(d%k.period*sim.Subticks/k.period))
}

func (k *clock) moment() moment { return moment{k.at(k.view), k.at(k.predicted)} }

// forgetDelays forgets what was measured of a server whose clock has slipped.
func (k *clock) forgetDelays() { k.up.samples, k.down.samples = k.up.samples[:0], k.down.samples[:0] }

// noteUpdate measures how long tick next, the first that has not been run, may have had
// to wait. A driver with a frame rate of its own can miss a tick by a whole frame, even
// if its frames have happened to fall just after the ticks so far.
func (k *clock) noteUpdate(now, elapsed time.Duration, next sim.Tick) {
	wait := elapsed
	if k.followed {
		wait = min(now-k.dueAt(next), elapsed)
	}
	if wait >= 0 && elapsed < hitch && (k.started || !k.followed) {
		k.lateness.add(now, wait)
	}
	k.followed = false
}

// margin returns how early the slowest input should be due to arrive. It allows for
// waiting for the next drawn frame, and for some datagrams in a row being lost.
func (k *clock) margin(cover int) time.Duration {
	frame := max(min(k.lateness.worst, loneFrame), k.lateness.secondWorst(), k.period/2)
	return k.period/8 + frame + time.Duration(cover)*max(k.period, frame)
}

// steer keeps just enough lead. It returns the ticks gained by running double, or
// as a negative number those shed by pausing. A quarter of a tick of play between
// the two keeps it from hunting.
func (k *clock) steer(cover int) int {
	spare := -(k.origin + k.up.worst) - k.margin(cover)
	if !k.started {
		k.origin += spare - k.period/2
		return 0
	}
	gain := time.Duration(0)
	if spare < 0 {
		gain = (k.period - 1 - spare) / k.period
		k.lag = min(k.lag+gain*k.period, 2*k.period)
	} else if spare > k.period*5/4 {
		gain = -(spare - k.period/4) / k.period
	}
	k.origin -= gain * k.period
	return int(gain)
}

// drift moves the times to draw on. The view trails the frames by its delay, or by
// enough to ride out their jitter and loss, and eases from one delay to another.
func (k *clock) drift(now, elapsed time.Duration, cover int, newest, predicted sim.Tick) {
	frame := k.period * time.Duration(k.schedule.Interval())
	trail := max(time.Duration(k.delay)*frame, frame*5/4+k.down.worst-k.down.best+time.Duration(cover)*frame)
	k.view += elapsed
	if off := now - k.down.best - trail - k.view; !k.started || off.Abs() > viewJump {
		k.view += off
	} else {
		k.view += min(max(off, -elapsed/4), elapsed/16)
	}
	k.view = min(k.view, k.timeOf(newest)+sim.Reach+frame)
	if k.held {
		k.view = k.timeOf(newest)
	}

	k.lag = max(k.lag-elapsed/6, 0)
	wanted := now - k.origin - k.period - k.lag
	if k.started {
		wanted = max(wanted, k.predicted)
	}
	k.predicted = min(wanted, k.timeOf(predicted))
	k.started = true
}
