package replication

import (
	"slices"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// streamMark says where in the reliable stream a tick's events end.
type streamMark struct {
	tick sim.Tick
	end  int
}

func (s *Stage) encodeEvents() {
	s.events.used = 0
	codes, now := &s.scene.World.Game().EventCodes, s.scene.World.Tick()
	for _, e := range s.scene.Events {
		if w := s.events.next(); !e.Type.ServerOnly {
			s.eventCoder.WriteEvent(w, codes, e.Type, e.ID, e.Value, now)
		}
	}
}

// queueEvents sends a client the tick's events on what it owns or sees, and returns their size.
func (b *builder) queueEvents(c *Client) (bits int) {
	heard, w := b.selector.Events(), &b.block
	if len(heard) == 0 {
		return 0
	}
	protocol.StartMessage(w, protocol.SubjectEvents)
	protocol.WriteTick(w, b.now, protocol.EventTickBits)
	for _, i := range heard {
		on := b.scene.Events[i].On
		w.Append(b.events.writers[i])
		w.Bool(on != nil && on.Owner == c.viewer.Player)
	}
	protocol.EndEvents(w, &b.scene.World.Game().EventCodes)
	c.unsettled = append(c.unsettled, streamMark{b.now, c.Link.Write(w.Bytes())})
	return w.Len()
}

// eventsAge returns how many ticks ago the client is known to have had every event.
func (c *Client) eventsAge(now sim.Tick) sim.Ticks {
	c.unsettled = slices.DeleteFunc(c.unsettled, func(m streamMark) bool { return m.end <= c.Link.Delivered() })
	if len(c.unsettled) == 0 {
		return 0
	}
	return now.Sub(c.unsettled[0].tick) + 1
}
