package host

import (
	"log/slog"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/test/rig"
	"github.com/foretick/foretick/internal/test/testgame"
	"github.com/foretick/foretick/server"
	"github.com/foretick/foretick/transport"
)

func TestADozeLosesNoTickAndIsNoOverload(t *testing.T) {
	hub, err := transport.NewHub(transport.Config{})
	rig.Check(t, err)
	endpoint, err := hub.Open(defaultWorld)
	rig.Check(t, err)
	s, err := server.New(testgame.New(testgame.WalkerKind()), server.Config{}, 0)
	rig.Check(t, err)
	w := newWorld(defaultWorld, s, endpoint, slog.New(slog.DiscardHandler))
	wake := func(at time.Duration) server.Stats {
		w.catchUp(w.epoch.Add(at))
		rig.Check(t, w.tick(w.epoch.Add(at)))
		return s.Stats()
	}
	for i := range time.Duration(10) {
		wake(i * doze)
	}
	if stats := wake(10 * doze); stats.Ticks != 300 || stats.Slips+stats.SheddingTicks > 0 {
		t.Errorf("after ten dozes: %+v", stats)
	}
	if stats := wake(time.Hour); stats.Ticks > 400 || stats.Slips != 1 {
		t.Errorf("after the machine slept for an hour: %+v", stats)
	}
	if !w.mayDoze(30, time.Millisecond) || w.mayDoze(30, 100*time.Millisecond) {
		t.Error("only a world with cheap ticks may doze")
	}
}
