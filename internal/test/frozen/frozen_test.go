package frozen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/test/frozen/testdata/orbit"
	"github.com/foretick/foretick/internal/test/frozen/testdata/quest"
	"github.com/foretick/foretick/kit"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

// The state hashes that the first release printed for its recordings.
const (
	questHash = "65c65a8abd3a3049"
	orbitHash = "b56b0842c0a8168f"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "release-1", name))
	must(t, err)
	return data
}

// fromSources compiles quest's TOML and OBJ files with today's library.
func fromSources(t testing.TB) kit.Config {
	t.Helper()
	config, err := quest.Load()
	must(t, err)
	return config
}

// precompiled opens the content and the level that the release compiled.
func precompiled(t testing.TB) kit.Config {
	t.Helper()
	c, err := content.Decode(sample(t, "quest.content"))
	must(t, err)
	l, err := level.Decode(sample(t, "quest.level"))
	must(t, err)
	return kit.Config{Content: c, Level: l, Verdicts: true}
}

func newQuest(t testing.TB, config kit.Config) *foretick.Game {
	t.Helper()
	game, err := quest.New(config)
	must(t, err)
	return game
}

func TestEachRecordingHasTheHashThatTheReleaseGave(t *testing.T) {
	for name, c := range map[string]struct {
		game       *foretick.Game
		file, hash string
	}{
		"quest":             {newQuest(t, fromSources(t)), "quest.rec", questHash},
		"quest precompiled": {newQuest(t, precompiled(t)), "quest.rec", questHash},
		"orbit":             {orbit.New(), "orbit.rec", orbitHash},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := server.NewPlayback(c.game, bytes.NewReader(sample(t, c.file)), server.Config{})
			must(t, err)
			must(t, p.Advance(p.Last()))
			played := p.StateHash()
			must(t, p.Seek(p.First().Add(310)))
			must(t, p.Advance(p.Last()))
			if p.Last() != 750 || p.CutShort() || played != c.hash || p.StateHash() != c.hash {
				t.Errorf("tick %d has hash %s, and %s after a seek (cut short: %t); want tick 750 with %s",
					p.Last(), played, p.StateHash(), p.CutShort(), c.hash)
			}
		})
	}
}

// A playback leaves out the fields that its file lacks. A lab has only their tags to go by.
func TestFieldsThatTheKitHasGainedLeaveALabsHashAlone(t *testing.T) {
	p, err := server.NewPlayback(newQuest(t, fromSources(t)), bytes.NewReader(sample(t, "quest.rec")), server.Config{})
	must(t, err)
	var hasher sim.Hasher
	var hash uint64
	for tick := p.First(); !tick.After(p.Last()); tick++ {
		must(t, p.Advance(tick))
		if hash = hasher.Fold(hash, (*sim.World)(p.Server.World())); fmt.Sprintf("%016x", hash) != p.StateHash() {
			t.Fatalf("on tick %d a field is not tagged added, or is not zero in a game that does not use it; see %q", tick, p.Changes())
		}
	}
}

func TestCompiledFilesMeanWhatTheirSourcesDo(t *testing.T) {
	then, now := precompiled(t), fromSources(t)
	if !bytes.Equal(then.Content.Encode(), now.Content.Encode()) {
		t.Error("the content differs: a key that is left out must mean what the release did")
	}
	if !bytes.Equal(then.Level.Encode(), now.Level.Encode()) {
		t.Error("the level differs: a key that is left out must mean what the release did")
	}
}

func TestExportedCharactersAreImportedWhole(t *testing.T) {
	for _, name := range []string{"player-1", "player-3", "player-4"} {
		got, err := quest.Describe(fromSources(t), sample(t, name+".character"))
		must(t, err)
		if diff := cmp.Diff(string(sample(t, name+".txt")), got); diff != "" {
			t.Errorf("%s (-release +now):\n%s", name, diff)
		}
	}
}

func TestReleasedProgramsPlayRecordAndReplay(t *testing.T) {
	for _, app := range []host.App{quest.App(), orbit.App()} {
		run := func(args string, file string) (report lab.Report) {
			var out bytes.Buffer
			must(t, host.Run(t.Context(), app, append(strings.Fields(args), file), &out, io.Discard))
			must(t, json.Unmarshal(out.Bytes(), &report))
			return report
		}
		file := filepath.Join(t.TempDir(), "new.rec")
		live := run("lab --players 3 --seconds 2 --frame-rate 30 --rtt 80ms --loss 0.05 --json --record", file)
		if live.ClientTicks == 0 || live.WrongStates > 0 || live.Disconnects > 0 {
			t.Errorf("%s: %+v", app.Name, live)
		}
		if again := run("replay --json", file); again.StateHash != live.StateHash {
			t.Errorf("%s: the lab's hash is %s, and its replay's %s", app.Name, live.StateHash, again.StateHash)
		}
	}
}
