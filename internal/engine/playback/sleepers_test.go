package playback_test

import (
	"bytes"
	_ "embed"
	"flag"
	"os"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/test/scouts"
	"github.com/foretick/foretick/lab"
)

var (
	//go:embed testdata/v2-sleepers.rec
	sleepers []byte

	recordSleepersTo = flag.String("record-sleepers", "", "write a sample with sleepers to this file")
)

const sleepersHash = "cdb19f781c34d527"

// recordSleepers records scouts that fall asleep, and are woken by an alarm or a change, or removed.
func recordSleepers(t testing.TB) []byte {
	l, err := lab.New(newGame(), lab.Config{Seed: 7})
	must(t, err)
	var file bytes.Buffer
	must(t, l.Server.Record(&file, ""))
	w := l.Server.World()
	var ids []foretick.EntityID
	for i := range 6 {
		ids = append(ids, foretick.Spawn(w, scouts.Scout{Position: dmath.Vec3{X: float64(i)}}, foretick.SpawnOptions{}))
		w.Sleep(ids[i])
	}
	w.SleepUntil(ids[0], w.Tick().Add(330))
	must(t, l.Run(9*time.Second))
	w.Remove(ids[1])
	w.Teleport(ids[2])
	must(t, l.Run(3*time.Second))
	must(t, l.Server.Close(""))
	return file.Bytes()
}

func TestTheSampleWithSleepersShowsThem(t *testing.T) {
	if *recordSleepersTo != "" {
		must(t, os.WriteFile(*recordSleepersTo, recordSleepers(t), 0o600))
	}
	p := open(t, newGame(), sleepers)
	must(t, p.Seek(p.Last()))
	w, asleep := p.Server.World(), 0
	for id := range foretick.All[*scouts.Scout](w) {
		if w.Asleep(id) {
			asleep++
		}
	}
	if asleep != 3 {
		t.Errorf("%d scouts sleep at the end, want 3", asleep)
	}
}
