package report

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
)

func TestTheTableOfBytesAddsUpToTheFigureUnderLoss(t *testing.T) {
	l := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * time.Millisecond, Loss: 0.2}})
	l.Add(nil)
	run := Watch(l.Lab, lab.WarmUpTime)
	l.Settle()
	l.Play(20 * time.Second)

	var sum, lost float64
	for _, row := range run.traffic(l.Report()) {
		if !row.Field {
			sum += row.Bytes
		}
		if strings.HasPrefix(row.Name, "lost") {
			lost = row.Share
		}
	}
	if want := l.Report().DownBytesPerClientSecond; math.Abs(sum-want) > 0.01 || lost < 15 || lost > 25 {
		t.Errorf("the rows come to %v B/s, not %v, and %v%% is lost", sum, want, lost)
	}
}
