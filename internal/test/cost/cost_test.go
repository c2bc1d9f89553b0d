//go:build !race

// The race detector makes sync.Pool forget, which would count as allocating.

package cost_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/arena/content"
	"github.com/foretick/foretick/examples/arena/level"
	arena "github.com/foretick/foretick/examples/arena/rules"
	"github.com/foretick/foretick/examples/arena/scripts"
	crowd "github.com/foretick/foretick/examples/crowd/rules"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/tap"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

var (
	steady = lab.Link{RTT: 100 * time.Millisecond}
	rough  = lab.Link{RTT: 150 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.02}
)

// cost is for one client and tick, but for the bytes, which are for one update.
type cost struct{ bytes, updates, coded, allocations float64 }

func TestTheBenchmarkGamesCostNoMoreThanTheyDid(t *testing.T) {
	for _, c := range []struct {
		name    string
		stage   func(t testing.TB, players int) (*foretick.Game, lab.Script)
		players int
		link    lab.Link
		was     cost
	}{
		{"steady crowd", stageCrowd, 80, steady, cost{1.94, 46.62, 2.78, 0.11}},
		{"rough crowd", stageCrowd, 80, rough, cost{2.38, 45.31, 8.83, 0.18}},
		{"steady fight", stageFight, 24, steady, cost{6.99, 26.77, 3.61, 1}},
		{"rough fight", stageFight, 24, rough, cost{8.69, 23.89, 9.06, 0.84}},
	} {
		t.Run(c.name, func(t *testing.T) {
			game, script := c.stage(t, c.players)
			got := measure(t, gather(t, game, script, c.players, lab.Config{Link: c.link}))
			// A change to the rules plays out as another game, and the runtime allocates a little too.
			if got.bytes > 1.05*c.was.bytes || got.updates < 0.95*c.was.updates || got.coded > 1.1*c.was.coded || got.allocations > 1.2*c.was.allocations+0.1 {
				t.Errorf("it costs %+.2f, and did cost %+.2f. If a kind or event has changed, learn its game's codes again", got, c.was)
			}
		})
	}
}

func stageCrowd(_ testing.TB, players int) (*foretick.Game, lab.Script) {
	return crowd.New(players), crowd.Roam
}

func stageFight(t testing.TB, players int) (*foretick.Game, lab.Script) {
	var config arena.Config
	var err error
	config.Level, _, err = level.Load()
	labtest.Must(t, err)
	config.Content, err = content.Load()
	labtest.Must(t, err)
	fight, _ := scripts.Named("fight")
	labtest.Must(t, fight.Stage(&config, players))
	game, err := arena.New(config)
	labtest.Must(t, err)
	return game, fight.Play
}

// gather returns a lab that has warmed up.
func gather(t testing.TB, game *foretick.Game, script lab.Script, players int, config lab.Config) *lab.Lab {
	config.Seed, config.FrameRate = 1, 30
	l, err := lab.New(game, config)
	labtest.Must(t, err)
	for range players {
		_, err := l.Join(lab.PlayerConfig{Script: script})
		labtest.Must(t, err)
	}
	labtest.Must(t, l.WarmUp())
	return l
}

func measure(t *testing.T, l *lab.Lab) cost {
	var before, after runtime.MemStats
	var clientTicks, allocations float64
	inside := tap.Of(l.Server)
	codedBefore := *inside.Coded
	inside.Simulating = func() { runtime.ReadMemStats(&before) }
	l.OnTick(func() {
		runtime.ReadMemStats(&after)
		clientTicks += float64(len(l.Players()))
		allocations += float64(after.Mallocs - before.Mallocs)
	})
	labtest.Must(t, l.Run(3*time.Second))

	r := l.Report()
	if r.WrongStates > 0 || r.Resyncs > 0 {
		t.Errorf("%d states were wrong, and clients asked for whole ones %d times", r.WrongStates, r.Resyncs)
	}
	return cost{
		bytes:       r.BytesPerUpdate,
		updates:     float64(r.UpdatesDelivered) / clientTicks,
		coded:       float64(*inside.Coded-codedBefore) / clientTicks,
		allocations: allocations / clientTicks,
	}
}

// BenchmarkFrames reports the real time from a finished scene to its last datagram, with one
// worker and with two. A pass of its loop is a tick of the whole lab.
func BenchmarkFrames(b *testing.B) {
	for _, c := range []struct {
		name    string
		stage   func(t testing.TB, players int) (*foretick.Game, lab.Script)
		players int
	}{{"crowd", stageCrowd, 1000}, {"fight", stageFight, 150}} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/workers=%d", c.name, workers), func(b *testing.B) {
				game, script := c.stage(b, c.players)
				l := gather(b, game, script, c.players, lab.Config{Link: rough, Server: server.Config{Workers: workers}})
				var start time.Time
				var spent time.Duration
				frames, inside := 0, tap.Of(l.Server)
				inside.Published = func(*scene.Scene) { start = time.Now() }
				inside.Sent = func() { spent, frames = spent+time.Since(start), frames+c.players }
				for b.Loop() {
					labtest.Must(b, l.Run(time.Second/30))
				}
				b.ReportMetric(float64(spent)/float64(frames), "ns/frame")
			})
		}
	}
}
