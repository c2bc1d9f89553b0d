package solver

import "github.com/foretick/foretick/dmath"

// Wheel holds a chassis over the ground on a spring, and grips that ground.
type Wheel struct {
	Ground, Chassis int32
	// Pressed is how far the spring is from slack. Stiffness is in newtons for each metre
	// of that, and Damping for each metre a second.
	Pressed, Stiffness, Damping float64
	// Grip is the tyre's coefficient of friction.
	Grip float64
	// The wheel tries to roll at Speed, with at most Force.
	Speed, Force float64

	up, forward, side row
}

// AddWheel adds a wheel that touches the ground at a point, and whose forces act on the
// chassis at its mount. Up and forward are unit vectors at right angles.
func (s *Solver) AddWheel(w Wheel, touch, mount, up, forward vec) {
	a, b := &s.Bodies[w.Ground], &s.Bodies[w.Chassis]
	atA, atB := touch.Sub(a.Centre), mount.Sub(b.Centre)
	w.up.set(a, b, up, atA, atB)
	w.forward.set(a, b, forward, atA, atB)
	w.side.set(a, b, up.Cross(forward), atA, atB)
	s.Wheels = append(s.Wheels, w)
}

// suspend applies the springs, and the grip that the last substep ended with.
func (s *Solver) suspend() {
	// Every spring is measured before any is applied, so that a level car stays level.
	for i := range s.Wheels {
		w := &s.Wheels[i]
		a, b, up := &s.Bodies[w.Ground], &s.Bodies[w.Chassis], &w.up
		risen := b.Moved.Sub(a.Moved).Dot(up.direction) + b.Turned.Dot(up.armB) - a.Turned.Dot(up.armA)
		resist := w.Damping + float64(s.h*w.Stiffness)
		force := float64(w.Stiffness*(w.Pressed-risen)) - float64(resist*up.speed(a, b, up.direction))
		// The divisor keeps a heavy car's spring from flinging away a light body.
		up.impulse = max(force, 0) * s.h * up.mass / (up.mass + float64(s.h*resist))
	}
	for i := range s.Wheels {
		w := &s.Wheels[i]
		for _, r := range [...]*row{&w.up, &w.forward, &w.side} {
			r.apply(&s.Bodies[w.Ground], &s.Bodies[w.Chassis], r.direction, r.impulse)
		}
	}
}

// grip solves the friction of the tyres.
func (s *Solver) grip() {
	for i := range s.Wheels {
		w := &s.Wheels[i]
		a, b, most := &s.Bodies[w.Ground], &s.Bodies[w.Chassis], float64(w.Force*s.h)
		roll := w.forward.impulse - float64(w.forward.mass*(w.forward.speed(a, b, w.forward.direction)-w.Speed))
		slip := w.side.impulse - float64(w.side.mass*w.side.speed(a, b, w.side.direction))
		limit := float64(w.Grip * w.up.impulse)
		roll, slip = withinCircle(dmath.Clamp(roll, -most, most), dmath.Clamp(slip, -limit, limit), limit)
		w.forward.settle(a, b, roll)
		w.side.settle(a, b, slip)
	}
}
