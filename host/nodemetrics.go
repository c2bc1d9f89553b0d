package host

import (
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/foretick/foretick/server"
)

// typeMeters sums the figures of all the worlds of a type, so that series do not come and go with them.
type typeMeters struct {
	meters worldMeters

	mu   sync.Mutex
	runs map[*runMeters]worldStatus
	// ended holds the counters of those that are over.
	ended server.Stats
}

func newTypeMeters() *typeMeters {
	return &typeMeters{meters: newWorldMeters(), runs: map[*runMeters]worldStatus{}}
}

// runMeters is one world's share of a typeMeters.
type runMeters struct {
	all    *typeMeters
	world  string
	meters worldMeters
	period time.Duration
	ticks  uint64
}

func (t *typeMeters) start(world string, period time.Duration) *runMeters {
	return &runMeters{all: t, world: world, meters: t.meters, period: period}
}

// observe notes an update, which may have run any number of ticks.
func (r *runMeters) observe(s *server.Server, spent time.Duration) {
	stats := s.Stats()
	if ran := stats.Ticks - r.ticks; ran > 0 {
		r.meters.observe(s, spent/time.Duration(ran), r.period)
	}
	r.ticks = stats.Ticks
	r.all.mu.Lock()
	defer r.all.mu.Unlock()
	r.all.runs[r] = worldStatus{stats: stats, ticked: time.Now()}
}

func (r *runMeters) finish() {
	r.all.mu.Lock()
	defer r.all.mu.Unlock()
	addStats(&r.all.ended, r.all.runs[r].stats, false)
	delete(r.all.runs, r)
}

func (t *typeMeters) status() worldStatus {
	t.mu.Lock()
	defer t.mu.Unlock()
	sum, shedding := t.ended, 0
	for _, status := range t.runs {
		addStats(&sum, status.stats, true)
		shedding = max(shedding, status.stats.Shedding)
	}
	sum.Shedding = shedding
	return worldStatus{stats: sum, stopped: len(t.runs) == 0}
}

func (t *typeMeters) health() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for r, status := range t.runs {
		if status.stuck() {
			return errStuck(r.world)
		}
	}
	return nil
}

// addStats adds each counter, and with gauges also each int, as [registerStats] tells them apart.
func addStats(sum *server.Stats, more server.Stats, gauges bool) {
	to, from := reflect.ValueOf(sum).Elem(), reflect.ValueOf(more)
	for i := range to.NumField() {
		switch field := to.Field(i); {
		case field.Kind() == reflect.Uint64:
			field.SetUint(field.Uint() + from.Field(i).Uint())
		case field.Kind() == reflect.Int64 || field.Kind() == reflect.Int && gauges:
			field.SetInt(field.Int() + from.Field(i).Int())
		}
	}
}

func (n *realmNode) measure(m *metrics) {
	for name, t := range n.types {
		m.watch(prometheus.Labels{"world": name}, &t.meters, t.status)
	}
	c := &n.node.Counts
	for _, counter := range []struct {
		name, help string
		value      *atomic.Uint64
	}{
		{"commits", "Commits that were written.", &c.Commits},
		{"commit_rows", "Rows in those commits.", &c.Rows},
		{"commit_bytes", "Bytes in those commits.", &c.Bytes},
		{"commit_failures", "Tries at a commit that the store failed.", &c.CommitFailures},
		{"logins", "Clients that the entrance sent on to a world.", &c.Logins},
		{"login_refusals", "Clients that the entrance turned away.", &c.Refusals},
		{"travels", "Players who left for another world.", &c.Travels},
		{"travel_failures", "Players who were to travel, and stayed.", &c.Stays},
		{"worlds_started", "Worlds that started on this node.", &c.Started},
		{"worlds_ended", "Worlds that ended, moved or crashed.", &c.Ended},
		{"world_crashes", "Worlds that stopped because of an error in the game or its data.", &c.Crashes},
		{"lost_claims", "Worlds that stopped because another node may have them.", &c.LostClaims},
	} {
		m.count("foretick_realm_"+counter.name+"_total", counter.help, counter.value)
	}
	gauge := func(name, help string, value func() float64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "foretick_realm_" + name, Help: help}, value)
	}
	seconds := func(name, help string, total *atomic.Uint64) prometheus.Collector {
		options := prometheus.CounterOpts{Name: "foretick_realm_" + name + "_seconds_total", Help: help}
		return prometheus.NewCounterFunc(options, func() float64 { return time.Duration(total.Load()).Seconds() })
	}
	m.registry.MustRegister(
		seconds("commit", "Time from the cut of each commit until it was durable.", &c.CommitTime),
		seconds("cut", "Time that worlds spent gathering what to commit.", &c.CutTime),
		gauge("worlds", "Worlds on this node.", func() float64 { return float64(len(n.node.View().Worlds)) }),
		gauge("commit_age_seconds", "The most play that a crash would lose now, in any world.", func() float64 {
			var oldest time.Duration
			for _, w := range n.node.View().Worlds {
				oldest = max(oldest, w.Unsaved())
			}
			return oldest.Seconds()
		}),
	)
}
