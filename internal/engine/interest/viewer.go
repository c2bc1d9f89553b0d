package interest

import (
	"math"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/scene"
	"github.com/foretick/foretick/internal/engine/sim"
	"github.com/foretick/foretick/wire"
)

// View is told what one viewer is to be sent. It numbers the places in it.
type View interface {
	// Enter returns the place of an entity that has come into view. It fails if the
	// view is full.
	Enter(t *scene.Track, form wire.Audience) (at int, ok bool)
	// Reform changes an entity's form, and sends it on every tick until the next SetPace.
	Reform(at int, form wire.Audience)
	SetPace(at int, pace Pace)
	Leave(at int)
}

// Viewer is one player's outlook on the world.
type Viewer struct {
	Player sim.PlayerID
	// Team is the one whose secrets it is sent, as of the last update.
	Team sim.Team

	// added is the scene's count of ticks when the player joined.
	added uint64
	// own holds the entities that the player owns or drives, and ownEnded those that ended
	// on this tick with events. Driven counts those that it steers.
	own, ownEnded []*scene.Track
	driven        int
	// viewpoint is the entity that it sees from, if any, and eye where that last was, if placed.
	viewpoint *scene.Track
	eye       dmath.Vec3
	placed    bool
	// chosen means that it has had a viewpoint that it steered, or that the game named.
	chosen bool

	gaze gaze
	selection
}

// selection is what has been decided for a viewer's present connection.
type selection struct {
	// seats is by place in the view.
	seats []seat
	reach []reach // by kind
	// heard indexes the scene's events that it was last sent.
	heard []int32
	// visible counts the entities in view that are not the player's, and ranked those
	// that compete for its budget.
	visible, ranked int
	// leftOut counts those that the view had no room for.
	leftOut int
	// toldFull and toldBlind say which warnings have been given.
	toldFull, toldBlind bool

	// reviewed is the tick of the last review. ReviewedFrom and engagement are as of
	// then, and slowed means that it slowed some entity.
	reviewed     sim.Tick
	reviewedFrom sim.EntityID
	engagement   float64
	slowed       bool
}

// seat is one place in a view.
type seat struct {
	track *scene.Track // nil if the place is empty
	form  wire.Audience
	pacing
	// released means that it stays only if one of its children is in view.
	released bool
}

// Reset readies the viewer for a new, empty view.
func (v *Viewer) Reset() { v.selection = selection{} }

// Eye returns the place that the player last saw from.
func (v *Viewer) Eye() dmath.Vec3 { return v.eye }

// Own returns the entities that the player owned or drove at the last update.
func (v *Viewer) Own() []*scene.Track { return v.own }

// Visible counts the entities in view, other than the player's own.
func (v *Viewer) Visible() int { return v.visible }

// LeftOut counts the entities that the player should see, and that the view has no room for.
func (v *Viewer) LeftOut() int { return v.leftOut }

// Driven counts the entities that the player sends inputs for.
func (v *Viewer) Driven() int { return v.driven }

// add notes an entity of the player's. A nil viewer ignores it.
func (v *Viewer) add(t *scene.Track) {
	switch {
	case v == nil:
	case t.Ended:
		v.ownEnded = append(v.ownEnded, t)
	default:
		v.own = append(v.own, t)
		v.driven += count(v.steers(t))
	}
}

func (v *Viewer) steers(t *scene.Track) bool {
	return t.Driver == v.Player && !t.Entity.Kind.Input.Empty
}

// Close reports whether an entity is within half of its range.
func (v *Viewer) Close(t *scene.Track) bool { return v.distanceSq(t) <= v.reach[t.Kind].enter/4 }

func (v *Viewer) inRange(t *scene.Track) bool { return v.distanceSq(t) <= v.reach[t.Kind].enter }

// has reports whether the player owns or drives an entity.
func (v *Viewer) has(t *scene.Track) bool { return t.Owner == v.Player || t.Driver == v.Player }

// budgets reports whether a ranked entity has to compete for the player's budget.
func (v *Viewer) budgets(t *scene.Track) bool { return !v.has(t) && t != v.viewpoint }

// formOf returns the form in which an entity is sent on tick now. Held means that the
// viewer has it in the owner's form so far.
func (v *Viewer) formOf(t *scene.Track, held bool, now sim.Tick) wire.Audience {
	if v.has(t) || t.Forwarded && v.predicts(t, held, now) {
		return wire.Owner
	}
	return wire.Observers
}

// predicts reports whether a forwarded entity is near enough to be predicted. One that is
// held stays so a little farther out, and anywhere for as long as it does not change.
func (v *Viewer) predicts(t *scene.Track, held bool, now sim.Tick) bool {
	const slack = 1.2
	limit := t.Entity.Kind.PredictRange
	if limit == 0 || held && t.Stirred != now {
		return true
	}
	if held {
		limit *= slack
	}
	return v.distanceSq(t) <= limit*limit
}

// distanceSq is beyond every range if either the player or the entity is nowhere.
func (v *Viewer) distanceSq(t *scene.Track) float64 {
	if !v.placed || !t.Placed {
		return math.MaxFloat64
	}
	return t.Position.Sub(v.eye).LenSq()
}

// reach is how far one viewer sees one kind.
type reach struct {
	distance float64
	// An entity comes into view within enter, and stays within keep. Both are squared,
	// and infinite for a kind without a range.
	enter, keep float64
}

func reachOf(k *sim.Kind, distance float64) reach {
	if distance == 0 {
		return reach{enter: math.Inf(1), keep: math.Inf(1)}
	}
	kept := distance * (1 + k.Hysteresis)
	return reach{distance, distance * distance, kept * kept}
}
