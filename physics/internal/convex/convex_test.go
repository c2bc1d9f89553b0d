package convex

import (
	"math"
	"testing"

	"github.com/foretick/foretick/collide"
	"github.com/foretick/foretick/dmath"
)

// sample is a solid, and the same as package collide knows it.
type sample struct {
	Placed
	shape collide.Shape
}

func randomSample(t *testing.T, r *dmath.Rand) sample {
	in := func(low, high float64) vec {
		return vec{X: r.Range(low, high), Y: r.Range(low, high), Z: r.Range(low, high)}
	}
	half, turn := in(0.2, 1), dmath.AxisAngle(in(-1, 1), r.Range(0, 7))
	solid := [...]*Solid{Box(half), Box(half), Round(half.X, half.Y), Round(half.X, 0)}[r.Uint64()%4]
	s := sample{Placed: Placed{solid, Frame{in(-1.2, 1.2), Rotation(turn)}}}
	s.shape = s.AppendShapes(nil, turn)[0]
	if solid.isBox && r.Uint64()%2 == 0 {
		var err error
		if s.Solid, _, err = Hull(solid.vertices); err != nil || len(s.faces) != 6 || len(s.edges) != 12 {
			t.Fatalf("the hull of a box is %+v, %v", s.Solid, err)
		}
	}
	return s
}

func TestManifoldsAgreeWithPackageCollide(t *testing.T) {
	r, overlaps := dmath.NewRand(1), 0
	var c Collider
	for i := range 5000 {
		a, b := randomSample(t, &r), randomSample(t, &r)
		want, overlap := collide.Penetration(b.shape, a.shape)
		got := c.Collide(nil, &a.Placed, &b.Placed, vec{}, 0)
		if !overlap {
			if len(got) > 0 && collide.Distance(a.shape, b.shape) > 1e-3 {
				t.Fatalf("pair %d is apart, but has %+v", i, got)
			}
			continue
		}
		if math.Abs(c.gap+want.Depth) > edgeBias+1e-4 {
			t.Fatalf("pair %d overlaps by %v, want %v", i, -c.gap, want.Depth)
		}
		if want.Depth < 0.01 || want.Depth > 0.1 {
			continue
		}
		if overlaps++; len(got) != 1 || got[0].Deepest() > -want.Depth/2 {
			t.Fatalf("pair %d overlaps by %v, but has %+v", i, want.Depth, got)
		}
		for _, p := range got[0].Points[:got[0].Count] {
			if a.shape.ClosestPoint(p.OnA).Dist(p.OnA) > 0.02 || b.shape.ClosestPoint(p.OnB).Dist(p.OnB) > 0.02 {
				t.Fatalf("pair %d has %+v, which is off its solids", i, p)
			}
		}
	}
	if overlaps < 100 {
		t.Errorf("only %d shallow overlaps were tried", overlaps)
	}
}

func TestMass(t *testing.T) {
	cone := []vec{{Y: 3}}
	for i := range 100 {
		angle := 2 * math.Pi * float64(i) / 100
		cone = append(cone, vec{X: math.Cos(angle), Z: math.Sin(angle)})
	}
	hull, origin, err := Hull(cone)
	if err != nil {
		t.Fatal(err)
	}
	box, ball, point := Box(vec{X: 1, Y: 2, Z: 3}).Mass(), Round(2, 0).Mass(), hull.Mass()
	for what, c := range map[string][2]float64{
		"a box's volume":    {box.Volume, 48},
		"a box's spread":    {box.Spread.Z.Z, 48 * 9 / 3},
		"a ball's inertia":  {(ball.Spread.X.X + ball.Spread.Y.Y) / ball.Volume, 0.4 * 4},
		"a cone's volume":   {point.Volume, math.Pi},
		"a cone's centre":   {point.Centre.Y + origin.Y, 0.75},
		"a cone's inertia":  {(point.Spread.X.X + point.Spread.Z.Z) / point.Volume, 0.3},
		"a long rod spread": {Round(0.001, 3).Mass().Spread.Y.Y / Round(0.001, 3).Mass().Volume, 3},
	} {
		if math.Abs(c[0]/c[1]-1) > 0.002 {
			t.Errorf("%s is %v, want %v", what, c[0], c[1])
		}
	}
}
