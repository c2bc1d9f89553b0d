package client

import (
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// confirmRest follows an exhaustive frame that has come whole. The resting entities that it
// leaves out have not changed, so each gets its state again for that tick, and a prediction
// that disturbed it is found out like any other.
func (c *Client) confirmRest(t sim.Tick) {
	for _, e := range c.entities {
		if !e.rests || e.stage != present || !t.After(e.newest) {
			continue
		}
		c.takeSummary(e, t, protocol.Summary{})
		latest := e.latest()
		e.Observed.Put(t, latest.Header, latest.State)
		e.newest, e.prediction = t, unchecked
	}
}
