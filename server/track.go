package server

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/protocol"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/wire"
)

// track is what the server keeps beside an entity. Its histories are shared by
// all viewers: they are the baselines of deltas, and the poses that shots rewind to.
type track struct {
	*sim.Entity
	// position is where the entity is on this tick, if placed.
	position dmath.Vec3
	placed   bool
	// changed is the last tick on which observers' state or header changed, and
	// reheaded the last on which the header did.
	changed, reheaded sim.Tick

	inbox inbox
	// ran holds the inputs that a forwarded entity ran with.
	ran *sim.InputLog
	// swept bounds the hitboxes over this period of the history, and the one before.
	swept [2]collide.Bounds
}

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
			t := s.tracks[e.Index]
			t.position, t.placed = pose.Position, true
		}
	}
	s.hitboxes.index(s)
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
		t.changed, t.reheaded = now, now
		return
	}
	public := t.Observed.Put(now, full.Public(), last.State)
	public.State.Publish(full.State, t.Simulated.At(before).State)
	if public.Header != last.Header {
		t.reheaded = now
	}
	if !sim.Same(public, last, wire.Observers) {
		t.changed = now
	}
}
