package replication

import (
	"slices"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// sendStandIns sends the poses of the parents that a client may not have, and returns
// their size.
func (b *builder) sendStandIns(c *Client) (bits int) {
	for some := range slices.Chunk(b.selector.StandIns(), protocol.MaxStandIns) {
		w := b.draft(c)
		protocol.Start(w, protocol.TypeStandIns)
		protocol.WriteTick(w, b.now, 32)
		for _, t := range some {
			standIn := protocol.StandIn{ID: t.Entity.ID, Teleports: t.Entity.Teleports, Pose: sim.Pose{Position: t.Position, Rotation: t.Rotation}}
			w.Bool(true)
			standIn.Write(w)
		}
		w.Bool(false)
		bits += w.Len()
		c.flow.spend(b.clock.Now, sizeOnNetwork(w))
	}
	return bits
}
