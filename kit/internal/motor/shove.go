package motor

import (
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// meetQuickPlatforms shoves the body ahead of each platform that has run into it
// too fast for their overlap to say from which side.
func (m *mover) meetQuickPlatforms() (shoved bool) {
	for i := range m.scene.Platforms {
		p := &m.scene.Platforms[i]
		moved := p.Moved.Len()
		if moved <= m.config.Radius/2 {
			continue
		}
		// As the platform sees it, the body has come the other way.
		start := m.Body
		start.Position = start.Position.Add(p.Moved)
		hit, ok := collide.Sweep(m.config.capsule(start, m.config.Radius-skin), p.Moved.Scale(-1), p.shape())
		if depth := p.Moved.Dot(hit.Normal) * (1 - hit.Distance/moved); ok && depth > 0 {
			m.shove(hit.Normal.Scale(depth))
			shoved = true
		}
	}
	return shoved
}

// deepestPlatform returns the contact with the platform that reaches furthest into
// the body, if any does by more than depth.
func (m *mover) deepestPlatform(depth float64) (touch, bool) {
	deepest := touch{distance: -depth}
	for _, t := range m.contacts.all() {
		if t.solid.isPlatform() && t.distance < deepest.distance {
			deepest = t
		}
	}
	return deepest, deepest.solid.isPlatform()
}

// yieldToPlatforms lets each platform that has moved into the body shove it
// aside, as far as the mesh allows.
func (m *mover) yieldToPlatforms() {
	for range escapeRounds / 2 {
		deepest, ok := m.deepestPlatform(skin)
		if !ok {
			return
		}
		m.shove(deepest.normal.Scale(-deepest.distance))
		m.findContacts()
	}
}

// squeezeOut frees a body that a platform has pinned. It leaves past the nearest
// face of the platform that has room beyond it, and never through the mesh.
func (m *mover) squeezeOut() {
	pin, ok := m.deepestPlatform(2 * skin)
	if !ok {
		return
	}
	p, pinned, radius := &m.scene.Platforms[^pin.solid], m.Body, m.radius
	far := float64(2*p.Half.Len()) + float64(2*m.config.Height)
	best, shortest := pinned, math.Inf(1)
	for _, axis := range [...]dmath.Vec3{{Y: 1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}, {Y: -1}} {
		out, outside := p.Rotation.Normalize().Rotate(axis), pinned
		outside.Position = pinned.Position.Add(out.Scale(far))
		hit, ok := collide.Sweep(m.config.Capsule(outside), out.Scale(-far), p.shape())
		if !ok || far-hit.Distance >= shortest {
			continue
		}
		m.Body, m.radius = pinned, radius
		m.shove(out.Scale(far - hit.Distance))
		if m.findContacts(); m.contacts.depth() <= skin {
			best, shortest = m.Body, far-hit.Distance
		}
	}
	m.Body = best
	m.findContacts()
}

// shove slides the body along the mesh alone.
func (m *mover) shove(motion dmath.Vec3) {
	var met corner
	for range len(met.normals) {
		m.radius -= shrink
		hit, blocked := m.scene.sweepMesh(m.config.capsule(m.Body, m.radius), motion)
		if !blocked {
			m.Position = m.Position.Add(motion)
			return
		}
		done := motion.ClampLen(hit.distance)
		m.Position = m.Position.Add(done)
		motion = met.deflect(motion.Sub(done), hit.normal)
	}
}
