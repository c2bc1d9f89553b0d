package server

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// track is what the server keeps beside an entity. Its histories are shared by
// all viewers: they are the baselines of deltas, and the poses that shots rewind to.
type track struct {
	outline
	*sim.Entity
	// reheaded is the last tick on which the observers' header changed. Constant means
	// that nothing that they see ever has.
	reheaded sim.Tick
	constant bool
	// moving means that its position changed on this tick.
	moving bool
	tie    sim.Tie

	inbox inbox
	// ran holds the inputs that a forwarded entity ran with.
	ran *sim.InputLog
	// swept bounds the hitboxes over this period of the history, and the one before.
	swept [2]collide.Bounds
}

// outline is what is read of an entity for each viewer on each tick. It repeats a little
// of the entity, so that all of it lies in one line of the processor's cache.
type outline struct {
	// position is where the entity is on this tick, if placed.
	position dmath.Vec3
	// anchor is the ranked entity that it is tied to, or nil.
	anchor        *track
	owner, driver sim.PlayerID
	index, kind   int32
	// changed is the last tick on which observers' state or header changed, and abrupt
	// the last on which it stopped, set off or had its header changed.
	changed, abrupt sim.Tick

	placed, alive, mortal, ranked, forwarded bool
}

// outline brings the copies in an entity's outline up to date.
func (s *Server) outline(t *track) {
	t.owner, t.driver, t.alive, t.mortal, t.anchor = t.Owner, t.Driver, t.Alive, t.Mortal, nil
	if t.Kind.Tie != nil && s.game.Interest.Streaming != nil {
		t.tie = t.Kind.Tie(t.State)
		if anchor := s.placed(t.tie.To); anchor != nil && anchor.ranked {
			t.anchor = anchor
		}
	}
}

// fixed reports whether an entity's spawn is all that observers need to hear, as it is
// for a projectile whose place is worked out.
func (t *track) fixed() bool { return t.mortal && t.constant }

// history returns the snapshots that are sent in a form.
func (t *track) history(form wire.Audience) *sim.History {
	if form == wire.Owner {
		return t.Simulated
	}
	return t.Observed
}

// startTrack readies the track of a new entity.
func (s *Server) startTrack(e *sim.Entity) {
	if e.Index == len(s.tracks) {
		t := &track{Entity: e}
		t.index, t.kind, t.ranked, t.forwarded = int32(e.Index), int32(e.Kind.Index), e.Kind.Ranked, e.Kind.Forward
		e.Simulated = sim.NewHistory(e.Kind.State, s.depth)
		if e.Observed = e.Simulated; !e.Kind.Forward {
			e.Observed = sim.NewHistory(e.Kind.State, s.depth)
		} else if !e.Kind.Input.Empty {
			t.ran = sim.NewInputLog(e.Kind.Input, protocol.MaxForwarded)
		}
		s.tracks = append(s.tracks, t)
	}
	t := s.tracks[e.Index]
	e.Mode = sim.Live | sim.Verified | sim.FirstVerified
	e.Simulated.Clear()
	e.Observed.Clear()
	t.ran.Clear()
	t.inbox.reset()
	t.placed, t.swept = false, [2]collide.Bounds{nowhere(), nowhere()}
}

// save stores what the tick produced.
func (s *Server) save() {
	for _, e := range s.world.Entities() {
		if t := s.tracks[e.Index]; e.Alive {
			t.publish(s.world.Save(e))
		}
	}
	for _, e := range s.world.Entities() {
		if pose, ok := s.world.PoseOf(e); ok {
			s.tracks[e.Index].place(pose.Position, s.world.Tick())
		}
	}
	s.hitboxes.index(s)
}

func (t *track) place(at dmath.Vec3, now sim.Tick) {
	moving := t.placed && at != t.position
	if moving != t.moving || t.reheaded == now {
		t.abrupt = now
	}
	t.position, t.placed, t.moving = at, true, moving
}

// publish stores the observers' form of a snapshot.
func (t *track) publish(full *sim.Snapshot) {
	if t.Kind.Forward {
		return
	}
	now, before := full.Tick, full.Tick.Add(-1)
	last := t.Observed.At(before)
	if last == nil {
		t.Observed.Put(now, full.Public(), full.State).State.Publish(full.State, nil)
		t.changed, t.reheaded, t.constant = now, now, true
		return
	}
	public := t.Observed.Put(now, full.Public(), last.State)
	public.State.Publish(full.State, t.Simulated.At(before).State)
	if public.Header != last.Header {
		t.reheaded = now
	}
	if !sim.Same(public, last, wire.Observers) {
		t.changed, t.constant = now, false
	}
}
