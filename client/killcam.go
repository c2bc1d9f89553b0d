package client

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/engine/untyped"
)

// KillCam is the recent past as another player saw it. See [foretick.World.ShowKillCam].
type KillCam struct {
	// View has that player's own entities at the time Predicted, and the others at Time.
	// They have the same ids as in the client's own view.
	*View
	// Moment is the tick on which the rules asked for it. Holding means that the view stands
	// still on that tick, which it does for at least one Update.
	Moment  foretick.Tick
	Holding bool
	// Progress goes from 0 to 1.
	Progress float64
}

// KillCam returns what to draw of the kill cam that is playing, or nil. It is good until the
// next call of Update or KillCam.
func (c *Client) KillCam() *KillCam {
	k := c.killCam
	if k == nil || !k.started || c.status == Disconnected {
		return nil
	}
	clock := &k.client.clock
	k.drawn = KillCam{View: k.client.View(), Moment: k.Moment, Holding: k.stage == holding}
	k.drawn.Progress = min(float64(k.at+k.held)/float64(clock.timeOf(k.Last.Add(k.Hold))), 1)
	return &k.drawn
}

// SkipKillCam ends the kill cam, if there is one.
func (c *Client) SkipKillCam() {
	if c.killCam == nil {
		return
	}
	protocol.StartMessage(&c.block, protocol.SubjectSkip)
	protocol.WriteTick(&c.block, c.killCam.Moment, 32)
	c.link.Write(c.block.Bytes())
	c.killCam = nil
}

// OnKillCam calls listen, during Update, for each event of type T that a kill cam reaches.
// The listeners of [On] do not hear these.
func OnKillCam[T any](c *Client, listen func(Event[T])) error {
	event, err := sim.EventOf[T](c.game)
	if err != nil {
		return err
	}
	(*untypedClient)(c).OnKillCam(func(n *untyped.Notice) {
		if n.Event == event {
			listen(Event[T]{Value: *sim.As[T](n.Value), Entity: n.Entity, Tick: n.Tick, Serial: n.Serial})
		}
	})
	return nil
}

// killCam is footage that plays in a client of its own, which has no connection.
type killCam struct {
	*footage
	stage killCamStage
	// held is how long it has stood still.
	held  time.Duration
	drawn KillCam
}

type killCamStage uint8

const (
	approaching killCamStage = iota
	holding
	aftermath
)

func (c *Client) startKillCam(s protocol.Screening) {
	inner := &Client{game: c.game, now: c.now}
	inner.rate, inner.clock.period = c.rate, c.clock.period
	inner.world = sim.NewWorld(*c.world.Setup(), (*machine)(inner))
	inner.screen(s)
	c.killCam = &killCam{footage: inner.footage}
}

func (c *Client) playKillCam(elapsed time.Duration) error {
	k := c.killCam
	inner, moment := k.client, k.client.clock.timeOf(k.Moment)
	whole := !k.received.Tick.Before(k.Last)
	if !k.started {
		elapsed = 0
		k.at = min(k.at, moment)
	}
	if !k.start(c.link.RTT, whole) {
		return nil
	}
	switch {
	case k.stage == holding && k.held < c.rate.Duration(k.Hold):
		k.held += elapsed
	case k.stage == holding:
		k.stage = aftermath
	case k.stage == aftermath && whole && k.at >= k.newest:
		c.killCam = nil
		return nil
	default:
		k.advance(elapsed)
	}
	if k.stage == approaching && k.at >= moment {
		k.at, k.stage = moment, holding
	}
	inner.now, inner.events.listeners = c.now, c.killCamListeners
	if err := k.show(elapsed); err != nil {
		return err
	}
	inner.notify()
	return nil
}
