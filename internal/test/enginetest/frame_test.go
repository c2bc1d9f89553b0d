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
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func TestThreeHundredPredictedEntitiesPassOnePacket(t *testing.T) {
	swerve := labtest.BallController{Order: 20, Step: func(s foretick.Step, b *labtest.Ball, _ *foretick.NoInput) {
		if b.Serial > 0 {
			b.Velocity = dmath.Vec3{X: s.Rand().Range(-5, 5), Z: s.Rand().Range(-5, 5)}
		}
	}}
	for seed, budget := range []int{0, 40_000} {
		r := labtest.Start(t, labtest.Walkers(labtest.BallKind(foretick.Full, swerve)), lab.Config{
			Seed: uint64(seed), FrameRate: 30, Link: lab.Link{RTT: 100 * ms, Loss: 0.05}, Server: server.Config{BytesPerSecond: budget},
		})
		p := r.Add(testgame.Wander)
		r.Settle()
		for range 60 {
			for range 5 {
				foretick.Spawn(r.World(), labtest.Ball{Serial: 1}, foretick.SpawnOptions{})
			}
			r.Play(tick)
		}
		r.Play(second)

		// None starves: each one's verified state changes within every half second.
		verified := map[foretick.EntityID]labtest.Ball{}
		for range 3 {
			r.Play(500 * ms)
			for id := range foretick.All[*labtest.Ball](r.World()) {
				got := *p.Client.View().Find(id).Verified.(*labtest.Ball)
				if got == verified[id] {
					t.Fatalf("budget %d: ball %d had no update for half a second", budget, id)
				}
				verified[id] = got
			}
		}
		for _, b := range foretick.All[*labtest.Ball](r.World()) {
			b.Serial, b.Velocity = 0, dmath.Vec3{}
		}
		r.Play(second)
		for id, want := range foretick.All[*labtest.Ball](r.World()) {
			if got, ok := foretick.Get[*labtest.Ball](p.Client.World(), id); !ok || *got != *want {
				t.Fatalf("budget %d: ball %d is %+v, and on the server %+v", budget, id, got, want)
			}
		}
		if got := r.Report(); got.LargestDatagram > 1150 || got.LargestDatagram < 1000 || len(verified) != 300 {
			t.Errorf("budget %d: %d balls, and the largest datagram has %d bytes", budget, len(verified), got.LargestDatagram)
		}
	}
}

func TestOnlyStoredStatesAreAcknowledged(t *testing.T) {
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		silent := false
		r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: seed, Link: lab.Link{
			RTT: 150 * ms, Jitter: 70 * ms, Loss: 0.2, Duplicate: 0.05, HoldMin: 0, HoldMax: 100 * ms,
			Drop: func(up bool, _ []byte) bool { return up && silent },
		}})
		for range 4 {
			r.Add(testgame.Wander)
		}
		r.Play(5 * second)
		for _, gap := range []time.Duration{900 * ms, 1500 * ms, 5 * second} {
			silent = true
			r.Play(gap)
			silent = false
			r.Play(4 * second)
			for _, p := range r.Players() {
				if s := p.Client.Stats(); p.Err() != nil || r.World().Tick().Sub(s.Verified) > 20 || s.Visible != 3 {
					t.Fatalf("after a gap of %v, at tick %d: %+v, %v", gap, r.World().Tick(), s, p.Err())
				}
			}
		}
	})
}

func TestDriftedBaselinesAreRepaired(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Link: lab.Link{RTT: 100 * ms}})
	p := r.Add(nil)
	r.Settle()
	id, _ := r.Truth(p)
	for range 30 { // spoil every state that could be a baseline
		p.Client.View().Find(id).Verified.(*walker).Secret = 99
		must(t, r.Run(tick/2))
	}
	must(t, r.Run(2*second))
	if got := r.Report(); labtest.Predicted(p).Secret != 0 || got.Resyncs == 0 || got.WrongStates == 0 {
		t.Errorf("the secret is %d; %+v", labtest.Predicted(p).Secret, got)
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
	r := labtest.Start(t, labtest.Walkers(foretick.Kind[labtest.Bag, foretick.NoInput]{Name: "bag"}), config)
	owner, other := r.Add(nil), r.Add(nil)
	r.Settle()
	random := dmath.NewRand(1)
	var full labtest.Bag
	for i := range 4096 {
		full.Items = append(full.Items, labtest.Item{ID: uint16(i), Worth: random.Uint64()})
	}
	id := foretick.Spawn(r.World(), full, foretick.SpawnOptions{Owner: owner.Client.Player()})
	truth, _ := foretick.Get[*labtest.Bag](r.World(), id)
	expectArrival := func() {
		t.Helper()
		r.Play(4 * second)
		for _, p := range []*lab.Player{owner, other} {
			if got, ok := foretick.Get[*labtest.Bag](p.Client.World(), id); !ok || !slices.Equal(got.Items, truth.Items) {
				t.Fatalf("player %d lacks the bag", p.Index)
			}
		}
	}
	expectArrival()
	r.Measure()
	truth.Items = keyed.Put(truth.Items, labtest.Item{ID: 7, Worth: 1})
	expectArrival()
	if got := r.Report(); got.LargestDatagram > 1150 || got.DownBytesPerClientSecond > 1500 {
		t.Errorf("one changed entry cost too much: %+v", got)
	}

	truth.Items = keyed.Put(truth.Items, labtest.Item{ID: 5000, Worth: 1})
	if err := r.Run(second); err == nil || !strings.Contains(err.Error(), "Items") {
		t.Errorf("a list past its cap gave %v", err)
	}
}

func TestMessagesArriveOnceAndInOrder(t *testing.T) {
	labtest.EachSeed(t, func(t *testing.T, seed uint64) {
		echo := foretick.Message[labtest.Note]{Name: "note", Receive: func(w *foretick.World, from foretick.PlayerID, n labtest.Note) { foretick.Send(w, from, n) }}
		r := labtest.Start(t, labtest.Walkers(echo), lab.Config{Seed: seed, Link: lab.Link{RTT: 120 * ms, Jitter: 50 * ms, Loss: 0.2, Duplicate: 0.1}})
		p := r.Add(testgame.Wander)
		if err := client.Send(p.Client, labtest.Note{}); err == nil {
			t.Error("a message was taken before joining")
		}
		var sent, got []labtest.Note
		must(t, client.OnMessage(p.Client, func(n labtest.Note) { got = append(got, n) }))
		r.Settle()
		for i := range 150 {
			n := labtest.Note{Number: uint32(i), Body: bytes.Repeat([]byte{byte(i)}, []int{1, 30, 4096}[i%3])}
			sent = append(sent, n)
			must(t, client.Send(p.Client, n))
			r.Play(20 * ms)
		}
		r.Play(15 * second)
		if !slices.EqualFunc(got, sent, func(a, b labtest.Note) bool { return a.Number == b.Number && bytes.Equal(a.Body, b.Body) }) {
			t.Errorf("%d of %d came back, or not as sent", len(got), len(sent))
		}
	})
}

func steadyLab(t labtest.Failer, config client.Config) labtest.Rig {
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Seed: 1, Link: lab.Link{RTT: 150 * ms}, Client: config, FrameRate: 30})
	for range 8 {
		r.Add(func(b *lab.Bot) func() {
			wander := testgame.Wander(b)
			return func() {
				wander()
				b.Client.View()
			}
		})
	}
	r.Play(40 * second) // until every ring has been round once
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
