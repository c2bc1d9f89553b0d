package client_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// numbered is a tap that can be told from the others by its aim.
func numbered(n int) input { return input{Tap: true, Aim: wire.AimFromAngles(float64(n+1)/1000, 0)} }

func TestTapsShorterThanATickActOnce(t *testing.T) {
	for _, frameRate := range []int{20, 60, 240} {
		t.Run(fmt.Sprint(frameRate), func(t *testing.T) {
			labtest.EachSeed(t, func(t *testing.T, seed uint64) {
				r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: seed, FrameRate: frameRate, Link: lab.Link{RTT: 150 * ms, Loss: 0.1, Duplicate: 0.05}})
				p := r.Add(nil)
				acted := map[wire.Aim]int{}
				must(t, server.On(r.Server, func(e server.Event[testgame.Tapped]) { acted[e.Value.Aim]++ }))
				heard := labtest.Listen(t, p.Client, func(e client.Event[testgame.Tapped]) wire.Aim { return e.Value.Aim })
				r.Settle()
				for n := range 200 {
					labtest.Steer(p, numbered(n))
					r.Play(2 * ms)
					labtest.Steer(p, input{})
					r.Play(150*ms + time.Duration(p.Rand.IntN(50))*ms)
				}
				r.Play(2 * second)

				_, truth := r.Truth(p)
				if len(acted) < 198 || int(truth.Taps) != len(acted) || labtest.Predicted(p).Taps != truth.Taps || len(heard.Heard) != 200 {
					t.Errorf("%d taps acted %d times on the server; the client counts %d and heard of %d", len(acted), truth.Taps, labtest.Predicted(p).Taps, len(heard.Heard))
				}
				for aim, n := range heard.Heard {
					if n-heard.Cancelled[aim] != acted[aim] {
						t.Errorf("a tap acted %d times, was heard of %d times and cancelled %d times", acted[aim], n, heard.Cancelled[aim])
					}
				}
			})
		})
	}
}

func TestALateTapRunsOnce(t *testing.T) {
	blocked := false
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms, Drop: func(up bool, _ []byte) bool { return up && blocked }}})
	p := r.Add(nil)
	heard := labtest.Listen(t, p.Client, func(client.Event[testgame.Tapped]) int { return 0 })
	r.Settle()
	blocked = true
	labtest.Steer(p, numbered(1))
	r.Play(2 * tick)
	blocked = false
	r.Play(second)
	if _, truth := r.Truth(p); truth.Taps != 1 || r.Report().LateInputs == 0 || heard.Heard[0] != 1 || heard.Confirmed[0] != 1 {
		t.Errorf("%d taps after %d late inputs; the client: %+v", truth.Taps, r.Report().LateInputs, heard)
	}
}

func TestOneLateInputDoesNotDelayAStreamOfActions(t *testing.T) {
	blocked := false
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms, Drop: func(up bool, _ []byte) bool { return up && blocked }}})
	r.Add(func(b *lab.Bot) func() {
		return func() { testgame.Steer(b.Client, numbered(int(b.Now/ms)%3000)) }
	})
	r.Settle()
	blocked = true
	r.Play(2 * tick)
	blocked = false
	r.Play(3 * second)
	if got := r.Report(); got.LateInputs == 0 || got.Corrections > 2*got.LateInputs {
		t.Errorf("%d late inputs gave %d corrections", got.LateInputs, got.Corrections)
	}
}

func TestEachDrivenEntityCanHaveItsOwnInput(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	p := r.Add(nil)
	r.Play(second)
	_, first := r.Truth(p)
	id := foretick.Spawn(r.World(), walker{}, foretick.SpawnOptions{Owner: p.Client.Player()})
	r.Settle()
	labtest.Steer(p, input{X: 127})
	must(t, client.SetEntityInput(p.Client, id, input{Z: 127}))
	r.Play(second)
	other, _ := foretick.Get[*walker](r.World(), id)
	if first.Position.X < 5 || first.Position.Z != 0 || other.Position.Z < 5 || other.Position.X != 0 || r.Report().Corrections > 0 {
		t.Errorf("they are at %v and %v, after %d corrections", first.Position, other.Position, r.Report().Corrections)
	}
}

func TestAMissingInputIsRepeatedAndThenNeutral(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{})
	p := r.Add(func(b *lab.Bot) func() {
		return func() { testgame.Steer(b.Client, input{X: 127, Tap: true}) }
	})
	r.Settle()
	p.Freeze(5 * second)
	r.Until(second, "an input is missing", func() bool { return r.Report().LateInputs == 1 })
	_, truth := r.Truth(p)
	before := *truth
	r.Play(3 * second)
	if ticks := math.Round((truth.Position.X - before.Position.X) / 0.2); ticks != 7 || truth.Taps != before.Taps {
		t.Errorf("it ran on for %v more ticks and tapped %d times; want 7 and 0", ticks, truth.Taps-before.Taps)
	}
}

func TestPredictionIsNeverOffByOne(t *testing.T) {
	moves := []input{{X: 127}, {Z: -127}, {X: -60, Z: 60}, {}, {}}
	// The lower the frame rate and the higher the loss, the more inputs a packet holds.
	for _, c := range []struct {
		frameRate int
		loss      float64
	}{{240, 0}, {60, 0}, {15, 0}, {10, 0}, {60, 0.02}, {60, 0.1}} {
		predicted, verified := map[foretick.Tick]dmath.Vec3{}, map[foretick.Tick]dmath.Vec3{}
		replayed := 0
		kind := labtest.WithStep(func(s foretick.Step, w *walker, _ *input) {
			if s.IsServer() {
				verified[s.Tick()] = w.Position
				return
			}
			if first, ok := predicted[s.Tick()]; ok && first == w.Position {
				replayed++
			} else if !ok {
				predicted[s.Tick()] = w.Position
			}
		})
		kind.Controllers[0].Gather = func(s foretick.Step, _ *walker, in *input) {
			if *in = (input{}); s.Elapsed() > lab.WarmUpTime {
				*in = moves[s.Tick()%5]
			}
		}
		// Loss falls on every so many packets, so that it is always made good in time.
		sent := 0
		drop := func(up bool, _ []byte) bool {
			if up {
				sent++
			}
			return up && c.loss > 0 && sent%int(1/c.loss) == 0
		}
		r := labtest.Start(t, testgame.New(kind), lab.Config{Seed: 1, FrameRate: c.frameRate, Link: lab.Link{RTT: 200 * ms, Drop: drop}, Client: client.Config{ForceReplay: true}})
		r.Add(nil)
		r.Settle()
		r.Play(5 * second)
		for tick, want := range verified {
			if got, ok := predicted[tick]; tick > 90 && (!ok || got.Dist(want) > 1e-9) {
				t.Fatalf("%+v: on tick %d the prediction is %v and the server has %v", c, tick, got, want)
			}
		}
		if got := r.Report(); got.Corrections > 0 || got.Rollbacks < 45 || replayed < 200 {
			t.Errorf("%+v: %d replayed ticks agreed; %+v", c, replayed, got)
		}
	}
}

func TestTheServerSanitisesAgain(t *testing.T) {
	strict := testgame.WalkerKind()
	strict.Sanitize = func(in *input) { in.X = min(in.X, 0) }
	r := labtest.Start(t, testgame.New(strict), lab.Config{})
	cheat := r.AddWith(lab.PlayerConfig{Game: labtest.Walkers()})
	labtest.Steer(cheat, input{X: 127})
	r.Settle()
	r.Play(second)
	if _, truth := r.Truth(cheat); truth.Position.X != 0 || r.Report().Corrections == 0 {
		t.Errorf("the cheat is at %v after %d corrections", truth.Position, r.Report().Corrections)
	}
}

func TestOwningAndDrivingAreSeparate(t *testing.T) {
	kind := testgame.WalkerKind()
	kind.Controllers[0].Gather = func(s foretick.Step, _ *walker, in *input) {
		if s.IsServer() {
			in.Z = 127
		}
	}
	r := labtest.Start(t, testgame.New(kind), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	var owners []foretick.PlayerID
	a := r.Add(labtest.Drawing(func(*client.View) {}))
	b := r.AddWith(lab.PlayerConfig{Script: labtest.Drawing(func(*client.View) {}), Client: &client.Config{
		OnOwner: func(e *client.Entity, previous foretick.PlayerID) { owners = append(owners, previous, e.Owner) },
	}})
	r.Settle()
	pet := foretick.Spawn(r.World(), walker{Secret: 7}, foretick.SpawnOptions{Owner: a.Client.Player(), ServerDriven: true})
	labtest.Steer(a, input{X: 127})
	labtest.Steer(b, input{X: -127})
	r.Play(second)

	expect := func(p *lab.Player, policy foretick.Policy, secret uint32) {
		t.Helper()
		if e := p.Client.View().Find(pet); e.Policy != policy || e.State.(*walker).Secret != secret {
			t.Errorf("player %d sees %v with the secret %d; want %v and %d", p.Index, e.Policy, e.State.(*walker).Secret, policy, secret)
		}
	}
	truth, _ := foretick.Get[*walker](r.World(), pet)
	if truth.Position.X != 0 || truth.Position.Z < 5 {
		t.Errorf("the server did not drive the pet: it is at %v", truth.Position)
	}
	expect(a, foretick.Interpolated, 7)
	expect(b, foretick.Interpolated, 0)

	r.World().SetOwner(pet, b.Client.Player(), b.Client.Player())
	r.Play(second)
	if truth.Position.X > -4 {
		t.Errorf("its new owner did not drive the pet: it is at %v", truth.Position)
	}
	expect(a, foretick.Interpolated, 0)
	expect(b, foretick.Full, 7)
	if len(owners) != 2 || owners[0] != a.Client.Player() || owners[1] != b.Client.Player() {
		t.Errorf("the view told of the owners %v", owners)
	}
}

func TestAnEntityRefusesAnotherKindsInput(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(labtest.BallKind(foretick.IfDriven)), lab.Config{})
	p := r.Add(nil)
	ball := foretick.Spawn(r.World(), labtest.Ball{}, foretick.SpawnOptions{})
	r.Settle()
	err := client.SetEntityInput(p.Client, ball, input{X: 1})
	if err == nil || !strings.Contains(err.Error(), `kind "ball", whose input is foretick.NoInput and not testgame.Input`) {
		t.Errorf("got %v", err)
	}
}
