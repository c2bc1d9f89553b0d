package client

import (
	"errors"
	"time"

	"github.com/foretick/foretick/internal/engine/link"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// A datagram that met either of these is not acknowledged, since not all of it
// was stored.
var (
	errStale    = errors.New("a state was overtaken by a newer one")
	errBadSpawn = errors.New("a spawn was skipped")
)

// hitch is the gap between two updates that counts as an accident, and not as a low frame
// rate. Past it, arrival times say more about the client than about the link.
const hitch = 300 * time.Millisecond

// farthest is how far from the prediction a frame's tick is believed. That is over a day
// at any rate, and keeps a server from leading the client to where ticks have no order.
const farthest sim.Ticks = 1 << 24

// frames is what a client knows of the frames that have come.
type frames struct {
	any bool
	// newest is the highest tick described, which came at the local time newestAt.
	newest   sim.Tick
	newestAt time.Duration
	epoch    uint8
	received received
	// parts has a bit for each datagram of the newest frame that was stored, and
	// needed for each that it has, once the last has come.
	parts, needed uint32
	// exhaustive is like needed, for a frame whose silence confirms rest.
	exhaustive uint32
	// complete is the newest tick of which the client has every spawn.
	complete optionalTick
	// resyncAt is when the client last asked for whole states.
	resyncAt time.Duration
}

// slot is a place in the server's view of this client.
type slot struct {
	entity *entity
	id     sim.EntityID
	form   wire.Audience
	// bound is the tick from which the slot has held this entity in this form, and
	// changed that of its newest spawn or removal, if used.
	bound, changed sim.Tick
	used           bool
}

// holder returns the slot's entity, unless that has been released.
func (s *slot) holder() *entity {
	if e := s.entity; e != nil && e.inUse() && e.ID == s.id {
		return e
	}
	return nil
}

func (c *Client) slot(i int) *slot {
	for len(c.slots) <= i {
		c.slots = append(c.slots, slot{})
	}
	return &c.slots[i]
}

func (c *Client) readFrame(r *wire.Reader, header link.Header, at time.Duration) error {
	var frame protocol.Frame
	frame.Read(r, c.frames.newest)
	if r.Err() != nil {
		return r.Err()
	}
	if ahead := frame.Tick.Sub(c.tick); ahead < -farthest || ahead > farthest {
		return protocol.ErrForeign
	}
	c.measure(&frame, header, at)
	c.standIns.forgetOld(c.frames.newest)

	var entries protocol.Entries
	var skipped error
	for entry := entries.Read(r); entry.Op != protocol.OpEnd; entry = entries.Read(r) {
		if c.config.Skim && entry.Slot > 0 {
			return nil
		}
		var err error
		switch entry.Op {
		case protocol.OpSpawn:
			err = c.readSpawn(r, entry.Slot, frame.Tick)
		case protocol.OpRemove:
			c.readRemoval(r, entry.Slot, frame.Tick)
		default:
			err = c.readUpdate(r, entry, frame.Tick)
		}
		if errors.Is(err, errStale) || errors.Is(err, errBadSpawn) {
			skipped = err
		} else if err != nil {
			return err
		}
	}
	last := r.Bool()
	exhaustive := c.game.AnyRests && r.Bool()
	if r.Err() != nil || skipped != nil {
		return errors.Join(r.Err(), skipped)
	}
	if f := &c.frames; frame.Tick == f.newest {
		f.parts |= 1 << frame.Part
		if last {
			f.needed = 2<<frame.Part - 1
		}
		if f.parts == f.needed {
			f.complete.raise(frame.Tick)
		}
		if exhaustive {
			f.exhaustive = 2<<frame.Part - 1
		}
		if f.parts == f.exhaustive {
			c.confirmRest(frame.Tick)
		}
	}
	return nil
}

// measure takes from a frame's header what the clocks need.
func (c *Client) measure(frame *protocol.Frame, header link.Header, at time.Duration) {
	f, k := &c.frames, &c.clock
	newest := !f.any || frame.Tick.After(f.newest)
	if newest {
		f.any, f.newest, f.newestAt, f.parts, f.needed, f.exhaustive = true, frame.Tick, at, 0, 0, 0
	}
	f.received.add(frame.Tick, k.schedule)
	if frame.Part > 0 {
		return
	}
	if frame.Tick == f.newest {
		k.held = frame.Held
	}
	c.events.through = sim.Later(c.events.through, frame.Tick.Add(-frame.EventsAge))
	if frame.Epoch != f.epoch {
		if frame.Tick != f.newest {
			return
		}
		f.epoch = frame.Epoch
		k.forgetDelays()
	}
	if at-c.now < hitch || len(k.down.samples) == 0 {
		k.down.add(at, at-k.timeOf(frame.Tick))
	}
	if seq := header.Ack - uint16(frame.Timing.Behind); frame.Timing.Valid && int(c.link.Next()-seq) <= len(c.conn.SentAt) {
		arrived := k.timeOf(frame.Tick) - time.Duration(frame.Timing.Early)*k.period/protocol.HoldUnits
		k.up.add(at, arrived-c.conn.SentAt[uint8(seq)])
	}
}

// readSpawn reads a block that binds a slot. Its length frames it, so that one
// that makes no sense costs nothing but itself.
func (c *Client) readSpawn(r *wire.Reader, index int, tick sim.Tick) error {
	block := protocol.ReadSpawnBlock(r)
	if r.Err() != nil {
		return r.Err()
	}

	var spawn protocol.Spawn
	spawn.Read(&block, c.game)
	state := &c.scratch[spawn.Kind.Index]
	state.Tick = tick
	c.readState(&block, spawn.Kind, state, protocol.Baselines{}, spawn.Form)
	e, s := c.find(spawn.ID), c.slot(index)
	if block.Err() != nil || block.Remaining() < r.Remaining() || e != nil && e.Kind != spawn.Kind {
		c.stats.BadSpawns++
		return errBadSpawn
	}

	same := e != nil && s.holder() == e && s.form == spawn.Form
	overtaken := s.used && tick.Before(s.changed) || e != nil && e.confirmed() && tick.Before(e.newest)
	if overtaken && !same {
		return errStale
	}
	if e == nil && c.world.Len() >= maxEntities {
		c.stats.BadSpawns++
		return errBadSpawn
	}
	if e == nil {
		e = c.track(c.world.Add(spawn.Kind, spawn.ID, tick-sim.Tick(spawn.Age)))
		e.drawing.trail = trail{}
	}
	if !same {
		*s = slot{entity: e, id: e.ID, form: spawn.Form, bound: tick, used: true}
	}
	if !overtaken {
		if !e.confirmed() || e.form != spawn.Form {
			e.formed = tick
		}
		s.changed, e.slot, e.form = tick, index, spawn.Form
		e.drawing.trail.wanted = 0
		if spawn.Form == wire.Owner { // as an observer, the client was not told its age
			c.world.SetAgeOf(e.Entity, tick, spawn.Age)
		}
		if e.revive(tick) {
			e.markAbsence(tick)
		}
	}
	return c.store(&block, e, state, spawn.Form)
}

func (c *Client) readRemoval(r *wire.Reader, index int, tick sim.Tick) {
	age, s := sim.Ticks(protocol.ReadUpTo(r, 1<<30)), c.slot(index)
	if r.Err() != nil || s.used && tick.Before(s.changed) {
		return
	}
	s.changed, s.used = tick, true
	if e := s.holder(); e != nil && e.slot == index {
		e.remove(tick.Add(-age))
	}
}

// readUpdate reads a delta or a whole state. Neither is framed, so one that cannot
// be decoded ends the datagram.
func (c *Client) readUpdate(r *wire.Reader, entry protocol.Entry, tick sim.Tick) error {
	s := c.slot(entry.Slot)
	e := s.holder()
	if e == nil || tick.Before(s.bound) {
		return protocol.ErrNoBaseline
	}
	var base protocol.Baselines
	if entry.Op == protocol.OpDelta {
		var found bool
		if base, found = entry.Basis.Find(e.Observed, tick); !found {
			return protocol.ErrNoBaseline
		}
	}

	state := &c.scratch[e.Kind.Index]
	state.Tick = tick
	c.readState(r, e.Kind, state, base, s.form)
	if r.Err() != nil {
		return r.Err()
	}
	if until := tick.Add(-entry.Rested); entry.Rested > 0 && until.After(e.newest) {
		// It was at rest until then, so the view must not blend from any earlier.
		latest := e.latest()
		e.Observed.Put(until, latest.Header, latest.State)
		e.newest = until
	}
	if entry.Op == protocol.OpDelta && tick.After(e.newest) {
		e.drawing.trail.wanted = time.Duration(entry.Basis.Trail) * c.clock.period
	}
	return c.store(r, e, state, s.form)
}

func (c *Client) readState(r *wire.Reader, k *sim.Kind, state *sim.Snapshot, base protocol.Baselines, form wire.Audience) {
	c.coder.ReadState(r, k, state, base, form)
	if c.tap.Read != nil && r.Err() == nil {
		c.tap.Read(k, state, base, form)
	}
}

// store reads what follows a state, and keeps the state if it is sound.
func (c *Client) store(r *wire.Reader, e *entity, state *sim.Snapshot, form wire.Audience) error {
	var trailer protocol.Trailer
	err := c.readTrailer(r, e, state, form, &trailer)
	if err == nil && !e.Observed.Accepts(state.Tick) {
		return errStale
	}
	// A new entity needs a state even if its trailer was bad.
	if err == nil || !e.confirmed() {
		stored := e.Observed.Put(state.Tick, state.Header, state.State)
		stored.Row.Copy(&state.Row)
		if !e.confirmed() || state.Tick.After(e.newest) {
			e.confirm()
			e.newest, e.prediction, e.borrowed = state.Tick, unchecked, 0
			e.rests = trailer.Rests && err == nil
		}
		if c.tap.Decoded != nil {
			c.tap.Decoded(e.Entity, stored, form == wire.Owner)
		}
	}
	return err
}

func (c *Client) readTrailer(r *wire.Reader, e *entity, state *sim.Snapshot, form wire.Audience, trailer *protocol.Trailer) error {
	if form != wire.Owner {
		return nil
	}
	trailer.Read(r, e.Kind)
	c.takeSummary(e, state.Tick, trailer.Summary)
	if trailer.Inputs > 0 && e.relayed == nil {
		e.relayed = sim.NewInputLog(e.Kind.Input, c.depth())
	}
	var last sim.Baseline
	for age := trailer.Inputs - 1; age >= 0; age-- {
		e.Input.Decode(r, last, wire.Owner)
		if r.Err() != nil {
			break
		}
		last = sim.Baseline{Last: e.relayed.Put(state.Tick.Add(-sim.Ticks(age)), sim.Present(), e.Input).Value, Age: 1}
	}
	if r.Err() == nil && trailer.HasChecksum && trailer.Checksum != uint32(sim.Checksum(&c.block, state, wire.Owner)) {
		c.askForWholeStates()
		return errStale
	}
	return r.Err()
}

// askForWholeStates repairs baselines that have drifted from the server's.
func (c *Client) askForWholeStates() {
	if f := &c.frames; f.resyncAt == 0 || c.now-f.resyncAt > time.Second/2+c.link.RTT {
		f.resyncAt = c.now
		c.stats.Resyncs++
		c.sendSubject(protocol.SubjectResync)
	}
}
