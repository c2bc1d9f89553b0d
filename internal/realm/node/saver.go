package node

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm"
)

// cutRest keeps cuts from taking more than a fortieth of a crowded world's time, since each
// looks at every character and any player who leaves asks for one.
const cutRest = 40

// saver is what a world has yet to commit. One commit is under way at a time.
type saver struct {
	busy bool
	// due is when the next cut is, unless hurry brings it forward.
	due   time.Duration
	hurry bool
	// rested is when hurry may next do so.
	rested time.Duration
	// clean is when the last cut that is durable was made.
	clean   time.Duration
	stalled bool
	ending  ledger.Ending

	posted []realm.StoredLetter
	taken  []ledger.Letter
	tags   []uint64
	// aside holds the world's own entities that this build cannot read. They are carried along.
	aside []realm.StoredEntity
}

// settle takes the last data of a character whose entity has been removed, or whose player has
// left. From then on nothing can reach the entity.
func (w *World) settle(s *stay) {
	c := s.character
	if c == nil || c.Entity == nil || s.stage == present && !c.Gone() {
		return
	}
	world := w.server.World()
	world.Remove(c.ID) // a persistent kind outlives its owner
	var err error
	c.Final, err = c.Save(world, w.driver.Wall())
	sim.Must(err)
	c.Entity = nil
}

// commit starts a commit if one is due.
func (w *World) commit() error {
	v := &w.saver
	w.watchStall()
	ready := w.stage == closing || w.stage == playing && w.rules.Opened && (v.hurry && w.now >= v.rested || w.now >= v.due)
	if v.busy || !ready {
		return nil
	}
	began := w.driver.Now()
	cut, err := w.cut()
	if err != nil {
		return err
	}
	spent := w.driver.Now() - began
	v.rested = began + min(cutRest*spent, time.Second)
	w.node.Counts.CutTime.Add(uint64(spent))
	tags, at := v.tags, w.now
	v.due, v.hurry, v.tags, v.posted, v.taken = at+w.node.ledger.Config.CommitEvery, false, nil, nil, nil
	// Rules that wait to hear get a commit even with no change, since the world may have lost its claim.
	if !cut.SetEntities && len(cut.Characters)+len(cut.Posted)+len(cut.Taken)+len(tags) == 0 && cut.Ending == ledger.GoesOn {
		w.markClean(at)
		return nil
	}
	v.busy = true
	w.do(func(ctx context.Context) func() {
		counts, failures := &w.node.Counts, 0
		commit, stamp, err := w.node.ledger.Commit(ctx, w.tenure, cut, func(err error) {
			counts.CommitFailures.Add(1)
			if failures++; failures == 1 {
				w.log.Error("a commit failed, and will be tried until it works", "error", err)
			}
		})
		if err != nil {
			return func() { w.fail(ledger.ErrLost) }
		}
		rows, size := commit.Size()
		counts.Commits.Add(1)
		counts.Rows.Add(uint64(rows))
		counts.Bytes.Add(uint64(size))
		counts.CommitTime.Add(uint64(w.driver.Now() - at))
		return func() {
			commit.Done(stamp)
			w.committed(cut, tags, at)
		}
	})
	return nil
}

// cut gathers all that has changed since the last commit. It runs between two ticks.
func (w *World) cut() (cut ledger.Cut, err error) {
	v, world := &w.saver, w.server.World()
	cut = ledger.Cut{Posted: v.posted, Taken: v.taken, Ending: v.ending, Wall: w.driver.Wall()}
	for _, s := range w.guests.stays {
		if s.stage != present && s.stage != left {
			continue
		}
		saving := ledger.Saving{Held: s.held, Release: s.stage == left}
		w.settle(s)
		if c := s.character; c != nil && c.Entity == nil {
			saving.Data = c.Final
		} else if c != nil {
			if saving.Data, err = c.Save(world, cut.Wall); err != nil {
				return cut, fmt.Errorf("save character %q of account %q: %w", s.Character, s.Account, err)
			}
		}
		if bytes.Equal(saving.Data, s.held.Data()) && s.held.SavedIn() == w.tenure.Run.World() && s.held.Point() == "" {
			saving.Data = nil
		}
		if saving.Release {
			s.stage = releasing
			if s.trip.stage == invited {
				saving.To = s.trip.to
				w.node.Counts.Travels.Add(1)
			}
		}
		if saving.Release || saving.Data != nil {
			cut.Characters = append(cut.Characters, saving)
		}
	}

	w.rules.DropGone()
	if !w.rules.Opened { // it is moving before its first tick
		return cut, nil
	}
	for _, e := range w.rules.Entities {
		data, err := e.Save(world, cut.Wall)
		if err != nil {
			return cut, fmt.Errorf("save an entity of kind %q: %w", e.Entity.Kind.Name, err)
		}
		cut.Entities = append(cut.Entities, realm.StoredEntity{Kind: e.Entity.Kind.Name, Data: data})
	}
	cut.Entities = append(cut.Entities, v.aside...)
	cut.SetEntities = w.tenure.Fresh() || !bytes.Equal(ledger.EncodeEntities(cut.Entities), w.tenure.Data())
	return cut, nil
}

// committed acts on a cut that is durable.
func (w *World) committed(cut ledger.Cut, tags []uint64, at time.Duration) {
	w.saver.busy = false
	w.markClean(at)
	for _, s := range slices.Clone(w.guests.stays) {
		if s.stage == releasing {
			w.forget(s)
		} else if s.held != nil {
			w.showDurable(s)
		}
	}
	for _, tag := range tags {
		w.tell(local.Notice{Act: local.Commit, Tag: tag})
	}
	var accounts []string
	for _, letter := range cut.Posted {
		accounts = append(accounts, letter.To.Account)
	}
	w.node.announceLetters(accounts)
	if cut.Ending != ledger.GoesOn && w.stage == closing {
		w.stage, w.outcome.committed = over, true
	}
}

func (w *World) showDurable(s *stay) {
	if show := w.node.config.Durable; show != nil {
		show(w.tenure.Run, s.Address, s.held.Data())
	}
}

func (w *World) markClean(at time.Duration) {
	w.saver.clean = at
	w.unsavedSince.Store(int64(at))
}

// watchStall stops listening to players while too much is unsaved.
func (w *World) watchStall() {
	v := &w.saver
	late := w.now-v.clean > max(stallAfter, 2*w.node.ledger.Config.CommitEvery)
	if stalled := late && (v.busy || v.stalled); stalled != v.stalled && w.stage == playing {
		v.stalled = stalled
		w.server.IgnorePlayers(stalled)
		w.tell(local.Notice{Act: local.Stall, Tag: flag(stalled)})
		w.log.Warn("whether the world ignores its players, for lack of a store, has changed", "ignores", stalled)
	}
}
