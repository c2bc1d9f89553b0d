package rules

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/lab"
)

// The lab runs the real server and clients on a simulated clock and network.
func TestOnlyScoringIsCorrected(t *testing.T) {
	l, err := lab.New(New(), lab.Config{Link: lab.Link{RTT: 150 * time.Millisecond}})
	check(t, err)
	for range 2 {
		_, err := l.Join(lab.PlayerConfig{Script: Chase})
		check(t, err)
	}
	check(t, l.WarmUp())
	check(t, l.Run(30*time.Second))

	var points uint64
	for _, r := range foretick.All[*Runner](l.Server.World()) {
		points += uint64(r.Score)
	}
	if points < 10 {
		t.Errorf("the bots scored %d points in 30 s, want at least 10", points)
	}
	if corrections := l.Report().Corrections; corrections > points {
		t.Errorf("%d corrections for %d points: movement was mispredicted", corrections, points)
	}
}

// The sync test runs each tick several times, and names any rule that does not repeat itself.
func TestRulesRepeatThemselves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		check(t, lab.SyncTest(New(), lab.SyncConfig{Script: Chase}))
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
