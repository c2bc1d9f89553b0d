//go:build !js

package main

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick/host"
)

// figures runs a command, and returns the numbers that it prints.
func figures(t *testing.T, args ...string) map[string]float64 {
	t.Helper()
	var out bytes.Buffer
	if err := host.Run(t.Context(), app(), append(args, "--json"), &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	var all map[string]any
	if err := json.Unmarshal(out.Bytes(), &all); err != nil {
		t.Fatal(err)
	}
	numbers := map[string]float64{}
	for name, value := range all {
		if number, ok := value.(float64); ok {
			numbers[name] = number
		}
	}
	return numbers
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// raft is a level of two triangles, 5 km from the origin.
const raft = "v 5000 0 5000\nv 5000 0 5012\nv 5012 0 5012\nv 5012 0 5000\nf 1 2 3 4\n"

func TestAnotherLevelIsCheckedAndWalkedOff(t *testing.T) {
	level := write(t, "raft.obj", raft)
	if got := figures(t, "check", "--level", level); got["triangles"] != 2 || got["spawns"] == 0 {
		t.Errorf("check: %v", got)
	}
	got := figures(t, "lab", "--level", level, "--players=4", "--seconds=15", "--rtt=150ms")
	if fell, measured := got["fell_out"]; !measured || fell != 0 || got["corrections"] != 0 {
		t.Errorf("lab: %v", got)
	}
}

func TestCheckReportsEveryFaultAtOnce(t *testing.T) {
	level := write(t, "torn.obj", "v 0 0 0\nf 1 2 3\n")
	content := write(t, "spells.toml", "[[ability]]\nname = \"zap\"\ncooldwn = \"1s\"\ncosts = { manna = 1 }\n")
	err := host.Run(t.Context(), app(), []string{"check", "--level", level, "--content", filepath.Dir(content)}, io.Discard, io.Discard)
	for _, want := range []string{"torn.obj:2", "spells.toml:3", "spells.toml:4"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error does not name %s: %v", want, err)
		}
	}
}
