package physics

import (
	"cmp"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/wire"
)

// Kind completes a kind whose state is an [Object]. It is forwarded, so that every client
// can predict it, and its Policy is Full unless it names another. Its Pose is that of the
// body, and its removal wakes what rested on it. One with no input gets an Interval of
// 100 ms, since its prediction is exact once the inputs of the others are known.
func Kind[S wire.Coded[S], I wire.Coded[I], P interface {
	*S
	Object
}](k foretick.Kind[S, I]) foretick.Kind[S, I] {
	k.Forward, k.Policy = true, cmp.Or(k.Policy, foretick.Full)
	if _, loose := any(*new(I)).(foretick.NoInput); loose {
		k.Interval = cmp.Or(k.Interval, 100*time.Millisecond)
	}
	if k.Pose == nil {
		k.Pose = func(state *S, _ foretick.Time) foretick.Pose { return P(state).RigidBody().Pose() }
	}
	onRemove := k.OnRemove
	k.OnRemove = func(s foretick.Step, state *S) {
		wakeAround(s.World, P(state))
		if onRemove != nil {
			onRemove(s, state)
		}
	}
	return k
}

// Teleport puts a body somewhere else at rest, and wakes what rested on it. The view does
// not blend across the jump.
func Teleport(w *foretick.World, id foretick.EntityID, position dmath.Vec3, rotation dmath.Quat) error {
	o, ok := foretick.Get[Object](w, id)
	if !ok {
		return fmt.Errorf("physics: entity %d has no body to teleport", id)
	}
	if !(position.Len() <= MaxDistance) {
		return fmt.Errorf("physics: cannot teleport to %v, which is not within %v m of the origin", position, MaxDistance)
	}
	wakeAround(w, o)
	*o.RigidBody() = Body{Position: position, Rotation: rotation.Normalize()}
	w.Teleport(id)
	return nil
}

// standing returns an object as it stands between steps, if it has a body.
func standing(id foretick.EntityID, o Object) (b body, ok bool) {
	b = body{Body: o.RigidBody(), id: id, model: o.Model()}
	if b.model == nil || sensorOf(o) != nil {
		return b, false
	}
	b.place()
	b.bounds = b.standingBounds()
	return b, true
}

// near calls visit for each body whose bounds overlap some others. Sensors are left out.
func near(w *foretick.World, bounds collide.Bounds, ignores Layers, visit func(body)) {
	for id, o := range foretick.All[Object](w) {
		m := o.Model()
		if m == nil || m.spec.Layers&ignores != 0 || !bounds.Expand(m.radius+m.centre.Len()).Contains(o.RigidBody().Position) {
			continue
		}
		if b, ok := standing(id, o); ok && b.bounds.Overlaps(bounds) {
			visit(b)
		}
	}
}

func wakeAround(w *foretick.World, o Object) {
	if b, ok := standing(0, o); ok {
		near(w, b.bounds.Expand(contactMargin), 0, func(other body) { other.Wake() })
	}
}

// Ray returns where the segment from origin to origin+motion first meets a body or the
// level, for which the id is zero. It passes through sensors, the layers that it ignores,
// and bodies that it starts in.
func (s *Space) Ray(w *foretick.World, origin, motion dmath.Vec3, ignores Layers) (first collide.Hit, id foretick.EntityID, ok bool) {
	if ignores&LevelLayer == 0 {
		first, ok = s.level(w).Ray(origin, motion)
	}
	near(w, collide.Bounds{Min: origin, Max: origin}.Swept(motion), ignores, func(b body) {
		for i := range b.model.frames {
			part := b.part(i)
			if hit, hits := part.Ray(origin, motion); hits && hit.Distance > 0 && (!ok || hit.Distance < first.Distance) {
				first, id, ok = hit, b.id, true
				first.Triangle = -1
			}
		}
	})
	return first, id, ok
}

// AppendShapes appends the model's shape at a pose, in the terms of package collide. A
// hull becomes the triangles of its surface. With the zero pose these are hitboxes.
func (m *Model) AppendShapes(dst []collide.Shape, position dmath.Vec3, rotation dmath.Quat) []collide.Shape {
	b := body{Body: &Body{Position: position, Rotation: rotation}, model: m}
	b.place()
	for i, p := range m.spec.Shape.parts {
		part := b.part(i)
		dst = part.AppendShapes(dst, rotation.Mul(p.rotation))
	}
	return dst
}
