//go:build e2e

package host_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/lab"
)

var (
	soakLength = flag.Duration("soak.length", 20*time.Second, "how long the soak's bots play")
	soakBots   = flag.Int("soak.bots", 24, "how many bots the soak has")
	soakRate   = flag.Int("soak.rate", 30, "the soak's ticks a second")
)

// The soak's server drops a silent client, and then forgets its player, this soon.
const (
	soakTimeout = time.Second
	soakGrace   = 3 * time.Second
)

// TestSoak has bots join, drop, resume, leave and vanish over all three transports.
// They share the server's process, so a leak on either side shows.
func TestSoak(t *testing.T) {
	var saved atomic.Int64
	app := appOf(func(game *foretick.Game, _ host.Options) {
		game.Leave = func(*foretick.World, foretick.Player) { saved.Add(1) }
		game.CanSee = func(w *foretick.World, viewer foretick.PlayerID, e foretick.EntityID) bool {
			return viewer%16 == w.OwnerOf(e)%16
		}
	})
	s := serve(t, app, "--log-level", "error", "--tick-rate", fmt.Sprint(*soakRate),
		"--timeout", soakTimeout.String(), "--grace", soakGrace.String())
	idle := runtime.NumGoroutine()

	ctx, stop := context.WithCancel(t.Context())
	var bots sync.WaitGroup
	for i := range *soakBots {
		b := soakBot{url: s.url, game: walkers(), random: rand.New(rand.NewPCG(1, uint64(i)))}
		// Each keeps to one transport, so that the mix and its memory stay the same.
		b.transport = []native.Transport{native.UDP, native.UDP, native.WebSocket, native.WebTransport}[i%4]
		bots.Go(func() {
			for b.pause(ctx, b.upTo(soakTimeout)); ctx.Err() == nil; {
				if err := b.visit(ctx); err != nil && ctx.Err() == nil {
					t.Errorf("bot %d: %v", i, err)
					return
				}
			}
		})
	}
	var heap, goroutines []int
	for range 40 {
		time.Sleep(*soakLength / 40)
		heap, goroutines = append(heap, liveHeap()), append(goroutines, runtime.NumGoroutine())
	}
	stop()
	bots.Wait()

	wantFlat(t, "heap", heap, 2<<20)
	wantFlat(t, "goroutines", goroutines, 20)
	eventually(t, "an empty server", func() bool {
		return s.metric("foretick_players")+s.metric("foretick_entities")+s.metric("foretick_transport_connections") == 0
	})
	eventually(t, "the goroutines to end", func() bool { return runtime.NumGoroutine() <= idle })
	joins, resumes := s.metric("foretick_joins_total"), s.metric("foretick_resumes_total")
	t.Logf("%v joins, %v resumes, %v time-outs, %v ticks", joins, resumes, s.metric("foretick_timeouts_total"), s.metric("foretick_ticks_total"))
	if joins <= float64(*soakBots) || resumes == 0 || float64(saved.Load()) != joins {
		t.Errorf("%v joins, %v resumes and %d saves", joins, resumes, saved.Load())
	}
	must(t, s.stop())
}

func liveHeap() int {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return int(memory.HeapAlloc)
}

// wantFlat compares the last quarter of the samples with the second, by which time
// buffers have reached their size. It allows a twentieth, and some slack.
func wantFlat(t *testing.T, what string, samples []int, slack int) {
	t.Helper()
	median := func(s []int) int { return slices.Sorted(slices.Values(s))[len(s)/2] }
	quarter := len(samples) / 4
	early, late := median(samples[quarter:2*quarter]), median(samples[3*quarter:])
	t.Logf("%s: %d early, %d late", what, early, late)
	if late > early+early/20+slack {
		t.Errorf("%s grew: %v", what, samples)
	}
}

type soakBot struct {
	url       string
	game      *foretick.Game
	transport native.Transport
	random    *rand.Rand
}

// visit joins, plays with a drop or two, and then leaves or just falls silent.
func (b *soakBot) visit(ctx context.Context) error {
	c, err := client.New(b.game, client.Config{})
	if err != nil {
		return err
	}
	conn, err := native.Dial(ctx, b.url, c, over(b.transport))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	steer := testgame.Wander(&lab.Bot{Client: c, Rand: dmath.NewRand(b.random.Uint64())})
	for drops := b.random.IntN(3); ; drops-- {
		for end := time.Now().Add(time.Second + b.upTo(*soakLength/30)); time.Now().Before(end) && ctx.Err() == nil; {
			steer()
			if err := conn.Update(); err != nil {
				return err
			}
			time.Sleep(time.Until(conn.Next()))
		}
		if drops == 0 {
			break
		}
		b.pause(ctx, soakTimeout*3/2)
	}
	if b.random.IntN(4) == 0 {
		b.pause(ctx, soakTimeout*3/2)
	}
	return nil
}

func (b *soakBot) upTo(d time.Duration) time.Duration {
	return time.Duration(b.random.Int64N(int64(d)))
}

func (b *soakBot) pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
