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
	"time"

	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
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

func TestAPublicServerSendsVerdictsOnlyWhenAsked(t *testing.T) {
	for name, c := range map[string]struct {
		flags   files
		options host.Options
		want    bool
	}{
		"on loopback":    {files{}, host.Options{}, true},
		"in public":      {files{}, host.Options{Public: true}, false},
		"with the flag":  {files{Verdicts: true}, host.Options{Public: true}, true},
		"for a workload": {files{}, host.Options{Public: true, Script: "walk"}, true},
	} {
		must := func(err error) {
			if err != nil {
				t.Fatal(name, err)
			}
		}
		game, err := c.flags.game(c.options)
		must(err)
		l, err := lab.New(game, lab.Config{})
		must(err)
		sent := false
		must(server.On(l.Server, func(server.Event[kit.Verdict]) { sent = true }))
		p, err := l.Join(lab.PlayerConfig{})
		must(err)
		must(l.Run(time.Second))
		must(client.SetInput(p.Client, kit.Input{Ability: kit.ContentOf(l.Server.World()).Abilities.Index("ray")}))
		if must(l.Run(time.Second / 2)); sent != c.want {
			t.Errorf("%s: a verdict was sent: %v", name, sent)
		}
	}
}
