package server

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
	"github.com/foretick/foretick/wire"
)

// play runs the next tick.
func (p *Playback) play() error {
	s := p.Server
	if err := p.read(); err != nil {
		return fmt.Errorf("tick %d: %w", p.saved.Add(1), err)
	}
	if err := p.apply(&p.tick.Before); err != nil {
		return err
	}
	s.begin()
	s.serveConns()
	s.servePlayers()
	for _, v := range p.tick.Visits {
		p.visit(v)
	}
	if len(p.tick.Visits) > 0 {
		if err := p.apply(&p.tick.After); err != nil {
			return err
		}
	}
	s.simulate()
	p.saved, p.hash, p.lastID = s.world.Tick(), s.world.Hash(p.hash, &p.scratch), s.world.LastID()
	switch {
	case p.tick.Faulted:
		return fmt.Errorf("%w at tick %d: the rules failed there when it was recorded, and now do not", ErrDiverged, p.saved)
	case p.inputs.Err() != nil || uint32(p.hash) != p.tick.Hash:
		return fmt.Errorf("%w at tick %d: the rules have been changed, or are not deterministic", ErrDiverged, p.saved)
	}
	s.conclude()
	return nil
}

// read takes the next tick from the file.
func (p *Playback) read() error {
	t, payload, err := p.file.Next()
	if t == record.TypeKeyframe {
		p.coder.Reset()
		_, payload, err = p.file.Next()
	}
	if err != nil {
		return err
	}
	p.inputs.Reset(payload)
	if err := p.tick.Read(&p.inputs, p.game); err != nil {
		return fmt.Errorf("the recording is damaged: %w", err)
	}
	p.inputs.Reset(p.tick.Inputs)
	return nil
}

func (p *Playback) visit(v record.Visit) {
	s, who := p.Server, &player{Member: sim.Member{Player: v.Player}}
	switch v.Act {
	case record.Joined:
		who.Joined = s.world.Tick()
		s.enrol(who)
		s.callWith("Game.Join", s.game.Join, who)
	case record.Left:
		roster := s.world.Roster()
		if at := slices.IndexFunc(roster, func(m sim.Member) bool { return m.ID == who.ID }); at >= 0 {
			who.Member = roster[at]
			s.dismiss(who)
		}
	case record.Sent:
		if v.Message.Receive != nil {
			s.deliver(who.ID, v.Message, v.Value)
		}
	}
}

// apply makes the world its last snapshots plus some edits, whatever hooks have done.
func (p *Playback) apply(edits *record.Edits) error {
	w := p.Server.world
	for _, entities := range [...][]*sim.Entity{w.Entities(), w.Pending()} {
		for _, e := range entities {
			if last := e.Simulated.At(p.saved); last == nil {
				e.Alive = false
			} else if !e.Alive || e.Header != last.Header || !e.State.Equal(last.State, wire.Server) {
				e.Load(last)
			}
		}
	}
	for _, id := range edits.Removed {
		if e := w.Record(id); e != nil {
			e.Alive = false
		}
	}
	for i := range edits.Changed {
		edit := &edits.Changed[i]
		e := p.place(edit.Identity)
		e.Alive, e.Header = true, edit.Header
		if _, err := e.State.Unflatten(edit.State); err != nil {
			return fmt.Errorf("after tick %d, %s %d was given a state that cannot be restored: %w", p.saved, e.Kind.Name, e.ID, err)
		}
	}
	w.SetLastID(cmp.Or(edits.LastID, p.lastID))
	return nil
}

// place returns the record of an entity, which it makes if need be.
func (p *Playback) place(who record.Identity) *sim.Entity {
	w := p.Server.world
	e := w.Record(who.ID)
	if e != nil && (e.Kind != who.Kind || e.Born != who.Born) {
		w.Release(func(other *sim.Entity) bool { return other == e })
		e = nil
	}
	if e == nil {
		e = w.Add(who.Kind, who.ID, who.Born)
		e.State.Zero()
		p.Server.startTrack(e)
	}
	e.Sight = who.Sight
	return e
}

// loadKeyframe has the server save each tick of the past in turn, which rebuilds
// all that it derives from them.
func (p *Playback) loadKeyframe(at record.Mark) error {
	s, w := p.Server, p.Server.world
	_, payload, err := p.file.Next()
	if err != nil {
		return err
	}
	var k record.Keyframe
	p.inputs.Reset(payload)
	if err := k.Read(&p.inputs, p.game); err != nil {
		return err
	}
	p.saved, p.hash, p.lastID = p.saved.Add(sim.Ticks(at.Ticks)), k.Hash, k.LastID
	s.events.sent() // drops those of the Start hook
	w.Release(func(*sim.Entity) bool { return true })
	w.SetLastID(k.LastID)
	for age := int(w.Setup().History) + 2; age >= 0; age-- {
		for _, life := range k.Lives {
			if age < len(life.Past) {
				p.place(life.Identity).Load(&life.Past[len(life.Past)-1-age])
			}
		}
		w.Begin(p.saved.Add(sim.Ticks(-age)), false)
		s.stats.Ticks = uint64(at.Ticks - age)
		s.save()
	}
	for _, m := range k.Roster {
		w.Enrol(m)
	}
	for _, life := range k.Lives {
		w.RestoreOutside(w.Record(life.ID), &life.Past[len(life.Past)-1])
	}
	return nil
}
