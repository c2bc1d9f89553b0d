package sample_test

import (
	"bytes"
	_ "embed"
	"errors"
	"flag"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/client"
	"github.com/foretick/foretick/internal/format/record"
	"github.com/foretick/foretick/internal/format/record/sample"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

var (
	//go:embed testdata/v1.rec
	version1 []byte

	recordTo = flag.String("record", "", "write a sample of the present version to this file")
)

const version1Hash = "6bf929f755b684f7"

func TestVersion1StillPlays(t *testing.T) {
	if *recordTo != "" {
		must(t, os.WriteFile(*recordTo, recordSession(t, newGame(), 14).file, 0o600))
	}
	p := open(t, newGame(), version1)
	must(t, p.Advance(p.Last()))
	played := p.StateHash()
	must(t, p.Seek(p.Last()))
	if played != version1Hash || p.StateHash() != version1Hash || p.CutShort() {
		t.Errorf("played to %s and sought to %s (cut short: %t), want %s", played, p.StateHash(), p.CutShort(), version1Hash)
	}
}

func TestReplayHasTheLabsHashOnEveryTick(t *testing.T) {
	s := recordSession(t, newGame(), 14)
	p := open(t, sample.New(nil, sample.ScoutKind()), s.file) // the asset comes from the file
	if got := int(p.Last().Sub(p.First())) + 1; got != len(s.hashes) || p.CutShort() {
		t.Fatalf("%d ticks (cut short: %t), want all %d", got, p.CutShort(), len(s.hashes))
	}
	for tick := p.First(); !tick.After(p.Last()); tick++ {
		must(t, p.Advance(tick))
		s.expect(t, p, tick)
	}
	if p.Advance(p.Last().Add(1)) == nil || p.Advance(p.First()) == nil {
		t.Error("it advanced past the end, or backwards")
	}
}

func TestSeekStartsFromAFullState(t *testing.T) {
	game, ticks := newGame(), 0
	game.Update = func(*foretick.World) { ticks++ }
	s := recordSession(t, game, 24)
	p := open(t, game, s.file)
	for _, after := range []foretick.Ticks{719, 0, 299, 300, 298, 598, 599, 640} {
		ticks = 0
		must(t, p.Seek(p.First().Add(after)))
		s.expect(t, p, p.First().Add(after))
		if want := int(after+1) % 300; ticks != want {
			t.Errorf("seeking %d ticks in ran %d ticks, want %d", after, ticks, want)
		}
	}
}

func TestSeekStartsOverWhenAFullStateIsNotEnough(t *testing.T) {
	game := newGame()
	game.Update = func(w *foretick.World) {
		count := foretick.Local[uint32](w)
		*count++
		for _, me := range foretick.All[*sample.Scout](w) {
			me.Luck = *count
		}
	}
	s := recordSession(t, game, 11)
	p := open(t, game, s.file)
	must(t, p.Seek(p.Last()))
	s.expect(t, p, p.Last())
}

func TestWhatJoinFetchedIsRecorded(t *testing.T) {
	game, database := newGame(), uint32(0)
	game.Join = func(w *foretick.World, p foretick.Player) {
		if database++; database%2 == 0 {
			foretick.Spawn(w, sample.Flare{}, foretick.SpawnOptions{})
		}
		foretick.Spawn(w, sample.Scout{Luck: database}, foretick.SpawnOptions{Owner: p.ID})
	}
	s := recordSession(t, game, 4)
	p := open(t, game, s.file)
	must(t, p.Advance(p.Last()))
	s.expect(t, p, p.Last())
}

func TestCutShortPlaysToItsLastWholeTick(t *testing.T) {
	s := recordSession(t, newGame(), 11)
	reached := foretick.Ticks(0)
	for length := len(s.file) / 8; length < len(s.file); length += 997 {
		p := open(t, newGame(), s.file[:length])
		must(t, p.Advance(p.Last()))
		s.expect(t, p, p.Last())
		if ticks := p.Last().Sub(p.First()); !p.CutShort() || ticks < reached {
			t.Fatalf("%d bytes hold %d ticks after fewer held %d (cut short: %t)", length, ticks, reached, p.CutShort())
		}
		reached = p.Last().Sub(p.First())
	}
	if p := open(t, newGame(), s.file[:len(s.file)-1]); !p.CutShort() || int(p.Last().Sub(p.First()))+1 != len(s.hashes) {
		t.Errorf("losing the last byte left ticks %d to %d", p.First(), p.Last())
	}
	s.file[len(s.file)/2]++
	if p := open(t, newGame(), s.file); !p.CutShort() || p.Advance(p.Last()) != nil {
		t.Error("a damaged byte did not end the recording cleanly")
	}
}

func TestRefusalsNameWhatDiffers(t *testing.T) {
	reordered, newer := sample.ScoutKind(), bytes.Clone(version1)
	reordered.Controllers[0].Order = 2
	newer[len(record.AppendStart(nil))-2]++
	for want, c := range map[string]struct {
		game *foretick.Game
		file []byte
	}{
		`kind "scout", controller "scout" was order 1 and is now order 2`: {sample.New(nil, reordered), version1},
		`kind "scout", field Position is only in the recording`:           {sample.New(nil, foretick.Kind[sample.Warp, sample.Input]{Name: "scout"}), version1},
		"version 2":                {newGame(), newer},
		"not a Foretick recording": {newGame(), []byte("<html>")},
		"before its first tick":    {newGame(), version1[:40]},
	} {
		if _, err := server.NewPlayback(c.game, bytes.NewReader(c.file), server.Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestChangedRulesDivergeAtTheirFirstTick(t *testing.T) {
	kind := sample.ScoutKind()
	kind.Controllers[0].Late = func(s foretick.Step, me *sample.Scout, _ *sample.Input) {
		if s.Tick() == 50 {
			me.Luck++
		}
	}
	p := open(t, sample.New(nil, kind), version1)
	if err := p.Advance(p.Last()); !errors.Is(err, server.ErrDiverged) || !strings.Contains(err.Error(), "tick 50:") {
		t.Errorf("got %v", err)
	}
}

func TestAFaultIsMetAgain(t *testing.T) {
	kind := sample.ScoutKind()
	kind.Controllers[0].Late = func(s foretick.Step, _ *sample.Scout, in *sample.Input) {
		if in.Look && s.IsServer() {
			panic("dazzled")
		}
	}
	game := sample.New([]byte("brisk"), kind)
	l, err := lab.New(game, lab.Config{})
	must(t, err)
	var file bytes.Buffer
	must(t, l.Server.Record(&file, ""))
	_, err = l.Join(lab.PlayerConfig{Script: explore})
	must(t, err)
	live := l.Run(time.Minute)
	p := open(t, game, file.Bytes())
	if again := p.Advance(p.Last()); live == nil || again == nil || again.Error() != live.Error() {
		t.Errorf("the server stopped with %v, and its replay with %v", live, again)
	}
}

// smallDisk is full after some bytes.
type smallDisk struct {
	bytes.Buffer
	room int
}

func (d *smallDisk) Write(p []byte) (int, error) {
	n, _ := d.Buffer.Write(p[:min(len(p), d.room-d.Len())])
	if n < len(p) {
		return n, errors.New("no space left")
	}
	return n, nil
}

func TestServerOutlivesAFullDisk(t *testing.T) {
	var log strings.Builder
	l, err := lab.New(newGame(), lab.Config{Server: server.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))}})
	must(t, err)
	disk := &smallDisk{room: 2000}
	must(t, l.Server.Record(disk, ""))
	must(t, l.Run(10*time.Second))
	if strings.Count(log.String(), "no space left") != 1 {
		t.Errorf("the log says %q", log.String())
	}
	if p := open(t, newGame(), disk.Bytes()); !p.CutShort() || p.Last() < 50 || p.Advance(p.Last()) != nil {
		t.Errorf("what was written ends at tick %d (cut short: %t)", p.Last(), p.CutShort())
	}
	if l.Server.Record(disk, "") == nil {
		t.Error("a recording began after the first tick")
	}
}

// theatre joins one spectator to a playback, with no delay.
type theatre struct {
	t        *testing.T
	playback *server.Playback
	client   *client.Client
	now      time.Duration
	down     [][]byte
}

func (h *theatre) Send(datagram []byte) { h.down = append(h.down, bytes.Clone(datagram)) }
func (h *theatre) Close()               {}

func (h *theatre) connect() {
	conn := h.playback.Server.Accept(h.now, h)
	h.client.Connect(h.now, func(datagram []byte) { conn.Receive(h.now, datagram) })
}

func (h *theatre) run(d time.Duration) error {
	for end := h.now + d; h.now < end; h.now += 10 * time.Millisecond {
		must(h.t, h.playback.Server.Update(h.now))
		for ; len(h.down) > 0; h.down = h.down[1:] {
			h.client.Receive(h.now, h.down[0])
		}
		if err := h.client.Update(h.now); err != nil {
			return err
		}
	}
	return nil
}

// expectWorld checks that the spectator has every scout as the server does.
func (h *theatre) expectWorld(tick foretick.Tick) {
	h.t.Helper()
	w, stats := h.playback.Server.World(), h.client.Stats()
	if w.Tick() != tick || stats.Verified != tick || stats.InterpolationDelay > 0 {
		h.t.Fatalf("the server is at tick %d and the spectator at %d, drawing %v; want %d", w.Tick(), stats.Verified, stats.View, tick)
	}
	for id, want := range foretick.All[*sample.Scout](w) {
		if got, ok := foretick.Get[*sample.Scout](h.client.World(), id); !ok || got.Position.Dist(want.Position) > 0.01 {
			h.t.Errorf("on tick %d the spectator has scout %d as %v, want %v", tick, id, got, want)
		}
	}
}

func TestSpectatorCanPauseStepAndSeek(t *testing.T) {
	p := open(t, newGame(), version1)
	c, err := client.New(newGame(), client.Config{})
	must(t, err)
	h := &theatre{t: t, playback: p, client: c}
	h.connect()
	must(t, h.run(3500*time.Millisecond))
	must(t, client.Send(c, sample.Warp{X: 99}))

	p.Paused = true
	tick := p.Server.World().Tick()
	must(t, h.run(15*time.Second))
	h.expectWorld(tick)
	must(t, p.Advance(tick.Add(1)))
	must(t, h.run(time.Second))
	h.expectWorld(tick.Add(1))

	p.Paused = false
	must(t, h.run(time.Second))
	if delay := c.Stats().InterpolationDelay; delay < 1 || delay > 4 {
		t.Errorf("after the pause the view trails by %v ticks", delay)
	}

	p.Paused = true
	must(t, p.Seek(p.First().Add(310)))
	var dropped *client.Disconnect
	if err := h.run(time.Second); !errors.As(err, &dropped) || !dropped.Resumable() {
		t.Fatalf("after a seek: %v", err)
	}
	h.connect()
	must(t, h.run(2*time.Second))
	h.expectWorld(p.First().Add(310))

	p.Paused = false
	must(t, h.run(6*time.Second))
	h.expectWorld(p.Last())
	if p.StateHash() != version1Hash {
		t.Errorf("being watched changed the hash to %s", p.StateHash())
	}
}

// FuzzPlayback puts any bytes in the place of a file, and of each sort of chunk
// behind a good CRC.
func FuzzPlayback(f *testing.F) {
	reader, _, err := record.Open(bytes.NewReader(version1))
	must(f, err)
	opening := version1[:reader.Offset():reader.Offset()]
	f.Add(version1[:2000])
	f.Add(opening[len(record.AppendStart(nil))+3:])
	var firstTick []byte
	for i := range 302 {
		kind, payload, err := reader.Next()
		must(f, err)
		if i == 0 {
			firstTick = record.AppendChunk(nil, kind, payload)
		}
		if i < 12 || kind == record.TypeKeyframe {
			f.Add(bytes.Clone(payload))
		}
	}
	game := newGame()
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{
			data,
			append(record.AppendChunk(record.AppendStart(nil), record.TypeHeader, data), firstTick...),
			record.AppendChunk(opening, record.TypeTick, data),
			append(record.AppendChunk(append(opening, firstTick...), record.TypeKeyframe, data), firstTick...),
		} {
			p, err := server.NewPlayback(game, bytes.NewReader(file), server.Config{})
			if err != nil {
				continue
			}
			var fault *foretick.Fault
			if err := p.Seek(p.Last()); errors.As(err, &fault) && strings.Contains(err.Error(), "runtime error") {
				t.Fatal(err, fault.Stack)
			}
		}
	})
}
