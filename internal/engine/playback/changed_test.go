package playback_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/scouts"
	"github.com/foretick/foretick/server"
)

// corrected returns the game with a rule that does something else on tick 50, which is
// the 150th of each sample.
func corrected(change func(foretick.Step, *scouts.Scout)) *foretick.Game {
	kind := scouts.ScoutKind()
	kind.Controllers[0].Late = func(s foretick.Step, me *scouts.Scout, _ *scouts.Input) {
		if s.Tick() == 50 {
			change(s, me)
		}
	}
	return scouts.New(nil, kind)
}

func corrections() map[string]*foretick.Game {
	return map[string]*foretick.Game{
		"Luck was 0 and is now 1":  corrected(func(_ foretick.Step, me *scouts.Scout) { me.Luck++ }),
		"is only in the recording": corrected(func(s foretick.Step, _ *scouts.Scout) { s.Remove(s.Entity()) }),
		"in scout: dazzled":        corrected(func(foretick.Step, *scouts.Scout) { panic("dazzled") }),
	}
}

func divergence(t *testing.T, err error) *server.Divergence {
	t.Helper()
	d, ok := errors.AsType[*server.Divergence](err)
	if !ok || !errors.Is(err, server.ErrDiverged) || d.Tick != 50 || !strings.Contains(err.Error(), "tick 50:") {
		t.Fatalf("got %v, want a divergence at tick 50", err)
	}
	return d
}

func TestVersion1GoesOnFromTheNextFullState(t *testing.T) {
	for name, game := range corrections() {
		p := open(t, game, version1)
		_ = divergence(t, p.Advance(p.Last()))
		must(t, p.Advance(199))
		if p.Exact() {
			t.Errorf("%s: tick 199 is said to be as it was recorded", name)
		}
		must(t, p.Advance(200))
		exact := p.Exact()
		must(t, p.Advance(p.Last()))
		if !exact || p.StateHash() != version1Hash {
			t.Errorf("%s: it ends with %s (exact at the full state: %t)", name, p.StateHash(), exact)
		}
		_ = divergence(t, p.Seek(100))
		must(t, p.Seek(250))
	}
}

func TestRecordedStatesStandInForACorrectedRule(t *testing.T) {
	for name, game := range corrections() {
		checked := 0
		game.Update = func(*foretick.World) { checked++ }
		p, unchanged := open(t, game, version2), open(t, newGame(), version2)
		if d := divergence(t, p.Advance(p.Last())); !strings.Contains(d.Error(), name) {
			t.Errorf("got %v, want %s", d, name)
		}
		for tick := foretick.Tick(50); !tick.After(p.Last()); tick++ {
			must(t, errors.Join(p.Advance(tick), unchanged.Advance(tick)))
			if !p.Exact() || p.StateHash() != unchanged.StateHash() || !sameWorld(p.Server.World(), unchanged.Server.World()) {
				t.Fatalf("%s: tick %d is not as it was recorded", name, tick)
			}
		}
		if checked != 300 {
			t.Errorf("%s: the rules ran on %d ticks, want 150 up to the change and 150 after the full state", name, checked)
		}
	}
}

func sameWorld(a, b *foretick.World) bool {
	numbers := func(w *foretick.World) (all []float64) {
		for id, me := range foretick.All[*scouts.Scout](w) {
			all = me.Codec().Flatten(append(all, float64(id), float64(w.OwnerOf(id))), me)
		}
		for id, flare := range foretick.All[*scouts.Flare](w) {
			all = append(all, float64(id), flare.Height)
		}
		for p := range w.Players() {
			all = append(all, float64(p.ID))
		}
		return all
	}
	return slices.Equal(numbers(a), numbers(b))
}

func TestTheSecondCheckCoversLifetimes(t *testing.T) {
	withLifetime := func(lifetime foretick.Ticks) *foretick.Game {
		game := newGame()
		game.Update = func(w *foretick.World) {
			if w.Tick() == 50 {
				foretick.Spawn(w, scouts.Flare{}, foretick.SpawnOptions{Lifetime: lifetime})
			}
		}
		return game
	}
	file := recordIdle(t, withLifetime(1000), 2*time.Second)
	for lifetime, want := range map[foretick.Ticks]string{0: "(mortal) was true", 1001: "(expiry) was 1050"} {
		p := open(t, withLifetime(lifetime), file)
		if d := divergence(t, p.Advance(p.Last())); !strings.Contains(d.Error(), want) {
			t.Errorf("got %v, want %s", d, want)
		}
	}
}

// Ranger is a scout after much has been changed.
//
//foretick:gen
type Ranger struct {
	Stamina  uint8      `foretick:"min=1"`
	Spotted  []Sighted  `foretick:"cap=1"`
	Position dmath.Vec3 `foretick:"step=0.01"`
}

// Sighted is a spotting with its distance in whole metres.
type Sighted struct {
	ID       foretick.EntityID
	Distance int8
}

func (s Sighted) Key() foretick.EntityID { return s.ID }

// Orders is an input that has lost one field and gained another.
//
//foretick:gen
type Orders struct {
	Jump bool
	Look bool `foretick:"once"`
}

// rewritten has other fields and rules, and neither flares nor the message.
func rewritten() *foretick.Game {
	return &foretick.Game{Name: "sample", Declares: []foretick.Declaration{
		foretick.Kind[Orders, foretick.NoInput]{Name: "new"},
		foretick.Kind[Ranger, Orders]{Name: "scout", Pose: func(r *Ranger, _ foretick.Time) foretick.Pose { return foretick.Pose{Position: r.Position} }},
		foretick.Event[scouts.Looked]{Name: "looked"},
	}}
}

func TestARewrittenGameInspectsARecordingAsItWas(t *testing.T) {
	p, unchanged := open(t, rewritten(), version2), open(t, newGame(), version2)
	for _, want := range []string{`kind "scout", field Luck is only in the recording`, `kind "new" is not in the recording`} {
		if !slices.Contains(p.Changes(), want) {
			t.Errorf("the changes %q lack %q", p.Changes(), want)
		}
	}
	flares := 0
	for _, tick := range []foretick.Tick{p.Last(), p.First(), 199, 200, 201, 77} {
		must(t, errors.Join(p.Seek(tick), unchanged.Seek(tick)))
		got, errGot := p.Entities()
		want, errWant := unchanged.Entities()
		must(t, errors.Join(errGot, errWant))
		if !slices.EqualFunc(got, want, func(a, b server.RecordedEntity) bool { return a == b || a.Driver == 0 && a.State == b.State }) {
			t.Errorf("tick %d has\n%v, want\n%v", tick, got, want)
		}
		for _, e := range got {
			flares += strings.Count(e.State, "Height")
		}
	}
	if flares == 0 {
		t.Error("it showed no entity of the kind that is gone")
	}
}

func TestARewrittenGameWatchesARecording(t *testing.T) {
	p, unchanged := open(t, rewritten(), version2), open(t, newGame(), version2)
	c, err := client.New(rewritten(), client.Config{})
	must(t, err)
	var looks, want int
	must(t, client.On(c, func(client.Event[scouts.Looked]) { looks++ }))
	must(t, server.On(unchanged.Server, func(server.Event[scouts.Looked]) { want++ }))
	must(t, unchanged.Advance(unchanged.Last()))

	p.Paused = true
	h := &theatre{t: t, playback: p, client: c}
	must(t, p.Advance(p.First().Add(-1)))
	h.connect()
	must(t, h.run(time.Second))
	p.Paused = false
	must(t, h.run(17*time.Second))
	if looks != want || want == 0 || c.Stats().Verified != p.Last() {
		t.Errorf("the spectator saw %d of %d looks up to tick %d", looks, want, c.Stats().Verified)
	}
	for id, scout := range foretick.All[*scouts.Scout](unchanged.Server.World()) {
		r, ok := foretick.Get[*Ranger](c.World(), id)
		if !ok || r.Position.Dist(scout.Position) > 0.01 || r.Stamina != 1 || len(r.Spotted) != min(len(scout.Spotted), 1) {
			t.Errorf("scout %d was %v, and the spectator has %v", id, scout, r)
		}
	}
}

func TestRefusalsNameWhatDiffers(t *testing.T) {
	newer := bytes.Clone(version2)
	newer[len("foretick recording\n")]++
	for want, c := range map[string]struct {
		game *foretick.Game
		file []byte
	}{
		`kind "scout", field Luck is only in the recording`: {rewritten(), version1},
		`message "warp" is only in the recording`:           {rewritten(), version1},
		"name was sample and is now other":                  {&foretick.Game{Name: "other", Declares: newGame().Declares}, version2},
		"version 3":                                         {newGame(), newer},
		"not a Foretick recording":                          {newGame(), []byte("<html>")},
		"before its first tick":                             {newGame(), version2[:40]},
	} {
		if _, err := server.NewPlayback(c.game, bytes.NewReader(c.file), server.Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARecordingPlaysOnItsOwnAssetsAmongNewDeclarations(t *testing.T) {
	for hash, file := range samples() {
		game := scouts.New([]byte("much faster"), scouts.ScoutKind())
		game.Declares = slices.Concat([]foretick.Declaration{
			foretick.Message[Orders]{Name: "orders"},
			foretick.Event[Orders]{Name: "orders"},
			foretick.Asset[string]{Name: "motto", Data: []byte("onward"), Decode: func(b []byte) (string, error) { return string(b), nil }},
		}, game.Declares, []foretick.Declaration{foretick.Kind[Ranger, Orders]{Name: "ranger"}})
		p := open(t, game, file)
		must(t, p.Advance(p.Last()))
		if motto := foretick.Loaded[string](p.Server.World()); p.StateHash() != hash || motto != "onward" {
			t.Errorf("it ends with %s and %q, want %s", p.StateHash(), motto, hash)
		}
	}
}
