package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics/internal/convex"
)

// maxBodies is the most bodies that a world simulates. Those with higher ids stand still.
const maxBodies = 1<<indexBits - 1

// Space is the setting in which a game's bodies move. It holds no state, so one serves
// any number of worlds. The zero Space is empty, with the Earth's gravity.
type Space struct {
	// Gravity is an acceleration [9.81 downwards]. See [Spec.Lift] for a game with none.
	Gravity dmath.Vec3
	// Level returns the fixed geometry, as [foretick.Game.Scenery] does. Friction and
	// Bounce describe its surface, as in a [Spec].
	Level            func(w *foretick.World) *collide.Mesh
	Friction, Bounce float64
	// ReplayAll has a rollback solve every body again, and not only those that the wrong
	// prediction can have reached. The result is the same.
	ReplayAll bool
}

// Step moves the bodies of a world through one tick. It is a game's Physics hook, or
// part of it.
func (s *Space) Step(w *foretick.World) {
	st := foretick.Local[stepper](w)
	st.begin(s, w)
	st.gather(w)
	st.findPairs()
	for group := range st.groups() {
		if !st.past.recall(st, group) {
			st.solve(group)
		}
		st.past.remember(st, group)
	}
	st.past.end()
	st.moveKinematic()
	st.sense(w)
	st.announce(w)
}

// stepper is a world's working memory. Nothing in it changes the result of a later step.
type stepper struct {
	setting
	bodies []body
	ids    []foretick.EntityID // of the bodies
	// slowestImpact is the lowest ImpactSpeed of any body.
	slowestImpact float64
	// contacts and stats describe the last step.
	contacts []Contact
	stats    Stats

	objects []object
	pairing
	solving
	sensing
	past past
}

// setting is all that decides a step, other than the bodies.
type setting struct {
	dt               float64
	gravity          vec
	level            *collide.Mesh
	friction, bounce float64
}

type object struct {
	id foretick.EntityID
	Object
}

// body is a Body as one step sees it.
type body struct {
	*Body
	id     foretick.EntityID
	model  *Model
	sensor *Sensor
	// live means that this machine simulates it on this tick, and free that contacts move it.
	live, free bool

	// lay means that it slept as the step began.
	lay bool
	// frame is made from its position and rotation.
	rotation dmath.Quat
	frame    convex.Frame
	centre   vec
	// motion is how far it would move if it met nothing, and margin how much nearer to
	// things its turning can bring it. Bounds holds all that it may reach.
	motion vec
	margin float64
	bounds collide.Bounds

	// slot is its place in the group being solved, or 0.
	slot int32
	// sunk means that it is pressed deep into the level.
	sunk bool
}

func (st *stepper) begin(s *Space, w *foretick.World) {
	st.setting = setting{
		dt:       w.Dt(),
		gravity:  cmp.Or(s.Gravity, vec{Y: -9.81}).ClampLen(maxGravity),
		level:    s.level(w),
		friction: dmath.Clamp(cmp.Or(s.Friction, defaultFriction), 0, 100),
		bounce:   dmath.Clamp(s.Bounce, 0, 1),
	}
	st.contacts, st.stats = st.contacts[:0], Stats{}
	st.past.begin(w.Tick(), st.setting, !s.ReplayAll && !w.IsServer())
}

const maxGravity = 1e4

func (s *Space) level(w *foretick.World) *collide.Mesh {
	if s.Level == nil {
		return nil
	}
	return s.Level(w)
}

// gather lists the bodies by id, which is an order that every machine agrees on.
func (st *stepper) gather(w *foretick.World) {
	st.objects = st.objects[:0]
	for id, o := range foretick.All[Object](w) {
		st.objects = append(st.objects, object{id, o})
	}
	slices.SortFunc(st.objects, func(a, b object) int { return cmp.Compare(a.id, b.id) })

	st.bodies, st.ids, st.slowestImpact = slices.Grow(st.bodies[:0], len(st.objects)), st.ids[:0], math.Inf(1)
	for _, o := range st.objects {
		state, model := o.RigidBody(), o.Model()
		if !state.tidy() || model == nil || len(st.bodies) == maxBodies {
			state.loads = loads{}
			continue
		}
		st.bodies = st.bodies[:len(st.bodies)+1]
		b := &st.bodies[len(st.bodies)-1]
		// Most bodies lie where they lay in the last step, so their bounds hold.
		lies := state.Asleep && b.lay && b.model == model && b.frame.Origin == state.Position && b.rotation == state.Rotation
		b.Body, b.id, b.model, b.sensor, b.live, b.slot = state, o.id, model, sensorOf(o.Object), w.Simulates(o.id), 0
		b.free, b.lay, b.sunk = b.live && !model.spec.Kinematic, state.Asleep, false
		if !lies {
			st.prepare(b)
		}
		st.ids = append(st.ids, o.id)
		if speed := model.spec.ImpactSpeed; speed > 0 {
			st.slowestImpact = min(st.slowestImpact, speed)
		}
	}
	st.stats.Bodies = len(st.bodies)
}

// contactMargin is the gap within which bodies at rest count as touching.
const contactMargin = 0.02

// prepare spends a body's impulses, and works out how far it may reach.
func (st *stepper) prepare(b *body) {
	m := b.model
	b.place()
	b.motion, b.margin = vec{}, 0
	if !b.free {
		b.loads = loads{}
	} else if !b.Asleep {
		b.kick()
		b.motion = st.acceleration(b).Scale(st.dt * st.dt)
	}
	if !b.Asleep && b.live {
		b.motion = b.motion.Add(b.Velocity.Scale(st.dt)).ClampLen(maxSpeed * st.dt)
		b.margin = float64(min(b.Spin.Len()*st.dt, 1) * m.sweep)
	}
	b.bounds = b.standingBounds().Expand(contactMargin/2 + b.margin).Swept(b.motion)
}

// place works out the body's frame from its state.
func (b *body) place() {
	b.frame = convex.Frame{Origin: b.Position, Axes: convex.Rotation(b.Rotation.Normalize())}
	b.rotation, b.centre = b.Rotation, b.frame.Out(b.model.centre)
}

func (b *body) standingBounds() collide.Bounds {
	m := b.model
	middle, reach := b.frame.Out(m.middle), b.frame.Axes.Reach(m.half)
	if r := m.radius; m.sweep == 0 && m.spec.Vehicle == nil {
		reach = vec{X: r, Y: r, Z: r}
	}
	return collide.Bounds{Min: middle.Sub(reach), Max: middle.Add(reach)}
}

// part returns one of the body's solids, where it is in the world.
func (b *body) part(i int) convex.Placed {
	return convex.Placed{Solid: b.model.spec.Shape.parts[i].solid, Frame: b.frame.Place(&b.model.frames[i])}
}

// kick turns the impulses into velocity, and takes out any along a locked axis.
func (b *body) kick() {
	m, l := b.model, &b.loads
	if l.impulse != (vec{}) || l.impulseAt != (vec{}) || l.twist != (vec{}) {
		turn := m.inverseInertia(&b.frame.Axes)
		b.Velocity = b.Velocity.Add(l.impulse.Add(l.impulseAt).Scale(1 / m.spec.Mass)).ClampLen(maxSpeed)
		b.Spin = b.Spin.Add(turn.Apply(l.twist.Add(b.Position.Sub(b.centre).Cross(l.impulseAt)))).ClampLen(maxSpin)
	}
	b.Velocity, b.Spin = convex.Times(b.Velocity, m.moves), convex.Times(b.Spin, m.turns)
}

func (st *stepper) acceleration(b *body) vec {
	spec := &b.model.spec
	return convex.Times(st.gravity.Scale(1-spec.Lift).Add(b.loads.force.Add(b.loads.forceAt).Scale(1/spec.Mass)), b.model.moves)
}

// moving reports whether the body disturbs those that it touches.
func (b *body) moving() bool {
	if b.free {
		return !b.Asleep
	}
	return b.motion != vec{} || b.margin > 0
}

// moveKinematic moves the bodies that the rules steer.
func (st *stepper) moveKinematic() {
	for i := range st.bodies {
		if b := &st.bodies[i]; b.live && !b.free && (b.Velocity != vec{} || b.Spin != vec{}) {
			b.shift(b.Velocity.Scale(st.dt), b.Spin.Scale(st.dt))
		}
	}
}

// shift moves the centre of mass, and turns the body about it.
func (b *body) shift(moved, turned vec) {
	if turned != (vec{}) {
		b.Rotation = dmath.AxisAngle(turned, turned.Len()).Mul(b.Rotation.Normalize()).Normalize()
	}
	b.Position = b.centre.Add(moved).Sub(b.Rotation.Rotate(b.model.centre))
}

// Stats describes a world's last step.
type Stats struct {
	// Awake counts those of the Bodies that moved. Of these, Reused counts those that a
	// replay took from the prediction, because nothing wrong had reached them.
	Bodies, Awake, Reused int
}

// StatsOf describes a world's last step. It is for measuring: rules must not act on it.
func StatsOf(w *foretick.World) Stats { return foretick.Local[stepper](w).stats }
