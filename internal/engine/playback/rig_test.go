package playback_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/scouts"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/wire"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newGame() *foretick.Game { return scouts.New([]byte("brisk"), scouts.ScoutKind()) }

func explore(b *lab.Bot) func() {
	var in scouts.Input
	return func() {
		if b.Rand.IntN(30) == 0 {
			in.X, in.Z = wire.NewAxis(b.Rand.Range(-1, 1)), wire.NewAxis(b.Rand.Range(-1, 1))
		}
		in.Look = b.Rand.IntN(15) == 0
		err := client.SetInput(b.Client, in)
		if b.Rand.IntN(200) == 0 {
			err = client.Send(b.Client, scouts.Warp{X: b.Rand.Range(-10, 10)})
		}
		if err != nil {
			panic(err)
		}
	}
}

// session is a recorded lab run, with the state hash after each tick.
type session struct {
	file   []byte
	hashes map[foretick.Tick]string
}

// recordSession plays for some seconds, across the wrap of the tick, with all that
// can reach a world from outside.
func recordSession(t testing.TB, game *foretick.Game, seconds int) session {
	t.Helper()
	l, err := lab.New(game, lab.Config{
		Seed:   7,
		Server: server.Config{StartTick: 1<<32 - 100},
		Link:   lab.Link{RTT: 120 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1},
	})
	must(t, err)
	var file bytes.Buffer
	must(t, l.Server.Record(&file, "a label"))

	w, hashes := l.Server.World(), map[foretick.Tick]string{}
	l.OnTick(func() { hashes[w.Tick()] = l.Report().StateHash })
	must(t, server.On(l.Server, func(e server.Event[scouts.Looked]) {
		if me, ok := foretick.Get[*scouts.Scout](w, e.Entity); ok {
			me.Position.Z += 0.0104 // off the field's grid
		}
	}))
	var visitor foretick.EntityID
	for second := range seconds {
		if second < 3 || second == 12 {
			_, err := l.Join(lab.PlayerConfig{Script: explore})
			must(t, err)
		}
		if second == 6 {
			l.Server.Kick(2, "enough")
		}
		w.Remove(visitor)
		visitor = foretick.Spawn(w, scouts.Scout{Position: dmath.Vec3{Z: 1.0 / 3}}, foretick.SpawnOptions{})
		must(t, l.Run(time.Second))
	}
	must(t, l.Server.Close(""))
	return session{file.Bytes(), hashes}
}

// recordIdle records a world that has no players.
func recordIdle(t testing.TB, game *foretick.Game, length time.Duration) []byte {
	t.Helper()
	l, err := lab.New(game, lab.Config{})
	must(t, err)
	var file bytes.Buffer
	must(t, l.Server.Record(&file, ""))
	must(t, l.Run(length))
	must(t, l.Server.Close(""))
	return file.Bytes()
}

func open(t testing.TB, game *foretick.Game, file []byte) *server.Playback {
	t.Helper()
	p, err := server.NewPlayback(game, bytes.NewReader(file), server.Config{})
	must(t, err)
	return p
}

func (s session) expect(t *testing.T, p *server.Playback, tick foretick.Tick) {
	t.Helper()
	if got := p.Server.World().Tick(); got != tick || p.StateHash() != s.hashes[tick] {
		t.Fatalf("at tick %d with hash %s, want tick %d with %s", got, p.StateHash(), tick, s.hashes[tick])
	}
}
