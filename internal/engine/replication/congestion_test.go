package replication_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

var recoveries = flag.Uint64("recoveries", 12, "how many seeds TestPlayIsNormalSoonAfterTheLinkIsGoodEnough tries")

// capacity returns a trace that carries some bytes a second for a time, after a gap.
func capacity(t *testing.T, bytesPerSecond int, gap, length time.Duration) *lab.Trace {
	t.Helper()
	var text strings.Builder
	step := 1500 * time.Second / time.Duration(bytesPerSecond)
	for at := step; at <= length; at += step {
		fmt.Fprintln(&text, (gap + at).Milliseconds())
	}
	trace, err := lab.ReadTrace(strings.NewReader(text.String()))
	labtest.Must(t, err)
	return trace
}

func steady(t *testing.T, bytesPerSecond int) *lab.Trace {
	return capacity(t, bytesPerSecond, 0, 10*time.Second)
}

// busy returns a game in which some walkers move at random on every tick. Each player also
// drives a bag that is cheap as a delta and takes 300 bytes whole, as a character does.
func busy(walkers int, more ...foretick.Declaration) *foretick.Game {
	game := labtest.Walkers(append(more, foretick.Kind[labtest.Bag, testgame.Input]{Name: "bag"})...)
	join := game.Join
	game.Join = func(w *foretick.World, p foretick.Player) {
		join(w, p)
		var bag labtest.Bag
		for i := range uint16(30) {
			bag.Items = append(bag.Items, labtest.Item{ID: i, Worth: 1<<32 + uint64(i)})
		}
		foretick.Spawn(w, bag, foretick.SpawnOptions{Owner: p.ID})
	}
	game.Start = func(w *foretick.World) {
		for range walkers {
			foretick.Spawn(w, testgame.Walker{}, foretick.SpawnOptions{})
		}
	}
	game.Update = func(w *foretick.World) {
		for e, walker := range foretick.All[*testgame.Walker](w) {
			if random := w.RandOf(e); w.OwnerOf(e) == 0 {
				walker.Position.Y, walker.Position.Z = random.Range(0, 1), random.Range(0, 1)
			}
		}
	}
	return game
}

// measured plays for a time, and returns its figures and the mean age of the client's newest frame.
func measured(r labtest.Rig, p *lab.Player, d time.Duration) (_ lab.Report, age time.Duration) {
	const step = 7 * milli
	r.Measure()
	ticks := 0.0
	for range d / step {
		labtest.Must(r.T, r.Run(step))
		ticks += float64(r.World().Tick().Sub(p.Client.Stats().Verified))
	}
	return r.Report(), time.Duration(ticks * r.World().Dt() * float64(second) / float64(d/step))
}

func TestANarrowLinkClearsAfterEachGap(t *testing.T) {
	for _, c := range []struct{ tickRate, bytesPerSecond int }{{30, 8000}, {128, 32000}, {128, 8000}} {
		const gap, lap = 1500 * milli, 12 * second
		link := lab.Link{RTT: 100 * milli}
		r := labtest.Start(t, busy(3), lab.Config{Link: link, Server: server.Config{TickRate: c.tickRate}})
		p := r.Add(testgame.Wander)
		r.Settle()
		link.TraceDown = capacity(t, c.bytesPerSecond, gap, lap-gap)
		labtest.Must(t, p.SetLink(link))
		r.Play(lap)
		for range 3 {
			heard, at := p.Client.Stats().BytesIn, r.Now()
			r.Until(2*lap, "a gap ends", func() bool {
				if now := p.Client.Stats().BytesIn; now != heard {
					silence := r.Now() - at
					heard, at = now, r.Now()
					return silence >= gap
				}
				return false
			})
			r.Play(5 * second)
			if got, age := measured(r, p, 4*second); got.LateInputs+got.Resyncs+got.Disconnects > 0 || got.UpdatesDelivered < 200 || age > 400*milli {
				t.Fatalf("%+v: frames are %v old, with %+v", c, age, got)
			}
		}
	}
}

func TestLittleIsSentIntoAnOutage(t *testing.T) {
	r := labtest.Start(t, busy(50), lab.Config{Link: lab.Link{RTT: 100 * milli}})
	p := r.Add(testgame.Wander)
	r.Settle()
	labtest.Must(t, p.SetLink(lab.Link{Loss: 1}))
	r.Play(second)
	if got, _ := measured(r, p, 5*second); got.DownBytesPerClientSecond > 200 {
		t.Errorf("%.0f bytes a second were sent", got.DownBytesPerClientSecond)
	}
}

// trouble returns a link that is worse than a good one in some way.
func trouble(t *testing.T, random *dmath.Rand, good lab.Link) (lab.Link, string) {
	bad := good
	switch random.IntN(7) {
	case 0:
		bad.Loss = 1
		return bad, "a blackout"
	case 1:
		bad.TraceDown = capacity(t, 1500, time.Hour, second)
		return bad, "a gap down"
	case 2:
		bad.TraceUp = capacity(t, 1500, time.Hour, second)
		return bad, "a gap up"
	case 3:
		bad.HoldMin, bad.HoldMax = 500*milli, 2*second
		return bad, "long holds"
	case 4:
		bad.Loss = random.Range(0.1, 0.6)
		return bad, fmt.Sprintf("a loss of %.2f", bad.Loss)
	case 5:
		bad.RTT = time.Duration(random.IntN(1200)) * milli
		return bad, fmt.Sprint("a round trip of ", bad.RTT)
	}
	bytesPerSecond := 2000 + random.IntN(10000)
	bad.TraceDown = steady(t, bytesPerSecond)
	return bad, fmt.Sprint(bytesPerSecond, " bytes a second")
}

// A link is good enough if it carries twice what the game sends. Normal is how the same run
// played on it before the trouble.
func TestPlayIsNormalSoonAfterTheLinkIsGoodEnough(t *testing.T) {
	for seed := range *recoveries {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := dmath.NewRand(seed)
			tickRate, frameRate, walkers := 10+random.IntN(119), 5+random.IntN(236), random.IntN(40)
			good := lab.Link{RTT: time.Duration(random.IntN(300)) * milli, Loss: 0.01 * float64(random.IntN(3))}
			good.Jitter = good.RTT / 10
			r := labtest.Start(t, busy(walkers), lab.Config{Seed: seed, Link: good, FrameRate: frameRate, Server: server.Config{TickRate: tickRate}})
			p := r.Add(testgame.Wander)
			r.Settle()
			free, _ := measured(r, p, second)
			const headers = 60
			enough := int(random.Range(2, 4) * (free.DownBytesPerClientSecond + float64(headers*tickRate)))
			good.TraceDown = steady(t, max(enough, 8000))
			labtest.Must(t, p.SetLink(good))
			r.Play(2 * second)
			before, usual := measured(r, p, 2*second)
			t.Logf("%d Hz, %d frames a second, %d walkers, %v, loss %v, %d bytes a second", tickRate, frameRate, walkers, good.RTT, good.Loss, enough)

			for range 1 + random.IntN(2) {
				bad, name := trouble(t, &random, good)
				length := time.Duration(random.Range(0.3, 4) * float64(second))
				t.Log(name, "for", length)
				labtest.Must(t, p.SetLink(bad))
				r.Play(length)
			}
			labtest.Must(t, p.SetLink(good))
			r.Play(5 * second)

			got, age := measured(r, p, 2*second)
			slack := 5 + 0.1*float64(tickRate) // heavy loss is covered by up to 5 ticks for a while after
			if p.Err() != nil || got.Resyncs > 0 || got.LateInputs > before.LateInputs+got.ClientTicks/25 ||
				float64(got.UpdatesDelivered) < (0.9-3/float64(got.ClientTicks))*float64(before.UpdatesDelivered) || age > usual+50*milli ||
				got.InterpolationDelayTicks > before.InterpolationDelayTicks+slack {
				t.Errorf("the age of frames went from %v to %v (%v)\nbefore: %+v\nafter:  %+v", usual, age, p.Err(), before, got)
			}
		})
	}
}
