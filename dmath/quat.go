package dmath

import "math"

// Quat is a rotation, stored as a unit quaternion. The zero value acts as no
// rotation.
type Quat struct{ X, Y, Z, W float64 }

// AxisAngle returns the right-handed rotation by angle about axis, which may
// have any length. A zero axis, or input that is not finite, gives no rotation.
func AxisAngle(axis Vec3, angle float64) Quat {
	axis = axis.Normalize()
	if axis == (Vec3{}) || !isFinite(angle) {
		return Quat{W: 1}
	}
	half := float64(angle / 2)
	v := axis.Scale(Sin(half))
	return Quat{v.X, v.Y, v.Z, Cos(half)}
}

// Yaw returns the rotation about the vertical that turns +Z to
// (sin angle, 0, cos angle).
func Yaw(angle float64) Quat {
	if !isFinite(angle) {
		return Quat{W: 1}
	}
	half := float64(angle / 2)
	return Quat{Y: Sin(half), W: Cos(half)}
}

// Yaw returns the yaw of the direction that q turns +Z to, from -π to π.
func (q Quat) Yaw() float64 {
	forward := q.Rotate(Vec3{Z: 1})
	return Atan2(forward.X, forward.Z)
}

// Mul returns the rotation that applies r first and then q.
func (q Quat) Mul(r Quat) Quat {
	q, r = q.orIdentity(), r.orIdentity()
	a, b := q.vector(), r.vector()
	v := b.Scale(q.W).Add(a.Scale(r.W)).Add(a.Cross(b))
	return Quat{v.X, v.Y, v.Z, float64(q.W*r.W) - a.Dot(b)}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat {
	q = q.orIdentity()
	// Subtracting from zero, unlike negating, never makes a negative zero.
	v := Vec3{}.Sub(q.vector())
	return Quat{v.X, v.Y, v.Z, q.W}
}

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := q.vector()
	t := axis.Cross(v).Scale(2)
	return v.Add(t.Scale(q.W)).Add(axis.Cross(t))
}

// Nlerp blends from q to r the short way round. Its speed is not quite
// constant, which does not show over the turn of a few ticks.
func (q Quat) Nlerp(r Quat, t float64) Quat {
	q, r = q.orIdentity(), r.orIdentity()
	if q.dot(r) < 0 {
		r = Quat{-r.X, -r.Y, -r.Z, -r.W}
	}
	return Quat{Lerp(q.X, r.X, t), Lerp(q.Y, r.Y, t), Lerp(q.Z, r.Z, t), Lerp(q.W, r.W, t)}.Normalize()
}

// Normalize returns q at length 1, or no rotation if its length is zero or not
// finite.
func (q Quat) Normalize() Quat {
	n := math.Sqrt(q.dot(q))
	if n == 0 || !isFinite(n) {
		return Quat{W: 1}
	}
	return Quat{q.X / n, q.Y / n, q.Z / n, q.W / n}
}

func (q Quat) vector() Vec3 { return Vec3{q.X, q.Y, q.Z} }

func (q Quat) dot(r Quat) float64 { return q.vector().Dot(r.vector()) + float64(q.W*r.W) }

func (q Quat) orIdentity() Quat {
	if q == (Quat{}) {
		return Quat{W: 1}
	}
	return q
}
