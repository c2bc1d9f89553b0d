package motor

import (
	"github.com/foretick/foretick/dmath"
)

// foothold is a place where a body can stand.
type foothold struct {
	// point is where the ground bears the body, and normal is the ground's own
	// there. On the edge of a step it is that of the tread.
	point, normal dmath.Vec3
	// edge is true if the capsule meets an edge or a corner, not a face.
	edge  bool
	solid solid
}

// footholdAt reports whether the capsule touches ground that can bear it.
func (m *mover) footholdAt(t touch) (foothold, bool) {
	if t.normal.Y < minSlopeY {
		return foothold{}, false
	}
	if !m.walkable(t.normal) {
		return m.treadBehind(t)
	}
	face := m.scene.face(t.solid, t.normal)
	f := foothold{point: t.point, normal: face, edge: face.Dot(t.normal) < 1-1e-9, solid: t.solid}
	if !m.walkable(face) {
		f.normal = up(1)
	}
	return f, true
}

// treadBehind looks for walkable ground that reaches at least the minimum tread
// back from a steep touch. That tells the edge of a step from a steep slope.
func (m *mover) treadBehind(t touch) (foothold, bool) {
	depth := max(m.config.MinTread-skin/5, skin)
	spread := float64(depth*m.maxGrade) + 2*skin
	inward := horizontal(t.normal).Normalize().Scale(-depth)
	overTread := t.point.Add(inward).Add(up(spread))
	onAxis := horizontal(m.Position).Add(up(overTread.Y))
	if _, blocked := m.scene.ray(onAxis, overTread.Sub(onAxis)); blocked {
		return foothold{}, false
	}
	tread, ok := m.scene.ray(overTread, up(-2*spread))
	if !ok || !m.walkable(tread.normal) {
		return foothold{}, false
	}
	// Ground that passes below the touch is the floor beyond a thin obstacle.
	level := tread.point.Y - riseOver(tread.normal, inward)
	if level < t.point.Y-4*skin {
		return foothold{}, false
	}
	point := t.point
	point.Y = max(point.Y, min(level, tread.point.Y))
	return foothold{point: point, normal: tread.normal, edge: true, solid: tread.solid}, true
}

// supportAt is footholdAt for a body that is to stay there, which must not hang
// too far over a drop.
func (m *mover) supportAt(t touch) (foothold, bool) {
	f, ok := m.footholdAt(t)
	c := m.config
	if !ok || !f.edge || c.Overhang >= c.Radius {
		return f, ok
	}
	beyond := horizontal(f.point.Sub(m.Position)).Len()
	if beyond <= c.Overhang {
		return f, true
	}
	reach := c.Radius + c.StepHeight + float64(beyond*m.maxGrade)
	below, ok := m.scene.ray(m.lowerCenter(), up(-reach))
	return f, ok && m.walkable(below.normal)
}

// standOnContact takes as ground the contact that bears the body most squarely,
// and reports whether there is one.
func (m *mover) standOnContact() bool {
	bestY := 0.0
	for _, t := range m.contacts.all() {
		if t.normal.Y <= bestY {
			continue
		}
		if f, ok := m.supportAt(t); ok {
			m.ground, bestY = f, t.normal.Y
		}
	}
	return bestY > 0
}

// stillOnFace reports whether the body rests on the very face that last bore
// it, as it does after most steps.
func (m *mover) stillOnFace() bool {
	if m.ground.edge {
		return false
	}
	sole := m.lowerCenter().Sub(m.ground.normal.Scale(m.config.Radius))
	return m.scene.shape(m.ground.solid).ClosestPoint(sole).Dist(sole) < restDepth/3
}

// probeGround sets the body down on ground within a step below its feet.
func (m *mover) probeGround() {
	m.snap(foothold{point: m.Position, normal: up(1)}, 0)
}

// snap sets the body down after it has travelled a horizontal distance from a
// foothold. If the ground has dropped away, the body stays put and is airborne.
func (m *mover) snap(from foothold, travelled float64) {
	c := m.config
	before := m.Position
	lowest := from.point.Y - c.StepHeight - float64(travelled*m.maxGrade) - c.Radius
	f, ok := m.descend(m.Position.Y - lowest)
	if ok && from.point.Y-f.point.Y <= m.allowedDrop(from, f, travelled) {
		m.Grounded, m.ground = true, f
		return
	}
	m.Position, m.Grounded, m.ground = before, false, foothold{}
}

// allowedDrop is one step, plus what the slope at either end accounts for. From
// edge to edge the body is on stairs, which count as the steepest slope.
func (m *mover) allowedDrop(from, to foothold, travelled float64) float64 {
	slope := grade(min(from.normal.Y, to.normal.Y))
	if from.edge && to.edge {
		slope = m.maxGrade
	}
	return m.config.StepHeight + skin + float64(travelled*slope)
}

// descend lowers the body by up to distance, sliding off whatever cannot bear
// it, and returns the foothold that it reaches.
func (m *mover) descend(distance float64) (foothold, bool) {
	motion := up(-max(distance, skin))
	var met corner
	for range len(met.normals) {
		hit, left, blocked := m.advance(motion)
		if !blocked {
			break
		}
		if f, ok := m.supportAt(hit); ok {
			return f, true
		}
		motion = met.deflect(motion.Scale(left), hit.normal)
	}
	return foothold{}, false
}
