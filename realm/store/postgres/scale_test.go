//go:build e2e

package postgres_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/test/service"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store/postgres"
)

const (
	playersInAWorld = 100
	characterBytes  = 1000
	// writers is how many worlds commit at once.
	writers = 8
)

// world is a run and the characters that it has claimed.
type world struct {
	tenure *ledger.Tenure
	held   []*ledger.Held
}

// BenchmarkRealm logs characters in one after another. Then, on each iteration, every
// world commits all its characters, with data that does not compress.
func BenchmarkRealm(b *testing.B) {
	for _, characters := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(characters, " characters"), func(b *testing.B) {
			l, life := newNode(b)
			worlds, logins := make([]world, characters/playersInAWorld), make([]time.Duration, characters)
			for i := range logins {
				if i%playersInAWorld == 0 {
					_, err := l.Beat(b.Context(), life, ledger.Status{Types: []string{"zone"}}, false, ledger.News{})
					check(b, err)
				}
				logins[i] = worlds[i/playersInAWorld].logIn(b, l, life, i)
			}
			var rows, bytes atomic.Int64
			for b.Loop() {
				var committing sync.WaitGroup
				for writer := range writers {
					committing.Go(func() {
						for i := writer; i < len(worlds); i += writers {
							r, n := worlds[i].commit(b, l)
							rows.Add(int64(r))
							bytes.Add(int64(n))
						}
					})
				}
				committing.Wait()
			}
			seconds := b.Elapsed().Seconds()
			slices.Sort(logins)
			b.ReportMetric(float64(b.N*len(worlds))/seconds, "commits/s")
			b.ReportMetric(float64(rows.Load())/seconds, "rows/s")
			b.ReportMetric(float64(bytes.Load())/seconds/1e6, "MB/s")
			b.ReportMetric(logins[characters/2].Seconds()*1000, "login-ms-p50")
			b.ReportMetric(logins[characters*99/100].Seconds()*1000, "login-ms-p99")
		})
	}
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func newNode(b *testing.B) (*ledger.Ledger, ledger.Life) {
	s, err := postgres.Driver.Open(b.Context(), service.Postgres(b).URL+"?sslmode=disable", serve)
	check(b, err)
	b.Cleanup(func() { _ = s.Close() })
	config, err := realm.Config{Types: []realm.Type{{Name: "zone", Mode: realm.OnDemand, Public: true}}}.Check()
	check(b, err)
	l := &ledger.Ledger{Store: s, Config: config, Entropy: rand.Reader, Sleep: func(_ context.Context, d time.Duration) error {
		return fmt.Errorf("a transaction had to wait for %v", d)
	}}
	life := ledger.Life{Node: "one", ID: l.NewID()}
	check(b, l.Enrol(b.Context(), life, ledger.Status{Types: []string{"zone"}}, false))
	return l, life
}

// logIn returns the time that the store's part of a login took.
func (w *world) logIn(b *testing.B, l *ledger.Ledger, life ledger.Life, player int) time.Duration {
	began, account := time.Now(), fmt.Sprint("account-", player)
	route, _, err := l.Enter(b.Context(), ledger.Login{
		Account: account, Token: account, Expires: began.Add(time.Minute), World: fmt.Sprint("zone/", player/playersInAWorld),
	})
	check(b, err)
	if w.tenure == nil {
		w.tenure, err = l.Open(b.Context(), route.Run, life)
		check(b, err)
	}
	session, err := l.Spend(b.Context(), route.Run, route.Ticket)
	check(b, err)
	held, err := l.Claim(b.Context(), route.Run, session)
	check(b, err)
	w.held = append(w.held, held)
	return time.Since(began)
}

func (w *world) commit(b *testing.B, l *ledger.Ledger) (rows, bytes int) {
	cut := ledger.Cut{Wall: time.Now()}
	for _, held := range w.held {
		data := make([]byte, characterBytes)
		_, _ = rand.Read(data)
		cut.Characters = append(cut.Characters, ledger.Saving{Held: held, Data: data})
	}
	commit, stamp, err := l.Commit(b.Context(), w.tenure, cut, func(err error) { b.Error(err) })
	if err != nil {
		b.Error(err)
		return 0, 0
	}
	commit.Done(stamp)
	return commit.Size()
}
