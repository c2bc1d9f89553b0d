package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics/internal/solver"
)

// maxWheels is the most wheels that a vehicle has.
const maxWheels = 8

// Vehicle puts a body on wheels. Each is a ray that points down from the chassis, with a
// spring and a tyre at its end. Forward is +z. Only Wheels is required, and the other
// numbers suit any mass.
type Vehicle struct {
	Wheels []Wheel
	// Frequency is that of the suspension in hertz [2], and Damping its damping ratio
	// [0.6]. Under the Earth's gravity it sinks by 0.25 m over the square of Frequency.
	Frequency, Damping float64
	// Grip is the tyres' coefficient of friction [1.2].
	Grip float64
	// TopSpeed is in metres a second [30]. Acceleration [8], Braking [15] and Coasting
	// [0.5] are the rates at which the engine, the brakes and neither change the speed.
	TopSpeed, Acceleration, Braking, Coasting float64
}

// Wheel is one wheel of a [Vehicle].
type Wheel struct {
	// Mount is the top of the suspension, in the body. It should lie inside the shape.
	// The wheel's centre hangs up to Travel below it.
	Mount          dmath.Vec3
	Radius, Travel float64
	// Steer is the angle that it turns by at full lock. A negative one turns the other way.
	Steer float64
	// Driven wheels share the engine.
	Driven bool
}

func (w *Wheel) reach() float64 { return w.Travel + w.Radius }

// Controls drive a vehicle for one tick.
type Controls struct {
	// Throttle is from -1 to 1. Steer is from -1 to 1, and positive turns towards +x, which
	// is the driver's left. Brake is from 0 to 1, and overrules the throttle.
	Throttle, Steer, Brake float64
}

// Drive sets a vehicle's controls for the next step. Without it the vehicle coasts.
func (b *Body) Drive(c Controls) {
	limit := func(x, low float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return dmath.Clamp(x, low, 1)
	}
	b.loads.controls = Controls{limit(c.Throttle, -1), limit(c.Steer, -1), limit(c.Brake, 0)}
}

func (v *Vehicle) check() error {
	if v == nil {
		return nil
	}
	problems := []error{
		within("the number of Wheels", float64(len(v.Wheels)), 1, maxWheels),
		within("Frequency", v.Frequency, 0, 10),
		within("Damping", v.Damping, 0, 10),
		within("Grip", v.Grip, 0, 100),
		within("TopSpeed", v.TopSpeed, 0, maxSpeed),
		within("Acceleration", v.Acceleration, 0, 1000),
		within("Braking", v.Braking, 0, 1000),
		within("Coasting", v.Coasting, 0, 1000),
	}
	for i, w := range v.Wheels[:min(len(v.Wheels), maxWheels)] {
		problems = append(problems,
			within(fmt.Sprintf("the Radius of wheel %d", i), w.Radius, minSize, 100),
			within(fmt.Sprintf("the Travel of wheel %d", i), w.Travel, minSize, 100),
			within(fmt.Sprintf("the Steer of wheel %d", i), w.Steer, -1.5, 1.5),
			within(fmt.Sprintf("the distance to the Mount of wheel %d", i), w.Mount.Len(), 0, maxSize))
	}
	return errors.Join(problems...)
}

func (v *Vehicle) withDefaults() *Vehicle {
	if v == nil {
		return nil
	}
	return &Vehicle{
		Wheels:       slices.Clone(v.Wheels),
		Frequency:    cmp.Or(v.Frequency, 2),
		Damping:      cmp.Or(v.Damping, 0.6),
		Grip:         cmp.Or(v.Grip, 1.2),
		TopSpeed:     cmp.Or(v.TopSpeed, 30),
		Acceleration: cmp.Or(v.Acceleration, 8),
		Braking:      cmp.Or(v.Braking, 15),
		Coasting:     cmp.Or(v.Coasting, 0.5),
	}
}

func (m *Model) wheels() []Wheel {
	if m.spec.Vehicle == nil {
		return nil
	}
	return m.spec.Vehicle.Wheels
}

// castWheels finds the ground under each of a body's wheels, and hands them to the solver.
func (st *stepper) castWheels(g *group, b *body) {
	// A wheel does not hold on ground that is steeper, as the car sees it, than this cosine.
	const steepest = 0.3
	up := b.frame.Axes.Y
	for i, wheel := range b.model.wheels() {
		mount := b.frame.Out(wheel.Mount)
		hit, ground, ok := st.groundUnder(g, b, mount, up.Scale(-wheel.reach()))
		if !ok || hit.Normal.Dot(up) < steepest {
			continue
		}
		w := b.model.spec.Vehicle.wheel(i, b.model.spec.Mass, b.loads.controls)
		w.Chassis, w.Pressed = b.slot, min(wheel.reach()-hit.Distance, wheel.Travel)
		if ground != nil {
			st.touch(b, ground)
			w.Ground = ground.slot
		}
		angle := float64(wheel.Steer * b.loads.controls.Steer)
		heading := b.frame.Axes.Z.Scale(dmath.Cos(angle)).Add(b.frame.Axes.X.Scale(dmath.Sin(angle)))
		forward := heading.Sub(hit.Normal.Scale(heading.Dot(hit.Normal))).Normalize()
		st.solver.AddWheel(w, hit.Point, mount, hit.Normal, forward)
		b.Wheels |= 1 << i
	}
}

// parkedOn reports whether a sleeping vehicle has a wheel on another body.
func (st *stepper) parkedOn(b, ground *body) bool {
	if !b.Asleep || !b.free {
		return false
	}
	for _, wheel := range b.model.wheels() {
		for _, part := range st.partsOf(ground) {
			if _, ok := part.Ray(b.frame.Out(wheel.Mount), b.frame.Axes.Y.Scale(-wheel.reach())); ok {
				return true
			}
		}
	}
	return false
}

// groundUnder returns what a ray from a body meets first. The ground is nil for the level.
func (st *stepper) groundUnder(g *group, b *body, from, down vec) (hit collide.Hit, ground *body, ok bool) {
	if b.model.spec.Ignores&LevelLayer == 0 {
		hit, ok = st.level.Ray(from, down)
	}
	if h, other := st.rayAmong(g, b, from, down, false); other != nil && (!ok || h.Distance < hit.Distance) {
		return h, other, true
	}
	return hit, nil, ok
}

// wheel returns the spring, tyre and motor of wheel i.
func (v *Vehicle) wheel(i int, mass float64, c Controls) solver.Wheel {
	share, omega := mass/float64(len(v.Wheels)), 2*math.Pi*v.Frequency
	w := solver.Wheel{Stiffness: share * omega * omega, Damping: 2 * v.Damping * share * omega, Grip: v.Grip}
	switch {
	case c.Brake > 0:
		w.Force = share * max(v.Braking*c.Brake, v.Coasting)
	case c.Throttle == 0:
		w.Force = share * v.Coasting
	case v.Wheels[i].Driven:
		driven := 0.0
		for _, wheel := range v.Wheels {
			if wheel.Driven {
				driven++
			}
		}
		w.Speed, w.Force = math.Copysign(v.TopSpeed, c.Throttle), mass*v.Acceleration*math.Abs(c.Throttle)/driven
	}
	return w
}
