package server

import (
	"errors"
	"time"

	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// inbox holds what an entity's driver has sent, as it was sent.
type inbox struct {
	driver sim.PlayerID
	log    *sim.InputLog
	// last is the newest input that has run, if started, and lastTick its tick.
	last     sim.Value
	lastTick sim.Tick
	started  bool
}

func (in *inbox) reset() {
	in.log.Clear()
	*in = inbox{log: in.log, last: in.last}
}

// readInputs stores the inputs of a datagram, and reports whether it kept them all.
func (c *Conn) readInputs(r *wire.Reader, at time.Duration) bool {
	kept := true
	for more := r.Bool(); more && r.Err() == nil; {
		slot, end := protocol.ReadBlock(r)
		if !c.readBlock(r, c.view.track(slot), at) {
			kept = false
		}
		if more = end > 0; more && r.Remaining() >= end {
			r.Skip(r.Remaining() - end)
		} else if more {
			r.Fail(errors.New("a block of inputs overran its length"))
		}
	}
	return kept && r.Err() == nil
}

func (c *Conn) readBlock(r *wire.Reader, t *track, at time.Duration) bool {
	s := c.server
	now, window := s.world.Tick(), sim.Ticks(s.rate)
	run := protocol.ReadRun(r, now)
	if r.Err() != nil {
		return false
	}
	if t == nil || t.Driver != c.player.ID || t.Kind.Input.Empty ||
		run.First.Sub(now) < -window || run.First.Sub(now)+sim.Ticks(run.Count) > window {
		s.stats.FalseInputs += uint64(run.Count)
		return false
	}
	room := &s.inputs[t.Kind.Index]
	if *room == nil {
		*room = sim.NewInputs(t.Kind.Input, protocol.MaxInputs)
	}
	log := s.inboxOf(t).log
	inputs, err := protocol.ReadInputs(r, run, log, *room)
	if err != nil {
		return false
	}
	for i := range inputs {
		in := &inputs[i]
		if known := log.At(in.Tick); known == nil {
			log.Put(in.Tick, in.Sight, in.Value).Arrived = at
		} else if !known.Value.Equal(in.Value, wire.Owner) {
			s.stats.FalseInputs++
		}
	}
	return true
}

// inboxOf returns the inbox of an entity's present driver.
func (s *Server) inboxOf(t *track) *inbox {
	in := &t.inbox
	if in.log == nil {
		in.log, in.last = sim.NewInputLog(t.Kind.Input, sim.RingSize(2*sim.Ticks(s.rate)+2)), t.Kind.Input.New()
	}
	if in.driver != t.Driver {
		in.reset()
		in.driver = t.Driver
	}
	return in
}

// prepareInput decides the input with which an entity runs this tick.
func (s *Server) prepareInput(t *track) {
	switch {
	case !t.Alive || t.Born == s.world.Tick():
		return
	case t.Driver == 0:
		t.inbox.driver = 0 // voids what a former driver sent ahead
		if t.Input.Zero(); !t.Kind.Input.Empty {
			t.Sight = sim.Present()
		}
		s.world.Gather(t.Entity)
	case t.Kind.Input.Empty:
	case s.playback != nil:
		s.playback.coder.Read(&s.playback.inputs, t.Entity)
	default:
		s.takeInput(t, s.inboxOf(t))
		s.world.Clean(t.Entity)
		s.recorder.input(t.Entity)
	}
	if t.ran != nil {
		t.ran.Put(s.world.Tick(), t.Sight, t.Input)
	}
}

// takeInput picks one input: a one-shot action that came a little late, or else
// this tick's own, or else a guess. If this tick's own has an action too, the late
// one joins it, since putting it off would delay every action after it.
func (s *Server) takeInput(t *track, box *inbox) {
	now := s.world.Tick()
	stamped := box.log.At(now)
	chosen := stamped
	for age := sim.Ticks(1); age <= s.rate.Ticks(protocol.Lateness); age++ {
		if in := box.log.At(now.Add(-age)); in != nil && in.OneShot {
			chosen = in
		}
	}

	if stamped != nil {
		s.stats.Inputs++
		s.stats.InputWait += max(s.due-stamped.Arrived, 0)
	} else if p := s.byID[t.Driver]; box.started && p != nil && p.conn != nil {
		s.stats.LateInputs++
		p.conn.stats.LateInputs++
	}
	if newest := box.log.Before(now.Add(1)); newest != nil && (!box.started || newest.Tick.After(box.lastTick)) {
		box.last.Set(newest.Value)
		box.lastTick, box.started = newest.Tick, true
	}

	switch {
	case chosen != stamped && stamped != nil && stamped.OneShot:
		chosen.OneShot, stamped.OneShot = false, false
		t.Input.Set(stamped.Value)
		t.Input.Latch(chosen.Value)
		t.Sight = s.trust(stamped.Sight, 0)
	case chosen != nil:
		chosen.OneShot = false
		t.Input.Set(chosen.Value)
		t.Sight = s.trust(chosen.Sight, now.Sub(chosen.Tick))
	case box.started:
		t.Input.Set(box.last)
		s.world.Guess(t.Entity, now.Sub(box.lastTick))
	default:
		t.Input.Zero()
	}
}

// trust returns the sight to rewind with, for an input that runs late by some ticks.
func (s *Server) trust(claimed sim.Sight, late sim.Ticks) sim.Sight {
	if s.config.NoRewind {
		return sim.Present()
	}
	limit := sim.Offset(0).Late(s.world.Setup().MaxRewind)
	return sim.Sight{View: min(claimed.View.Late(late), limit), Predicted: min(claimed.Predicted.Late(late), limit)}
}
