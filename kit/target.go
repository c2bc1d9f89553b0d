package kit

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/kit/content"
	"github.com/foretick/foretick/kit/internal/ability"
	"github.com/foretick/foretick/kit/movement"
)

// press is a request to cast.
type press struct {
	Ability content.Index
	Target  foretick.EntityID
	Point   dmath.Vec3 `foretick:"step=0.01,blend=none"`
}

// lock is what a cast is aimed at.
type lock struct {
	// target is the locked character or, for an ability that locks none, the selected one.
	target foretick.EntityID
	// If it is aimed at all, feet is where the caster saw the target, or the point of the
	// ground. Radius and height are those of the target's body.
	aimed          bool
	feet           dmath.Vec3
	radius, height float64
}

func (l lock) middle() dmath.Vec3 { return l.feet.Add(dmath.Vec3{Y: l.height / 2}) }

// acquire locks on to what a press asks for.
func (t turn) acquire(spell *ability.Spell, p press) (lock, Refusal) {
	switch d := spell.Definition; {
	case d.NeedsTarget:
		return t.selection(spell, p.Target)
	case d.Target == content.GroundTarget:
		var found bool
		if p.Point, found = t.groundAt(p.Point, d.Range); !found {
			return lock{}, NoTarget
		}
	case p.Target == 0 && (d.Target == content.AllyTarget || d.Target == content.AnyTarget):
		p.Target = t.ID
	}
	return t.verify(spell.Definition, p.Target, p.Point)
}

// selection checks the selected target of an ability that needs one, and locks nothing.
func (t turn) selection(spell *ability.Spell, id foretick.EntityID) (lock, Refusal) {
	l, ok := t.sighting(id)
	other, isCharacter := Find(t.w, id)
	switch d := spell.Definition; {
	case !ok:
		return l, NoTarget
	case spell.OnSelf() && d.Affects != "" && isCharacter && !t.side().affects(d.Affects, other.side()):
		return l, WrongSide
	case spell.Range() > 0 && t.feet().Dist(l.feet) > spell.Range():
		return l, OutOfRange
	}
	return l, allowed
}

// sighting returns where the caster saw an entity.
func (t turn) sighting(id foretick.EntityID) (lock, bool) {
	body := t.rules.mover
	if other, ok := Find(t.w, id); ok {
		body = other.Mover()
	}
	l := lock{target: id, aimed: true, radius: body.Config().Radius, height: body.Config().Height}
	if id == t.ID {
		var ok bool
		l.feet, ok = t.Motion.Feet(t.w)
		l.feet = l.feet.Add(t.aside)
		return l, ok
	}
	pose, ok := t.step.Rewind(t.ID).PoseOf(id)
	l.feet = pose.Position
	return l, ok && !t.hides(id)
}

// hides reports an entity that the game keeps secret from the character's player.
func (c Character) hides(id foretick.EntityID) bool {
	return c.w.Exists(id) && !c.w.CanSee(c.w.OwnerOf(c.ID), id)
}

// verify checks an ability's target, or its point of the ground, against what the
// caster saw. A cast must pass when it starts, and each time that it fires.
func (t turn) verify(d *content.Ability, target foretick.EntityID, point dmath.Vec3) (lock, Refusal) {
	switch d.Target {
	case "":
		return lock{target: target}, allowed
	case content.GroundTarget:
		l := lock{aimed: true, feet: point}
		return l, t.reaches(l, d.Range)
	}
	l, seen := t.sighting(target)
	other, ok := Find(t.w, target)
	switch {
	case !seen || !ok:
		return l, NoTarget
	case d.Target != content.AnyTarget && t.AlliedWith(other) == (d.Target == content.EnemyTarget):
		return l, WrongSide
	}
	switch alive, wanted := target == t.ID || t.sawAlive(l), d.Target != content.DeadAllyTarget; {
	case wanted && !alive:
		return l, TargetDead
	case !wanted && alive:
		return l, TargetAlive
	}
	return l, t.reaches(l, d.Range)
}

// sawAlive goes by the target's hitboxes, which the dead lack, since the view holds
// those as the caster was shown them.
func (t turn) sawAlive(l lock) bool {
	among := foretick.Local[[1]foretick.EntityID](t.w)
	among[0] = l.target
	var room [1]foretick.Hit
	query := foretick.Query{Among: among[:], ThroughScenery: true}
	return len(t.step.Rewind(t.ID).Overlap(room[:0], collide.Sphere(l.middle(), l.height), query)) > 0
}

// reaches checks the range, from the caster's feet to the edge of the target, and that
// the caster's eye sees its middle or its head.
func (t turn) reaches(l lock, within float64) Refusal {
	const rounding = 0.02 // of a point that was put at the very end of the range
	eye := t.eye()
	switch {
	case t.feet().Dist(l.feet)-l.radius > within+rounding:
		return OutOfRange
	case l.target != t.ID && t.screened(eye, l.middle().Add(dmath.Vec3{Y: aboveGround})) && t.screened(eye, l.feet.Add(dmath.Vec3{Y: max(l.height, knee)})):
		return OutOfSight
	}
	return allowed
}

const (
	// aboveGround lifts a point clear of the surface that it lies on.
	aboveGround = 0.05
	// knee is the height to which a point of the ground may be hidden and count as seen.
	knee = 0.5
)

// groundAt returns the ground under a point. With no point, it takes the first scenery
// along the aim, brought within a range.
func (t turn) groundAt(point dmath.Vec3, within float64) (dmath.Vec3, bool) {
	if point != (dmath.Vec3{}) {
		return t.groundBelow(point.Add(dmath.Vec3{Y: knee}), knee+within)
	}
	const tries, aside = 8, 0.1
	eye, feet := t.eye(), t.feet()
	path := t.in.Aim.Direction().Scale(within + eye.Dist(feet))
	if hit, ok := movement.AllSolids.Ray(t.w, eye, path); ok {
		path = hit.Point.Add(hit.Normal.Scale(aside)).Sub(eye)
	}
	for range tries {
		ground, ok := t.groundBelow(eye.Add(path), float64(2*within)+eye.Dist(feet))
		if ok && ground.Dist(feet) <= within {
			return ground, true
		}
		shorter := 0.75
		if ok {
			shorter = float64(0.999*within) / ground.Dist(feet)
		}
		path = path.Scale(shorter)
	}
	return dmath.Vec3{}, false
}

// groundBelow rounds its answer as a state does, so that a cast checks the same point
// at both of its ends.
func (t turn) groundBelow(from dmath.Vec3, depth float64) (dmath.Vec3, bool) {
	hit, ok := movement.AllSolids.Ray(t.w, from, dmath.Vec3{Y: -depth})
	round := func(x float64) float64 { return math.Round(x*100) / 100 }
	return dmath.Vec3{X: round(hit.Point.X), Y: round(hit.Point.Y), Z: round(hit.Point.Z)}, ok
}

// eye, middle and feet return the places of the body that the character casts from.
func (t turn) eye() dmath.Vec3 {
	eye, _, _ := t.Mover().Aim(t.w, &t.Motion, &t.in.Input)
	return eye.Add(t.aside)
}

func (t turn) middle() dmath.Vec3 { return t.Character.middle().Add(t.aside) }
func (t turn) feet() dmath.Vec3   { return t.Character.feet().Add(t.aside) }

// screened reports scenery between two points.
func (c Character) screened(from, to dmath.Vec3) bool {
	_, hit := c.rules.cover.Ray(c.w, from, to.Sub(from))
	return hit
}
