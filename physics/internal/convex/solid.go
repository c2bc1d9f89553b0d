// Package convex is the geometry of package physics: convex solids, their mass, and
// the points at which they touch each other and the triangles of a level.
//
// Nothing is remembered from one query to the next, so a result depends only on the
// poses that are passed in.
package convex

import (
	"math"

	"github.com/foretick/foretick/collide"

	"github.com/foretick/foretick/dmath"
)

// Solid is either round, and then all the points within a radius of a segment along y,
// or a polyhedron.
type Solid struct {
	// Half is half the size of its bounds, which are centred on its origin.
	Half vec

	radius, halfLength float64

	vertices []vec
	faces    []face
	edges    []edge
	isBox    bool
	// centre is that of its volume.
	centre vec
}

type face struct {
	normal vec
	offset float64
	// corners run anticlockwise, as seen from outside.
	corners []vec
}

type edge struct {
	from, along vec
	// wings point from the edge into its two faces, at right angles to it.
	wings [2]vec
}

// Placed is a solid somewhere in the world.
type Placed struct {
	*Solid
	Frame
}

// Round returns a capsule along y, or with no length a sphere.
func Round(radius, halfLength float64) *Solid {
	return &Solid{Half: vec{X: radius, Y: radius + halfLength, Z: radius}, radius: radius, halfLength: halfLength}
}

// Box returns a box. Its faces are in the order +x, -x, +y, -y, +z, -z.
func Box(half dmath.Vec3) *Solid {
	s := &Solid{Half: half, isBox: true}
	axes := [3]vec{{X: half.X}, {Y: half.Y}, {Z: half.Z}}
	for i, out := range axes {
		u, v := axes[(i+1)%3], axes[(i+2)%3]
		for range 2 {
			corners := []vec{out.Add(u).Add(v), out.Sub(u).Add(v), out.Sub(u).Sub(v), out.Add(u).Sub(v)}
			s.faces = append(s.faces, face{out.Normalize(), out.Len(), corners})
			if i == 0 {
				s.vertices = append(s.vertices, corners...)
			}
			for _, side := range [...]vec{u, neg(u)} {
				along := axes[(i+2)%3]
				s.edges = append(s.edges, edge{out.Add(side).Sub(along), along.Scale(2), [2]vec{neg(out), neg(side)}})
			}
			out, v = neg(out), neg(v)
		}
	}
	return s
}

// IsSphere reports whether turning the solid changes nothing.
func (s *Solid) IsSphere() bool { return s.isRound() && s.halfLength == 0 }

func (s *Solid) isRound() bool { return len(s.faces) == 0 }

func (s *Solid) isTriangle() bool { return len(s.faces) == 2 }

// turnsFrom reports whether a face is the side of a triangle that a centre is not on. A solid
// that is sunk deep in a level must be pushed back, even if the way through is shorter.
func (s *Solid) turnsFrom(f *face, centre vec) bool {
	return s.isTriangle() && f.normal.Dot(centre) < f.offset
}

// Bounds returns bounds that hold the solid.
func (p *Placed) Bounds() collide.Bounds {
	reach := p.Axes.Reach(p.Half)
	if p.isRound() {
		reach = abs(p.Axes.Y).Scale(p.halfLength).Add(vec{X: p.radius, Y: p.radius, Z: p.radius})
	}
	return collide.Bounds{Min: p.Origin.Sub(reach), Max: p.Origin.Add(reach)}
}

// core returns the ends of a round solid's segment, given its frame.
func (s *Solid) core(f *Frame) (p, q vec) {
	half := f.Axes.Y.Scale(s.halfLength)
	return f.Origin.Sub(half), f.Origin.Add(half)
}

// support returns the vertex that lies farthest in a direction.
func (s *Solid) support(direction vec) vec {
	if s.isBox {
		return vec{X: signed(s.Half.X, direction.X), Y: signed(s.Half.Y, direction.Y), Z: signed(s.Half.Z, direction.Z)}
	}
	best, farthest := vec{}, math.Inf(-1)
	for _, v := range s.vertices {
		if d := v.Dot(direction); d > farthest {
			best, farthest = v, d
		}
	}
	return best
}

// signed differs from math.Copysign in treating both zeros alike.
func signed(x, sign float64) float64 {
	if sign < 0 {
		return -x
	}
	return x
}

// Mass describes a solid of density 1.
type Mass struct {
	Volume float64
	Centre vec
	// Spread is the integral of p times its transpose, about the origin.
	Spread Matrix
}

// Mass integrates over the solid.
func (s *Solid) Mass() Mass {
	if s.isRound() {
		r, h := s.radius, s.halfLength
		ball, tube := float64(4*math.Pi/3*r*r*r), float64(2*math.Pi*r*r*h)
		across := (ball/5 + tube/4) * r * r
		along := tube*h*h/3 + float64(ball*(r*r/5+float64(h*h)+float64(0.75*r*h)))
		return Mass{Volume: ball + tube, Spread: Diagonal(vec{X: across, Y: along, Z: across})}
	}
	var m Mass
	for _, f := range s.faces {
		for i := 2; i < len(f.corners); i++ { // a tetrahedron with the origin
			a, b, c := f.corners[0], f.corners[i-1], f.corners[i]
			volume, sum := a.Dot(b.Cross(c))/6, a.Add(b).Add(c)
			m.Volume += volume
			m.Centre = m.Centre.Add(sum.Scale(volume / 4))
			for _, v := range [...]vec{a, b, c, sum} {
				m.Spread = m.Spread.Plus(Outer(v, v), volume/20)
			}
		}
	}
	m.Centre = m.Centre.Scale(1 / m.Volume)
	return m
}

// Ray returns where the segment from origin to origin+motion enters the solid. One that
// starts inside hits at distance 0.
func (p *Placed) Ray(origin, motion dmath.Vec3) (collide.Hit, bool) {
	if p.isRound() {
		a, b := p.core(&p.Frame)
		return collide.Ray(origin, motion, collide.Capsule(a, b, p.radius))
	}
	from, along := p.In(origin), p.Axes.Undo(motion)
	enter, leave, normal := 0.0, 1.0, neg(along)
	for i := range p.faces {
		f := &p.faces[i]
		height, rate := f.normal.Dot(from)-f.offset-tiny, f.normal.Dot(along) // no ray slips between two parts
		switch t := -height / rate; {
		case rate >= 0 && height > 0:
			return collide.Hit{}, false
		case rate < 0 && t > enter:
			enter, normal = t, f.normal
		case rate > 0:
			leave = min(leave, t)
		}
	}
	if enter > leave {
		return collide.Hit{}, false
	}
	return collide.Hit{Distance: enter * motion.Len(), Point: origin.Add(motion.Scale(enter)), Normal: p.Axes.Apply(normal).Normalize()}, true
}

// AppendShapes appends the solid in the terms of package collide. A hull is its surface.
func (p *Placed) AppendShapes(dst []collide.Shape, rotation quat) []collide.Shape {
	switch {
	case p.isRound():
		a, b := p.core(&p.Frame)
		return append(dst, collide.Capsule(a, b, p.radius))
	case p.isBox:
		return append(dst, collide.Box(p.Origin, p.Half, rotation))
	}
	for _, f := range p.faces {
		for i := 2; i < len(f.corners); i++ {
			dst = append(dst, collide.Triangle(p.Out(f.corners[0]), p.Out(f.corners[i-1]), p.Out(f.corners[i])))
		}
	}
	return dst
}

// Core returns the radius of the largest ball about a point that lies within the solid.
// It is negative if the point is outside.
func (s *Solid) Core(p dmath.Vec3) float64 {
	if s.isRound() {
		return s.radius - p.Dist(nearestTo(p, vec{Y: -s.halfLength}, vec{Y: 2 * s.halfLength}))
	}
	_, height, _ := s.faceUnder(p, p)
	return -height
}
