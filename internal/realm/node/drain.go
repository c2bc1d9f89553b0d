package node

import (
	"context"
	"errors"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
)

// lastCommitPatience is how long a node that is stopping waits for a store that does not answer.
const lastCommitPatience = 30 * time.Second

// drain is a node's way out.
type drain struct {
	asked bool
	// known means that the store has the node as draining, so nothing more is placed on it.
	known bool
	// deadline is when matches are stopped too.
	deadline time.Duration
	// giveUp is when to stop waiting for last commits. It is zero until all worlds are closing.
	giveUp time.Duration
}

// Drain has the node take nothing new, move its worlds to the others, let its matches go on
// for some time at most, and stop. The last node commits and stops. Any goroutine may call it.
func (n *Node) Drain(patience time.Duration) {
	n.post(func() {
		if n.drain.asked {
			return
		}
		n.drain = drain{asked: true, deadline: n.now + patience}
		switch n.phase {
		case enrolling:
			n.stop(nil)
		case serving:
			n.become(draining)
			n.hurry()
		}
	})
}

func (n *Node) driveDrain() {
	d := &n.drain
	if n.phase != draining {
		return
	}
	others := 0
	for _, peer := range n.Peers() {
		if peer.Name != n.config.Name {
			others++
		}
	}
	late := n.now >= d.deadline
	if !d.known && !late && others > 0 {
		return
	}
	all := late || others == 0
	if all && d.giveUp == 0 {
		d.giveUp = n.now + lastCommitPatience
	}
	for _, w := range n.View().Worlds {
		if all || ledger.Moves(w.kind) {
			w.post(func() { w.move(others > 0) })
		} else {
			w.post(func() { w.linger = 0 })
		}
	}
	switch {
	case len(n.runs) == 0:
		n.resign()
	case all && n.now >= d.giveUp:
		n.stop(errors.New("the store did not take the last commits, so the changes since those before are lost"))
	}
}

func (n *Node) resign() {
	n.become(resigning)
	life := n.life
	n.do(func(ctx context.Context) func() {
		if err := n.ledger.Resign(ctx, life); err != nil {
			n.log.Warn("cannot give up the lease, which will lapse", "error", err)
		}
		return func() { n.stop(nil) }
	})
}
