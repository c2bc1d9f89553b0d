package node

import (
	"context"
	"errors"
	"time"

	"github.com/foretick/foretick/internal/realm/ledger"
)

// lease is a node's contact with the store.
type lease struct {
	beat chore
	// began is when the last beat did.
	began time.Duration
	news  ledger.News
	// inTouch means that every beat has worked from since until heard.
	inTouch      bool
	since, heard time.Duration
	// load is the share of a core that the worlds took, since busy was their sum at measured.
	load           float64
	busy, measured time.Duration
	// waiting is called after the next beat to begin.
	waiting []func()
}

// enrol starts a new life.
func (n *Node) enrol() {
	first := n.life == ledger.Life{}
	life, status := ledger.Life{Node: n.config.Name, ID: n.ledger.NewID()}, n.status()
	n.life, n.lease.news, n.lease.inTouch = life, ledger.News{}, false
	n.become(enrolling)
	n.do(func(ctx context.Context) func() {
		err := n.ledger.Enrol(ctx, life, status, n.config.Alone)
		for !first && err != nil && !errors.Is(err, ledger.ErrNameInUse) && n.ledger.Sleep(ctx, beatEvery) == nil {
			err = n.ledger.Enrol(ctx, life, status, n.config.Alone)
		}
		return func() {
			switch {
			case n.phase != enrolling:
			case err != nil:
				n.stop(err)
			default:
				n.log.Info("the node has its lease", "name", life.Node)
				n.lease.inTouch, n.lease.since, n.lease.heard = true, n.now, n.now
				n.become(serving)
			}
		}
	})
}

func (n *Node) status() ledger.Status {
	s := ledger.Status{URL: n.config.URL, Version: n.config.Version, Schema: ledger.ID(n.ledger.Schema), Draining: n.phase == draining}
	if l := &n.lease; n.now-l.measured >= beatEvery {
		busy := time.Duration(n.Counts.Busy.Load())
		l.load, l.busy, l.measured = float64(1000*(busy-l.busy)/(n.now-l.measured))/1000, busy, n.now
	}
	s.Load = n.lease.load
	for _, t := range n.ledger.Config.Types {
		s.Types = append(s.Types, t.Name)
	}
	for _, w := range n.View().Worlds {
		s.Worlds++
		s.Players += w.Players()
	}
	return s
}

// hurry brings the next beat forward.
func (n *Node) hurry() { n.lease.beat.due = min(n.lease.beat.due, n.lease.began+beatGap) }

// beat renews the lease and reads the node's requests, if that is due.
func (n *Node) beat() {
	l := &n.lease
	if l.beat.busy || n.now < l.beat.due {
		return
	}
	l.beat, l.began = chore{due: n.now + beatEvery, busy: true}, n.now
	expel := l.inTouch && n.now-l.heard < touchGap && l.heard-l.since >= ledger.Lease
	life, status, last, waiting := n.life, n.status(), l.news, l.waiting
	l.waiting = nil
	n.do(func(ctx context.Context) func() {
		news, err := n.ledger.Beat(ctx, life, status, expel, last)
		return func() {
			l.beat.busy = false
			if life == n.life && (n.phase == serving || n.phase == draining) {
				n.heed(news, status, err)
			}
			for _, f := range waiting {
				f()
			}
		}
	})
}

// heed acts on the outcome of a beat.
func (n *Node) heed(news ledger.News, told ledger.Status, err error) {
	l := &n.lease
	switch {
	case errors.Is(err, ledger.ErrExpelled):
		n.expelled()
		return
	case err != nil:
		if l.inTouch {
			n.log.Error("the store does not answer", "error", err)
		}
		l.inTouch = false
		n.show()
		return
	case !l.inTouch || n.now-l.heard >= touchGap:
		l.inTouch, l.since = true, n.now
		n.show()
	}
	l.heard, l.news = n.now, news
	n.peers.Store(&news.Peers)
	n.drain.known = told.Draining
	for _, life := range news.Expelled {
		n.log.Warn("a node's lease has lapsed, so its worlds start elsewhere", "lapsed", life.Node)
		n.config.Bus.Publish(expelledSubject, []byte(life.ID.String()))
		n.sweep.due = n.now
	}
	for _, request := range news.Requests {
		n.obey(request)
	}
}

// expelled drops the node's worlds, whose players then find them on other nodes.
func (n *Node) expelled() {
	switch n.phase {
	case draining:
		n.stop(ledger.ErrExpelled)
	case serving:
		n.log.Error("starting again", "error", ledger.ErrExpelled)
		n.abandonRuns()
		n.enrol()
	}
}

func (n *Node) obey(request ledger.Request) {
	switch r := n.find(request.Run.ID); {
	case r == nil && request.Act == ledger.Open:
		n.open(request.Run)
	case r != nil && r.world != nil:
		w := r.world
		w.post(func() { w.obey(request) })
	}
}
