package motor

import (
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

const (
	// skin is the gap within which a surface counts as touched. It is well above
	// the 0.85 mm by which rounding can move a body.
	skin = 0.005
	// shrink is how much thinner the capsule gets with each sweep of a step. A
	// sweep thus starts clear of whatever stopped the one before, and slides over
	// seams without touching them. The next step's escape undoes the difference.
	shrink = 1e-5
	// terminalSpeed bounds the work of a step, whatever impulses a game applies.
	terminalSpeed = 200
	// minSlopeY is the upward part of a normal below which a surface is a wall.
	minSlopeY = 0.02
)

// mover is a body in the middle of a step.
type mover struct {
	Body
	config *Config
	scene  scene

	// walkableY is the least upward part of a walkable normal, and maxGrade the
	// rise for each metre of such a slope.
	walkableY, maxGrade float64

	radius   float64 // for the latest sweep
	slides   int     // left for this tick
	contacts contacts
	ground   foothold
}

func (m *mover) start(config *Config, world World, body Body) {
	m.Body, m.config, m.scene.World = body, config, world
	m.Velocity = m.Velocity.ClampLen(terminalSpeed)
	m.radius, m.slides = config.Radius, config.MaxSlides
	// The allowance keeps a ramp that was modelled at the limit walkable.
	m.walkableY = dmath.Cos(config.MaxSlope) - 1e-4
	m.maxGrade = grade(m.walkableY)
}

// finish returns the body, with the fields that follow from its grounding.
func (m *mover) finish() Body {
	m.Platform = 0
	if m.Grounded {
		m.Platform = m.scene.platformID(m.ground.solid)
		m.Grace = m.config.ticks(m.config.LedgeGrace)
	}
	return m.Body
}

// gather collects the triangles that the step is likely to need.
func (m *mover) gather() {
	c := m.config
	motion := m.Velocity.Scale(c.TickSeconds)
	region := c.Capsule(m.Body).Bounds().Swept(motion).Expand(4 * skin)
	if motion != (dmath.Vec3{}) {
		climb := c.StepHeight + float64(horizontal(motion).Len()*m.maxGrade)
		region.Min.Y -= climb + c.Radius
		region.Max.Y += climb
	}
	m.scene.gather(region)
}

// lowerCenter returns the centre of the capsule's lower end.
func (m *mover) lowerCenter() dmath.Vec3 { return m.Position.Add(up(m.config.Radius)) }

// cast returns what would first block a move, without making it.
func (m *mover) cast(motion dmath.Vec3) (touch, bool) {
	m.radius -= shrink
	return m.scene.sweep(m.config.capsule(m.Body, m.radius), motion)
}

// advance moves the body until something blocks it, and returns the fraction of
// motion that is left.
func (m *mover) advance(motion dmath.Vec3) (hit touch, left float64, blocked bool) {
	hit, blocked = m.cast(motion)
	if !blocked {
		m.Position = m.Position.Add(motion)
		return touch{}, 0, false
	}
	done := hit.distance / motion.Len()
	m.Position = m.Position.Add(motion.Scale(done))
	return hit, 1 - done, true
}

// setCrouch crouches at once, but stands up only where there is headroom. The
// feet stay where they are.
func (m *mover) setCrouch(wished bool) {
	if wished {
		m.Crouched = true
	} else if m.Crouched {
		_, m.Crouched = m.cast(up(m.config.Height - m.config.CrouchHeight))
	}
}

func (m *mover) walkable(normal dmath.Vec3) bool { return normal.Y >= m.walkableY }

func up(y float64) dmath.Vec3 { return dmath.Vec3{Y: y} }

func horizontal(v dmath.Vec3) dmath.Vec3 { return dmath.Vec3{X: v.X, Z: v.Z} }

// grade returns the rise for each metre of a slope, given its normal's Y.
func grade(normalY float64) float64 {
	return math.Sqrt(max(1-float64(normalY*normalY), 0)) / normalY
}

// riseOver returns how much a plane rises over the horizontal part of offset.
func riseOver(normal, offset dmath.Vec3) float64 {
	return -normal.Dot(horizontal(offset)) / normal.Y
}

// clip removes the part of v that goes into a surface.
func clip(v, normal dmath.Vec3) dmath.Vec3 {
	return v.Sub(normal.Scale(min(v.Dot(normal), 0)))
}

// opposes reports whether v goes into a surface by more than rounding explains.
func opposes(v, normal dmath.Vec3) bool { return v.Dot(normal) < -1e-10 }

func (p *Platform) shape() collide.Shape { return collide.Box(p.Center, p.Half, p.Rotation) }
