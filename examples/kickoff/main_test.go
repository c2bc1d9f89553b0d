//go:build !js

package main

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/foretick/foretick/host"
)

// figures is what the lab command prints, as far as these tests read it.
type figures struct {
	Corrections, Escaped float64
	Down                 float64 `json:"down_bytes_per_client_s"`
	AwakeBodies          float64 `json:"awake_bodies"`
	BallHits             float64 `json:"ball_hits"`
	WrongStates          float64 `json:"wrong_states"`
}

func runLab(t *testing.T, flags string) (f figures) {
	t.Helper()
	var out bytes.Buffer
	if err := host.Run(t.Context(), app(), strings.Fields("lab --json "+flags), &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(out.Bytes(), &f); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestACarAloneIsNeverCorrected(t *testing.T) {
	f := runLab(t, "--script alone --players 1 --crates 200 --rtt 200ms --seconds 5")
	if f.Corrections != 0 || f.AwakeBodies < 4 || f.BallHits == 0 || f.Escaped != 0 {
		t.Errorf("%+v", f)
	}
}

func TestCratesAtRestCostNothing(t *testing.T) {
	const idle = "--script idle --players 2 --rtt 100ms --loss 0.02 --seconds 2 --crates "
	if none, many := runLab(t, idle+"0"), runLab(t, idle+"200"); many.Down > none.Down+100 {
		t.Errorf("%.0f bytes a second with 200 crates, and %.0f with none", many.Down, none.Down)
	}
}
