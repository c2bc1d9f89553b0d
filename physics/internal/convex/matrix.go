package convex

import (
	"math"

	"github.com/foretick/foretick/dmath"
)

type (
	vec  = dmath.Vec3
	quat = dmath.Quat
)

// Matrix is a 3×3 matrix, by columns. Those of a rotation are its axes.
type Matrix struct{ X, Y, Z vec }

// Diagonal returns the matrix that scales each axis by a component of d.
func Diagonal(d dmath.Vec3) Matrix { return Matrix{vec{X: d.X}, vec{Y: d.Y}, vec{Z: d.Z}} }

// Rotation returns the matrix of a unit quaternion.
func Rotation(q quat) Matrix {
	x, y, z := q.X+q.X, q.Y+q.Y, q.Z+q.Z
	xx, yy, zz := float64(q.X*x), float64(q.Y*y), float64(q.Z*z)
	xy, xz, yz := float64(q.X*y), float64(q.X*z), float64(q.Y*z)
	wx, wy, wz := float64(q.W*x), float64(q.W*y), float64(q.W*z)
	return Matrix{
		vec{X: 1 - yy - zz, Y: xy + wz, Z: xz - wy},
		vec{X: xy - wz, Y: 1 - xx - zz, Z: yz + wx},
		vec{X: xz + wy, Y: yz - wx, Z: 1 - xx - yy},
	}
}

// Apply returns m times v.
func (m *Matrix) Apply(v dmath.Vec3) dmath.Vec3 {
	return m.X.Scale(v.X).Add(m.Y.Scale(v.Y)).Add(m.Z.Scale(v.Z))
}

// Undo returns the transpose of m times v, which undoes a rotation.
func (m *Matrix) Undo(v dmath.Vec3) dmath.Vec3 {
	return vec{X: m.X.Dot(v), Y: m.Y.Dot(v), Z: m.Z.Dot(v)}
}

// Mul returns m times n.
func (m *Matrix) Mul(n *Matrix) Matrix { return Matrix{m.Apply(n.X), m.Apply(n.Y), m.Apply(n.Z)} }

// Plus returns m plus k times n.
func (m Matrix) Plus(n Matrix, k float64) Matrix {
	return Matrix{m.X.Add(n.X.Scale(k)), m.Y.Add(n.Y.Scale(k)), m.Z.Add(n.Z.Scale(k))}
}

// Turned returns a tensor as it is seen after a rotation.
func (m *Matrix) Turned(r *Matrix) Matrix {
	back := r.transposed()
	half := m.Mul(&back)
	return r.Mul(&half)
}

// Inverse returns the inverse of a symmetric matrix that has one.
func (m *Matrix) Inverse() Matrix {
	x, y, z := m.Y.Cross(m.Z), m.Z.Cross(m.X), m.X.Cross(m.Y)
	k := 1 / m.X.Dot(x)
	return Matrix{x.Scale(k), y.Scale(k), z.Scale(k)}
}

// Reach returns half the size of the bounds of a box after the rotation m.
func (m *Matrix) Reach(half dmath.Vec3) dmath.Vec3 {
	return abs(m.X).Scale(half.X).Add(abs(m.Y).Scale(half.Y)).Add(abs(m.Z).Scale(half.Z))
}

func (m *Matrix) transposed() Matrix {
	return Matrix{vec{X: m.X.X, Y: m.Y.X, Z: m.Z.X}, vec{X: m.X.Y, Y: m.Y.Y, Z: m.Z.Y}, vec{X: m.X.Z, Y: m.Y.Z, Z: m.Z.Z}}
}

// Outer returns a times the transpose of b.
func Outer(a, b dmath.Vec3) Matrix { return Matrix{a.Scale(b.X), a.Scale(b.Y), a.Scale(b.Z)} }

// Frame is a position and a rotation.
type Frame struct {
	Origin vec
	Axes   Matrix
}

// Identity is the frame that moves nothing.
func Identity() Frame { return Frame{Axes: Diagonal(vec{X: 1, Y: 1, Z: 1})} }

// Out returns where a point of the frame lies outside it.
func (f *Frame) Out(p dmath.Vec3) dmath.Vec3 { return f.Axes.Apply(p).Add(f.Origin) }

// In undoes Out.
func (f *Frame) In(p dmath.Vec3) dmath.Vec3 { return f.Axes.Undo(p.Sub(f.Origin)) }

// Place returns where a frame within f lies outside it.
func (f *Frame) Place(g *Frame) Frame { return Frame{f.Out(g.Origin), f.Axes.Mul(&g.Axes)} }

// see returns g as it is seen from within f.
func (f *Frame) see(g *Frame) Frame {
	return Frame{f.In(g.Origin), Matrix{f.Axes.Undo(g.Axes.X), f.Axes.Undo(g.Axes.Y), f.Axes.Undo(g.Axes.Z)}}
}

func abs(v vec) vec { return vec{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)} }

func neg(v vec) vec { return vec{X: -v.X, Y: -v.Y, Z: -v.Z} }

// Times multiplies two vectors component by component.
func Times(a, b dmath.Vec3) dmath.Vec3 {
	return vec{X: float64(a.X * b.X), Y: float64(a.Y * b.Y), Z: float64(a.Z * b.Z)}
}

// Across returns a unit vector at right angles to the unit vector n.
func Across(n dmath.Vec3) dmath.Vec3 {
	v := vec{Y: n.Z, Z: -n.Y}
	if math.Abs(n.X) > 0.5 {
		v = vec{X: n.Y, Y: -n.X}
	}
	return v.Scale(1 / v.Len())
}
