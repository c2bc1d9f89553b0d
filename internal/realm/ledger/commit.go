package ledger

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

const (
	// keptVersions is how many earlier versions of a character are kept, at least
	// versionEvery apart.
	keptVersions = 5
	versionEvery = 10 * time.Minute
)

// ErrLost means that a run can commit no more.
var ErrLost = errors.New("the world has lost its claim")

// Tenure is a run's hold on its world. Only a commit changes it.
type Tenure struct {
	Run Run
	row *row[world]
	// Entities are the world's own as the run found them.
	Entities []realm.StoredEntity
}

// Fresh reports whether the world's own entities have never been committed.
func (t *Tenure) Fresh() bool { return !t.row.meta.Saved }

// Data is the world's own entities as they were last committed. See [EncodeEntities].
func (t *Tenure) Data() []byte { return t.row.Data }

// Open reads the world of a run that has been placed on a node.
func (l *Ledger) Open(ctx context.Context, run Run, owner Life) (*Tenure, error) {
	t := &Tenure{Run: run}
	for b := (backOff{}); ; {
		_, err := l.read(ctx, one(&t.row, store.Worlds, run.Type, run.Key).withData())
		switch {
		case errors.Is(err, ErrUnreadable):
			return nil, err
		case err != nil:
			if err := l.pause(ctx, &b); err != nil {
				return nil, err
			}
		case t.row.meta.Run != run.ID || t.row.meta.Owner != owner:
			return nil, ErrLost
		default:
			t.Entities, err = decodeEntities(t.row)
			return t, err
		}
	}
}

// Ending says what becomes of a world after a commit.
type Ending uint8

// The endings.
const (
	GoesOn Ending = iota
	Moved         // it is to run again elsewhere
	Ended         // it leaves the directory, and vanishes unless its type is lasting
)

// Cut is all that a world has changed since its last commit, as of one tick.
type Cut struct {
	// Entities is all of the world's own, if SetEntities.
	Entities    []realm.StoredEntity
	SetEntities bool
	Characters  []Saving
	Posted      []realm.StoredLetter
	Taken       []Letter
	Ending      Ending
	Wall        time.Time
}

// Saving is a change to one character.
type Saving struct {
	Held *Held
	// Data is nil if it has not changed.
	Data    []byte
	Release bool
	// To is where a character that is released is travelling, if anywhere.
	To realm.Place
}

// Commit is a cut that is ready to be written.
type Commit struct {
	changes []store.Change
	// done brings the tenure and the characters up to date.
	done []func(store.Stamp)
}

// Size returns how many rows and bytes it writes.
func (c *Commit) Size() (rows, bytes int) {
	for _, change := range c.changes {
		bytes += len(change.Meta) + len(change.Data)
	}
	return len(c.changes), bytes
}

// Done is called by the owner of the tenure when the commit has been written.
func (c *Commit) Done(stamp store.Stamp) {
	for _, update := range c.done {
		update(stamp)
	}
}

// stage adds the change of a row to next, with new data unless that is nil.
func stage[M any](c *Commit, r *row[M], next M, data []byte) {
	after := *r
	after.meta = next
	change := after.put()
	if data != nil {
		after.Data, change.Data, change.KeepData = data, data, false
	}
	c.changes = append(c.changes, change)
	c.done = append(c.done, func(stamp store.Stamp) {
		*r = after
		r.Stamp = stamp
	})
}

// Commit writes a cut whole or not at all, on top of the tenure's last commit. It goes on
// through an outage, telling failed of each try, and returns [ErrLost] if any row has
// been taken. It only reads the tenure and the characters: see [Commit.Done].
func (l *Ledger) Commit(ctx context.Context, t *Tenure, cut Cut, failed func(error)) (*Commit, store.Stamp, error) {
	c := new(Commit)
	l.stageWorld(c, t, cut)
	for _, s := range cut.Characters {
		next := s.Held.row.meta
		if s.Data != nil {
			if len(s.Held.Data()) > 0 && !within(cut.Wall, next.Versioned, versionEvery) {
				c.changes = append(c.changes, keepVersion(s.Held.row, &next, cut.Wall))
			}
			next.SavedIn, next.Place.Point = t.Run.World(), ""
		}
		if s.Release {
			next.Holder = Run{}
		}
		if s.To != (realm.Place{}) {
			next.Place = s.To
		} else if cut.Ending == Ended && next.Home != t.Run.World() {
			next.Place = next.Home
		}
		stage(c, s.Held.row, next, s.Data)
	}
	batch := l.NewID()
	for i, posted := range cut.Posted {
		r := rows[letter]{}.get(store.Letters, posted.To.Account, fmt.Sprintf("%016x-%06x-%s", cut.Wall.UnixMilli(), i, batch))
		r.meta = letter{Character: posted.To.Character, Name: posted.Name}
		c.changes = append(c.changes, r.putData(posted.Data))
	}
	for _, taken := range cut.Taken {
		c.changes = append(c.changes, store.Change{Table: store.Letters, Group: taken.To.Account, Key: taken.ID, If: taken.stamp, Delete: true})
	}

	unsure := false
	stamp, err := l.write(ctx, forever, c.changes, func(err error) {
		unsure = true
		failed(err)
	})
	switch conflict := errors.Is(err, store.ErrConflict); {
	case conflict && unsure && cut.Ending != GoesOn:
		// The row may be gone or another run's by now. Either way this run is over.
		return c, stamp, l.Vacate(ctx, t.Run)
	case conflict:
		err = ErrLost
	}
	return c, stamp, err
}

// stageWorld adds the world's own row, which comes first.
func (l *Ledger) stageWorld(c *Commit, t *Tenure, cut Cut) {
	next := t.row.meta
	next.Commit++
	var data []byte
	if cut.SetEntities {
		next.Saved = true
		next.Entities, data = len(cut.Entities), append([]byte{}, EncodeEntities(cut.Entities)...)
	}
	if cut.Ending != GoesOn {
		next.vacate()
	}
	if cut.Ending == Ended && !l.Config.Type(t.Run.Type).Lasting {
		c.changes = append(c.changes, t.row.remove())
	} else {
		stage(c, t.row, next, data)
	}
	switch cut.Ending {
	case Moved:
		c.changes = append(c.changes, force(store.Directory, t.Run.Type, t.Run.Key, listing{}, nil))
	case Ended:
		c.changes = append(c.changes, forceRemove(store.Directory, t.Run.Type, t.Run.Key))
	}
}

// keepVersion copies a character's present data over its oldest version, and counts that in next.
func keepVersion(c *row[character], next *character, now time.Time) store.Change {
	next.Versions++
	next.Versioned = now.UTC()
	return force(store.Versions, c.Group, versionKey(c.Key, next.Versions), version{Character: c.Key, Number: next.Versions}, c.Data)
}

func versionKey(character string, number int) string {
	return fmt.Sprint(character, "/", number%keptVersions)
}

// Vacate ends a run without a commit, which frees its characters as they were last committed.
// It goes on until it has succeeded.
func (l *Ledger) Vacate(ctx context.Context, run Run) error {
	for b := (backOff{}); ; {
		var w *row[world]
		var r *row[listing]
		_, err := l.read(ctx, one(&w, store.Worlds, run.Type, run.Key), one(&r, store.Directory, run.Type, run.Key))
		if err == nil {
			var d draft
			if w.meta.Run == run.ID {
				w.meta.vacate()
				d.add(w.put())
			}
			if r.meta.Run == run.ID {
				r.meta = listing{}
				d.add(r.put())
			}
			err = l.apply(ctx, &d)
		}
		if err == nil || errors.Is(err, ErrUnreadable) {
			return err
		}
		if err := l.pause(ctx, &b); err != nil {
			return err
		}
	}
}
