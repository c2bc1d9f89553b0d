package foretick

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/internal/engine/sim"
)

// Hit is something that a query touched.
//
//	type Hit struct {
//		// Entity is zero for scenery.
//		Entity EntityID
//		// Hitbox indexes the shapes that the entity's kind gave.
//		Hitbox int
//		// Distance is measured along a ray or sweep, or from an overlap's centre.
//		Distance      float64
//		Point, Normal dmath.Vec3
//	}
type Hit = sim.Hit

// Query narrows what a ray, sweep or overlap finds.
type Query struct {
	// Limit keeps only the nearest hits. Zero keeps all.
	Limit int
	// Accept, if set, says which entities count. The others use up no limit.
	// It is asked about those that are near, before their hitboxes are tested.
	Accept func(EntityID) bool
	// Area also reaches entities that had not been sent to the shooter.
	Area bool
	// ThroughScenery ignores [Game.Scenery].
	ThroughScenery bool
	// Among, if it is not nil, lists the only entities to test, each once. In a
	// crowd that costs far less than refusing the others with Accept.
	Among []EntityID
	// Hitboxes, if it is not nil, lists the only [Kind.HitboxNames] to test. The query
	// passes through the other hitboxes. The empty name stands for those that have none.
	Hitboxes []string
}

// Rewound is a read-only view of other entities as a shooter saw them. The live
// world is never moved, so queries can nest, and a panic in one needs no repair.
// Apply the effects of a hit to the live world afterwards.
//
// The shooter's client answers from what it drew, and the server from its history
// of what it sent, so both reach the same verdict. A query hits each entity at most
// once, never the shooter, and orders its hits by distance and then id.
//
// An entity that the shooter saw is hit even if it has since been removed, so [Get] may
// not find one that a query names. [StateIn] does.
type Rewound struct{ view sim.Rewound }

// Rewind returns what a shooter had on the screen when it made this tick's input.
// The shooter is the stepping entity, or the one that launched it. If it is gone,
// its last known delay applies. One that the server drives sees the last tick.
func (s Step) Rewind(shooter EntityID) Rewound {
	return Rewound{s.engine().Rewind(s.entity, shooter)}
}

// RewindTo returns the view at any time. Just outside the history it gives the
// nearest poses stored, and far outside it an error.
func (w *World) RewindTo(at Time) (Rewound, error) {
	view, err := w.engine().RewindTo(at)
	return Rewound{view}, err
}

// Time returns the time that the view shows.
func (r Rewound) Time() Time { return r.view.Time() }

// PoseOf returns where an entity was, if it existed and the shooter had been sent it.
// So it is safe to ask about an id that a client has chosen.
func (r Rewound) PoseOf(id EntityID) (Pose, bool) { return r.view.Pose(id) }

// HitboxName returns which of its kind's [Kind.HitboxNames] a hit of this view struck. It
// is empty for scenery, and for a hitbox that has no name.
func (r Rewound) HitboxName(hit Hit) string { return r.view.HitboxName(hit) }

// StateIn is [Get] for a view. It returns an entity's state as the shooter was shown it, so
// only the fields that observers are sent count. That state belongs to the history, and
// must be neither changed nor kept.
func StateIn[P any](view Rewound, id EntityID) (P, bool) { return sim.StateIn[P](view.view, id) }

// Ray returns the nearest entity or scenery on the way from origin to
// origin+motion. A ray of no length hits nothing.
func (r Rewound) Ray(origin, motion dmath.Vec3, q Query) (Hit, bool) {
	if motion == (dmath.Vec3{}) {
		return Hit{}, false
	}
	var room [8]Hit
	if hits := r.Sweep(room[:0], collide.Sphere(origin, 0), motion, q); len(hits) > 0 {
		return hits[0], true
	}
	return Hit{}, false
}

// Sweep appends what a moving shape touches. Scenery ends the sweep, and is then
// its last hit.
func (r Rewound) Sweep(dst []Hit, shape collide.Shape, motion dmath.Vec3, q Query) []Hit {
	return r.view.Sweep(dst, shape, motion, sim.Query(q))
}

// Overlap appends the entities that a shape touches, by distance from its centre.
// Scenery is never a hit, but shields those that it hides from the centre.
func (r Rewound) Overlap(dst []Hit, shape collide.Shape, q Query) []Hit {
	return r.view.Overlap(dst, shape, sim.Query(q))
}
