package client_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/test/labtest"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

func levelOf(data []byte) foretick.Asset[[]byte] {
	return foretick.Asset[[]byte]{Name: "level", Data: data, Decode: func(b []byte) ([]byte, error) { return b, nil }}
}

// noise returns data that does not compress.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return data
}

func playing(p *lab.Player) func() bool {
	return func() bool { return p.Client.Status() == client.Synchronised }
}

func TestOnlyTheAssetsThatAClientLacksAreSent(t *testing.T) {
	type music string
	data, tune := noise(300_000), bytes.Repeat([]byte("la"), 500_000)
	game := func(level, song []byte) *foretick.Game {
		return labtest.Walkers(levelOf(level), foretick.Asset[music]{Name: "music", Data: song, Decode: func(b []byte) (music, error) { return music(b), nil }})
	}
	r := labtest.Start(t, game(data, tune), lab.Config{Seed: 1, Link: lab.Link{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.03}})
	for name, c := range map[string]struct {
		game *foretick.Game
		most uint64
	}{
		"both":          {game(data, tune), 2000},
		"the level":     {game(data, nil), 10_000},
		"an older one":  {game([]byte{1}, tune), 400_000},
		"neither asset": {game(nil, nil), 400_000},
	} {
		p := r.AddWith(lab.PlayerConfig{Game: c.game})
		r.Until(20*second, "it plays", playing(p))
		w, got := p.Client.World(), p.Client.Stats().BytesIn
		if !bytes.Equal(foretick.Loaded[[]byte](w), data) || foretick.Loaded[music](w) != music(tune) || got > c.most {
			t.Errorf("a client that had %s was sent %d bytes, or has other assets", name, got)
		}
	}
}

func TestOnlyAStalledDownloadTimesOut(t *testing.T) {
	const size = 500_000
	slow, err := lab.ReadTrace(strings.NewReader("47\n")) // 256 kbit/s
	must(t, err)
	r := labtest.Start(t, labtest.Walkers(levelOf(noise(size))), lab.Config{Server: server.Config{JoinTimeout: 4 * second}})
	p := r.AddWith(lab.PlayerConfig{Game: labtest.Walkers(levelOf(nil)), Link: &lab.Link{RTT: 100 * ms, TraceDown: slow}})
	for last := 0; ; {
		r.Play(2 * second)
		progress := p.Client.Progress()
		if playing(p)() && progress == (client.Progress{}) {
			break
		}
		if p.Err() != nil || progress.Loaded <= last || progress.Total != size || r.Now() > 30*second {
			t.Fatalf("after %v it has gone from %d to %+v: %v", r.Now(), last, progress, p.Err())
		}
		last = progress.Loaded
	}

	onlySmall := func(_ bool, datagram []byte) bool { return len(datagram) > 500 }
	stuck := r.AddWith(lab.PlayerConfig{Game: labtest.Walkers(levelOf(nil)), Link: &lab.Link{Drop: onlySmall}})
	r.Play(6 * second)
	if err := stuck.Err(); err == nil || !strings.Contains(err.Error(), "stalled for 4s") {
		t.Errorf("a stalled download ended with %v", err)
	}
}

func TestJoinersShareTheServersAssets(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	data := noise(4 << 20)
	r := labtest.Start(t, labtest.Walkers(levelOf(data)), lab.Config{Link: lab.Link{RTT: 50 * ms}})
	before, lacking := heap(), labtest.Walkers(levelOf(nil))
	other := labtest.Start(t, labtest.Walkers(levelOf(data)), lab.Config{})
	if grown := heap() - before; grown > 1<<20 {
		t.Errorf("a second world with the same level took %d bytes", grown)
	}
	runtime.KeepAlive(other)

	// These ask for the level, and then take none of it.
	for range 150 {
		r.AddWith(lab.PlayerConfig{Game: lacking, Link: &lab.Link{Drop: func(_ bool, datagram []byte) bool { return len(datagram) > 500 }}})
	}
	r.Play(second)
	if grown := heap() - before; grown > 150*200_000 || r.Players()[149].Client.Progress().Total != len(data) {
		t.Errorf("150 joiners took %d bytes", grown)
	}
}

func TestAServerOnlyAssetStaysThere(t *testing.T) {
	secret := levelOf([]byte("under the oak"))
	secret.ServerOnly = true
	r := labtest.Start(t, labtest.Walkers(secret), lab.Config{})
	declares, omits := r.Add(nil), r.AddWith(lab.PlayerConfig{Game: labtest.Walkers()})
	r.Settle()
	if string(foretick.Loaded[[]byte](r.World())) != "under the oak" || !playing(omits)() {
		t.Fatalf("a client that does not declare it got %v", omits.Err())
	}
	defer func() {
		if cause := fmt.Sprint(recover()); !strings.Contains(cause, "ServerOnly") {
			t.Errorf("a client that asked for it got %s", cause)
		}
	}()
	foretick.Loaded[[]byte](declares.Client.World())
}

func TestAnAssetThatDoesNotDecodeEndsTheJoinInWords(t *testing.T) {
	r := labtest.Start(t, labtest.Walkers(levelOf([]byte("x"))), lab.Config{})
	picky := levelOf(nil)
	picky.Decode = func([]byte) ([]byte, error) { return nil, errors.New("it is too new") }
	p := r.AddWith(lab.PlayerConfig{Game: labtest.Walkers(picky)})
	r.Play(second)
	if err := p.Err(); err == nil || !strings.Contains(err.Error(), `asset "level": it is too new`) {
		t.Errorf("got %v", err)
	}
}

func TestADriverThatCannotTravelSaysSo(t *testing.T) {
	var why string
	r := labtest.Start(t, labtest.Walkers(), lab.Config{Server: server.Config{TravelFailed: func(_ foretick.PlayerID, reason string) { why = reason }}})
	p := r.Add(nil)
	r.Settle()
	must(t, r.Server.Travel(p.Client.Player(), server.Route{World: "cave"}))
	r.Play(second)
	if !strings.Contains(why, "cannot follow") || !playing(p)() {
		t.Errorf("the server heard %q, and the client ended with %v", why, p.Err())
	}
}
