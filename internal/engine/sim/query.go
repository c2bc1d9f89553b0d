package sim

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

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
	// Hitboxes, if it is not nil, names the only hitboxes to test.
	Hitboxes []string
}

type queryScratch struct {
	entities []*Entity
	shapes   []collide.Shape
	// blended holds a state for each kind that blends its hitboxes.
	blended map[*Kind]Value
}

// stateIn returns the state within a span from which a kind's hitboxes are made.
func (s *queryScratch) stateIn(span Span, k *Kind) Value {
	if !k.BlendHitboxes {
		return span.Current().State
	}
	if s.blended == nil {
		s.blended = map[*Kind]Value{}
	}
	if s.blended[k] == nil {
		s.blended[k] = k.State.New()
	}
	s.blended[k].Blend(span.From.State, span.To.State, span.Part)
	return s.blended[k]
}

// hitboxName returns the name of one of the kind's hitboxes, or nothing.
func (k *Kind) hitboxName(i int) string {
	if i >= 0 && i < len(k.HitboxNames) {
		return k.HitboxNames[i]
	}
	return ""
}

// HitboxName returns the name of the hitbox that a hit struck, or nothing.
func (r Rewound) HitboxName(hit Hit) string {
	if e := cmp.Or(r.world.byID[hit.Entity], r.world.remains[hit.Entity]); e != nil {
		return e.Kind.hitboxName(hit.Hitbox)
	}
	return ""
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
			if q.Hitboxes != nil && !slices.Contains(q.Hitboxes, e.Kind.hitboxName(i)) {
				continue
			}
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
		scratch.shapes = e.Kind.Hitboxes(scratch.shapes[:0], scratch.stateIn(span, e.Kind))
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
