package bridge_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/bridge"
	"github.com/foretick/foretick/internal/bridge/fixture"
	"github.com/foretick/foretick/internal/engine/journey"
	"github.com/foretick/foretick/server"
)

// The tags of sections, and the numbers before the first.
const (
	ended, roster, event, message, explanation, entity = 0, 1, 2, 3, 4, 5
	owner, rollback                                    = 11, 12
	header                                             = 4 + 23
)

// rig is a bridge on a perfect link to a server.
type rig struct {
	*bridge.Bridge
	t      testing.TB
	server *server.Server
	now    time.Duration
	// sections holds the blocks reported so far, by tag.
	sections map[float64][][]float64
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

type downlink struct{ *rig }

func (d downlink) Send(datagram []byte) { d.Receive(1, d.now, datagram) }
func (d downlink) Close()               {}

func play(t testing.TB, extras bridge.Extras) *rig {
	r := &rig{Bridge: bridge.New(fixture.New(), extras), t: t, sections: map[float64][][]float64{}}
	_, err := r.Start("Al", "", "")
	r.check(err)
	r.server, err = server.New(fixture.New(), server.Config{}, 0)
	r.check(err)
	conn := r.server.Accept(0, downlink{r})
	r.Join(journey.Config{}, nil, func(_ int, datagram []byte) { conn.Receive(r.now, datagram) })
	r.frame()
	r.check(r.Opened(1, "", false))
	r.run(time.Second)
	return r
}

func (r *rig) frame() []float64 {
	r.now += time.Second / 60
	r.check(r.server.Update(r.now))
	return r.Update(r.now, true)
}

func (r *rig) run(d time.Duration) {
	for end := r.now + d; r.now < end; {
		for rest := r.frame()[header:]; len(rest) > 0; {
			tag, next := rest[0], 2+int(rest[1])
			r.sections[tag] = append(r.sections[tag], slices.Clone(rest[2:next]))
			rest = rest[next:]
		}
	}
}

func (r *rig) x() float64 {
	for _, runner := range foretick.All[*fixture.Runner](r.server.World()) {
		return runner.X
	}
	return 0
}

func TestNewsIsReportedOnce(t *testing.T) {
	r := play(t, bridge.Extras{})
	r.check(r.SetInput(0, 0, []float64{0, 1, 0}))
	r.check(r.Send(0, []float64{2, 'h', 'i'}))
	r.run(time.Second)
	if got := r.sections[roster]; !slices.Equal(got[len(got)-1], []float64{1, 1, 0, 2, 'A', 'l'}) || len(got) > 2 {
		t.Errorf("rosters: %v", got)
	}
	if got := r.sections[event]; len(got) != 2 || got[0][1] != 1 || got[1][1] != 2 {
		t.Errorf("want an event predicted and then confirmed, got %v", got)
	}
	if got := r.sections[message]; len(got) != 1 || !slices.Equal(got[0], []float64{0, 2, 'h', 'i'}) {
		t.Errorf("messages: %v", got)
	}
	if len(r.sections[entity]) == 0 || len(r.sections[ended])+len(r.sections[explanation]) != 0 {
		t.Error("want entities, and neither an ending nor an explanation")
	}
}

func TestTheGamesOwnListenerOutlastsThePages(t *testing.T) {
	heard := 0
	listen := func(c *client.Config) { c.Explain = func(client.Explanation) { heard++ } }
	r := play(t, bridge.Extras{Configure: []func(*client.Config){listen}})
	for i, on := range []bool{true, false} {
		r.SetExplaining(on)
		r.check(r.Send(0, []float64{1, float64('a' + i)}))
		r.run(time.Second)
		if got := len(r.sections[explanation]); got != 1 || heard != i+1 {
			t.Errorf("after %d corrections the page has %d and the game %d", i+1, got, heard)
		}
	}
}

func TestThePageAndTheGameBothHearOfRollbacksAndOwners(t *testing.T) {
	heard := 0
	listen := func(c *client.Config) {
		c.AfterRollback = func(foretick.Tick) { heard++ }
		c.OnOwner = func(*client.Entity, foretick.PlayerID) { heard++ }
	}
	r := play(t, bridge.Extras{Configure: []func(*client.Config){listen}})
	clear(r.sections)
	heard = 0
	r.check(r.Send(0, []float64{1, 'a'}))
	r.run(time.Second)
	if got := r.sections[rollback]; len(got) != 1 || got[0][0] < 30 || got[0][1] < 1 || heard != 1 {
		t.Errorf("the page heard of the rollbacks %v, and the game of %d", got, heard)
	}

	id := r.Client().View().Entities[0].ID
	r.server.World().SetOwner(id, 0, 0)
	r.run(time.Second)
	if got := r.sections[owner]; len(got) != 1 || !slices.Equal(got[0], []float64{float64(id), 0, 1}) || heard != 1+len(r.sections[rollback]) {
		t.Errorf("the page heard of the owners %v, and the game of %d things", got, heard)
	}
}

func TestRestStopsAHeldInput(t *testing.T) {
	r := play(t, bridge.Extras{})
	r.check(r.SetInput(0, 0, []float64{1, 0, 0}))
	r.run(time.Second)
	r.Rest()
	r.run(time.Second)
	stopped := r.x()
	if r.run(time.Second); stopped < 0.9 || r.x() != stopped {
		t.Errorf("it went to %v and then to %v", stopped, r.x())
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	r := play(t, bridge.Extras{})
	r.run(10 * time.Second)
	input := []float64{1, 0, 0}
	if n := testing.AllocsPerRun(200, func() { r.check(r.SetInput(0, 0, input)); r.frame() }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	r := play(t, bridge.Extras{})
	refuse := func(*client.Client) error { return errors.New("no level") }
	_, setup := bridge.New(fixture.New(), bridge.Extras{Setup: []func(*client.Client) error{refuse}}).Start("", "", "")
	_, call := r.Call("fog", bridge.Nothing, bridge.Text, nil)
	for want, err := range map[string]error{
		"no level":            setup,
		`no function "fog"`:   call,
		"no kind 3":           r.SetInput(3, 0, nil),
		"no message -1":       r.Send(-1, nil),
		"not a fixture.Input": r.SetInput(0, 0, []float64{1}),
		"too many numbers":    r.Send(0, []float64{0, 0}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFuncGetsAndReturnsItsDataUnchanged(t *testing.T) {
	b := bridge.New(nil, bridge.Extras{Funcs: []bridge.Func{
		bridge.NewFunc("numbers", func(_ *client.Client, in []float64) ([]float64, error) { return in, nil }),
		bridge.NewFunc("bytes", func(_ *client.Client, in []byte) ([]byte, error) { return in, nil }),
		bridge.NewFunc("text", func(_ *client.Client, in string) (string, error) { return in, nil }),
	}})
	rapid.Check(t, func(t *rapid.T) {
		form := rapid.SampledFrom([]bridge.Form{bridge.Numbers, bridge.Binary, bridge.Text}).Draw(t, "form")
		sent := bridge.Bytes(rapid.SliceOf(rapid.Float64()).Draw(t, "data"))
		if got, err := b.Call(string(form), form, form, sent); err != nil || !slices.Equal(got, sent) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func FuzzValuesFromThePage(f *testing.F) {
	f.Add(bridge.Bytes([]float64{1, 0, 1}))
	f.Add(bridge.Bytes([]float64{1e300, -1, 0.5}))
	f.Fuzz(func(t *testing.T, data []byte) {
		flat := make([]float64, len(data)/8)
		copy(bridge.Bytes(flat), data)
		r := play(t, bridge.Extras{})
		_, _ = r.SetInput(0, 0, flat), r.Send(0, flat) // either may refuse
		if r.run(time.Second / 4); len(r.sections[ended]) > 0 {
			t.Errorf("%v ended the connection", flat)
		}
	})
}
