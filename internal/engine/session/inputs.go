package session

import (
	"errors"
	"math"
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// readInputs stores the inputs of a datagram, and reports whether it kept them all.
func (c *Conn) readInputs(r *wire.Reader, at time.Duration) bool {
	kept := true
	for more := r.Bool(); more && r.Err() == nil; {
		if c.inputs.exhausted() {
			c.table.Counts.Throttled++
			return false
		}
		c.inputs.spent++
		slot, end := protocol.ReadBlock(r)
		if !c.readBlock(r, c.client.Track(slot), at) {
			kept = false
		}
		more = end > 0
		if more && r.Remaining() >= end {
			r.Skip(r.Remaining() - end)
		} else if more {
			r.Fail(errors.New("a block of inputs overran its length"))
		}
	}
	return kept && r.Err() == nil
}

func (c *Conn) readBlock(r *wire.Reader, track *scene.Track, at time.Duration) bool {
	t := c.table
	now, window := t.world.Tick(), sim.Ticks(t.world.Setup().Rate)
	run := protocol.ReadRun(r, now)
	if r.Err() != nil {
		return false
	}
	var log *sim.InputLog
	if ahead := run.First.Sub(now); track != nil && !track.Entity.Kind.Input.Empty && ahead >= -window && ahead+sim.Ticks(run.Count) <= window {
		log = c.logFor(track, run.First.Add(sim.Ticks(run.Count-1)))
	}
	if log == nil {
		t.Counts.FalseInputs += uint64(run.Count)
		return false
	}
	c.inputs.spent += run.Count
	inputs, err := protocol.ReadInputs(r, run, log, t.inboxes.roomFor(track.Entity.Kind))
	if err != nil {
		return false
	}
	for i := range inputs {
		in := &inputs[i]
		if known := log.At(in.Tick); known == nil {
			log.Put(in.Tick, in.Sight, in.Value).Arrived = at
		} else if !known.Value.Equal(in.Value, wire.Owner) {
			t.Counts.FalseInputs++
		}
	}
	return true
}

// Input sets the input with which a player's entity runs this tick.
func (t *Table) Input(track *scene.Track) {
	e := track.Entity
	t.takeInput(e, t.inboxOf(track))
	if t.Ignoring {
		t.world.Guess(e, math.MaxInt32)
	}
	t.world.Clean(e)
}

// takeInput picks one input: a one-shot action that came a little late, or else
// this tick's own, or else a guess. If this tick's own has an action too, the late
// one joins it, since putting it off would delay every action after it.
func (t *Table) takeInput(e *sim.Entity, box *inbox) {
	now := t.world.Tick()
	stamped := box.log.At(now)
	chosen := stamped
	for age := sim.Ticks(1); age <= t.world.Setup().Rate.Ticks(protocol.Lateness); age++ {
		if in := box.log.At(now.Add(-age)); in != nil && in.OneShot {
			chosen = in
		}
	}

	if stamped != nil {
		t.Counts.Inputs++
		t.Counts.InputWait += max(t.clock.Due-stamped.Arrived, 0)
	} else if c := t.Conn(e.Driver); c != nil {
		t.Counts.LateInputs++
		c.LateInputs++
	}
	if newest := box.log.Before(now.Add(1)); newest != nil && (!box.started || newest.Tick.After(box.lastTick)) {
		box.last.Set(newest.Value)
		box.lastTick, box.started = newest.Tick, true
	}

	switch {
	case chosen != stamped && stamped != nil && stamped.OneShot:
		chosen.OneShot, stamped.OneShot = false, false
		e.Input.Set(stamped.Value)
		e.Input.Latch(chosen.Value)
		e.Sight = t.trust(stamped.Sight, 0)
	case chosen != nil:
		chosen.OneShot = false
		e.Input.Set(chosen.Value)
		e.Sight = t.trust(chosen.Sight, now.Sub(chosen.Tick))
	case box.started:
		e.Input.Set(box.last)
		t.world.Guess(e, now.Sub(box.lastTick))
	default:
		e.Input.Zero()
	}
}

// trust returns the sight to rewind with, for an input that runs late by some ticks.
func (t *Table) trust(claimed sim.Sight, late sim.Ticks) sim.Sight {
	if t.config.NoRewind {
		return sim.Present()
	}
	limit := sim.Offset(0).Late(t.world.Setup().MaxRewind)
	return sim.Sight{
		View: min(claimed.View.Late(late), limit), Predicted: min(claimed.Predicted.Late(late), limit),
		Received: claimed.Received.Late(late),
	}
}
