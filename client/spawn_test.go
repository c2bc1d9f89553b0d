package client_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func never(uint32) bool { return false }

// sightings records each ball that comes into a client's view.
type sightings struct {
	appeared map[uint32][]foretick.EntityID
	showing  int
}

func (s *sightings) config(force bool) *client.Config {
	s.appeared = map[uint32][]foretick.EntityID{}
	return &client.Config{
		ForceReplay: force,
		OnAppear: func(e *client.Entity) {
			if b, ok := e.State.(*labtest.Ball); ok {
				s.appeared[b.Serial] = append(s.appeared[b.Serial], e.ID)
				s.showing++
			}
		},
		OnVanish: func(e *client.Entity) {
			if e.Kind == "ball" {
				s.showing--
			}
		},
	}
}

func TestAShotKeepsItsIdentityAndPathThroughReplays(t *testing.T) {
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		play := func(force bool) (path []float64) {
			r := labtest.Start(t, labtest.Shooting(func(uint32) foretick.Ticks { return 20 }, never), lab.Config{Seed: seed, Link: lab.Link{RTT: 200 * ms}})
			var seen sightings
			p := r.AddWith(lab.PlayerConfig{Client: seen.config(force), Script: labtest.Drawing(func(v *client.View) {
				for _, e := range v.Entities {
					path = append(path, e.Pose.Position.X)
				}
			})})
			made := map[uint32][]foretick.EntityID{}
			must(t, server.On(r.Server, func(e server.Event[labtest.Impact]) { made[e.Value.Serial] = append(made[e.Value.Serial], e.Entity) }))
			r.Settle()
			for range 40 {
				labtest.Steer(p, input{Tap: true, X: 50})
				r.Play(100 * ms)
			}
			r.Play(2 * second)
			if got := r.Report(); len(made) != 40 || !maps.EqualFunc(seen.appeared, made, slices.Equal) || got.Corrections > 0 || (got.Rollbacks > 0) != force {
				t.Errorf("the server made %v\nthe client saw %v\n%+v", made, seen.appeared, got)
			}
			return path
		}
		near := func(a, b float64) bool { return a-b < 1e-9 && b-a < 1e-9 }
		if !slices.EqualFunc(play(true), play(false), near) {
			t.Error("replays changed what was drawn")
		}
	})
}

func TestShortLivesImpactOnceAndRefusedShotsAreWithdrawn(t *testing.T) {
	refused := func(serial uint32) bool { return serial%4 == 0 }
	for _, link := range []lab.Link{{RTT: 200 * ms}, {RTT: 200 * ms, Jitter: 25 * ms, Loss: 0.05}} {
		labtest.EachSeed(t, func(t *testing.T, seed uint64) {
			r := labtest.Start(t, labtest.Shooting(func(serial uint32) foretick.Ticks { return foretick.Ticks(serial % 13) }, refused), lab.Config{Seed: seed, Link: link})
			var own, other sightings
			look := labtest.Drawing(func(*client.View) {})
			shooter := r.AddWith(lab.PlayerConfig{Client: own.config(false), Script: look})
			watcher := r.AddWith(lab.PlayerConfig{Client: other.config(false), Script: look})
			serial := func(e client.Event[labtest.Impact]) uint32 { return e.Value.Serial }
			heard, overheard := labtest.Listen(t, shooter.Client, serial), labtest.Listen(t, watcher.Client, serial)
			r.Settle()
			r.Play(3 * second)
			for range 52 {
				labtest.Steer(shooter, input{Tap: true})
				r.Play(130 * ms)
			}
			r.Play(3 * second)

			for n := uint32(1); n <= 52; n++ {
				want := 1
				if refused(n) {
					want = 0
				}
				if heard.Heard[n] > 1 || heard.Heard[n]-heard.Cancelled[n] != want || overheard.Heard[n] != want {
					t.Errorf("shot %d: the shooter heard %d impacts with %d cancelled, and the watcher %d; want %d", n, heard.Heard[n], heard.Cancelled[n], overheard.Heard[n], want)
				}
				if len(own.appeared[n]) > 1 && r.Report().LateInputs == 0 || len(own.appeared[n]) == 0 && n%13 > 0 || len(other.appeared[n]) > want {
					t.Errorf("shot %d appeared to the shooter as %v and to the watcher as %v", n, own.appeared[n], other.appeared[n])
				}
			}
			if own.showing != 0 || other.showing != 0 {
				t.Errorf("%d and %d balls are still shown", own.showing, other.showing)
			}
		})
	}
}

func TestAPredictedRemovalIsUndone(t *testing.T) {
	kind := labtest.WithStep(func(s foretick.Step, _ *walker, in *input) {
		for id := range foretick.All[*labtest.Ball](s.World) {
			if in.Tap && !s.IsServer() {
				s.Remove(id)
			}
		}
	})
	r := labtest.Start(t, testgame.New(kind, labtest.BallKind(foretick.Full)), lab.Config{Link: lab.Link{RTT: 200 * ms}})
	id := foretick.Spawn(r.World(), labtest.Ball{}, foretick.SpawnOptions{})
	p := r.Add(nil)
	r.Settle()
	labtest.Steer(p, input{Tap: true})
	r.Until(100*ms, "the ball is gone", func() bool { return p.Client.View().Find(id) == nil })
	r.Until(400*ms, "the ball is back", func() bool { return p.Client.View().Find(id) != nil })
}

func TestRecordsArePooledAndIdsAreNot(t *testing.T) {
	kind := labtest.BallKind(foretick.IfDriven)
	var calls []string
	kind.OnStart = func(foretick.Step, *labtest.Ball) { calls = append(calls, "start") }
	kind.OnRemove = func(foretick.Step, *labtest.Ball) { calls = append(calls, "remove") }
	kind.OnOwner = func(foretick.Step, *labtest.Ball, foretick.PlayerID) { calls = append(calls, "owner") }
	kind.OnReuse = func(_ foretick.Step, b, previous *labtest.Ball) {
		if b.Serial == 2 && previous.Serial == 1 {
			calls = append(calls, "reuse")
		}
	}
	r := labtest.Start(t, labtest.Walkers(kind), lab.Config{})
	first := foretick.Spawn(r.World(), labtest.Ball{Serial: 1}, foretick.SpawnOptions{Lifetime: 3})
	r.Play(3*tick - ms)
	if !r.World().Exists(first) {
		t.Error("it expired early")
	}
	r.Play(tick)
	second := foretick.Spawn(r.World(), labtest.Ball{Serial: 2}, foretick.SpawnOptions{})
	r.World().SetOwner(second, 5, 0)
	r.Play(tick)
	if want := []string{"start", "remove", "reuse", "owner", "start"}; !slices.Equal(calls, want) || r.World().Exists(first) {
		t.Errorf("got %q, want %q", calls, want)
	}
}

func TestEventsArriveOnceAndClientsConverge(t *testing.T) {
	type key struct {
		owner  foretick.EntityID
		serial uint32
	}
	rapid.Check(t, func(t *rapid.T) {
		game := labtest.Shooting(func(serial uint32) foretick.Ticks { return foretick.Ticks(serial * 5 % 17) }, func(serial uint32) bool { return serial%5 == 0 })
		if policy := rapid.SampledFrom([]foretick.Policy{foretick.IfDriven, foretick.Full, foretick.IfOwned, foretick.Soft}).Draw(t, "policy"); policy != foretick.IfDriven {
			kind := game.Declares[0].(foretick.Kind[walker, input])
			kind.Policy, kind.Forward = policy, true
			game.Declares[0] = kind
		}
		r := labtest.Start(t, game, lab.Config{Seed: rapid.Uint64().Draw(t, "seed"), FrameRate: 40})
		happened := map[key]int{}
		must(t, server.On(r.Server, func(e server.Event[labtest.Impact]) { happened[key{e.Entity, e.Value.Serial}]++ }))
		var ledgers []*labtest.Ledger[key]
		for range 2 {
			p := r.AddWith(lab.PlayerConfig{
				Link: &lab.Link{
					RTT:       time.Duration(rapid.IntRange(0, 400).Draw(t, "rtt")) * ms,
					Jitter:    time.Duration(rapid.IntRange(0, 60).Draw(t, "jitter")) * ms,
					Loss:      float64(rapid.IntRange(0, 25).Draw(t, "loss")) / 100,
					Duplicate: 0.05,
				},
				Client: &client.Config{ForceReplay: rapid.Bool().Draw(t, "force")},
			})
			ledgers = append(ledgers, labtest.Listen(t, p.Client, func(e client.Event[labtest.Impact]) key { return key{e.Entity, e.Value.Serial} }))
			r.Until(20*second, "it plays", func() bool { return p.Client.Status() == client.Synchronised })
		}
		for range 60 {
			for _, p := range r.Players() {
				labtest.Steer(p, input{X: 100, Z: -50, Tap: p.Rand.IntN(3) == 0})
			}
			r.Play(50 * ms)
		}
		for _, p := range r.Players() {
			labtest.Steer(p, input{})
		}
		r.Play(7 * second)

		for i, l := range ledgers {
			for _, keys := range []map[key]int{happened, l.Heard} {
				for k := range keys {
					if l.Heard[k]-l.Cancelled[k] != happened[k] || l.Confirmed[k] > happened[k] {
						t.Fatalf("%v happened %d times; player %d heard %d, confirmed %d, cancelled %d", k, happened[k], i, l.Heard[k], l.Confirmed[k], l.Cancelled[k])
					}
				}
			}
		}
		for _, p := range r.Players() {
			for id, want := range foretick.All[*walker](r.World()) {
				if got, ok := foretick.Get[*walker](p.Client.World(), id); !ok || got.Taps != want.Taps || got.Position.Dist(want.Position) > 0.009 || r.World().OwnerOf(id) == p.Client.Player() && *got != *want {
					t.Fatalf("player %d has %+v, and the server %+v", p.Index, got, want)
				}
			}
			if n := len(p.Client.View().Entities); n != 2 {
				t.Fatalf("player %d sees %d entities", p.Index, n)
			}
		}
	})
}

func TestOthersHearAnEventWhenTheirViewReachesIt(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 200 * ms}})
	tapper, watcher := r.Add(nil), r.Add(nil)
	var own, seen []float64
	must(t, client.On(tapper.Client, func(e client.Event[testgame.Tapped]) {
		own = append(own, float64(tapper.Client.Stats().Predicted.Sub(e.Tick)))
	}))
	must(t, client.On(watcher.Client, func(e client.Event[testgame.Tapped]) { seen = append(seen, watcher.Client.Stats().View.Since(e.Tick)) }))
	r.Settle()
	labtest.Steer(tapper, input{Tap: true})
	r.Play(second)
	if len(own) != 1 || own[0] != 0 || len(seen) != 1 || seen[0] < 0 || seen[0] > 0.6 {
		t.Errorf("the owner heard %v ticks after it, and the watcher %v", own, seen)
	}
}

func TestAnEventIsNotHeardOnTheTickThatHidesItsEntity(t *testing.T) {
	game := labtest.Walkers()
	game.CanSee = func(w *foretick.World, _ foretick.PlayerID, id foretick.EntityID) bool {
		other, _ := foretick.Get[*walker](w, id)
		return other.Taps < 2
	}
	r := labtest.Start(t, game, lab.Config{})
	tapper, watcher := r.Add(nil), r.Add(nil)
	heard := labtest.Listen(t, watcher.Client, func(client.Event[testgame.Tapped]) int { return 0 })
	r.Settle()
	for range 2 {
		labtest.Steer(tapper, input{Tap: true})
		r.Play(second)
	}
	if heard.Heard[0] != 1 {
		t.Errorf("the watcher heard %d taps; want only the first", heard.Heard[0])
	}
}
