//go:build !js

package ledger_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

var writeSample = flag.String("write-sample", "", "write the rows of a small realm to this file, for a new format")

// rig is a ledger with one node, whose store's clock moves only while the ledger sleeps.
type rig struct {
	*ledger.Ledger
	t    testing.TB
	now  time.Time
	life ledger.Life
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRig(t testing.TB, rows []store.Row) *rig {
	r := &rig{t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), life: ledger.Life{Node: "a", ID: 1}}
	config := must(realm.Config{Types: []realm.Type{{Name: "town", Lasting: true}, {Name: "match", Mode: realm.OnDemand, Seats: 2, Public: true}}}.Check())
	r.Ledger = &ledger.Ledger{
		Store: &store.Memory{Clock: func() time.Time { return r.now }}, Config: config, Entropy: rand.NewChaCha8([32]byte{byte(len(rows))}),
		Sleep: func(_ context.Context, d time.Duration) error {
			r.now = r.now.Add(d)
			return nil
		},
	}
	for _, row := range rows {
		must(0, r.Store.Write(t.Context(), 1, []store.Change{{Table: row.Table, Group: row.Group, Key: row.Key, Force: true, Meta: row.Meta, Data: row.Data}}))
	}
	return r
}

func (r *rig) enrol() error {
	return r.Enrol(r.t.Context(), r.life, ledger.Status{Types: []string{"town", "match"}}, true)
}

func (r *rig) enter(account, world string) (route ledger.Route, pass string) {
	route, pass, err := r.Enter(r.t.Context(), ledger.Login{Account: account, World: world, Token: account + world, Expires: r.now})
	return must(route, err), pass
}

// play logs an account in to the town, and claims its character.
func (r *rig) play(account string) (*ledger.Tenure, *ledger.Held, error) {
	ctx := r.t.Context()
	route, _, err := r.Enter(ctx, ledger.Login{Account: account})
	if err != nil {
		return nil, nil, err
	}
	tenure, err := r.Open(ctx, route.Run, r.life)
	if err != nil {
		return nil, nil, err
	}
	held, err := r.Claim(ctx, route.Run, must(r.Spend(ctx, route.Run, route.Ticket)))
	return tenure, held, err
}

func (r *rig) commit(tenure *ledger.Tenure, cut ledger.Cut) error {
	cut.Wall = r.now
	commit, stamp, err := r.Commit(r.t.Context(), tenure, cut, func(error) {})
	if err == nil {
		commit.Done(stamp)
	}
	return err
}

func (r *rig) rows() []store.Row {
	var queries []store.Query
	for _, table := range store.Tables() {
		queries = append(queries, store.Query{Table: table})
	}
	return slices.Concat(must(r.Store.Read(r.t.Context(), queries...)).Rows...)
}

func TestATicketIsGoodOnceForOneWorldAndOnlyANodeCanMakeOne(t *testing.T) {
	r, ctx := newRig(t, nil), t.Context()
	must(0, r.enrol())
	route, pass := r.enter("ada", "match/1")
	other, _ := r.enter("bo", "match/2")
	secret, _, _ := strings.Cut(route.Ticket, ".")
	refused := func(what string, run ledger.Run, ticket string) {
		if _, err := r.Spend(ctx, run, ticket); err == nil {
			t.Errorf("%s was let in", what)
		}
	}
	refused("a ticket for another world", other.Run, route.Ticket)
	refused("a ticket with another account", other.Run, secret+".bo")
	refused("a pass", route.Run, pass)
	refused("what the store holds of a ticket", route.Run, ledger.Hash(secret)+".ada")
	refused("an empty secret", route.Run, ".nobody")
	if _, err := r.Return(ctx, route.Ticket); err == nil {
		t.Error("a ticket was taken for a pass")
	}
	must(r.Spend(ctx, route.Run, route.Ticket))
	refused("a used ticket", route.Run, route.Ticket)

	r.now = r.now.Add(time.Minute)
	refused("an old ticket", other.Run, other.Ticket)
	must(r.Return(ctx, pass))
	r.now = r.now.Add(11 * time.Minute)
	if _, err := r.Return(ctx, pass); err == nil {
		t.Error("an old pass was taken")
	}
}

// forgetful makes each write twice, and loses the first reply.
type forgetful struct {
	store.Store
	last store.Stamp
}

func (f *forgetful) Write(ctx context.Context, stamp store.Stamp, changes []store.Change) error {
	err := f.Store.Write(ctx, stamp, changes)
	if f.last != stamp {
		f.last, err = stamp, errors.New("the reply was lost")
	}
	return err
}

func TestEveryStepFindsOutWhatBecameOfALostReply(t *testing.T) {
	r := newRig(t, nil)
	r.Store = &forgetful{Store: r.Store}
	must(0, r.enrol())
	r.enter("bo", "match/1")
	tenure, held, err := r.play("ada")
	must(0, err)
	letter := realm.StoredLetter{To: realm.Address{Account: "bo", Character: "main"}}
	must(0, r.commit(tenure, ledger.Cut{Posted: []realm.StoredLetter{letter}, Characters: []ledger.Saving{{Held: held, Data: []byte("1")}}}))
	must(0, r.commit(tenure, ledger.Cut{Ending: ledger.Moved, Characters: []ledger.Saving{{Held: held, Data: []byte("2"), Release: true}}}))
	contents := must(r.Contents(t.Context()))
	if held.Epoch() != 1 || len(contents.Letters) != 1 || string(contents.Characters[0].Data) != "2" {
		t.Errorf("the epoch is %d, and the store has %+v", held.Epoch(), contents)
	}
}

func TestARestartOnTheSameNodeRaisesTheEpochAndEndsTheLastRun(t *testing.T) {
	r := newRig(t, nil)
	must(0, r.enrol())
	old, stale, err := r.play("ada")
	must(0, err)
	r.life.ID++
	must(0, r.enrol())
	_, held, err := r.play("ada")
	must(0, err)
	for _, cut := range []ledger.Cut{{}, {Characters: []ledger.Saving{{Held: stale, Data: []byte("stale")}}}} {
		if err := r.commit(old, cut); !errors.Is(err, ledger.ErrLost) || held.Epoch() != 2 {
			t.Errorf("the last run's commit gave %v, and the epoch is %d", err, held.Epoch())
		}
	}
}

func sample() (rows []store.Row) {
	must(0, json.Unmarshal(must(os.ReadFile("testdata/store-1.json")), &rows))
	return rows
}

func TestAStoreOfTheFirstFormatOpens(t *testing.T) {
	if *writeSample != "" {
		r := newRig(t, nil)
		must(0, r.enrol())
		must(r.RealmID(t.Context()))
		r.enter("bo", "match/1")
		tenure, held, err := r.play("ada")
		must(0, err)
		must(0, r.commit(tenure, ledger.Cut{Characters: []ledger.Saving{{Held: held, Data: []byte("earlier")}}}))
		must(0, r.commit(tenure, ledger.Cut{
			Characters: []ledger.Saving{{Held: held, Data: []byte("hero")}}, SetEntities: true, Entities: []realm.StoredEntity{{Kind: "chest", Data: []byte("gold")}},
			Posted: []realm.StoredLetter{{To: realm.Address{Account: "ada", Character: "main"}, Name: "parcel", Data: []byte("gift")}},
		}))
		must(0, os.WriteFile(*writeSample, must(json.MarshalIndent(r.rows(), "", " ")), 0o644))
	}
	r := newRig(t, sample())
	r.life.ID++
	must(0, errors.Join(r.enrol(), r.Sweep(t.Context()), r.Forget(t.Context())))
	tenure, held, err := r.play("ada")
	must(0, err)
	versions := must(r.Versions(t.Context(), realm.Address{Account: "ada", Character: "main"}))
	got := []string{string(held.Data()), string(held.Letters[0].Data), tenure.Entities[0].Kind, string(tenure.Entities[0].Data), string(versions[1].Data)}
	if want := []string{"hero", "gift", "chest", "gold", "earlier"}; !slices.Equal(got, want) || tenure.Fresh() {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARowFromANewerReleaseIsLeftAlone(t *testing.T) {
	for _, table := range []store.Table{store.Characters, store.Accounts, store.Worlds} {
		rows := sample()
		const newer = `{"format":2,"epoch":"of another type"}`
		at := slices.IndexFunc(rows, func(row store.Row) bool { return row.Table == table && row.Group != "match" })
		rows[at].Meta = []byte(newer)
		r := newRig(t, rows)
		r.life.ID++
		must(0, r.enrol())
		_, _, err := r.play("ada")
		kept := slices.ContainsFunc(r.rows(), func(row store.Row) bool { return string(row.Meta) == newer })
		if !errors.Is(err, ledger.ErrUnreadable) || !strings.Contains(err.Error(), "version 2") || !strings.Contains(err.Error(), rows[at].Group) || !kept {
			t.Errorf("%s gave %v, and the row is kept: %v", table, err, kept)
		}
	}
}

// FuzzRows damages one row of a store, which must never cause a panic or a wait without end.
func FuzzRows(f *testing.F) {
	rows := sample()
	for i, row := range rows {
		f.Add(uint(i), row.Meta, row.Data)
	}
	f.Fuzz(func(t *testing.T, at uint, meta, data []byte) {
		damaged := slices.Clone(rows)
		row := &damaged[at%uint(len(rows))]
		row.Meta, row.Data = meta, data
		r, ctx := newRig(t, damaged), t.Context()
		r.life.ID = 1 << 40
		_, _, _ = r.enrol(), r.Sweep(ctx), r.Forget(ctx)
		_, _ = r.Contents(ctx)
		_, _ = r.Survey(ctx)
		if tenure, held, err := r.play("ada"); err == nil {
			_ = r.commit(tenure, ledger.Cut{Characters: []ledger.Saving{{Held: held, Data: []byte("new"), Release: true}}})
		}
	})
}

func TestALoginThatNeverArrivesDoesNotStrandThePlayer(t *testing.T) {
	r, ctx := newRig(t, nil), t.Context()
	must(0, r.enrol())
	town, pass := r.enter("ada", "")
	must(r.Open(ctx, town.Run, r.life))
	playing := must(r.Spend(ctx, town.Run, town.Ticket))
	must(r.Claim(ctx, town.Run, playing))
	travel := func() error {
		_, err := r.Travel(ctx, town.Run, []ledger.Session{playing}, realm.Place{Type: "match", Key: "2"})
		return err
	}

	_, abandoned := r.enter("ada", "match/1")
	if travel() == nil {
		t.Error("the first client overtook a login that was on its way")
	}
	r.now = r.now.Add(31 * time.Second)
	if err := travel(); err != nil {
		t.Fatal("the first client cannot travel:", err)
	}
	if _, err := r.Return(ctx, abandoned); err == nil {
		t.Error("two clients have a pass")
	}
	if _, err := r.Return(ctx, pass); err != nil {
		t.Error("the first client cannot come back:", err)
	}

	must(0, r.Revoke(ctx, playing))
	r.now = r.now.Add(31 * time.Second)
	if travel() == nil {
		t.Error("a client that was kicked got its pass back")
	}
}
