package scene

import (
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// Track is what the server knows of an entity over time. The entity's histories are
// shared by all viewers: they are the baselines of deltas, and the poses that shots
// rewind to.
type Track struct {
	Outline
	Rows   Rows
	Entity *sim.Entity
	// Anchor is the ranked entity that it is tied to, or nil.
	Anchor *Track
	// Rotation is how it is turned in the world, if Placed.
	Rotation dmath.Quat
	// Parent is the entity that its pose is relative to, or nil.
	Parent *Track
	// Events indexes the scene's events that were raised on it.
	Events []int32
	// Reheaded is the last tick on which the observers' header changed.
	Reheaded sim.Tick
	// Stirred is the last tick on which the owner's form changed, if its kind Rests.
	Stirred sim.Tick
	// Stopped is the last tick on which it came to rest, and SetOff the last on which it
	// moved after a rest.
	Stopped, SetOff sim.Tick
	// Allied describes what its team is sent, if it is Secretive.
	Allied Allied
	// Tie says which ranked entity it belongs to.
	Tie sim.Tie
	// Tenure changes whenever the inputs that a player has sent for it become void.
	Tenure uint32
	// Ran holds the inputs that a forwarded entity ran with.
	Ran *sim.InputLog
	// Summary describes its last ticks while Entity.Watch is set.
	Summary protocol.Summary

	// constant means that nothing that observers see has ever changed, and moving that
	// its position changed on this tick.
	constant, moving bool
	// quiet counts the ticks for which it has slept without a change.
	quiet sim.Ticks
}

// Outline is what is read of an entity for each viewer on each tick. It is gathered
// here so that it lies in one line of the processor's cache.
type Outline struct {
	// Position is where the entity is on this tick, if Placed.
	Position      dmath.Vec3
	Owner, Driver sim.PlayerID
	// Index is that of the entity, and Kind that of its kind.
	Index, Kind int32
	// Turn is its place among the active entities of this tick, or -1 if it is shelved.
	Turn int32
	// Changed is the last tick on which observers' state or header changed, and Abrupt
	// the last on which it stopped, set off or had its header changed.
	Changed, Abrupt sim.Tick
	Team            sim.Team

	// Ended means that it was removed on this tick.
	Ended                             bool
	Placed, Mortal, Ranked, Forwarded bool
	// Rides means that it has a Parent, Carries that it is one, and Eventful that it has Events.
	Rides, Carries, Eventful bool
	// Secretive means that it has fields tagged team.
	Secretive bool
}

// Fixed reports whether an entity's spawn is all that observers need to hear, as it is
// for a projectile whose place is worked out.
func (t *Track) Fixed() bool { return t.Mortal && t.constant }

// History returns the snapshots that are sent in a form.
func (t *Track) History(form wire.Audience) *sim.History {
	if form == wire.Owner {
		return t.Entity.Simulated
	}
	return t.Entity.Observed
}

// Start readies the track of a new entity.
func (s *Scene) Start(e *sim.Entity) {
	if e.Index == len(s.Tracks) {
		s.Tracks = append(s.Tracks, newTrack(e, &s.rings[e.Kind.Index]))
	}
	t := s.Tracks[e.Index]
	e.Mode = sim.Live | sim.Verified | sim.FirstVerified
	histories(e, (*sim.History).Clear)
	t.Ran.Clear()
	t.Rows.reset()
	t.Placed, t.quiet = false, 0
	t.Tenure++
}

func newTrack(e *sim.Entity, rings *sim.Rings) *Track {
	k := e.Kind
	t := &Track{Entity: e, Rows: Rows{Layout: k.Layout}, Outline: Outline{Index: int32(e.Index), Kind: int32(k.Index), Ranked: k.Ranked, Forwarded: k.Forward}}
	e.Simulated = rings.NewStill()
	e.Observed = e.Simulated
	if k.HasObservers() {
		e.Observed = rings.NewStill()
	}
	if k.Secretive() {
		t.Secretive, e.Allied = true, rings.NewStill()
	}
	if k.Forward && !k.Input.Empty {
		t.Ran = sim.NewInputLog(k.Input, protocol.MaxForwarded)
	}
	return t
}

// Save rounds and stores every active entity's state as that of the present tick.
func (s *Scene) Save() {
	w := s.World
	w.MarkSaved()
	s.keepShelfRecent()
	for _, t := range s.carriers {
		t.Carries = false
	}
	s.carriers = s.carriers[:0]
	for _, e := range w.Active() {
		t := s.Tracks[e.Index]
		t.Parent, t.Rides = nil, false
		if e.Alive {
			s.save(t)
		}
	}
	for _, e := range w.Active() {
		if e.Kind.Pose != nil {
			s.locate(s.Tracks[e.Index])
		}
	}
}

// locate finds an entity's pose in the world, and its parent.
func (s *Scene) locate(t *Track) {
	w, e := s.World, t.Entity
	pose := e.Kind.Pose(e.State, sim.Time{Tick: w.Tick()})
	if parent := pose.Parent; parent != 0 {
		var ok bool
		pose, ok = w.PoseOf(e)
		if !ok {
			return
		}
		t.Parent, t.Rides = s.Tracks[w.Lookup(parent).Index], true
		t.Parent.Carries, s.carriers = true, append(s.carriers, t.Parent)
	}
	t.place(pose.Position, w.Tick())
	t.Rotation = pose.Rotation
}

// Outline brings every active entity's outline up to date.
func (s *Scene) Outline() {
	streaming := s.World.Game().Interest.Streaming != nil
	s.Turns = len(s.World.Active())
	for i, e := range s.World.Active() {
		t := s.Tracks[e.Index]
		t.Turn = int32(i)
		t.Owner, t.Driver, t.Team, t.Ended, t.Mortal, t.Anchor = e.Owner, e.Driver, e.Team, !e.Alive, e.Mortal, nil
		if streaming && e.Kind.Tie != nil {
			t.Tie = e.Kind.Tie(e.State)
			if anchor := s.Placed(t.Tie.To); anchor != nil && anchor.Ranked {
				t.Anchor = anchor
			}
		}
	}
}

func (t *Track) place(at dmath.Vec3, now sim.Tick) {
	moving := t.Placed && at != t.Position
	if moving != t.moving || t.Reheaded == now {
		t.Abrupt = now
	}
	if moving && !t.moving {
		t.SetOff = now
	} else if !moving && (t.moving || !t.Placed) {
		t.Stopped = now
	}
	t.Position, t.Placed, t.moving = at, true, moving
}

// publish stores the observers' form of a snapshot.
func (t *Track) publish(full *sim.Snapshot) {
	e, now, before := t.Entity, full.Tick, full.Tick.Add(-1)
	if t.Forwarded {
		if last := e.Simulated.At(before); !e.Kind.Rests() || last == nil || !sim.Same(full, last, wire.Owner) {
			t.Stirred = now
		}
		if !e.Kind.HasObservers() {
			return
		}
	}
	var public, last *sim.Snapshot
	if t.Secretive {
		public, last = concealTo(e.Observed, t.publishAllied(full))
	} else {
		public, last = publishTo(e.Observed, e, full)
	}
	if last == nil {
		t.Changed, t.Reheaded, t.constant = now, now, true
		return
	}
	if public.Header != last.Header {
		t.Reheaded = now
	}
	t.keepRecent(now)
	if !sim.Same(public, last, wire.Observers) {
		t.Changed, t.constant = now, false
	}
}

// publishTo stores the published form of a snapshot in a history. It returns that, and the
// snapshot of the tick before, or nil.
func publishTo(h *sim.History, e *sim.Entity, full *sim.Snapshot) (public, last *sim.Snapshot) {
	before := full.Tick.Add(-1)
	last = h.At(before)
	if last == nil {
		public = h.Put(full.Tick, full.Public(), full.State)
		public.State.Publish(full.State, nil)
	} else {
		public = h.Put(full.Tick, full.Public(), last.State)
		public.State.Publish(full.State, e.Simulated.At(before).State)
	}
	return public, last
}

func (t *Track) keepRecent(now sim.Tick) {
	keepRecent(&t.Changed, now)
	keepRecent(&t.Abrupt, now)
	keepRecent(&t.Reheaded, now)
	keepRecent(&t.Stopped, now)
	keepRecent(&t.SetOff, now)
}

// keepRecent moves a tick forward before it is so old that it would seem to lie ahead.
func keepRecent(t *sim.Tick, now sim.Tick) {
	if now.Sub(*t) > 1<<30 {
		*t = now.Add(-1 << 29)
	}
}
