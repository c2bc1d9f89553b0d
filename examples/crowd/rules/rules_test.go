package rules_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/crowd/rules"
	"github.com/foretick/foretick/lab"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func gather(t testing.TB, players, fieldFor int, link lab.Link) *lab.Lab {
	l, err := lab.New(rules.New(fieldFor), lab.Config{Link: link, FrameRate: 30})
	check(t, err)
	for range players {
		_, err := l.Join(lab.PlayerConfig{Script: rules.Roam})
		check(t, err)
	}
	check(t, l.WarmUp())
	return l
}

func TestSideIsThatOfTheWorkload(t *testing.T) {
	for players, want := range map[int]int{100: 97, 500: 257, 1000: 374} {
		if got := rules.Side(players); got != want {
			t.Errorf("%d players: the side is %d, want %d", players, got, want)
		}
	}
}

func TestRunnersBehaveAsTheWorkloadSays(t *testing.T) {
	const players, seconds = 10, 120
	l := gather(t, players, 1000, lab.Link{})
	var standing, jumps, changes, fastest, sharpest float64
	last := map[foretick.EntityID]rules.Runner{}
	l.OnTick(func() {
		for id, r := range foretick.All[*rules.Runner](l.Server.World()) {
			if was, ok := last[id]; ok {
				step := math.Hypot(r.Position.X-was.Position.X, r.Position.Z-was.Position.Z)
				fastest, sharpest = max(fastest, 30*step), max(sharpest, 30*math.Abs(math.Remainder(r.Yaw-was.Yaw, 2*math.Pi)))
				standing += number(step == 0)
				jumps += number(was.Position.Y == 0 && r.Position.Y > 0)
				changes += number(was.Health != r.Health)
			}
			last[id] = *r
		}
	})
	check(t, l.Run(seconds*time.Second))
	for name, f := range map[string]struct{ got, want, within float64 }{
		"speed":                     {fastest, 6, 0.05},
		"turn speed":                {sharpest, 2 * math.Pi, 0.01},
		"share of standing":         {standing / (30 * players * seconds), 0.2, 0.04},
		"time between jumps":        {players * seconds / jumps, 5, 0.8},
		"time between health moves": {players * seconds / changes, 2, 0.25},
	} {
		if math.Abs(f.got-f.want) > f.within {
			t.Errorf("%s: %.3f, want %.3f", name, f.got, f.want)
		}
	}
}

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func TestCrowdIsSentWholeAndCheaply(t *testing.T) {
	for loss, limit := range map[float64]float64{0: 3, 0.05: 3.5} {
		l := gather(t, 100, 100, lab.Link{RTT: 100 * time.Millisecond, Loss: loss})
		check(t, l.Run(2*time.Second))
		r := l.Report()
		if r.BytesPerVisibleTick > limit || math.Abs(r.MeanVisible-50) > 6 || r.WrongStates > 0 || (r.MissedUpdates > 0) != (loss > 0) {
			t.Errorf("at a loss of %v: %+v", loss, r)
		}
	}
}
