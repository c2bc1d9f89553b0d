package playback

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick/internal/engine/authority"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/recording"
)

// mode is how a reel makes its ticks.
//
//	checking ── a tick differs, and the file has its states ──> showing
//	checking ── a tick differs, and the file has not ─────────> guessing
//	checking, guessing ── the rules panic, with no states ────> frozen
//	showing ── a keyframe ──> checking
//	showing ── the states end before the file does ──> guessing
//
// Guessing and frozen end only when the world is replaced with that of a keyframe.
type mode uint8

const (
	checking mode = iota // it runs the rules, and their results are the recorded ones
	showing              // it loads the recorded states and events
	guessing             // it runs the rules unchecked
	frozen               // it keeps the states that it has
)

// Reel supplies a world's ticks from a recording, and checks each one's hashes.
type Reel struct {
	authority *authority.Authority
	world     *sim.World
	file      *recording.Reader
	*binding
	// spectators is served on each tick, and changes nothing.
	spectators authority.Source

	// played counts the ticks up to the last that was saved. Hash, lastID and lineup
	// are as it left them.
	played int
	hash   uint64
	lastID sim.EntityID
	lineup lineup
	hasher sim.Hasher

	mode mode
	// ran means that the rules made the present tick.
	ran  bool
	tick *recording.Tick
	// lacking means that the present tick has no input for an entity that needs one.
	lacking bool
}

// Play makes a reel the source of a world that has yet to run a tick. The players of the
// source that it had become spectators. [Reel.MoveTo] must follow.
func Play(a *authority.Authority, file *recording.Reader) *Reel {
	w := a.Scene.World
	p := &Reel{authority: a, world: w, file: file, binding: bind(w.Game(), &file.Header), spectators: a.Source, ran: true, lineup: lineup{}}
	p.hasher.Recorded, a.Source = p.recordedState, p
	return p
}

// Position counts the ticks that have been played, and returns the hash of them all.
func (p *Reel) Position() (ticks int, hash uint64) { return p.played, p.hash }

// Exact reports whether the world is as it was recorded.
func (p *Reel) Exact() bool { return p.mode == checking || p.mode == showing }

// saved returns the last tick that was saved.
func (p *Reel) saved() sim.Tick { return p.file.Start.Add(sim.Ticks(p.played)) }

// Tick plays the next tick, up to the point at which its scene can be sent. It returns a
// divergence for a tick on which the rules begin to differ from the recording. Unless
// there is an error, [Reel.Conclude] must follow.
func (p *Reel) Tick() (d *Divergence, err error) {
	if p.tick, err = p.file.Next(); err != nil {
		return nil, fmt.Errorf("tick %d: %w", p.saved().Add(1), err)
	}
	if p.mode == showing && p.played == p.file.Outcomes {
		p.mode = guessing
	}
	if p.ran = p.mode == checking || p.mode == guessing; p.ran {
		d, err = p.run()
	} else {
		err = p.spectators.Visit(nobody{})
	}
	if err == nil && !p.ran {
		err = p.show()
	}
	if err != nil {
		return nil, err
	}
	p.played, p.lastID = p.played+1, p.world.LastID()
	p.lineup.save(p.world)
	if p.mode != checking {
		p.hash = p.tick.Hash
	}
	return d, nil
}

// errDiffers stops a tick before it is published.
var errDiffers = errors.New("the tick differs")

// run has the rules make the tick. If they fail to, it decides what takes their place.
func (p *Reel) run() (*Divergence, error) {
	fault, err := p.try()
	if fault == nil && !errors.Is(err, errDiffers) {
		return nil, err
	}
	outcome, err := p.file.Outcome(p.played + 1)
	if err != nil {
		return nil, err
	}
	var d *Divergence
	if p.mode == checking {
		d = p.divergence(fault, outcome)
	}
	switch {
	case outcome != nil:
		p.mode, p.ran = showing, false
	case fault != nil:
		p.mode, p.ran = frozen, false
	default:
		p.mode = guessing
		p.authority.Publish()
	}
	return d, nil
}

// try lets a panic pass only if the server met one on this tick too.
func (p *Reel) try() (fault *sim.Fault, err error) {
	if !p.tick.Faulted {
		defer func() {
			if recovered := recover(); recovered != nil {
				fault = p.world.Fault(recovered)
			}
		}()
	}
	return nil, p.authority.Tick()
}

// Conclude ends a tick whose scene has been sent.
func (p *Reel) Conclude() error {
	if p.ran {
		p.authority.Conclude()
		return nil
	}
	p.world.Release(func(e *sim.Entity) bool { return !e.Alive })
	p.authority.Announce()
	if mark := p.file.MarkAt(p.played); p.mode == showing && mark.Ticks == p.played {
		return p.resume(mark)
	}
	return nil
}

// Open makes the changes that came before the tick.
func (p *Reel) Open() error {
	p.lacking = false
	return p.apply(&p.tick.Before)
}

// Visit repeats the tick's visits, and then undoes whatever their hooks did differently.
func (p *Reel) Visit(v authority.Visitor) error {
	if err := p.spectators.Visit(nobody{}); err != nil || len(p.tick.Visits) == 0 {
		return err
	}
	for _, visit := range p.tick.Visits {
		switch visit.Act {
		case recording.Joined:
			v.Join(visit.Player)
		case recording.Left:
			v.Leave(visit.Player.ID)
		case recording.Sent:
			if m := p.messages[visit.Message]; m != nil && m.now.Receive != nil {
				value := m.now.Type.New()
				if err := m.receive(value, visit.Value); err != nil {
					return fmt.Errorf("tick %d: message %q cannot be restored: %w", p.world.Tick(), m.now.Name, err)
				}
				v.Deliver(visit.Player.ID, m.now, value)
			}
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
func (p *Reel) Input(t *scene.Track) {
	e := t.Entity
	if k := p.recordedKinds[e.Kind.Index]; k != nil {
		if in, ok := p.file.Input(e.ID, k.index); ok && k.input.receive(e.Input, in.Value) == nil {
			e.Sight = in.Sight
			return
		}
	}
	e.Input.Zero()
	p.lacking = true
}

// Drawn gives the answer that was recorded.
func (p *Reel) Drawn(player sim.PlayerID, entity sim.EntityID, t sim.Tick, frames sim.Received) sim.Drawn {
	return p.tick.Drawn[recording.Sighting{Player: player, Entity: entity, Tick: t, Frames: frames}]
}

// Saved stops a tick that differs from the one recorded.
func (p *Reel) Saved() error {
	if p.mode != checking {
		return nil
	}
	p.hash = p.hasher.Fold(p.hash, p.world)
	same := p.hash == p.tick.Hash && p.world.LifetimeHash() == p.tick.Lifetimes
	if p.file.Version == 1 {
		same = uint32(p.hash) == uint32(p.tick.Hash)
	}
	if !same || p.lacking || p.tick.Faulted {
		return errDiffers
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
	if err := p.apply(&recording.Edits{}); err != nil {
		return err
	}
	p.world.Release(func(e *sim.Entity) bool { return e.Simulated.At(p.saved()) == nil })
	p.authority.Publish()
	return nil
}
