// Package ledger is every transaction of a realm, written once over any store.
//
// Ownership is a chain of three links:
//
//	character ──held by──▶ run of a world ──placed on──▶ life of a node
//
// A run and a life are random ids that never come back. A node lives while its row
// names that life, and another node deletes the row when the lease has lapsed. A run
// can commit while its world's row names it, and every commit is conditional on that
// row. So to take a character from a dead node, a claim ends the run in the same write.
// Clocks decide only when a row is deleted, and never whether a write is safe.
//
// Each function reads, decides, and writes on the condition that what it read still
// stands. They all wait for the store, so none is called in a tick.
package ledger

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

// Ledger runs transactions on one store. It is safe for concurrent use if its fields are.
type Ledger struct {
	Store store.Store
	// Config has been checked.
	Config realm.Config
	// Schema is the hash of the game's. Worlds are placed on nodes with the same, if any.
	Schema uint64
	// Entropy supplies ids and secrets, and does not fail.
	Entropy io.Reader
	// Sleep waits, or returns the error of ctx.
	Sleep func(ctx context.Context, d time.Duration) error
	// Nudge, if set, asks a node to read its requests soon.
	Nudge func(node string)
	// Turns, if set, has a channel of capacity one for each type with seats. Placements
	// take turns through it, so that those of one process do not conflict.
	Turns map[string]chan struct{}
}

// ID is a random name for a run of a world or a life of a node. Zero names none.
type ID uint64

func (id ID) String() string { return strconv.FormatUint(uint64(id), 16) }

// MarshalText keeps an id out of JSON's numbers, which some readers round.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText undoes MarshalText.
func (id *ID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	*id = ID(n)
	return err
}

// NewID returns an id that is positive as an int64.
func (l *Ledger) NewID() ID {
	var b [8]byte
	_, _ = io.ReadFull(l.Entropy, b[:]) // see Entropy
	return ID(binary.BigEndian.Uint64(b[:])>>1 | 1)
}

// Refusal is an answer of no, in words for a player or an operator.
type Refusal struct {
	Kind    RefusalKind
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// RefusalKind says what the asker can do about a refusal.
type RefusalKind uint8

// The kinds of refusal.
const (
	Denied  RefusalKind = iota // asking again will not help
	Full                       // the world has no seat
	Busy                       // asking again may help
	Missing                    // there is no such character or world
)

func refuse(kind RefusalKind, format string, args ...any) error {
	return &Refusal{kind, fmt.Sprintf(format, args...)}
}

func refused(err error, kind RefusalKind) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Kind == kind
}

// Pauses between tries double from the first to the last.
const (
	firstPause = 8 * time.Millisecond
	lastPause  = 500 * time.Millisecond
)

// backOff counts the pauses of one transaction.
type backOff struct{ next, total time.Duration }

func (l *Ledger) pause(ctx context.Context, b *backOff) error {
	b.next = min(max(2*b.next, firstPause), lastPause)
	d := b.next/2 + time.Duration(l.NewID())%(b.next/2)
	b.total += d
	return l.Sleep(ctx, d)
}

// retry runs attempt again while it meets a conflict or is told Busy, until its
// pauses add up to patience.
func (l *Ledger) retry(ctx context.Context, patience time.Duration, attempt func() error) error {
	for b := (backOff{}); ; {
		err := attempt()
		conflict := errors.Is(err, store.ErrConflict)
		switch {
		case !conflict && !refused(err, Busy):
			return err
		case b.total >= patience && conflict:
			return refuse(Busy, "the realm is busy: try again")
		case b.total >= patience:
			return err
		}
		if err := l.pause(ctx, &b); err != nil {
			return err
		}
	}
}

// How long write goes on when the store fails.
const (
	briefly = 3  // tries
	forever = -1 // until it knows the outcome, or ctx ends
)

// write makes changes, and finds out what became of them if an answer is lost.
//
// It sends the same write again, which cannot apply twice. If that conflicts, the
// stamp of the first row tells whether an earlier try is the cause. So the first change
// should set a row that others are unlikely to write. Failed is told of each failure.
func (l *Ledger) write(ctx context.Context, tries int, changes []store.Change, failed func(error)) (store.Stamp, error) {
	stamp := store.Stamp(l.NewID())
	var b backOff
	for try := 1; ; try++ {
		err := l.Store.Write(ctx, stamp, changes)
		if errors.Is(err, store.ErrConflict) && try > 1 {
			err = l.landed(ctx, stamp, changes[0])
		}
		if err == nil || errors.Is(err, store.ErrConflict) || try == tries {
			return stamp, err
		}
		if failed != nil {
			failed(err)
		}
		if err := l.pause(ctx, &b); err != nil {
			return stamp, err
		}
	}
}

// landed returns nil if a change was made by the write with a stamp, and a conflict if not.
func (l *Ledger) landed(ctx context.Context, stamp store.Stamp, c store.Change) error {
	snapshot, err := l.Store.Read(ctx, store.Query{Table: c.Table, Groups: []string{c.Group}, Key: c.Key, NoData: true})
	if err != nil {
		return err
	}
	for _, row := range snapshot.Rows[0] {
		if row.Key == c.Key && row.Stamp == stamp {
			return nil
		}
	}
	return store.ErrConflict
}

// draft gathers the changes of one write.
type draft struct {
	changes []store.Change
	// nudge lists the nodes that it leaves requests for.
	nudge []string
}

func (d *draft) add(changes ...store.Change) { d.changes = append(d.changes, changes...) }

// apply writes a draft, unless it is empty.
func (l *Ledger) apply(ctx context.Context, d *draft) error {
	if len(d.changes) == 0 {
		return nil
	}
	if _, err := l.write(ctx, briefly, d.changes, nil); err != nil {
		return err
	}
	for _, node := range d.nudge {
		if l.Nudge != nil {
			l.Nudge(node)
		}
	}
	return nil
}

// within reports whether a moment is less than d from now. It counts both ways, so
// that nothing stays alive for long when the database's clock is set back.
func within(now, moment time.Time, d time.Duration) bool { return now.Sub(moment).Abs() < d }

// checkText refuses what cannot be a row's group or key.
func checkText(what, text string, limit int) error {
	if err := local.CheckText(what, text, limit); err != nil {
		return refuse(Denied, "%v", err)
	}
	return nil
}
