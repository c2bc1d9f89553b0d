package storetest

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/foretick/foretick/realm/store"
)

// oneOfManyWritersWins races writers to make two rows and then to change them. They
// name the rows in both orders, which deadlocks a store that locks in the order given.
func oneOfManyWritersWins(r rig) {
	const writers, rounds = 6, 8
	var last store.Stamp
	for round := range store.Stamp(rounds) {
		var wins atomic.Int32
		var racing sync.WaitGroup
		for writer := range store.Stamp(writers) {
			changes := []store.Change{set("a", "", last, ""), set("b", "", last, ""), set("c", "", last, "")}
			changes[2].Table = store.Worlds
			if writer%2 == 0 {
				slices.Reverse(changes)
			}
			racing.Go(func() {
				switch err := r.store.Write(r.Context(), 1+round*writers+writer, changes); {
				case err == nil:
					wins.Add(1)
				case !errors.Is(err, store.ErrConflict):
					r.Errorf("a writer got %v, want success or a conflict", err)
				}
			})
		}
		racing.Wait()
		rows := r.read(characters).Rows[0]
		if wins.Load() != 1 || len(rows) != 2 || rows[0].Stamp != rows[1].Stamp {
			r.Fatalf("%d writers won, and left %+v", wins.Load(), rows)
		}
		last = rows[0].Stamp
	}
}

func readsSeeWholeWrites(r rig) {
	const writes = 40
	change := func(last store.Stamp) []store.Change {
		changes := []store.Change{set("a", "", last, ""), set("a", "", last, "")}
		changes[1].Table = store.Worlds
		return changes
	}
	r.write(1, change(0)...)
	var returned atomic.Int64
	var writing sync.WaitGroup
	defer writing.Wait()
	writing.Go(func() {
		defer returned.Store(-1)
		for stamp := store.Stamp(2); stamp <= writes; stamp++ {
			if err := r.store.Write(r.Context(), stamp, change(stamp-1)); err != nil {
				r.Errorf("write: %v", err)
				return
			}
			returned.Store(int64(stamp))
		}
	})
	for least := int64(0); least >= 0; least = returned.Load() {
		rows := r.read(characters, store.Query{Table: store.Worlds}).Rows
		if a, b := rows[0][0].Stamp, rows[1][0].Stamp; a != b || int64(a) < least {
			r.Fatalf("after write %d, a snapshot holds writes %d and %d", least, a, b)
		}
	}
}
