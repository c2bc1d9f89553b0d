//go:build e2e && !js

package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/test/browsertest"
)

// drawsTick is a condition for the page: each character is within the rounding of what
// observers are sent of where `replay --tick` says that it was.
func drawsTick(t *testing.T, program, file string, tick int) string {
	var recorded struct {
		Entities []struct {
			ID    uint64
			State string
		}
	}
	if err := json.Unmarshal([]byte(browsertest.Command(t, ".", program, "replay", file, "--json", "--tick", fmt.Sprint(tick))), &recorded); err != nil {
		t.Fatal(err)
	}
	var places []string
	position := regexp.MustCompile(`Motion: \{Position: \((.*?)\)`)
	for _, e := range recorded.Entities {
		if found := position.FindStringSubmatch(e.State); found != nil {
			places = append(places, fmt.Sprintf("[%d, %s]", e.ID, found[1]))
		}
	}
	if len(places) < 16 {
		t.Fatalf("tick %d has %d characters", tick, len(places))
	}
	return fmt.Sprintf(`client.status === "playing" && arena.view.time === %d && [%s].every(([id, x, y, z]) => {
		const at = arena.view.find(id)?.state.motion.position;
		return at && Math.hypot(at.x - x, at.y - y, at.z - z) < 0.01;
	})`, tick, strings.Join(places, ","))
}

func TestInChromiumAReplayDrawsItsTickFollowsAPlayerAndStartsAgain(t *testing.T) {
	program, file := browsertest.Build(t, "."), filepath.Join(t.TempDir(), "fight.rec")
	browsertest.Command(t, ".", program, "lab", "--script", "fight", "--players", "16", "--seconds", "3", "--frame-rate", "30", "--record", file)
	server := browsertest.Start(t, exec.Command(program, "replay", file, "--watch", "--http", "127.0.0.1:0"))
	if position := server.Get("playback"); !strings.Contains(position, `"tick":1,`) && !strings.Contains(position, `"tick":0,`) {
		t.Errorf("with nobody watching it is at %s", position)
	}
	tab := browsertest.Launch(t).Open(server.URL+"?quality=low", watch)
	tab.Wait(`globalThis.arena && client.stats.verifiedTick > 1`)
	tab.Run(`document.documentElement.style.display = ""`)

	tab.Do(`page.getByRole("button", {name: "Pause"}).click()`)
	tab.Do(`page.getByRole("slider", {name: "Tick"}).fill("150")`)
	tab.Wait(drawsTick(t, program, file, 150))
	tab.Do(`page.getByRole("button", {name: "Step"}).click()`)
	tab.Wait(drawsTick(t, program, file, 151))

	tab.Do(`page.getByRole("combobox", {name: "Follow"}).selectOption("7")`)
	tab.Wait(`arena.view.followed("player").owner === 7 && arena.stage.camera.position.distanceTo(arena.view.followed("player").pose.position) < 6`)
	tab.Run(`draw(0.1)`)
	tab.Screenshot("following")

	tab.Do(`page.getByRole("button", {name: "Play"}).click()`)
	tab.Wait(`client.stats.verifiedTick === 180`)
	tab.Wait(`client.status === "playing" && client.stats.verifiedTick < 150 && arena.view.followed("player")?.owner === 7`)
}
