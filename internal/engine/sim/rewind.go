package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// Reach is how long an entity is extrapolated past its newest state.
const Reach = 100 * time.Millisecond

// Hit is something that a query touched.
type Hit struct {
	// Entity is zero for scenery.
	Entity EntityID
	// Hitbox indexes the shapes that the entity's kind gave.
	Hitbox int
	// Distance is measured along a ray or sweep, or from an overlap's centre.
	Distance      float64
	Point, Normal dmath.Vec3
}

// Query narrows what a ray, sweep or overlap finds.
type Query struct {
	// Limit keeps only the nearest hits. Zero keeps all.
	Limit int
	// Accept, if set, says which entities count. The others use up no limit.
	Accept func(EntityID) bool
	// Area also reaches entities that had not been sent to the shooter.
	Area bool
	// ThroughScenery ignores the level.
	ThroughScenery bool
	// Among, if it is not nil, lists the only entities to test.
	Among []EntityID
}

// Rewound is a read-only view of the past as one shooter saw it.
type Rewound struct {
	world           *World
	shooter         EntityID
	player          PlayerID
	view, predicted Time
	frames          Received
}

type queryScratch struct {
	entities []*Entity
	shapes   []collide.Shape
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

// Sweep appends what a moving shape touches, nearest first. Scenery ends it.
func (r Rewound) Sweep(dst []Hit, shape collide.Shape, motion dmath.Vec3, q Query) []Hit {
	if !motion.IsFinite() {
		return dst
	}
	start, stop, blocked := len(dst), collide.Hit{}, false
	if !q.ThroughScenery {
		stop, blocked = r.scenery().Sweep(shape, motion)
	}
	touches := func(other collide.Shape) bool {
		_, ok := collide.Sweep(shape, motion, other)
		return ok
	}
	dst = r.gather(dst, shape.Bounds().Swept(motion), q, touches, func(box collide.Shape) (collide.Hit, bool) {
		hit, ok := collide.Sweep(shape, motion, box)
		return hit, ok && (!blocked || hit.Distance <= stop.Distance)
	})
	if blocked {
		dst = append(dst, Hit{Distance: stop.Distance, Point: stop.Point, Normal: stop.Normal})
	}
	return limit(dst, start, q.Limit)
}

// Overlap appends the entities that a shape touches, nearest to its centre
// first. Scenery shields those that it hides from the centre.
func (r Rewound) Overlap(dst []Hit, shape collide.Shape, q Query) []Hit {
	start, bounds := len(dst), shape.Bounds()
	centre := bounds.Min.Lerp(bounds.Max, 0.5)
	touches := func(other collide.Shape) bool { return collide.Overlaps(shape, other) }
	dst = r.gather(dst, bounds, q, touches, func(box collide.Shape) (collide.Hit, bool) {
		if !touches(box) {
			return collide.Hit{}, false
		}
		point := box.ClosestPoint(centre)
		hit := collide.Hit{Distance: point.Dist(centre), Point: point, Normal: centre.Sub(point).Normalize()}
		return hit, q.ThroughScenery || !r.shielded(centre, point)
	})
	return limit(dst, start, q.Limit)
}

// shielded reports scenery between two points. It ignores the first and last
// few centimetres, so that a blast on a floor is not hidden by that floor.
func (r Rewound) shielded(from, to dmath.Vec3) bool {
	const margin = 0.05
	if from.Dist(to) <= 2*margin {
		return false
	}
	inset := to.Sub(from).Normalize().Scale(margin)
	from, to = from.Add(inset), to.Sub(inset)
	_, hit := r.scenery().Ray(from, to.Sub(from))
	return hit
}

func (r Rewound) scenery() *collide.Mesh {
	if scenery := r.world.Game().Scenery; scenery != nil {
		return scenery(r.world)
	}
	return nil
}

// gather appends one hit for each entity in bounds, that of its nearest hitbox,
// ordered by distance and then id. Touches is test without regard to scenery.
func (r Rewound) gather(dst []Hit, bounds collide.Bounds, q Query, touches func(collide.Shape) bool, test func(collide.Shape) (collide.Hit, bool)) []Hit {
	if !bounds.Min.IsFinite() || !bounds.Max.IsFinite() {
		return dst
	}
	w, start := r.world, len(dst)
	scratch := w.queries.Get().(*queryScratch)
	defer w.queries.Put(scratch)
	scratch.entities = r.candidates(scratch.entities[:0], bounds, q.Among)
	for _, e := range scratch.entities {
		if e.ID == r.shooter || q.Accept != nil && !q.Accept(e.ID) {
			continue
		}
		pose, ok := r.hitboxes(scratch, e, Drawn{}, q.Area)
		// The last state that was sent may be from before it lost its hitboxes, or teleported.
		if !ok || len(scratch.shapes) > 0 && !mayTouch(pose, scratch.shapes, bounds, touches) && !r.jumped(e) {
			continue
		}
		// How it was drawn is asked only now, since a recording has to keep the answer.
		switch drawn := r.drawn(e); {
		case drawn.Hidden:
			ok = q.Area && w.IsServer()
		case drawn != Drawn{}:
			pose, ok = r.hitboxes(scratch, e, drawn, q.Area)
		}
		var nearest Hit
		for i := 0; ok && i < len(scratch.shapes); i++ {
			hit, touched := test(scratch.shapes[i].Transformed(pose.Position, pose.Rotation))
			if touched && (nearest.Entity == 0 || hit.Distance < nearest.Distance) {
				nearest = Hit{Entity: e.ID, Hitbox: i, Distance: hit.Distance, Point: hit.Point, Normal: hit.Normal}
			}
		}
		if nearest.Entity != 0 {
			dst = append(dst, nearest)
		}
	}
	slices.SortFunc(dst[start:], func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Entity, b.Entity))
	})
	return dst
}

// candidates appends the entities with hitboxes that a query has to test.
func (r Rewound) candidates(dst []*Entity, bounds collide.Bounds, among []EntityID) []*Entity {
	if among == nil {
		server := r.world.setup.Self == 0
		return slices.DeleteFunc(r.world.machine.Near(dst, bounds), func(e *Entity) bool { return server && !e.Alive && !r.lingers(e) })
	}
	for _, id := range among {
		if e := r.find(id); e != nil && e.Kind.Hitboxes != nil {
			dst = append(dst, e)
		}
	}
	return dst
}

// hitboxes puts an entity's hitboxes in scratch, and returns the pose that they are relative to.
func (r Rewound) hitboxes(scratch *queryScratch, e *Entity, drawn Drawn, orFirst bool) (Pose, bool) {
	pose, span, ok := r.locate(e, drawn, orFirst, MaxPoseDepth)
	if ok {
		scratch.shapes = e.Kind.Hitboxes(scratch.shapes[:0], span.Current().State)
	}
	return pose, ok
}

// jumped reports whether an entity has teleported since the oldest state that a client
// could have drawn it from.
func (r Rewound) jumped(e *Entity) bool {
	if e.Observed == nil || !r.world.IsServer() {
		return false
	}
	old := e.Observed.AtOrAfter(r.view.Tick.Add(-r.world.setup.Rate.LongestGap()))
	return old != nil && old.Teleports != e.Teleports
}

// mayTouch reports whether a query comes near enough to some hitboxes for the states
// that a client was sent to matter. They may have put one out by about its own size.
func mayTouch(pose Pose, hitboxes []collide.Shape, query collide.Bounds, touches func(collide.Shape) bool) bool {
	for _, box := range hitboxes {
		b := box.Bounds()
		centre := pose.Position.Add(pose.Rotation.Rotate(b.Min.Lerp(b.Max, 0.5)))
		around := collide.Sphere(centre, b.Min.Dist(b.Max))
		if around.Bounds().Overlaps(query) && touches(around) {
			return true
		}
	}
	return false
}

func limit(hits []Hit, start, n int) []Hit {
	if n > 0 && len(hits)-start > n {
		return hits[:start+n]
	}
	return hits
}
