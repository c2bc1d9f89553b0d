//go:build e2e

package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

func TestInChromiumARecordingPausesStepsAndSeeks(t *testing.T) {
	program, file := browsertest.Build(t, "."), filepath.Join(t.TempDir(), "match.rec")
	browsertest.Command(t, ".", program, "lab", "--players", "2", "--seconds", "30", "--record", file)
	server := browsertest.Start(t, exec.Command(program, "replay", file, "--watch", "--tick", "400", "--http", "127.0.0.1:0"))
	tab := browsertest.Launch(t).Open(server.URL)
	tab.Wait(`client.status === "playing" && client.stats.verifiedTick === 400`)

	tab.Do(`page.getByRole("button", {name: "Step"}).click()`)
	tab.Wait(`client.stats.verifiedTick === 401`)
	tab.Screenshot("paused")
	tab.Do(`page.getByRole("slider", {name: "Tick"}).fill("1500")`)
	tab.Wait(`client.status === "playing" && client.stats.verifiedTick === 1500`)
	before := browsertest.Eval[float64](tab, `client.stats.rollbacks`)
	tab.Do(`page.getByRole("button", {name: "Play"}).click()`)
	tab.Wait(`client.stats.verifiedTick > 1560`)
	if rollbacks := browsertest.Eval[float64](tab, `client.stats.rollbacks`) - before; rollbacks > 0 {
		t.Errorf("the spectator predicted, and rolled back %v times", rollbacks)
	}
}
