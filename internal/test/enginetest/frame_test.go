package enginetest

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestThreeHundredPredictedEntitiesPassOnePacket(t *testing.T) {
	swerve := ballController{Order: 20, Step: func(s foretick.Step, b *Ball, _ *foretick.NoInput) {
		if b.Serial > 0 {
			b.Velocity = dmath.Vec3{X: s.Rand().Range(-5, 5), Z: s.Rand().Range(-5, 5)}
		}
	}}
	for seed, budget := range []int{0, 40_000} {
		r := start(t, walkers(ballKind(foretick.Full, swerve)), lab.Config{
			Seed: uint64(seed), FrameRate: 30, Link: lab.Link{RTT: 100 * ms, Loss: 0.05}, Server: server.Config{BytesPerSecond: budget},
		})
		p := r.join(testgame.Wander)
		r.warmUp()
		for range 60 {
			for range 5 {
				foretick.Spawn(r.world(), Ball{Serial: 1}, foretick.SpawnOptions{})
			}
			r.run(tick)
		}
		r.run(second)

		// None starves: each one's verified state changes within every half second.
		verified := map[foretick.EntityID]Ball{}
		for range 3 {
			r.run(500 * ms)
			for id := range foretick.All[*Ball](r.world()) {
				got := *p.Client.View().Find(id).Verified.(*Ball)
				if got == verified[id] {
					t.Fatalf("budget %d: ball %d had no update for half a second", budget, id)
				}
				verified[id] = got
			}
		}
		for _, b := range foretick.All[*Ball](r.world()) {
			b.Serial, b.Velocity = 0, dmath.Vec3{}
		}
		r.run(second)
		for id, want := range foretick.All[*Ball](r.world()) {
			if got, ok := foretick.Get[*Ball](p.Client.World(), id); !ok || *got != *want {
				t.Fatalf("budget %d: ball %d is %+v, and on the server %+v", budget, id, got, want)
			}
		}
		if got := r.Report(); got.LargestDatagram > 1150 || got.LargestDatagram < 1000 || len(verified) != 300 {
			t.Errorf("budget %d: %d balls, and the largest datagram has %d bytes", budget, len(verified), got.LargestDatagram)
		}
	}
}

func TestOnlyStoredStatesAreAcknowledged(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		silent := false
		r := start(t, walkers(), lab.Config{Seed: seed, Link: lab.Link{
			RTT: 150 * ms, Jitter: 70 * ms, Loss: 0.2, Duplicate: 0.05, HoldMin: 0, HoldMax: 100 * ms,
			Drop: func(up bool, _ []byte) bool { return up && silent },
		}})
		for range 4 {
			r.join(testgame.Wander)
		}
		r.run(5 * second)
		for _, gap := range []time.Duration{900 * ms, 1500 * ms, 5 * second} {
			silent = true
			r.run(gap)
			silent = false
			r.run(4 * second)
			for _, p := range r.Players() {
				if s := p.Client.Stats(); p.Err() != nil || r.world().Tick().Sub(s.Verified) > 20 || s.Visible != 3 {
					t.Fatalf("after a gap of %v, at tick %d: %+v, %v", gap, r.world().Tick(), s, p.Err())
				}
			}
		}
	})
}

func TestDriftedBaselinesAreRepaired(t *testing.T) {
	r := start(t, walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	p := r.join(nil)
	r.warmUp()
	id, _ := r.truth(p)
	for range 30 { // spoil every state that could be a baseline
		p.Client.View().Find(id).Verified.(*walker).Secret = 99
		must(t, r.Run(tick/2))
	}
	must(t, r.Run(2*second))
	if got := r.Report(); guess(p).Secret != 0 || got.Resyncs == 0 || got.WrongStates == 0 {
		t.Errorf("the secret is %d; %+v", guess(p).Secret, got)
	}
}

func TestAnEntityLargerThanADatagramArrives(t *testing.T) {
	for _, rtt := range []time.Duration{100 * ms, 500 * ms} {
		t.Run(rtt.String(), func(t *testing.T) {
			expectALargeBag(t, lab.Config{Seed: 1, Link: lab.Link{RTT: rtt, Loss: 0.05}})
		})
	}
}

func expectALargeBag(t *testing.T, config lab.Config) {
	r := start(t, walkers(foretick.Kind[Bag, foretick.NoInput]{Name: "bag"}), config)
	owner, other := r.join(nil), r.join(nil)
	r.warmUp()
	random := dmath.NewRand(1)
	var full Bag
	for i := range 4096 {
		full.Items = append(full.Items, Item{uint16(i), random.Uint64()})
	}
	id := foretick.Spawn(r.world(), full, foretick.SpawnOptions{Owner: owner.Client.Player()})
	truth, _ := foretick.Get[*Bag](r.world(), id)
	expectArrival := func() {
		t.Helper()
		r.run(4 * second)
		for _, p := range []*lab.Player{owner, other} {
			if got, ok := foretick.Get[*Bag](p.Client.World(), id); !ok || !slices.Equal(got.Items, truth.Items) {
				t.Fatalf("player %d lacks the bag", p.Index)
			}
		}
	}
	expectArrival()
	r.Measure()
	truth.Items = keyed.Put(truth.Items, Item{7, 1})
	expectArrival()
	if got := r.Report(); got.LargestDatagram > 1150 || got.DownBytesPerClientSecond > 1500 {
		t.Errorf("one changed entry cost too much: %+v", got)
	}

	truth.Items = keyed.Put(truth.Items, Item{5000, 1})
	if err := r.Run(second); err == nil || !strings.Contains(err.Error(), "Items") {
		t.Errorf("a list past its cap gave %v", err)
	}
}

func TestMessagesArriveOnceAndInOrder(t *testing.T) {
	eachSeed(t, func(t *testing.T, seed uint64) {
		echo := foretick.Message[Note]{Name: "note", Receive: func(w *foretick.World, from foretick.PlayerID, n Note) { foretick.Send(w, from, n) }}
		r := start(t, walkers(echo), lab.Config{Seed: seed, Link: lab.Link{RTT: 120 * ms, Jitter: 50 * ms, Loss: 0.2, Duplicate: 0.1}})
		p := r.join(testgame.Wander)
		if err := client.Send(p.Client, Note{}); err == nil {
			t.Error("a message was taken before joining")
		}
		var sent, got []Note
		must(t, client.OnMessage(p.Client, func(n Note) { got = append(got, n) }))
		r.warmUp()
		for i := range 150 {
			n := Note{uint32(i), bytes.Repeat([]byte{byte(i)}, []int{1, 30, 4096}[i%3])}
			sent = append(sent, n)
			must(t, client.Send(p.Client, n))
			r.run(20 * ms)
		}
		r.run(15 * second)
		if !slices.EqualFunc(got, sent, func(a, b Note) bool { return a.Number == b.Number && bytes.Equal(a.Body, b.Body) }) {
			t.Errorf("%d of %d came back, or not as sent", len(got), len(sent))
		}
	})
}

func TestAssetsAreDownloadedBeforePlay(t *testing.T) {
	data := make([]byte, 1<<20)
	for i := range data {
		data[i] = byte(i * i >> 3)
	}
	asset := func(data []byte) foretick.Asset[[]byte] {
		return foretick.Asset[[]byte]{Name: "level", Data: data, Decode: func(b []byte) ([]byte, error) { return b, nil }}
	}
	r := start(t, walkers(asset(data)), lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.03}})
	has, lacks, stale := r.join(nil), r.joinWith(lab.PlayerConfig{Game: walkers(asset(nil))}), r.joinWith(lab.PlayerConfig{Game: walkers(asset([]byte{1}))})
	for _, p := range []*lab.Player{has, lacks, stale} {
		r.until(20*second, "it plays", func() bool { return p.Client.Status() == client.Synchronised })
		if !bytes.Equal(foretick.Loaded[[]byte](p.Client.World()), data) {
			t.Errorf("player %d has another level", p.Index)
		}
	}
	if n := has.Client.Stats().BytesIn; n > 50_000 {
		t.Errorf("a client that had the level was sent %d bytes", n)
	}
}

func TestATeleportIsNeverBlended(t *testing.T) {
	for _, distance := range []float64{1, 100} {
		lose := 0
		r := start(t, walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
		var id foretick.EntityID
		look := drawing(func(v *client.View) {
			if e := v.Find(id); e != nil && (e.Pose.Position.X != 0 && e.Pose.Position.X != distance || e.State.(*walker).Position != e.Pose.Position) {
				t.Fatalf("a jump of %v m was drawn at %v", distance, e.Pose.Position)
			}
		})
		jumper := r.join(look)
		watcher := r.joinWith(lab.PlayerConfig{Script: look, Link: &lab.Link{RTT: 100 * ms, Drop: func(up bool, _ []byte) bool {
			if !up {
				lose--
			}
			return !up && lose == 0
		}}})
		r.run(10 * second)
		var truth *walker
		id, truth = r.truth(jumper)
		truth.Position.X, lose = distance, 1
		r.world().Teleport(id)
		r.run(second)
		for _, p := range []*lab.Player{jumper, watcher} {
			if got := p.Client.View().Find(id).Pose.Position.X; got != distance {
				t.Errorf("player %d draws it at %v", p.Index, got)
			}
		}
	}
}

func TestACorrectionIsSmoothedUnlessItIsLarge(t *testing.T) {
	for distance, smooth := range map[float64]bool{2: true, 50: false} {
		r := start(t, walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
		var last, largest float64
		p := r.join(drawing(func(v *client.View) {
			x := v.Entities[0].Pose.Position.X
			last, largest = x, max(largest, x-last)
		}))
		r.warmUp()
		_, truth := r.truth(p)
		truth.Position.X = distance
		r.run(second)
		if got := r.Report(); got.Corrections != 1 || got.Rollbacks != 1 || last != distance || (largest < distance/4) != smooth {
			t.Errorf("a push of %v m ended at %v, with a largest step of %v; %+v", distance, last, largest, got)
		}
	}
}

func TestWithNoNewStateAnEntityRunsOnBrieflyAndIsHeld(t *testing.T) {
	r := start(t, walkers(), lab.Config{})
	runner, watcher := r.join(nil), r.join(nil)
	steer(runner, input{X: 127})
	r.warmUp()
	must(t, watcher.SetLink(lab.Link{Loss: 1}))
	r.run(2 * second)
	id, _ := r.truth(runner)
	e := watcher.Client.View().Find(id)
	if ahead := e.Pose.Position.X - e.VerifiedPose.Position.X; ahead < 0.55 || ahead > 0.65 {
		t.Errorf("it is held %v m past its last state; want 100 ms of running", ahead)
	}
}

func steadyLab(t failer, config client.Config) rig {
	r := start(t, walkers(), lab.Config{Seed: 1, Link: lab.Link{RTT: 150 * ms}, Client: config, FrameRate: 30})
	for range 8 {
		r.join(func(b *lab.Bot) func() {
			wander := testgame.Wander(b)
			return func() {
				wander()
				b.Client.View()
			}
		})
	}
	r.run(40 * second) // until every ring has been round once
	return r
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	for _, config := range []client.Config{{}, {ForceReplay: true}} {
		r := steadyLab(t, config)
		if n := testing.AllocsPerRun(20, func() { must(t, r.Run(10*tick)) }); n > 0 {
			t.Errorf("%+v: %v allocations in ten ticks", config, n)
		}
	}
}

func benchmarkLab(b *testing.B, config client.Config) {
	r := steadyLab(b, config)
	b.ReportAllocs()
	for b.Loop() {
		must(b, r.Run(tick))
	}
}

// BenchmarkTick times one tick of a server and eight clients that draw.
func BenchmarkTick(b *testing.B) { benchmarkLab(b, client.Config{}) }

// BenchmarkReplay is the same with each client replaying 150 ms on every tick.
func BenchmarkReplay(b *testing.B) { benchmarkLab(b, client.Config{ForceReplay: true}) }
