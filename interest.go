package foretick

import (
	"cmp"
	"time"

	"github.com/foretick/foretick/internal/engine/sim"
)

// Interest decides how much of a crowded world each player is sent. With the zero
// value, that is everything within [Kind.Range], on every tick. A number left at
// zero, here and in the structs below, takes the default in brackets.
//
// The functions run on the server and must not change anything. A server with
// several workers calls them from several goroutines at once.
type Interest struct {
	// Viewpoint returns the entity that a player sees from, such as the one that a
	// spectator follows. That entity is the viewer. By default, or if the answer is
	// zero, it is the first that the player steers. A player who has none goes on
	// seeing from the last place, and is not ranked anew. One who has never had one
	// sees from any entity of its own.
	Viewpoint func(w *World, player PlayerID) EntityID
	// Engagement returns the radius within which a viewer can fight [40]. Whatever is
	// inside is drawn on the view clock, so that shots at it are judged as seen.
	Engagement func(w *World, viewer EntityID) float64
	// Review is the time between two decisions on a viewer's ranks and rates [500 ms].
	Review time.Duration

	// Streaming and Detail are off when nil. Where both slow an entity down, the
	// longer interval holds. Neither slows what a client owns or simulates, a stop, the
	// first move after a stop, or a teleport.
	Streaming *Streaming
	Detail    *Detail
	// Culling, if set, hides enemies that are out of sight.
	Culling *Culling
}

// Streaming sends each viewer only the best of the [Kind.Ranked] entities in range.
type Streaming struct {
	// Budget is how many are sent [40]. One that is already in view keeps its place
	// through the rank Keep [a quarter more].
	Budget, Keep int
	// Rank scores another entity for a viewer. Ties go to the nearer, and then to the
	// lower id. A pinned entity within PinRange [100] ranks first, and is sent
	// whatever the budget.
	Rank     func(w *World, viewer, other EntityID) (score float64, pinned bool)
	PinRange float64
	// Proximity is added to the score of an entity beside the viewer, and falls to
	// nothing at the end of its range [50].
	Proximity float64

	// FullRateEngaged is how many of those inside the engagement radius are sent on
	// every tick [12], and FullRate the last rank outside it that is [24]. The others
	// are sent on every second tick.
	FullRateEngaged, FullRate int

	// Shrink, if set, shortens the ranges of a viewer in a crowd.
	Shrink *Shrink
}

// Shrink takes a viewer's ranges down to half, as the ranked entities within Radius
// [40] rise from Sparse [8] to Dense [40].
type Shrink struct {
	Radius        float64
	Sparse, Dense int
	// Floor is the least that a range shrinks to [50]. A change of less than Step [2]
	// is ignored.
	Floor, Step float64
}

// Detail sends what is outside the engagement radius less often: on every tick within
// Near [40], every second tick within Far [twice Near], and every fourth beyond. A
// client draws such an entity a little later, so that it still moves smoothly.
type Detail struct {
	Near, Far float64
	// Hysteresis is the share by which an entity must leave a band to be slowed [0.15].
	Hysteresis float64
	// Crowd, if set, multiplies the intervals by one more for each Crowd entities in
	// view, up to 8 times. No interval is longer than 400 ms.
	Crowd int
}

// Tie makes an entity, such as a projectile, belong to a [Kind.Ranked] one. A viewer
// whose budget leaves that one out is sent neither the entity nor its events, unless
// they matter to the viewer.
type Tie struct {
	// To is the entity that it belongs to, or zero.
	To EntityID
	// It matters to the viewer that is its Target, and to any within Radius of it.
	Target EntityID
	Radius float64
}

func (i Interest) define() sim.Interest {
	d := sim.Interest{Review: cmp.Or(i.Review, 500*time.Millisecond), Streaming: i.Streaming.define(), Detail: i.Detail.define()}
	d.Culling = i.Culling.define()
	if i.Viewpoint != nil {
		d.Viewpoint = func(w *sim.World, player PlayerID) EntityID { return i.Viewpoint((*World)(w), player) }
	}
	if i.Engagement != nil {
		d.Engagement = func(w *sim.World, viewer EntityID) float64 { return i.Engagement((*World)(w), viewer) }
	}
	return d
}

func (s *Streaming) define() *sim.Streaming {
	if s == nil {
		return nil
	}
	budget := cmp.Or(s.Budget, 40)
	d := &sim.Streaming{
		Budget:          budget,
		Keep:            cmp.Or(s.Keep, budget+budget/4),
		PinRange:        cmp.Or(s.PinRange, 100),
		Proximity:       cmp.Or(s.Proximity, 50),
		FullRateEngaged: cmp.Or(s.FullRateEngaged, 12),
		FullRate:        cmp.Or(s.FullRate, 24),
		Shrink:          s.Shrink.define(),
	}
	if s.Rank != nil {
		d.Rank = func(w *sim.World, viewer, other EntityID) (float64, bool) { return s.Rank((*World)(w), viewer, other) }
	}
	return d
}

func (s *Shrink) define() *sim.Shrink {
	if s == nil {
		return nil
	}
	return &sim.Shrink{
		Radius: cmp.Or(s.Radius, 40),
		Sparse: cmp.Or(s.Sparse, 8),
		Dense:  cmp.Or(s.Dense, 40),
		Floor:  cmp.Or(s.Floor, 50),
		Step:   cmp.Or(s.Step, 2),
	}
}

func (l *Detail) define() *sim.Detail {
	if l == nil {
		return nil
	}
	near := cmp.Or(l.Near, 40)
	return &sim.Detail{Near: near, Far: cmp.Or(l.Far, 2*near), Hysteresis: cmp.Or(l.Hysteresis, 0.15), Crowd: l.Crowd}
}
