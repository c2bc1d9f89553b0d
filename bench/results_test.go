package main

import (
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/examples/crowd/rules"
	"github.com/foretick/foretick/internal/engine/sim"
)

func TestRunHoldsOnlyAtFullRateWithNothingShed(t *testing.T) {
	for _, c := range []struct {
		metric      string
		value       float64
		holds, load bool
	}{
		{slips, 0, true, false},
		{slips, 1, false, false},
		{shedding, 1, false, false},
		{ticks, 280, false, false},
		{inputs, 20000, false, true},
		{deferred, 1, false, true},
	} {
		before := reading{at: time.Unix(0, 0)}
		after := reading{at: time.Unix(10, 0), cpu: time.Second, metrics: map[string]float64{ticks: 300, inputs: 30000}}
		after.metrics[c.metric] = c.value
		if r := summarise(crowd, 100, before, before, after, botsReport{}); (r.fault == "") != c.holds || r.loadLimited != c.load {
			t.Errorf("with %s at %v: %+v", c.metric, c.value, r)
		}
	}
}

func TestResultsTellALimitFromALowerBound(t *testing.T) {
	first := run{name: "Foretick <UDP>", players: 1000, micros: 10, tickRate: 30, down: 130, visible: 50}
	s := search{first, {players: 3000, fault: "behind"}, {players: 2000}}
	if got := s.most(); !strings.Contains(got, "holds 2000") || !strings.Contains(got, "not 3000") {
		t.Error(got)
	}
	s = append(s, run{players: 2500, fault: "late", loadLimited: true})
	r := results{crowd: first, searches: []search{s}}
	if got := s.most(); !strings.Contains(got, "at least 2000") {
		t.Error(got)
	}
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(r.plot(), &svg); err != nil || !strings.Contains(strings.Join(svg.Texts, " "), "2.6 Foretick <UDP> (1000)") {
		t.Errorf("the plot says %q: %v", svg.Texts, err)
	}
}

func TestWitnessCatchesAWrongState(t *testing.T) {
	var w witness
	for tick, observed := range []uint16{500, 501} {
		for _, owner := range []bool{true, false} {
			state := sim.TypeOf[rules.Runner]().New()
			if sim.As[rules.Runner](state).Health = observed; owner {
				*sim.As[rules.Runner](state) = rules.Runner{Health: 500, Rise: 1}
			}
			w.compare(&sim.Entity{ID: 1}, &sim.Snapshot{Tick: sim.Tick(tick), State: state}, owner)
		}
	}
	if w.checked != 2 || w.wrong != 1 {
		t.Errorf("%d of %d were wrong, want 1 of 2", w.wrong, w.checked)
	}
}
