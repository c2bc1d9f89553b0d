package replication

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/row"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

func (b *builder) spawn(c *Client, s *slot) *wire.Writer {
	t, block := s.track, &b.block
	block.Reset()
	spawn := protocol.Spawn{ID: t.Entity.ID, Kind: t.Entity.Kind, Form: s.form, Age: b.scene.World.AgeOf(t.Entity, b.now)}
	spawn.Write(block)
	whole := b.whole(c, s)
	whole.appendTo(block)

	w := b.arena.next()
	protocol.WriteSpawnBlock(w, block)
	return w
}

// whole codes a state with no baseline.
func (b *builder) whole(c *Client, s *slot) body {
	if s.form == wire.Observers {
		return b.observersState(c, s, protocol.Basis{})
	}
	w := b.arena.next()
	b.state(w, c, s, protocol.Baselines{})
	return bodyOf(w)
}

// observersState codes a state in the observers' form against a basis, or whole for the zero one.
func (b *builder) observersState(c *Client, s *slot, basis protocol.Basis) body {
	deltas := &b.shared
	if s.allied {
		deltas = &b.allied
	}
	if kept := deltas.find(basis, s.track.Turn); kept != 0 {
		return deltas.body(kept)
	}
	return b.sharedDelta(deltas, c, s, basis)
}

// ownersDelta codes a state in the owner's form against a basis. That of a forwarded entity
// is shared, unless its trailer is for this client alone.
func (b *builder) ownersDelta(c *Client, s *slot, basis protocol.Basis) body {
	if t := s.track; !t.Forwarded || t.Driver == c.viewer.Player || c.Explains || s.bulk != nil {
		base := b.baselines(s, basis)
		w := b.arena.next()
		b.state(w, c, s, base)
		return bodyOf(w)
	}
	if kept := b.forwarded.find(basis, s.track.Turn); kept != 0 {
		return b.forwarded.body(kept)
	}
	return b.sharedDelta(&b.forwarded, c, s, basis)
}

// sharedDelta codes a state against a basis, for all the clients that have that basis.
func (b *builder) sharedDelta(deltas *sharedDeltas, c *Client, s *slot, basis protocol.Basis) body {
	w := deltas.arena.next()
	if deltas != &b.shared || !b.fromRing(w, s.track, basis) {
		b.state(w, c, s, b.baselines(s, basis))
	}
	return deltas.keep(w, basis, s.track.Turn, b.scene.Turns)
}

// fromRing writes the very bits that [builder.state] would for an observer, from the track's
// ring of rows. It writes nothing and reports false if the ring lacks one, or a delta needs a header.
func (b *builder) fromRing(w *wire.Writer, t *scene.Track, basis protocol.Basis) bool {
	rows, now := &t.Rows, b.now
	if rows.Layout == nil || t.Turn < 0 || basis.Age == 0 && (t.Fixed() || t.Entity.Observed.Still()) {
		return false // the last of these are unlikely ever to need a ring
	}
	b.scene.WantRows(t)
	var base row.Base
	switch cells := rows.At(uint32(now)); {
	case cells == nil:
		return false
	case basis.Age == 0:
		protocol.WriteWholeRow(w, rows.Layout, cells, t.Entity.Observed.At(now))
	case now.Sub(t.Reheaded) >= sim.Ticks(basis.Age) && basis.Rows(&rows.Ring, now, &base):
		rows.Layout.Write(w, cells, &base, false)
	default:
		return false
	}
	b.counts.Coded++
	return true
}

// baselines returns the states that a basis names.
func (b *builder) baselines(s *slot, basis protocol.Basis) protocol.Baselines {
	if basis.Age == 0 {
		return protocol.Baselines{}
	}
	basis.Far = basis.Far && s.form == wire.Observers // only rows use it
	base, _ := basis.Find(s.history(), b.now)
	last := b.now.Add(-sim.Ticks(basis.Age))
	base.Last, base.Older = base.Last.Dated(last, &b.dated[1]), base.Older.Dated(last.Add(-sim.Ticks(basis.Span)), &b.dated[2])
	return base // the tick of the far one is not asked for
}

func (b *builder) state(w *wire.Writer, c *Client, s *slot, base protocol.Baselines) {
	t, now := s.track, b.now
	snapshot := s.history().At(now).Dated(now, &b.dated[0])
	b.counts.Coded++
	b.coder.WriteState(w, t.Entity.Kind, snapshot, base, s.form)
	if s.form != wire.Owner {
		return
	}

	trailer := protocol.Trailer{Rests: b.marks(s)}
	unheard := sim.Ticks(1) // the ticks that the client may know nothing of
	if s.stored != 0 {
		unheard = min(now.Sub(s.acked), protocol.MaxForwarded)
	}
	if base.Last != nil && c.Schedule.Turn(uint64(uint32(now.Sub(b.scene.World.Setup().Start))+uint32(t.Index)), uint64(b.rate)) {
		trailer.HasChecksum, trailer.Checksum = true, uint32(sim.Checksum(&b.sum, snapshot, wire.Owner))
	}
	if c.Explains && t.Entity.Watch != nil {
		trailer.Summary = t.Summary
	}
	for t.Driver != c.viewer.Player || t.Entity.Policy == sim.Relay {
		if trailer.Inputs == int(unheard) || t.Ran.At(now.Add(-sim.Ticks(trailer.Inputs))) == nil {
			break
		}
		trailer.Inputs++
	}
	trailer.Write(w, t.Entity.Kind)

	var last sim.Baseline
	for age := trailer.Inputs - 1; age >= 0; age-- {
		input := t.Ran.At(now.Add(-sim.Ticks(age))).Value
		input.Encode(w, last, wire.Owner)
		last = sim.Baseline{Last: input, Age: 1}
	}
}
