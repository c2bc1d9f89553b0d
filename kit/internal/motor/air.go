package motor

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

// accelerateInAir applies steering, gravity and drag. Steering can turn or slow
// a body that is too fast, but never speeds it up.
func (m *mover) accelerateInAir(wish dmath.Vec3, intent Intent) {
	c := m.config
	v := horizontal(m.Velocity)
	limit := max(v.Len(), min(wish.Len(), c.AirSpeed))
	v = v.Add(wish.Normalize().Scale(c.AirAcceleration * c.TickSeconds)).ClampLen(limit)
	if !intent.Hover {
		gravity := c.Gravity * scaleOf(intent.GravityBonus)
		if m.Crouched {
			gravity *= c.CrouchGravity
		}
		v.Y = m.Velocity.Y - float64(gravity*c.TickSeconds)
	}
	m.Velocity = v.Scale(1 / (1 + float64(c.Drag*c.TickSeconds))).ClampLen(terminalSpeed)
}

// scaleOf turns a bonus into a factor.
func scaleOf(bonus float64) float64 {
	if math.IsNaN(bonus) || math.IsInf(bonus, 0) {
		return 1
	}
	return dmath.Clamp(1+bonus, 0, 1000)
}

// jump runs the jump timers, and jumps if the body both wants to and can.
func (m *mover) jump(intent Intent) (jumped bool) {
	wanted, footing := intent.Jump || m.JumpBuffer > 0, m.Grounded || m.Grace > 0
	if intent.Jump {
		m.JumpBuffer = m.config.ticks(m.config.JumpBuffer)
	} else if m.JumpBuffer > 0 {
		m.JumpBuffer--
	}
	if !m.Grounded && m.Grace > 0 {
		m.Grace--
	}
	speed := m.config.JumpSpeed * scaleOf(intent.JumpBonus)
	if !wanted || intent.RefuseJump || intent.Hover || speed == 0 {
		return false
	}
	direction := up(1)
	if !footing {
		if direction, footing = m.steepGround(); !footing {
			return false
		}
	}
	m.Velocity = horizontal(m.Velocity).Add(direction.Scale(speed)).ClampLen(terminalSpeed)
	m.Grounded, m.ground, m.JumpBuffer, m.Grace = false, foothold{}, 0, 0
	return true
}

// steepGround returns the normal of the ground that a falling body rests
// against. In a gully that is the mean of the two sides.
func (m *mover) steepGround() (normal dmath.Vec3, ok bool) {
	for _, t := range m.contacts.all() {
		if t.normal.Y > normal.Y {
			normal = t.normal
		}
	}
	opposite := normal
	for _, t := range m.contacts.all() {
		if t.normal.Y >= minSlopeY && t.normal.Dot(normal) < min(opposite.Dot(normal), 0) {
			opposite = t.normal
		}
	}
	return normal.Add(opposite).Normalize(), normal.Y >= minSlopeY && m.Velocity.Y <= 0
}

// fly moves an airborne body for a tick. If it lands, it walks for the rest.
func (m *mover) fly() {
	seconds := m.config.TickSeconds
	var met corner
	for m.slides > 0 {
		m.slides--
		hit, left, blocked := m.advance(m.Velocity.Scale(seconds))
		if !blocked {
			return
		}
		seconds *= left
		if m.Velocity.Y <= 0 && m.land(hit) {
			m.walk(seconds)
			return
		}
		m.slideOff(hit.normal, &met)
	}
}

func (m *mover) land(hit touch) bool {
	f, ok := m.supportAt(hit)
	if ok {
		m.Grounded, m.ground, m.Velocity = true, f, horizontal(m.Velocity)
	}
	return ok
}

// slideOff turns the velocity along a surface. Only a walkable one may turn it
// upwards: any other stops the horizontal part as a wall would.
func (m *mover) slideOff(normal dmath.Vec3, met *corner) {
	if m.walkable(normal) {
		m.Velocity = met.deflect(m.Velocity, normal)
		return
	}
	if normal.Y >= minSlopeY {
		m.ground.normal = normal
	}
	v, maxRise := m.Velocity, max(m.Velocity.Y, 0)+1e-9
	if clip(v, normal).Y > maxRise {
		v = clip(v, horizontal(normal).Normalize())
	}
	if v = met.deflect(v, normal); v.Y > maxRise {
		v = v.Scale(max(m.Velocity.Y, 0) / v.Y)
	}
	m.Velocity = v
}

// corner remembers the latest surfaces that a move has met.
type corner struct {
	normals [3]dmath.Vec3
}

// deflect adds a surface and returns what is left of v: along the surface, else
// along its crease with an earlier one, else nothing.
func (c *corner) deflect(v, normal dmath.Vec3) dmath.Vec3 {
	c.normals = [...]dmath.Vec3{normal, c.normals[0], c.normals[1]}
	if along := clip(v, normal); c.allows(along) {
		return along
	}
	for _, earlier := range c.normals[1:] {
		crease := normal.Cross(earlier).Normalize()
		if along := crease.Scale(v.Dot(crease)); crease != (dmath.Vec3{}) && c.allows(along) {
			return along
		}
	}
	return dmath.Vec3{}
}

func (c *corner) allows(v dmath.Vec3) bool {
	for _, normal := range c.normals {
		if opposes(v, normal) {
			return false
		}
	}
	return true
}
