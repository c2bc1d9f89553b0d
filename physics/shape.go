package physics

import (
	"errors"
	"fmt"
	"slices"

	"github.com/foretick/foretick/dmath"
	"github.com/foretick/foretick/physics/internal/convex"
)

// The limits on a shape.
const (
	// minSize and maxSize bound a radius and each half of a size, in metres.
	minSize = 0.001
	maxSize = 10_000
	// maxCorners is the most corners of a hull, and maxParts the most shapes in a compound.
	maxCorners = convex.MaxCorners
	maxParts   = 256
)

// Shape is the solid form of a body. A mistake in one is reported by [NewModel].
type Shape struct {
	parts []part
	err   error
}

// part is one convex solid of a shape, placed within the body.
type part struct {
	solid    *convex.Solid
	position vec
	rotation dmath.Quat
}

func (p *part) frame() convex.Frame {
	return convex.Frame{Origin: p.position, Axes: convex.Rotation(p.rotation)}
}

// Sphere returns a ball.
func Sphere(radius float64) Shape {
	if !isSize(radius) {
		return badSize("a sphere's radius", radius)
	}
	return shapeOf(convex.Round(radius, 0), vec{})
}

// Capsule returns a capsule that stands along y. Its height includes its round ends.
func Capsule(radius, height float64) Shape {
	if !isSize(radius) {
		return badSize("a capsule's radius", radius)
	}
	if !isSize(height/2) || height < 2*radius {
		return Shape{err: fmt.Errorf("a capsule's height is %v, but must be from twice its radius to %v m", height, 2*maxSize)}
	}
	return shapeOf(convex.Round(radius, float64(height/2)-radius), vec{})
}

// Box returns a box that reaches half from its centre along each axis.
func Box(half dmath.Vec3) Shape {
	if !isSize(half.X) || !isSize(half.Y) || !isSize(half.Z) {
		return badSize("half of a box's size", half)
	}
	return shapeOf(convex.Box(half), vec{})
}

// Hull returns the smallest convex shape that holds some points, such as the vertices
// of a model.
func Hull(points []dmath.Vec3) Shape {
	if i := slices.IndexFunc(points, func(p vec) bool { return !isPlace(p) }); i >= 0 {
		return Shape{err: fmt.Errorf("a hull's point %d is %v, but must be within %v m of the origin", i, points[i], maxSize)}
	}
	solid, origin, err := convex.Hull(points)
	if err != nil {
		return Shape{err: fmt.Errorf("a hull: %w", err)}
	}
	if solid.Core(solid.Mass().Centre) < minSize/2 {
		return Shape{err: fmt.Errorf("a hull is too thin: it must be at least %v m thick", 2*minSize)}
	}
	return shapeOf(solid, origin)
}

// Compound returns several shapes as one, each placed with [Shape.At]. They may overlap.
func Compound(shapes ...Shape) Shape {
	var all Shape
	for i, s := range shapes {
		if err := s.check(); err != nil {
			return Shape{err: fmt.Errorf("shape %d of a compound: %w", i, err)}
		}
		all.parts = append(all.parts, s.parts...)
	}
	if len(all.parts) > maxParts {
		return Shape{err: fmt.Errorf("a compound has %d shapes, but the limit is %d", len(all.parts), maxParts)}
	}
	return all
}

// At returns the shape turned by rotation and then moved to position.
func (s Shape) At(position dmath.Vec3, rotation dmath.Quat) Shape {
	if !isPlace(position) {
		return Shape{err: fmt.Errorf("a shape is placed at %v, but must be within %v m of its body", position, maxSize)}
	}
	rotation, s.parts = rotation.Normalize(), slices.Clone(s.parts)
	for i := range s.parts {
		p := &s.parts[i]
		p.position, p.rotation = rotation.Rotate(p.position).Add(position), rotation.Mul(p.rotation)
	}
	return s
}

func (s Shape) check() error {
	if s.err == nil && len(s.parts) == 0 {
		return errors.New("the shape is empty")
	}
	return s.err
}

func shapeOf(solid *convex.Solid, at vec) Shape {
	return Shape{parts: []part{{solid, at, dmath.Quat{W: 1}}}}
}

func isSize(x float64) bool { return x >= minSize && x <= maxSize }

func isPlace(p vec) bool { return p.Len() <= maxSize }

func badSize[T float64 | vec](what string, size T) Shape {
	return Shape{err: fmt.Errorf("%s is %v, but must be from %v to %v m", what, size, minSize, maxSize)}
}
