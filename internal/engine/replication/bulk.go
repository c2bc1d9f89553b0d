package replication

import (
	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// bulk is the last state that a slot sent through the reliable stream. The slot keeps a
// copy as a baseline, since the transfer can outlast the entity's history.
type bulk struct {
	sim.Snapshot
	// end is where it ends among the messages, or zero once it has arrived.
	end link.Mark
}

// underWay reports whether the client has yet to receive it. No other update is sent meanwhile.
func (k *bulk) underWay() bool { return k != nil && k.end != link.Mark{} }

// sendBulk sends an entity that no datagram can hold through the reliable stream.
// It goes as a spawn, which needs nothing else to have arrived first.
func (b *builder) sendBulk(c *Client, index int) {
	s, now := &c.view.slots[index], b.now
	body, w := b.spawn(c, s), &b.bulk
	protocol.StartMessage(w, protocol.SubjectBulk)
	protocol.WriteTick(w, now, 32)
	new(protocol.Entries).Write(w, protocol.Entry{Op: protocol.OpSpawn, Slot: index})
	w.Append(body)

	if s.bulk == nil {
		s.bulk = &bulk{Snapshot: sim.Snapshot{State: s.track.Entity.Kind.State.New()}}
	}
	sent := s.history().At(now)
	s.bulk.Tick, s.bulk.Header = now, sent.Header
	s.bulk.State.Set(sent.State)
	s.bulk.Row.Clear()
	s.bulk.end = c.Link.WriteBulk(w.Bytes())
	s.tell(now)
}

// hasOnlyBulk reports whether the state sent in bulk is the newest that the client is
// known to hold, and a basis can still name it.
func (s *slot) hasOnlyBulk(now sim.Tick) bool {
	return s.bulk != nil && s.stored != 0 && s.acked == s.bulk.Tick && now.Sub(s.acked) <= protocol.MaxBasisAge
}

// followBulk codes a delta against the state sent in bulk into u. It leaves out the
// ticks whose state would displace that one from the client's ring.
func (b *builder) followBulk(u *update, c *Client, s *slot) bool {
	age := int(b.now.Sub(s.bulk.Tick))
	if age%b.ring == 0 {
		return false
	}
	w := b.arena.next()
	b.state(w, c, s, protocol.Baselines{Last: &s.bulk.Snapshot})
	u.Op, u.Basis, u.body = protocol.OpDelta, protocol.Basis{Age: uint16(age), Trail: s.Trail}, bodyOf(w)
	return true
}
