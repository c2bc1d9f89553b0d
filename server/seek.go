package server

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine/playback"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/internal/format/recording"
)

// doubt is what a playback knows of why ticks differ after a keyframe. A keyframe lacks
// what a game keeps in Local values, so only a run from the start can tell.
type doubt uint8

const (
	untested     doubt = iota
	keyframeLack       // a run from the start has not differed so far
	rulesDiffer        // it has
)

// Advance plays each tick up to a later one, at once. It stops at the first that differs,
// returns a [*Divergence], and can then be called again. It returns a [foretick.Fault] if
// the rules panic as they did when they were recorded.
func (p *Playback) Advance(to foretick.Tick) error {
	if err := p.within(to, p.played()); err != nil {
		return err
	}
	p.Server.clock.Epoch++ // the spectators' clocks no longer hold
	d, err := p.playTo(to, p.Diverged == nil)
	if d != nil && p.Diverged == nil {
		return d
	}
	return err
}

// Seek goes to the end of any tick, by way of the nearest full state. It returns a
// [*Divergence] only if the world that it arrives at is not [Playback.Exact]. Spectators
// are dropped, and told that they may connect again.
func (p *Playback) Seek(to foretick.Tick) error {
	if err := p.within(to, p.config.StartTick); err != nil {
		return err
	}
	if p.doubt == keyframeLack && p.file.Outcomes == 0 {
		p.restart(p.file.Marks[0])
	} else {
		p.restart(p.markAt(to))
	}
	d, err := p.playTo(to, false)
	if d != nil && p.Diverged == nil && !p.Exact() {
		return d
	}
	return err
}

func (p *Playback) within(t, earliest sim.Tick) error {
	if t.Before(earliest) || t.After(p.Last()) {
		return fmt.Errorf("tick %d is outside %d to %d", t, earliest, p.Last())
	}
	return nil
}

func (p *Playback) markAt(t sim.Tick) recording.Mark {
	return p.file.MarkAt(int(t.Sub(p.config.StartTick)))
}

// playTo returns the last divergence on the way. If strict, it stops at the first.
func (p *Playback) playTo(to sim.Tick, strict bool) (last *Divergence, err error) {
	s, from := p.Server, p.played()
	for s.err == nil && p.played().Before(to) && (last == nil || !strict) {
		d := p.step()
		switch doubtful := p.jumped && p.doubt != rulesDiffer; {
		case d == nil:
		case doubtful && p.Exact() && !strict: // the recorded states stand in, whatever the cause
		case doubtful:
			p.doubt = keyframeLack
			p.restart(p.file.Marks[0])
		case d.Tick.Before(from) && !strict: // a run from the start is no better
			p.doubt = rulesDiffer
			p.restart(p.markAt(to))
		default:
			p.doubt, last = rulesDiffer, d
			if p.Diverged != nil {
				p.Diverged(d)
			}
		}
		if mark := p.markAt(p.played()); s.err == nil && !p.Exact() && p.config.StartTick.Add(sim.Ticks(mark.Ticks)) == p.played() {
			p.restart(mark)
		}
	}
	if s.err != nil {
		return nil, s.err
	}
	return last, nil
}

// step plays one tick.
func (p *Playback) step() (d *Divergence) {
	s := p.Server
	s.guard(func() error {
		found, err := p.reel.Tick()
		if err != nil {
			return err
		}
		d = (*Divergence)(found)
		s.send()
		return p.reel.Conclude()
	})
	return d
}

// restart replaces the world with the one at a mark. The Server stays the same
// value, on the same schedule, for the sake of its driver.
func (p *Playback) restart(at recording.Mark) {
	s, lastPlayer := p.Server, sim.PlayerID(firstSpectator)
	if s.sessions != nil {
		s.sessions.EndAll(protocol.ReasonTimeout, "the recording has moved to another tick")
		lastPlayer = s.sessions.LastPlayer
	}
	s.start(p.game, p.config, scene.Clock{Now: s.clock.Now, Due: s.clock.Due})
	s.onDue, s.sessions.LastPlayer = p.due, lastPlayer
	p.reel, p.jumped, p.lingered = playback.Play(s.authority, p.file), at.Ticks > 0, 0
	if s.err == nil {
		s.guard(func() error { return p.reel.MoveTo(at) })
	}
}

// played returns the last tick that was played.
func (p *Playback) played() sim.Tick {
	ticks, _ := p.reel.Position()
	return p.config.StartTick.Add(sim.Ticks(ticks))
}
