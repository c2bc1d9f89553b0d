package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics/internal/convex"
)

// minMass and maxMass bound the mass of a body, in kilograms.
const (
	minMass = 1e-3
	maxMass = 1e9
)

// Spec describes a sort of body. It needs a Shape, and either a Mass or Kinematic.
type Spec struct {
	Shape Shape
	// Mass is spread evenly through the shape. Ballast then moves the centre of mass,
	// such as downwards to keep a car from rolling over.
	Mass    float64
	Ballast dmath.Vec3
	// A Kinematic body moves at the Velocity and Spin that the rules give it, whatever
	// it meets. With neither it is a fixed obstacle.
	Kinematic bool

	// Friction is the coefficient of friction [0.6]. A negative one is none. A contact
	// takes the geometric mean of its two.
	Friction float64
	// Bounce is the share of its speed that an impact gives back, from 0 to 1. A contact
	// takes the higher of its two.
	Bounce float64
	// Drag and SpinDrag are the rates at which it slows by itself: 0.1 takes about a
	// tenth of its speed in each second. A ball needs some in order to stop rolling.
	Drag, SpinDrag float64
	// Lift is the share of gravity that it does not feel. With 1 it floats.
	Lift float64
	// Locked are the world's axes that it cannot move along or turn about.
	Locked Axes

	// Layers are those that it is on [layer 1, as the level is]. Two bodies pass through
	// each other if either Ignores a layer of the other.
	Layers, Ignores Layers
	// ImpactSpeed, if positive, is the slowest hit that raises an [Impact] on it.
	ImpactSpeed float64
	// Vehicle, if set, puts it on wheels.
	Vehicle *Vehicle
}

// Layers is a set of up to 32 layers, with a bit for each.
type Layers uint32

// LevelLayer is the layer of the level, and of bodies that name no other.
const LevelLayer Layers = 1

// Axes is a set of ways to move.
type Axes uint8

// The ways to move along an axis, and to turn about one.
const (
	MoveX Axes = 1 << iota
	MoveY
	MoveZ
	TurnX
	TurnY
	TurnZ

	// SideOn locks a body into the plane of x and y, and TopDown into that of x and z.
	SideOn  = MoveZ | TurnX | TurnY
	TopDown = MoveY | TurnX | TurnZ
)

// free returns 1 for each of three axes, from first, that is not in the set.
func (a Axes) free(first Axes) vec {
	one := func(axis Axes) float64 {
		if a&axis != 0 {
			return 0
		}
		return 1
	}
	return vec{X: one(first), Y: one(first << 1), Z: one(first << 2)}
}

// Model is a [Spec] that has been checked and prepared. It never changes, so any number
// of bodies and worlds can share it.
type Model struct {
	spec   Spec
	frames []convex.Frame // of the parts, within the body

	// centre is the centre of mass, and inertia is about that.
	centre  vec
	inertia convex.Matrix
	// moves and turns have 1 for each axis that is not locked.
	moves, turns vec

	// The box about middle that reaches half holds the shape and the wheels, and so does
	// the ball of radius about the centre of mass. The ball of core lies within the shape.
	middle, half vec
	radius, core float64
	// sweep is how far a turn of one radian can bring the surface nearer to anything.
	sweep float64
}

// NewModel checks a spec, and says what is wrong with it.
func NewModel(spec Spec) (*Model, error) {
	if err := spec.check(); err != nil {
		return nil, fmt.Errorf("physics: %w", err)
	}
	spec.Friction, spec.Layers = max(cmp.Or(spec.Friction, defaultFriction), 0), cmp.Or(spec.Layers, LevelLayer)
	spec.Vehicle = spec.Vehicle.withDefaults()
	m := &Model{spec: spec, moves: spec.Locked.free(MoveX), turns: spec.Locked.free(TurnX)}
	for _, p := range spec.Shape.parts {
		m.frames = append(m.frames, p.frame())
	}
	m.weigh()
	m.measure()
	return m, nil
}

// MustModel is NewModel for a spec that is written in the program. It panics on an error.
func MustModel(spec Spec) *Model {
	m, err := NewModel(spec)
	if err != nil {
		panic(err)
	}
	return m
}

// Mass returns the mass of the model's bodies, which is zero if they are kinematic.
func (m *Model) Mass() float64 { return m.spec.Mass }

const defaultFriction = 0.6

func (s *Spec) check() error {
	problems := []error{
		s.Shape.check(),
		within("Friction", max(s.Friction, 0), 0, 100),
		within("Bounce", s.Bounce, 0, 1),
		within("Drag", s.Drag, 0, 1000),
		within("SpinDrag", s.SpinDrag, 0, 1000),
		within("Lift", s.Lift, -100, 100),
		within("ImpactSpeed", s.ImpactSpeed, 0, maxSpeed),
		within("the length of Ballast", s.Ballast.Len(), 0, maxSize),
		s.Vehicle.check(),
	}
	switch {
	case s.Kinematic && (s.Mass != 0 || s.Vehicle != nil):
		problems = append(problems, errors.New("a Kinematic body can have neither a Mass nor a Vehicle"))
	case !s.Kinematic && s.Mass == 0:
		problems = append(problems, errors.New("the Mass is 0: give one in kilograms, or set Kinematic for a body that nothing moves"))
	case !s.Kinematic:
		problems = append(problems, within("Mass", s.Mass, minMass, maxMass))
	}
	return errors.Join(problems...)
}

func within(name string, x, low, high float64) error {
	if x >= low && x <= high {
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %v to %v", name, x, low, high)
}

// weigh finds the centre of mass and the inertia.
func (m *Model) weigh() {
	var volume float64
	var moment vec
	var spread convex.Matrix
	for i, p := range m.spec.Shape.parts {
		mass, at := p.solid.Mass(), &m.frames[i]
		own, centre := mass.Spread.Plus(convex.Outer(mass.Centre, mass.Centre), -mass.Volume), at.Out(mass.Centre)
		spread = spread.Plus(own.Turned(&at.Axes), 1).Plus(convex.Outer(centre, centre), mass.Volume)
		volume, moment = volume+mass.Volume, moment.Add(centre.Scale(mass.Volume))
	}
	centre, density := moment.Scale(1/volume), m.spec.Mass/volume
	spread = spread.Plus(convex.Outer(centre, centre), -volume)
	trace := spread.X.X + spread.Y.Y + spread.Z.Z
	m.centre = centre.Add(m.spec.Ballast)
	m.inertia = convex.Diagonal(vec{X: trace, Y: trace, Z: trace}.Scale(density)).Plus(spread, -density)
}

// measure finds the sizes by which the step bounds the body.
func (m *Model) measure() {
	var bounds collide.Bounds
	for i, p := range m.spec.Shape.parts {
		placed := convex.Placed{Solid: p.solid, Frame: m.frames[i]}
		if i == 0 {
			bounds = placed.Bounds()
		}
		bounds = bounds.Union(placed.Bounds())
		reach, sweep := p.position.Dist(m.centre)+p.solid.Half.Len(), p.position.Dist(m.centre)+p.solid.Half.Len()
		if p.solid.IsSphere() {
			reach, sweep = p.position.Dist(m.centre)+p.solid.Half.X, p.position.Dist(m.centre)
		}
		m.radius, m.sweep, m.core = max(m.radius, reach), max(m.sweep, sweep), max(m.core, p.solid.Core(placed.In(m.centre)))
	}
	for _, w := range m.wheels() {
		for _, end := range [...]vec{w.Mount, w.Mount.Sub(vec{Y: w.reach()})} {
			bounds, m.radius = bounds.Union(collide.Bounds{Min: end, Max: end}), max(m.radius, end.Dist(m.centre))
		}
	}
	m.middle, m.half = bounds.Min.Lerp(bounds.Max, 0.5), bounds.Max.Sub(bounds.Min).Scale(0.5)
}

// inverseInertia returns how a torque turns the body when it is turned by axes.
func (m *Model) inverseInertia(axes *convex.Matrix) convex.Matrix {
	inertia := m.inertia.Turned(axes)
	if m.spec.Locked < TurnX {
		return inertia.Inverse()
	}
	// Only the free axes are inverted: ones on the diagonal stand in for the locked.
	inertia = m.keepFree(inertia).Plus(convex.Diagonal(vec{X: 1, Y: 1, Z: 1}.Sub(m.turns)), 1)
	return m.keepFree(inertia.Inverse())
}

func (m *Model) keepFree(t convex.Matrix) convex.Matrix {
	free := m.turns
	return convex.Matrix{
		X: convex.Times(t.X, free).Scale(free.X),
		Y: convex.Times(t.Y, free).Scale(free.Y),
		Z: convex.Times(t.Z, free).Scale(free.Z),
	}
}

func (m *Model) meets(other *Model) bool {
	return m.spec.Ignores&other.spec.Layers == 0 && other.spec.Ignores&m.spec.Layers == 0
}

func mixFriction(a, b float64) float64 { return math.Sqrt(a * b) }
