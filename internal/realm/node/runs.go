package node

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/realm"
)

// runStage is how far a node has got with a run.
type runStage uint8

const (
	opening  runStage = iota // its row is being read, and its server made
	running                  // it has a World
	clearing                 // it is over, and the store is being told
)

// run is a run of a world that has been placed on this node.
type run struct {
	ledger.Run
	stage runStage
	world *World
	// waiting is told whether it opened.
	waiting []func(bool)
}

// rest is how long a world waited after its last crash, and when that was.
type rest struct{ length, at time.Duration }

// outcome is how a run ended.
type outcome struct {
	// committed means that its last commit ended the run in the store too.
	committed bool
	// again means that it should run again at once, for its players.
	again bool
	err   error
}

func (n *Node) find(id ledger.ID) *run {
	for _, r := range n.runs {
		if r.ID == id {
			return r
		}
	}
	return nil
}

func (n *Node) open(placed ledger.Run) {
	r, life := &run{Run: placed}, n.life
	n.runs = append(n.runs, r)
	n.do(func(ctx context.Context) func() {
		tenure, err := n.ledger.Open(ctx, placed, life)
		var w *World
		if err == nil {
			w, err = newWorld(n, tenure)
		}
		return func() {
			if err == nil && (life != n.life || n.phase == stopped) {
				err = ledger.ErrLost
			}
			if err == nil {
				err = w.run(w)
			}
			if err == nil {
				r.stage, r.world = running, w
				n.Counts.Started.Add(1)
				n.show()
			} else {
				n.ended(r, outcome{err: err})
			}
			for _, f := range r.waiting {
				f(err == nil)
			}
			r.waiting = nil
		}
	})
}

// ended clears up after a run. One that crashed rests before it is given up, and meanwhile
// keeps its characters, so that nobody can start it again sooner.
func (n *Node) ended(r *run, o outcome) {
	if r.world != nil {
		n.Counts.Ended.Add(1)
	}
	r.stage, r.world = clearing, nil
	n.show()
	var pause time.Duration
	if o.err != nil && !errors.Is(o.err, ledger.ErrLost) {
		pause = n.rest(r.World())
		n.Counts.Crashes.Add(1)
		n.log.Error("the world will start again from its last commit", "world", r.World().String(), "in", pause, "error", o.err)
	}
	n.do(func(ctx context.Context) func() {
		err := n.ledger.Sleep(ctx, pause)
		if err == nil && !o.committed {
			err = n.ledger.Vacate(ctx, r.Run)
		}
		if err == nil && o.again {
			_, _ = n.ledger.Create(ctx, r.World()) // if it fails, the players' return or a sweep does the same
		}
		return func() { n.runs = slices.DeleteFunc(n.runs, func(other *run) bool { return other == r }) }
	})
}

// rest returns how long a world that has crashed waits.
func (n *Node) rest(world realm.Place) time.Duration {
	if n.phase == draining {
		return 0
	}
	maps.DeleteFunc(n.rests, func(_ realm.Place, r rest) bool { return n.now-r.at > calmAfter })
	n.rests[world] = rest{min(max(2*n.rests[world].length, firstRest), lastRest), n.now}
	return n.rests[world].length
}

// abandonRuns stops every world without a commit.
func (n *Node) abandonRuns() {
	for _, w := range n.View().Worlds {
		w.post(func() { w.fail(ledger.ErrLost) })
	}
}
