package physics

import (
	"iter"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// Near returns the bodies whose bounds overlap some others, as for a blast. It leaves out
// sensors and the layers that it ignores. It looks at every entity of the world.
func Near(w *foretick.World, bounds collide.Bounds, ignores Layers) iter.Seq2[foretick.EntityID, Object] {
	return func(yield func(foretick.EntityID, Object) bool) {
		for id, o := range foretick.All[Object](w) {
			if reaches(o, bounds, ignores) && !yield(id, o) {
				return
			}
		}
	}
}

func reaches(o Object, bounds collide.Bounds, ignores Layers) bool {
	m := o.Model()
	if m == nil || m.spec.Layers&ignores != 0 || !bounds.Expand(m.radius+m.centre.Len()).Contains(o.RigidBody().Position) {
		return false
	}
	b, ok := standing(o)
	return ok && b.bounds.Overlaps(bounds)
}

// standing returns an object as it stands between steps, if it has a solid body.
func standing(o Object) (b body, ok bool) {
	b = body{Body: o.RigidBody(), model: o.Model()}
	if b.model == nil || sensorOf(o) != nil {
		return b, false
	}
	b.place()
	b.bounds = b.standingBounds()
	return b, true
}

// VelocityAt returns the velocity of the point of a body that lies at a place in the world.
func VelocityAt(o Object, point dmath.Vec3) dmath.Vec3 {
	b, centre := o.RigidBody(), vec{}
	if m := o.Model(); m != nil {
		centre = m.centre
	}
	return b.Velocity.Add(b.Spin.Cross(point.Sub(b.Position).Sub(b.Rotation.Rotate(centre))))
}

// Part is the box that holds one convex part of a body, in the world.
type Part struct {
	Center, Half dmath.Vec3
	Rotation     dmath.Quat
}

// Shape returns the box.
func (p Part) Shape() collide.Shape { return collide.Box(p.Center, p.Half, p.Rotation) }

// Parts returns those of a body. The box of a sphere does not turn with it.
func Parts(o Object) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		b, m := o.RigidBody(), o.Model()
		for i := 0; m != nil && i < len(m.frames); i++ {
			p := &m.spec.Shape.parts[i]
			box := Part{b.Position.Add(b.Rotation.Rotate(p.position)), p.solid.Half, dmath.Quat{W: 1}}
			if !p.solid.IsSphere() {
				box.Rotation = b.Rotation.Mul(p.rotation)
			}
			if !yield(box) {
				return
			}
		}
	}
}

// Ray returns where the segment from origin to origin+motion first meets a body or the
// level, for which the id is zero. It passes through sensors, the layers that it ignores,
// and bodies that it starts in.
func (s *Space) Ray(w *foretick.World, origin, motion dmath.Vec3, ignores Layers) (first collide.Hit, id foretick.EntityID, ok bool) {
	if ignores&LevelLayer == 0 {
		first, ok = s.level(w).Ray(origin, motion)
	}
	for other, o := range Near(w, collide.Bounds{Min: origin, Max: origin}.Swept(motion), ignores) {
		b, _ := standing(o)
		for i := range b.model.frames {
			part := b.part(i)
			if hit, hits := part.Ray(origin, motion); hits && hit.Distance > 0 && (!ok || hit.Distance < first.Distance) {
				first, id, ok = hit, other, true
				first.Triangle = -1
			}
		}
	}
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
