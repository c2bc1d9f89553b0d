package ledger

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

// tokenMargin is how long a used token is kept past its expiry, for clocks that differ.
const tokenMargin = 10 * time.Minute

// forgetBatch is the most rows that one write of [Ledger.Forget] removes.
const forgetBatch = 500

// Sweep starts the worlds that should be running and are not: permanent ones, and those
// that lost their node with entities of their own. It takes the rest of the dead out of the
// directory. Any node may run it at any time.
func (l *Ledger) Sweep(ctx context.Context) error {
	var nodes roll
	var listings rows[listing]
	if _, err := l.read(ctx, nodes.selection(), all(&listings, in(store.Directory))); err != nil {
		return err
	}
	var failures error
	for _, kind := range l.Config.Types {
		if kind.Mode == realm.Permanent && nodes.living(listings.get(store.Directory, kind.Name, "").meta.Owner) == nil {
			_, err := l.Create(ctx, realm.Place{Type: kind.Name})
			failures = errors.Join(failures, err)
		}
	}
	for _, r := range listings {
		kind := l.Config.Type(r.Group) // another build may have types that this one lacks
		if kind != nil && kind.Mode != realm.Permanent && nodes.living(r.meta.Owner) == nil {
			failures = errors.Join(failures, l.recover(ctx, kind, r))
		}
	}
	return failures
}

// recover starts a world again that has lost its node, or unlists it if it has nothing to lose.
func (l *Ledger) recover(ctx context.Context, kind *realm.Type, r *row[listing]) error {
	var w *row[world]
	if _, err := l.read(ctx, one(&w, store.Worlds, r.Group, r.Key)); err != nil {
		return err
	}
	d := draft{changes: []store.Change{r.remove()}}
	switch {
	case w.meta.Entities > 0:
		_, err := l.Create(ctx, realm.Place{Type: r.Group, Key: r.Key})
		return err
	case kind.Lasting:
		w.meta.vacate()
		d.add(w.put())
	case w.exists():
		d.add(w.remove())
	}
	return ignoreConflict(l.apply(ctx, &d))
}

// Forget removes what has expired: used tokens, the requests of nodes that are gone,
// and accounts that left without ever saving anything.
func (l *Ledger) Forget(ctx context.Context) error {
	var tokens rows[usedToken]
	var requests rows[Request]
	var visitors rows[visitor]
	var nodes roll
	now, err := l.read(ctx, all(&tokens, in(store.Tokens)), all(&requests, in(store.Requests)), all(&visitors, in(store.Visitors)), nodes.selection())
	if err != nil {
		return err
	}
	var expired []store.Change
	for _, t := range tokens {
		if now.Sub(t.meta.Expires) > tokenMargin {
			expired = append(expired, forceRemove(t.Table, t.Group, t.Key))
		}
	}
	for _, r := range requests {
		if !rows[node](nodes).get(store.Nodes, r.Group, "").exists() {
			expired = append(expired, forceRemove(r.Table, r.Group, r.Key))
		}
	}
	for batch := range slices.Chunk(expired, forgetBatch) {
		err = errors.Join(err, l.apply(ctx, &draft{changes: batch}))
	}
	for _, v := range visitors {
		if err == nil && !within(now, v.Written, passLife) {
			err = l.forgetVisitor(ctx, v)
		}
	}
	return err
}

func (l *Ledger) forgetVisitor(ctx context.Context, v *row[visitor]) error {
	m, err := l.readMember(ctx, v.Group)
	if err != nil {
		return err
	}
	d := draft{changes: []store.Change{v.remove()}}
	idle := !within(m.now, m.account.Written, passLife)
	for _, c := range m.characters {
		if c.meta.SavedIn != (realm.Place{}) {
			return ignoreConflict(l.apply(ctx, &draft{changes: d.changes[:1]}))
		}
		idle = idle && !within(m.now, c.Written, passLife)
		d.add(c.remove())
	}
	if !idle || l.free(ctx, &d, m, Request{}, false) != nil {
		d.changes = []store.Change{v.put()} // look again later
	} else if m.account.exists() {
		d.add(m.account.remove())
	}
	return ignoreConflict(l.apply(ctx, &d))
}

// ignoreConflict is for tidying, which someone else has done or will do.
func ignoreConflict(err error) error {
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}
