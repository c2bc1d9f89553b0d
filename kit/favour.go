package kit

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/keyed"
	"github.com/foretick/foretick/kit/movement"
)

// For a round trip after a push, a player's client has its character in the wrong place, and
// aims from there. Under [Config.FavourShooter] the client says where that is. To know how
// much of it to believe, the server runs the same inputs on the course that the character
// would have taken undisturbed.

// maxCourses bounds the work for a character that is disturbed on every tick.
const maxCourses = 8

// course is how a character would be moving, had it not been disturbed on tick Since.
type course struct {
	Since  foretick.Tick
	Motion movement.State
	Gait   gait
}

// Key orders a list.
func (c course) Key() foretick.Tick { return c.Since }

// disturb makes a change that the character's client cannot foresee. If that alters how the
// character moves, the server keeps the course that it was on.
func (c Character) disturb(change func()) {
	if !c.favoured || !c.w.IsServer() {
		change()
		return
	}
	before := course{c.w.Tick(), c.Motion, c.gait()}
	change()
	_, kept := keyed.Get(c.backstage.courses, before.Since)
	if !kept && len(c.backstage.courses) < maxCourses && (c.Motion != before.Motion || c.gait() != before.Gait) {
		c.backstage.courses = keyed.Put(c.backstage.courses, before)
	}
}

// followCourses moves each course on by this tick's input. It drops those whose disturbance
// the player's view has passed, which at the latest is when that leaves the history.
func (t turn) followCourses() {
	if len(t.backstage.courses) == 0 {
		return
	}
	drawn := t.step.Rewind(t.ID).Time().Tick
	courses := slices.DeleteFunc(slices.Clone(t.backstage.courses), func(c course) bool { return c.Since.Before(drawn) })
	for i, c := range courses {
		courses[i].Motion = t.foresee(c.Motion, c.Gait)
	}
	t.backstage.courses = courses
}

// foresee returns a motion after this tick's input.
func (t turn) foresee(motion movement.State, g gait) movement.State {
	conditions := t.conditions(g)
	return t.Mover().Foresee(t.w, motion, &t.in.Input, conditions, t.obstacles(conditions.Forced))
}

// claimPlace has a client's input say where the character will be, if it may fire on this tick.
func (t turn) claimPlace() {
	t.in.feet = dmath.Vec3{}
	if !t.favoured || t.in.Ability == 0 && t.queued.Ability == 0 && t.Casting.Ability == 0 {
		return
	}
	motion := t.foresee(t.Motion, t.gait())
	if feet, ok := motion.Feet(t.w); ok {
		t.in.feet = feet
	}
}

// allowance returns the way from the character to as much of its claimed place as is believed.
// A client believes all of it, so that a replay fires from where the player did.
func (t turn) allowance() dmath.Vec3 {
	const rounding = 0.002
	if !t.favoured || t.in.feet == (dmath.Vec3{}) {
		return dmath.Vec3{}
	}
	feet, eye := t.feet(), t.eye()
	aside := t.in.feet.Sub(feet)
	if t.w.IsServer() {
		aside = aside.ClampLen(t.displacement())
	}
	if !(aside.Len() > rounding) {
		return dmath.Vec3{}
	}
	if t.screened(eye, eye.Add(aside)) || t.screened(eye.Add(aside), feet.Add(aside).Add(dmath.Vec3{Y: aboveGround})) {
		return dmath.Vec3{}
	}
	return aside
}

// displacement returns how far the character is from the furthest of its undisturbed courses.
func (t turn) displacement() (furthest float64) {
	for _, c := range t.backstage.courses {
		if feet, ok := c.Motion.Feet(t.w); ok {
			furthest = max(furthest, feet.Dist(t.feet()))
		}
	}
	return furthest
}
