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
	for _, e := range s.scene.Events {
		protocol.WriteEvent(s.events.next(), e.Type, e.ID, e.Value)
	}
}

// queueEvents sends a client the tick's events on what it owns or sees, and returns their size.
func (b *builder) queueEvents(c *Client) (bits int) {
	w, some := &b.block, false
	for i := range b.scene.Events {
		e := &b.scene.Events[i]
		owned := e.On != nil && e.On.Owner == c.viewer.Player
		if e.Type.ServerOnly || !owned && e.On != nil && (e.Type.Private || !b.selector.Witnesses(e.On)) {
			continue
		}
		if !some {
			some = true
			protocol.StartMessage(w, protocol.SubjectEvents)
			protocol.WriteTick(w, b.now, protocol.EventTickBits)
		}
		w.Bool(true)
		w.Bool(owned)
		w.Append(b.events.writers[i])
	}
	if !some {
		return 0
	}
	w.Bool(false)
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
