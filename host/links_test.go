package host_test

import (
	"strings"
	"testing"
)

func TestLabFailsIfABotNeverJoins(t *testing.T) {
	t.Parallel()
	stdout, err := run(t, appOf(nil), "lab", "--loss=1", "--json")
	if err == nil || !strings.Contains(err.Error(), "8 of 8 bots never joined") || !strings.Contains(stdout, `"client_ticks": 0`) {
		t.Errorf("got %v and:\n%s", err, stdout)
	}
}

// A busy machine can only lengthen a round trip.
func TestBotsAddALinkToTheRealOne(t *testing.T) {
	t.Parallel()
	app := appOf(nil)
	s := serve(t, app)
	for flags, least := range map[string]float64{"--rtt=200ms --jitter=10ms --loss=0.05": 185, "--links=mixed": 90} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			args := append([]string{"bots", "--server", s.url, "--seconds=0.5", "--warm-up=0.5s"}, strings.Fields(flags)...)
			if got := figures(t, app, args...); got["round_trip_ms"].(float64) < least || got["disconnects"] != 0.0 {
				t.Errorf("got %v, want a round trip of at least %v ms", got, least)
			}
		})
	}
}
