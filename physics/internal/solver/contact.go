package solver

import (
	"math"
	"slices"

	"github.com/foretick/foretick/physics/internal/convex"
)

const (
	// A contact is a spring of this frequency and damping ratio. With much more damping an
	// overlap would lag behind its load, and a stack would sway. With a higher frequency
	// it would shake.
	hertz, damping = 35, 0.7
	// The load is read from the overlap that there will be in foresight seconds, which damps
	// the sway of a stack. An overlap past maxPress metres, or a closing speed past maxSettle,
	// comes from an impact and not from a load.
	foresight, maxPress, maxSettle = 0.02, 0.02, 0.05
	// maxPush is the fastest that an overlap is undone, and minBounce the slowest impact
	// that bounces, in metres a second.
	maxPush, minBounce = 3, 0.5
)

// spring holds the coefficients of a contact's spring for one length of substep.
type spring struct {
	// rate turns an overlap into a speed. An impulse is made of firm parts of what would
	// reach that speed, less soft parts of the impulse so far.
	rate, firm, soft float64
	// load turns an overlap into the impulse that it carries at rest, for a unit of mass.
	load float64
}

func newSpring(h float64) spring {
	omega := 2 * math.Pi * hertz
	a := 2*damping + float64(h*omega)
	b := float64(h * omega * a)
	return spring{rate: omega / a, firm: b / (1 + b), soft: 1 / (1 + b), load: h * omega * omega}
}

// Contact keeps two bodies apart at the points of a manifold, with one friction for all.
type Contact struct {
	// A and B index the bodies, and Normal points from A to B.
	A, B   int32
	Normal vec
	// Impulse is what it has pushed with during the tick.
	Impulse float64

	count            int
	friction, bounce float64
	// radius is how far the points lie from their middle, at which friction acts.
	radius float64
	points [convex.MaxManifold]point
	slides [2]row
	twist  lever

	// Middle is where it is, and Speed how fast the bodies were closing when the tick began.
	Middle vec
	Speed  float64
}

type point struct {
	lever
	gap float64
	// approach is the speed along the normal before this substep, if the contact bounces.
	approach float64
}

// AddContact adds a contact between two bodies.
func (s *Solver) AddContact(ia, ib int32, m *convex.Manifold, friction, bounce float64) {
	s.Contacts = slices.Grow(s.Contacts, 1)[:len(s.Contacts)+1]
	c, a, b, n := &s.Contacts[len(s.Contacts)-1], &s.Bodies[ia], &s.Bodies[ib], m.Normal
	c.A, c.B, c.Normal, c.Impulse, c.Speed, c.count, c.friction, c.bounce = ia, ib, n, 0, 0, m.Count, friction, bounce
	s.bouncy = s.bouncy || bounce > 0

	for i := range m.Count {
		at, p := &m.Points[i], &c.points[i]
		p.set(a, b, n, at.OnA.Sub(a.Centre).Cross(n), at.OnB.Sub(b.Centre).Cross(n))
		p.gap = at.Gap
		closing := -p.speed(a, b, n)
		if at.Gap < 0 {
			p.impulse = p.mass * s.spring.load * max(min(-at.Gap+float64(foresight*min(closing, maxSettle)), maxPress), 0)
		}
		c.Speed = max(c.Speed, closing)
	}
	c.placeFriction(a, b, m)
}

// placeFriction puts the friction amid the points that are likely to bear the load.
func (c *Contact) placeFriction(a, b *Body, m *convex.Manifold) {
	const lifted = 0.01 // a point this far above the deepest has no say
	var weights [convex.MaxManifold]float64
	var onA, onB vec
	total, deepest := 0.0, m.Deepest()
	for i := range m.Count {
		at := &m.Points[i]
		weights[i] = max(1-(at.Gap-deepest)/lifted, 0)
		onA, onB, total = onA.Add(at.OnA.Scale(weights[i])), onB.Add(at.OnB.Scale(weights[i])), total+weights[i]
	}
	onA, onB = onA.Scale(1/total), onB.Scale(1/total)
	c.Middle, c.radius = onA, 0
	for i := range m.Count {
		c.radius += m.Points[i].OnB.Dist(onB) * weights[i] / total
	}

	n, atA, atB := c.Normal, onA.Sub(a.Centre), onB.Sub(b.Centre)
	// With one row along the slide, friction opposes it whatever the rows' masses are.
	slide := b.Velocity.Add(b.Spin.Cross(atB)).Sub(a.Velocity).Sub(a.Spin.Cross(atA))
	slide = slide.Sub(n.Scale(slide.Dot(n)))
	if sq := slide.LenSq(); sq > 1e-4 {
		slide = slide.Scale(1 / math.Sqrt(sq))
	} else {
		slide = convex.Across(n)
	}
	c.slides[0].set(a, b, slide, atA, atB)
	c.slides[1].set(a, b, n.Cross(slide), atA, atB)
	c.twist.set(a, b, vec{}, n, n)
}

// warmStart applies the impulses that the last substep ended with.
func (s *Solver) warmStart() {
	for i := range s.Contacts {
		c := &s.Contacts[i]
		a, b, u, v := &s.Bodies[c.A], &s.Bodies[c.B], &c.slides[0], &c.slides[1]
		pressed := 0.0
		turnA := u.turnA.Scale(u.impulse).Add(v.turnA.Scale(v.impulse)).Add(c.twist.turnA.Scale(c.twist.impulse))
		turnB := u.turnB.Scale(u.impulse).Add(v.turnB.Scale(v.impulse)).Add(c.twist.turnB.Scale(c.twist.impulse))
		for j := range c.points[:c.count] {
			p := &c.points[j]
			pressed += p.impulse
			turnA, turnB = turnA.Add(p.turnA.Scale(p.impulse)), turnB.Add(p.turnB.Scale(p.impulse))
		}
		push := c.Normal.Scale(pressed).Add(u.direction.Scale(u.impulse)).Add(v.direction.Scale(v.impulse))
		a.Velocity, a.Spin = a.Velocity.Sub(convex.Times(push, a.InvMass)), a.Spin.Sub(turnA)
		b.Velocity, b.Spin = b.Velocity.Add(convex.Times(push, b.InvMass)), b.Spin.Add(turnB)
	}
}

// push solves each contact as a spring, and relax as a rigid stop.
func (s *Solver) push() {
	for i := range s.Contacts {
		c := &s.Contacts[i]
		s.rub(c, s.press(c, s.spring.rate, s.spring.firm, s.spring.soft), 1/s.h)
	}
}

func (s *Solver) relax() {
	for i := range s.Contacts {
		c := &s.Contacts[i]
		pressed := s.press(c, 0, 1, 0)
		s.rub(c, pressed, 0)
		c.Impulse += pressed
	}
}

// press solves the points of a contact along its normal, and returns their impulse.
func (s *Solver) press(c *Contact, rate, firm, soft float64) (pressed float64) {
	a, b, n := &s.Bodies[c.A], &s.Bodies[c.B], c.Normal
	giveA, giveB := convex.Times(n, a.InvMass), convex.Times(n, b.InvMass)
	give, parting, parted := giveA.Add(giveB).Dot(n), b.Velocity.Sub(a.Velocity).Dot(n), b.Moved.Sub(a.Moved).Dot(n)
	spinA, spinB, added, perSubstep := a.Spin, b.Spin, 0.0, 1/s.h
	for j := range c.points[:c.count] {
		p := &c.points[j]
		gap := p.gap + parted + b.Turned.Dot(p.armB) - a.Turned.Dot(p.armA)
		if rate == 0 && gap > 0 && p.impulse == 0 {
			continue // slowing it before it arrives would rob it of its bounce
		}
		speed := parting + spinB.Dot(p.armB) - spinA.Dot(p.armA)
		var impulse float64
		if gap > 0 {
			impulse = -p.mass * (speed + float64(gap*perSubstep))
		} else {
			impulse = float64(-p.mass*firm*(speed+atLeast(rate*gap, -maxPush))) - float64(soft*p.impulse)
		}
		impulse = atLeast(impulse, -p.impulse)
		p.impulse += impulse
		pressed, added, parting = pressed+p.impulse, added+impulse, parting+float64(give*impulse)
		spinA, spinB = spinA.Sub(p.turnA.Scale(impulse)), spinB.Add(p.turnB.Scale(impulse))
	}
	a.Velocity, a.Spin = a.Velocity.Sub(giveA.Scale(added)), spinA
	b.Velocity, b.Spin = b.Velocity.Add(giveB.Scale(added)), spinB
	return pressed
}

// atLeast is max without its care for NaN and signed zeros, which costs a third of a pass.
func atLeast(x, least float64) float64 {
	if x < least {
		return least
	}
	return x
}

// rub solves the friction of a contact that is pressed by an impulse. Friction starts each
// tick at nothing, so a contact under load slips at first. It is drawn back at a rate, or
// a heap would creep.
func (s *Solver) rub(c *Contact, pressed, rate float64) {
	u, v, t := &c.slides[0], &c.slides[1], &c.twist
	if pressed == 0 && u.impulse == 0 && v.impulse == 0 && t.impulse == 0 {
		return
	}
	a, b, limit := &s.Bodies[c.A], &s.Bodies[c.B], float64(c.friction*pressed)
	spinA, spinB := a.Spin, b.Spin

	most := float64(limit * c.radius)
	twist := -atLeast(-atLeast(t.impulse-float64(t.mass*spinB.Sub(spinA).Dot(c.Normal)), -most), -most)
	spinA, spinB = spinA.Sub(t.turnA.Scale(twist-t.impulse)), spinB.Add(t.turnB.Scale(twist-t.impulse))
	t.impulse = twist

	slide, rollA, rollB := b.Velocity.Sub(a.Velocity), spinA, spinB
	if rate > 0 {
		slide, rollA, rollB = slide.Add(b.Moved.Sub(a.Moved).Scale(rate)), rollA.Add(a.Turned.Scale(rate)), rollB.Add(b.Turned.Scale(rate))
	}
	x, y := withinCircle(
		u.impulse-float64(u.mass*(slide.Dot(u.direction)+rollB.Dot(u.armB)-rollA.Dot(u.armA))),
		v.impulse-float64(v.mass*(slide.Dot(v.direction)+rollB.Dot(v.armB)-rollA.Dot(v.armA))),
		limit)
	dx, dy := x-u.impulse, y-v.impulse
	u.impulse, v.impulse = x, y
	push := u.direction.Scale(dx).Add(v.direction.Scale(dy))
	a.Velocity, a.Spin = a.Velocity.Sub(convex.Times(push, a.InvMass)), spinA.Sub(u.turnA.Scale(dx)).Sub(v.turnA.Scale(dy))
	b.Velocity, b.Spin = b.Velocity.Add(convex.Times(push, b.InvMass)), spinB.Add(u.turnB.Scale(dx)).Add(v.turnB.Scale(dy))
}

func (s *Solver) noteApproaches() {
	for i := range s.Contacts {
		c := &s.Contacts[i]
		for j := 0; j < c.count && c.bounce > 0; j++ {
			c.points[j].approach = c.points[j].speed(&s.Bodies[c.A], &s.Bodies[c.B], c.Normal)
		}
	}
}

// bounce sends apart the points that this substep has stopped.
func (s *Solver) bounce() {
	for i := range s.Contacts {
		c := &s.Contacts[i]
		if c.bounce == 0 {
			continue
		}
		a, b, hit := &s.Bodies[c.A], &s.Bodies[c.B], false
		var added [convex.MaxManifold]float64
		for range c.count { // more points take more rounds to agree
			for j := range c.points[:c.count] {
				if p := &c.points[j]; p.impulse > 0 && p.approach < -minBounce {
					impulse := max(-p.mass*(p.speed(a, b, c.Normal)+float64(c.bounce*p.approach)), -added[j])
					p.apply(a, b, c.Normal, impulse)
					added[j] += impulse
					c.Impulse += impulse
					hit = true
				}
			}
		}
		if hit {
			c.release()
		}
	}
}

// release keeps the next substep from starting with the impulses of an impact.
func (c *Contact) release() {
	for j := range c.points {
		c.points[j].impulse = 0
	}
	c.slides[0].impulse, c.slides[1].impulse, c.twist.impulse = 0, 0, 0
}
