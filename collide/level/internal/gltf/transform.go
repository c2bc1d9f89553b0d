package gltf

import (
	"errors"
	"fmt"
	"math"

	"github.com/foretick/foretick/dmath"
)

// transform is an affine map: where it takes the three axes and the origin.
type transform struct{ x, y, z, origin dmath.Vec3 }

func identity() transform {
	return transform{x: dmath.Vec3{X: 1}, y: dmath.Vec3{Y: 1}, z: dmath.Vec3{Z: 1}}
}

func (t transform) direction(v dmath.Vec3) dmath.Vec3 {
	return t.x.Scale(v.X).Add(t.y.Scale(v.Y)).Add(t.z.Scale(v.Z))
}

func (t transform) point(p dmath.Vec3) dmath.Vec3 { return t.direction(p).Add(t.origin) }

// after returns the transform that applies inner first and then t.
func (t transform) after(inner transform) transform {
	return transform{t.direction(inner.x), t.direction(inner.y), t.direction(inner.z), t.point(inner.origin)}
}

// mirrors reports whether t reverses the winding of triangles.
func (t transform) mirrors() bool { return t.x.Cross(t.y).Dot(t.z) < 0 }

// yaw returns the heading of a node, which faces its +Z. If that is its most upright axis,
// the node comes from a scene with Z up, in which the front is -Y.
func (t transform) yaw() float64 {
	front, rise := t.z, t.z.Normalize().Y
	if math.Abs(rise) > max(math.Abs(t.x.Normalize().Y), math.Abs(t.y.Normalize().Y)) {
		front = t.y.Scale(-rise)
	}
	return dmath.Atan2(front.X, front.Z)
}

// local returns the transform from a node to its parent.
func (n *node) local() (transform, error) {
	err := errors.Join(
		checkLength("matrix", n.Matrix, 16), checkLength("translation", n.Translation, 3),
		checkLength("rotation", n.Rotation, 4), checkLength("scale", n.Scale, 3),
	)
	if err != nil {
		return transform{}, err
	}
	parts := compose(n.Translation, n.Rotation, n.Scale)
	m := n.Matrix
	if m == nil {
		return parts, nil
	}
	const rounding = 1e-6 // of a matrix that was multiplied in 32 bits
	if max(math.Abs(m[3]), math.Abs(m[7]), math.Abs(m[11]), math.Abs(m[15]-1)) > rounding {
		return transform{}, errors.New("its matrix is not affine; glTF lists a matrix column by column")
	}
	whole := transform{vector(m), vector(m[4:]), vector(m[8:]), vector(m[12:])}
	switch identity() {
	case parts:
		return whole, nil
	case whole:
		return parts, nil
	}
	return transform{}, errors.New("it has both a matrix and a translation, rotation or scale")
}

func checkLength(name string, values numbers, want int) error {
	if values != nil && len(values) != want {
		return fmt.Errorf("its %s has %d numbers instead of %d", name, len(values), want)
	}
	return values.check(name)
}

// compose scales, then rotates, then translates. Any of the three may be nil.
func compose(translation, rotation, scale []float64) transform {
	t := identity()
	if scale != nil {
		t.x.X, t.y.Y, t.z.Z = scale[0], scale[1], scale[2]
	}
	if rotation != nil {
		q := dmath.Quat{X: rotation[0], Y: rotation[1], Z: rotation[2], W: rotation[3]}.Normalize()
		t.x, t.y, t.z = q.Rotate(t.x), q.Rotate(t.y), q.Rotate(t.z)
	}
	if translation != nil {
		t.origin = vector(translation)
	}
	return t
}

func vector(values []float64) dmath.Vec3 {
	return dmath.Vec3{X: values[0], Y: values[1], Z: values[2]}
}

// instances returns the transforms, within a node, of each copy of its mesh.
func (r *reader) instances(n *node) ([]transform, error) {
	count, err := r.instanceCount(n)
	if err != nil {
		return nil, err
	}
	translations, err1 := r.instanceValues(n, "TRANSLATION", vectors(), count)
	rotations, err2 := r.instanceValues(n, "ROTATION", quats(), count)
	scales, err3 := r.instanceValues(n, "SCALE", vectors(), count)
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	from := func(values []float64, start int) []float64 {
		if values == nil {
			return nil
		}
		return values[start:]
	}
	instances := make([]transform, count)
	for i := range instances {
		instances[i] = compose(from(translations, 3*i), from(rotations, 4*i), from(scales, 3*i))
	}
	return instances, nil
}

func (r *reader) instanceCount(n *node) (natural, error) {
	for _, name := range []string{"TRANSLATION", "ROTATION", "SCALE"} {
		if index, found := n.Extensions.Instancing.Attributes[name]; found {
			return r.count(index)
		}
	}
	return 1, nil
}

// instanceValues returns nil for an attribute that the node does not have.
func (r *reader) instanceValues(n *node, name string, want element, count natural) ([]float64, error) {
	index, found := n.Extensions.Instancing.Attributes[name]
	if !found {
		return nil, nil
	}
	values, err := r.values(index, want)
	if err == nil && natural(len(values)) != count*want.width {
		return nil, fmt.Errorf("it has %d instances, but not as many of %s", count, name)
	}
	return values, err
}
