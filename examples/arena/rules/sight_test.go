package rules_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/examples/arena/scripts"
	"github.com/foretick/foretick/lab"
)

func TestThePeekScriptFindsPopInsAndLeaks(t *testing.T) {
	peek := func(culling bool, trust float64) map[string]float64 {
		script, _ := scripts.Named("peek")
		config := arena(t)
		check(t, script.Stage(&config, 6))
		config.Culling, config.Trust = culling, trust
		l := start(t, config, lab.Config{Seed: 1, Link: ms(150), FrameRate: 30}, 6, script.Play)
		check(t, script.Measure(l))
		check(t, l.WarmUp())
		check(t, l.Run(12*time.Second))
		return l.Report().Extra
	}
	if f := peek(false, 0); f["pop_ins"] != 0 || f["hidden_sent_share"] != 1 {
		t.Errorf("without culling: %v", f)
	}
	wary, trusting := peek(true, 0), peek(true, 1)
	if wary["sightings"] < 20 || wary["pop_ins"] != 0 || wary["hidden_sent_share"] > 0.75 {
		t.Errorf("with culling: %v", wary)
	}
	if trusting["pop_ins"] == 0 || trusting["hidden_sent"] >= wary["hidden_sent"] {
		t.Errorf("with trust: %v, and without: %v", trusting, wary)
	}
}
