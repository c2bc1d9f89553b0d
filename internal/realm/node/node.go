package node

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
	"github.com/foretick/foretick/realm"
)

// phase is where a node is in its life.
//
//	enrolling ───▶ serving ───▶ draining ───▶ resigning ───▶ stopped
//	    ▲             │
//	    └─────────────┘ expelled: it drops its worlds, and starts a new life
type phase uint8

const (
	enrolling phase = iota
	serving
	draining
	resigning
	stopped
)

// Node keeps a lease, runs the worlds that are placed on it, and has an entrance.
type Node struct {
	mailbox
	Counts Counts

	config Config
	ledger *ledger.Ledger
	log    *slog.Logger
	// peers and shown are for other goroutines.
	peers atomic.Pointer[[]ledger.Peer]
	shown atomic.Pointer[View]

	now      time.Duration
	phase    phase
	life     ledger.Life
	entrance *entrance
	runs     []*run
	rests    map[realm.Place]rest

	lease lease
	drain drain
	sweep chore
	tidy  chore
	// err is why the node stopped, if it did not choose to.
	err error
}

// View is what any goroutine may know of a node.
type View struct {
	// Serving means that it has a lease and takes players.
	Serving bool
	// InTouch means that the store answered the last beat.
	InTouch bool
	Worlds  []*World
	// Stopped nodes do nothing more. Err says why, unless the node was drained in good order.
	Stopped bool
	Err     error
}

// chore is a job that runs now and then, one at a time.
type chore struct {
	due  time.Duration
	busy bool
}

// Start makes a node, and has the driver run it.
func Start(config Config, driver Driver) (*Node, error) {
	n := &Node{config: config, ledger: &config.Ledger, log: config.Logger, rests: map[realm.Place]rest{}}
	n.driver = driver
	n.ledger.Schema, n.ledger.Nudge = schemaOf(n.ledger.Config.Types[0].Game), n.nudge
	n.peers.Store(new([]ledger.Peer))
	n.show()
	var err error
	if n.entrance, err = newEntrance(n); err != nil {
		return nil, err
	}
	if err := n.subscribe(); err != nil {
		return nil, fmt.Errorf("subscribe to the bus: %w", err)
	}
	if err := n.entrance.run(n.entrance); err != nil {
		return nil, err
	}
	n.queue(n.enrol)
	return n, n.run(n)
}

// View returns the node's state as of its last change.
func (n *Node) View() *View { return n.shown.Load() }

// Peers returns the nodes that take players, as of the last beat.
func (n *Node) Peers() []ledger.Peer { return *n.peers.Load() }

// Ledger returns the node's, for operators.
func (n *Node) Ledger() *ledger.Ledger { return n.ledger }

func (n *Node) show() {
	view := &View{Serving: n.phase == serving, InTouch: n.lease.inTouch, Stopped: n.phase == stopped, Err: n.err}
	for _, r := range n.runs {
		if r.world != nil {
			view.Worlds = append(view.Worlds, r.world)
		}
	}
	n.shown.Store(view)
}

func (n *Node) become(p phase) {
	n.phase = p
	n.show()
}

// Update implements [Machine].
func (n *Node) Update(now time.Duration) (next time.Duration, done bool) {
	n.now = now
	n.serve()
	if n.phase == serving || n.phase == draining {
		n.beat()
	}
	if n.phase == serving && n.lease.inTouch {
		n.attend(&n.sweep, sweepEvery, "cannot start the worlds that should be running", n.ledger.Sweep)
		n.attend(&n.tidy, forgetEvery, "cannot remove expired rows", n.ledger.Forget)
	}
	if n.drain.asked {
		n.driveDrain()
	}
	next = now + beatEvery
	if !n.lease.beat.busy && n.lease.beat.due > now {
		next = n.lease.beat.due
	}
	return next, n.phase == stopped
}

func (n *Node) attend(c *chore, every time.Duration, complaint string, job func(context.Context) error) {
	if c.busy || n.now < c.due {
		return
	}
	c.busy, c.due = true, n.now+every
	n.do(func(ctx context.Context) func() {
		if err := job(ctx); err != nil && ctx.Err() == nil {
			n.log.Warn(complaint, "error", err)
		}
		return func() { c.busy = false }
	})
}

// stop ends the node. Its worlds have ended, or end now without a commit.
func (n *Node) stop(err error) {
	n.abandonRuns()
	n.entrance.post(n.entrance.close)
	n.err = errors.Join(n.err, err)
	n.become(stopped)
}

// Await calls back, on any goroutine, when the node knows whether it has an endpoint. A client can
// hear of a new run before the run's own node does, so it first reads its requests.
func (n *Node) Await(name string, found func(bool)) {
	view := n.View()
	has := name == EntranceName
	for _, w := range view.Worlds {
		has = has || w.Name() == name
	}
	if has || view.Stopped {
		found(has && !view.Stopped)
		return
	}
	n.post(func() {
		if n.phase != serving && n.phase != draining {
			found(false)
			return
		}
		n.lease.waiting = append(n.lease.waiting, func() { n.answer(name, found) })
		n.hurry()
	})
}

// answer says whether the node has a run's endpoint, once that run has opened or failed to.
func (n *Node) answer(name string, found func(bool)) {
	at := slices.IndexFunc(n.runs, func(r *run) bool { return NameOf(r.Run) == name })
	if at >= 0 && n.runs[at].stage == opening {
		n.runs[at].waiting = append(n.runs[at].waiting, found)
	} else {
		found(at >= 0 && n.runs[at].stage == running)
	}
}
