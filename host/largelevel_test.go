package host_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/collide/level"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/host"
	"github.com/foretick/foretick/host/internal/join"
	"github.com/foretick/foretick/internal/engine/handshake"
	"github.com/foretick/foretick/internal/engine/journey"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/transport"
	"github.com/foretick/foretick/transport/udp"
)

var (
	triangles = flag.Int("triangles", 0, "the size of the level that TestACrowdJoinsALargeLevel serves; without it the test is skipped")
	joiners   = flag.Int("joiners", 200, "how many clients join it together")
	levelFile = flag.String("serve-level", "", "has that test serve this level, as its own child process")
)

// hills returns a compiled level of about a number of triangles.
func hills(t *testing.T, triangles int) []byte {
	var l level.Level
	side, random := uint32(math.Sqrt(float64(triangles)/2))+1, dmath.NewRand(1)
	for i := range side * side {
		x, z := float64(i%side), float64(i/side)
		l.Vertices = append(l.Vertices, dmath.Vec3{X: x, Y: 8*math.Sin(x/30)*math.Cos(z/20) + random.Range(0, 0.2), Z: z})
		if i%side > 0 && i/side > 0 {
			l.Triangles = append(l.Triangles, [3]uint32{i, i - side, i - 1}, [3]uint32{i - 1, i - side, i - side - 1})
		}
	}
	l.Spawns, l.RespawnBelow = []level.Spawn{{Position: dmath.Vec3{X: 5, Y: 10, Z: 5}}}, -50
	must(t, l.Compile())
	return l.Encode()
}

func gameOn(data []byte) *foretick.Game {
	return testgame.New(testgame.WalkerKind(), foretick.Asset[*level.Level]{Name: "level", Data: data, Decode: level.Decode})
}

func TestACrowdJoinsALargeLevel(t *testing.T) {
	if *levelFile != "" {
		data, err := os.ReadFile(*levelFile)
		must(t, err)
		ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt)
		defer stop()
		app := host.App{Name: "hills", Game: func(host.Options) (*foretick.Game, error) { return gameOn(data), nil }}
		must(t, host.Run(ctx, app, []string{"serve", "--http=127.0.0.1:0"}, os.Stdout, io.Discard))
		return
	}
	if *triangles == 0 {
		t.Skip("it needs -triangles, such as 2000000")
	}
	data, stdout := hills(t, *triangles), new(output)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name(), "-serve-level="+writeFile(t, "level", string(data)))
	child.Stdout = stdout
	must(t, child.Start())
	t.Cleanup(func() { _ = child.Wait() }) // the test's end kills it
	s := &served{t: t, url: stdout.await(t, `(http://\S+/)`)}
	get(t, s.url+"debug/pprof/heap?gc=1")
	heap, ticks, began := s.metric("go_memstats_heap_alloc_bytes"), s.metric("foretick_ticks_total"), time.Now()

	game, peak, allocated := gameOn(nil), heap, s.metric("go_memstats_alloc_bytes_total")
	crowd := make([]*joiner, *joiners)
	for i := range crowd {
		crowd[i] = newJoiner(t, s.url, game, data)
	}
	for playing, sampled := 0, began; playing < len(crowd); time.Sleep(30 * time.Millisecond) {
		playing = 0
		for _, j := range crowd {
			if j.update(); j.client.Status() == client.Synchronised {
				playing++
			}
		}
		if time.Since(began) > 4*time.Minute {
			t.Fatalf("only %d play after four minutes", playing)
		}
		if time.Since(sampled) > time.Second/4 || playing == len(crowd) {
			peak, sampled = max(peak, s.metric("go_memstats_heap_alloc_bytes")), time.Now()
		}
	}
	took, ticks := time.Since(began), s.metric("foretick_ticks_total")-ticks
	slips, overruns := s.metric("foretick_slips_total"), s.metric("foretick_tick_overruns_total")
	t.Logf("%d clients fetched %.1f MB each (%.1f MB packed) and played after %.1f s", len(crowd), float64(len(data))/1e6, float64(crowd[0].packed)/1e6, took.Seconds())
	t.Logf("the heap grew by %.1f MB at most; %.0f ticks ran of %.0f, with %.0f overruns and %.0f slips", (peak-heap)/1e6, ticks, 30*took.Seconds(), overruns, slips)
	t.Logf("the server allocated %.1f MB in all, and sent %.1f MB in datagrams", (s.metric("go_memstats_alloc_bytes_total")-allocated)/1e6, s.metric("foretick_bytes_out_total")/1e6)
	if peak-heap > 100e6 || slips > 0 {
		t.Error("the heap grew by over 100 MB, or ticks were lost")
	}
}

// checking has the joiners check the level one at a time, which leaves a core for their frames.
var checking sync.Mutex

// joiner is a client on UDP that fetches the level whole and then drops it for a copy that all
// share, so that one process can hold hundreds.
type joiner struct {
	t       *testing.T
	client  *client.Client
	journey *journey.Journey
	epoch   time.Time
	url     string
	level   []byte
	packed  int
	line    *journey.Line
	socket  transport.Client
}

func newJoiner(t *testing.T, url string, game *foretick.Game, level []byte) *joiner {
	c, err := client.New(game, client.Config{Skim: true})
	must(t, err)
	j := &joiner{t: t, client: c, epoch: time.Now(), url: url, level: level}
	j.journey = journey.New(c, journey.Config{Grace: -1}, j)
	t.Cleanup(j.journey.Close)
	return j
}

func (j *joiner) update() {
	poll, cancel := context.WithCancel(j.t.Context())
	cancel()
	for j.socket != nil {
		datagram, err := j.socket.Receive(poll)
		if err != nil {
			break
		}
		j.line.Receive(datagram.At.Sub(j.epoch), datagram.Data)
	}
	must(j.t, j.journey.Update(time.Since(j.epoch)))
}

func (j *joiner) Dial(line *journey.Line) {
	var offer join.Offer
	must(j.t, json.Unmarshal([]byte(get(j.t, j.url+"join").body), &offer))
	socket, err := udp.Dial(j.t.Context(), offer.UDP.Address, udp.PublicKey(offer.UDP.Key), offer.World)
	must(j.t, err)
	j.line, j.socket = line, socket
	line.Open(func(datagram []byte) { _ = socket.Send(datagram) }, true)
}

func (j *joiner) Hangup(*journey.Line) { _ = j.socket.Close() }

func (j *joiner) Fetch(_ *journey.Line, d *handshake.Download) {
	j.packed = d.PackedSize
	request, err := http.NewRequestWithContext(j.t.Context(), http.MethodGet, fmt.Sprintf("%sjoin/assets/%x", j.url, d.Hash), nil)
	must(j.t, err)
	request.Header.Set("Accept-Encoding", "gzip")
	request.Close = true
	go func() {
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			j.t.Error(err)
			return
		}
		defer func() { _ = response.Body.Close() }()
		loaded := int64(0)
		for n := int64(0); err == nil; loaded += n {
			d.Advance(int(loaded))
			n, err = io.CopyN(io.Discard, response.Body, 64<<10)
		}
		if loaded != int64(d.PackedSize) {
			j.t.Errorf("it got %d bytes of %d: %v", loaded, d.PackedSize, err)
		}
		d.Advance(d.Size)
		checking.Lock()
		defer checking.Unlock()
		d.Finish(j.level)
	}()
}
