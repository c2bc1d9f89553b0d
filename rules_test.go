package foretick_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestPhasesRunInOrder(t *testing.T) {
	var calls []string
	note := func(phase string) foretick.StepFunc[labtest.Ball, foretick.NoInput] {
		return func(_ foretick.Step, b *labtest.Ball, _ *foretick.NoInput) {
			calls = append(calls, fmt.Sprint(phase, b.Serial))
		}
	}
	low := foretick.Kind[labtest.Ball, foretick.NoInput]{Name: "low", Controllers: []labtest.BallController{
		{Order: 90, Step: note("second")},
		{Order: 50, Step: note("first"), Gather: note("gather"), Late: note("late"), Post: note("post")},
	}}
	high := foretick.Kind[labtest.Ball, foretick.NoInput]{Name: "high", Priority: 1, Controllers: []labtest.BallController{{Step: note("high")}}}
	game := labtest.Walkers(low, high)
	game.Update = func(*foretick.World) { calls = append(calls, "update") }
	game.Physics = func(*foretick.World) { calls = append(calls, "physics") }
	r := labtest.Start(t, game, lab.Config{})
	foretick.Spawn(r.World(), labtest.Ball{Serial: 1}, foretick.SpawnOptions{})
	foretick.Spawn(r.World(), labtest.Ball{Serial: 2}, foretick.SpawnOptions{})
	foretick.Spawn(r.World(), labtest.Ball{Serial: 3}, foretick.SpawnOptions{Kind: "high"})
	r.Play(tick)
	const want = "update gather1 gather2 high3 first1 second1 first2 second2 late1 late2 physics post1 post2"
	if got := strings.Join(calls, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestRosterTimeAndChanceRollBack(t *testing.T) {
	type reading struct {
		players string
		elapsed time.Duration
		chance  uint32
	}
	onServer, onClient := map[foretick.Tick]reading{}, map[foretick.Tick]reading{}
	kind := labtest.WithStep(func(s foretick.Step, _ *walker, _ *input) {
		got := reading{elapsed: s.Elapsed(), chance: s.Rand().Uint32()}
		for p := range s.Players() {
			got.players += p.Name + ","
		}
		switch {
		case s.Owner() != 1:
		case s.IsServer():
			onServer[s.Tick()] = got
		default:
			onClient[s.Tick()] = got
		}
	})
	r := labtest.Start(t, testgame.New(kind), lab.Config{Link: lab.Link{RTT: 200 * ms}, Server: server.Config{StartTick: 5000}})
	r.AddWith(lab.PlayerConfig{Client: &client.Config{Name: "Ada\x00\n", ForceReplay: true}})
	r.Settle()
	visitor := r.Add(nil)
	r.Play(2 * second)
	visitor.Client.Close()
	r.Play(2 * second)

	// Only the tick of a join or a leave can be wrong, since it is never run again.
	wrong, rosters := 0, map[string]bool{}
	for tick := foretick.Tick(5090); tick < 5200; tick++ {
		got, want := onClient[tick], onServer[tick]
		if rosters[got.players] = true; got.players != want.players {
			wrong++
		}
		if got.chance != want.chance || got.elapsed != time.Duration(tick-5000)*second/30 {
			t.Fatalf("on tick %d the client read %+v and the server %+v", tick, got, want)
		}
	}
	if wrong > 2 || !rosters["Ada,"] || !rosters["Ada,Player 2,"] {
		t.Errorf("%d ticks had the wrong roster, of %v", wrong, rosters)
	}
}

func TestAPanicNamesItsEntityControllerAndTick(t *testing.T) {
	for _, onServer := range []bool{true, false} {
		cause := errors.New("boom")
		r := labtest.Start(t, testgame.New(labtest.WithStep(func(s foretick.Step, _ *walker, _ *input) {
			if s.Tick() == 100 && s.IsServer() == onServer {
				panic(cause)
			}
		})), lab.Config{Link: lab.Link{RTT: 100 * ms}})
		r.Add(nil)
		err := r.Run(5 * second)
		var fault *foretick.Fault
		if !errors.As(err, &fault) || !errors.Is(err, cause) || !strings.Contains(err.Error(), "tick 100, walker 1, in extra: boom") || !strings.Contains(fault.Stack, "rules_test.go") {
			t.Errorf("on the server %v: got %v", onServer, err)
		}
	}
}

func TestMisuseInAStepSaysWhatToChange(t *testing.T) {
	for want, misuse := range map[string]func(foretick.Step){
		"add foretick.Event[labtest.Impact]": func(s foretick.Step) { foretick.Emit(s.World, 0, labtest.Impact{}) },
		"add foretick.Message[labtest.Note]": func(s foretick.Step) { foretick.Send(s.World, 0, labtest.Note{}) },
		"no kind has the state labtest.Ball": func(s foretick.Step) { foretick.Spawn(s.World, labtest.Ball{}, foretick.SpawnOptions{}) },
		"ask for a pointer":                  func(s foretick.Step) { foretick.Get[walker](s.World, s.Entity()) },
		"add foretick.Asset[string]":         func(s foretick.Step) { foretick.Loaded[string](s.World) },
	} {
		r := labtest.Start(t, testgame.New(labtest.WithStep(func(s foretick.Step, _ *walker, _ *input) { misuse(s) })), lab.Config{})
		r.Add(nil)
		if err := r.Run(second); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMistakesInSettingUpAreAllReported(t *testing.T) {
	unforwarded := labtest.BallKind(foretick.Full)
	unforwarded.Forward = false
	clash := foretick.Kind[labtest.Ball, foretick.NoInput]{Name: "clash", Range: 5, Controllers: []labtest.BallController{{Name: "a", Order: 1}, {Name: "b", Order: 1}}}
	game := labtest.Walkers(testgame.WalkerKind(), unforwarded, clash, foretick.Event[labtest.Impact]{})
	game.TickRate = 500
	_, err := lab.New(game, lab.Config{})
	for _, want := range []string{`kind "walker" is declared twice: rename`, "set Forward", "both have order 1", "set Pose", "event has no name", "tick rate 500"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in: %v", want, err)
		}
	}

	_, err = lab.New(labtest.Walkers(), lab.Config{Server: server.Config{History: second, MaxRewind: second / 2}})
	if err == nil || !strings.Contains(err.Error(), "shorter than History") {
		t.Errorf("a cap shorter than the history gave %v", err)
	}
	r := labtest.Start(t, labtest.Walkers(), lab.Config{})
	if err := r.World().SetPolicy(foretick.Spawn(r.World(), walker{}, foretick.SpawnOptions{}), foretick.Relay); err == nil || !strings.Contains(err.Error(), "set Forward") {
		t.Errorf("a policy that needs forwarding gave %v", err)
	}
}

func TestAKindThatWouldLookFrozenDrawsAWarning(t *testing.T) {
	hidden := foretick.Kind[labtest.Hidden, foretick.NoInput]{Name: "ghost", Controllers: []foretick.Controller[labtest.Hidden, foretick.NoInput]{{}}}
	rules, err := labtest.Walkers(hidden, labtest.BallKind(foretick.IfDriven)).Check()
	must(t, err)
	if got := rules.Warnings(); len(got) != 1 || !slices.ContainsFunc(got, func(s string) bool { return strings.Contains(s, `"ghost" moves but shows observers no position`) }) {
		t.Errorf("got %q", got)
	}
}

func TestAReplayDeeperThanTheHistoryResyncs(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	p := r.Add(nil)
	r.Settle()
	must(t, p.SetLink(lab.Link{Loss: 1}))
	_, truth := r.Truth(p)
	truth.Position.X = 40
	r.Play(5 * second)
	before := p.Client.Stats()
	must(t, p.SetLink(lab.Link{RTT: 100 * ms}))
	r.Play(second)
	if after := p.Client.Stats(); after.Resyncs != 1 || labtest.Predicted(p).Position.X != 40 || after.ReplayedTicks-before.ReplayedTicks > 10 || after.Lead > 8 {
		t.Errorf("at %v: %+v", labtest.Predicted(p).Position, after)
	}
}
