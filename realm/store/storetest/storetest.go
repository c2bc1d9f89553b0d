// Package storetest checks that a store keeps the contract of [store.Store], on
// which all of a realm's guarantees rest.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/realm/store"
)

// Run runs every check as a subtest. Each calls open once, for an empty store,
// and closes it.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for _, check := range []struct {
		name string
		run  func(rig)
	}{
		{"EveryTableKeepsARow", everyTableKeepsARow},
		{"QueriesSelectAndSort", queriesSelectAndSort},
		{"Conditions", conditions},
		{"AConflictChangesNothing", aConflictChangesNothing},
		{"TextStaysText", textStaysText},
		{"ALargeCommit", aLargeCommit},
		{"OneOfManyWritersWins", oneOfManyWritersWins},
		{"ReadsSeeWholeWrites", readsSeeWholeWrites},
		{"AnEndedContextIsNoConflict", anEndedContextIsNoConflict},
		{"Copy", copies},
	} {
		t.Run(check.name, func(t *testing.T) {
			s := open(t)
			defer func() {
				if err := s.Close(); err != nil {
					t.Errorf("close: %v", err)
				}
			}()
			check.run(rig{t, s})
		})
	}
}

// rig is one subtest and its store.
type rig struct {
	*testing.T
	store store.Store
}

func (r rig) write(stamp store.Stamp, changes ...store.Change) {
	r.Helper()
	if err := r.store.Write(r.Context(), stamp, changes); err != nil {
		r.Fatalf("write: %v", err)
	}
}

func (r rig) read(queries ...store.Query) store.Snapshot {
	r.Helper()
	snapshot, err := r.store.Read(r.Context(), queries...)
	if err != nil || len(snapshot.Rows) != len(queries) {
		r.Fatalf("read %d lists for %d queries, with error %v", len(snapshot.Rows), len(queries), err)
	}
	return snapshot
}

// expect compares the rows of a query, written as group/key@stamp=data.
func (r rig) expect(q store.Query, want string) {
	r.Helper()
	var rows []string
	for _, row := range r.read(q).Rows[0] {
		rows = append(rows, fmt.Sprintf("%s/%s@%d=%s", row.Group, row.Key, row.Stamp, row.Data))
	}
	if got := strings.Join(rows, " "); got != want {
		r.Errorf("%+v gives %q, want %q", q, got, want)
	}
}

var characters = store.Query{Table: store.Characters}

// set changes a row of the table of characters.
func set(group, key string, condition store.Stamp, data string) store.Change {
	return store.Change{Table: store.Characters, Group: group, Key: key, If: condition, Meta: []byte("{}"), Data: []byte(data)}
}

func everyTableKeepsARow(r rig) {
	const stamp = 1<<63 - 1
	meta, data := []byte(`{"z":1,  "a":"\u0000é"}`), []byte{0, 255, '\\', '\'', 0}
	before := r.read().Now
	for _, table := range store.Tables() {
		r.write(stamp, store.Change{Table: table, Group: "g", Meta: meta, Data: data})
		snapshot := r.read(store.Query{Table: table})
		if len(snapshot.Rows[0]) != 1 {
			r.Fatalf("%s has %d rows, want 1", table, len(snapshot.Rows[0]))
		}
		row := snapshot.Rows[0][0]
		if row.Table != table || row.Group != "g" || row.Key != "" || row.Stamp != stamp || !bytes.Equal(row.Meta, meta) || !bytes.Equal(row.Data, data) {
			r.Errorf("%s holds %+v", table, row)
		}
		if before.IsZero() || row.Written.Before(before.Add(-time.Millisecond)) || row.Written.After(snapshot.Now.Add(time.Millisecond)) {
			r.Errorf("a row written between %v and %v says %v", before, snapshot.Now, row.Written)
		}
	}
}

func queriesSelectAndSort(r rig) {
	r.expect(characters, "")
	r.write(1)
	r.write(1, set("b", "y", 0, "1"), set("a", "y", 0, "2"), set("B", "", 0, ""), set("a", "Z", 0, "4"), set("ab", "y", 0, "5"))
	r.expect(characters, "B/@1= a/Z@1=4 a/y@1=2 ab/y@1=5 b/y@1=1")
	r.expect(store.Query{Table: store.Characters, Groups: []string{"b", "none", "a"}}, "a/Z@1=4 a/y@1=2 b/y@1=1")
	r.expect(store.Query{Table: store.Characters, Groups: []string{"a"}, Key: "y"}, "a/y@1=2")
	r.expect(store.Query{Table: store.Characters, Key: "y", NoData: true}, "a/y@1= ab/y@1= b/y@1=")
	if rows := r.read(store.Query{Table: store.Letters}, characters).Rows; len(rows[0]) != 0 || len(rows[1]) != 5 {
		r.Errorf("two queries give %d and %d rows, want 0 and 5", len(rows[0]), len(rows[1]))
	}
}

func conditions(r rig) {
	keep, remove, force := set("a", "k", 2, "ignored"), set("a", "k", 3, ""), set("a", "k", 0, "forced")
	keep.KeepData, keep.Meta, remove.Delete, force.Force = true, []byte(`{"kept":true}`), true, true
	forceRemove := force
	forceRemove.Delete = true
	for i, step := range []struct {
		change   store.Change
		stamp    store.Stamp
		conflict bool
		want     string
	}{
		{set("a", "k", 9, "x"), 1, true, ""},
		{set("a", "k", 0, "one"), 1, false, "a/k@1=one"},
		{set("a", "k", 0, "one"), 1, true, "a/k@1=one"},
		{keep, 2, true, "a/k@1=one"},
		{set("a", "k", 1, "two"), 2, false, "a/k@2=two"},
		{set("a", "k", 1, "two"), 2, true, "a/k@2=two"},
		{remove, 3, true, "a/k@2=two"},
		{keep, 3, false, "a/k@3=two"},
		{remove, 4, false, ""},
		{remove, 4, true, ""},
		{forceRemove, 5, false, ""},
		{force, 6, false, "a/k@6=forced"},
		{force, 7, false, "a/k@7=forced"},
		{forceRemove, 8, false, ""},
	} {
		err := r.store.Write(r.Context(), step.stamp, []store.Change{step.change})
		if errors.Is(err, store.ErrConflict) != step.conflict || err != nil && !step.conflict {
			r.Fatalf("step %d gives %v, want a conflict: %v", i, err, step.conflict)
		}
		r.expect(characters, step.want)
		if step.change.KeepData && err == nil && !bytes.Equal(r.read(characters).Rows[0][0].Meta, keep.Meta) {
			r.Error("KeepData did not set Meta")
		}
	}
}

func aConflictChangesNothing(r rig) {
	r.write(1, set("a", "", 0, "a"), set("b", "", 0, "b"), set("c", "", 0, "c"))
	remove, letter, forced := set("b", "", 1, ""), set("l", "", 0, "l"), set("f", "", 0, "f")
	remove.Delete, letter.Table, forced.Force = true, store.Letters, true
	good := []store.Change{set("a", "", 1, "new"), remove, letter, forced}
	for _, bad := range []store.Change{set("c", "", 9, "x"), set("c", "", 0, "x"), {Table: store.Worlds, Group: "w", If: 1, Delete: true}} {
		for at := range len(good) + 1 {
			if err := r.store.Write(r.Context(), 2, slices.Insert(slices.Clone(good), at, bad)); !errors.Is(err, store.ErrConflict) {
				r.Fatalf("got %v, want a conflict", err)
			}
			r.expect(characters, "a/@1=a b/@1=b c/@1=c")
			r.expect(store.Query{Table: store.Letters}, "")
		}
	}
	r.write(2, good...)
	r.expect(characters, "a/@2=new c/@1=c f/@2=f")
}

func textStaysText(r rig) {
	names := []string{`'; drop table characters; --`, `"`, `\`, `%`, `_`, `{a,b}`, `NULL`, `007`, `7`, ` a `, `a`, `A`, "é", "e\u0301", "🐉", "\n", strings.Repeat("x", 400)}
	for _, name := range names {
		r.write(1, set(name, name, 0, name))
	}
	for _, name := range names {
		r.expect(store.Query{Table: store.Characters, Groups: []string{name}, Key: name}, name+"/"+name+"@1="+name)
	}
}

func aLargeCommit(r rig) {
	const rows = 2000
	var groups []string
	for stamp := range store.Stamp(2) {
		changes := []store.Change{set("big", "", stamp, strings.Repeat("x", 4<<20))}
		groups = groups[:0]
		for i := range rows {
			groups = append(groups, fmt.Sprint("account ", i))
			changes = append(changes, set(groups[i], "main", stamp, strings.Repeat("y", 500)))
		}
		r.write(stamp+1, changes...)
	}
	got := r.read(store.Query{Table: store.Characters, Groups: append(groups, "big")}).Rows[0]
	if len(got) != rows+1 || len(got[rows].Data) != 4<<20 || slices.ContainsFunc(got, func(row store.Row) bool { return row.Stamp != 2 }) {
		r.Errorf("got %d rows, want %d that all have the last stamp and their data", len(got), rows+1)
	}
}

func anEndedContextIsNoConflict(r rig) {
	ctx, cancel := context.WithCancel(r.Context())
	cancel()
	if err := r.store.Write(ctx, 1, []store.Change{set("a", "", 0, "")}); err == nil || errors.Is(err, store.ErrConflict) {
		r.Errorf("a write gives %v", err)
	}
	if _, err := r.store.Read(ctx, characters); err == nil {
		r.Error("a read gives no error")
	}
	r.write(1, set("b", "", 0, ""))
}

func copies(r rig) {
	source, node := new(store.Memory), set("node", "", 0, "")
	node.Table = store.Nodes
	rig{r.T, source}.write(5, set("a", "k", 0, "data"), node)
	if rows, err := store.Copy(r.Context(), r.store, source); rows != 1 || err != nil {
		r.Fatalf("copied %d rows with error %v, want 1", rows, err)
	}
	r.expect(characters, "a/k@1=data")
	if _, err := store.Copy(r.Context(), r.store, source); err == nil {
		r.Error("a copy into a store that is not empty gives no error")
	}
}
