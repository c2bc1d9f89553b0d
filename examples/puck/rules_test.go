//go:build !js

package main

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// match starts a game at 150 ms with a player for each script, which may be nil.
func match(t *testing.T, config lab.Config, scripts ...lab.Script) *lab.Lab {
	t.Helper()
	config.Link.RTT = 150 * time.Millisecond
	l, err := lab.New(newGame(), config)
	check(t, err)
	for _, script := range scripts {
		_, err := l.Join(lab.PlayerConfig{Script: script})
		check(t, err)
	}
	check(t, l.WarmUp())
	return l
}

func puckIn(w *foretick.World) (foretick.EntityID, *Puck) {
	for id, puck := range foretick.All[*Puck](w) {
		return id, puck
	}
	return 0, nil
}

func TestAGameAgainstTheBotIsPredictedExactly(t *testing.T) {
	l := match(t, lab.Config{Seed: 1}, chase)
	check(t, l.Run(time.Minute))
	if r := l.Report(); r.Rollbacks != 0 || r.LateInputs != 0 || r.WrongStates != 0 {
		t.Errorf("%d rollbacks, %d late inputs and %d wrong states", r.Rollbacks, r.LateInputs, r.WrongStates)
	}
}

func TestEachGoalIsHeardOnceOnABadLink(t *testing.T) {
	link := lab.Link{Jitter: 20 * time.Millisecond, Loss: 0.1}
	l := match(t, lab.Config{Seed: 2, Link: link, Client: client.Config{ForceReplay: true}}, chase, chase, nil)
	var scored []foretick.Tick
	check(t, server.On(l.Server, func(e server.Event[Goal]) { scored = append(scored, e.Tick) }))
	heard := make([][]foretick.Tick, len(l.Players()))
	for i, p := range l.Players() {
		check(t, client.On(p.Client, func(e client.Event[Goal]) { heard[i] = append(heard[i], e.Tick) }))
	}
	check(t, l.RunUntil(5*time.Minute, func() bool { return len(scored) == 3 }))
	check(t, l.Run(time.Second))
	for i := range heard {
		if !slices.Equal(heard[i], scored) {
			t.Errorf("player %d heard goals at %v, and they were scored at %v", i, heard[i], scored)
		}
	}
}

func TestThePuckStaysOnTheTableAndBothSidesScore(t *testing.T) {
	l := match(t, lab.Config{Seed: 3}, chase)
	goals, wins := map[int8]int{}, 0
	check(t, server.On(l.Server, func(e server.Event[Goal]) {
		if goals[e.Value.Scorer]++; e.Value.Wins {
			wins++
		}
	}))
	l.OnTick(func() {
		_, p := puckIn(l.Server.World())
		if math.Abs(p.Position.Y) > halfWidth || p.inGoal() && math.Abs(p.Position.Y) > halfGoal {
			t.Fatalf("the puck is at %v", p.Position)
		}
	})
	check(t, l.RunUntil(10*time.Minute, func() bool { return wins > 0 && goals[-1] > 0 && goals[1] > 0 }))
	t.Logf("goals by side after %v: %v", l.Now(), goals)
}

func TestPaddlesPassBetweenBotsPlayersAndWatchers(t *testing.T) {
	l := match(t, lab.Config{Seed: 4}, nil, nil, nil)
	w := l.Server.World()
	seated := func(p *lab.Player) bool { return paddleOf(w, p.Client.Player()) != 0 }
	watcher := slices.IndexFunc(l.Players(), func(p *lab.Player) bool { return !seated(p) })
	if watcher < 0 || paddleOf(w, 0) != 0 {
		t.Fatal("three players should leave one watching, and no bot")
	}
	l.Players()[(watcher+1)%3].Client.Close()
	check(t, l.RunUntil(time.Second, func() bool { return seated(l.Players()[watcher]) }))
	l.Players()[watcher].Client.Close()
	check(t, l.RunUntil(time.Second, func() bool { return paddleOf(w, 0) != 0 }))
}

func TestThePolicyDecidesHowSoonAHitShows(t *testing.T) {
	const ms = time.Millisecond
	for policy, want := range map[foretick.Policy]struct{ least, most time.Duration }{
		foretick.Full:         {0, 100 * ms},
		foretick.Soft:         {0, 100 * ms},
		foretick.Relay:        {150 * ms, 400 * ms},
		foretick.Interpolated: {150 * ms, 400 * ms},
	} {
		l := match(t, lab.Config{Seed: 5}, nil)
		c := l.Players()[0].Client
		id, puck := puckIn(c.World())
		served := puck.Position
		check(t, c.SetPolicy(id, policy))
		check(t, client.SetInput(c, Input{Target: served.Sub(dmath.Vec2{X: 0.2}), Held: true}))
		check(t, l.Run(time.Second))

		start := l.Now()
		check(t, client.SetInput(c, Input{Target: served, Held: true}))
		check(t, l.RunUntil(time.Second, func() bool { return c.View().Find(id).State.(*Puck).Position.Dist(served) > 0.02 }))
		if took := l.Now() - start; took < want.least || took > want.most {
			t.Errorf("under %v the puck moved after %v, want %v to %v", policy, took, want.least, want.most)
		}
	}
}
