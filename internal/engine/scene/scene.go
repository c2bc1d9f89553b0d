// Package scene is the result of a server's tick. The authority writes it, and the
// stages after it only read it, so several workers may read it at once.
package scene

import (
	"time"

	"github.com/foretick/foretick/internal/engine/grid"
	"github.com/foretick/foretick/internal/engine/protocol"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Scene is a world as its last tick left it.
type Scene struct {
	World *sim.World
	// Ticks counts the ticks that have begun.
	Ticks uint64
	// Tracks is by Entity.Index.
	Tracks []*Track
	// Turns is above every Track.Turn.
	Turns int
	// Events holds what the tick raised, in order.
	Events []Event
	// WorldEvents indexes those for clients that were raised on no entity.
	WorldEvents []int32
	// Shelf holds the shelved entities by kind, at their tracks' positions.
	Shelf []*grid.Sparse

	// depth is the number of ticks that each entity's history holds, and rings is by kind.
	depth int
	rings []sim.Rings
	// carriers holds the tracks that have Carries set.
	carriers []*Track
	coder    protocol.Coder
}

// Event is something that the rules announced.
type Event struct {
	Type  *sim.Event
	Value sim.Value
	// On is the entity that it was raised on, and ID that entity's id. Both are zero
	// for an event of the whole world.
	On *Track
	ID sim.EntityID
	// Team is the one that the entity was in when the event was raised.
	Team sim.Team
}

// Reaches reports whether the event's audience includes those in a team who do not own its entity.
func (e *Event) Reaches(team sim.Team) bool {
	return !e.Type.Private && (!e.Type.TeamOnly || sim.Allied(e.Team, team))
}

// SetEvents replaces the events, and lists each that is for clients with its entity.
func (s *Scene) SetEvents(events []Event) {
	for _, e := range s.Events {
		if e.On != nil {
			e.On.Events, e.On.Eventful = e.On.Events[:0], false
		}
	}
	s.Events, s.WorldEvents = events, s.WorldEvents[:0]
	for i, e := range events {
		switch {
		case e.Type.ServerOnly:
		case e.On == nil:
			s.WorldEvents = append(s.WorldEvents, int32(i))
		default:
			e.On.Events, e.On.Eventful = append(e.On.Events, int32(i)), true
		}
	}
}

// Placed returns a living entity that has a position, or nil.
func (s *Scene) Placed(id sim.EntityID) *Track {
	if e := s.World.Find(id); e != nil && s.Tracks[e.Index].Placed {
		return s.Tracks[e.Index]
	}
	return nil
}

// Clock is what the stages know of real time. The server's facade keeps it.
type Clock struct {
	// Now is the time of the present update. Due is the time of the tick being run,
	// or between ticks that of the next.
	Now, Due time.Duration
	// Epoch changes when ticks leave their schedule, which voids what clients have
	// measured of it.
	Epoch uint8
	// Held means that a playback stands still, and sends the same tick again.
	Held bool
	// Shedding is 0 while the server keeps up, and at most DeepestShedding.
	Shedding int
}

// DeepestShedding is the level of overload at which whole frames are left out.
const DeepestShedding = 3
