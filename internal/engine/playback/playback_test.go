package playback_test

import (
	"bytes"
	_ "embed"
	"errors"
	"flag"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/test/scouts"
	"github.com/foretick/foretick/lab"
	"github.com/foretick/foretick/server"
)

var (
	//go:embed testdata/v1.rec
	version1 []byte
	//go:embed testdata/v2.rec
	version2 []byte

	recordTo = flag.String("record", "", "write a sample of the present version to this file")
)

const version1Hash, version2Hash = "6bf929f755b684f7", "31185110420ed00a"

// samples holds each version's sample, by its state hash.
func samples() map[string][]byte {
	return map[string][]byte{version1Hash: version1, version2Hash: version2, sleepersHash: sleepers}
}

func TestStateHashOfEachVersionsSample(t *testing.T) {
	if *recordTo != "" {
		must(t, os.WriteFile(*recordTo, recordSession(t, newGame(), 15).file, 0o600))
	}
	for hash, file := range samples() {
		p := open(t, newGame(), file)
		must(t, p.Advance(p.Last()))
		played := p.StateHash()
		must(t, p.Seek(p.Last()))
		if played != hash || p.StateHash() != hash || p.CutShort() || len(p.Changes()) > 0 {
			t.Errorf("played to %s and sought to %s (cut short: %t, changes: %q), want %s", played, p.StateHash(), p.CutShort(), p.Changes(), hash)
		}
	}
}

func TestReplayHasTheLabsHashOnEveryTick(t *testing.T) {
	s := recordSession(t, newGame(), 14)
	p := open(t, scouts.New(nil, scouts.ScoutKind()), s.file) // the asset comes from the file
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

func TestSeekIsShortAndExactThoughAFullStateIsNotEnough(t *testing.T) {
	game, ticks := newGame(), 0
	game.Update = func(w *foretick.World) {
		count := foretick.Local[uint32](w)
		*count++
		ticks++
		for _, me := range foretick.All[*scouts.Scout](w) {
			me.Luck = *count
		}
	}
	s := recordSession(t, game, 21)
	p := open(t, game, s.file)
	ticks = 0
	must(t, p.Seek(p.First().Add(400)))
	s.expect(t, p, p.First().Add(400))
	if first, _ := foretick.Get[*scouts.Scout](p.Server.World(), 1); first.Luck != 401 || ticks != 1 {
		t.Errorf("a scout's luck is %d after %d ticks were run, want 401 after 1", first.Luck, ticks)
	}
	// Only a run from the start can tell that the rules are not at fault.
	must(t, p.Advance(p.Last()))
	s.expect(t, p, p.Last())
}

func TestAFullStateHasWhatTheGameSaves(t *testing.T) {
	game, ticks := newGame(), 0
	game.Update = func(w *foretick.World) {
		ticks++
		*foretick.Local[uint8](w) += 3
		first, _ := foretick.Get[*scouts.Scout](w, 1)
		first.Luck = uint32(*foretick.Local[uint8](w))
	}
	game.Save = func(w *foretick.World, dst []byte) []byte { return append(dst, *foretick.Local[uint8](w)) }
	game.Restore = func(w *foretick.World, saved []byte) { *foretick.Local[uint8](w) = saved[0] }
	p := open(t, game, recordIdle(t, game, 11*time.Second))
	ticks = 0
	must(t, p.Seek(320))
	if ticks != 20 {
		t.Errorf("the rules agreed with the recording for %d ticks after the full state, want 20", ticks)
	}
}

func TestSeekInALargeWorldRunsFewerTicks(t *testing.T) {
	game, ticks := newGame(), 0
	game.Update = func(*foretick.World) { ticks++ }
	game.Start = func(w *foretick.World) {
		for range 300 {
			foretick.Spawn(w, scouts.Flare{}, foretick.SpawnOptions{})
		}
	}
	p := open(t, game, recordIdle(t, game, 4*time.Second))
	ticks = 0
	must(t, p.Seek(p.First().Add(98)))
	if ticks != 49 {
		t.Errorf("it ran %d ticks", ticks)
	}
}

func TestWhatJoinFetchedIsRecorded(t *testing.T) {
	game, database := newGame(), uint32(0)
	game.Join = func(w *foretick.World, p foretick.Player) {
		if database++; database%2 == 0 {
			foretick.Spawn(w, scouts.Flare{}, foretick.SpawnOptions{})
		}
		foretick.Spawn(w, scouts.Scout{Luck: database}, foretick.SpawnOptions{Owner: p.ID})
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

func TestAFaultIsMetAgain(t *testing.T) {
	kind := scouts.ScoutKind()
	kind.Controllers[0].Late = func(s foretick.Step, _ *scouts.Scout, in *scouts.Input) {
		if in.Look && s.IsServer() {
			panic("dazzled")
		}
	}
	game := scouts.New([]byte("brisk"), kind)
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

// Loaded is a result of the game's own I/O.
//
//foretick:gen
type Loaded struct {
	Bytes []byte `foretick:"cap=100000"`
}

func TestWhatTheServerLoadedIsRecorded(t *testing.T) {
	var heard []string
	game := newGame()
	game.Join = func(_ *foretick.World, p foretick.Player) { heard = append(heard, p.Claims, p.Payload, p.Data) }
	game.Leave = game.Join
	game.Declares = append(game.Declares, foretick.Result[Loaded]{
		Name: "loaded", Receive: func(_ *foretick.World, l Loaded) { heard = append(heard, string(l.Bytes)) },
	})
	l, err := lab.New(game, lab.Config{Server: server.Config{
		Admission: func(a *server.Admission) { a.Accept(server.Identity{Claims: `{"é":1}`, Payload: "mage"}) },
		Load:      func(l *server.Loading) { l.Done([]byte{0, 255, 7}) },
	}})
	must(t, err)
	var file bytes.Buffer
	must(t, l.Server.Record(&file, ""))
	_, err = l.Join(lab.PlayerConfig{})
	must(t, err)
	must(t, server.Deliver(l.Server, Loaded{bytes.Repeat([]byte{0x80, 0}, 40_000)}))
	must(t, l.Run(11*time.Second))
	l.Server.Kick(1, "")
	must(t, l.Run(3*time.Second))
	must(t, l.Server.Close(""))

	live := heard
	heard = nil
	p := open(t, game, file.Bytes())
	must(t, p.Advance(p.First().Add(100)))
	must(t, p.Seek(p.Last())) // so that the one who leaves comes from a full state
	if len(live) != 7 || live[3] != "\x00\xff\x07" || !slices.Equal(heard, live) {
		t.Errorf("the playback heard %.20q, and the server %.20q", heard, live)
	}
}
