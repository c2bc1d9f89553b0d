package lab

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// auditTicks is how long a state can be under way and still be checked.
const auditTicks = 1024

// audit checks each state that a client decodes against what the server published,
// and hashes the server's ticks.
type audit struct {
	world  *sim.World
	hash   uint64
	hasher sim.Hasher
	// pages holds checksums of the last ticks, for states that outlive the server's
	// own history.
	pages [auditTicks]page
	// shelved holds those of the sleepers, which the pages leave out, as each was last shelved.
	shelved map[sim.EntityID]entry
	wrong   uint64
	census  census
	scratch wire.Writer
	// spent is the time taken here during the server's update.
	spent time.Duration
}

type page struct {
	tick    sim.Tick
	entries []entry
}

type entry struct {
	id sim.EntityID
	// allied is the same as observer, unless the entity has fields tagged team.
	owner, observer, allied uint32
}

func (a *audit) record() {
	now := a.world.Tick()
	a.hash = a.hasher.Fold(a.hash, a.world)
	p := &a.pages[now%auditTicks]
	p.tick, p.entries = now, p.entries[:0]
	for _, e := range a.world.Active() {
		if e.Alive {
			p.entries = append(p.entries, a.entryOf(e))
		}
	}
	if a.shelved == nil {
		a.shelved = map[sim.EntityID]entry{}
		a.world.WatchShelf(func(e *sim.Entity, shelved bool) {
			if shelved {
				a.shelved[e.ID] = a.entryOf(e)
			}
		})
	}
}

func (a *audit) entryOf(e *sim.Entity) entry {
	now := a.world.Tick()
	sums := entry{id: e.ID, owner: a.sum(e.Simulated.At(now), wire.Owner)}
	if e.Kind.HasObservers() {
		sums.observer = a.sum(e.Observed.At(now), wire.Observers)
	}
	sums.allied = sums.observer
	if e.Allied != nil {
		sums.allied = a.sum(e.Allied.At(now), wire.Observers)
	}
	return sums
}

func (a *audit) sum(s *sim.Snapshot, form wire.Audience) uint32 {
	return uint32(sim.Checksum(&a.scratch, s, form))
}

func (a *audit) check(e *sim.Entity, decoded *sim.Snapshot, owner bool) {
	if !a.published(e.ID, decoded, owner) {
		a.wrong++
	}
}

func (a *audit) published(id sim.EntityID, decoded *sim.Snapshot, owner bool) bool {
	form := wire.Observers
	if owner {
		form = wire.Owner
	}
	if e := a.world.Lookup(id); e != nil {
		history := e.Observed
		if owner {
			history = e.Simulated
		}
		if truth := history.At(decoded.Tick); truth != nil {
			return sim.Same(truth, decoded, form) || !owner && e.Allied != nil && sim.Same(e.Allied.At(decoded.Tick), decoded, form)
		}
	}
	p, sum := &a.pages[decoded.Tick%auditTicks], a.sum(decoded, form)
	sums, known := a.shelved[id]
	if at := slices.IndexFunc(p.entries, func(e entry) bool { return e.id == id }); at >= 0 {
		sums, known = p.entries[at], true
	}
	return known && p.tick == decoded.Tick && (owner && sums.owner == sum || !owner && (sums.observer == sum || sums.allied == sum))
}
