package rules_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/examples/arena/scripts"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestManyDuelsStandApart(t *testing.T) {
	rewound := run(t, "duel", 22, 3*time.Second, lab.Config{Link: ms(150), FrameRate: 30}).Extra
	if rewound["shots_agreed"] != rewound["shots"] || rewound["hits"] < 0.3*rewound["shots"] || rewound["hits"] > 0.7*rewound["shots"] {
		t.Errorf("with rewinding: %v", rewound)
	}
	f := run(t, "duel", 22, 3*time.Second, lab.Config{Link: ms(150), FrameRate: 30, Server: server.Config{NoRewind: true}}).Extra
	if f["hits"] > 0.3*f["shots"] || f["shots_agreed"] > 0.7*f["shots"] {
		t.Errorf("without: %v", f)
	}
}

func TestEveryShotIsBehindTheRewindErrorWhenFramesAreSlow(t *testing.T) {
	for _, name := range []string{"duel", "duel-beam"} {
		f := run(t, name, 2, 5*time.Second, lab.Config{Link: ms(150), FrameRate: 20, Server: server.Config{NoRewind: true}}).Extra
		if f["shots"] < 20 || f["rewind_samples"] < 0.95*f["shots"] || f["rewind_unmatched"] != 0 || f["rewind_error_max_m"] < 0.5 {
			t.Errorf("%s: %v", name, f)
		}
	}
}

func TestALatePressIsComparedWithTheFrameThatAimedIt(t *testing.T) {
	script, _ := scripts.Named("duel")
	config := arena(t)
	check(t, script.Stage(&config, 2))
	l := start(t, config, lab.Config{Link: ms(100)}, 2, script.Play)
	check(t, script.Measure(l))
	check(t, l.WarmUp())

	stalling := ms(100)
	stalling.Drop = func(toServer bool, _ []byte) bool { return toServer && l.Now()%time.Second < 100*time.Millisecond }
	check(t, l.Players()[0].SetLink(stalling))
	check(t, l.Run(5*time.Second))
	if r := l.Report(); r.LateInputs == 0 || r.Extra["rewind_samples"] < 30 || r.Extra["rewind_error_max_m"] > 0.01 {
		t.Errorf("with %d late inputs: %v", r.LateInputs, r.Extra)
	}
}

func TestShotsThatTheServerNeverFiresAreWithdrawn(t *testing.T) {
	script, _ := scripts.Named("duel")
	config := arena(t)
	check(t, script.Stage(&config, 2))
	l := start(t, config, lab.Config{Link: ms(150)}, 2, script.Play)
	check(t, script.Measure(l))
	check(t, l.WarmUp())
	if withdrawn, printed := l.Report().Extra["shots_withdrawn"]; !printed || withdrawn != 0 {
		t.Errorf("before anything is wrong: %v", l.Report().Extra)
	}

	deaf := ms(150)
	deaf.Drop = func(toServer bool, _ []byte) bool { return toServer }
	check(t, l.Players()[0].SetLink(deaf))
	check(t, l.Run(time.Second))
	l.Players()[0].Client.Close()
	check(t, l.Run(4*time.Second))
	if f := l.Report().Extra; f["shots_withdrawn"] == 0 {
		t.Errorf("after the server has stopped hearing the shooter: %v", f)
	}
}
