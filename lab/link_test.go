package lab_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

// across plays one wandering player over a link.
func across(t *testing.T, seed uint64, link lab.Link) (lab.Report, client.Stats) {
	t.Helper()
	l, err := lab.New(testgame.New(testgame.WalkerKind()), lab.Config{Seed: seed, Link: link})
	if err != nil {
		t.Fatal(err)
	}
	p, err := l.Join(lab.PlayerConfig{Script: testgame.Wander})
	if err != nil {
		t.Fatal(err)
	}
	if err := l.Run(20 * time.Second); err != nil {
		t.Fatal(err)
	}
	report := l.Report()
	report.ServerMicrosPerClientTick = 0
	return report, p.Client.Stats()
}

func TestASeedDecidesTheRun(t *testing.T) {
	link := lab.Link{RTT: 100 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2, Duplicate: 0.1}
	first, stats := across(t, 1, link)
	again, same := across(t, 1, link)
	other, _ := across(t, 2, link)
	if first.StateHash != again.StateHash || stats != same || first.StateHash == other.StateHash {
		t.Errorf("seeds 1, 1 and 2 gave %s, %s and %s", first.StateHash, again.StateHash, other.StateHash)
	}
	if math.Abs(stats.LossDown-0.2) > 0.07 || (stats.RTT-link.RTT).Abs() > 25*time.Millisecond || stats.Jitter < 5*time.Millisecond {
		t.Errorf("the client measured %+v", stats)
	}
}

func TestATraceHoldsDatagramsUntilItsNextChance(t *testing.T) {
	trace, err := lab.ReadTrace(strings.NewReader("\uFEFF100\r\n\r\n 200 \r\n"))
	if err != nil {
		t.Fatal(err)
	}
	free, _ := across(t, 1, lab.Link{})
	held, _ := across(t, 1, lab.Link{TraceUp: trace})
	if extra := held.LeadTicks - free.LeadTicks; extra < 1.5 || extra > 4 {
		t.Errorf("a chance every 100 ms added %.1f ticks of lead", extra)
	}
}

func TestBadTracesAndLinksNameTheCause(t *testing.T) {
	for text, want := range map[string]string{"": "no length", "0\n": "no length", "5\n1.5\n": "line 2", "5\n4\n": "must not fall", "-1\n": "line 1"} {
		if _, err := lab.ReadTrace(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
	for _, link := range []lab.Link{{Loss: 10}, {Loss: math.NaN()}, {RTT: -1}, {Skew: 1}, {HoldMin: 1}} {
		if _, err := lab.New(testgame.New(testgame.WalkerKind()), lab.Config{Link: link}); err == nil {
			t.Errorf("%+v was taken", link)
		}
	}
}

func FuzzReadTrace(f *testing.F) {
	f.Add("1\n1\n20\n")
	f.Fuzz(func(t *testing.T, text string) {
		if trace, err := lab.ReadTrace(strings.NewReader(text)); err == nil {
			across(t, 1, lab.Link{TraceUp: trace, TraceDown: trace})
		}
	})
}
