package ledger

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/foretick/foretick/internal/realm/local"
	"github.com/foretick/foretick/realm"
	"github.com/foretick/foretick/realm/store"
)

// ticketLife is how long a ticket and its seat wait for their client.
const ticketLife = 30 * time.Second

// wish is a group's wish for seats in a world.
type wish struct {
	to realm.Place
	// accounts may be empty, to have the world run.
	accounts []string
	// seated is a run in which the group has its seats already.
	seated ID
	// existing keeps a world on demand that has vanished from being made again.
	existing bool
}

// placement is a world with room for a group, as a draft will leave it.
type placement struct {
	kind    *realm.Type
	listing *row[listing]
	node    *row[node]
	now     time.Time
	// started is set for a new run, and made if the world was not even listed.
	started, made bool
	reserved      bool
}

func (p *placement) run() Run {
	return Run{Type: p.listing.Group, Key: p.listing.Key, ID: p.listing.meta.Run}
}

// reserve holds a seat for the holder of a ticket. A permanent world with no limit
// needs none, which spares its row.
func (p *placement) reserve(account, ticket string) {
	if p.kind.Seats > 0 || p.kind.Mode != realm.Permanent {
		p.listing.meta.Seats, p.reserved = append(p.listing.meta.Seats, seat{account, ticket, p.now}), true
	}
}

// finish adds the listing to the draft, if it has changed.
func (p *placement) finish(d *draft) {
	if p.started || p.reserved {
		d.add(p.listing.put())
	}
}

// CheckPlace returns the type of a place, or says why no world can have that name.
func (l *Ledger) CheckPlace(p realm.Place) (*realm.Type, error) {
	kind := l.Config.Type(p.Type)
	switch {
	case kind == nil:
		return nil, refuse(Missing, "there is no world type %.40q", p.Type)
	case kind.Mode == realm.Permanent && p.Key != "":
		return nil, refuse(Denied, "world type %q is permanent, so it takes no key", p.Type)
	case p.Point != "" && local.CheckText("", p.Point, local.MaxKey) != nil:
		return nil, checkText("an arrival point", p.Point, local.MaxKey)
	case kind.Mode == realm.OnDemand || p.Key != "":
		return kind, checkText("the key of a world of type "+p.Type, p.Key, local.MaxKey)
	}
	return kind, nil
}

// turn waits for the other placements of a type in this process.
func (l *Ledger) turn(ctx context.Context, kind string) (done func(), err error) {
	turn := l.Turns[kind]
	if turn == nil {
		return func() {}, nil
	}
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// place finds or starts a world for a wish.
func (l *Ledger) place(ctx context.Context, d *draft, w wish) (*placement, error) {
	kind, err := l.CheckPlace(w.to)
	if err != nil {
		return nil, err
	}
	if kind.Seats > 0 && len(w.accounts) > kind.Seats {
		return nil, refuse(Full, "a world of type %s has only %d seats", kind.Name, kind.Seats)
	}
	var nodes roll
	var listings rows[listing]
	query := in(store.Directory, kind.Name)
	if kind.Mode == realm.OnDemand {
		query.Key = w.to.Key
	}
	now, err := l.read(ctx, nodes.selection(), all(&listings, query))
	if err != nil {
		return nil, err
	}
	for _, r := range listings {
		r.meta.Seats = slices.DeleteFunc(r.meta.Seats, func(s seat) bool {
			return !within(now, s.Made, ticketLife) || slices.Contains(w.accounts, s.Account)
		})
	}
	p := &placement{kind: kind, now: now, listing: listings.get(store.Directory, kind.Name, w.to.Key)}
	if kind.Mode == realm.Channelled {
		p.listing = w.channel(kind, listings, nodes)
	}
	p.node = nodes.living(p.listing.meta.Owner)
	if p.node != nil {
		return p, w.fits(kind, p.listing, p.node)
	}
	if w.existing && kind.Mode == realm.OnDemand && !kind.Lasting && !p.listing.exists() {
		return nil, refuse(Missing, "world %s has ended", w.to)
	}
	return p, l.start(ctx, d, p, nodes)
}

// Moves reports whether a type's worlds move at once when their node drains. The
// others are matches, which are given time to end.
func Moves(kind *realm.Type) bool { return kind.Lasting || kind.Mode != realm.OnDemand }

// fits says why a running world cannot take the group, if it cannot.
func (w *wish) fits(kind *realm.Type, r *row[listing], owner *row[node]) error {
	name := realm.Place{Type: r.Group, Key: r.Key}
	switch {
	case owner.meta.Draining && Moves(kind):
		return refuse(Busy, "world %s is moving to another server", name)
	case r.meta.Run == w.seated || len(w.accounts) == 0:
		return nil
	case r.meta.Locked || owner.meta.Draining:
		return refuse(Full, "world %s takes no more players", name)
	case kind.Seats > 0 && r.meta.taken()+len(w.accounts) > kind.Seats:
		return refuse(Full, "world %s is full", name)
	}
	return nil
}

func (l *listing) taken() int { return l.Players + len(l.Seats) }

// channel picks the one that the group prefers, or else the fullest that has room, or
// else the lowest number that is not running.
func (w *wish) channel(kind *realm.Type, listings rows[listing], nodes roll) *row[listing] {
	var best *row[listing]
	for _, r := range listings {
		owner := nodes.living(r.meta.Owner)
		switch preferred := r.Key == w.to.Key; {
		case preferred && (owner == nil || !refused(w.fits(kind, r, owner), Full)):
			return r
		case owner != nil && w.fits(kind, r, owner) == nil && (best == nil || r.meta.taken() > best.meta.taken()):
			best = r
		}
	}
	for n := 1; best == nil; n++ {
		if r := listings.get(store.Directory, kind.Name, strconv.Itoa(n)); nodes.living(r.meta.Owner) == nil {
			best = r
		}
	}
	return best
}

// start gives a world a new run, which ends any that it had.
func (l *Ledger) start(ctx context.Context, d *draft, p *placement, nodes roll) error {
	p.node = l.chooseNode(nodes, p.kind.Name, p.now)
	if p.node == nil {
		return refuse(Busy, "no server is taking players")
	}
	var saved *row[world]
	if _, err := l.read(ctx, one(&saved, store.Worlds, p.listing.Group, p.listing.Key)); err != nil {
		return err
	}
	owner := Life{p.node.Group, p.node.meta.Life}
	p.started, p.made = true, !p.listing.exists()
	p.listing.meta = listing{Run: l.NewID(), Owner: owner}
	saved.meta.Epoch++
	saved.meta.Run, saved.meta.Owner = p.listing.meta.Run, owner
	d.add(saved.put())
	d.ask(owner.Node, Request{Act: Open, Run: p.run()})
	return nil
}

// chooseNode takes the less loaded of two that it draws from the fittest. Loads are a
// few seconds old, so always taking the least would send a burst to one node.
func (l *Ledger) chooseNode(nodes roll, kind string, now time.Time) *row[node] {
	var fittest []*row[node]
	best := 0
	for _, n := range nodes {
		fitness := 1
		if within(now, n.Written, Lease/2) {
			fitness += 2
		}
		if n.meta.Schema == ID(l.Schema) {
			fitness++
		}
		switch {
		case n.meta.Draining || fitness < best || !slices.Contains(n.meta.Types, kind):
		case fitness > best:
			best, fittest = fitness, []*row[node]{n}
		default:
			fittest = append(fittest, n)
		}
	}
	if len(fittest) == 0 {
		return nil
	}
	draw := func() *row[node] { return fittest[uint64(l.NewID()>>1)%uint64(len(fittest))] }
	return slices.MinFunc([]*row[node]{draw(), draw()}, func(a, b *row[node]) int {
		return cmp.Compare(a.meta.burden(), b.meta.burden())
	})
}

// burden counts a busy core as much as a thousand players or worlds.
func (s *Status) burden() float64 { return 1000*s.Load + float64(s.Players+s.Worlds) }

// Create has a world run, unless it does already, and returns its run.
func (l *Ledger) Create(ctx context.Context, to realm.Place) (run Run, err error) {
	err = l.retry(ctx, placePatience, func() error {
		var d draft
		p, err := l.place(ctx, &d, wish{to: to})
		if err != nil {
			return err
		}
		p.finish(&d)
		run = p.run()
		return l.apply(ctx, &d)
	})
	return run, err
}

// Occupancy is what a world tells the directory.
type Occupancy struct {
	Players int
	Locked  bool
	// Arrived lists the tickets whose holders are now among the players, or have been.
	Arrived []string
}

// Report updates a run's listing, and returns how many seats are still reserved.
func (l *Ledger) Report(ctx context.Context, run Run, o Occupancy) (reserved int, err error) {
	err = l.retry(ctx, placePatience, func() error {
		var r *row[listing]
		now, err := l.read(ctx, one(&r, store.Directory, run.Type, run.Key))
		if err != nil || r.meta.Run != run.ID {
			return err
		}
		before := r.meta
		r.meta.Players, r.meta.Locked = o.Players, o.Locked
		r.meta.Seats = slices.DeleteFunc(r.meta.Seats, func(s seat) bool {
			return !within(now, s.Made, ticketLife) || slices.Contains(o.Arrived, s.Ticket)
		})
		reserved = len(r.meta.Seats)
		if before.Players == o.Players && before.Locked == o.Locked && len(before.Seats) == reserved {
			return nil
		}
		return l.apply(ctx, &draft{changes: []store.Change{r.put()}})
	})
	return reserved, err
}
