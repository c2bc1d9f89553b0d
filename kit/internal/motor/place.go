package motor

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

const (
	// placeRings and placeRays are the distances and the directions in which a body
	// that is inside something looks for room. The rings are half a radius apart.
	placeRings, placeRays = 16, 16
	// thickestSolid is the width from which a closed shape is taken for a room.
	thickestSolid = 2
)

// Place returns a body at rest at position, as after a spawn or a teleport. It
// is moved out of any overlap, crouched if it must be, and set down on ground
// that lies within a step below. From inside a wall or a post it goes to the
// nearest room, and prefers room that has ground.
func Place(config *Config, world World, position dmath.Vec3) Body {
	if !position.IsFinite() {
		return Body{Position: position}
	}
	best, free := settle(config, world, position)
	if free {
		return best
	}
	for ring := 1; ring <= placeRings; ring++ {
		for ray := range placeRays {
			angle := float64(2*math.Pi/placeRays) * float64(ray)
			offset := dmath.Vec3{X: dmath.Sin(angle), Z: dmath.Cos(angle)}.Scale(float64(ring) * config.Radius / 2)
			body, ok := settle(config, world, position.Add(offset))
			if ok && (!free || better(body, best, position)) {
				best, free = body, true
			}
		}
		if free && best.Grounded {
			break
		}
	}
	return best
}

func better(a, b Body, wanted dmath.Vec3) bool {
	if a.Grounded != b.Grounded {
		return a.Grounded
	}
	return a.Position.Dist(wanted) < b.Position.Dist(wanted)
}

// settle sets a body down, and reports whether it has room there.
func settle(config *Config, world World, position dmath.Vec3) (Body, bool) {
	var m mover
	m.start(config, world, Body{Position: position})
	m.gather()
	m.escape()
	m.probeGround()
	body := m.finish()
	m.findContacts()
	return body, m.contacts.depth() <= 2*skin && !m.entombed()
}

// entombed reports a body inside a solid that is wider than itself. A mesh has no
// inside, so it goes by the faces: those above and around it all look away.
func (m *mover) entombed() bool {
	const far = 100
	behind := func(motion dmath.Vec3) (distance float64, ok bool) {
		hit, ok := m.scene.Mesh.Ray(m.lowerCenter(), motion)
		if !ok {
			return 0, false
		}
		t := m.scene.Mesh.Triangle(hit.Triangle)
		return hit.Distance, t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Dot(motion) > 0
	}
	if _, ok := behind(up(far)); !ok {
		return false
	}
	narrowest := math.Inf(1)
	for _, axis := range [...]dmath.Vec3{{X: 1}, {Z: 1}, {X: 1, Z: 1}, {X: 1, Z: -1}} {
		ahead, closedAhead := behind(axis.Scale(far))
		back, closedBack := behind(axis.Scale(-far))
		if !closedAhead || !closedBack {
			return false
		}
		narrowest = min(narrowest, ahead+back)
	}
	return narrowest < thickestSolid
}
