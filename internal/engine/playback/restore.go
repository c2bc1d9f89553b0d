package playback

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/recording"
)

// This file puts recorded states into the world, without running any rule.

// endAll marks every entity as removed, whether or not it has its place in the order yet.
func endAll(w *sim.World) {
	for _, entities := range [...][]*sim.Entity{w.Entities(), w.Pending()} {
		for _, e := range entities {
			end(w, e)
		}
	}
}

func end(w *sim.World, e *sim.Entity) {
	w.Wake(e)
	e.Alive = false
}

// apply makes the world its last snapshots plus some edits, whatever hooks have done.
func (p *Reel) apply(edits *recording.Edits) error {
	w := p.world
	w.Rouse() // which leaves only unchanged entities on the shelf
	for _, entities := range [...][]*sim.Entity{w.Active(), w.Pending()} {
		for _, e := range entities {
			if last := e.Simulated.At(p.saved()); last == nil {
				end(w, e)
			} else if !e.Alive || !e.Matches(last) {
				w.SetSleep(e, last.Sleep)
				e.Load(last)
			}
		}
	}
	for _, id := range edits.Removed {
		if e := w.Lookup(id); e != nil {
			end(w, e)
		}
	}
	for i := range edits.Changed {
		e, err := p.load(&edits.Changed[i].Entity)
		if err != nil {
			return err
		} else if e != nil {
			e.Sight = edits.Changed[i].Sight
		}
	}
	p.lineup.restore(p.authority, edits.Teams)
	w.SetLastID(cmp.Or(edits.LastID, p.lastID))
	return nil
}

// load sets an entity, which it makes if need be. It returns nil for one of a kind that
// the game no longer has.
func (p *Reel) load(recorded *recording.Entity) (*sim.Entity, error) {
	w, k := p.world, p.kinds[recorded.Kind]
	if k == nil {
		return nil, nil
	}
	e := w.Lookup(recorded.ID)
	if e != nil && (e.Kind != k.now || e.Born != recorded.Born) {
		end(w, e)
		w.Release(func(other *sim.Entity) bool { return other == e })
		e = nil
	}
	if e == nil {
		e = w.Add(k.now, recorded.ID, recorded.Born)
		e.State.Zero()
		p.authority.Adopt(e)
	}
	w.SetSleep(e, recorded.Header.Sleep)
	e.Alive, e.Header = true, recorded.Header
	if k.now.Allows(e.Policy) != nil {
		e.Policy = k.now.Policy
	}
	if err := k.state.load(e.State, recorded.State); err != nil {
		return nil, fmt.Errorf("after tick %d, %s %d has a state that cannot be restored: %w", p.saved(), e.Kind.Name, e.ID, err)
	}
	return e, nil
}

// show makes the next tick from its recorded outcome, or if there is none from the tick
// before. It replaces whatever the rules have made of it.
func (p *Reel) show() error {
	a, w := p.authority, p.world
	outcome, err := p.file.Outcome(p.played + 1)
	if err != nil {
		return err
	}
	w.Begin(p.saved().Add(1), false)
	a.Scene.Ticks = uint64(p.played + 1)
	a.DropEvents()
	p.showVisits()
	if outcome == nil {
		err = p.apply(&recording.Edits{})
	} else {
		err = p.showOutcome(outcome)
	}
	if err != nil {
		return err
	}
	p.lineup.restore(a, p.tick.Teams)
	w.Settle()
	w.OwnersChanged()
	a.Save()
	a.Publish()
	return nil
}

// showVisits keeps the roster, and runs no hooks.
func (p *Reel) showVisits() {
	w := p.world
	for _, v := range p.tick.Visits {
		switch m, known := w.Member(v.Player.ID); {
		case v.Act == recording.Joined && !known:
			v.Player.Data = ""
			p.authority.Enrol(sim.Member{Player: v.Player, Joined: w.Tick()})
		case v.Act == recording.Left && known && !m.Gone:
			m.Gone, m.Left = true, w.Tick()
			p.authority.Enrol(m)
		}
	}
}

func (p *Reel) showOutcome(o *recording.Outcome) error {
	w := p.world
	endAll(w)
	for i := range o.Entities {
		e, err := p.load(&o.Entities[i])
		if err != nil {
			return err
		} else if e == nil {
			continue
		}
		t := p.authority.Scene.Tracks[e.Index]
		if e.Driver == 0 {
			e.Input.Zero() // only players' inputs are recorded
		} else if !e.Kind.Input.Empty {
			p.Input(t)
		}
		if t.Ran != nil {
			t.Ran.Put(w.Tick(), e.Sight, e.Input)
		}
		if e.ID&sim.Derived == 0 {
			w.SetLastID(max(w.LastID(), e.ID))
		}
	}
	for _, recorded := range o.Events {
		event, on := p.events[recorded.Type], w.Lookup(recorded.On)
		if event == nil || on == nil && recorded.On != 0 {
			continue
		}
		value := event.now.Type.New()
		if err := event.receive(value, recorded.Value); err != nil {
			return fmt.Errorf("tick %d: event %q cannot be restored: %w", w.Tick(), event.now.Name, err)
		}
		p.authority.Raise(on, event.now, value)
	}
	return nil
}

// MoveTo brings the new world to a mark. It has the server save each tick of the
// keyframe's past in turn, which rebuilds all that it derives from them.
func (p *Reel) MoveTo(at recording.Mark) error {
	a, w := p.authority, p.world
	k, err := p.file.MoveTo(at)
	if k == nil || err != nil {
		return err
	}
	p.played = at.Ticks
	a.DropEvents() // those of the Start hook
	w.Release(func(*sim.Entity) bool { return true })
	for age := int(w.Setup().Rate.Past(w.Setup().History)) - 1; age >= 0; age-- {
		if err := p.loadPast(k, age); err != nil {
			return err
		}
		w.Begin(p.saved().Add(sim.Ticks(-age)), false)
		a.Scene.Ticks = uint64(at.Ticks - age)
		a.Save()
		w.Release(func(e *sim.Entity) bool { return !e.Alive })
	}
	for _, m := range k.Roster {
		w.Enrol(m)
	}
	p.lineup.save(w)
	p.restoreRest(k)
	return nil
}

// loadPast makes the world what it was some ticks before a keyframe.
func (p *Reel) loadPast(k *recording.Keyframe, age int) error {
	endAll(p.world)
	var faults []error
	loadFrom := func(past []recording.Entity, age int) {
		if age >= 0 && age < len(past) {
			_, err := p.load(&past[len(past)-1-age])
			faults = append(faults, err)
		}
	}
	for _, life := range k.Lives {
		loadFrom(life.Past, age)
	}
	for _, ended := range k.Ended {
		loadFrom(ended.Past, age-ended.Age-1)
	}
	return cmp.Or(faults...)
}

// resume lets the rules take over from the states that have been shown.
func (p *Reel) resume(at recording.Mark) error {
	k, err := p.file.MoveTo(at)
	if err == nil {
		p.restoreRest(k)
	}
	return err
}

// restoreRest restores what a keyframe has besides states.
func (p *Reel) restoreRest(k *recording.Keyframe) {
	w := p.world
	p.mode, p.hash, p.lastID = checking, k.Hash, k.LastID
	w.SetLastID(k.LastID)
	w.OwnersChanged()
	if restore := w.Game().Restore; restore != nil {
		w.Call("Game.Restore", func(w *sim.World) { restore(w, k.Outside) })
	}
	for _, life := range k.Lives {
		if e, kind := w.Lookup(life.ID), p.kinds[life.Kind]; e != nil && kind != nil && e.Kind == kind.now {
			e.Sight = life.Sight
			w.RestoreOutside(e, &sim.Snapshot{Alive: true, Outside: kind.outside(life.Outside)})
		}
	}
}
