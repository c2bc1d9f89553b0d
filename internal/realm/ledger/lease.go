package ledger

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm/store"
)

// Lease is how long a node may go without renewing before others may expel it.
const Lease = 10 * time.Second

// renewAfter is a little under a third of the lease, since beats come once a second.
const renewAfter = 3 * time.Second

// Reasons for which a process cannot be a node.
var (
	ErrNameInUse = errors.New("a running node has that name")
	ErrExpelled  = errors.New("the node's lease lapsed, and its worlds have been given to others")
)

// roll is the table of nodes.
type roll rows[node]

func (r *roll) selection() selection { return all((*rows[node])(r), in(store.Nodes)) }

// living returns the row of a life that has not ended, or nil.
func (r roll) living(life Life) *row[node] {
	for _, n := range r {
		if n.Group == life.Node && n.meta.Life == life.ID {
			return n
		}
	}
	return nil
}

// RealmID returns the id that tells this realm from others, which it makes the first time.
func (l *Ledger) RealmID(ctx context.Context) (ID, error) {
	var self *row[identity]
	err := l.retry(ctx, Lease, func() error {
		if _, err := l.read(ctx, one(&self, store.Realm, "id", "")); err != nil || self.exists() {
			return err
		}
		self.meta.ID = l.NewID()
		return l.apply(ctx, &draft{changes: []store.Change{self.put()}})
	})
	if err != nil {
		return 0, err
	}
	return self.meta.ID, nil
}

// Enrol starts a life under a name. If the name has a lease, it waits to see whether
// that lapses or is renewed. A node that has the store to itself need not wait.
func (l *Ledger) Enrol(ctx context.Context, life Life, status Status, alone bool) error {
	if err := checkText("a node's name", life.Node, local.MaxName); err != nil {
		return err
	}
	var watched store.Stamp
	return l.retry(ctx, 3*Lease, func() error {
		var nodes roll
		now, err := l.read(ctx, nodes.selection())
		if err != nil || nodes.living(life) != nil {
			return err
		}
		own := rows[node](nodes).get(store.Nodes, life.Node, "")
		if own.exists() && !alone && within(now, own.Written, Lease) {
			if watched != 0 && watched != own.Stamp {
				return fmt.Errorf("node %q: %w", life.Node, ErrNameInUse)
			}
			watched = own.Stamp
			return refuse(Busy, "node %q still has a lease", life.Node)
		}
		own.meta = node{Life: life.ID, Status: status}
		d := draft{changes: []store.Change{own.put()}}
		for _, other := range nodes {
			if alone && other != own {
				d.add(other.remove())
			}
		}
		return l.apply(ctx, &d)
	})
}

// News is what a node learns from a beat.
type News struct {
	Requests []Request
	// Peers lists the nodes that take players, this one too.
	Peers []Peer
	// Expelled lists the lives that the beat ended.
	Expelled []Life

	read []store.Change // the removal of Requests
}

// Peer is a node that takes players.
type Peer struct{ Name, URL string }

// Beat renews a lease if it is due, and reads the node's requests. With expel, it also
// ends the lives whose leases have lapsed: a node may do so only when it has itself been
// in touch for a whole lease, since after an outage they all look lapsed. The requests
// of the last beat are removed.
func (l *Ledger) Beat(ctx context.Context, life Life, status Status, expel bool, last News) (news News, err error) {
	if len(last.read) > 0 {
		if err := l.Store.Write(ctx, 1, last.read); err != nil {
			return news, err
		}
	}
	var nodes roll
	var requests rows[Request]
	now, err := l.read(ctx, nodes.selection(), all(&requests, in(store.Requests, life.Node)))
	if err != nil {
		return news, err
	}
	own := nodes.living(life)
	if own == nil {
		return news, ErrExpelled
	}
	if !within(now, own.Written, renewAfter) || own.meta.Draining != status.Draining {
		own.meta.Status = status
		if err := l.Store.Write(ctx, store.Stamp(l.NewID()), []store.Change{own.put()}); err != nil {
			return news, err
		}
	}
	for _, n := range nodes {
		switch {
		case n != own && expel && !within(now, n.Written, Lease):
			if l.Store.Write(ctx, 1, []store.Change{n.remove()}) == nil {
				news.Expelled = append(news.Expelled, Life{n.Group, n.meta.Life})
			}
		case !n.meta.Draining:
			news.Peers = append(news.Peers, Peer{n.Group, n.meta.URL})
		}
	}
	for _, r := range requests {
		news.Requests, news.read = append(news.Requests, r.meta), append(news.read, forceRemove(r.Table, r.Group, r.Key))
	}
	return news, nil
}

// Resign ends a node's own life, so that nobody waits for its lease.
func (l *Ledger) Resign(ctx context.Context, life Life) error {
	return l.retry(ctx, time.Second, func() error {
		var nodes roll
		if _, err := l.read(ctx, nodes.selection()); err != nil || nodes.living(life) == nil {
			return err
		}
		return l.apply(ctx, &draft{changes: []store.Change{nodes.living(life).remove()}})
	})
}

// ask leaves a request for a node.
func (d *draft) ask(node string, r Request) {
	d.add(force(store.Requests, node, fmt.Sprint(r.Act, "/", r.Run.ID, "/", r.Account), r, nil))
	d.nudge = append(d.nudge, node)
}
