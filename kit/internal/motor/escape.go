package motor

import (
	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

const (
	// restDepth is an overlap that rounding explains, and that a body at rest
	// therefore keeps.
	restDepth = 0.0015
	// escapeRounds bounds the search for a way out of a deep overlap.
	escapeRounds = 8
)

// contacts holds the deepest of the places where a body is within skin of a
// solid.
type contacts struct {
	touches [16]touch
	count   int
}

func (c *contacts) all() []touch { return c.touches[:c.count] }

func (c *contacts) add(t touch) {
	if c.count < len(c.touches) {
		c.touches[c.count] = t
		c.count++
		return
	}
	furthest := &c.touches[0]
	for i := range c.touches {
		if c.touches[i].distance > furthest.distance {
			furthest = &c.touches[i]
		}
	}
	if t.distance < furthest.distance {
		*furthest = t
	}
}

func (c *contacts) depth() float64 {
	depth := 0.0
	for _, t := range c.all() {
		depth = max(depth, -t.distance)
	}
	return depth
}

// wayOut returns a move that clears the contacts, each taken as a plane. Going
// deepest first means that the edges between the triangles of a flat surface
// never push sideways. Planes are a fair picture only nearby, so the search ends
// once the move is longer than reach.
//
// A platform that is still deep inside the body has it pinned, and is left out
// so that it cannot force the body through the mesh.
func (c *contacts) wayOut(reach float64) dmath.Vec3 {
	var move dmath.Vec3
	for range len(c.touches) {
		var normal dmath.Vec3
		deepest := 0.0
		for _, t := range c.all() {
			pinning := t.solid.isPlatform() && t.distance < -skin
			if depth := -t.distance - t.normal.Dot(move); depth > deepest && !pinning {
				normal, deepest = t.normal, depth
			}
		}
		if deepest < shrink/10 || move.Len() > reach {
			break
		}
		move = move.Add(normal.Scale(deepest))
	}
	return move
}

func (m *mover) findContacts() {
	m.contacts.count = 0
	padded := m.config.capsule(m.Body, m.config.Radius+skin)
	m.scene.visit(padded.Bounds(), func(id solid) {
		c, ok := collide.Penetration(padded, m.scene.shape(id))
		if !ok {
			return
		}
		t := touch{id, c.Point, c.Normal, skin - c.Depth}
		if !id.isPlatform() && -t.distance > m.config.Radius-shrink {
			t = m.pierced(t)
		}
		m.contacts.add(t)
	})
}

// pierced corrects the contact with a triangle that cuts the capsule's axis. The
// shortest way off one triangle often leads into its neighbour, so the body
// leaves through the face instead, on the side where most of it is.
func (m *mover) pierced(t touch) touch {
	c := m.config
	height := c.HeightOf(m.Body)
	t.normal = m.scene.face(t.solid, m.Position.Add(up(float64(height/2))).Sub(t.point))
	lower, upper := m.lowerCenter(), m.Position.Add(up(height-c.Radius))
	t.distance = min(lower.Sub(t.point).Dot(t.normal), upper.Sub(t.point).Dot(t.normal)) - c.Radius
	return t
}

// escape moves the body out of whatever it overlaps, crouching if that helps,
// and finds its contacts. It reports whether rounding explains all the overlap
// that there was.
func (m *mover) escape() (undisturbed bool) {
	shoved := m.meetQuickPlatforms()
	before := m.Body
	m.findContacts()
	undisturbed = !shoved && m.contacts.depth() <= restDepth
	m.separate()
	if m.contacts.depth() <= 2*skin {
		return undisturbed
	}
	if !m.Crouched {
		m.tryCrouching(before)
	}
	m.squeezeOut()
	return false
}

// tryCrouching separates the body again from where it was, crouched, and keeps the
// result if that leaves less of an overlap.
func (m *mover) tryCrouching(before Body) {
	standing, standingContacts := m.Body, m.contacts
	m.Body, m.Crouched = before, true
	m.findContacts()
	m.separate()
	if m.contacts.depth() > standingContacts.depth()-skin {
		m.Body, m.contacts = standing, standingContacts
	}
}

// separate moves the body off its contacts, and keeps them up to date.
func (m *mover) separate() {
	m.yieldToPlatforms()
	for range escapeRounds {
		// A move of less than the radius cannot cross a triangle unseen.
		move := m.contacts.wayOut(m.config.Radius / 3).ClampLen(m.config.Radius * 0.9)
		m.Position = m.Position.Add(move)
		if move.Len() <= skin {
			return
		}
		m.findContacts()
	}
}
