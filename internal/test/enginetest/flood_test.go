package enginetest

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

// repeatBlocks returns the body of a datagram that is full of one block of inputs.
func repeatBlocks(first foretick.Tick) func(*wire.Writer) {
	kind := sim.TypeOf[input]()
	log := sim.NewInputLog(kind, 32)
	for i := range foretick.Ticks(protocol.MaxInputs) {
		log.Put(first.Add(i), sim.Present(), sim.Fill(kind.New(), input{X: 127}))
	}
	var block wire.Writer
	protocol.WriteInputs(&block, protocol.Run{First: first, Count: protocol.MaxInputs}, log)
	return func(w *wire.Writer) {
		w.Bool(true)
		for w.Len()+2*block.Len()+64 < protocol.MaxBits {
			protocol.WriteBlock(w, 0, &block, false)
		}
		protocol.WriteBlock(w, 0, &block, true)
	}
}

// floods are a tick's worth of what a client can send within the transport's default limits.
var floods = map[string]func(p *peer, next foretick.Tick){
	"blocks": func(p *peer, next foretick.Tick) {
		body := repeatBlocks(next)
		for range 4 {
			p.say(body)
		}
	},
	"messages": func(p *peer, _ foretick.Tick) {
		var w wire.Writer
		protocol.WriteGameMessage(&w, &sim.Message{}, sim.TypeOf[labtest.Note]().New())
		for range 4 {
			for i := 0; i < 300 && p.link.Queued() < 10_000; i++ {
				p.link.Write(w.Bytes())
			}
			p.say(nothing)
		}
	},
}

func askForWholeStates(p *peer, _ foretick.Tick) {
	var w wire.Writer
	protocol.StartMessage(&w, protocol.SubjectResync)
	p.link.Write(w.Bytes())
	p.say(nothing)
}

func TestAskingForWholeStatesOnEveryTickGetsThemSeldom(t *testing.T) {
	game := labtest.Walkers()
	r := labtest.Start(t, game, lab.Config{})
	for i := range 100 {
		foretick.Spawn(r.World(), walker{Position: labtest.Along(float64(1000 + i))}, foretick.SpawnOptions{})
	}
	asker := joinByHand(r, game)
	bytesFor := func(send func(*peer, foretick.Tick)) uint64 {
		before := r.Server.Stats().BytesOut
		for range 60 {
			send(asker, 0)
			r.Play(tick)
		}
		return r.Server.Stats().BytesOut - before
	}
	quiet := bytesFor(func(p *peer, _ foretick.Tick) { p.say(nothing) })
	if asking := bytesFor(askForWholeStates); asking <= quiet || asking > 3*quiet {
		t.Errorf("it was sent %d bytes, and %d while it was quiet", asking, quiet)
	}
}

func notes(received *int) *foretick.Game {
	return labtest.Walkers(foretick.Message[labtest.Note]{Name: "note", Receive: func(*foretick.World, foretick.PlayerID, labtest.Note) { *received++ }})
}

func TestAFloodIsThrottledAndHurtsOnlyItsSender(t *testing.T) {
	for name, flood := range floods {
		received := 0
		game := notes(&received)
		r := labtest.Start(t, game, lab.Config{})
		honest := r.Add(testgame.Wander)
		r.Settle()
		flooder := joinByHand(r, game)
		before, _ := r.Server.ConnStats(honest.Client.Player())
		for range 300 {
			flood(flooder, r.World().Tick().Add(1))
			r.Play(tick)
		}
		stats, _ := r.Server.ConnStats(honest.Client.Player())
		// Of 1,200 datagrams, few are read to their end.
		if throttled := r.Server.Stats().Throttled; throttled < 900 || received > 15_000 || stats.LateInputs > before.LateInputs {
			t.Errorf("%s: %d datagrams were throttled and %d messages received, and the honest player had %d late inputs", name, throttled, received, stats.LateInputs-before.LateInputs)
		}
	}
}

func TestHonestClientsAreNeverThrottled(t *testing.T) {
	for _, rate := range []int{10, 60} {
		link := lab.Link{RTT: 200 * ms, Jitter: 40 * ms, Loss: 0.3, Duplicate: 0.1, HoldMin: 100 * ms, HoldMax: 600 * ms}
		received := 0
		r := labtest.Start(t, notes(&received), lab.Config{Link: link, FrameRate: 144, Server: server.Config{TickRate: rate}})
		p := r.Add(func(b *lab.Bot) func() {
			return func() { testgame.Steer(b.Client, input{Tap: true}) }
		})
		r.Until(20*second, "it plays", func() bool { return p.Client.Status() == client.Synchronised })
		for range 3 {
			foretick.Spawn(r.World(), walker{}, foretick.SpawnOptions{Owner: 1})
		}
		for range 500 {
			must(t, client.Send(p.Client, labtest.Note{}))
		}
		r.Play(6 * second)
		if throttled := r.Server.Stats().Throttled; throttled > 0 || received != 500 {
			t.Errorf("at %d Hz, %d datagrams were throttled and %d messages received", rate, throttled, received)
		}
	}
}

// crowdByHand joins some peers who all walk, and returns a function that runs a tick and
// reports the server's time. The last peer sends what last does instead.
func crowdByHand(b *testing.B, players int, last func(*peer, foretick.Tick)) func() time.Duration {
	game := notes(new(int))
	r := labtest.Start(b, game, lab.Config{})
	tap.Of(r.Server).Saved = nil // the lab's audit is not the server's work
	var spent time.Duration
	timed := func(f func()) {
		start := time.Now()
		f()
		spent += time.Since(start)
	}
	peers := make([]*peer, players)
	for i := range peers {
		p := joinByHand(r, game)
		deliver := p.deliver
		peers[i], p.deliver = p, func(datagram []byte) { timed(func() { deliver(datagram) }) }
	}
	return func() time.Duration {
		spent = 0
		next := r.World().Tick().Add(1)
		for _, p := range peers[:players-1] {
			walkOn(p, next)
		}
		last(peers[players-1], next)
		timed(func() { must(b, r.Run(tick)) })
		return spent
	}
}

func walkOn(p *peer, next foretick.Tick) { p.claim(0, next.Add(-1), 0, input{X: 127}, input{X: 127}) }

// BenchmarkFlood reports how much longer a tick takes when one of a few players floods. Two
// servers take turns, and a turn that took 20 times the median is left out as preempted.
func BenchmarkFlood(b *testing.B) {
	const players = 4
	all := maps.Clone(floods)
	all["resyncs"], all["honest"] = askForWholeStates, walkOn
	for name, flood := range all {
		b.Run(name, func(b *testing.B) {
			calm, flooded := crowdByHand(b, players, walkOn), crowdByHand(b, players, flood)
			for range 90 { // spends the allowances
				calm()
				flooded()
			}
			var without, with []time.Duration
			for b.Loop() {
				without, with = append(without, calm()), append(with, flooded())
			}
			limit := 20 * slices.Sorted(slices.Values(without))[len(without)/2]
			var base, extra, kept float64
			for i := range without {
				if max(without[i], with[i]) < limit {
					base, extra, kept = base+float64(without[i]), extra+float64(with[i]-without[i]), kept+1
				}
			}
			b.ReportMetric(extra/kept/1000, "extra-µs/tick")
			b.ReportMetric(1+players*extra/base, "players")
		})
	}
}
