package kit

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
)

// flight is one tick of an object, or the whole of an instant shot, which is an
// object that never enters the world.
type flight struct {
	*Object
	spell ability.Spell
	rand  dmath.Rand
	// draft is where Object points until there is an entity.
	draft Object
	// quiet shots raise no Shot.
	quiet bool
	// turned means that it has started a new leg, and ending that its destroy
	// actions are running.
	turned, ending bool
}

// hangar keeps a world's spare flights, so that a tick allocates none.
type hangar struct{ spare []*flight }

func borrowFlight(w *foretick.World, spell *ability.Spell) *flight {
	h := foretick.Local[hangar](w)
	if len(h.spare) == 0 {
		h.spare = append(h.spare, new(flight))
	}
	f := h.spare[len(h.spare)-1]
	h.spare = h.spare[:len(h.spare)-1]
	*f = flight{Object: &f.draft, spell: *spell}
	return f
}

func (f *flight) release(w *foretick.World) {
	h := foretick.Local[hangar](w)
	h.spare = append(h.spare, f)
}

// strikes reports whether the flight hits a body, or passes through it.
func (s *scene) strikes(id foretick.EntityID) bool {
	if _, again := keyed.Get(s.flight.struck, id); again || s.flight.spell.Intangible() {
		return false
	}
	c, ok := foretick.Get[StateHolder](s.step.World, id)
	if !ok { // one that has been removed still stops what the shooter saw hit it
		c, ok = foretick.StateIn[StateHolder](s.step.Rewind(s.viewer), id)
	}
	if ok {
		return s.caster.side.affects(s.flight.spell.Definition.Affects, Character{ID: id, State: c.KitState()}.side())
	}
	_, door := foretick.Get[swinging](s.step.World, id)
	return !door // which is struck as scenery
}

// fly sweeps an object over the stretch of this tick, and leaves s.point where it
// ended if it did. Scenery spends a hit, and what has more goes on through it.
func (s *scene) fly() {
	f, view := s.flight, s.step.Rewind(s.viewer)
	from := f.Position(foretick.Time{Tick: s.step.Tick().Add(-1)})
	s.heading = f.Heading.Direction()
	shape, path := f.spell.Shape(from, f.Heading), s.heading.Scale(f.Stride)
	query := foretick.Query{Accept: func(id foretick.EntityID) bool { return s.strikes(id) }}
	var room [16]foretick.Hit
	var hits []foretick.Hit
	if f.Stride == 0 {
		hits = s.unscreened(from, view.Overlap(room[:0], shape, query))
	} else {
		hits = s.stopShort(view.Sweep(room[:0], shape, path, query), shape, path)
	}
	s.collide(from, hits)
	if walled := len(hits) > 0 && hits[len(hits)-1].Entity == 0; walled && f.hits > 0 && !f.turned {
		query.ThroughScenery = true
		s.collide(from, view.Sweep(room[:0], shape, path, query))
	}
}

func (s *scene) collide(from dmath.Vec3, hits []foretick.Hit) {
	f := s.flight
	for _, hit := range hits {
		if f.hits == 0 || f.turned {
			return
		}
		s.point = from.Add(s.heading.Scale(min(hit.Distance, f.Stride)))
		f.struck = enrol(f.struck, hit.Entity)
		s.strike(hit)
		foretick.Emit(s.step.World, s.herald(), Impact{
			Ability: f.Ability, Target: hit.Entity, Point: hit.Point, Last: f.hits == 0, Head: s.hitboxOf(hit) == HeadHitbox,
		})
	}
}

// shoot runs an instant shot. Only its centre line is stopped by scenery, so that
// a wide swing works beside a wall, but it strikes nobody whom a wall hides.
func (s *scene) shoot() {
	f, w := s.flight, s.step.World
	s.heading = f.Heading.Direction()
	reach, cover := f.spell.Definition.Reach, s.rules.cover
	wall, walled := cover.Ray(w, f.Origin, s.heading.Scale(reach))
	if walled {
		reach = wall.Distance
	}
	var room [16]foretick.Hit
	hits := s.step.Rewind(s.viewer).Sweep(room[:0], f.spell.Shape(f.Origin, f.Heading), s.heading.Scale(reach),
		foretick.Query{ThroughScenery: true, Accept: func(id foretick.EntityID) bool { return s.strikes(id) }})
	for _, hit := range hits {
		if _, hidden := cover.Ray(w, f.Origin, hit.Point.Sub(f.Origin)); hidden || f.hits == 0 {
			continue
		}
		s.point = hit.Point
		s.trace(hit)
		s.strike(hit)
	}
	if f.hits > 0 {
		if s.point = f.Origin.Add(s.heading.Scale(reach)); !f.scored {
			s.trace(foretick.Hit{})
		}
		if walled {
			s.strike(foretick.Hit{})
		}
	}
	s.end()
}

func (s *scene) trace(hit foretick.Hit) {
	if f := s.flight; !f.quiet {
		foretick.Emit(s.step.World, f.Caster, Shot{
			Ability: f.Ability, Target: hit.Entity, From: f.Origin, Path: s.point.Sub(f.Origin), Head: s.hitboxOf(hit) == HeadHitbox,
		})
	}
}

func (s *scene) hitboxOf(hit foretick.Hit) string { return s.step.Rewind(s.viewer).HitboxName(hit) }

// strike runs the hit actions before it spends the hit, so that they can add more.
func (s scene) strike(hit foretick.Hit) {
	f := s.flight
	s.target, s.hitbox = hit.Entity, s.hitboxOf(hit)
	if hit.Entity != 0 {
		f.scored = true
		s.judge(hit.Entity, hit.Entity)
	}
	s.trigger(&f.spell, func(on *content.Triggers) []content.Action { return on.Hit })
	f.hits--
}

func (s scene) end() {
	f := s.flight
	if !f.scored {
		s.judge(0, s.selected)
	}
	f.ending, s.target, s.hitbox = true, 0, ""
	s.trigger(&f.spell, func(on *content.Triggers) []content.Action { return on.Destroy })
}

func (s scene) judge(target, seen foretick.EntityID) {
	if !s.rules.config.Verdicts {
		return
	}
	view := s.step.Rewind(s.viewer)
	verdict := Verdict{Ability: s.flight.Ability, Serial: s.flight.Serial, Target: target, Time: view.Time()}
	if pose, ok := view.PoseOf(seen); ok && (seen == target || s.seen(seen) != 0 && s.inSight(pose.Position)) {
		verdict.Seen, verdict.Position = seen, pose.Position
	}
	foretick.Emit(s.step.World, s.herald(), verdict)
}

func (s scene) inSight(feet dmath.Vec3) bool {
	const monsterRange = 50
	return feet.Dist(s.flight.Origin) <= monsterRange
}

// herald returns the entity that a flight's events are raised on. The caster's id
// is shorter than the object's, and does not depend on the tick of the cast.
func (s scene) herald() foretick.EntityID {
	if s.step.Exists(s.flight.Caster) {
		return s.flight.Caster
	}
	return s.step.Entity()
}
