package host

import (
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/transport"
)

// metrics is what /metrics serves.
type metrics struct{ registry *prometheus.Registry }

func newMetrics(hub *transport.Hub) *metrics {
	m := &metrics{prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registerStats(m.registry, "foretick_transport_", hub.Stats, "Connections", "HalfOpen")
	return m
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (m *metrics) count(name, help string, counter *atomic.Uint64) {
	m.registry.MustRegister(prometheus.NewCounterFunc(
		prometheus.CounterOpts{Name: name, Help: help},
		func() float64 { return float64(counter.Load()) },
	))
}

// watch adds the series of one world, or of all those of a type.
func (m *metrics) watch(labels prometheus.Labels, meters *worldMeters, status func() worldStatus) {
	registry := prometheus.WrapRegistererWith(labels, m.registry)
	registerStats(registry, "foretick_", func() server.Stats { return status().stats })
	up := prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Name: "foretick_world_up", Help: "1 until the world stops."},
		func() float64 { return number(reflect.ValueOf(!status().stopped)) },
	)
	registry.MustRegister(up, meters.tickTime, meters.overruns, meters.roundTrip, meters.lossUp, meters.lossDown)
}

// registerStats makes a series of each number in a Stats struct, so that none can
// be forgotten. A uint64 or a duration only grows, unless it is among the gauges.
func registerStats[T any](registry prometheus.Registerer, prefix string, read func() T, gauges ...string) {
	stats := reflect.TypeFor[T]()
	for field := range stats.Fields() {
		options := prometheus.Opts{Name: prefix + snakeCase(field.Name), Help: "The field " + field.Name + " of " + stats.String() + "."}
		value := func() float64 { return number(reflect.ValueOf(read()).FieldByIndex(field.Index)) }
		switch kind := field.Type.Kind(); {
		case !field.IsExported() || kind > reflect.Float64:
		case field.Type == reflect.TypeFor[time.Duration]():
			options.Name += "_seconds_total"
			registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts(options), func() float64 { return value() / float64(time.Second) }))
		case kind == reflect.Uint64 && !slices.Contains(gauges, field.Name):
			options.Name += "_total"
			registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts(options), value))
		default:
			registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts(options), value))
		}
	}
}

func number(v reflect.Value) float64 {
	switch {
	case v.Kind() != reflect.Bool:
		return v.Convert(reflect.TypeFor[float64]()).Float()
	case v.Bool():
		return 1
	}
	return 0
}

func snakeCase(name string) string {
	var words strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			words.WriteByte('_')
		}
		words.WriteRune(unicode.ToLower(r))
	}
	return words.String()
}

// worldMeters are what a world measures as it ticks.
type worldMeters struct {
	tickTime, roundTrip, lossUp, lossDown prometheus.Histogram
	overruns                              prometheus.Counter
	// turn counts ticks, to choose whose connection is sampled.
	turn int
}

func newWorldMeters() worldMeters {
	histogram := func(name, help string, buckets ...float64) prometheus.Histogram {
		return prometheus.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	losses := []float64{0.001, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5}
	return worldMeters{
		tickTime:  histogram("foretick_tick_seconds", "Time from waking for a tick to handing its frames to the sockets.", prometheus.ExponentialBuckets(0.000125, 2, 12)...),
		roundTrip: histogram("foretick_round_trip_seconds", "Each player's round trip, once a second.", 0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5, 1),
		lossUp:    histogram("foretick_loss_up_ratio", "Each player's loss on the way to the server, once a second.", losses...),
		lossDown:  histogram("foretick_loss_down_ratio", "Each player's loss on the way from the server, once a second.", losses...),
		overruns:  prometheus.NewCounter(prometheus.CounterOpts{Name: "foretick_tick_overruns_total", Help: "Ticks that took longer than their period."}),
	}
}

// observe notes a tick's time, and samples so many connections that each has its
// turn once a second.
func (m *worldMeters) observe(s *server.Server, spent, period time.Duration) {
	m.tickTime.Observe(spent.Seconds())
	if spent > period {
		m.overruns.Inc()
	}
	world := (*sim.World)(s.World())
	roster, rate := world.Roster(), int(world.Setup().Rate)
	m.turn = (m.turn + 1) % rate
	for i := m.turn; i < len(roster); i += rate {
		if stats, ok := s.ConnStats(roster[i].ID); ok {
			m.roundTrip.Observe(stats.RTT.Seconds())
			m.lossUp.Observe(stats.LossUp)
			m.lossDown.Observe(stats.LossDown)
		}
	}
}
