package motor

import "github.com/foretick/foretick/dmath"

// walk moves a grounded body for some seconds. It keeps its horizontal speed
// over slopes and steps, and loses only what goes into a wall.
func (m *mover) walk(seconds float64) {
	wish, from, origin := m.Velocity, m.ground, m.Position
	slope := m.ground.normal
	var lastWall dmath.Vec3
	for m.slides > 0 && m.Velocity != (dmath.Vec3{}) {
		m.slides--
		motion := m.Velocity.Scale(seconds)
		motion.Y = riseOver(slope, motion)
		hit, left, blocked := m.advance(motion)
		if !blocked {
			break
		}
		seconds *= left
		if next, ok := m.mount(hit); ok {
			slope = next
			continue
		}
		if m.canDuck(hit) {
			slope = hit.normal.Scale(-1)
			continue
		}
		wall := wallAcross(slope, hit.normal)
		m.Velocity = clip(wish, wall)
		if wall == (dmath.Vec3{}) || opposes(m.Velocity, lastWall) {
			m.Velocity = dmath.Vec3{}
		}
		lastWall = wall
	}
	if m.stillOnFace() {
		return
	}
	if m.ground.point.Y < from.point.Y {
		from = m.ground
	}
	m.snap(from, horizontal(m.Position.Sub(origin)).Len())
}

// mount gets onto a slope or a step that blocks the way, and returns the normal
// of the plane on which to carry on. At an edge the body rises until it can
// pass over, and the snap that ends the walk lowers it again.
func (m *mover) mount(hit touch) (slope dmath.Vec3, ok bool) {
	f, ok := m.footholdAt(hit)
	if !ok {
		return dmath.Vec3{}, false
	}
	if !f.edge {
		m.ground = f
		return f.normal, true
	}
	offset := f.point.Sub(m.ground.point)
	if offset.Y-max(riseOver(m.ground.normal, offset), 0) > m.config.StepHeight+skin {
		return dmath.Vec3{}, false
	}
	slope = m.planeAlongEdge(hit, f)
	lift := (m.config.Radius - m.lowerCenter().Sub(f.point).Dot(slope)) / slope.Y
	if _, left, _ := m.advance(up(lift)); left > 0.99 {
		return dmath.Vec3{}, false // There is no headroom.
	}
	m.ground = f
	return slope, true
}

// canDuck reports whether the body has met a roof that comes down ahead, with room
// below to follow it. That happens off the edge of a step in a low passage.
func (m *mover) canDuck(hit touch) bool {
	if !m.walkable(hit.normal.Scale(-1)) {
		return false
	}
	along := clip(m.Velocity, hit.normal).Normalize().Scale(skin)
	_, blocked := m.scene.sweep(m.config.capsule(m.Body, m.radius-shrink), along)
	return !blocked
}

// planeAlongEdge returns the normal of the most level plane that holds the edge
// that was hit: straight up for a step, but tilted for a ridge that climbs.
func (m *mover) planeAlongEdge(hit touch, f foothold) dmath.Vec3 {
	face := f.normal
	if m.walkable(hit.normal) {
		face = m.scene.face(hit.solid, hit.normal)
	}
	edge := hit.normal.Cross(face).Normalize()
	return up(1).Sub(edge.Scale(edge.Y)).Normalize()
}

// wallAcross returns the horizontal normal of the line along which an obstacle
// meets a slope, so that a body which follows it stays against both.
func wallAcross(slope, obstacle dmath.Vec3) dmath.Vec3 {
	return horizontal(obstacle.Sub(slope.Scale(obstacle.Y / slope.Y))).Normalize()
}
