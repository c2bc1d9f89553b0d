package sim

import (
	"fmt"
	"math"
	"time"
)

// Reach is how long an entity is extrapolated past its newest state.
const Reach = 100 * time.Millisecond

// Rewound is a read-only view of the past as one shooter saw it.
type Rewound struct {
	world           *World
	shooter         EntityID
	player          PlayerID
	view, predicted Time
	frames          Received
}

// Rewind returns the view that a shooter had when it made this tick's input.
// The asker is the entity whose step asks. If it has no input, and so no sight of
// its own, it remembers the shooter's for when the shooter is gone.
func (w *World) Rewind(asker *Entity, shooter EntityID) Rewound {
	w.Look()
	r, sight := Rewound{world: w, shooter: shooter}, asker.Sight
	if e := w.byID[shooter]; e != nil && e.Alive {
		sight, r.player = e.Sight, e.Driver
	}
	if asker.Kind.Input.Empty {
		asker.Sight = sight
	}
	r.view, r.predicted = w.clamp(sight.View.From(w.tick)), w.clamp(sight.Predicted.From(w.tick))
	r.frames = sight.Received
	return r
}

// RewindTo returns the view at a time of the caller's choosing.
func (w *World) RewindTo(at Time) (Rewound, error) {
	w.Look()
	back := -at.Since(w.tick)
	if limit := float64(2 * max(w.setup.MaxRewind, Ticks(w.setup.Rate))); math.Abs(back) > limit {
		return Rewound{}, fmt.Errorf("cannot rewind %.1f ticks from tick %d: the history is far shorter", back, w.tick)
	}
	at = w.clamp(at)
	return Rewound{world: w, view: at, predicted: at}, nil
}

// clamp keeps a time between the oldest and the newest stored pose.
func (w *World) clamp(at Time) Time {
	if newest := (Time{Tick: w.tick.Add(-1)}); at.since(newest) > 0 {
		return newest
	}
	if oldest := (Time{Tick: w.oldest()}); w.IsServer() && at.since(oldest) < 0 {
		return oldest
	}
	return at
}

// oldest returns the oldest tick to which the server rewinds.
func (w *World) oldest() Tick { return w.tick.Add(-w.setup.History - 2) }

// Time returns the time at which the view shows interpolated entities.
func (r Rewound) Time() Time { return r.view }

// Pose returns where an entity was in the view, unless the shooter was not shown it.
func (r Rewound) Pose(id EntityID) (Pose, bool) {
	pose, _, ok := r.look(r.find(id))
	return pose, ok
}

// StateIn returns an entity's state in a view, if that is a P and the shooter was shown it.
func StateIn[P any](r Rewound, id EntityID) (state P, ok bool) {
	e := r.find(id)
	if e == nil || !Is[P](e.Kind.State) {
		return state, false
	}
	_, span, ok := r.look(e)
	if !ok {
		return state, false
	}
	return span.Current().State.Pointer().(P), true
}

// look finds an entity as the shooter drew it.
func (r Rewound) look(e *Entity) (Pose, Span, bool) {
	if e == nil {
		return Pose{}, Span{}, false
	}
	// What the shooter predicts may be newer than its view, and so not yet drawn in it.
	w, drawn := r.world, r.drawn(e)
	if drawn.Hidden && (!w.machine.Predicts(r.player, e.ID, &e.Header) || !w.CanSee(r.player, e)) {
		return Pose{}, Span{}, false
	}
	return r.locate(e, drawn, false, MaxPoseDepth)
}

// CanSee reports whether the game lets a player know of an entity. A client knows of
// none that it may not.
func (w *World) CanSee(player PlayerID, e *Entity) bool {
	if e == nil {
		return false
	}
	permits := w.Game().Permits
	return permits == nil || player == 0 || !w.IsServer() || e.Owner == player || e.Driver == player || permits(w, player, e.ID)
}

// drawn says how the shooter's client drew an entity.
func (r Rewound) drawn(e *Entity) Drawn {
	if r.player == 0 {
		return Drawn{}
	}
	return r.world.machine.Drawn(r.player, e, r.view.Tick, r.frames)
}

// locate finds an entity in the view. With orFirst, one that did not exist yet
// is taken where it first was.
func (r Rewound) locate(e *Entity, drawn Drawn, orFirst bool, depth int) (Pose, Span, bool) {
	if e == nil || e.Kind.Pose == nil || depth == 0 {
		return Pose{}, Span{}, false
	}
	history, at := e.Observed, r.view
	if r.player != 0 && r.world.machine.Predicts(r.player, e.ID, &e.Header) {
		history, at, drawn = e.Simulated, r.predicted, Drawn{}
	}
	if history == nil {
		return Pose{}, Span{}, false
	}
	span, ok := history.AsDrawn(at, drawn, r.world.setup.Rate.Ticks(Reach))
	if !ok && orFirst {
		first := history.AtOrAfter(at.Tick)
		span, ok = Span{From: first, To: first}, first != nil && first.Alive
	}
	if !ok {
		return Pose{}, Span{}, false
	}
	pose, ok := e.Kind.BlendPose(span, at, func(parent EntityID) (Pose, bool) {
		pose, _, ok := r.locate(r.world.byID[parent], Drawn{}, true, depth-1)
		return pose, ok
	})
	return pose, span, ok
}
