//go:build !js

package realm_test

import (
	"flag"
	"log/slog"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/realmgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/realm/realmlab"
)

var (
	seeds     = flag.Uint64("seeds", 8, "how many storms to run")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first storm")
	stormLog  = flag.Bool("storm-log", false, "print the nodes' logs")
)

// storm runs six bots through half a minute of faults, on one node for every fourth seed and otherwise on five.
// For every third seed, one of the bots also ends worlds and makes them panic.
func storm(t *testing.T, seed uint64, flaw realmlab.Flaw) realmlab.Report {
	t.Helper()
	config := realmlab.Config{Seed: seed, Nodes: 5, FrameRate: 10, Flaw: flaw, Link: lab.Link{RTT: 60 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.01}}
	if seed%4 == 0 {
		config.Nodes = 1
	}
	if *stormLog {
		config.Logger = slog.New(slog.NewTextHandler(os.Stderr, nil))
	}
	judge := new(realmgame.Judge)
	l, err := realmlab.New(realmgame.Config(10, judge.Witness()), config)
	must(t, err)
	defer l.Close()
	must(t, judge.Watch(l))
	for i := range 6 {
		script := realmgame.Trade
		if i == 0 && seed%3 == 0 {
			script = realmgame.Wreck
		}
		_, err := l.Join(realmlab.PlayerConfig{Script: script, Rejoin: true})
		must(t, err)
	}
	must(t, l.Run(3*time.Second))
	must(t, l.Storm(30*time.Second))
	return l.Report()
}

func TestStormsBreakNoGuarantee(t *testing.T) {
	var total realmlab.Report
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		r := storm(t, seed, "")
		if r.Violations > 0 || r.WorldPanics > 0 && seed%3 != 0 {
			t.Errorf("seed %d: %d panics, and %d violations: %q", seed, r.WorldPanics, r.Violations, r.Described)
		}
		total.Faults, total.Crashes, total.Travels, total.Commits = total.Faults+r.Faults, total.Crashes+r.Crashes, total.Travels+r.Travels, total.Commits+r.Commits
	}
	t.Logf("%d seeds: %d faults, %d crashes, %d travels, %d commits", *seeds, total.Faults, total.Crashes, total.Travels, total.Commits)
}

func TestASeedReproducesAStorm(t *testing.T) {
	if first, again := storm(t, 7, ""), storm(t, 7, ""); !reflect.DeepEqual(first, again) || first.Commits == 0 {
		t.Errorf("one seed gave\n%+v and\n%+v", first, again)
	}
}

func TestStormsFindAFlawedStore(t *testing.T) {
	for _, flaw := range []realmlab.Flaw{realmlab.NoEpochCheck, realmlab.NoTransaction} {
		found := false
		for seed := uint64(1); seed <= 40 && !found; seed++ {
			r := storm(t, seed, flaw)
			if found = r.Violations > 0; found {
				t.Logf("%s, seed %d: %s", flaw, seed, r.Described[0])
			}
		}
		if !found {
			t.Errorf("no storm found %s", flaw)
		}
	}
}
