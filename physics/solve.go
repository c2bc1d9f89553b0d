package physics

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/physics/internal/convex"
	"github.com/foretick/foretick/physics/internal/solver"
)

// solving is the memory with which one group is solved. Its tables go by slot, and
// slot 0 is the level.
type solving struct {
	solver    solver.Solver
	collider  convex.Collider
	manifolds []convex.Manifold
	// parts holds the members' solids, and firstPart says where those of each begin.
	parts     []convex.Placed
	firstPart []int
	waiting   []pair
	// islands joins the free bodies that touch, and restless marks those that must stay awake.
	islands  sets
	restless []bool
}

// solve moves a group through the tick.
func (st *stepper) solve(g *group) {
	st.load(g)
	st.collide(g)
	st.solver.Solve()
	st.store(g)
	st.listContacts(g)
	st.sleep(g)
}

// load hands a group to the solver, with all of its bodies at rest.
func (st *stepper) load(g *group) {
	st.solver.Reset(st.dt)
	st.solver.Bodies = append(st.solver.Bodies, solver.Body{})
	st.parts, st.firstPart = st.parts[:0], append(st.firstPart[:0], 0)
	st.islands.reset(len(g.members) + 1)
	for _, i := range g.members {
		b := &st.bodies[i]
		st.solver.Bodies = append(st.solver.Bodies, solver.Body{Centre: b.centre})
		st.firstPart = append(st.firstPart, len(st.parts))
		for k := range b.model.frames {
			st.parts = append(st.parts, b.part(k))
		}
		if b.moving() {
			st.release(b)
		}
	}
}

// release lets the solver move a body.
func (st *stepper) release(b *body) {
	s, m, l := &st.solver.Bodies[b.slot], b.model, &b.loads
	s.Velocity, s.Spin = b.Velocity, b.Spin
	if !b.free {
		return
	}
	b.Asleep, b.Wheels = false, 0
	s.InvMass, s.InvInertia = m.moves.Scale(1/m.spec.Mass), m.inverseInertia(&b.frame.Axes)
	s.Acceleration = st.acceleration(b)
	s.SpinAcceleration = s.InvInertia.Apply(l.torque.Add(b.Position.Sub(b.centre).Cross(l.forceAt)))
	s.Drag, s.SpinDrag = m.spec.Drag, m.spec.SpinDrag
}

func (st *stepper) partsOf(b *body) []convex.Placed {
	return st.parts[st.firstPart[b.slot]:][:len(b.model.frames)]
}

// collide finds the contacts of the bodies that move. A sleeping body that is touched
// wakes, and then its own pairs are looked at.
func (st *stepper) collide(g *group) {
	st.waiting = append(st.waiting[:0], g.pairs...)
	for before := 0; len(st.waiting) != before; {
		before = len(st.waiting)
		left := st.waiting[:0]
		for _, p := range st.waiting {
			i, j := p.bodies()
			switch a, b := &st.bodies[i], &st.bodies[j]; {
			case !a.moving() && !b.moving():
				left = append(left, p)
			case a == b:
				st.collideLevel(a)
				st.castWheels(g, a)
			default:
				st.collideBodies(a, b)
			}
		}
		st.waiting = left
	}
}

func (st *stepper) collideLevel(b *body) {
	spec := &b.model.spec
	if spec.Ignores&LevelLayer != 0 {
		return
	}
	found, parts := st.manifolds[:0], st.partsOf(b)
	for i := range parts {
		found = st.collider.CollideMesh(found, st.level, &parts[i], b.motion, contactMargin+b.margin)
	}
	for i := range found {
		b.sunk = b.sunk || found[i].Deepest() < -b.model.core/4
		st.solver.AddContact(0, b.slot, &found[i], mixFriction(st.friction, spec.Friction), max(st.bounce, spec.Bounce))
	}
	st.manifolds = found
}

func (st *stepper) collideBodies(a, b *body) {
	if a.yieldsTo(b) || b.yieldsTo(a) {
		return
	}
	if st.parkedOn(a, b) || st.parkedOn(b, a) {
		st.touch(a, b)
	}
	found, partsA, partsB := st.manifolds[:0], st.partsOf(a), st.partsOf(b)
	motion, margin := b.motion.Sub(a.motion), contactMargin+a.margin+b.margin
	for i := range partsA {
		for j := range partsB {
			p, q := &partsA[i], &partsB[j]
			if len(partsA)+len(partsB) == 2 || p.Bounds().Overlaps(q.Bounds().Expand(margin).Swept(motion)) {
				found = st.collider.Collide(found, p, q, motion, margin)
			}
		}
	}
	st.manifolds = found
	if len(found) == 0 {
		return
	}
	st.touch(a, b)
	specA, specB := &a.model.spec, &b.model.spec
	for i := range found {
		st.solver.AddContact(a.slot, b.slot, &found[i], mixFriction(specA.Friction, specB.Friction), max(specA.Bounce, specB.Bounce))
	}
}

// yieldsTo reports whether a loose body that this client does not simulate lets another
// through. It cannot be moved here, and to a much heavier body nothing is nearer the truth
// than a wall is.
func (b *body) yieldsTo(other *body) bool {
	const muchHeavier = 3
	return !b.live && !b.model.spec.Kinematic && other.model.spec.Mass > muchHeavier*b.model.spec.Mass
}

// touch wakes two bodies, and has them sleep together or not at all.
func (st *stepper) touch(a, b *body) {
	for _, both := range [...][2]*body{{a, b}, {b, a}} {
		this, other := both[0], both[1]
		if this.free && this.Asleep {
			st.release(this)
		}
		if this.free && !other.free && other.moving() {
			this.calm = 0
		}
	}
	if a.free && b.free {
		st.islands.join(a.slot, b.slot)
	}
}

// store takes the group's new state from the solver.
func (st *stepper) store(g *group) {
	for _, i := range g.members {
		b := &st.bodies[i]
		if !b.free || b.Asleep {
			continue
		}
		s := &st.solver.Bodies[b.slot]
		b.Velocity, b.Spin, b.loads = s.Velocity.ClampLen(maxSpeed), s.Spin.ClampLen(maxSpin), loads{}
		b.shift(st.confine(g, b, s.Moved), s.Turned)
		st.stats.Awake++
	}
}

// confine cuts short a move that would take a body's centre through the level or a fixed
// body. Contacts stop a body that flies at a wall. This stops one that was struck during
// the tick, or is being crushed against the wall.
func (st *stepper) confine(g *group, b *body, moved vec) vec {
	length, core := moved.Len(), b.model.core
	if core <= 0 || length == 0 || length < core/2 && !b.sunk { // a hoop has no core
		return moved
	}
	ray := moved.Scale((length + core/2) / length)
	hit, ok := collide.Hit{}, false
	if b.model.spec.Ignores&LevelLayer == 0 {
		hit, ok = st.level.Ray(b.centre, ray)
	}
	if length > core/2 {
		if h, other := st.rayAmong(g, b, b.centre, ray, true); other != nil && (!ok || h.Distance < hit.Distance) {
			hit, ok = h, true
		}
	}
	if !ok {
		return moved
	}
	b.Velocity = b.Velocity.Sub(hit.Normal.Scale(min(b.Velocity.Dot(hit.Normal), 0)))
	return moved.Scale(max(hit.Distance-core/2, 0) / length)
}

// rayAmong returns the first member of a group that a ray from a body enters.
func (st *stepper) rayAmong(g *group, from *body, origin, motion vec, onlyStill bool) (first collide.Hit, found *body) {
	path := collide.Bounds{Min: origin, Max: origin}.Swept(motion)
	for _, i := range g.members {
		b := &st.bodies[i]
		if b == from || onlyStill && (b.free || b.moving()) || !b.bounds.Overlaps(path) || !b.model.meets(from.model) {
			continue
		}
		parts := st.partsOf(b)
		for k := range parts {
			if hit, ok := parts[k].Ray(origin, motion); ok && hit.Distance > 0 && (found == nil || hit.Distance < first.Distance) {
				first, found = hit, b
			}
		}
	}
	return first, found
}

const (
	// An island sleeps once no point of it has moved faster than calmSpeed, in metres a
	// second, for calmTime seconds.
	calmSpeed, calmTime = 0.1, 0.4
)

// sleep puts to sleep the islands that have been calm for long enough.
func (st *stepper) sleep(g *group) {
	enough := uint8(calmTime / st.dt)
	st.restless = append(st.restless[:0], make([]bool, len(g.members)+1)...)
	for _, i := range g.members {
		b := &st.bodies[i]
		if !b.free || b.Asleep {
			continue
		}
		s := &st.solver.Bodies[b.slot]
		if s.Moved.Len()+float64(s.Turned.Len()*b.model.radius) > calmSpeed*st.dt {
			b.calm = 0
		} else if b.calm < enough {
			b.calm++
		}
		if b.calm < enough {
			st.restless[st.islands.find(b.slot)] = true
		}
	}
	for _, i := range g.members {
		if b := &st.bodies[i]; b.free && !st.restless[st.islands.find(b.slot)] {
			b.Asleep, b.Velocity, b.Spin = true, vec{}, vec{}
		}
	}
}
