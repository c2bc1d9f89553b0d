package client_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/packgame"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/wire"
)

type (
	controller = packgame.Controller
)

var (
	goodLink = lab.Link{RTT: 100 * time.Millisecond}
	badLink  = lab.Link{RTT: 300 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.25, Duplicate: 0.02}
)

// trial is a warmed-up lab whose players explain.
type trial struct {
	*lab.Lab
	t    *testing.T
	seen []client.Explanation
}

func startTrial(t *testing.T, game *foretick.Game, link lab.Link, script lab.Script, players int) *trial {
	t.Helper()
	l, err := lab.New(game, lab.Config{Seed: 1, Link: link})
	must(t, err)
	r := &trial{Lab: l, t: t}
	l.Explain(func(_ *lab.Player, x client.Explanation) { r.seen = append(r.seen, x) })
	for range players {
		_, err := l.Join(lab.PlayerConfig{Script: script})
		must(t, err)
	}
	must(t, l.WarmUp())
	r.seen = nil
	return r
}

// expect runs for a second, and checks that all it explained since the last call had one cause.
func (r *trial) expect(cause client.Cause) []client.Explanation {
	r.t.Helper()
	must(r.t, r.Run(time.Second))
	seen := r.seen
	if r.seen = nil; len(seen) == 0 {
		r.t.Fatalf("nothing was explained, want %s", cause)
	}
	for _, x := range seen {
		if x.Cause != cause {
			r.t.Fatalf("got %v, want %s", x, cause)
		}
	}
	return seen
}

// loseInputs cuts the first player's way to the server for a moment.
func (r *trial) loseInputs() {
	cut := goodLink
	cut.Drop = func(toServer bool, _ []byte) bool { return toServer }
	must(r.t, r.Players()[0].SetLink(cut))
	must(r.t, r.Run(200*time.Millisecond))
	must(r.t, r.Players()[0].SetLink(goodLink))
}

func TestEachPlantedCauseIsNamed(t *testing.T) {
	var flawAt, shoveAt, giftAt foretick.Tick
	game := packgame.New(controller{Step: func(s foretick.Step, p *packgame.Pack, _ *input) {
		switch s.Tick() {
		case flawAt:
			p.Score = rand.Uint32()
		case giftAt:
			if s.IsServer() {
				p.Score++
			}
		case shoveAt:
			for id, other := range foretick.All[*packgame.Pack](s.World) {
				if id != s.Entity() {
					other.Score++
				}
			}
		}
	}}, true)
	r := startTrial(t, game, goodLink, packgame.TapAndWander, 2)
	w := r.Server.World()

	r.loseInputs()
	r.expect(client.CauseInput)

	pack, _ := foretick.Get[*packgame.Pack](w, 1)
	pack.Score = 7
	want := fmt.Sprintf("tick %d, pack 1: the server or another entity changed the outcome; Score predicted 0, verified 7", w.Tick()+1)
	if seen := r.expect(client.CauseWorld); len(seen) != 1 || seen[0].String() != want || !seen[0].Own {
		t.Errorf("got %v, want %s", seen, want)
	}

	for _, plant := range []struct {
		at    *foretick.Tick
		cause client.Cause
	}{{&shoveAt, client.CauseWorld}, {&flawAt, client.CauseRules}, {&giftAt, client.CauseWorld}} {
		*plant.at = w.Tick().Add(15)
		if seen := r.expect(plant.cause); len(seen) != 2 || seen[0].Tick != *plant.at {
			t.Errorf("got %v, want one for each player on tick %d", seen, *plant.at)
		}
	}
	if report := r.Report(); report.Causes[client.CauseInput]+report.Causes[client.CauseWorld]+report.Causes[client.CauseRules] != report.Corrections {
		t.Errorf("%d corrections had the causes %v", report.Corrections, report.Causes)
	}
}

func TestRulesThatRepeatThemselvesOnlyOnOneMachineAreBlamed(t *testing.T) {
	machine := func(score uint32) *foretick.Game {
		return packgame.New(controller{Step: func(_ foretick.Step, p *packgame.Pack, _ *input) { p.Score = score }}, true)
	}
	r := startTrial(t, machine(1), goodLink, nil, 0)
	_, err := r.Join(lab.PlayerConfig{Game: machine(2)})
	must(t, err)
	must(t, r.WarmUp())
	r.seen = nil
	r.expect(client.CauseRules)
}

func TestRulesThatLookAroundAreStillBlamed(t *testing.T) {
	r := startTrial(t, packgame.New(controller{Step: packgame.Hoard}, true), goodLink, packgame.TapAndWander, 1)
	r.expect(client.CauseRules)
}

func TestAHarmlessGuessIsNotBlamed(t *testing.T) {
	r := startTrial(t, packgame.New(controller{Step: func(s foretick.Step, p *packgame.Pack, _ *input) {
		if s.IsServer() {
			p.Score++
		}
	}}, true), goodLink, nil, 1)
	r.loseInputs()
	r.expect(client.CauseWorld)
	if r.Report().LateInputs == 0 {
		t.Error("no input was late")
	}
}

func relayedGame(policy foretick.Policy) *foretick.Game {
	kind := testgame.WalkerKind()
	kind.Forward, kind.Policy = true, policy
	return testgame.New(kind)
}

func TestAnotherPlayersGuessedInputIsInput(t *testing.T) {
	r := startTrial(t, relayedGame(foretick.Full), goodLink, packgame.TapAndWander, 2)
	for _, x := range r.expect(client.CauseInput) {
		if x.Own || x.Distance == 0 && x.Fields[0].Field == "Position" {
			t.Fatalf("got %+v", x)
		}
	}
}

func TestSpawnsAndRemovalsAreExplained(t *testing.T) {
	r := startTrial(t, packgame.New(controller{Step: func(s foretick.Step, _ *packgame.Pack, in *input) {
		if in.Tap {
			foretick.Spawn(s.World, packgame.Drifter{}, foretick.SpawnOptions{Owner: s.Owner(), Lifetime: 60})
		}
	}}, true), goodLink, func(b *lab.Bot) func() { return func() { testgame.Steer(b.Client, input{Tap: true}) } }, 1)
	gone := wire.Difference{Field: "(exists)", A: "true", B: "false"}
	r.loseInputs()
	withdrawn := 0
	for _, x := range r.expect(client.CauseInput) {
		if x.Kind == "crumb" && x.Fields[0] == gone {
			withdrawn++
		}
	}
	if withdrawn == 0 {
		t.Error("no spawn was withdrawn")
	}
	r.Server.World().Remove(1)
	if x := r.expect(client.CauseWorld)[0]; x.Entity != 1 || x.Fields[0] != gone {
		t.Errorf("got %v", x)
	}
}

func TestARemovalThatOnlyTheClientMadeIsNotAMissedInput(t *testing.T) {
	var fallAt foretick.Tick
	r := startTrial(t, packgame.New(controller{Step: func(s foretick.Step, _ *packgame.Pack, _ *input) {
		if s.Tick() == fallAt && !s.IsServer() {
			s.Remove(s.Entity())
		}
	}}, true), goodLink, nil, 1)
	fallAt = r.Server.World().Tick().Add(15)
	lossy := goodLink
	lossy.Drop = func(toServer bool, _ []byte) bool { return !toServer && r.Server.World().Tick() == fallAt }
	must(t, r.Players()[0].SetLink(lossy))
	if x := r.expect(client.CauseWorld)[0]; x.Fields[0] != (wire.Difference{Field: "(exists)", A: "false", B: "true"}) {
		t.Errorf("got %v", x)
	}
}

func soloGame[S wire.Coded[S]](state S, step foretick.StepFunc[S, input]) *foretick.Game {
	return &foretick.Game{
		Name:     "solo",
		Declares: []foretick.Declaration{foretick.Kind[S, input]{Name: "solo", Controllers: []foretick.Controller[S, input]{{Order: 1, Step: step}}}},
		Join: func(w *foretick.World, p foretick.Player) {
			foretick.Spawn(w, state, foretick.SpawnOptions{Owner: p.ID})
		},
	}
}

func TestSoundRulesAreNeverBlamed(t *testing.T) {
	for name, game := range map[string]*foretick.Game{
		"plain":        testgame.New(testgame.WalkerKind()),
		"full":         relayedGame(foretick.Full),
		"soft":         relayedGame(foretick.Soft),
		"busy":         packgame.Busy(),
		"hidden field": soloGame(packgame.Vault{Secret: 3}, func(_ foretick.Step, v *packgame.Vault, _ *input) { v.Paid += v.Secret }),
		"tolerance":    soloGame(packgame.Drifter{}, func(_ foretick.Step, d *packgame.Drifter, in *input) { d.X = d.X/2 + in.X.Float()/100 }),
	} {
		t.Run(name, func(t *testing.T) {
			r := startTrial(t, game, badLink, packgame.TapAndWander, 3)
			for range 5 {
				r.Players()[0].Freeze(700 * time.Millisecond)
				must(t, r.Run(2*time.Second))
				r.FreezeServer(400 * time.Millisecond)
				must(t, r.Run(2*time.Second))
			}
			for _, x := range r.seen {
				if x.Cause == client.CauseRules {
					t.Fatal(x)
				}
			}
			if len(r.seen) == 0 {
				t.Error("nothing was corrected")
			}
			t.Log(r.Report().Causes, r.Report().Corrections)
		})
	}
}

func TestExplainingChangesNothingAndIsFreeWhenOff(t *testing.T) {
	run := func(explain bool) (on, off lab.Report) {
		l, err := lab.New(packgame.Busy(), lab.Config{Seed: 1, Link: goodLink})
		must(t, err)
		p, err := l.Join(lab.PlayerConfig{Script: packgame.TapAndWander})
		must(t, err)
		must(t, l.WarmUp())
		if explain {
			l.Explain(nil)
		}
		must(t, l.Run(5*time.Second))
		on = l.Report()
		p.Client.SetExplain(nil)
		must(t, l.WarmUp())
		must(t, l.Run(5*time.Second))
		return on, l.Report()
	}
	on, off := run(true)
	plainOn, plainOff := run(false)
	if on.Causes[client.CauseWorld] == 0 || len(off.Causes) > 0 || len(plainOn.Causes) > 0 {
		t.Errorf("causes while on %v, after %v, and never on %v", on.Causes, off.Causes, plainOn.Causes)
	}
	if off.StateHash != plainOff.StateHash || on.Corrections != plainOn.Corrections {
		t.Errorf("explaining changed the game:\n%+v\n%+v", on, plainOn)
	}
	if off.DownBytesPerClientSecond != plainOff.DownBytesPerClientSecond {
		t.Errorf("switched off it takes %v bytes a second, and never on %v", off.DownBytesPerClientSecond, plainOff.DownBytesPerClientSecond)
	}
}
