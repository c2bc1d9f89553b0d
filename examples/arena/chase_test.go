//go:build !js

package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick/host"
)

func TestMonstersFindEveryPlayer(t *testing.T) {
	levels := map[string][]string{"the arena": nil, "a raft far away": {"--level", write(t, "raft.obj", raft)}}
	if data := os.Getenv("FORETICK_TEST_DATA"); data != "" {
		levels["nav_test.obj"] = []string{"--level", filepath.Join(data, "levels", "nav_test.obj")}
	}
	for name, level := range levels {
		got := figures(t, append([]string{"lab", "--script=chase", "--players=6", "--seconds=82", "--frame-rate=30"}, level...)...)
		if got["chases"] < 6 || got["chases_reached"] != got["chases"] {
			t.Errorf("on %s, %v of %v chases ended at the player", name, got["chases_reached"], got["chases"])
		}
	}
}

func TestCheckDrawsPathsAndNamesAMarkerOutOfReach(t *testing.T) {
	level := write(t, "rafts.obj", raft+"v 5020 0 5000\nv 5020 0 5012\nv 5032 0 5000\nf 5 6 7\n")
	markers := "[[spawn]]\nposition = [5005, 0, 5005]\n[[marker]]\nname = \"near\"\nposition = [5010, 0, 5002]\n[[marker]]\nname = \"far\"\nposition = [5023, 0, 5003]\n"
	markers += "[[marker]]\nname = \"moon\"\nposition = [5005, 90, 5005]\nproperties = { scenery = true }\n"
	if err := os.WriteFile(strings.TrimSuffix(level, "obj")+"toml", []byte(markers), 0o600); err != nil {
		t.Fatal(err)
	}
	content := write(t, "all.toml", "[[creature]]\nname = \"player\"\n[[creature]]\nname = \"rat\"\nteam = 1\nbrain = {}\n")
	var said bytes.Buffer
	picture := filepath.Join(t.TempDir(), "paths.svg")
	err := host.Run(t.Context(), app(), []string{"check", "--level", level, "--content", filepath.Dir(content), "--draw", picture}, io.Discard, &said)
	if err != nil || !strings.Contains(said.String(), `"far" cannot be reached`) || strings.Count(said.String(), "cannot be reached") != 1 {
		t.Errorf("it ended with %v, and said %q", err, &said)
	}
	if svg, _ := os.ReadFile(picture); !bytes.Contains(svg, []byte("hsl(130,50%")) || !bytes.Contains(svg, []byte(",0%,")) {
		t.Errorf("the picture lacks green or grey: %.200s", svg)
	}
}
