package client

import (
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// maxSilence is how long a client goes on predicting with no word from the server.
// It bounds the pause that follows if the server turns out to have been frozen.
const maxSilence = 750 * time.Millisecond

// longestRun is the most new inputs that go in one datagram. It leaves room to repeat a few older ones.
const longestRun = protocol.MaxInputs - 4

// advance takes in the newest frames and predicts the ticks that are due. It
// returns how many of them have inputs still to send.
func (c *Client) advance(elapsed time.Duration) (unsent int) {
	k, f := &c.clock, &c.frames
	k.noteUpdate(c.now, elapsed, c.tick.Add(1))
	if !k.started && len(k.up.samples) < 3 {
		return 0
	}
	c.status = Synchronised
	if f.newest.After(c.tick) || !k.started {
		c.resync()
	}
	c.reconcile()

	if len(k.up.samples) > 0 && c.now-f.newestAt < maxSilence {
		if gain := k.steer(c.link.Out.Cover()); gain > 0 {
			c.stats.DoubleTicks += uint64(gain)
		} else {
			c.stats.Pauses += uint64(-gain)
		}
		due := sim.Earlier(k.at(c.now-k.origin).Tick, f.newest.Add(sim.Ticks(c.depth()-2)))
		for ; c.tick.Before(due); unsent++ {
			if unsent == longestRun {
				c.sendInputs(unsent)
				unsent = 0
			}
			c.stats.Ticks++
			c.tick = c.tick.Add(1)
			c.world.Begin(c.tick, false)
			c.gather(c.tick == due)
			c.offerRehearsals()
			c.run(live)
		}
	}
	k.drift(c.now, elapsed, c.link.In.Cover(), f.newest, c.tick)
	c.collect()
	return unsent
}

// resync starts afresh from the newest frame, which is ahead of the prediction.
func (c *Client) resync() {
	if c.clock.started {
		c.stats.Resyncs++
	}
	c.tick = c.frames.newest
	c.world.Begin(c.tick, false)
	for _, e := range c.entities {
		if e.inUse() && sim.Ahead(e.role) {
			e.Simulated.Clear()
			e.Alive, e.ran = false, e.newest
			if e.confirmed() {
				e.prediction = unchecked
			}
		}
	}
}
