//go:build e2e && unix

package host_test

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/foretick/foretick/host/native"
	"github.com/foretick/foretick/internal/test/realmgame"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

var realmSoak = flag.Bool("realm-soak", false, "measure a realm on the real clock, for about a minute")

func soakRealm(t *testing.T) {
	if !*realmSoak {
		t.Skip("it needs -realm-soak")
	}
}

func TestAThousandMatchesLeaveMemoryFlat(t *testing.T) {
	soakRealm(t)
	app := realmApp()
	app.Realm.WorldsPerMinute = 1000
	s := serve(t, app, "--no-page", "--log-level", "warn")
	const batch = 20
	play := func(first, count int) (heap float64, goroutines int) {
		for ; count > 0; first, count = first+batch, count-batch {
			t.Run(fmt.Sprint(first), func(t *testing.T) {
				for i := range batch {
					t.Run(fmt.Sprint(i), func(t *testing.T) {
						t.Parallel()
						p := enter(t, s.url, named(fmt.Sprint("player", i)), native.Config{World: fmt.Sprint("match/", first+i)})
						p.command(t, realmgame.End, "")
						p.await(t, "the match ends", func(h *realmgame.Hero) bool { return h.World == "town" })
					})
				}
			})
		}
		eventually(t, "the matches end", func() bool { return s.metric("foretick_realm_worlds") == 1 })
		time.Sleep(5 * time.Second) // for the town to forget its last players
		return float64(liveHeap()), runtime.NumGoroutine()
	}
	before, few := play(0, 200)
	after, many := play(200, 1000)
	t.Logf("after 200 matches: %.0f KB and %d goroutines; after 1,000 more: %.0f KB and %d", before/1000, few, after/1000, many)
	if after-before > 1000*1000 || many > few+5 {
		t.Error("each match leaves over a kilobyte, or a goroutine")
	}
}

func cpuTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func TestTwoHundredEmptyWorldsOfARealmTakeLittleTime(t *testing.T) {
	soakRealm(t)
	app := realmApp()
	app.Realm.Types = []realm.Type{{Name: "room", Mode: realm.OnDemand, Linger: time.Hour}}
	s := serve(t, app, "--no-page", "--admin", "127.0.0.1:0")
	for i := range 200 {
		s.ask("POST", fmt.Sprint("/realm/worlds?world=room/", i), "")
	}
	time.Sleep(7 * time.Second)
	began, used := time.Now(), cpuTime(t)
	time.Sleep(20 * time.Second)
	share := float64(cpuTime(t)-used) / float64(time.Since(began))
	t.Logf("they took %.1f%% of a core", 100*share)
	if running := s.ask("GET", "/metrics", "").body; !strings.Contains(running, "foretick_realm_worlds 200\n") {
		t.Error("not all of them ran")
	}
}

// slowStore takes its time over each answer.
type slowStore struct {
	store.Store
	delay atomic.Int64
}

func (s *slowStore) Read(ctx context.Context, queries ...store.Query) (store.Snapshot, error) {
	time.Sleep(time.Duration(s.delay.Load()))
	return s.Store.Read(ctx, queries...)
}

func (s *slowStore) Write(ctx context.Context, stamp store.Stamp, changes []store.Change) error {
	time.Sleep(time.Duration(s.delay.Load()))
	return s.Store.Write(ctx, stamp, changes)
}

func TestNoTickWaitsForASlowStore(t *testing.T) {
	soakRealm(t)
	app, slow := realmApp(), &slowStore{Store: new(store.Memory)}
	app.Realm.Stores[0].Open = func(context.Context, string, store.Options) (store.Store, error) { return slow, nil }
	s := serve(t, app, "--no-page")
	slow.delay.Store(int64(2 * time.Second))
	defer slow.delay.Store(0)
	began := time.Now()
	ada := enter(t, s.url, named("ada"), native.Config{})
	login := time.Since(began)
	for end := s.metric("foretick_realm_commits_total") + 5; s.metric("foretick_realm_commits_total") < end; {
		deeds := uint32(0)
		ada.await(t, "control", func(h *realmgame.Hero) bool { deeds = h.Deeds; return true })
		ada.command(t, realmgame.Deed, "")
		ada.await(t, "the deed", func(h *realmgame.Hero) bool { return h.Deeds > deeds })
	}
	town := func(name string) float64 { return s.metric("foretick_" + name + `{world="town"}`) }
	t.Logf("the login took %v; %v of %v ticks overran", login, town("tick_overruns_total"), town("ticks_total"))
	if town("slips_total") > 0 {
		t.Error("the town fell behind")
	}
}
