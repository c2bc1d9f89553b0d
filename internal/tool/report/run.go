// Package report plots a lab run on one self-contained web page.
package report

import (
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

const (
	// firstSpan is the time that a point of a plot covers. It doubles whenever a run
	// reaches maxSamples of them, so a long run takes no more memory than a short one.
	firstSpan  = 250 * time.Millisecond
	maxSamples = 160
)

// Run collects what a page shows.
type Run struct {
	lab  *lab.Lab
	from time.Duration

	span    time.Duration
	samples []sample
	open    sample // the one being filled
	// The totals as of the last sample.
	server        server.Stats
	shots, agreed float64

	// bits counts the bits of states received, by kind and then by field.
	bits    map[*sim.Kind]map[string]int
	metered wire.Writer
	coder   protocol.Coder
	// bytesBefore is what the clients had received when the plot began, and sentBefore
	// what the server had sent.
	bytesBefore, sentBefore uint64
}

// gauge summarises the values of a quantity.
type gauge struct{ sum, count, most float64 }

func (g *gauge) add(v float64) { g.merge(gauge{v, 1, v}) }

func (g *gauge) merge(other gauge) {
	g.sum, g.count, g.most = g.sum+other.sum, g.count+other.count, max(g.most, other.most)
}

// quantity names a gauge of a sample.
type quantity int

const (
	roundTrip quantity = iota
	lead
	inputWait
	delay
	size
	agreement
	byInput
	byWorld
	byRules
	quantities
)

// sample covers one span of a run.
type sample [quantities]gauge

// Watch follows a lab whose players have joined, from a time on. It turns their
// explanations on.
func Watch(l *lab.Lab, from time.Duration) *Run {
	r := &Run{lab: l, from: from, span: firstSpan, bits: map[*sim.Kind]map[string]int{}}
	r.metered.StartMeter()
	for _, p := range l.Players() {
		tap.Of(p.Client).Read = r.meter
	}
	l.Explain(r.explained)
	l.OnTick(r.tick)
	return r
}

func (r *Run) started() bool { return r.lab.Now() > r.from }

// meter codes a state again as it came, to see which fields took its bits.
func (r *Run) meter(k *sim.Kind, s *sim.Snapshot, base protocol.Baselines, form wire.Audience) {
	if !r.started() {
		return
	}
	if r.bits[k] == nil {
		r.bits[k] = map[string]int{}
	}
	r.metered.Reset()
	r.coder.WriteState(&r.metered, k, s, base, form)
	r.metered.Tally(r.bits[k])
}

func (r *Run) explained(_ *lab.Player, x client.Explanation) {
	if !r.started() {
		return
	}
	r.open[size].add(x.Distance)
	switch x.Cause {
	case client.CauseInput:
		r.open[byInput].add(1)
	case client.CauseWorld:
		r.open[byWorld].add(1)
	case client.CauseRules:
		r.open[byRules].add(1)
	}
}

func (r *Run) tick() {
	if !r.started() {
		r.server, r.bytesBefore = r.lab.Server.Stats(), r.received()
		r.sentBefore = r.server.BytesOut
		return
	}
	for _, p := range r.lab.Players() {
		if s := p.Client.Stats(); p.Client.Status() == client.Synchronised {
			r.open[roundTrip].add(float64(s.RTT) / float64(time.Millisecond))
			r.open[lead].add(float64(s.Lead))
			r.open[delay].add(s.InterpolationDelay)
		}
	}
	if r.lab.Now()-r.from >= time.Duration(len(r.samples)+1)*r.span {
		r.closeSample()
	}
}

func (r *Run) received() (bytes uint64) {
	for _, p := range r.lab.Players() {
		bytes += p.Client.Stats().BytesIn
	}
	return bytes
}

func (r *Run) closeSample() {
	stats, extra := r.lab.Server.Stats(), r.lab.Report().Extra
	period := r.lab.Server.World().Duration(1)
	r.open[inputWait] = gauge{sum: float64(stats.InputWait-r.server.InputWait) / float64(period), count: float64(stats.Inputs - r.server.Inputs)}
	r.open[agreement] = gauge{sum: 100 * (extra["shots_agreed"] - r.agreed), count: extra["shots"] - r.shots}
	r.server, r.shots, r.agreed = stats, extra["shots"], extra["shots_agreed"]
	r.samples, r.open = append(r.samples, r.open), sample{}

	if len(r.samples) == maxSamples {
		for i := range maxSamples / 2 {
			r.samples[i] = r.samples[2*i]
			for q := range quantities {
				r.samples[i][q].merge(r.samples[2*i+1][q])
			}
		}
		r.samples, r.span = r.samples[:maxSamples/2], 2*r.span
	}
}
