package playback

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/record"
	"github.com/foretick/foretick/wire"
)

// ErrDiverged is returned when a tick comes out otherwise than it did when it was recorded.
var ErrDiverged = errors.New("the replay differs from the recording")

// Reel supplies a world's ticks from a recording, and checks each one's hash.
type Reel struct {
	authority *authority.Authority
	world     *sim.World
	file      *record.Reader
	// spectators is served on each tick, and changes nothing.
	spectators authority.Source

	// saved is the last tick that was saved. Hash and lastID are as it left them.
	saved  sim.Tick
	hash   uint64
	lastID sim.EntityID

	tick    record.Tick
	coder   record.InputCoder
	inputs  wire.Reader
	scratch wire.Writer
}

// Play makes a reel the source of a world that has yet to run a tick. The players of the
// source that it had become spectators. [Reel.MoveTo] must follow.
func Play(a *authority.Authority, file *record.Reader) *Reel {
	p := &Reel{authority: a, world: a.Scene.World, file: file, spectators: a.Source, saved: a.Scene.World.Tick()}
	a.Source = p
	return p
}

// Position returns the last tick that was played, and the hash of all up to it.
func (p *Reel) Position() (sim.Tick, uint64) { return p.saved, p.hash }

// MoveTo brings the new world to a mark.
func (p *Reel) MoveTo(at record.Mark) error {
	p.file.MoveTo(at.Offset)
	if at.Ticks == 0 {
		return nil
	}
	return p.loadKeyframe(at)
}

// Open reads the next tick, and makes the changes that came before it.
func (p *Reel) Open() error {
	if err := p.read(); err != nil {
		return fmt.Errorf("tick %d: %w", p.saved.Add(1), err)
	}
	return p.apply(&p.tick.Before)
}

// Visit repeats the tick's visits, and then undoes whatever their hooks did differently.
func (p *Reel) Visit(v authority.Visitor) error {
	if err := p.spectators.Visit(nobody{}); err != nil || len(p.tick.Visits) == 0 {
		return err
	}
	for _, visit := range p.tick.Visits {
		switch {
		case visit.Act == record.Joined:
			v.Join(visit.Player)
		case visit.Act == record.Left:
			v.Leave(visit.Player.ID)
		case visit.Message.Receive != nil:
			v.Deliver(visit.Player.ID, visit.Message, visit.Value)
		}
	}
	return p.apply(&p.tick.After)
}

// nobody ignores the visits of spectators.
type nobody struct{}

func (nobody) Join(sim.Player)                               {}
func (nobody) Deliver(sim.PlayerID, *sim.Message, sim.Value) {}
func (nobody) Leave(sim.PlayerID)                            {}

// Input sets the input that an entity ran with.
func (p *Reel) Input(t *scene.Track) { p.coder.Read(&p.inputs, t.Entity) }

// Drawn gives the answer that was recorded.
func (p *Reel) Drawn(player sim.PlayerID, entity sim.EntityID, t sim.Tick) sim.Drawn {
	return p.tick.Drawn[record.Sighting{Player: player, Entity: entity, Tick: t}]
}

// Saved returns [ErrDiverged] if the tick differs from the one recorded.
func (p *Reel) Saved() error {
	p.saved, p.hash, p.lastID = p.world.Tick(), p.world.Hash(p.hash, &p.scratch), p.world.LastID()
	switch {
	case p.tick.Faulted:
		return fmt.Errorf("%w at tick %d: the rules failed there when it was recorded, and now do not", ErrDiverged, p.saved)
	case p.inputs.Err() != nil || uint32(p.hash) != p.tick.Hash:
		return fmt.Errorf("%w at tick %d: the rules have been changed, or are not deterministic", ErrDiverged, p.saved)
	}
	return nil
}

// Hold serves the spectators without playing a tick, and publishes the last one again.
func (p *Reel) Hold() error {
	if err := p.spectators.Visit(nobody{}); err != nil {
		return err
	}
	// Frames describe the saved tick, so what hooks have done since is put aside.
	// The next tick's edits bring it back.
	if err := p.apply(&record.Edits{}); err != nil {
		return err
	}
	p.world.Release(func(e *sim.Entity) bool { return e.Simulated.At(p.saved) == nil })
	p.authority.Publish()
	return nil
}

// read takes the next tick from the file.
func (p *Reel) read() error {
	t, payload, err := p.file.Next()
	if t == record.TypeKeyframe {
		p.coder.Reset()
		_, payload, err = p.file.Next()
	}
	if err != nil {
		return err
	}
	p.inputs.Reset(payload)
	if err := p.tick.Read(&p.inputs, p.world.Game()); err != nil {
		return fmt.Errorf("the recording is damaged: %w", err)
	}
	p.inputs.Reset(p.tick.Inputs)
	return nil
}

// apply makes the world its last snapshots plus some edits, whatever hooks have done.
func (p *Reel) apply(edits *record.Edits) error {
	w := p.world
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
		if e := w.Lookup(id); e != nil {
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

// place returns an entity, which it makes if need be.
func (p *Reel) place(who record.Identity) *sim.Entity {
	w := p.world
	e := w.Lookup(who.ID)
	if e != nil && (e.Kind != who.Kind || e.Born != who.Born) {
		w.Release(func(other *sim.Entity) bool { return other == e })
		e = nil
	}
	if e == nil {
		e = w.Add(who.Kind, who.ID, who.Born)
		e.State.Zero()
		p.authority.Adopt(e)
	}
	e.Sight = who.Sight
	return e
}

// loadKeyframe has the server save each tick of the past in turn, which rebuilds
// all that it derives from them.
func (p *Reel) loadKeyframe(at record.Mark) error {
	a, w := p.authority, p.world
	_, payload, err := p.file.Next()
	if err != nil {
		return err
	}
	var k record.Keyframe
	p.inputs.Reset(payload)
	if err := k.Read(&p.inputs, p.world.Game()); err != nil {
		return err
	}
	p.saved, p.hash, p.lastID = p.saved.Add(sim.Ticks(at.Ticks)), k.Hash, k.LastID
	a.DropEvents() // those of the Start hook
	w.Release(func(*sim.Entity) bool { return true })
	w.SetLastID(k.LastID)
	for age := int(w.Setup().History) + 2; age >= 0; age-- {
		for _, life := range k.Lives {
			if age < len(life.Past) {
				p.place(life.Identity).Load(&life.Past[len(life.Past)-1-age])
			}
		}
		w.Begin(p.saved.Add(sim.Ticks(-age)), false)
		a.Scene.Ticks = uint64(at.Ticks - age)
		a.Save()
	}
	for _, m := range k.Roster {
		w.Enrol(m)
	}
	for _, life := range k.Lives {
		w.RestoreOutside(w.Lookup(life.ID), &life.Past[len(life.Past)-1])
	}
	return nil
}
