package convex

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

const (
	// MaxCorners is the most corners that a hull may have.
	MaxCorners = 128
	// MaxPoints is the most points that it may be made from.
	MaxPoints = 1 << 16

	// A hull is found on a grid of whole numbers up to gridReach, on which a float64
	// tells exactly which side of a plane a point is on. A point that sticks out by
	// less than gridNoise is taken to lie on the surface.
	gridReach, gridNoise = 1 << 15, 4
	// coplanar is the cosine within which triangles make one face.
	coplanar = 0.99998
)

var errFlat = errors.New("its points lie in one plane, so it has no volume")

// Hull returns the convex hull of some finite points, and where its origin lies among them.
func Hull(points []dmath.Vec3) (*Solid, dmath.Vec3, error) {
	if len(points) < 4 || len(points) > MaxPoints {
		return nil, vec{}, fmt.Errorf("it has %d points, but needs from 4 to %d", len(points), MaxPoints)
	}
	bounds := collide.Bounds{Min: points[0], Max: points[0]}
	for _, p := range points {
		bounds = bounds.Union(collide.Bounds{Min: p, Max: p})
	}
	centre, half := bounds.Min.Lerp(bounds.Max, 0.5), bounds.Max.Sub(bounds.Min).Scale(0.5)
	cell := max(half.X, half.Y, half.Z) / gridReach
	if cell == 0 {
		return nil, vec{}, errFlat
	}
	grid := make([]vec, len(points))
	for i, p := range points {
		p = p.Sub(centre)
		grid[i] = vec{X: math.Round(p.X / cell), Y: math.Round(p.Y / cell), Z: math.Round(p.Z / cell)}
	}
	surface, err := wrap(grid)
	if err != nil {
		return nil, vec{}, err
	}
	s := polyhedron(surface, cell)
	s.Half, s.centre = half, s.Mass().Centre
	return s, centre, nil
}

// facet is a triangle of a hull's surface, anticlockwise from outside.
type facet [3]vec

func (f *facet) normal() vec { return f[1].Sub(f[0]).Cross(f[2].Sub(f[0])) }

func (f *facet) side(i int) [2]vec { return [2]vec{f[i], f[(i+1)%3]} }

func (f *facet) hasSide(from, to vec) bool {
	i := slices.Index(f[:], from)
	return i >= 0 && f[(i+1)%3] == to
}

// farthest returns the point with the highest measure, and that measure.
func farthest(points []vec, measure func(vec) float64) (best vec, most float64) {
	most = math.Inf(-1)
	for _, p := range points {
		if m := measure(p); m > most {
			best, most = p, m
		}
	}
	return best, most
}

// wrap starts from a triangle seen from both sides, and takes in the farthest point
// outside some facet until none is left.
func wrap(points []vec) ([]facet, error) {
	a, _ := farthest(points, vec.LenSq)
	b, _ := farthest(points, a.Dist)
	c, _ := farthest(points, func(p vec) float64 { return p.Sub(a).Cross(b.Sub(a)).LenSq() })
	surface := []facet{{a, b, c}, {a, c, b}}
	for done := 0; done < len(surface); {
		f := surface[done]
		n := f.normal().Normalize()
		apex, height := farthest(points, func(p vec) float64 { return n.Dot(p.Sub(f[0])) })
		if height <= gridNoise {
			done++
			continue
		}
		surface, done = raise(surface, apex, done)
		if len(surface)/2+2 > MaxCorners {
			return nil, fmt.Errorf("it has more than %d corners: simplify it", MaxCorners)
		}
	}
	if len(surface) == 2 {
		return nil, errFlat
	}
	return surface, nil
}

// raise replaces the facets that apex sees with a cone to it. It returns how many of
// the first done facets are left.
func raise(surface []facet, apex vec, done int) (raised []facet, left int) {
	var seen []facet
	for i, f := range surface {
		if f.normal().Dot(apex.Sub(f[0])) > 0 {
			seen = append(seen, f)
			continue
		}
		raised = append(raised, f)
		if i < done {
			left++
		}
	}
	for _, f := range seen {
		for i := range 3 {
			side := f.side(i)
			if !slices.ContainsFunc(seen, func(g facet) bool { return g.hasSide(side[1], side[0]) }) {
				raised = append(raised, facet{side[0], side[1], apex})
			}
		}
	}
	return raised, left
}

// polyhedron merges the facets that lie in one plane, and scales them from the grid.
func polyhedron(surface []facet, cell float64) *Solid {
	// The largest facets have the most exact normals, so they found the faces.
	slices.SortStableFunc(surface, func(f, g facet) int { return cmp.Compare(g.normal().LenSq(), f.normal().LenSq()) })
	s, faceOf := new(Solid), make([]int, len(surface))
	for i, f := range surface {
		n := f.normal().Normalize()
		faceOf[i] = slices.IndexFunc(s.faces, func(g face) bool { return g.normal.Dot(n) > coplanar })
		if faceOf[i] < 0 {
			faceOf[i] = len(s.faces)
			s.faces = append(s.faces, face{normal: n})
		}
	}
	for i, f := range surface {
		for k := range 3 {
			side := f.side(k)
			j := slices.IndexFunc(surface, func(g facet) bool { return g.hasSide(side[1], side[0]) })
			here, there := &s.faces[faceOf[i]], &s.faces[faceOf[j]]
			if here == there {
				continue
			}
			from, along := side[0].Scale(cell), side[1].Sub(side[0]).Scale(cell)
			here.corners = append(here.corners, from)
			if !slices.Contains(s.vertices, from) {
				s.vertices = append(s.vertices, from)
			}
			if i < j {
				s.edges = append(s.edges, edge{from, along, [2]vec{here.normal.Cross(along), along.Cross(there.normal)}})
			}
		}
	}
	for i := range s.faces {
		f := &s.faces[i]
		f.offset = f.normal.Dot(s.support(f.normal))
		f.sortCorners()
	}
	return s
}

func (f *face) sortCorners() {
	var middle vec
	for _, c := range f.corners {
		middle = middle.Add(c.Scale(1 / float64(len(f.corners))))
	}
	u := Across(f.normal)
	v := f.normal.Cross(u)
	angle := func(p vec) float64 { return dmath.Atan2(p.Sub(middle).Dot(v), p.Sub(middle).Dot(u)) }
	slices.SortStableFunc(f.corners, func(p, q vec) int { return cmp.Compare(angle(p), angle(q)) })
}
